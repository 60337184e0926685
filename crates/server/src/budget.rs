//! A league's limits on time and on model calls.

use std::sync::Arc;

use cogcade_engine::hosting::Hosting;
use cogcade_engine::{Cause, Episode, PolicyKind, Seat};
use cogcade_seats::model::Model;
use tokio::time::{Instant, sleep_until};

pub(crate) struct Budget {
    hosting: Hosting,
    pub deadline: Instant,
    model: Option<Arc<Model>>,
    last_calls_began: Option<Instant>,
    models_are_off: bool,
}

impl Budget {
    pub fn new(hosting: Hosting, deadline: Instant, model: Option<Arc<Model>>) -> Budget {
        Budget { hosting, deadline, model, last_calls_began: None, models_are_off: false }
    }

    pub fn calls(&self) -> u64 {
        self.model.as_ref().map_or(0, |model| model.client().calls())
    }

    /// Waits out the spacing between turns, or settles the model seats if time is too short for them.
    pub async fn before_turn(&mut self, episode: &mut dyn Episode) {
        let is_model =
            |seat: &Seat| episode.state().ledger().seats[*seat].entrant.kind == PolicyKind::Llm;
        let asking: Vec<_> =
            Seat::ALL.into_iter().filter(is_model).filter(|&it| episode.owes(it)).collect();
        if asking.is_empty() || self.model.is_none() {
            return;
        }
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        if !self.models_are_off
            && time_left < 2 * (self.hosting.turn_budget + self.hosting.turn_spacing)
        {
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
            sleep_until(began + self.hosting.turn_spacing).await;
        }
    }

    /// The spacing counts from a turn's start, but only if the turn made a call.
    pub fn after_turn(&mut self, began: Instant, calls_before: u64) {
        if self.calls() != calls_before {
            self.last_calls_began = Some(began);
        }
    }
}
