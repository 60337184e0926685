//! The message with which a seat names its policy.

use cogcade_engine::ledger::LABEL_RUNES;
use cogcade_engine::{Entrant, Info, Object, PolicyKind, Value, text};
use cogcade_seats::prompt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Registration {
    pub entrant: Entrant,
    /// Empty unless a model plays the seat.
    pub prompt: String,
    /// The seat wants its picture as a broadcast, with chrome, for a person to look at.
    pub wants_broadcast: bool,
}

impl Registration {
    /// `None` for text that is not a registration. A value of the wrong type counts as absent.
    pub fn parse(info: &Info, message: &str) -> Option<Registration> {
        let message: Object = serde_json::from_str(message).ok()?;
        let field = |key| message.get(key).and_then(Value::as_str).unwrap_or_default().trim();
        if field("type") != "register" {
            return None;
        }
        let prompt = prompt::clean(field("prompt"));
        let decides = !message.contains_key("prompt") && !matches!(field("kind"), "" | "scripted");
        let mut entrant = match (prompt.is_empty(), decides) {
            (false, _) => Entrant::deciding(PolicyKind::Llm, "prompt"),
            (true, true) => Entrant::deciding(PolicyKind::External, "external"),
            (true, false) => Entrant::scripted(info, info.baseline(field("scripted")).unwrap_or(0)),
        };
        if !field("policy").is_empty() {
            entrant.label = text::one_line(field("policy"), LABEL_RUNES).into();
        }
        let wants_broadcast = decides && message.get("broadcast") == Some(&Value::Bool(true));
        Some(Registration { entrant, prompt, wants_broadcast })
    }
}
