//! A view as numbers, and numbers as orders.
//!
//! Both are in the seat's own frame, with rivals in the order of [`Bearing::ALL`], so one policy can
//! play any side. Their shapes are the same for every config.

mod encoding;

use cogcade_engine::spaces::{Feature, Head, Spaces, nearest_choice};
use cogcade_engine::{Learning, RawControl, Seat};

use self::encoding::{FEATURES, features, view_features};
use crate::geometry::{CU, Side};
use crate::order::{self, Bearing, FULL_AGGRESSION, LONGEST_LEAD, Mode, Order, Stance};
use crate::rules::{BallId, Cabinet, Command, DRIVE_LEVELS, FULL_DRIVE, Grip, Input, MOST_BALLS};

const POSTS_CU: [i32; 9] = [-24, -18, -12, -6, 0, 6, 12, 18, 24];
const FIRST_LAYOUT_LEADS: [u8; 8] = [0, 2, 5, 8, 12, 16, 24, LONGEST_LEAD];
const AGGRESSION_STEPS: u8 = 5;
const AGGRESSION_STEP: u8 = FULL_AGGRESSION / AGGRESSION_STEPS;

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
