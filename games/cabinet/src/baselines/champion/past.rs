//! The last moments before a board, as far as the balls' courses tell them.

use crate::geometry::{BALL_HALF, BySide, CU, FACE_DEPTH, MIDDLE, Side, Span, TRAVEL};
use crate::order::Stance;
use crate::pilot::Pilot;
use crate::rules::{Ball, Board, Command};

/// How far back it goes.
const TICKS: u32 = 32;
/// How far from its present place a bar may have been then.
const DRIFT: i32 = 20 * CU;

/// Boards that differ only in their balls, the earliest first.
pub struct Past(Vec<Board>);

/// The places in which a cabinet's bars could be now.
#[derive(Clone, Copy)]
pub struct Reach {
    pub near: Span,
    pub far: Span,
}

impl Past {
    pub fn before(now: &Board) -> Past {
        let mut board = now.clone();
        let earlier = (0..TICKS).rev().map(|tick| {
            (board.tick, board.balls) =
                (tick, board.balls.iter().map(|it| rewound(now, *it)).collect());
            board.clone()
        });
        let mut boards: Vec<_> = earlier.collect();
        boards.reverse();
        Past(boards)
    }

    /// Where the bars would have come to under these stances, wherever they began.
    pub fn reach(&self, stances: impl Fn(&Board, &Pilot, Side) -> Stance) -> BySide<Reach> {
        let [low, high] = [-1, 1].map(|way| {
            let mut board = self.0[0].clone();
            let mut pilot = Pilot::new(&board);
            for side in Side::ALL {
                pilot.set_stance(side, stances(&board, &pilot, side));
                let it = &mut board.defenders[side];
                it.near.along = (it.near.along + way * DRIFT).clamp(-TRAVEL, TRAVEL);
                it.far.along = way * DRIFT;
            }
            for moment in &self.0 {
                board.tick = moment.tick;
                for (ball, next) in board.balls.iter_mut().zip(&moment.balls) {
                    let is_on_course = (ball.state, ball.direction) == (next.state, next.direction);
                    let since = if is_on_course { ball.on_course_since } else { moment.tick };
                    *ball = *next;
                    ball.on_course_since = since;
                }
                pilot.watch(&board);
                let commands = pilot.commands(&board);
                for side in Side::ALL {
                    let (command, it) =
                        (Command::from_byte(commands[side]), &mut board.defenders[side]);
                    it.near.drive(command.near);
                    it.far.drive(command.far);
                }
            }
            board.defenders
        });
        BySide::from_fn(|side| Reach {
            near: Span::between(low[side].near.along, high[side].near.along),
            far: Span::between(low[side].far.along, high[side].far.along),
        })
    }
}

/// A ball one tick earlier. The bar that it came from is taken to have returned it as a mirror would.
fn rewound(board: &Board, mut ball: Ball) -> Ball {
    if !ball.is_live() {
        return ball;
    }
    let (step, from) = (ball.step(), ball.at);
    ball.at = from - step;
    for side in Side::ALL {
        let (then, depth_now) = (side.local(ball.at), side.local(from).depth);
        let is_from_bar = ball.last_touch == Some(side) && depth_now >= FACE_DEPTH;
        let mirror = if is_from_bar { FACE_DEPTH } else { BALL_HALF };
        if then.depth < mirror {
            ball.at = side.world(then.along, 2 * mirror - then.depth);
            ball.direction = ball.direction.flipped(side.depth_axis());
        }
    }
    if ball.last_touch.is_none() && ball.at.least_depth() > MIDDLE - ball.speed {
        ball = Ball::waiting(&board.physics, 0, ball.direction);
    }
    ball
}
