//! The shape and the length of a training example.

use cogcade_engine::Value;
use cogcade_seats::prompt::Messages;
use serde::Serialize;
use serde_json::json;

/// Room for the tokens that a chat template puts around the messages.
const TEMPLATE_TOKENS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Format {
    /// One chat, which ends with the answer.
    Messages,
    /// The question and the answer apart, so that a trainer learns only the answer.
    PromptCompletion,
}

impl Format {
    pub(super) fn row(self, asked: &Messages, answer: &str) -> Value {
        let said = |role, content| json!({ "role": role, "content": content });
        let (system, user) = (said("system", &*asked.system), said("user", &asked.user));
        let answer = said("assistant", answer);
        match self {
            Format::Messages => json!({ "messages": [system, user, answer] }),
            Format::PromptCompletion => json!({ "prompt": [system, user], "completion": [answer] }),
        }
    }
}

/// The greatest lengths among some examples.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Longest {
    pub prompt_bytes: usize,
    pub answer_bytes: usize,
    /// A limit in tokens that cuts no example, since no token is shorter than a byte.
    pub max_length: usize,
}

impl Longest {
    pub(super) fn of(asked: &Messages, answer: &str) -> Longest {
        let (prompt_bytes, answer_bytes) = (asked.system.len() + asked.user.len(), answer.len());
        let max_length = (prompt_bytes + answer_bytes + TEMPLATE_TOKENS).next_multiple_of(1024);
        Longest { prompt_bytes, answer_bytes, max_length }
    }

    pub(super) fn max(self, other: Longest) -> Longest {
        Longest {
            prompt_bytes: self.prompt_bytes.max(other.prompt_bytes),
            answer_bytes: self.answer_bytes.max(other.answer_bytes),
            max_length: self.max_length.max(other.max_length),
        }
    }
}
