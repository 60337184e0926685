//! The few facts of a view that the simple baselines go by.

use crate::geometry::{BySide, Side};
use crate::pilot::Forecasts;
use crate::rules::{BallId, Board};
use crate::view::{ShownState, View};

#[derive(Clone, Copy)]
pub struct Glance {
    pub side: Side,
    pub turn: u32,
    pub lives: BySide<u32>,
    pub bricks: BySide<u32>,
    pub live_balls: usize,
    /// The next ball to reach this side's line, and the ticks until it does.
    pub next: Option<(BallId, u32)>,
    /// The rules allow it, and the bar holds no ball.
    pub can_catch: bool,
}

impl Glance {
    pub fn of(view: &View) -> Glance {
        let you = &view.you;
        let (mut lives, mut bricks) = (BySide([you.lives; 4]), BySide([you.bricks.left; 4]));
        for rival in &view.rivals {
            (lives[rival.alias], bricks[rival.alias]) = (rival.lives, rival.bricks_left);
        }
        let arrivals =
            view.balls.iter().filter_map(|it| Some((it.id, it.arrive_in_ticks_for_you??)));
        Glance {
            side: you.alias,
            turn: view.turn,
            lives,
            bricks,
            live_balls: view.balls.iter().filter(|it| it.state == ShownState::Live).count(),
            next: arrivals.min_by_key(|&(_, ticks)| ticks),
            can_catch: view.rules.catch_enabled && you.holding.is_none(),
        }
    }

    /// The same, straight from a board.
    #[inline]
    pub fn new(board: &Board, forecasts: &Forecasts, side: Side, turn: u32) -> Glance {
        let next = forecasts.earliest(|_, forecast| forecast.near(side, board.tick));
        Glance {
            side,
            turn,
            lives: BySide::from_fn(|it| board.defenders[it].lives),
            bricks: BySide::from_fn(|it| board.defenders[it].bricks.count()),
            live_balls: board.balls.iter().filter(|ball| ball.is_live()).count(),
            next: next.map(|(ball, arrival)| (ball, arrival.tick - board.tick)),
            can_catch: board.physics.can_catch && board.defenders[side].holding.is_none(),
        }
    }

    pub fn is_out(&self, side: Side) -> bool {
        self.lives[side] == 0
    }
}
