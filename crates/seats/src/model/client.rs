//! The connection to a provider that all seats and episodes share.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use cogcade_engine::Cause;
use cogcade_io::http::{self, Network, Transport};
use reqwest::Request;
use tokio::time::{Instant, sleep_until, timeout};

use super::cache::Cache;
use super::provider::Provider;
use super::response;
use crate::commander::Reply;
use crate::error::{AskError, FailedAttempt, Retry, RunError};

/// The largest response from a provider, in bytes.
pub(super) const MAX_RESPONSE_BYTES: usize = 1 << 20;

/// More than one episode of any variant makes, so that a single `play` goes on to its end.
const MOST_REJECTIONS: u32 = 250;

pub struct Client {
    pub provider: Provider,
    pub cache: Option<Cache>,
    /// The least time between the starts of two calls.
    pub call_spacing: Duration,
    /// An episode that needs more calls than this allows is abandoned.
    pub most_calls: Option<u64>,
    pub transport: Box<dyn Transport>,
    /// Logs the provider's next complaint about a request. A league's log is public, so it never does.
    pub(crate) logs_a_complaint: AtomicBool,
    /// For each model, how many calls in a row were rejected for good.
    rejections: Mutex<HashMap<String, u32>>,
    calls: AtomicU64,
    /// Calls that a rate limit turned away, which cost nothing.
    throttled: AtomicU64,
    next_start: Mutex<Option<Instant>>,
}

impl Client {
    /// With no cache and no limits.
    pub fn new(provider: Provider) -> Client {
        Client {
            provider,
            cache: None,
            call_spacing: Duration::ZERO,
            most_calls: None,
            transport: Box::new(Network),
            logs_a_complaint: AtomicBool::new(false),
            rejections: Mutex::default(),
            calls: AtomicU64::new(0),
            throttled: AtomicU64::new(0),
            next_start: Mutex::new(None),
        }
    }

    /// Requests sent so far, failed ones included.
    pub fn calls(&self) -> u64 {
        self.calls.load(Ordering::Relaxed)
    }

    /// One request. The time limit starts once our own pacing has let it go.
    pub(super) async fn call(&self, request: Request, limit: Duration) -> Result<Reply, AskError> {
        let most = self.most_calls.unwrap_or(u64::MAX);
        let allowed = most.saturating_add(self.throttled.load(Ordering::Relaxed));
        let spend = |calls| (calls < allowed).then(|| calls + 1);
        if self.calls.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_err() {
            return Err(RunError::BudgetSpent(most).into());
        }
        if !self.call_spacing.is_zero() {
            sleep_until(self.reserve_start()).await;
        }
        let started = Instant::now();
        let answered = timeout(limit, self.exchange(request)).await;
        let mut reply =
            answered.unwrap_or_else(|_| Err(FailedAttempt::timeout(limit, Retry::NOW)))?;
        reply.latency_ms = started.elapsed().as_millis() as u32;
        reply.usage.latency_ms = reply.latency_ms.into();
        Ok(reply)
    }

    /// Gives up on a model that rejects everything, as one with a misspelt name does.
    pub(super) fn watch(
        &self,
        model: &str,
        outcome: Result<Reply, AskError>,
    ) -> Result<Reply, AskError> {
        let mut rejections = self.rejections.lock().unwrap_or_else(PoisonError::into_inner);
        let in_a_row = rejections.entry(model.to_owned()).or_default();
        match &outcome {
            Ok(_) => *in_a_row = 0,
            Err(AskError::Failed(FailedAttempt {
                cause: Cause::ProviderError,
                retry: Retry::NotThisTurn,
                detail,
            })) => {
                *in_a_row += 1;
                if *in_a_row >= MOST_REJECTIONS {
                    let why = format!("{MOST_REJECTIONS} calls in a row to {model} got {detail}");
                    return Err(RunError::ProviderRefused(why).into());
                }
            }
            Err(_) => {}
        }
        outcome
    }

    fn reserve_start(&self) -> Instant {
        let mut next_start = self.next_start.lock().unwrap_or_else(PoisonError::into_inner);
        let start = next_start.map_or_else(Instant::now, |next| next.max(Instant::now()));
        *next_start = Some(start + self.call_spacing);
        start
    }

    async fn exchange(&self, request: Request) -> Result<Reply, FailedAttempt> {
        let broken = |why| FailedAttempt::new(Cause::TransportError, why, Retry::NOW);
        let response = self.transport.send(request).await.map_err(broken)?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body = http::body(response, MAX_RESPONSE_BYTES).await;
        if !status.is_success() {
            let body = body.unwrap_or_default();
            if let Some(complaint) = response::complaint(status, &body)
                && self.logs_a_complaint.swap(false, Ordering::Relaxed)
            {
                tracing::warn!("the provider answered {status}: {complaint}");
            }
            let miss = response::miss(status, &headers, &body);
            self.throttled.fetch_add((miss.cause == Cause::Throttled).into(), Ordering::Relaxed);
            return Err(miss);
        }
        response::reply(&body.map_err(broken)?)
    }
}

#[cfg(test)]
mod tests {
    use async_trait::async_trait;
    use reqwest::{Method, Response};

    use super::*;

    struct TakesASecond;

    #[async_trait]
    impl Transport for TakesASecond {
        async fn send(&self, _: Request) -> Result<Response, String> {
            tokio::time::sleep(Duration::from_secs(1)).await;
            Ok(::http::Response::new(r#"{"content":[]}"#).into())
        }
    }

    #[tokio::test(start_paused = true)]
    async fn calls_are_spaced_and_the_wait_is_outside_their_time_limit() {
        let base = "http://model.invalid";
        let provider = Provider::find(|name| (name == "OPENAI_BASE_URL").then(|| base.into()));
        let mut client = Client::new(provider.await.unwrap().unwrap());
        (client.transport, client.call_spacing) = (Box::new(TakesASecond), Duration::from_secs(10));
        let started = Instant::now();
        let call = async || {
            let request = Request::new(Method::POST, base.parse().unwrap());
            let reply = client.call(request, Duration::from_secs(2)).await.unwrap();
            (started.elapsed().as_secs(), reply.latency_ms)
        };
        assert_eq!(tokio::join!(call(), call(), call()), ((1, 1000), (11, 1000), (21, 1000)));
    }
}
