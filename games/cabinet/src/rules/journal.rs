//! What happened on the board during one tick.

use super::board::{BallId, Bricks};
use crate::geometry::{Direction, Point, Side};

#[derive(Clone, Copy, Debug)]
pub enum Happening {
    Serve {
        direction: Direction,
    },
    NearMiss {
        side: Side,
        gap: i32,
    },
    Save {
        side: Side,
        speed: i32,
        at: Point,
    },
    Catch {
        side: Side,
    },
    Release {
        side: Side,
        lean: i32,
    },
    Chip {
        side: Side,
        by: Option<Side>,
        column: usize,
        left: Bricks,
    },
    Steal {
        side: Side,
        from: Side,
    },
    /// `bricks` is the wall as it stood before.
    Concede {
        side: Side,
        by: Option<Side>,
        lives: u32,
        bricks: Bricks,
    },
}

/// Keeps a tick's happenings, each with its ball, if anybody wants them.
#[derive(Debug, Default)]
pub struct Journal(Option<Vec<(BallId, Happening)>>);

impl Journal {
    pub fn kept() -> Journal {
        Journal(Some(Vec::new()))
    }

    pub fn is_kept(&self) -> bool {
        self.0.is_some()
    }

    pub fn note(&mut self, ball: BallId, happening: Happening) {
        if let Some(entries) = &mut self.0 {
            entries.push((ball, happening));
        }
    }

    pub fn entries(&self) -> &[(BallId, Happening)] {
        self.0.as_deref().unwrap_or_default()
    }
}
