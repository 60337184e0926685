//! How an episode ended, as its results tell it.

use serde::Deserialize;

use crate::state::State;

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    pub reason: String,
    pub end_rule: String,
}

impl Ending {
    pub fn of(state: &dyn State) -> Ending {
        serde_json::from_str(&state.results()).unwrap_or_default()
    }

    pub fn is_fault(&self) -> bool {
        self.reason == "fault"
    }

    pub fn is_full_time(&self) -> bool {
        self.end_rule == "full_time"
    }
}
