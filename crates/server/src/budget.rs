//! A league's limits on time and on model calls.

use std::sync::Arc;

use cogcade_engine::hosting::Hosting;
use cogcade_engine::{BySeat, Cause, Episode, PolicyKind, Seat};
use cogcade_seats::model::Model;
use tokio::time::{Instant, sleep_until};

pub(crate) struct Budget {
    hosting: Hosting,
    pub deadline: Instant,
    model: Option<Arc<Model>>,
    /// The seats that call a model themselves.
    callers: BySeat<bool>,
    /// One of them is asked on the open turn.
    asks_a_caller: bool,
    last_calls_began: Option<Instant>,
    models_are_off: bool,
}

impl Budget {
    pub fn new(
        hosting: Hosting,
        deadline: Instant,
        model: Option<Arc<Model>>,
        callers: BySeat<bool>,
    ) -> Budget {
        Budget {
            hosting,
            deadline,
            model,
            callers,
            asks_a_caller: false,
            last_calls_began: None,
            models_are_off: false,
        }
    }

    pub fn calls(&self) -> u64 {
        self.model.as_ref().map_or(0, |model| model.client().calls())
    }

    /// Waits out the spacing between turns, or settles the model seats if time is too short for them.
    pub async fn before_turn(&mut self, episode: &mut dyn Episode) {
        let (hosts_model, ledger) = (self.model.is_some(), episode.state().ledger());
        let is_hosted =
            |seat: Seat| hosts_model && ledger.seats[seat].entrant.kind == PolicyKind::Llm;
        let asks_a_model =
            |&seat: &Seat| episode.owes(seat) && (is_hosted(seat) || self.callers[seat]);
        let asking: Vec<_> = Seat::ALL.into_iter().filter(asks_a_model).collect();
        self.asks_a_caller = asking.iter().any(|&seat| self.callers[seat]);
        if asking.is_empty() {
            return;
        }
        let spacing = if asking.iter().any(|&seat| is_hosted(seat)) {
            self.hosting.turn_spacing
        } else {
            self.hosting.own_call_spacing
        };
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        if !self.models_are_off && time_left < 2 * (self.hosting.turn_budget + spacing) {
            self.models_are_off = true;
            episode.note_budget_guard(time_left.as_secs() as i64);
            tracing::warn!(
                "{} s are left, so models are off for the rest of the episode",
                time_left.as_secs()
            );
        }
        if self.models_are_off {
            for seat in asking {
                episode.note_failure(
                    seat,
                    1,
                    Cause::BudgetGuard,
                    "too little of the episode's time is left",
                );
                episode.fall_back(seat);
            }
        } else if let Some(began) = self.last_calls_began {
            sleep_until(began + spacing).await;
        }
    }

    /// The spacing counts from a turn's start, but only if the turn made a call.
    pub fn after_turn(&mut self, began: Instant, calls_before: u64) {
        if self.asks_a_caller || self.calls() != calls_before {
            self.last_calls_began = Some(began);
        }
    }
}
