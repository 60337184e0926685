//! The view as numbers, and actions as orders.

use cogcade_engine::spaces::{Feature, Head, Spaces, by_seat, flag, nearest_choice, put, zeroed};
use cogcade_engine::{Learning, SEATS, Seat};

use crate::board::{ALL_WORDS, CellSet, Holdings, Point, sized};
use crate::config::Config;
use crate::order::{CityPolicy, Intent, MAX_RESERVE, MAX_SCOUTS, Order};
use crate::rules::{Generals, Sight};
use crate::view::{LastPlan, View};

const RESERVES: [u32; 8] = [0, 10, 20, 40, 80, 160, 320, MAX_RESERVE];
/// The counts that [`squash`] maps to one half.
const HALF_CELL_ARMY: f32 = 16.0;
const HALF_TOTAL_ARMY: f32 = 256.0;
const HALF_CITIES: f32 = 4.0;
const CROWN_MARK: f32 = 0.5;
const PLANES: usize = 4;

const SCALARS: [Feature; 6] = [
    Feature { name: "seat", len: SEATS, meaning: "one-hot" },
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
static SIGNS: [[f32; 4]; 256] = {
    let mut signs = [[0.0; 4]; 256];
    let mut index = 0;
    while index < 256 * 4 {
        let (bits, lane) = (index / 4, index % 4);
        signs[bits][lane] = (bits >> lane & 1) as f32 - (bits >> (lane + 4) & 1) as f32;
        index += 1;
    }
    signs
};

#[inline(always)]
fn squash(count: u32, half: f32) -> f32 {
    count as f32 / (count as f32 + half)
}

/// A board's sides are even, so a plane is a whole number of fours.
#[inline(always)]
fn write_signs<const N: usize>(plane: &mut [f32], plus: CellSet<N>, minus: CellSet<N>) {
    let words = plus.words().iter().zip(minus.words());
    for (fours, (&(mut plus), &(mut minus))) in
        plane.as_chunks_mut::<4>().0.chunks_mut(16).zip(words)
    {
        for four in fours {
            *four = SIGNS[(plus & 0xF | (minus & 0xF) << 4) as usize];
            (plus, minus) = (plus >> 4, minus >> 4);
        }
    }
}

fn write<const N: usize>(sight: Sight<N>, plan: Option<LastPlan>, out: &mut [f32]) {
    let (area, visible) = (sight.grid().area(), sight.visible());
    let (planes, scalars) = out.split_at_mut(PLANES * area);
    let (seen, planes) = planes.split_at_mut(area);
    let (terrain, planes) = planes.split_at_mut(area);
    let (owner, army) = planes.split_at_mut(area);
    write_signs(seen, visible, sight.unknown());
    write_signs(terrain, sight.strongholds(), sight.mountains());
    sight.crowns().iter().for_each(|cell| terrain[cell.index()] = CROWN_MARK);
    let (own, held) = (sight.held_by(sight.seat), sight.held());
    write_signs(owner, own, held - own);
    army.fill(0.0);
    for cell in ((held | sight.strongholds()) & visible).iter() {
        army[cell.index()] = squash(sight.army(cell), HALF_CELL_ARMY);
    }
    write_scalars(sight, plan, scalars);
}

#[inline(always)]
fn write_scalars<const N: usize>(sight: Sight<N>, plan: Option<LastPlan>, mut buffer: &mut [f32]) {
    let (out, grid, terms) = (&mut buffer, sight.grid(), sight.terms());
    let [width, height] = [grid.width as f32, grid.height as f32];
    let share = |[x, y]: Point| [x as f32 / width, y as f32 / height];
    let clocks = [(sight.turn(), terms.max_turns), (sight.growth_in(), terms.growth_period)];
    put(out, Seat::ALL.map(|seat| flag(seat == sight.seat)));
    put(out, clocks.map(|(part, whole)| part as f32 / whole as f32));
    put(out, share(grid.point(sight.home())));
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
        let [x, y] = share(plan.target.unwrap_or_default());
        let reserve = plan.reserve as f32 / MAX_RESERVE as f32;
        let cities = f32::from(plan.cities as u8) / f32::from(CityPolicy::Always as u8);
        [flag(plan.target.is_some()), x, y, reserve, cities, plan.scouts as f32 / MAX_SCOUTS as f32]
    });
    put(out, settings);
}

fn layout(area: usize) -> Vec<Feature> {
    let planes = PLANE_MEANINGS.map(|(name, meaning)| Feature { name, len: area, meaning });
    planes.into_iter().chain(SCALARS).collect()
}

pub const LEARNING: Learning<Generals> = Learning {
    spaces,
    features,
    view_features,
    action_order,
    orient: None,
    legalise: |_, _, order| order,
    order_action,
    mask: |_, _, _| {},
    raw: None,
    first_layout: None,
};

fn spaces(config: &Config) -> Spaces {
    let head = |name, choices, meaning| Head { name, choices, meaning };
    let heads = vec![
        head("intent", Intent::ALL.len() as u32, "expand, gather, attack, defend, scout, raid"),
        head("target_enabled", 2, "1 if x and y name a target"),
        head("x", config.board_w, "the target's column"),
        head("y", config.board_h, "the target's row"),
        head("reserve", RESERVES.len() as u32, "0, 10, 20, 40, 80, 160, 320, 999"),
        head("cities", CityPolicy::ALL.len() as u32, "never, cheap, always"),
        head("scouts", MAX_SCOUTS + 1, "scouting turns in every four"),
    ];
    let features = layout((config.board_w * config.board_h) as usize);
    Spaces { features, heads, raw_heads: Vec::new() }
}

fn features(game: &Generals, seats: &[Seat], out: &mut [f32]) {
    sized!(game.world.board.grid, N => for (seat, out) in by_seat(seats, out) {
        let sight = game.world.sight::<N>(seat);
        write(sight, LastPlan::of(&sight, &game.last_orders[seat]), out);
    });
}

fn view_features(view: &View) -> Vec<f32> {
    let world = view.world();
    let mut out = zeroed(&layout(world.board.grid.area()));
    write::<ALL_WORDS>(world.sight(view.seat()), view.your_last_plan, &mut out);
    out
}

fn action_order(action: &[u32]) -> Order {
    let &[intent, has_target, x, y, reserve, cities, scouts] = action else {
        panic!("an action has one choice for each head");
    };
    Order {
        intent: Intent::ALL[intent as usize],
        target: (has_target == 1).then_some([x.into(), y.into()]),
        reserve: RESERVES[reserve as usize],
        cities: CityPolicy::ALL[cities as usize],
        scouts,
        moves: Vec::new(),
        note: String::new(),
    }
}

fn order_action(game: &Generals, _: Seat, order: &Order) -> Vec<u32> {
    let grid = &game.world.board.grid;
    let [x, y] = order.target.map_or([0, 0], |target| grid.point(grid.clamp(target)));
    let (has_target, reserve) = (order.target.is_some(), nearest_choice(RESERVES, order.reserve));
    let (intent, cities) = (order.intent as u32, order.cities as u32);
    vec![intent, has_target.into(), x as u32, y as u32, reserve, cities, order.scouts]
}
