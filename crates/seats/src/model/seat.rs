//! A seat that a prompt steers.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use cogcade_engine::Cause;
use cogcade_engine::hosting::Hosting;
use tokio::time::{Instant, sleep};

use super::client::Client;
use crate::commander::{Commander, Question, Reply};
use crate::error::{AskError, FailedAttempt, Retry};
use crate::prompt::{self, Messages};

const LONGEST_THROTTLE: Duration = Duration::from_secs(300);
/// A retry that would have less time than this is not worth its cost.
const SHORTEST_RETRY: Duration = Duration::from_secs(1);

/// What to do about a provider's rate limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Throttling {
    /// Retry only if the wait fits the turn's budget, because others are waiting.
    WithinTurn,
    /// Wait, for five minutes at most, without using up an attempt.
    WaitOut,
}

pub struct ModelSeat {
    client: Option<Arc<Client>>,
    guidance: String,
    hosting: Hosting,
    throttling: Throttling,
    /// The policy's own choice of model.
    model: Option<String>,
    /// The seed and its sample, for the cache's key.
    sample: (i64, u64),
    turn_started: Instant,
    /// Why no more calls are made in this episode.
    switched_off: Option<FailedAttempt>,
}

impl ModelSeat {
    /// With no client, every turn falls back at once.
    pub fn new(
        client: Option<Arc<Client>>,
        guidance: &str,
        hosting: Hosting,
        throttling: Throttling,
    ) -> Self {
        let (guidance, turn_started) = (guidance.to_owned(), Instant::now());
        ModelSeat {
            client,
            guidance,
            hosting,
            throttling,
            model: None,
            sample: (0, 0),
            turn_started,
            switched_off: None,
        }
    }

    pub fn with_model(self, model: Option<String>) -> Self {
        ModelSeat { model, ..self }
    }

    pub fn sampled_as(self, seed: i64, sample: u64) -> Self {
        ModelSeat { sample: (seed, sample), ..self }
    }

    /// The time that the turn's budget leaves, where there is one.
    fn time_left(&self) -> Option<Duration> {
        let left = self.hosting.turn_budget.saturating_sub(self.turn_started.elapsed());
        (self.throttling == Throttling::WithinTurn).then_some(left)
    }

    async fn recall_or_call(
        &self,
        client: &Client,
        question: &Question<'_>,
    ) -> Result<Reply, AskError> {
        let model = client.provider.model_name(self.model.as_deref(), &self.hosting.model);
        let messages = self.messages(question);
        let Question { seat, turn, attempt, .. } = *question;
        let max_tokens = self.hosting.max_output_tokens;
        let key = (
            &messages,
            client.provider.identify(&model),
            max_tokens,
            self.sample,
            seat,
            turn.wave,
            turn.number,
            attempt,
        );
        let slot = client.cache.as_ref().map(|cache| cache.slot(&key));
        if let Some(reply) = slot.as_ref().and_then(|slot| slot.get()) {
            return Ok(reply);
        }
        let limit = if attempt == 1 { self.hosting.first_attempt } else { self.hosting.retry };
        let mut waited = Duration::ZERO;
        let reply = loop {
            let request = client.provider.request(seat, &model, max_tokens, &messages);
            match client.call(request, limit.min(self.time_left().unwrap_or(limit))).await {
                Err(AskError::Failed(FailedAttempt {
                    cause: Cause::Throttled,
                    retry: Retry::After(wait),
                    detail,
                })) if self.throttling == Throttling::WaitOut => {
                    // Backing off keeps a provider that always says "now" from being hammered.
                    let wait = wait.max(waited / 4).max(Duration::from_millis(10));
                    waited += wait;
                    if waited > LONGEST_THROTTLE {
                        return Err(AskError::failed(Cause::Throttled, detail, Retry::NotThisTurn));
                    }
                    sleep(wait).await;
                }
                outcome if self.throttling == Throttling::WaitOut => {
                    break client.watch(&model, outcome)?;
                }
                outcome => break outcome?,
            }
        };
        if let Some(Err(why)) = slot.map(|slot| slot.put(&reply)) {
            tracing::warn!("a reply was not cached: {why}");
        }
        Ok(reply)
    }
}

#[async_trait]
impl Commander for ModelSeat {
    async fn ask(&mut self, question: &Question<'_>) -> Result<Reply, AskError> {
        if let Some(miss) = &self.switched_off {
            return Err(miss.clone().into());
        }
        let Some(client) = self.client.clone() else {
            return Err(AskError::failed(
                Cause::NoCredentials,
                "no model provider is set",
                Retry::NotThisTurn,
            ));
        };
        if question.attempt == 1 {
            self.turn_started = Instant::now();
        }
        self.recall_or_call(&client, question).await.map_err(|error| {
            let AskError::Failed(mut miss) = error else { return error };
            if matches!(miss.cause, Cause::NoCredentials | Cause::SpendLimit) {
                self.switched_off = Some(miss.clone());
            }
            let patience = self.time_left().unwrap_or(LONGEST_THROTTLE);
            if matches!(miss.retry, Retry::After(wait) if wait + SHORTEST_RETRY > patience) {
                miss.retry = Retry::NotThisTurn;
            }
            miss.into()
        })
    }

    fn messages(&self, question: &Question<'_>) -> Messages {
        prompt::messages(question.briefing, &self.guidance, question.view, question.complaint)
    }
}
