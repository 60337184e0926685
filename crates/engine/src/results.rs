//! The results document of a game that has no original to match.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::ending::{EndRule, Reason};
use crate::game::Presentation;
use crate::ledger::Ledger;
use crate::seat::BySeat;

/// The outcome of one episode. Every array is in seat order.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StandardResults {
    names: BySeat<String>,
    scores: BySeat<f64>,
    win: BySeat<bool>,
    /// The counters of each seat's line on the scoreboard.
    stats: BySeat<BTreeMap<&'static str, i64>>,
    reason: Reason,
    end_rule: EndRule,
    llm_turns: BySeat<u32>,
    fallback_turns: BySeat<u32>,
    seed: i64,
}

impl StandardResults {
    pub fn new(game: &impl Presentation, ledger: &Ledger, ending: Option<EndRule>) -> Self {
        // Only a failure leaves a game without an ending.
        let end_rule = ending.unwrap_or(EndRule::HostError);
        StandardResults {
            names: ledger.seats.map(|account| account.name.clone()),
            scores: game.scores(),
            win: game.wins(),
            stats: BySeat::from_fn(|seat| game.standing(seat).stats.into_iter().collect()),
            reason: end_rule.reason(),
            end_rule,
            llm_turns: ledger.seats.map(|account| account.own_turns),
            fallback_turns: ledger.seats.map(|account| account.fallback_turns),
            seed: ledger.seed,
        }
    }
}
