//! A model provider and an artifact store that misbehave.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use cogcade_engine::{BySeat, SEATS, Seat, Value};
use cogcade_io::http::Transport;
use fastrand::Rng;
use futures_util::{StreamExt, stream};
use reqwest::{Body, Request, Response};
use serde_json::json;
use tokio::time::{Instant, sleep};

/// The platform's limit for one seat.
const CALLS_PER_MINUTE: usize = 30;
/// Under every shipped first deadline.
const HEALTHY_LATENCY_MS: std::ops::Range<u64> = 50..4400;

fn respond(
    status: u16,
    headers: &[(&str, &str)],
    body: impl Into<Body>,
) -> Result<Response, String> {
    let response = headers
        .iter()
        .fold(http::Response::builder(), |all, &(name, value)| all.header(name, value));
    Ok(response.status(status).body(body.into()).unwrap().into())
}

/// A slot's nth call goes the same way whichever slot it is.
pub struct Model {
    seed: u64,
    fault_rate: f64,
    calls: Mutex<BySeat<Vec<Instant>>>,
}

impl Model {
    pub fn new(seed: u64, fault_rate: f64) -> Model {
        Model { seed, fault_rate, calls: Mutex::default() }
    }

    pub fn is_healthy(&self) -> bool {
        self.fault_rate == 0.0
    }

    /// The slot's calls in all, and in the last minute.
    fn count(&self, seat: Seat) -> (usize, usize) {
        let calls = &mut self.calls.lock().unwrap()[seat];
        calls.push(Instant::now());
        (calls.len(), calls.iter().filter(|at| at.elapsed().as_secs() < 60).count())
    }
}

#[async_trait]
impl Transport for Model {
    async fn send(&self, request: Request) -> Result<Response, String> {
        let (calls, recent) =
            self.count(request.headers()["x-coworld-player-slot"].to_str().unwrap().parse()?);
        let mut rng = Rng::with_seed(self.seed << 16 | calls as u64);
        let category = |name| ("x-softmax-llm-error-category", name);
        if recent > CALLS_PER_MINUTE {
            return respond(429, &[category("request_rate_limit"), ("retry-after", "60")], "");
        }
        sleep(Duration::from_millis(
            rng.u64(HEALTHY_LATENCY_MS) / if self.is_healthy() { 1 } else { 3 },
        ))
        .await;
        let body: Value =
            serde_json::from_slice(request.body().unwrap().as_bytes().unwrap()).unwrap();
        let example = body["system"].as_str().unwrap().trim_end().lines().last().unwrap();
        let message = |text: &str, stop: &str| {
            json!({ "content": [{ "type": "text", "text": text }], "stop_reason": stop })
                .to_string()
        };
        let endless = |chunk: Vec<u8>, gap| {
            let chunks = stream::repeat(chunk).then(move |chunk| async move {
                sleep(gap).await;
                Ok::<_, std::io::Error>(chunk)
            });
            Body::wrap_stream(chunks)
        };
        match if rng.f64() < self.fault_rate { rng.u8(..28) } else { u8::MAX } {
            0 | 1 => std::future::pending().await,
            2 | 3 => respond(200, &[], endless(vec![b' '], Duration::from_millis(500))),
            4 | 5 => respond(200, &[], endless(vec![b'['; 1 << 16], Duration::ZERO)),
            6 | 7 => Err("connection refused".into()),
            8 | 9 => respond(200, &[], message("", "refusal")),
            10 | 11 => respond(200, &[], message(&example[..example.len() / 2], "max_tokens")),
            12 | 13 => respond(200, &[], message(example, "end_turn")[..20].to_owned()),
            14 | 15 => respond(200, &[], message("I would rather not say.", "end_turn")),
            16 | 17 => respond(500, &[], vec![0xFF; 999]),
            18 | 19 => respond(529, &[], ""),
            20..=22 => {
                respond(429, &[category("provider_rate_limit"), ("retry-after-ms", "700")], "")
            }
            23 => respond(429, &[("retry-after", "3600")], ""),
            24 => respond(429, &[category("spend_limit")], ""),
            25 => respond(401, &[], ""),
            26 => respond(403, &[], ""),
            27 => respond(403, &[category("model_denied")], ""),
            _ => respond(200, &[], message(example, "end_turn")),
        }
    }
}

/// Never answers, except to tell each seat's first call when to come back.
pub struct Overloaded {
    pub retry_after: Option<&'static str>,
    pub calls: Arc<AtomicUsize>,
}

#[async_trait]
impl Transport for Overloaded {
    async fn send(&self, _: Request) -> Result<Response, String> {
        match (self.calls.fetch_add(1, Ordering::Relaxed), self.retry_after) {
            (..SEATS, Some(seconds)) => respond(429, &[("retry-after", seconds)], ""),
            _ => std::future::pending().await,
        }
    }
}

/// Fails up to three times for each upload, and then takes it.
pub struct Store(Mutex<Shelf>);

struct Shelf {
    rng: Rng,
    failures: u8,
    received: Vec<(String, Vec<u8>)>,
}

impl Store {
    pub fn new(seed: u64) -> Store {
        Store(Mutex::new(Shelf { rng: Rng::with_seed(seed), failures: 0, received: Vec::new() }))
    }

    pub fn into_received(self) -> Vec<(String, Vec<u8>)> {
        self.0.into_inner().unwrap().received
    }
}

#[async_trait]
impl Transport for Store {
    async fn send(&self, request: Request) -> Result<Response, String> {
        let shelf = &mut *self.0.lock().unwrap();
        if shelf.failures < 3 && shelf.rng.bool() {
            shelf.failures += 1;
            let status =
                [429, 500, 502, 503, 504].get(shelf.rng.usize(..6)).ok_or("connection reset")?;
            return respond(*status, &[], "");
        }
        shelf.failures = 0;
        shelf.received.push((
            request.url().path().into(),
            request.body().unwrap().as_bytes().unwrap().into(),
        ));
        respond(200, &[], "")
    }
}
