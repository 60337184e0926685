//! The message with which a seat names its policy.

use cogcade_engine::ledger::LABEL_RUNES;
use cogcade_engine::{Entrant, Info, PolicyKind, Value, text};
use cogcade_seats::{prompt, read_message};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Registration {
    pub entrant: Entrant,
    /// Empty unless a model plays the seat.
    pub prompt: String,
    /// The seat wants its picture as a broadcast, with chrome, for a person to look at.
    pub wants_broadcast: bool,
    /// The baseline that it named is not one of this game's.
    pub is_misnamed: bool,
    /// The seat decides for itself, by calling a model.
    pub calls_a_model: bool,
    /// It gave a `kind`, as only the players that can expect text messages do.
    pub gave_kind: bool,
}

impl Registration {
    /// `None` for text that is not a registration. A value of the wrong type counts as absent.
    pub fn parse(info: &Info, message: &str) -> Option<Registration> {
        let message = read_message(message)?;
        let field = |key| message.get(key).and_then(Value::as_str).unwrap_or_default().trim();
        if field("type") != "register" {
            return None;
        }
        let prompt = prompt::clean(field("prompt"));
        let decides =
            !message.contains_key("prompt") && matches!(field("kind"), "external" | "prompt");
        let mut entrant = match (prompt.is_empty(), decides) {
            (false, _) => Entrant::deciding(PolicyKind::Llm, "prompt"),
            (true, true) => Entrant::deciding(PolicyKind::External, "external"),
            (true, false) => Entrant::scripted(info, info.baseline(field("scripted")).unwrap_or(0)),
        };
        if !field("policy").is_empty() {
            entrant.label = text::one_line(field("policy"), LABEL_RUNES).into();
        }
        let wants_broadcast = decides && message.get("broadcast") == Some(&Value::Bool(true));
        let named = Some(field("scripted")).filter(|name| !matches!(*name, "" | "none"));
        let is_misnamed = entrant.kind == PolicyKind::Scripted
            && named.is_some_and(|name| info.baseline(name).is_none());
        let (calls_a_model, gave_kind) =
            (decides && field("kind") == "prompt", !field("kind").is_empty());
        Some(Registration {
            entrant,
            prompt,
            wants_broadcast,
            is_misnamed,
            calls_a_model,
            gave_kind,
        })
    }

    /// For a seat that the host itself fills.
    pub fn of(entrant: Entrant) -> Registration {
        Registration {
            entrant,
            prompt: String::new(),
            wants_broadcast: false,
            is_misnamed: false,
            calls_a_model: false,
            gave_kind: false,
        }
    }

    /// True if a model is to read the rules as this server words them.
    pub fn needs_briefing(&self, info: &Info) -> bool {
        self.entrant.kind == PolicyKind::Llm
            || self.calls_a_model && !info.seat_habits().write_their_rules
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(mut message: Value) -> Registration {
        message["type"] = "register".into();
        Registration::parse(cogcade_catalog::CATALOG.games[0].info(), &message.to_string()).unwrap()
    }

    #[test]
    fn long_text_is_cut_and_never_refused() {
        let it = parse(json!({ "prompt": "é".repeat(5000), "policy": "✅".repeat(99) }));
        assert_eq!((it.prompt, &*it.entrant.label), ("é".repeat(4000), &*"✅".repeat(48)));
    }

    #[test]
    fn a_prompt_beats_a_baseline_and_only_two_kinds_decide() {
        for (message, kind, is_misnamed) in [
            (json!({ "prompt": "win", "scripted": "spinner" }), PolicyKind::Llm, false),
            (json!({ "prompt": " \n", "kind": "external" }), PolicyKind::Scripted, false),
            (json!({ "kind": "prompt" }), PolicyKind::External, false),
            (json!({ "kind": "llm", "scripted": "spiner" }), PolicyKind::Scripted, true),
        ] {
            let it = parse(message);
            assert_eq!((it.entrant.kind, it.is_misnamed), (kind, is_misnamed));
        }
    }

    #[test]
    fn a_seat_with_no_label_is_named_after_its_policy() {
        for (message, label) in [
            (json!({ "prompt": "win", "policy": "" }), "prompt"),
            (json!({ "scripted": "spinner" }), "spinner"),
            (json!({ "scripted": null }), "bulwark"),
        ] {
            assert_eq!(&*parse(message).entrant.label, label);
        }
    }
}
