//! The view as numbers, and actions as choices.

use cogcade_engine::spaces::{Feature, Head, Spaces, by_seat, flag, put, zeroed};
use cogcade_engine::{Learning, RawControl, Seat};

use crate::arena::grid::{COLUMNS, ROWS, cell_of, centre_of};
use crate::arena::{HEIGHT, WIDTH, on_map};
use crate::config::{Config, Role};
use crate::geometry::{HEADING_LENGTH, Point, point};
use crate::order::{Intent, Order};
use crate::rules::buttons::{ATTACK, Buttons, CLOCKWISE, COUNTER_CLOCKWISE, DOWN, LEFT, RIGHT, UP};
use crate::rules::{Input, Knights, MOST_ZOMBIES};
use crate::view::{Progress, View};

/// As many zombies as the shipped variants allow at once.
const ZOMBIE_SLOTS: usize = 40;
const PER_ZOMBIE: usize = 6;
const PER_ALLY: usize = 4 + Intent::ALL.len();
/// The values that count as 1.
const FULL_HP: f32 = 8.0;
const FULL_SPAWNS_PER_SECOND: f32 = 4.0;
const FULL_PROGRESS: f32 = 16.0;

const FEATURES: [Feature; 7] = [
    Feature { name: "clock", len: 2, meaning: "the share of the waves begun; of this wave played" },
    Feature {
        name: "you",
        len: 8,
        meaning: "is an archer; rank in the role; alive; ready to attack; x, y over the map's \
                  size; aim as an x, y unit vector",
    },
    Feature {
        name: "pressure",
        len: 4,
        meaning: "zombies alive over 64; the leader's progress; the closest call over the map's \
                  width; spawns a second over 4",
    },
    Feature { name: "score", len: 1, meaning: "the team's score" },
    Feature {
        name: "last_turn",
        len: 5,
        meaning: "since the last turn, over 16: your kills, hits, shots; team kills; new zombies",
    },
    Feature {
        name: "squad",
        len: 3 * PER_ALLY,
        meaning: "each other hero in seat order: is an archer; alive; x, y from you over the \
                  map's size; last intent, one-hot",
    },
    Feature {
        name: "zombies",
        len: ZOMBIE_SLOTS * PER_ZOMBIE,
        meaning: "the 40 nearest the gate, nearest first: present; x, y from you over the map's \
                  size; hit points over 8; walk to the gate over the map's width; 1 if lunging \
                  at you and -1 if at another",
    },
];

const HEADS: [Head; 3] = [
    Head {
        name: "intent",
        choices: Intent::ALL.len() as u32,
        meaning: "intercept, hold, screen, focus, fall_back, regroup",
    },
    Head { name: "target_x", choices: COLUMNS as u32, meaning: "the target's column, 12 px wide" },
    Head { name: "target_y", choices: ROWS as u32, meaning: "the target's row, 12 px tall" },
];

/// Each raw head, with the button of each of its choices.
const RAW_HEADS: [(&str, &[u8], &str); 4] = [
    ("horizontal", &[0, LEFT, RIGHT], "none, west, east"),
    ("vertical", &[0, UP, DOWN], "none, north, south"),
    ("turn", &[0, CLOCKWISE, COUNTER_CLOCKWISE], "none, clockwise, counter-clockwise"),
    ("attack", &[0, ATTACK], "release, press; a held button does not attack again"),
];

pub const LEARNING: Learning<Knights> = Learning {
    spaces,
    features,
    view_features,
    action_order,
    orient: None,
    legalise: |_, _, order| order,
    order_action,
    mask: |_, _, _| {},
    raw: Some(RawControl { steer, input_action, mask: |_, _, _| {} }),
    first_layout: None,
};

fn spaces(_config: &Config) -> Spaces {
    let raw_heads = RAW_HEADS.map(|(name, buttons, meaning)| Head {
        name,
        choices: buttons.len() as u32,
        meaning,
    });
    Spaces { features: FEATURES.into(), heads: HEADS.into(), raw_heads: raw_heads.into() }
}

fn features(game: &Knights, seats: &[Seat], out: &mut [f32]) {
    by_seat(seats, out).for_each(|(seat, out)| encode(&game.view_of(seat), out));
}

fn view_features(view: &View) -> Vec<f32> {
    let mut out = zeroed(&FEATURES);
    encode(view, &mut out);
    out
}

fn action_order(action: &[u32]) -> Order {
    let target = on_map(centre_of(point(action[1] as i32, action[2] as i32)));
    Order::new(Intent::ALL[action[0] as usize], target)
}

fn order_action(_: &Knights, _: Seat, order: &Order) -> Vec<u32> {
    let cell = cell_of(on_map(order.target));
    vec![order.intent as u32, cell.x as u32, cell.y as u32]
}

fn input_action(_: Knights, input: &Input, seat: Seat) -> Vec<u32> {
    let is_held = |button: &u8| input.buttons[seat].held & button != 0;
    let choice = |buttons: &[u8]| buttons.iter().position(is_held).unwrap_or(0) as u32;
    RAW_HEADS.iter().map(|(_, buttons, _)| choice(buttons)).collect()
}

fn steer(_: &Knights, input: &mut Input, seat: Seat, action: &[u32]) {
    let chosen = RAW_HEADS.iter().zip(action).map(|((_, buttons, _), &it)| buttons[it as usize]);
    input.buttons[seat] = Buttons::holding(chosen.sum());
}

fn encode(view: &View, mut buffer: &mut [f32]) {
    let View { you, pressure, clock, .. } = view;
    let share = |part: f32, whole: f32| (part * whole.recip()).clamp(-1.0, 1.0);
    let across = |pixels: f32| share(pixels, WIDTH as f32);
    let offset = |to: Point, from: Point| {
        [across(to.x as f32 - from.x as f32), share(to.y as f32 - from.y as f32, HEIGHT as f32)]
    };
    let out = &mut buffer;

    let seconds = (clock.played_s as f32 + clock.left_s as f32).max(1.0);
    put(
        out,
        [share(view.wave as f32, view.of.max(1) as f32), share(clock.played_s as f32, seconds)],
    );
    let rank = share(you.id.rank.into(), view.squad.len() as f32);
    put(out, [flag(you.role == Role::Archer), rank, flag(you.alive), flag(you.ready)]);
    put(out, offset(you.pos, Point::ZERO));
    put(out, <[i32; 2]>::from(you.aim.vector()).map(|part| part as f32 / HEADING_LENGTH as f32));
    put(
        out,
        [
            share(pressure.alive as f32, MOST_ZOMBIES as f32),
            share(pressure.leader_pct as f32, 100.0),
            across(pressure.closest_call_px as f32),
            share(pressure.spawn_rate_per_s as f32, FULL_SPAWNS_PER_SECOND),
            share(view.score.team as f32, 1.0),
        ],
    );
    let Progress { your_kills, your_hits, your_shots, team_kills, zombies_gained } = view.last_turn;
    let progress = [your_kills, your_hits, your_shots, team_kills, zombies_gained];
    put(out, progress.map(|count| share(count as f32, FULL_PROGRESS)));
    for ally in &view.squad {
        put(out, [flag(ally.role == Role::Archer), flag(ally.alive)]);
        put(out, offset(ally.pos, you.pos));
        put(out, Intent::ALL.map(|intent| flag(ally.last_intent == Some(intent))));
    }
    for zombie in view.zombies.iter().take(ZOMBIE_SLOTS) {
        let [x, y] = offset(zombie.pos, you.pos);
        let lunge = zombie.lunging_at.map_or(0.0, |prey| if prey == you.id { 1.0 } else { -1.0 });
        put(
            out,
            [1.0, x, y, share(zombie.hp as f32, FULL_HP), across(zombie.gate_px as f32), lunge],
        );
    }
    out.fill(0.0);
}
