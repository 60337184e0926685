//! The view as numbers, and actions as orders.

use cogcade_engine::game::from_view;
use cogcade_engine::spaces::{Feature, Head, Spaces, flag, put, zeroed};
use cogcade_engine::{BySeat, Learning, SEATS, Seat, Value};
use serde::Deserialize;

use crate::board::{ALL_WORDS, Cell, CellSet, Kind, MAX_SIDE, Point, sized};
use crate::config::Config;
use crate::order::{CityPolicy, Intent, MAX_RESERVE, MAX_SCOUTS, Order};
use crate::rules::{Desk, Generals, Sight};
use crate::team::{alias, team};
use crate::view::{self, LastPlan};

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

#[derive(Clone, Copy, Deserialize)]
struct Standing {
    alive: bool,
    land: u32,
    army: u32,
    cities: u32,
}

#[derive(Deserialize)]
struct Crown {
    cell: Point,
    army: u32,
    threatened: bool,
}

/// What the features are made of, whether it came from the state or from a view's JSON.
struct Facts<const N: usize> {
    seat: Seat,
    size: Point,
    /// Each as a part and its whole.
    clocks: [(u32, u32); 2],
    crown: Crown,
    standing: BySeat<Standing>,
    plan: Option<LastPlan>,
    visible: CellSet<N>,
    unknown: CellSet<N>,
    mountains: CellSet<N>,
    strongholds: CellSet<N>,
    crowns: CellSet<N>,
    own: CellSet<N>,
    held: CellSet<N>,
}

impl<const N: usize> Facts<N> {
    #[inline(always)]
    fn write(&self, armies: impl Iterator<Item = (Cell, u32)>, out: &mut [f32]) {
        let area = self.size[0] * self.size[1];
        let (planes, scalars) = out.split_at_mut(PLANES * area);
        let (sight, planes) = planes.split_at_mut(area);
        let (terrain, planes) = planes.split_at_mut(area);
        let (owner, army) = planes.split_at_mut(area);
        write_signs(sight, self.visible, self.unknown);
        write_signs(terrain, self.strongholds, self.mountains);
        self.crowns.iter().for_each(|cell| terrain[cell.index()] = CROWN_MARK);
        write_signs(owner, self.own, self.held - self.own);
        army.fill(0.0);
        armies.for_each(|(cell, count)| army[cell.index()] = squash(count, HALF_CELL_ARMY));
        self.write_scalars(scalars);
    }

    #[inline(always)]
    fn write_scalars(&self, mut buffer: &mut [f32]) {
        let out = &mut buffer;
        let [width, height] = self.size.map(|side| side as f32);
        let share = |[x, y]: Point| [x as f32 / width, y as f32 / height];
        put(out, Seat::ALL.map(|seat| flag(seat == self.seat)));
        put(out, self.clocks.map(|(part, whole)| part as f32 / whole as f32));
        put(out, share(self.crown.cell));
        put(out, [squash(self.crown.army, HALF_CELL_ARMY), flag(self.crown.threatened)]);
        for mirror in 0..SEATS {
            let Standing { alive, land, army, cities } =
                self.standing.0[self.seat.index() ^ mirror];
            let land = land as f32 / (width * height);
            put(
                out,
                [flag(alive), land, squash(army, HALF_TOTAL_ARMY), squash(cities, HALF_CITIES)],
            );
        }
        put(
            out,
            Intent::ALL.map(|intent| flag(self.plan.is_some_and(|plan| plan.intent == intent))),
        );
        put(
            out,
            self.plan.map_or([0.0; 6], |plan| {
                let [x, y] = share(plan.target.unwrap_or_default());
                let reserve = plan.reserve as f32 / MAX_RESERVE as f32;
                let cities = f32::from(plan.cities as u8) / f32::from(CityPolicy::Always as u8);
                [
                    flag(plan.target.is_some()),
                    x,
                    y,
                    reserve,
                    cities,
                    plan.scouts as f32 / MAX_SCOUTS as f32,
                ]
            }),
        );
    }
}

fn write_features<const N: usize>(sight: Sight<N>, desk: &Desk, out: &mut [f32]) {
    let (grid, terms) = (sight.grid(), sight.terms());
    let facts = Facts {
        seat: sight.seat,
        size: [grid.width, grid.height],
        clocks: [(sight.turn(), terms.max_turns), (sight.growth_in(), terms.growth_period)],
        crown: Crown {
            cell: grid.point(sight.home()),
            army: sight.own_army(sight.home()),
            threatened: sight.is_threatened(),
        },
        standing: BySeat::from_fn(|seat| {
            let (held, alive) = (sight.holdings(seat), sight.fall(seat).is_none());
            Standing { alive, land: held.land, army: held.army, cities: held.cities }
        }),
        plan: LastPlan::of(&sight, desk),
        visible: sight.visible(),
        unknown: sight.unknown(),
        mountains: sight.mountains(),
        strongholds: sight.strongholds(),
        crowns: sight.crowns(),
        own: sight.held_by(sight.seat),
        held: sight.held(),
    };
    let manned = (facts.held | facts.strongholds) & facts.visible;
    facts.write(manned.iter().map(|cell| (cell, sight.army(cell))), out);
}

/// The part of a view that the features come from.
#[derive(Deserialize)]
struct Shown {
    you: String,
    turn: u32,
    of: u32,
    growth_in: u32,
    growth_every: u32,
    board: Layers,
    your_general: Crown,
    armies: Vec<Army>,
    #[serde(default)]
    smaller_armies: Vec<(usize, usize, u32)>,
    standing: BySeat<Standing>,
    your_last_plan: Option<LastPlan>,
}

#[derive(Deserialize)]
struct Layers {
    w: usize,
    h: usize,
    terrain: Vec<String>,
    owner: Vec<String>,
    sight: Vec<String>,
}

#[derive(Deserialize)]
struct Army {
    cell: Point,
    army: u32,
}

impl Layers {
    fn is_well_formed(&self) -> bool {
        let is_side = |side: usize| (1..=MAX_SIDE).contains(&side) && side.is_multiple_of(2);
        let fits =
            |rows: &Vec<String>| rows.len() == self.h && rows.iter().all(|row| row.len() == self.w);
        is_side(self.w)
            && is_side(self.h)
            && [&self.terrain, &self.owner, &self.sight].into_iter().all(fits)
    }
}

fn marked(rows: &[String], is_wanted: impl Fn(char) -> bool) -> CellSet {
    let marks = rows.iter().flat_map(|row| row.chars()).enumerate();
    marks.filter(|&(_, mark)| is_wanted(mark)).map(|(index, _)| Cell::new(index)).collect()
}

impl Shown {
    fn features(self) -> Result<Vec<f32>, String> {
        let seat = Seat::ALL.into_iter().find(|&seat| alias(seat) == self.you);
        let seat = seat.ok_or_else(|| format!("not a view: {:?} is not an alias", self.you))?;
        let Layers { w, h, terrain, owner, sight } = &self.board;
        let listed = self.armies.iter().map(|it| (it.cell[0], it.cell[1], it.army));
        let armies = listed.chain(self.smaller_armies);
        if !self.board.is_well_formed() || armies.clone().any(|(x, y, _)| x >= *w || y >= *h) {
            return Err("not a view: its maps and armies do not fit its board".into());
        }
        if self.of == 0 || self.growth_every == 0 {
            return Err("not a view: `of` and `growth_every` must be at least 1".into());
        }
        let of_kind = |kind| marked(terrain, |mark| mark == view::symbol(kind));
        let facts = Facts::<ALL_WORDS> {
            seat,
            size: [*w, *h],
            clocks: [(self.turn, self.of), (self.growth_in, self.growth_every)],
            crown: self.your_general,
            standing: self.standing,
            plan: self.your_last_plan,
            visible: marked(sight, |mark| mark == view::VISIBLE),
            unknown: marked(sight, |mark| mark == view::UNKNOWN),
            mountains: of_kind(Kind::Mountain),
            strongholds: of_kind(Kind::City) | of_kind(Kind::Crown),
            crowns: of_kind(Kind::Crown),
            own: marked(owner, |mark| mark.to_ascii_uppercase() == team(seat).letter()),
            held: marked(owner, |mark| mark != view::NEUTRAL && mark != view::UNKNOWN),
        };
        let mut out = zeroed(&layout(w * h));
        facts.write(armies.map(|(x, y, army)| (Cell::new(y * w + x), army)), &mut out);
        Ok(out)
    }
}

fn layout(area: usize) -> Vec<Feature> {
    let planes = PLANE_MEANINGS.map(|(name, meaning)| Feature { name, len: area, meaning });
    planes.into_iter().chain(SCALARS).collect()
}

impl Learning for Generals {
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

    fn features(&self, seat: Seat, out: &mut [f32]) {
        let (world, desk) = (&self.world, &self.desks[seat]);
        sized!(world.board.grid, N => write_features(world.sight::<N>(seat), desk, out));
    }

    fn view_features(view: &Value) -> Result<Vec<f32>, String> {
        from_view::<Shown>(view)?.features()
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
            note: String::new(),
        }
    }
}
