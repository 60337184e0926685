//! The autopilot, which turns each cabinet's stance into a command on every tick.
//!
//! Its output depends on nothing but the board and the stances: all else that it keeps is a cache.

mod course;
mod forecast;

use course::Course;
pub use course::{LEAST_CAMP_REACH, LEAST_HOLD_TICKS};
pub use forecast::{Forecasts, SIGHT_TICKS, bound_for};

use crate::geometry::{BySide, Side};
use crate::order::Stance;
use crate::rules::Board;

#[derive(Clone, Debug)]
pub struct Pilot {
    stances: BySide<Stance>,
    forecasts: Forecasts,
    courses: BySide<Course>,
}

impl Pilot {
    pub fn new(board: &Board) -> Pilot {
        let forecasts = Forecasts::new(board);
        Pilot { stances: BySide::default(), forecasts, courses: BySide::default() }
    }

    pub fn set_stance(&mut self, side: Side, stance: Stance) {
        self.stances[side] = stance;
        self.courses[side].expires_at = 0;
    }

    pub fn forecasts(&self) -> &Forecasts {
        &self.forecasts
    }

    /// Must be called after every tick of play.
    #[inline]
    pub fn watch(&mut self, board: &Board) {
        if self.forecasts.refresh(board) {
            self.courses.0.iter_mut().for_each(|course| course.expires_at = 0);
        }
    }

    /// Each side's command byte.
    #[inline(always)]
    pub fn commands(&mut self, board: &Board) -> BySide<u8> {
        // Spelled out, so that each side's frame is a constant.
        BySide([
            self.command(board, Side::Red),
            self.command(board, Side::Blue),
            self.command(board, Side::Green),
            self.command(board, Side::Yellow),
        ])
    }

    #[inline(always)]
    fn command(&mut self, board: &Board, side: Side) -> u8 {
        let course = &mut self.courses[side];
        if board.tick >= course.expires_at {
            *course = Course::new(board, &self.forecasts, side, &self.stances[side]);
        }
        course.command(board, side).byte()
    }
}
