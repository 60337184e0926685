//! What all of a run's model calls share: the connection, the cache, the limits and the count.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use cogcade_engine::Cause;
use cogcade_io::http::{self, Network, Transport};
use reqwest::Request;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout};

use super::cache::Cache;
use super::options::{Effort, ModelOptions};
use super::response::{self, CallError};
use super::spending::{Price, Purse};
use crate::commander::Reply;
use crate::error::{FailedAttempt, Retry, RunError};

/// The largest response from a provider, in bytes.
pub(super) const MAX_RESPONSE_BYTES: usize = 1 << 20;

pub struct Client {
    pub transport: Box<dyn Transport>,
    /// Others are waiting, so a failed call costs the seat an attempt and is not waited out.
    pub(super) is_hosted: bool,
    pub(super) cache: Option<Cache>,
    pub(super) effort: Option<Effort>,
    /// The least time between the starts of two calls.
    call_spacing: Duration,
    next_start: Mutex<Option<Instant>>,
    most_calls: u64,
    /// Calls that the budget has allowed, sent or not.
    budgeted: AtomicU64,
    sent: AtomicU64,
    prices: Vec<Price>,
    pub(super) purse: Purse,
    /// Why no more calls are made.
    halt: watch::Sender<Option<RunError>>,
}

impl Client {
    /// For a league's episode, which goes on whatever the provider does.
    pub fn hosted() -> Client {
        Client { is_hosted: true, ..Client::local(&ModelOptions::default()) }
    }

    /// For a run that measures policies, to which a provider's trouble must make no difference.
    pub fn local(options: &ModelOptions) -> Client {
        let spacing =
            options.calls_per_minute.and_then(|it| Duration::from_mins(1).checked_div(it));
        Client {
            transport: Box::new(Network),
            is_hosted: false,
            cache: options.cache.clone().map(Cache),
            effort: options.effort,
            call_spacing: spacing.unwrap_or_default(),
            next_start: Mutex::new(None),
            most_calls: options.most_calls.unwrap_or(u64::MAX),
            budgeted: AtomicU64::new(0),
            sent: AtomicU64::new(0),
            prices: options.prices.clone(),
            purse: Purse::new(options.most_dollars),
            halt: watch::Sender::new(None),
        }
    }

    /// Requests sent so far, failed and unfinished ones included.
    pub fn calls(&self) -> u64 {
        self.sent.load(Ordering::Relaxed)
    }

    /// What the replies so far have cost, of models that have a price.
    pub fn dollars(&self) -> f64 {
        self.purse.spent()
    }

    pub(crate) fn price_of(&self, model: &str) -> Option<&Price> {
        let find = |name| self.prices.iter().rfind(|it| it.model.as_deref() == name);
        find(Some(model)).or_else(|| find(None))
    }

    /// Ends every wait and refuses every later call. The first reason stands, and is returned.
    pub(crate) fn halt(&self, mut reason: RunError) -> RunError {
        self.halt.send_modify(|first| reason = first.get_or_insert(reason.clone()).clone());
        reason
    }

    pub(super) async fn unless_halted<T>(
        &self,
        wait: impl Future<Output = T>,
    ) -> Result<T, RunError> {
        let mut halt = self.halt.subscribe();
        let halted = async { halt.wait_for(Option::is_some).await.ok()?.clone() };
        tokio::select! {
            biased;
            Some(reason) = halted => Err(reason),
            done = wait => Ok(done),
        }
    }

    pub(super) fn take_from_budget(&self) -> Result<(), RunError> {
        let take = |calls| (calls < self.most_calls).then(|| calls + 1);
        let taken = self.budgeted.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take);
        taken.map(drop).map_err(RunError::BudgetSpent)
    }

    /// Waits until the user's rate allows another call.
    pub(super) async fn pace(&self) {
        if self.call_spacing.is_zero() {
            return;
        }
        let start = {
            let mut next_start = self.next_start.lock().unwrap_or_else(PoisonError::into_inner);
            let start = next_start.map_or_else(Instant::now, |next| next.max(Instant::now()));
            *next_start = Some(start + self.call_spacing);
            start
        };
        sleep_until(start).await;
    }

    /// One request.
    pub(super) async fn send(&self, request: Request, limit: Duration) -> Result<Reply, CallError> {
        self.sent.fetch_add(1, Ordering::Relaxed);
        let started = Instant::now();
        let answered = timeout(limit, self.exchange(request)).await;
        let mut reply = answered.map_err(|_| FailedAttempt::timeout(limit, Retry::NOW))??;
        reply.latency_ms = started.elapsed().as_millis() as u32;
        reply.usage.latency_ms = reply.latency_ms.into();
        Ok(reply)
    }

    async fn exchange(&self, request: Request) -> Result<Reply, CallError> {
        let broken = |why| FailedAttempt::new(Cause::TransportError, why, Retry::NOW);
        let response = self.transport.send(request).await.map_err(broken)?;
        let (status, headers) = (response.status(), response.headers().clone());
        // An error's status says enough without its body.
        let body = match http::body(response, MAX_RESPONSE_BYTES).await {
            Err(why) if status.is_success() => return Err(broken(why).into()),
            body => body.unwrap_or_default(),
        };
        response::read(status.as_u16(), &headers, &body)
    }
}
