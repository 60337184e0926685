//! Whatever gives a seat its orders.

use std::ops::AddAssign;
use std::time::Duration;

use async_trait::async_trait;
use cogcade_engine::{BySeat, Cause, Entry, Seat, State, Turn};
use serde::{Deserialize, Serialize};

use crate::prompt::Messages;

#[async_trait]
pub trait Commander: Send {
    /// One attempt at an order. It keeps its own deadline.
    async fn ask(&mut self, question: &Question<'_>) -> Result<Reply, Miss>;

    fn view(&self, state: &dyn State, seat: Seat) -> String {
        state.view(seat)
    }

    /// What the commander is shown, for a transcript.
    fn messages(&self, question: &Question<'_>) -> Messages {
        Messages { system: question.briefing.to_owned(), user: question.view.to_owned() }
    }
}

/// Scripted seats have none.
pub type Commanders = BySeat<Option<Box<dyn Commander>>>;

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub game: Entry,
    pub seat: Seat,
    pub turn: Turn,
    /// 1, or 2 for the retry.
    pub attempt: u8,
    pub briefing: &'a str,
    /// Compact JSON.
    pub view: &'a str,
    /// Why the previous attempt's reply could not be used.
    pub complaint: Option<&'a str>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    pub latency_ms: u32,
    pub usage: Usage,
    /// The model declined to answer.
    pub refused: bool,
    /// The model ran out of output tokens.
    pub cut_off: bool,
}

/// What models have cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// Replies that came from a provider.
    pub calls: u64,
    /// Replies that came from the cache. Their tokens and latency are those of the first call.
    pub cached: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub latency_ms: u64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Usage) {
        self.calls += other.calls;
        self.cached += other.cached;
        self.input_tokens += other.input_tokens;
        self.output_tokens += other.output_tokens;
        self.latency_ms += other.latency_ms;
    }
}

/// An attempt that gave no reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Miss {
    pub cause: Cause,
    /// It goes into replays and logs, so it never holds a prompt or a key.
    pub detail: String,
    pub retry: Retry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    /// Worth one more attempt, after this long.
    After(Duration),
    NotThisTurn,
    /// Playing on would give a result that means nothing, so the episode is given up.
    Abandon,
}

impl Retry {
    pub const NOW: Retry = Retry::After(Duration::ZERO);
}

impl Miss {
    pub fn new(cause: Cause, detail: impl Into<String>, retry: Retry) -> Miss {
        Miss { cause, detail: detail.into(), retry }
    }

    pub(crate) fn timeout(limit: Duration, retry: Retry) -> Miss {
        Miss::new(Cause::Timeout, format!("no answer within {} ms", limit.as_millis()), retry)
    }
}
