//! The words with which a model shows that an object is not its answer.

/// Parts of the keys under which a model keeps what it saw, thought or decided against.
const KEY_STEMS: [&str; 23] = [
    "last",
    "prev",
    "prior_",
    "old_",
    "history",
    "example",
    "draft",
    "reject",
    "altern",
    "option",
    "candidate",
    "consider",
    "backup",
    "fallback",
    "reason",
    "thought",
    "think",
    "analys",
    "view",
    "observ",
    "schema",
    "properties",
    "error",
];
const EARLIER: [&str; 4] = ["last", "previous", "prior", "old"];
const ORDERS: [&str; 6] = ["plan", "order", "stance", "directive", "turn", "reply"];
const LONGEST_LABEL_WORDS: usize = 3;

pub fn is_aside_key(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    KEY_STEMS.iter().any(|stem| key.contains(stem)) && !key.contains("final")
}

/// What the prose just before an object says of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    Plain,
    /// It is labelled as an example, a draft or an alternative.
    Aside,
    /// It is turned down, or is an earlier order.
    Disowned,
}

/// Only the very last words count, since any of them can come earlier in the lead-in to an answer.
pub fn framing(lead_in: &str) -> Framing {
    let same_line = last_clause(lead_in.trim_end_matches([' ', '`', '*']));
    match same_line.split_whitespace().collect::<Vec<_>>()[..] {
        [.., "or" | "why", "not"] | [.., "why", "not", _] => {}
        [.., "not" | "unlike" | "avoid" | "avoided" | "rejected"]
        | [.., "instead", "of"]
        | [.., "rather", "than"]
        | [.., "not" | "never" | "don't" | "won't", "use" | "play" | "send" | "choose" | "pick"] => {
            return Framing::Disowned;
        }
        _ => {}
    }
    let label = lead_in.trim_end().trim_end_matches("```json");
    let label =
        last_clause(label.trim_end_matches(|it: char| it.is_whitespace() || "`*:=[".contains(it)));
    let mut words: Vec<_> = label.split_whitespace().collect();
    let is_past = words.pop_if(|word| matches!(*word, "was" | "is")) == Some("was");
    match words[..] {
        [.., key] if key.contains(['_', '"']) && is_aside_key(key) => Framing::Disowned,
        _ if words.len() > LONGEST_LABEL_WORDS && !is_past => Framing::Plain,
        [.., "for" | "final", _] => Framing::Plain,
        [.., "example" | "draft" | "alternative" | "alternatively"]
        | [.., "example" | "draft" | "alternative", _]
        | [.., "next", "turn"] => Framing::Aside,
        [.., "previously"] => Framing::Disowned,
        [.., age, noun] if EARLIER.contains(&age) && ORDERS.contains(&noun) => Framing::Disowned,
        _ => Framing::Plain,
    }
}

fn last_clause(prose: &str) -> String {
    let clause = prose.rsplit(['.', '!', '?', ',', ';', '(', '\n']).next().unwrap_or_default();
    clause.replace(['*', '#', '`'], " ").to_lowercase()
}
