//! The autopilot, which turns each cabinet's stance into a command on every tick.
//!
//! Its output depends on nothing but the board and the stances: all else that it keeps is a cache.

mod forecast;
mod plan;

pub use forecast::{Forecasts, SIGHT_TICKS};
use plan::Plan;
pub use plan::{LEAST_CAMP_REACH, LEAST_HOLD_TICKS};

use crate::geometry::{BySide, Side};
use crate::order::Stance;
use crate::rules::{Board, Command};

#[derive(Clone, Debug)]
pub struct Pilot {
    stances: BySide<Stance>,
    forecasts: Forecasts,
    plans: BySide<Plan>,
}

impl Pilot {
    pub fn new(board: &Board) -> Pilot {
        let forecasts = Forecasts::new(board);
        Pilot { stances: BySide::default(), forecasts, plans: BySide::default() }
    }

    pub fn set_stance(&mut self, side: Side, stance: Stance) {
        self.stances[side] = stance;
        self.plans[side].expires_at = 0;
    }

    pub fn forecasts(&self) -> &Forecasts {
        &self.forecasts
    }

    /// Must be called after every tick of play.
    #[inline]
    pub fn watch(&mut self, board: &Board) {
        if self.forecasts.refresh(board) {
            self.plans.0.iter_mut().for_each(|plan| plan.expires_at = 0);
        }
    }

    #[inline]
    pub fn commands(&mut self, board: &Board) -> BySide<Command> {
        for side in Side::ALL {
            if board.tick >= self.plans[side].expires_at {
                self.plans[side] = Plan::new(board, &self.forecasts, side, &self.stances[side]);
            }
        }
        BySide::from_fn(|side| self.plans[side].command(board, side))
    }
}
