//! A board that agrees with a view. What the view leaves out is taken to be as its ROM has it.

use crate::geometry::{ARENA, BALL_HALF, BRICK_COLUMNS, BRICK_ROWS, CU, Direction, Point, TRAVEL};
use crate::rules::{Ball, BallState, Bar, Board, Bricks, FULL_CHARGE, Physics};
use crate::view::{BallView, Paddle, Real, ShownState, View};

/// The columns that a rival is supposed to keep longest. Balls break the middle ones first.
const OUTSIDE_IN: [usize; BRICK_COLUMNS] = [0, 8, 1, 7, 2, 6, 3, 5, 4];

pub fn board(view: &View) -> Board {
    let (you, mut board) = (&view.you, Board::new(physics(view)));
    let rows = board.physics.brick_rows;
    let me = &mut board.defenders[you.alias];
    (me.lives, me.near, me.far) =
        (you.lives, bar(you.paddle), you.far_paddle.map(bar).unwrap_or_default());
    me.charge = charge(you.charge);
    me.bricks = wall(you.bricks.left, you.bricks.cols, rows);
    for rival in &view.rivals {
        let it = &mut board.defenders[rival.alias];
        let columns = rival.brick_cols.unwrap_or([true; BRICK_COLUMNS]);
        (it.lives, it.bricks) = (rival.lives, wall(rival.bricks_left, columns, rows));
        it.near.along = place(rival.paddle_along.unwrap_or_default());
        it.far.along = place(rival.far_paddle_along.unwrap_or_default());
        it.charge = charge(rival.charge);
    }
    for (slot, shown) in board.balls.iter_mut().zip(&view.balls) {
        *slot = ball(shown, &board.physics);
        if let Some(holder) = slot.holder() {
            board.defenders[holder].holding = Some(shown.id);
        }
    }
    board
}

fn physics(view: &View) -> Physics {
    let (you, usual) = (&view.you, view.rom.settings().physics());
    let half = |half: Real| half.to_length().clamp(CU, TRAVEL);
    Physics {
        starting_lives: view.rules.starting_lives.max(1),
        ball_count: view.balls.len(),
        brick_rows: BRICK_ROWS.len().min(view.rules.brick_rows.into()),
        can_catch: view.rules.catch_enabled,
        has_far_bar: view.rules.far_paddle,
        mouth_half: half(you.mouth.half),
        near_half: half(you.paddle.half),
        far_half: you.far_paddle.map_or(usual.far_half, |it| half(it.half)),
        has_single_save: view.rules.single_save.unwrap_or(false),
        has_sure_catch: view.rules.sure_catch.unwrap_or(false),
        charge_speed: view.rules.charge_speed.map_or(0, |it| it.to_length().clamp(0, CU / 2)),
        steals_lives: view.rules.steal_lives.unwrap_or(false),
        ..usual
    }
}

fn place(along: Real) -> i32 {
    along.to_length().clamp(-TRAVEL, TRAVEL)
}

fn charge(shown: Option<u32>) -> u32 {
    shown.unwrap_or(0).min(FULL_CHARGE)
}

fn bar(paddle: Paddle) -> Bar {
    Bar { along: place(paddle.along), velocity: paddle.vel.to_length() }
}

/// Lays so many bricks in these columns, a row at a time.
fn wall(count: u32, stands: [bool; BRICK_COLUMNS], rows: usize) -> Bricks {
    let columns = OUTSIDE_IN.into_iter().filter(|&column| stands[column]);
    let mut bricks = Bricks::default();
    let places = (0..rows).flat_map(|row| columns.clone().map(move |column| (row, column)));
    places.take(count as usize).for_each(|(row, column)| bricks.0[row] |= 1 << column);
    bricks
}

fn ball(shown: &BallView, physics: &Physics) -> Ball {
    let steps = f64::from(shown.deg) * f64::from(Direction::COUNT) / 360.0;
    let waiting =
        Ball::waiting(physics, physics.serve_delay / 2, Direction::new(steps.round() as i32));
    let state = match (shown.state, shown.held_by) {
        (ShownState::Serving, _) => return waiting,
        (ShownState::Held, Some(by)) => BallState::Held { by, ticks: 0 },
        _ => BallState::Live,
    };
    let [x, y] = shown.pos.map(|it| it.to_length().clamp(BALL_HALF, ARENA - BALL_HALF));
    let mut ball = waiting;
    (ball.state, ball.at, ball.last_touch) = (state, Point { x, y: ARENA - y }, shown.last_touch);
    ball.is_fireball = shown.fireball.unwrap_or(false);
    ball.speed = exact_speed(shown.speed, physics);
    ball
}

/// A view rounds a speed, but each return adds the same to it, so the true one can be told.
fn exact_speed(shown: Real, physics: &Physics) -> i32 {
    const FASTEST: i32 = 4 * CU;
    let rounded = shown.to_length().clamp(CU / 10, FASTEST);
    let speeds = (physics.serve_speed..physics.top_speed).step_by(physics.speed_gain as usize);
    let mut near = speeds.filter(|speed| (speed - rounded).abs() <= CU / Real::ONE / 2);
    near.next().unwrap_or(rounded)
}
