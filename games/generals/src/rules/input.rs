//! What the seats put into a turn. The captains are part of the rules, so it is mostly plans.

use cogcade_engine::{BySeat, Seat};
use serde::{Deserialize, Serialize};

use crate::board::Grid;
use crate::order::{Order, Plan, Step};

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub plans: BySeat<Option<NewPlan>>,
    /// The moves that come with those plans, in order. One list serves all four seats, so that a
    /// turn without any costs next to nothing.
    pub listed: Vec<(Seat, Step)>,
    /// What a seat that is steered turn by turn does in place of its captain, under `ownMoves`.
    pub raw: BySeat<Option<RawMove>>,
}

#[derive(Clone, Copy, Debug)]
pub struct NewPlan {
    pub plan: Plan,
    /// It was the seat's own answer. Only [`crate::hash::LeftoverTargets`] needs to know.
    pub is_own: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RawMove {
    Pass,
    /// One that cannot be played is a pass.
    Step(Step),
}

impl Input {
    #[inline]
    pub fn add_order(&mut self, seat: Seat, order: &Order, grid: &Grid) {
        let earlier = self.plans[seat].replace(NewPlan { plan: order.plan(grid), is_own: false });
        if earlier.is_some() {
            self.listed.retain(|&(owner, _)| owner != seat);
        }
        self.listed.extend(order.moves.iter().map(|&step| (seat, step)));
    }
}
