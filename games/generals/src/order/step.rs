//! A move that a seat chooses itself.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::board::{Cell, Grid};

/// The longest list of moves in one order.
pub const MAX_MOVES: usize = 64;

/// A move from a cell to one beside it. It sends all but one of the army there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub from: [u8; 2],
    pub to: [u8; 2],
    /// Sends half of the army instead, rounded down.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub half: bool,
}

impl Step {
    pub fn between(grid: &Grid, from: Cell, to: Cell) -> Step {
        let [from, to] = [from, to].map(|cell| grid.point(cell).map(|units| units as u8));
        Step { from, to, half: false }
    }

    /// The step between two points from outside, if they are neighbours on the board.
    pub fn checked(grid: &Grid, from: [i64; 2], to: [i64; 2]) -> Option<Step> {
        let narrow = |[x, y]: [i64; 2]| Some([x.try_into().ok()?, y.try_into().ok()?]);
        let step = Step { from: narrow(from)?, to: narrow(to)?, half: false };
        step.cells(grid).map(|_| step)
    }

    /// Its two cells, if they are neighbours on the board.
    #[inline]
    pub fn cells(self, grid: &Grid) -> Option<[Cell; 2]> {
        let points @ [from, to] = [self.from, self.to].map(|point| point.map(usize::from));
        let is_on_board = points.iter().all(|&[x, y]| x < grid.width && y < grid.height);
        let is_one_step = from[0].abs_diff(to[0]) + from[1].abs_diff(to[1]) == 1;
        (is_on_board && is_one_step).then(|| points.map(|point| grid.cell(point)))
    }
}
