//! The hash of a state. The words and their order are part of the replay format.

use cogcade_engine::Rules;
use cogcade_engine::hash::{FlagRun, WordHash};

use crate::geometry::{BRICK_COLUMNS, BRICK_ROWS, Side};
use crate::rules::{Ball, BallState, Bricks, Cabinet, Defender};

/// The format's number for "none".
const NONE: i64 = -1;

pub fn side_word(side: Option<Side>) -> i64 {
    side.map_or(NONE, |side| side as i64)
}

/// A wall's 27 flags for each state of its first row, when the other two are empty.
static ONE_ROW_WALLS: [FlagRun; 1 << BRICK_COLUMNS] = {
    let mut runs = [FlagRun::new(&[]); 1 << BRICK_COLUMNS];
    let mut row = 0;
    while row < runs.len() {
        let mut flags = [0; BRICK_ROWS.len() * BRICK_COLUMNS];
        let mut column = 0;
        while column < BRICK_COLUMNS {
            flags[column] = (row >> column & 1) as i8;
            column += 1;
        }
        runs[row] = FlagRun::new(&flags);
        row += 1;
    }
    runs
};

// Verifying a replay waits on one multiply for each word, so the functions below fold the words
// that are nearly always -1, 0 or 1 into the word before them.

pub fn of(game: &Cabinet) -> u64 {
    // Two copies, so that the one for ticks of play loses the tests that they all answer alike.
    #[cold]
    #[inline(never)]
    fn outside_play(game: &Cabinet) -> u64 {
        compute(game)
    }
    if game.ending.is_none() && game.elapsed() > 0 { compute(game) } else { outside_play(game) }
}

#[inline(always)]
fn compute(game: &Cabinet) -> u64 {
    let mut hash = WordHash::default();
    add_clocks(&mut hash, game);
    add_cabinet(&mut hash, game, Side::Red);
    add_cabinet(&mut hash, game, Side::Blue);
    add_cabinet(&mut hash, game, Side::Green);
    add_cabinet(&mut hash, game, Side::Yellow);
    hash.word(game.board.balls.len() as i64);
    for ball in &game.board.balls {
        add_ball(&mut hash, ball);
    }
    if game.board.physics.has_charges() {
        game.board.defenders.0.iter().for_each(|it| _ = hash.word(it.charge));
        game.board.balls.iter().for_each(|it| _ = hash.word(it.is_fireball));
    }
    add_pair(&mut hash, game.rng.draws, game.board.failed_serves);
    // The seating is one number in base 5, whose digits count sides from 1.
    hash.word(game.seating.values().fold(0, |digits, &side| 5 * digits + side as i64 + 1)).finish()
}

/// Two words, of which the second is usually 0.
#[inline(always)]
fn add_pair(hash: &mut WordHash, first: impl Into<i64>, second: u32) {
    if second == 0 {
        hash.word_then_zeros::<1>(first);
    } else {
        hash.word(first).word(second);
    }
}

#[inline(always)]
fn add_clocks(hash: &mut WordHash, game: &Cabinet) {
    let (lobby, start_tick) = (&game.lobby, game.start_tick.unwrap_or(0));
    hash.word(game.board.tick).word(game.phase().number());
    if game.ending.is_none() && lobby.countdown == 0 {
        hash.word_then_zeros::<2>(start_tick).word(lobby.ticks).minus_one_then_zeros::<0>();
    } else {
        let (hold, winner) = game.ending.map(|it| (it.hold, it.winner)).unzip();
        hash.word(start_tick)
            .word(hold.unwrap_or(0))
            .word(lobby.countdown)
            .word(lobby.ticks)
            .word(side_word(winner));
    }
    hash.word(lobby.joined);
}

#[inline(always)]
fn add_cabinet(hash: &mut WordHash, game: &Cabinet, side: Side) {
    let it = &game.board.defenders[side];
    if it.is_out() {
        hash.word(it.lives).word(true).word(it.conceded_at.unwrap_or(0));
    } else {
        hash.word_then_zeros::<1>(it.lives).minus_one_then_zeros::<0>();
    }
    hash.word(it.near.along);
    if game.board.physics.has_far_bar {
        hash.word(it.near.velocity).word(it.far.along).word(it.far.velocity);
    } else {
        hash.word_then_zeros::<2>(it.near.velocity);
    }
    let held = it.holding.map_or(NONE, |ball| ball as i64);
    match it.bricks.0 {
        [row, 0, 0] => _ = hash.word_then_flags(held, &ONE_ROW_WALLS[usize::from(row)]),
        _ => *hash = with_deep_wall(*hash.word(held), it.bricks),
    }
    let Defender { saves, chips, knockouts, catches, .. } = *it;
    let concedes = game.board.concedes(side);
    match [chips, knockouts, concedes, catches] {
        [0, 0, 0, 0] => hash.word_then_zeros::<4>(saves),
        [_, 0, 0, 0] => hash.word(saves).word_then_zeros::<3>(chips),
        [_, _, 0, 0] => hash.word(saves).word(chips).word_then_zeros::<2>(knockouts),
        [_, _, _, 0] => hash.word(saves).word(chips).word(knockouts).word_then_zeros::<1>(concedes),
        _ => hash.word(saves).word(chips).word(knockouts).word(concedes).word(catches),
    };
    add_pair(hash, game.score(side), game.placement(side));
}

#[cold]
fn with_deep_wall(mut hash: WordHash, bricks: Bricks) -> WordHash {
    for row in 0..BRICK_ROWS.len() {
        for column in 0..BRICK_COLUMNS {
            hash.word(bricks.stands(row, column));
        }
    }
    hash
}

#[inline(always)]
fn add_ball(hash: &mut WordHash, ball: &Ball) {
    let state = match ball.state {
        BallState::Serving { .. } => 0,
        BallState::Live => 1,
        BallState::Held { .. } => 2,
    };
    hash.word(state).word(ball.at.x).word(ball.at.y).word(ball.direction.index()).word(ball.speed);
    let last_touch = side_word(ball.last_touch);
    match ball.state {
        BallState::Live => hash.word_then_zeros::<2>(last_touch).minus_one_then_zeros::<0>(),
        BallState::Serving { wait } => hash.word(last_touch).word(0).word(wait).word(NONE),
        BallState::Held { by, ticks } => hash.word(last_touch).word(ticks).word(0).word(by as i64),
    };
}
