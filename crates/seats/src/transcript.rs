//! The private record of what each commander was asked and what it said.

use cogcade_engine::{Cause, Seat, Value, text};
use serde::{Deserialize, Serialize};

use crate::commander::Reply;
use crate::prompt::Messages;

/// One attempt at an order. It holds the prompt, so it never goes into a replay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub seed: i64,
    pub wave: Option<u32>,
    pub turn: u32,
    pub seat: Seat,
    pub attempt: u8,
    pub messages: Messages,
    pub reply: Option<Reply>,
    /// What a program wrote to its standard error meanwhile, or the end of it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// The order, if the reply was accepted.
    pub order: Option<Value>,
    pub repairs: Vec<String>,
    /// The cause and its detail, if it was not.
    pub failure: Option<(Cause, String)>,
    /// Why a league that repairs nothing would refuse the reply, although it was accepted here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strict_refusal: Option<String>,
    /// The attempt failed under strict conditions, and so ended the episode.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forfeits: bool,
}

impl Exchange {
    /// The last line of a program's standard error, as the end of a sentence about its failure.
    pub fn last_words(&self) -> String {
        let line = self.stderr.lines().rfind(|line| !line.trim().is_empty());
        line.map(|line| format!("; it last wrote: {}", text::one_line(line, 200)))
            .unwrap_or_default()
    }

    /// Why a strict league would refuse what the commander said, whether or not we could play it.
    pub fn refusal(&self) -> Option<&str> {
        match &self.failure {
            Some((Cause::ParseError | Cause::Refusal, why)) => Some(why),
            _ => self.strict_refusal.as_deref(),
        }
    }
}
