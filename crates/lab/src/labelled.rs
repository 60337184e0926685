//! A policy as it is entered in an evaluation.

use cogcade_engine::Info;
use cogcade_engine::ledger::LABEL_RUNES;
use cogcade_seats::{Policy, without_secrets};

use crate::shell::shell_word;

#[derive(Clone)]
pub struct LabelledPolicy {
    pub policy: Policy,
    /// The name that the user gave it, if any.
    pub label: Option<String>,
    /// The policy as it was given, if it was given as text.
    given: Option<String>,
}

impl From<Policy> for LabelledPolicy {
    fn from(policy: Policy) -> LabelledPolicy {
        LabelledPolicy { policy, label: None, given: None }
    }
}

impl LabelledPolicy {
    /// `POLICY` or `LABEL=POLICY`. A policy has a `:` or an `@` before any `=` of its own.
    pub fn parse(info: &Info, text: &str) -> Result<LabelledPolicy, String> {
        let labelled = text.split_once('=').filter(|(label, _)| !label.contains([':', '@']));
        let (label, given) = labelled.map_or((None, text), |(label, it)| (Some(label), it));
        let mut policy = Policy::parse(info, given)?;
        if let Some(label) = label {
            check_label(label)?;
            // So that replays show it too. A baseline's name is part of its replay's bytes.
            if let Policy::Prompt { label: own, .. } | Policy::Program { label: own, .. } =
                &mut policy
            {
                *own = label.into();
            }
        }
        Ok(LabelledPolicy { policy, label: label.map(str::to_owned), given: Some(given.into()) })
    }

    /// What it is, as `--policy` takes it. A function cannot be put into words.
    pub(crate) fn spec(&self, info: &Info) -> Option<String> {
        match &self.policy {
            Policy::Baseline(baseline) => Some(info.baselines[*baseline].name.into()),
            Policy::Order { order, .. } => Some(order.to_string()),
            Policy::Program { command, .. } => {
                let words = without_secrets(command).into_iter().map(|word| {
                    if word.contains([' ', '\'', '"']) { shell_word(&word) } else { word }
                });
                Some(format!("exec:{}", words.collect::<Vec<_>>().join(" ")))
            }
            _ => self.given.clone(),
        }
    }
}

fn check_label(label: &str) -> Result<(), String> {
    let is_plain = label.chars().all(|it| it.is_alphanumeric() || "_-.+".contains(it));
    if is_plain && (1..=LABEL_RUNES).contains(&label.chars().count()) {
        return Ok(());
    }
    let label = cogcade_engine::text::cut(label, 64);
    Err(format!("a label is 1 to {LABEL_RUNES} letters, digits or any of _-.+, not {label:?}"))
}
