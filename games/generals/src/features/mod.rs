//! The view as numbers, and actions as orders.
//!
//! Both are in the seat's own frame: mirrored so that its quarter is the top left, which lets one
//! policy play any seat.

mod actions;

pub use actions::move_action;
use cogcade_engine::spaces::{Feature, Layout, Spaces, by_seat, flag, put, zeroed};
use cogcade_engine::{Learning, SEATS, Seat};

use crate::board::{ALL_WORDS, Cell, CellSet, Frame, Holdings, sized};
use crate::order::{CityPolicy, Intent, MAX_RESERVE, MAX_SCOUTS};
use crate::rules::{Generals, Sight};
use crate::view::{LastPlan, View};

/// The counts that [`squash`] maps to one half.
const HALF_CELL_ARMY: f32 = 16.0;
const HALF_TOTAL_ARMY: f32 = 256.0;
const HALF_CITIES: f32 = 4.0;
const HALF_LEAD: f32 = 256.0;
const CROWN_MARK: f32 = 0.5;
const PLANES: usize = 4;

/// Only in the first layout, before the scalars.
const SEAT: Feature = Feature { name: "seat", len: SEATS, meaning: "one-hot" };

/// Only in the latest, after them.
const POINTS: Feature = Feature {
    name: "points",
    len: SEATS - 1,
    meaning: "for the other seats as in standing: a lead of p land points as p / (|p| + 256)",
};

const SCALARS: [Feature; 5] = [
    Feature {
        name: "clock",
        len: 2,
        meaning: "turn / maxTurns; turns until growth / growthPeriod",
    },
    Feature {
        name: "crown",
        len: 4,
        meaning: "x / width; y / height; army a as a / (a + 16); threatened",
    },
    Feature {
        name: "standing",
        len: 4 * SEATS,
        meaning: "for you, then the seats across, above or below, and opposite: alive; share of the \
            board; army a as a / (a + 256); cities c as c / (c + 4)",
    },
    Feature {
        name: "intent",
        len: Intent::ALL.len(),
        meaning: "the last plan's, one-hot; zeros before the first",
    },
    Feature {
        name: "plan",
        len: 6,
        meaning: "has a target; its x / width and y / height; reserve / 999; cities / 2; scouts / 3",
    },
];

/// The name and meaning of each plane: a value for each cell, row by row.
const PLANE_MEANINGS: [(&str, &str); PLANES] = [
    ("sight", "by cell: 1 in sight, 0 remembered, -1 never seen"),
    ("terrain", "by cell: 1 city, 0.5 crown, -1 mountain, otherwise 0"),
    ("owner", "by cell, when last seen: 1 yours, -1 a rival's, otherwise 0"),
    ("army", "by cell: an army a in sight as a / (a + 16), otherwise 0"),
];

/// For four cells' bits in one set and, above them, in another: 1 for the first, less 1 for the second.
const fn signs(is_reversed: bool) -> [[f32; 4]; 256] {
    let mut signs = [[0.0; 4]; 256];
    let mut index = 0;
    while index < 256 * 4 {
        let (bits, lane) = (index / 4, index % 4);
        let sign = (bits >> lane & 1) as f32 - (bits >> (lane + 4) & 1) as f32;
        signs[bits][if is_reversed { 3 - lane } else { lane }] = sign;
        index += 1;
    }
    signs
}

static SIGNS: [[f32; 4]; 256] = signs(false);
static REVERSED_SIGNS: [[f32; 4]; 256] = signs(true);

#[inline(always)]
fn squash(count: u32, half: f32) -> f32 {
    count as f32 / (count as f32 + half)
}

/// A board's sides are even, so a plane is a whole number of fours.
#[inline(always)]
fn write_signs<const N: usize>(
    plane: &mut [f32],
    is_reversed: bool,
    plus: CellSet<N>,
    minus: CellSet<N>,
) {
    let (fours, words) = (plane.as_chunks_mut::<4>().0, plus.words().iter().zip(minus.words()));
    if is_reversed {
        for (fours, words) in fours.rchunks_mut(16).zip(words) {
            write_word(fours.iter_mut().rev(), &REVERSED_SIGNS, words);
        }
    } else {
        for (fours, words) in fours.chunks_mut(16).zip(words) {
            write_word(fours.iter_mut(), &SIGNS, words);
        }
    }
}

#[inline(always)]
fn write_word<'a>(
    mut fours: impl Iterator<Item = &'a mut [f32; 4]>,
    signs: &[[f32; 4]; 256],
    (&plus, &minus): (&u64, &u64),
) {
    const LOW: u64 = 0x0F0F_0F0F_0F0F_0F0F;
    // Each byte of these is an index into the table: of the even fours, and of the odd ones.
    let indices = [plus & LOW | (minus & LOW) << 4, (plus >> 4) & LOW | minus & !LOW];
    // A loop of fixed length is unrolled, which a zip is not.
    for place in 0..16 {
        let Some(four) = fours.next() else { return };
        *four = signs[usize::from((indices[place % 2] >> (place / 2 * 8)) as u8)];
    }
}

fn turn_upside_down(plane: &mut [f32], width: usize) {
    let (top, bottom) = plane.split_at_mut(plane.len() / 2);
    for (upper, lower) in top.chunks_exact_mut(width).zip(bottom.rchunks_exact_mut(width)) {
        upper.swap_with_slice(lower);
    }
}

fn write<const N: usize>(layout: Layout, sight: Sight<N>, plan: Option<LastPlan>, out: &mut [f32]) {
    let frame = if layout == Layout::First { Frame::PLAIN } else { Frame::of(sight.seat) };
    let (planes, mut scalars) = out.split_at_mut(PLANES * sight.grid().area());
    write_planes(sight, frame, planes);
    if layout == Layout::First {
        put(&mut scalars, Seat::ALL.map(|seat| flag(seat == sight.seat)));
    }
    write_scalars(sight, frame, plan, &mut scalars);
    if layout != Layout::First {
        let points = |mirror: usize| sight.points(Seat::ALL[sight.seat.index() ^ mirror]) as f32;
        let leads = [1, 2, 3].map(|mirror| points(mirror) - points(0));
        put(&mut scalars, leads.map(|lead| lead / (lead.abs() + HALF_LEAD)));
    }
}

/// Writing a plane backwards mirrors it both ways, and turning it upside down undoes one of them.
#[inline(always)]
fn write_planes<const N: usize>(sight: Sight<N>, frame: Frame, planes: &mut [f32]) {
    let (grid, visible) = (sight.grid(), sight.visible());
    let (area, [is_reversed, flips_y]) = (grid.area(), frame.strides(grid).map(|it| it < 0));
    let place = |cell: Cell| if is_reversed { area - 1 - cell.index() } else { cell.index() };
    let (seen, planes) = planes.split_at_mut(area);
    let (terrain, planes) = planes.split_at_mut(area);
    let (owner, army) = planes.split_at_mut(area);
    write_signs(seen, is_reversed, visible, sight.unknown());
    write_signs(terrain, is_reversed, sight.strongholds(), sight.mountains());
    sight.crowns().iter().for_each(|cell| terrain[place(cell)] = CROWN_MARK);
    let (own, held) = (sight.held_by(sight.seat), sight.held());
    write_signs(owner, is_reversed, own, held - own);
    army.fill(0.0);
    for cell in ((held | sight.strongholds()) & visible).iter() {
        army[place(cell)] = squash(sight.army(cell), HALF_CELL_ARMY);
    }
    if is_reversed != flips_y {
        [seen, terrain, owner, army].into_iter().for_each(|it| turn_upside_down(it, grid.width));
    }
}

#[inline(always)]
fn write_scalars<const N: usize>(
    sight: Sight<N>,
    frame: Frame,
    plan: Option<LastPlan>,
    out: &mut &mut [f32],
) {
    let (grid, terms) = (sight.grid(), sight.terms());
    let [width, height] = [grid.width as f32, grid.height as f32];
    let share = |cell| {
        let [x, y] = grid.point(frame.cell(grid, cell));
        [x as f32 / width, y as f32 / height]
    };
    let clocks = [(sight.turn(), terms.max_turns), (sight.growth_in(), terms.growth_period)];
    put(out, clocks.map(|(part, whole)| part as f32 / whole as f32));
    put(out, share(sight.home()));
    put(out, [squash(sight.own_army(sight.home()), HALF_CELL_ARMY), flag(sight.is_threatened())]);
    for mirror in 0..SEATS {
        let seat = Seat::ALL[sight.seat.index() ^ mirror];
        let (alive, Holdings { land, army, cities }) =
            (sight.fall(seat).is_none(), sight.holdings(seat));
        let land = land as f32 / (width * height);
        put(out, [flag(alive), land, squash(army, HALF_TOTAL_ARMY), squash(cities, HALF_CITIES)]);
    }
    put(out, Intent::ALL.map(|intent| flag(plan.is_some_and(|plan| plan.intent == intent))));
    let settings = plan.map_or([0.0; 6], |plan| {
        let [x, y] = plan.target.map_or([0.0; 2], |it| share(grid.clamp(it.map(|it| it as i64))));
        let reserve = plan.reserve as f32 / MAX_RESERVE as f32;
        let cities = f32::from(plan.cities as u8) / f32::from(CityPolicy::Always as u8);
        [flag(plan.target.is_some()), x, y, reserve, cities, plan.scouts as f32 / MAX_SCOUTS as f32]
    });
    put(out, settings);
}

fn layout(edition: Layout, area: usize) -> Vec<Feature> {
    let planes = PLANE_MEANINGS.map(|(name, meaning)| Feature { name, len: area, meaning });
    let is_first = edition == Layout::First;
    let scalars = is_first.then_some(SEAT).into_iter().chain(SCALARS);
    planes.into_iter().chain(scalars).chain((!is_first).then_some(POINTS)).collect()
}

pub const LEARNING: Learning<Generals> = Learning {
    spaces: |config| Spaces {
        features: layout(Layout::LATEST, (config.board_w * config.board_h) as usize),
        heads: actions::heads(config),
        raw_heads: actions::raw_heads(config),
    },
    features: |game, seats, out| features(Layout::LATEST, game, seats, out),
    view_features: |view| view_features(Layout::LATEST, view),
    action_order: actions::action_order,
    orient: Some(|view, order| actions::mirrored(&view.world().board.grid, view.seat(), order)),
    legalise: |game, seat, order| actions::mirrored(&game.world.board.grid, seat, order),
    order_action: |game, seat, order| {
        let grid = &game.world.board.grid;
        actions::order_action(grid, &actions::mirrored(grid, seat, order.clone()))
    },
    mask: |_, _, _| {},
    raw: Some(actions::RAW),
    first_layout: Some(&FIRST_LAYOUT),
};

/// It shows the board as it is drawn, whatever the seat.
const FIRST_LAYOUT: Learning<Generals> = Learning {
    spaces: |config| Spaces {
        features: layout(Layout::First, (config.board_w * config.board_h) as usize),
        heads: actions::heads(config),
        raw_heads: Vec::new(),
    },
    features: |game, seats, out| features(Layout::First, game, seats, out),
    view_features: |view| view_features(Layout::First, view),
    action_order: actions::action_order,
    orient: None,
    legalise: |_, _, order| order,
    order_action: |game, _, order| actions::order_action(&game.world.board.grid, order),
    mask: |_, _, _| {},
    raw: None,
    first_layout: None,
};

fn features(layout: Layout, game: &Generals, seats: &[Seat], out: &mut [f32]) {
    sized!(game.world.board.grid, N => for (seat, out) in by_seat(seats, out) {
        let sight = game.world.sight::<N>(seat);
        write(layout, sight, LastPlan::of(&sight, &game.last_orders[seat]), out);
    });
}

fn view_features(edition: Layout, view: &View) -> Vec<f32> {
    let world = view.world();
    let mut out = zeroed(&layout(edition, world.board.grid.area()));
    write::<ALL_WORDS>(edition, world.sight(view.seat()), view.your_last_plan, &mut out);
    out
}
