//! A league's choice among the wordings of a game's rules. It changes no rule, and no replay holds it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::to_value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PromptVariant {
    #[default]
    Canonical,
    Plain,
    Numbered,
    Questions,
    Reordered,
    HeldoutBriefing,
    HeldoutReference,
    Mixed,
}

/// Serialised, it is a decision's `prompt_configuration`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Wording {
    /// The wording that seats which write their own rules text are asked to use.
    pub prompt_variant: PromptVariant,
    /// Picks the wording when promptVariant is mixed.
    pub prompt_seed: u64,
}

impl Wording {
    /// The variant, with `mixed` replaced by the one that the seed picks.
    fn picked(self) -> PromptVariant {
        use PromptVariant::*;
        const MIXTURE: [PromptVariant; 5] = [Canonical, Plain, Numbered, Questions, Reordered];
        match self.prompt_variant {
            Mixed => MIXTURE[(self.prompt_seed % MIXTURE.len() as u64) as usize],
            named => named,
        }
    }

    /// An error unless a game's briefing is the wording that is asked for.
    pub fn check_briefing(self) -> Result<(), String> {
        match self.picked() {
            PromptVariant::Canonical => Ok(()),
            picked => Err(format!(
                "promptVariant asks for the {} wording of the rules, and there is only the \
                 canonical one to give a model",
                to_value(&picked).as_str().unwrap_or_default()
            )),
        }
    }
}
