//! A view as numbers, and numbers as orders.
//!
//! Both are in the seat's own frame, with rivals in the order of [`Bearing::ALL`], so one policy can
//! play any side. Their shapes are the same for every config.

use std::borrow::Borrow;

use cogcade_engine::spaces::{Feature, Head, Spaces, by_seat, flag, nearest_choice, put, zeroed};
use cogcade_engine::{Learning, RawControl, Seat};

use crate::geometry::{ARENA, BRICK_COLUMNS, CU, MIDDLE, Point, Side, TRAVEL};
use crate::order::{self, Bearing, FULL_AGGRESSION, LONGEST_LEAD, Mode, Order, Stance};
use crate::pilot::SIGHT_TICKS;
use crate::rules::{
    ALL_LIVES_SCORE, BallId, Cabinet, Command, DRIVE_LEVELS, DRIVE_STEP, FULL_CHARGE, FULL_DRIVE,
    Grip, Input, MOST_BALLS, POINT,
};
use crate::view::{BallView, Real, Rival, ShownState, View};

const GAME_LEN: usize = 5;
const BARS_LEN: usize = 5;
const STANDING_LEN: usize = 3;
const RIVAL_LEN: usize = STANDING_LEN + 2;
const BALL_LEN: usize = 15;
const THREAT_LEN: usize = 3;

/// The first layout has only the first six.
const FEATURES: [Feature; 9] = [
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
    Feature {
        name: "threat",
        len: THREAT_LEN,
        meaning: "for the ball that arrives first at you soonest, all 0 if none does: 1; ticks \
                  until then / 48, at most 1; how far that is from your bar / 10, within -1 to 1",
    },
    Feature {
        name: "charges",
        len: Side::ALL.len(),
        meaning: "where bars charge, as in frenzy: the share of a full charge that you hold, and \
                  then each rival as above",
    },
    Feature { name: "fireballs", len: MOST_BALLS, meaning: "whether each of B1 to B3 is one" },
];

const POSTS_CU: [i32; 9] = [-24, -18, -12, -6, 0, 6, 12, 18, 24];
/// The values of a threat that count as 1. A bar is steered on a far finer scale than the arena's.
const THREAT_TICKS: u32 = 48;
const THREAT_MISS: i32 = 10 * CU;
const FIRST_LAYOUT_LEADS: [u8; 8] = [0, 2, 5, 8, 12, 16, 24, LONGEST_LEAD];
const AGGRESSION_STEPS: u8 = 5;
const AGGRESSION_STEP: u8 = FULL_AGGRESSION / AGGRESSION_STEPS;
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

/// How far from the seat's bar the ball will reach its line.
#[inline(always)]
fn miss(view: &View, ball: &BallView) -> i32 {
    ball.arrive_along.map_or(0, |it| it.0.saturating_sub(view.you.paddle.along.0))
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
    [
        flag(ball.state == ShownState::Live),
        flag(ball.state == ShownState::Held),
        share(at.along, MIDDLE),
        share(at.depth + HALF, ARENA),
        // Only a charged throw is faster.
        share(velocity.along, TOP_SPEED).clamp(-1.0, 1.0),
        share(velocity.depth, TOP_SPEED).clamp(-1.0, 1.0),
        flag(ball.last_touch == Some(me)),
        arrives_at(0),
        arrives_at(1),
        arrives_at(2),
        arrives_at(3),
        ratio(ball.arrive_in_ticks.unwrap_or(0), SIGHT_TICKS),
        flag(ball.arrive_along.is_some()),
        // A forecast can end a step deep in a corner, just outside the arena.
        share(ball.arrive_along.unwrap_or_default().0, MIDDLE).clamp(-1.0, 1.0),
        share(miss(view, ball), ARENA),
    ]
}

/// Writes all that comes before the balls, and moves past it.
#[inline(always)]
fn write_cabinets(view: &View, out: &mut &mut [f32]) {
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
}

/// It stops where the layout does.
#[inline(always)]
fn write<B: Borrow<BallView>>(
    view: &View,
    ball_view: impl Fn(usize) -> Option<B>,
    mut buffer: &mut [f32],
) {
    let out = &mut buffer;
    write_cabinets(view, out);
    let mut soonest: Option<(u32, i32)> = None;
    let mut fireballs = [0.0; MOST_BALLS];
    for (index, is_fireball) in fireballs.iter_mut().enumerate() {
        let Some(ball) = ball_view(index) else {
            put(out, [0.0; BALL_LEN]);
            continue;
        };
        let ball = ball.borrow();
        put(out, ball_features(view, ball));
        *is_fireball = flag(ball.fireball == Some(true));
        if let Some(ticks) = ball.arrive_in_ticks
            && ball.arrive_at == Some(view.you.alias)
            && soonest.is_none_or(|(least, _)| ticks < least)
        {
            soonest = Some((ticks, miss(view, ball)));
        }
    }
    if !out.is_empty() {
        let threat = soonest.map_or([0.0; THREAT_LEN], |(ticks, miss)| {
            let ticks = ratio(ticks.min(THREAT_TICKS), THREAT_TICKS);
            [1.0, ticks, share(miss, THREAT_MISS).clamp(-1.0, 1.0)]
        });
        put(out, threat);
        put(out, charges(view));
        put(out, fireballs);
    }
}

#[inline(always)]
fn charges(view: &View) -> [f32; Side::ALL.len()] {
    let Some(own) = view.you.charge else { return Default::default() };
    let [first, second, third] = Bearing::ALL.map(|bearing| {
        let rival = view.rivals.iter().find(|it| it.alias == bearing.seen_from(view.you.alias));
        rival.and_then(|it| it.charge).unwrap_or(0)
    });
    [own, first, second, third].map(|charge| ratio(charge.min(FULL_CHARGE), FULL_CHARGE))
}

fn head(name: &'static str, choices: usize, meaning: &'static str) -> Head {
    Head { name, choices: choices as u32, meaning }
}

pub const LEARNING: Learning<Cabinet> = Learning { first_layout: Some(&FIRST_LAYOUT), ..LATEST };

const LATEST: Learning<Cabinet> = Learning {
    spaces: |_| spaces(&FEATURES, usize::from(LONGEST_LEAD) + 1, "0 to 48"),
    features,
    view_features: |view| view_features(&FEATURES, view),
    action_order: |action| action_order(action, |lead| lead as u8),
    orient: None,
    legalise,
    order_action: |game, seat, order| order_action(game, seat, order, 0..=LONGEST_LEAD),
    mask,
    raw: Some(RawControl { steer, input_action, mask: raw_mask }),
    first_layout: None,
};

const FIRST_FEATURES: &[Feature] = FEATURES.split_at(6).0;

const FIRST_LAYOUT: Learning<Cabinet> = Learning {
    spaces: |_| spaces(FIRST_FEATURES, FIRST_LAYOUT_LEADS.len(), "0, 2, 5, 8, 12, 16, 24, 48"),
    view_features: |view| view_features(FIRST_FEATURES, view),
    action_order: |action| action_order(action, |lead| FIRST_LAYOUT_LEADS[lead]),
    order_action: |game, seat, order| order_action(game, seat, order, FIRST_LAYOUT_LEADS),
    ..LATEST
};

fn spaces(features: &[Feature], leads: usize, leads_meaning: &'static str) -> Spaces {
    const DRIVE: &str = "0 is full speed toward minus_along, 4 still, 8 full toward plus_along";
    Spaces {
        features: features.into(),
        heads: vec![
            head("stance", Mode::ALL.len(), "guard, aim, camp, catch, chase"),
            head("target_ball", 1 + MOST_BALLS, "any, B1, B2, B3"),
            head("aim_at", Side::ALL.len(), "none, plus_along, opposite, minus_along"),
            head("post", POSTS_CU.len(), "-24 to 24 in steps of 6"),
            head("lead_ticks", leads, leads_meaning),
            head("aggression", 1 + usize::from(AGGRESSION_STEPS), "0 to 1 in steps of 0.2"),
        ],
        raw_heads: vec![
            head("near", DRIVE_LEVELS as usize, DRIVE),
            head("far", DRIVE_LEVELS as usize, DRIVE),
            head("grip", Grip::ALL.len(), "nothing, catch, release"),
        ],
    }
}

fn features(game: &Cabinet, seats: &[Seat], out: &mut [f32]) {
    let (board, forecasts) = (&game.board, game.forecasts());
    for (seat, out) in by_seat(seats, out) {
        let side = game.seating[seat];
        let ball_view = |index: usize| {
            let id = board.balls.get(index).map(|_| BallId::ALL[index])?;
            Some(BallView::new(board, &forecasts, id, side))
        };
        write(&View::without_balls(game, side), ball_view, out);
    }
}

fn view_features(layout: &[Feature], view: &View) -> Vec<f32> {
    let mut features = zeroed(layout);
    write(view, |index| view.balls.get(index), &mut features);
    features
}

fn action_order(action: &[u32], lead_ticks: fn(usize) -> u8) -> Order {
    let [mode, target, aim_at, post, lead, aggression] =
        std::array::from_fn(|head| action[head] as usize);
    let stance = Stance {
        mode: Mode::ALL[mode],
        target: target.checked_sub(1).map(|index| BallId::ALL[index]),
        aim_at: None,
        post: POSTS_CU[post] * CU,
        lead_ticks: lead_ticks(lead),
        aggression: aggression as u8 * AGGRESSION_STEP,
    };
    Order { bearing: aim_at.checked_sub(1).map(|index| Bearing::ALL[index]), ..stance.into() }
}

fn legalise(game: &Cabinet, seat: Seat, order: Order) -> Order {
    order::legalise(order, &game.board, game.seating[seat], |_| {})
}

fn order_action(
    game: &Cabinet,
    seat: Seat,
    order: &Order,
    leads: impl IntoIterator<Item = u8>,
) -> Vec<u32> {
    let Stance { mode, target, aim_at, post, lead_ticks, aggression } =
        legalise(game, seat, order.clone()).stance;
    let is_aimed_at = |it: &Bearing| Some(it.seen_from(game.seating[seat])) == aim_at;
    vec![
        mode as u32,
        target.map_or(0, |ball| ball.index() as u32 + 1),
        Bearing::ALL.into_iter().find(is_aimed_at).map_or(0, |it| it as u32),
        nearest_choice(POSTS_CU.map(|it| it * CU), post),
        nearest_choice(leads, lead_ticks),
        nearest_choice((0..=AGGRESSION_STEPS).map(|it| it * AGGRESSION_STEP), aggression),
    ]
}

/// Only the first three heads have choices that can need a repair.
fn mask(game: &Cabinet, seat: Seat, allowed: &mut [bool]) {
    let heads = [Mode::ALL.len(), 1 + MOST_BALLS, Side::ALL.len()].into_iter().enumerate();
    let choices = heads.flat_map(|(head, choices)| (0..choices as u32).map(move |it| (head, it)));
    for ((head, choice), is_allowed) in choices.zip(allowed) {
        let mut action = [0; 6];
        action[head] = choice;
        let order = action_order(&action, |_| 0);
        order::legalise(order, &game.board, game.seating[seat], |_| *is_allowed = false);
    }
}

fn raw_mask(game: &Cabinet, _: Seat, allowed: &mut [bool]) {
    let (far, grip) = allowed[DRIVE_LEVELS as usize..].split_at_mut(DRIVE_LEVELS as usize);
    far.fill(game.board.physics.has_far_bar);
    far[FULL_DRIVE as usize] = true;
    grip[1..].fill(game.board.physics.can_catch);
}

fn input_action(_: Cabinet, input: &Input, seat: Seat) -> Vec<u32> {
    let Command { near, far, grip } = Command::from_byte(input.0[seat]);
    vec![(near + FULL_DRIVE) as u32, (far + FULL_DRIVE) as u32, grip as u32]
}

#[inline]
fn steer(_: &Cabinet, input: &mut Input, seat: Seat, action: &[u32]) {
    let drive = |choice: u32| choice.cast_signed() - FULL_DRIVE;
    let command = match *action {
        [near, far, grip] => {
            Command { near: drive(near), far: drive(far), grip: Grip::ALL[grip as usize] }
        }
        _ => Command::NEUTRAL,
    };
    input.0[seat] = command.byte();
}
