//! A seat that a prompt steers.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use cogcade_engine::Cause;
use cogcade_engine::hosting::Hosting;
use tokio::time::Instant;

use super::calls::Model;
use super::request::Call;
use crate::commander::{Commander, Question, Reply};
use crate::error::{AskError, FailedAttempt, Retry};
use crate::prompt::{self, Messages};

/// A retry that would have less time than this is not worth its cost.
const SHORTEST_RETRY: Duration = Duration::from_secs(1);

pub struct ModelSeat {
    model: Option<Arc<Model>>,
    guidance: String,
    hosting: Hosting,
    /// The seed and its sample, for the cache's key.
    sample: (i64, u64),
    turn_started: Instant,
    /// Of a local turn, what the model itself has taken.
    time_used: Duration,
    /// Why no more calls are made in this hosted episode.
    switched_off: Option<FailedAttempt>,
}

impl ModelSeat {
    /// With no model, every turn falls back at once.
    pub fn new(model: Option<Arc<Model>>, guidance: &str, hosting: Hosting) -> Self {
        let (guidance, turn_started) = (guidance.to_owned(), Instant::now());
        ModelSeat {
            model,
            guidance,
            hosting,
            sample: (0, 0),
            turn_started,
            time_used: Duration::ZERO,
            switched_off: None,
        }
    }

    pub fn sampled_as(self, seed: i64, sample: u64) -> Self {
        ModelSeat { sample: (seed, sample), ..self }
    }

    fn time_left(&self) -> Duration {
        self.hosting.turn_budget.saturating_sub(self.turn_started.elapsed())
    }

    /// Any failure costs an attempt, and is retried only if its wait fits the turn.
    async fn ask_within_turn(
        &mut self,
        model: &Model,
        call: Call<'_>,
        limit: Duration,
    ) -> Result<Reply, FailedAttempt> {
        if let Some(failed) = &self.switched_off {
            return Err(failed.clone());
        }
        model.call_once(call, limit.min(self.time_left())).await.map_err(|error| {
            let mut failed = error.failed;
            if matches!(failed.cause, Cause::NoCredentials | Cause::SpendLimit) {
                self.switched_off = Some(failed.clone());
            }
            if matches!(failed.retry, Retry::After(wait) if wait + SHORTEST_RETRY > self.time_left()) {
                failed.retry = Retry::NotThisTurn;
            }
            failed
        })
    }

    /// Only the model's own slowness costs an attempt, now or when its reply was cached.
    async fn ask_patiently(
        &mut self,
        model: &Model,
        call: Call<'_>,
        limit: Duration,
        Question { turn, attempt, .. }: &Question<'_>,
    ) -> Result<Reply, AskError> {
        let budget = self.hosting.turn_budget;
        let limit = limit.min(budget - self.time_used);
        let slot = model.cache_slot(call, (self.sample, turn.wave, turn.number, attempt));
        let reply = match slot.as_ref().and_then(|slot| slot.get()) {
            Some(reply) => reply,
            None => {
                let reply = model.call_until_answered(call, limit).await?;
                if let Some(Err(why)) = slot.map(|slot| slot.put(&reply)) {
                    tracing::warn!("a reply was not cached: {why}");
                }
                reply
            }
        };
        let latency = Duration::from_millis(reply.latency_ms.into());
        self.time_used += latency.min(limit);
        if latency > limit {
            let has_time = self.time_used + SHORTEST_RETRY <= budget;
            let retry = if has_time { Retry::NOW } else { Retry::NotThisTurn };
            return Err(FailedAttempt::timeout(limit, retry).into());
        }
        Ok(reply)
    }
}

#[async_trait]
impl Commander for ModelSeat {
    async fn ask(&mut self, question: &Question<'_>) -> Result<Reply, AskError> {
        let Some(model) = self.model.clone() else {
            let why = "no model provider is set";
            return Err(AskError::failed(Cause::NoCredentials, why, Retry::NotThisTurn));
        };
        if question.attempt == 1 {
            (self.turn_started, self.time_used) = (Instant::now(), Duration::ZERO);
        }
        let Hosting { first_attempt, retry, max_output_tokens: max_tokens, .. } = self.hosting;
        let limit = if question.attempt == 1 { first_attempt } else { retry };
        let call = Call { seat: question.seat, messages: &self.messages(question), max_tokens };
        if model.client.is_hosted {
            Ok(self.ask_within_turn(&model, call, limit).await?)
        } else {
            self.ask_patiently(&model, call, limit, question).await
        }
    }

    fn messages(&self, question: &Question<'_>) -> Messages {
        prompt::messages(question.briefing, &self.guidance, question.view, question.complaint)
    }
}
