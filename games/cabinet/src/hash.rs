//! The hash of a state. The words and their order are part of the replay format.

use cogcade_engine::hash::WordHash;
use cogcade_engine::{Phase, Rules};

use crate::geometry::{BRICK_COLUMNS, Side};
use crate::rules::{Ball, BallState, Cabinet};

/// The format's number for "none".
const NONE: i64 = -1;

pub fn side_word(side: Option<Side>) -> i64 {
    side.map_or(NONE, |side| side as i64)
}

pub fn phase_word(phase: Phase) -> i64 {
    match phase {
        Phase::Lobby => 0,
        Phase::Playing => 1,
        Phase::GameOver => 2,
    }
}

pub fn of(game: &Cabinet) -> u64 {
    let mut hash = WordHash::default();
    hash.word(game.board.tick)
        .word(phase_word(game.phase()))
        .word(game.start_tick.unwrap_or(0))
        .word(game.ending.map_or(0, |ending| ending.hold))
        .word(game.lobby.countdown)
        .word(game.lobby.ticks)
        .word(side_word(game.ending.map(|ending| ending.winner)))
        .word(game.lobby.joined);
    for side in Side::ALL {
        add_cabinet(&mut hash, game, side);
    }
    hash.word(game.board.balls.len() as i64);
    for ball in &game.board.balls {
        add_ball(&mut hash, ball);
    }
    // The seating is one number in base 5, whose digits count sides from 1.
    let seating = game.seating.values().fold(0, |digits, &side| 5 * digits + side as i64 + 1);
    hash.word(game.rng.draws).word(game.board.failed_serves).word(seating).finish()
}

fn add_cabinet(hash: &mut WordHash, game: &Cabinet, side: Side) {
    let it = &game.board.defenders[side];
    hash.word(it.lives)
        .word(it.is_out())
        .word(it.out_at().map_or(NONE, i64::from))
        .word(it.near.along)
        .word(it.near.velocity)
        .word(it.far.along)
        .word(it.far.velocity)
        .word(it.holding.map_or(NONE, |ball| ball as i64));
    // All three rows are hashed, however many the game has.
    for row in 0..it.bricks.0.len() {
        for column in 0..BRICK_COLUMNS {
            hash.word(it.bricks.stands(row, column));
        }
    }
    hash.word(it.saves)
        .word(it.chips)
        .word(it.knockouts)
        .word(game.board.concedes(side))
        .word(it.catches)
        .word(game.score(side))
        .word(game.placement(side));
}

fn add_ball(hash: &mut WordHash, ball: &Ball) {
    let (state, held_ticks, wait) = match ball.state {
        BallState::Serving { wait } => (0, 0, wait),
        BallState::Live => (1, 0, 0),
        BallState::Held { ticks, .. } => (2, ticks, 0),
    };
    hash.word(state)
        .word(ball.at.x)
        .word(ball.at.y)
        .word(ball.direction.index())
        .word(ball.speed)
        .word(side_word(ball.last_touch))
        .word(held_ticks)
        .word(wait)
        .word(side_word(ball.holder()));
}
