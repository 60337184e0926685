//! Direct control: a person steers a seat tick by tick, in place of its pilot.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// How one seat is steered.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Controls {
    /// A sentence or two that tell a newcomer what to press.
    pub help: String,
    /// Each is held by any of its keys, or by a finger on the page.
    pub buttons: Vec<Button>,
    /// For a board of square cells: their side in pixels. The page then lets the person pick a cell
    /// and lay a path from it, by clicks or the arrow keys, which arrives as [`Hand::path`].
    pub cell_pixels: Option<u32>,
    /// The pace of play, where the broadcast's is too fast for a person.
    pub ticks_per_second: Option<u32>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Button {
    /// Its label. The page draws `Left`, `Right`, `Up` and `Down` as a pad of arrows.
    pub name: &'static str,
    /// As a browser's `KeyboardEvent.code` names them: `ArrowLeft`, `KeyA`, `Space`.
    pub keys: &'static [&'static str],
}

/// What a person is doing on one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hand {
    /// The buttons that are down, or have been since the last tick.
    pub held: Vec<String>,
    /// Where the board is being pressed, in the pixels of the seat's picture.
    pub pointer: Option<[i32; 2]>,
    /// The moves that wait to be played. The game takes from the front those that it plays or
    /// finds impossible, and the page draws the rest.
    pub path: VecDeque<Move>,
}

/// From one `[x, y]` cell to another. It comes from outside, so either may be off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub from: [i32; 2],
    pub to: [i32; 2],
}

impl Hand {
    pub fn holds(&self, button: &str) -> bool {
        self.held.iter().any(|held| held == button)
    }

    /// -1, 0 or 1, for a pair of opposite buttons.
    pub fn axis(&self, negative: &str, positive: &str) -> i32 {
        i32::from(self.holds(positive)) - i32::from(self.holds(negative))
    }
}
