//! The view as numbers, and actions as choices.

use std::sync::LazyLock;

use cogcade_engine::spaces::{Feature, Head, Spaces, by_seat, flag, put, zeroed};
use cogcade_engine::{Learning, RawControl, Seat};

use crate::arena::grid::{COLUMNS, Grid, ROWS, cell_of, centre_of};
use crate::arena::shapes::GAPS;
use crate::arena::{HEIGHT, WIDTH, Walls, on_map};
use crate::config::Role;
use crate::geometry::{HEADING_LENGTH, Point, point};
use crate::order::{Intent, Order};
use crate::rules::buttons::{ATTACK, Buttons, CLOCKWISE, COUNTER_CLOCKWISE, DOWN, LEFT, RIGHT, UP};
use crate::rules::{Input, Knights, MOST_ZOMBIES};
use crate::view::{Ally, Progress, View, You};

/// As many zombies as the shipped variants allow at once.
const ZOMBIE_SLOTS: usize = 40;
const PER_ZOMBIE: usize = 6;
const PER_ALLY: usize = 4 + Intent::ALL.len();
/// The values that count as 1.
const FULL_HP: f32 = 8.0;
const FULL_SPAWNS_PER_SECOND: f32 = 4.0;
const FULL_PROGRESS: f32 = 16.0;
const FULL_RANGE: f32 = 400.0;
const FULL_MISS: f32 = 48.0;
const FULL_PACK: f32 = 16.0;
const FULL_WARNING_TICKS: f32 = 240.0;
/// How far a hero feels for walls, in pixels on the longer axis.
const WALL_REACH: u8 = 96;
const WALL_DIRECTIONS: [[i32; 2]; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

const FIRST_LAYOUT_FEATURES: &[Feature] = FEATURES.split_at(7).0;

const FEATURES: [Feature; 10] = [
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
    Feature {
        name: "nearest",
        len: 4,
        meaning: "the zombie nearest to you, all 0 if none: its distance over 400; the cosine and \
                  sine of its angle clockwise from your aim; how far your aim misses it, over 48",
    },
    Feature {
        name: "walls",
        len: WALL_DIRECTIONS.len(),
        meaning: "clockwise from east in eight directions: 1 for a wall at your 12 px cell, \
                  falling to 0 at 96 px; a spinner counts only where it always stands",
    },
    Feature {
        name: "packs",
        len: 2 * GAPS.len(),
        meaning: "for each gap in the east wall from north to south, its next announced pack, all \
                  0 if none: its size over 16; 1 as it enters, falling to 0 at 240 ticks before",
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

pub const LEARNING: Learning<Knights> = Learning { first_layout: Some(&FIRST_LAYOUT), ..LATEST };

const LATEST: Learning<Knights> = Learning {
    spaces: |_| spaces(&FEATURES),
    features,
    view_features: |view| view_features(&FEATURES, view),
    action_order,
    orient: None,
    legalise: |_, _, order| order,
    order_action,
    mask: |_, _, _| {},
    raw: Some(RawControl { steer, input_action, mask: |_, _, _| {} }),
    first_layout: None,
};

const FIRST_LAYOUT: Learning<Knights> = Learning {
    spaces: |_| spaces(FIRST_LAYOUT_FEATURES),
    view_features: |view| view_features(FIRST_LAYOUT_FEATURES, view),
    ..LATEST
};

/// For each cell, how much of [`WALL_REACH`] is left where a wall begins, in each direction. A view
/// has no tick, so the spinners cannot be shown as they stand.
static WALLS_NEAR: LazyLock<Grid<[u8; WALL_DIRECTIONS.len()]>> = LazyLock::new(|| {
    let [walls, _] = Walls::extremes();
    Grid::from_fn(|cell| {
        WALL_DIRECTIONS.map(|[x, y]| {
            let along = |length: u8| centre_of(cell) + point(x, y).map(|it| it * i32::from(length));
            let first = (0..WALL_REACH).find(|&length| walls.is_wall(on_map(along(length))));
            first.map_or(0, |length| WALL_REACH - length)
        })
    })
});

fn spaces(features: &[Feature]) -> Spaces {
    let raw_heads = RAW_HEADS.map(|(name, buttons, meaning)| Head {
        name,
        choices: buttons.len() as u32,
        meaning,
    });
    Spaces { features: features.into(), heads: HEADS.into(), raw_heads: raw_heads.into() }
}

/// The seats' views differ in little, so one serves for all the rest.
fn features(game: &Knights, seats: &[Seat], out: &mut [f32]) {
    let view = game.view_of(seats[0]);
    for (place, (seat, out)) in by_seat(seats, out).enumerate() {
        if place == 0 {
            encode(&view, &view.you, &view.squad, view.last_turn, out);
        } else {
            encode(&view, &game.you(seat), &game.squad(seat), game.last_turn(seat), out);
        }
    }
}

fn view_features(layout: &[Feature], view: &View) -> Vec<f32> {
    let mut out = zeroed(layout);
    encode(view, &view.you, &view.squad, view.last_turn, &mut out);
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

#[inline(always)]
fn share(part: f32, whole: f32) -> f32 {
    (part * whole.recip()).clamp(-1.0, 1.0)
}

/// It takes from `view` only what every seat is shown alike, and stops where the layout does.
fn encode(view: &View, you: &You, squad: &[Ally; 3], last_turn: Progress, mut buffer: &mut [f32]) {
    let View { pressure, clock, .. } = view;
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
    let rank = share(you.id.rank.into(), squad.len() as f32);
    put(out, [flag(you.role == Role::Archer), rank, flag(you.alive), flag(you.ready)]);
    put(out, offset(you.pos, Point::ZERO));
    put(out, aim(you));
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
    let Progress { your_kills, your_hits, your_shots, team_kills, zombies_gained } = last_turn;
    let progress = [your_kills, your_hits, your_shots, team_kills, zombies_gained];
    put(out, progress.map(|count| share(count as f32, FULL_PROGRESS)));
    for ally in squad {
        put(out, [flag(ally.role == Role::Archer), flag(ally.alive)]);
        put(out, offset(ally.pos, you.pos));
        put(out, Intent::ALL.map(|intent| flag(ally.last_intent == Some(intent))));
    }
    let slots = out.split_off_mut(..ZOMBIE_SLOTS * PER_ZOMBIE).expect("the buffer fits the layout");
    let (filled, empty) =
        slots.as_chunks_mut().0.split_at_mut(view.zombies.len().min(ZOMBIE_SLOTS));
    for (slot, zombie) in filled.iter_mut().zip(&view.zombies) {
        let [x, y] = offset(zombie.pos, you.pos);
        let lunge = zombie.lunging_at.map_or(0.0, |prey| if prey == you.id { 1.0 } else { -1.0 });
        *slot = [1.0, x, y, share(zombie.hp as f32, FULL_HP), across(zombie.gate_px as f32), lunge];
    }
    empty.as_flattened_mut().fill(0.0);
    if !out.is_empty() {
        put(out, nearest(view, you));
        put(out, WALLS_NEAR[cell_of(you.pos)].map(|it| f32::from(it) / f32::from(WALL_REACH)));
        GAPS.into_iter().for_each(|gap| put(out, next_pack(view, gap)));
    }
}

#[inline(always)]
fn aim(you: &You) -> [f32; 2] {
    <[i32; 2]>::from(you.aim.vector()).map(|part| part as f32 / HEADING_LENGTH as f32)
}

#[inline(always)]
fn nearest(view: &View, you: &You) -> [f32; 4] {
    let places = view.zombies.iter().map(|zombie| zombie.pos);
    places.min_by_key(|at| at.distance2(you.pos)).map_or([0.0; 4], |at| {
        let ([x, y], [aim_x, aim_y]) =
            (<[i32; 2]>::from(at - you.pos).map(|it| it as f32), aim(you));
        let (ahead, clockwise) = (x * aim_x + y * aim_y, y * aim_x - x * aim_y);
        let distance = (x * x + y * y).sqrt().max(1.0);
        let [cosine, sine] = [ahead, clockwise].map(|it| share(it, distance));
        [share(distance, FULL_RANGE), cosine, sine, share(clockwise, FULL_MISS)]
    })
}

#[inline(always)]
fn next_pack(view: &View, gap_y: i32) -> [f32; 2] {
    let mut packs = view.packs.as_deref().unwrap_or_default().iter();
    packs.find(|pack| pack.gap_y == gap_y).map_or([0.0; 2], |pack| {
        let wait = share(pack.enters_in_ticks as f32, FULL_WARNING_TICKS);
        [share(pack.size as f32, FULL_PACK), 1.0 - wait]
    })
}
