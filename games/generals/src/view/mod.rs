//! What a commander is shown. Prompts refer to these keys by name.

mod rebuild;

use std::cmp::Reverse;

use cogcade_engine::{BySeat, Seat};
use serde::{Deserialize, Serialize};

use crate::board::{Cell, CellSet, Holdings, Kind, Point};
use crate::order::{CityPolicy, Intent};
use crate::pilot::Flood;
use crate::rules::{LastOrder, NewRules, OwnMoves, Sight, Sighting};
use crate::team::{Alias, alias, team};

const MOST_ARMIES: usize = 40;
const MOST_CITIES: usize = 8;
const MOST_FRONTIER: usize = 8;

const UNKNOWN: char = '?';
const VISIBLE: char = '+';
const REMEMBERED: char = '-';
const NEUTRAL: char = '.';

pub const LEGEND: Legend = Legend {
    terrain: ". plain, ^ mountain, o city, * crown, ? never seen",
    owner: ". neutral; R, B, G or Y for a seat, in lower case if only remembered; ? never seen",
    sight: "+ in sight now, - remembered and possibly out of date, ? never seen",
};

pub const fn symbol(kind: Kind) -> char {
    match kind {
        Kind::Plain => '.',
        Kind::Mountain => '^',
        Kind::City => 'o',
        Kind::Crown => '*',
    }
}

/// Reading one back skips what follows from the rest.
#[derive(Serialize, Deserialize)]
pub struct View {
    you: Alias,
    #[serde(skip_deserializing)]
    corner: &'static str,
    turn: u32,
    of: u32,
    directive_turn: u32,
    of_directives: u32,
    growth_in: u32,
    growth_every: u32,
    board: Map,
    your_general: OwnCrown,
    armies: Vec<Army>,
    #[serde(skip_deserializing)]
    armies_omitted: usize,
    /// The omitted ones, as `[x, y, army]`.
    #[serde(default)]
    smaller_armies: Vec<(usize, usize, u32)>,
    #[serde(skip_deserializing)]
    known_generals: Vec<RivalCrown>,
    #[serde(skip_deserializing)]
    known_cities: Vec<City>,
    #[serde(skip_deserializing)]
    cities_omitted: usize,
    standing: BySeat<Standing>,
    #[serde(skip_deserializing)]
    fog: Fog,
    #[serde(skip_deserializing)]
    how_it_went: String,
    pub your_last_plan: Option<LastPlan>,
    /// This and the next are only in version 2.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    your_last_note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<StatedRules>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct StatedRules {
    #[serde(flatten)]
    new: NewRules,
    directive_every: u32,
    city_army: u32,
}

#[derive(Serialize, Deserialize)]
struct Map {
    w: usize,
    h: usize,
    terrain: Vec<String>,
    owner: Vec<String>,
    sight: Vec<String>,
    #[serde(skip_deserializing)]
    legend: Legend,
}

#[derive(Default, Serialize)]
pub struct Legend {
    pub terrain: &'static str,
    pub owner: &'static str,
    pub sight: &'static str,
}

#[derive(Serialize, Deserialize)]
struct OwnCrown {
    cell: Point,
    army: u32,
    threatened: bool,
}

#[derive(Serialize, Deserialize)]
struct Army {
    cell: Point,
    army: u32,
    #[serde(skip_deserializing)]
    owner: &'static str,
    #[serde(skip_deserializing)]
    kind: Kind,
}

#[derive(Serialize)]
struct RivalCrown {
    owner: &'static str,
    cell: Point,
    seen_turn: u32,
    visible_now: bool,
}

#[derive(Serialize)]
struct City {
    cell: Point,
    owner: &'static str,
    seen_turn: u32,
    visible_now: bool,
    army: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct Standing {
    who: Alias,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<u32>,
    land: u32,
    army: u32,
    cities: u32,
    alive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    out_turn: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    out_to: Option<Alias>,
}

#[derive(Default, Serialize)]
struct Fog {
    unknown_cells: usize,
    frontier: Vec<Point>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LastPlan {
    pub intent: Intent,
    pub target: Option<Point>,
    pub reserve: u32,
    pub cities: CityPolicy,
    pub scouts: u32,
}

impl LastPlan {
    #[inline]
    pub fn of<const N: usize>(sight: &Sight<N>, last_order: &LastOrder) -> Option<LastPlan> {
        let plan = sight.plan();
        last_order.ordered_on.map(|_| LastPlan {
            intent: plan.intent,
            target: plan.target.map(|cell| sight.grid().point(cell)),
            reserve: plan.reserve,
            cities: plan.cities,
            scouts: plan.scouts,
        })
    }
}

impl View {
    pub fn new(sight: Sight, last_order: &LastOrder) -> View {
        let (terms, turn) = (sight.terms(), sight.turn());
        let mut armies = armies(sight);
        let smaller = armies.split_off(armies.len().min(MOST_ARMIES));
        let mut cities = cities(sight);
        let cities_omitted = cities.drain(cities.len().min(MOST_CITIES)..).count();
        View {
            you: Alias(sight.seat),
            corner: team(sight.seat).corner,
            turn,
            of: terms.max_turns,
            directive_turn: turn / terms.directive_every,
            of_directives: terms.most_plans(),
            growth_in: sight.growth_in(),
            growth_every: terms.growth_period,
            board: map(sight),
            your_general: OwnCrown {
                cell: sight.grid().point(sight.home()),
                army: sight.own_army(sight.home()),
                threatened: sight.is_threatened(),
            },
            armies,
            armies_omitted: smaller.len(),
            smaller_armies: smaller.iter().map(|it| (it.cell[0], it.cell[1], it.army)).collect(),
            known_generals: rival_crowns(sight),
            known_cities: cities,
            cities_omitted,
            standing: BySeat::from_fn(|seat| standing(sight, seat)),
            fog: fog(sight),
            how_it_went: how_it_went(sight, last_order),
            your_last_plan: LastPlan::of(&sight, last_order),
            your_last_note: terms.rules.any().then(|| last_order.note.clone()),
            rules: terms.rules.any().then_some(StatedRules {
                new: terms.rules,
                directive_every: terms.directive_every,
                city_army: terms.city_army,
            }),
        }
    }
}

fn owner_name(seen: Sighting) -> &'static str {
    seen.owner.map_or("neutral", alias)
}

fn sightings(
    sight: Sight,
    cells: impl Iterator<Item = Cell>,
) -> impl Iterator<Item = (Cell, Sighting)> {
    cells.filter_map(move |cell| Some((cell, sight.sighting(cell)?)))
}

/// The cells by distance from `source` and then by index, with those out of reach last.
fn nearest_first(sight: Sight, source: Option<Cell>, mut cells: CellSet) -> Vec<Cell> {
    let mut ordered = Vec::new();
    for ring in source.into_iter().flat_map(|source| Flood::new(&sight, source).rings()) {
        ordered.extend((cells & ring).iter());
        cells = cells - ring;
    }
    ordered.extend(cells.iter());
    ordered
}

fn map(sight: Sight) -> Map {
    let grid = sight.grid();
    let layer = |mark: fn(Sighting) -> char| {
        let mark_at = |x, y| sight.sighting(grid.cell([x, y])).map_or(UNKNOWN, mark);
        (0..grid.height).map(|y| (0..grid.width).map(|x| mark_at(x, y)).collect()).collect()
    };
    Map {
        w: grid.width,
        h: grid.height,
        terrain: layer(|seen| symbol(seen.kind)),
        owner: layer(|seen| {
            let letter = seen.owner.map_or(NEUTRAL, |owner| team(owner).letter());
            if seen.army.is_some() { letter } else { letter.to_ascii_lowercase() }
        }),
        sight: layer(|seen| if seen.army.is_some() { VISIBLE } else { REMEMBERED }),
        legend: LEGEND,
    }
}

fn armies(sight: Sight) -> Vec<Army> {
    let listed = sightings(sight, sight.visible().iter()).filter_map(|(cell, seen)| {
        let army = seen.army.filter(|&army| army > 0)?;
        Some(Army {
            cell: sight.grid().point(cell),
            army,
            owner: owner_name(seen),
            kind: seen.kind,
        })
    });
    let mut armies: Vec<_> = listed.collect();
    armies.sort_by_key(|it| Reverse(it.army));
    armies
}

fn rival_crowns(sight: Sight) -> Vec<RivalCrown> {
    let crowns = sightings(sight, sight.rival_crowns().iter()).map(|(cell, seen)| RivalCrown {
        owner: owner_name(seen),
        cell: sight.grid().point(cell),
        seen_turn: sight.seen_turn(cell),
        visible_now: seen.army.is_some(),
    });
    crowns.collect()
}

fn cities(sight: Sight) -> Vec<City> {
    let ordered = nearest_first(sight, Some(sight.home()), sight.strongholds() - sight.crowns());
    let cities = sightings(sight, ordered.into_iter()).map(|(cell, seen)| City {
        cell: sight.grid().point(cell),
        owner: owner_name(seen),
        seen_turn: sight.seen_turn(cell),
        visible_now: seen.army.is_some(),
        army: seen.army,
    });
    cities.collect()
}

fn standing(sight: Sight, seat: Seat) -> Standing {
    let (Holdings { land, army, cities }, fall) = (sight.holdings(seat), sight.fall(seat));
    Standing {
        who: Alias(seat),
        points: sight.terms().rules.land_points.then(|| sight.points(seat)),
        land,
        army,
        cities,
        alive: fall.is_none(),
        out_turn: fall.map(|fall| fall.turn),
        out_to: fall.map(|fall| Alias(fall.by)),
    }
}

fn fog(sight: Sight) -> Fog {
    let edge = sight.visible() & sight.grid().around(sight.unknown());
    let ordered = nearest_first(sight, sight.largest(sight.stacks()), edge);
    let frontier = ordered.into_iter().take(MOST_FRONTIER).map(|cell| sight.grid().point(cell));
    Fog { unknown_cells: sight.unknown().len(), frontier: frontier.collect() }
}

fn how_it_went(sight: Sight, last_order: &LastOrder) -> String {
    let (now, before) = (sight.holdings(sight.seat), last_order.held_before);
    let change = |count: fn(Holdings) -> u32| i64::from(count(now)) - i64::from(count(before));
    let mut told = format!(
        "Since the last plan: land {:+}, cities {:+}, army {:+}. Your crown holds {}.",
        change(|held| held.land),
        change(|held| held.cities),
        change(|held| held.army),
        sight.own_army(sight.home()),
    );
    if !sight.terms().rules.any() {
        return told;
    }
    let OwnMoves { waiting, played, skipped, .. } = sight.own_moves();
    if played + skipped > 0 || !waiting.is_empty() {
        let left = waiting.len();
        told += &format!(" Your moves: {played} played, {skipped} impossible, {left} not reached.");
    }
    for seat in Seat::ALL {
        if let Some(fall) = sight.fall(seat).filter(|it| Some(it.turn) >= last_order.ordered_on) {
            let (victim, captor) = (alias(seat), alias(fall.by));
            told += &format!(" {victim} is out: {captor} took its crown on turn {}.", fall.turn);
        }
    }
    told
}
