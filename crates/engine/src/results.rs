//! The keys that every results document has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::{Halt, Reason};
use crate::ledger::Ledger;
use crate::seat::BySeat;
use crate::state::State;

/// The results of a game that ends on its clock and has nothing more to report.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlainResults {
    names: BySeat<String>,
    scores: BySeat<f64>,
    reason: Reason,
    end_rule: &'static str,
    llm_turns: BySeat<u32>,
    fallback_turns: BySeat<u32>,
}

impl PlainResults {
    pub fn new(ledger: &Ledger, scores: BySeat<f64>, halted: Option<Halt>) -> PlainResults {
        let (reason, end_rule) = match halted {
            None => (Reason::Complete, "full_time"),
            Some(Halt::WallClock) => (Reason::Deadline, "wall_clock"),
            Some(Halt::HostError) => (Reason::Fault, "host_error"),
        };
        PlainResults {
            names: ledger.seats.map(|account| account.name.clone()),
            scores,
            reason,
            end_rule,
            llm_turns: ledger.seats.map(|account| account.llm_turns),
            fallback_turns: ledger.seats.map(|account| account.fallback_turns),
        }
    }
}

/// How an episode ended, as its results tell it.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    pub reason: String,
    pub end_rule: String,
}

impl Ending {
    pub fn of(state: &dyn State) -> Ending {
        serde_json::from_str(&state.results()).expect("results have a reason and an endRule")
    }

    pub fn is_fault(&self) -> bool {
        self.reason == "fault"
    }

    pub fn is_full_time(&self) -> bool {
        self.end_rule == "full_time"
    }
}
