//! A view as numbers, and numbers as orders.
//!
//! Both are in the seat's own frame, with rivals in the order of [`Bearing::ALL`], so one policy can
//! play any side. Their shapes are the same for every config.

use cogcade_engine::spaces::{Feature, Head, Spaces, flag, put, zeroed};
use cogcade_engine::{Learning, Seat};

use crate::config::Config;
use crate::geometry::{ARENA, BRICK_COLUMNS, CU, MIDDLE, Point, Side, TRAVEL};
use crate::order::{self, Bearing, FULL_AGGRESSION, LONGEST_LEAD, Mode, Order, Stance};
use crate::pilot::SIGHT_TICKS;
use crate::rules::{
    ALL_LIVES_SCORE, BallId, Cabinet, Command, DRIVE_LEVELS, DRIVE_STEP, FULL_DRIVE, Grip, Input,
    MOST_BALLS, POINT,
};
use crate::view::{BallView, Real, Rival, ShownState, View};

const GAME_LEN: usize = 5;
const BARS_LEN: usize = 5;
const STANDING_LEN: usize = 3;
const RIVAL_LEN: usize = STANDING_LEN + 2;
const BALL_LEN: usize = 15;

const LAYOUT: [Feature; 6] = [
    Feature {
        name: "game",
        len: GAME_LEN,
        meaning: "share of the time gone; half mouth / 50; half bar / 50; can catch; has far bars",
    },
    Feature {
        name: "bars",
        len: BARS_LEN,
        meaning: "near bar's along / 43 and velocity / 1.6; the same for the far bar; holds a ball",
    },
    Feature {
        name: "standing",
        len: STANDING_LEN,
        meaning: "share of lives left; on the last life; share of bricks left",
    },
    Feature {
        name: "bricks",
        len: BRICK_COLUMNS,
        meaning: "whether a brick stands in each column, by rising along",
    },
    Feature {
        name: "rivals",
        len: Bearing::ALL.len() * RIVAL_LEN,
        meaning: "for the plus_along, opposite and minus_along rivals: as in standing; the bar's \
                  along in its own frame / 43; its lead in points / 60",
    },
    Feature {
        name: "balls",
        len: MOST_BALLS * BALL_LEN,
        meaning: "for B1 to B3, all 0 if absent or serving: live; held; along / 50; depth / 100; \
                  both velocities / 1.6; last touched by you; arrives first at you, plus_along, \
                  opposite, minus_along; ticks until then / 240; reaches your line; where / 50; \
                  how far that is from your bar / 100",
    },
];

const POSTS_CU: [i32; 9] = [-24, -18, -12, -6, 0, 6, 12, 18, 24];
const LEADS: [u8; 8] = [0, 2, 5, 8, 12, 16, 24, LONGEST_LEAD];
const AGGRESSION_STEPS: u8 = 5;
/// The top speed of a bar, and of a ball in any config.
const TOP_SPEED: i32 = FULL_DRIVE * DRIVE_STEP;

/// A view's length as a share of one in micro-units.
fn share(hundredths: i32, of: i32) -> f32 {
    hundredths as f32 * ((CU / Real::ONE) as f32 / of as f32)
}

fn ratio(part: u32, whole: u32) -> f32 {
    part as f32 / whole.max(1) as f32
}

fn standing(view: &View, lives: u32, bricks: u32) -> [f32; STANDING_LEN] {
    [ratio(lives, view.rules.starting_lives), flag(lives == 1), ratio(bricks, view.you.bricks.of)]
}

#[inline(always)]
fn rival_features(view: &View, rival: &Rival) -> [f32; RIVAL_LEN] {
    const WIDEST_LEAD: f32 = (ALL_LIVES_SCORE / POINT) as f32 * Real::ONE as f32;
    let [lives, is_last, bricks] = standing(view, rival.lives, rival.bricks_left);
    let lead = (rival.score.0 as f32 - view.you.score.0 as f32) / WIDEST_LEAD;
    let along = share(rival.paddle_along.unwrap_or_default().0, TRAVEL);
    [lives, is_last, bricks, along, lead.clamp(-1.0, 1.0)]
}

#[inline(always)]
fn ball_features(view: &View, ball: &BallView) -> [f32; BALL_LEN] {
    const HALF: i32 = MIDDLE / CU * Real::ONE;
    if ball.state == ShownState::Serving {
        return [0.0; BALL_LEN];
    }
    let me = view.you.alias;
    // Clamped, because a view that is read back may hold anything.
    let world =
        |[x, y]: [Real; 2]| Point { x: x.0.clamp(-ARENA, ARENA), y: -y.0.clamp(-ARENA, ARENA) };
    let at = me.movement(world(ball.pos) - Point { x: HALF, y: -HALF });
    let velocity = me.movement(world(ball.vel));
    let arrives_at = |places| flag(ball.arrive_at == Some(me.after(places)));
    let miss = ball.arrive_along.map_or(0, |it| it.0.saturating_sub(view.you.paddle.along.0));
    [
        flag(ball.state == ShownState::Live),
        flag(ball.state == ShownState::Held),
        share(at.along, MIDDLE),
        share(at.depth + HALF, ARENA),
        share(velocity.along, TOP_SPEED),
        share(velocity.depth, TOP_SPEED),
        flag(ball.last_touch == Some(me)),
        arrives_at(0),
        arrives_at(1),
        arrives_at(2),
        arrives_at(3),
        ratio(ball.arrive_in_ticks.unwrap_or(0), SIGHT_TICKS),
        flag(ball.arrive_along.is_some()),
        // A forecast can end a step deep in a corner, just outside the arena.
        share(ball.arrive_along.unwrap_or_default().0, MIDDLE).clamp(-1.0, 1.0),
        share(miss, ARENA),
    ]
}

/// Writes all that comes before the balls, and gives each ball's part of the buffer, zeroed.
#[inline(always)]
fn write_cabinets<'a>(view: &View, mut buffer: &'a mut [f32]) -> &'a mut [[f32; BALL_LEN]] {
    let out = &mut buffer;
    let (you, far) = (&view.you, view.you.far_paddle.unwrap_or_default());
    put(
        out,
        [
            ratio(view.clock.tick, view.clock.of),
            share(you.mouth.half.0, MIDDLE),
            share(you.paddle.half.0, MIDDLE),
            flag(view.rules.catch_enabled),
            flag(view.rules.far_paddle),
        ],
    );
    put(
        out,
        [
            share(you.paddle.along.0, TRAVEL),
            share(you.paddle.vel.0, TOP_SPEED),
            share(far.along.0, TRAVEL),
            share(far.vel.0, TOP_SPEED),
            flag(you.holding.is_some()),
        ],
    );
    put(out, standing(view, you.lives, you.bricks.left));
    put(out, you.bricks.cols.map(flag));
    let rivals =
        out.split_off_mut(..view.rivals.len() * RIVAL_LEN).expect("the buffer fits the layout");
    let (rivals, _) = rivals.as_chunks_mut();
    for rival in &view.rivals {
        let places =
            (Side::ALL.len() + rival.alias.index() - you.alias.index() - 1) % Side::ALL.len();
        if let Some(slot) = rivals.get_mut(places) {
            *slot = rival_features(view, rival);
        }
    }
    let balls = &mut buffer.as_chunks_mut().0[..MOST_BALLS];
    balls.fill([0.0; BALL_LEN]);
    balls
}

fn head(name: &'static str, choices: usize, meaning: &'static str) -> Head {
    Head { name, choices: choices as u32, meaning }
}

pub const LEARNING: Learning<Cabinet> =
    Learning { spaces, features, view_features, action_order, legalise, steer };

fn spaces(_config: &Config) -> Spaces {
    const DRIVE: &str = "0 is full speed toward minus_along, 4 still, 8 full toward plus_along";
    Spaces {
        features: LAYOUT.into(),
        heads: vec![
            head("stance", Mode::ALL.len(), "guard, aim, camp, catch, chase"),
            head("target_ball", 1 + MOST_BALLS, "any, B1, B2, B3"),
            head("aim_at", Side::ALL.len(), "none, plus_along, opposite, minus_along"),
            head("post", POSTS_CU.len(), "-24 to 24 in steps of 6"),
            head("lead_ticks", LEADS.len(), "0, 2, 5, 8, 12, 16, 24, 48"),
            head("aggression", 1 + usize::from(AGGRESSION_STEPS), "0 to 1 in steps of 0.2"),
        ],
        raw_heads: vec![
            head("near", DRIVE_LEVELS as usize, DRIVE),
            head("far", DRIVE_LEVELS as usize, DRIVE),
            head("grip", Grip::ALL.len(), "nothing, catch, release"),
        ],
    }
}

fn features(game: &Cabinet, seat: Seat, out: &mut [f32]) {
    let (side, forecasts) = (game.seating[seat], game.forecasts());
    let view = View::without_balls(game, side);
    for (slot, (id, _)) in write_cabinets(&view, out).iter_mut().zip(game.board.each_ball()) {
        *slot = ball_features(&view, &BallView::new(&game.board, &forecasts, id, side));
    }
}

fn view_features(view: &View) -> Vec<f32> {
    let mut features = zeroed(&LAYOUT);
    for (slot, ball) in write_cabinets(view, &mut features).iter_mut().zip(&view.balls) {
        *slot = ball_features(view, ball);
    }
    features
}

fn action_order(action: &[u32]) -> Order {
    let [mode, target, aim_at, post, lead, aggression] =
        std::array::from_fn(|head| action[head] as usize);
    let stance = Stance {
        mode: Mode::ALL[mode],
        target: target.checked_sub(1).map(|index| BallId::ALL[index]),
        aim_at: None,
        post: POSTS_CU[post] * CU,
        lead_ticks: LEADS[lead],
        aggression: aggression as u8 * (FULL_AGGRESSION / AGGRESSION_STEPS),
    };
    Order { bearing: aim_at.checked_sub(1).map(|index| Bearing::ALL[index]), ..stance.into() }
}

fn legalise(game: &Cabinet, seat: Seat, order: Order) -> Order {
    order::legalise(order, &game.board, game.seating[seat], |_| {})
}

#[inline]
fn steer(input: &mut Input, seat: Seat, action: &[u32]) {
    let drive = |choice: u32| choice.cast_signed() - FULL_DRIVE;
    let command = match *action {
        [near, far, grip] => {
            Command { near: drive(near), far: drive(far), grip: Grip::ALL[grip as usize] }
        }
        _ => Command::NEUTRAL,
    };
    input.0[seat] = command.byte();
}
