//! Whatever gives a seat its orders.

use std::ops::AddAssign;

use async_trait::async_trait;
use cogcade_engine::{AnyGame, BySeat, Seat, State, Turn};
use serde::{Deserialize, Serialize};

use crate::error::AskError;
use crate::prompt::Messages;

#[async_trait]
pub trait Commander: Send {
    /// One attempt at an order. It keeps its own deadline.
    async fn ask(&mut self, question: &Question<'_>) -> Result<Reply, AskError>;

    fn view(&self, state: &dyn State, seat: Seat) -> String {
        state.view(seat)
    }

    /// False if it is never told the rules, which then need writing only for a recording.
    fn is_briefed(&self) -> bool {
        true
    }

    /// What the commander is shown, for a transcript.
    fn messages(&self, question: &Question<'_>) -> Messages {
        Messages { system: question.briefing.to_owned(), user: question.view.to_owned() }
    }

    /// What a program has written to its standard error since the last call.
    fn take_log(&mut self) -> String {
        String::new()
    }
}

/// Scripted seats have none.
pub type Commanders = BySeat<Option<Box<dyn Commander>>>;

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub game: AnyGame,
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
    /// The model thought, and never began an answer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all_thinking: bool,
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
