//! A seat that is sent its view and decides for itself.

use std::collections::HashMap;
use std::time::Duration;

use async_trait::async_trait;
use cogcade_engine::{Cause, Object, Seat, State, Value, Wording, text};
use serde_json::json;
use serde_json::value::RawValue;
use tokio::time::{Instant, timeout_at};

use crate::commander::{Commander, Question, Reply};
use crate::error::{AskError, FailedAttempt, Retry};

/// A two-way channel of JSON messages. An error says why the other end is gone.
#[async_trait]
pub trait Link: Send {
    /// Sends a decision. Messages that came before it are dropped.
    fn send(&mut self, decision: String) -> Result<(), String>;
    /// It must lose nothing if it is cancelled.
    async fn receive(&mut self) -> Result<String, String>;

    /// How many episodes the other end has been seated in, this one included.
    fn episode(&self) -> u64 {
        1
    }

    /// False if the other end has been sent these rules, and has said that it keeps them. It is
    /// asked just before they would be sent.
    fn needs_rules(&mut self, _briefing: &str) -> bool {
        true
    }
}

#[async_trait]
impl<L: Link> Link for &mut L {
    fn send(&mut self, decision: String) -> Result<(), String> {
        (**self).send(decision)
    }

    async fn receive(&mut self) -> Result<String, String> {
        (**self).receive().await
    }

    fn episode(&self) -> u64 {
        (**self).episode()
    }

    fn needs_rules(&mut self, briefing: &str) -> bool {
        (**self).needs_rules(briefing)
    }
}

/// A seat's message without its evidence, which is large, and may hold whatever a provider sent.
pub fn read_message(message: &str) -> Option<Object> {
    let mut fields: HashMap<String, &RawValue> = serde_json::from_str(message).ok()?;
    fields.remove("training_attempt");
    fields.into_iter().map(|(key, it)| Some((key, serde_json::from_str(it.get()).ok()?))).collect()
}

pub struct ExternalSeat<L> {
    pub(crate) link: L,
    /// For both attempts together. `None` waits for ever.
    turn_budget: Option<Duration>,
    turn_started: Instant,
    wording: Wording,
}

impl<L: Link> ExternalSeat<L> {
    pub fn new(link: L, turn_budget: Option<Duration>) -> Self {
        ExternalSeat {
            link,
            turn_budget,
            turn_started: Instant::now(),
            wording: Wording::default(),
        }
    }

    /// Passes on a league's choice of wording, for a seat that writes its own rules text.
    pub fn worded(self, wording: Wording) -> Self {
        ExternalSeat { wording, ..self }
    }

    async fn answer(&mut self, question: &Question<'_>) -> Result<String, AskError> {
        loop {
            let message = self.link.receive().await.map_err(gone)?;
            if let Some(answer) = read_answer(&message, question) {
                return answer;
            }
        }
    }
}

fn gone(why: String) -> AskError {
    AskError::failed(Cause::Disconnected, why, Retry::NotThisTurn)
}

#[async_trait]
impl<L: Link> Commander for ExternalSeat<L> {
    fn view(&self, state: &dyn State, seat: Seat) -> String {
        state.decision_view(seat)
    }

    async fn ask(&mut self, question: &Question<'_>) -> Result<Reply, AskError> {
        if question.attempt == 1 {
            self.turn_started = Instant::now();
        }
        let started = self.turn_started;
        let time_left = self.turn_budget.map(|budget| budget.saturating_sub(started.elapsed()));
        let decision = decision_message(question, time_left, self.wording, &mut self.link);
        self.link.send(decision).map_err(gone)?;
        let text = match self.turn_budget {
            Some(budget) => {
                timeout_at(started + budget, self.answer(question)).await.unwrap_or_else(|_| {
                    Err(FailedAttempt::timeout(budget, Retry::NotThisTurn).into())
                })?
            }
            None => self.answer(question).await?,
        };
        Ok(Reply { text, latency_ms: started.elapsed().as_millis() as u32, ..Reply::default() })
    }
}

/// The id of a turn's first attempt. The retry's is one more.
fn first_id(question: &Question) -> u64 {
    100_000 * u64::from(question.turn.wave.unwrap_or(0)) + 10 * u64::from(question.turn.number)
}

/// The `decision` message. Its time limit is 0 when there is none.
fn decision_message(
    question: &Question,
    time_left: Option<Duration>,
    wording: Wording,
    link: &mut impl Link,
) -> String {
    #[derive(serde::Serialize)]
    struct WithView<'a> {
        #[serde(flatten)]
        rest: Value,
        view: &'a RawValue,
    }

    // Rounded up, so that the first attempt is told the whole budget.
    let millis = time_left.map_or(0, |left| left.as_micros().div_ceil(1000).max(1) as u64);
    let mut rest = json!({
        "type": "decision",
        "protocol": question.game.info().decision_protocol(),
        "game": question.game.info().short_name,
        "id": first_id(question) + u64::from(question.attempt - 1),
        "episode": link.episode(),
        "slot": question.seat,
        "turn": question.turn.number,
        "attempt": question.attempt,
        "deadline_ms": millis,
        "timeout_ms": millis,
        "prompt_configuration": wording,
    });
    if link.needs_rules(question.briefing) {
        rest["system"] = question.briefing.into();
        rest["schema"] = question.game.order_schema();
    }
    if let Some(complaint) = question.complaint {
        rest["error"] = complaint.into();
    }
    let view = serde_json::from_str(question.view).expect("a view is JSON");
    cogcade_engine::to_json(&WithView { rest, view })
}

/// The reply in a message, or `None` if it is about something else or an earlier turn.
fn read_answer(message: &str, question: &Question) -> Option<Result<String, AskError>> {
    let invalid = |why: &str| Some(Err(AskError::failed(Cause::ParseError, why, Retry::NOW)));
    let parsed = read_message(message).filter(|it| it.contains_key("type"));
    let Some(mut message) = parsed else {
        return invalid(
            r#"a line was not {"type":"action","id":ID,"action":ORDER}; log to standard error"#,
        );
    };
    if !matches!(message["type"].as_str(), Some("action" | "orders" | "orders_failed")) {
        return None;
    }
    let number = |key| message.get(key).and_then(Value::as_u64);
    let is_current = match (number("id"), number("turn")) {
        (Some(id), _) => {
            id.checked_sub(first_id(question)).is_some_and(|it| it < question.attempt.into())
        }
        (None, Some(turn)) => turn == u64::from(question.turn.number),
        (None, None) => return invalid("the answer has neither the decision's id nor its turn"),
    };
    if !is_current {
        return None;
    }
    if message["type"] == "orders_failed" {
        return Some(Err(failed_orders(&message)));
    }
    if message.get("source").is_some_and(|source| source == "fallback") {
        let given = message.remove("cause").unwrap_or_default();
        let detail =
            format!("the seat gave up: {}", text::cut(given.as_str().unwrap_or("no cause"), 64));
        let cause = serde_json::from_value(given).unwrap_or(Cause::Unknown);
        let hopeless = matches!(cause, Cause::NoCredentials | Cause::Throttled);
        return Some(Err(AskError::failed(
            cause,
            detail,
            if hopeless { Retry::NotThisTurn } else { Retry::NOW },
        )));
    }
    match message.remove("action") {
        Some(Value::String(raw_reply)) => Some(Ok(raw_reply)),
        Some(order) => Some(Ok(order.to_string())),
        None => invalid("the answer has no action"),
    }
}

/// Nothing follows such a message in its turn. Its `reason` may quote a provider, so it is not kept.
fn failed_orders(message: &Object) -> AskError {
    let (cause, detail) = match message.get("kind").and_then(Value::as_str) {
        Some("episode_inconclusive") => (Cause::ProviderError, "the seat's provider failed it"),
        _ => (Cause::ParseError, "the seat got no usable reply from its model"),
    };
    AskError::failed(cause, detail, Retry::NotThisTurn)
}
