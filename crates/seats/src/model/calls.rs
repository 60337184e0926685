//! Calling one model: once under a league's deadline, or until it answers.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cogcade_engine::{Cause, text};
use serde::Serialize;
use tokio::time::sleep;

use super::backoff::{Backoff, Streak};
use super::cache::Slot;
use super::client::Client;
use super::options::Effort;
use super::provider::{Provider, Providers};
use super::request::Call;
use super::response::CallError;
use super::routing::{ModelId, Wanted};
use super::spending::Price;
use crate::commander::Reply;
use crate::error::{FailedAttempt, Retry, RunError};

/// How long past its limit a reply is awaited. One that comes shows a slow model, which counts
/// against the policy. Silence shows a lost connection, which must not.
const TIME_FOR_A_LATE_REPLY: Duration = Duration::from_secs(30);
/// A rate limit is a provider at work, and so gets this many times an outage's patience.
const RATE_LIMIT_PATIENCE: u32 = 5;
/// An address that has never been reached is probably wrong, and so gets this fraction of it.
const UNREACHED_PATIENCE: u32 = 6;
/// A request that fails this often while others succeed is taken to fail always.
const FAILURES_OF_ONE_REQUEST: u32 = 12;
/// How long trouble lasts before the user is told that it is being waited out.
const NOTICEABLE_TROUBLE: Duration = Duration::from_secs(2);
const MESSAGE_RUNES: usize = 400;

/// One model at one provider. All the seats that it plays share it.
pub struct Model {
    pub(super) client: Arc<Client>,
    provider: Provider,
    id: ModelId,
    /// The id's, unless the provider has refused that.
    effort: Mutex<Option<Effort>>,
    /// The effort is the user's, and so is never replaced.
    effort_is_chosen: bool,
    backoff: Backoff,
    patience: Duration,
    was_reached: AtomicBool,
    user_was_told: AtomicBool,
}

impl Model {
    /// The model that a policy names, or else the environment or the config. The error says why
    /// no provider, or more than one, may have it.
    pub async fn find(
        client: Arc<Client>,
        providers: &Providers,
        by_policy: Option<&str>,
        by_config: &str,
    ) -> Result<Model, String> {
        let (wanted, effort) =
            (Wanted { by_policy, by_config }, client.effort.or(providers.effort));
        let provider = providers.route(wanted, client.is_hosted)?.clone();
        let id = providers.identify(&provider, wanted, effort, &*client.transport).await;
        Ok(Model {
            effort: Mutex::new(id.effort),
            effort_is_chosen: effort.is_some(),
            backoff: Backoff::default(),
            patience: providers.patience,
            was_reached: AtomicBool::new(false),
            user_was_told: AtomicBool::new(false),
            client,
            provider,
            id,
        })
    }

    pub fn id(&self) -> &ModelId {
        &self.id
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    pub fn price(&self) -> Option<&Price> {
        self.client.price_of(&self.id.name)
    }

    /// The model, its provider and its effort, fit for a public log.
    pub fn describe(&self) -> String {
        let (name, place) =
            (text::printable(text::cut(&self.id.name, 200)), self.provider.describe());
        let effort = match self.id.effort {
            Some(effort) => format!(", with effort {effort}"),
            None if self.effort_is_chosen => ", with no effort sent".into(),
            None => String::new(),
        };
        if self.id.is_unnamed {
            format!("an unnamed model, asked for as {name}, at {place}{effort}")
        } else {
            format!("{name} at {place}{effort}")
        }
    }

    /// Where the reply is cached. `sample` tells apart calls that are worded alike.
    pub(super) fn cache_slot(&self, call: Call, sample: impl Serialize) -> Option<Slot> {
        let model = (&self.id, self.provider.base.query());
        let key = (model, call.messages, call.max_tokens, call.seat, sample);
        self.client.cache.as_ref().map(|cache| cache.slot(&key))
    }

    pub(super) async fn call_once(
        &self,
        call: Call<'_>,
        limit: Duration,
    ) -> Result<Reply, CallError> {
        let effort = *self.effort();
        let request = self.provider.request(&self.id, effort, call);
        self.client.send(request, limit).await.map_err(|mut error| {
            if let Some(refused) =
                effort.filter(|_| !self.effort_is_chosen && error.blames_effort())
            {
                self.replace_effort(refused);
                error.failed.retry = Retry::NOW;
            }
            error
        })
    }

    /// The reply may have taken longer than the limit. Trouble that lasts halts the whole run.
    pub(super) async fn call_until_answered(
        &self,
        call: Call<'_>,
        limit: Duration,
    ) -> Result<Reply, RunError> {
        let client = &self.client;
        let hold = match self.price() {
            Some(price) => Some(client.unless_halted(client.purse.hold(price, call)).await??),
            None => None,
        };
        let (mut own_streak, mut own_pause, mut is_budgeted) = (Streak::default(), None, false);
        loop {
            if !is_budgeted {
                client.take_from_budget()?;
            }
            let ready = async {
                if let Some(pause) = own_pause {
                    pause.await;
                }
                let permit = self.backoff.permit().await;
                client.pace().await;
                permit
            };
            let permit = client.unless_halted(ready).await?;
            let error = match self.call_once(call, limit + TIME_FOR_A_LATE_REPLY).await {
                Ok(reply) => {
                    self.was_reached.store(true, Ordering::Relaxed);
                    permit.succeeded();
                    if let Some(hold) = hold {
                        hold.pay_for(&reply);
                    }
                    return Ok(reply);
                }
                Err(error) => error,
            };
            let Retry::After(asked_wait) = error.failed.retry else {
                return Err(client.halt(self.refusal(&error)));
            };
            own_pause = Some(sleep(own_streak.extend()));
            let mut lasted = permit.failed(asked_wait).duration();
            if own_streak.failures >= FAILURES_OF_ONE_REQUEST {
                lasted = lasted.max(own_streak.duration());
            }
            self.bear(&error, lasted, asked_wait).map_err(|reason| client.halt(reason))?;
            // A call that a rate limit turned away cost nothing.
            is_budgeted = error.failed.cause == Cause::Throttled;
        }
    }

    /// An error if the trouble has lasted too long, or the provider says that it will.
    fn bear(
        &self,
        error: &CallError,
        lasted: Duration,
        asked_wait: Duration,
    ) -> Result<(), RunError> {
        let cause = error.failed.cause;
        let is_reached = cause != Cause::TransportError;
        let was_reached = self.was_reached.fetch_or(is_reached, Ordering::Relaxed) || is_reached;
        let (patience, state) = match cause {
            Cause::Throttled => {
                (self.patience * RATE_LIMIT_PATIENCE, "is limiting the rate of calls")
            }
            Cause::Timeout => (self.patience, "is not answering"),
            _ if was_reached => (self.patience, "is failing"),
            _ => (self.patience / UNREACHED_PATIENCE, "cannot be reached"),
        };
        let trouble = || format!("{} {state}: {}", self.describe(), self.quote(error));
        if lasted + asked_wait > patience {
            let (trouble, seconds) = (trouble(), lasted.as_secs());
            return Err(RunError::ProviderDown(match asked_wait.as_secs() {
                wait if wait > seconds => format!("{trouble}; it asks for a wait of {wait} s"),
                _ => format!("{trouble}; gave up after {seconds} s"),
            }));
        }
        if lasted + asked_wait >= NOTICEABLE_TROUBLE
            && !self.user_was_told.swap(true, Ordering::Relaxed)
        {
            tracing::warn!("{}; waiting for up to {} s", trouble(), patience.as_secs());
        }
        Ok(())
    }

    fn refusal(&self, error: &CallError) -> RunError {
        let what = match error.failed.cause {
            Cause::SpendLimit => "the account is out of credit or at its spend limit for",
            Cause::NoCredentials => "the key was refused for",
            _ => "a request was refused by",
        };
        RunError::ProviderRefused(format!("{what} {}: {}", self.describe(), self.quote(error)))
    }

    /// The error with the provider's own words, for the local user alone.
    fn quote(
        &self,
        CallError { failed: FailedAttempt { detail, .. }, message }: &CallError,
    ) -> String {
        let quoted =
            message.as_ref().map_or_else(|| detail.clone(), |it| format!("{detail}: {it}"));
        text::printable(&text::one_line(&self.provider.hide_key(&quoted), MESSAGE_RUNES))
    }

    fn effort(&self) -> MutexGuard<'_, Option<Effort>> {
        self.effort.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The table of names can be wrong about a model, which is no reason to lose its turns.
    fn replace_effort(&self, refused: Effort) {
        let mut effort = self.effort();
        if *effort == Some(refused) {
            *effort = (refused == Effort::None).then_some(Effort::Low);
            let next = effort.unwrap_or(Effort::Default);
            tracing::warn!("{} refuses effort {refused}, so it gets effort {next}", self.id.name);
        }
    }
}
