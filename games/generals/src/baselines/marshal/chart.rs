//! The board as the champion reckons it, with a worth on every cell. Worths are counted in empty
//! plains, and cells are in the seat's own frame.

use cogcade_engine::{BySeat, Seat};

use crate::board::{Cell, CellSet, Frame, Grid, Holdings, Kind};
use crate::order::MAX_RESERVE;
use crate::rules::Sight;

/// The chance that a cell unseen in every quarter can be entered.
const OPEN_ODDS: f32 = 0.75;
/// A rival's plain, which the rival also loses.
const RIVAL_PLAIN: f32 = 1.4;
/// A city, for each turn that is left.
const CITY_A_TURN: f32 = 0.02;
const RIVAL_CITY_A_TURN: f32 = 0.16;
/// A crown, for each cell that comes with it.
const CROWN_A_CELL: f32 = 1.0;
/// Finding a crown that could be taken.
const FINDING: f32 = 1.0;
/// Clearing a cell from which a rival could see the crown, and each army there or close by.
const INTRUDER: f32 = 4.0;
const INTRUDING_ARMY: f32 = 0.45;
const INTRUDING_STEPS: usize = 4;
/// The share of the growth so far that still lies where it grew.
const UNGATHERED: f32 = 0.5;
/// What is allowed for on a plain in the fog, for each growth so far.
const UNSEEN_GROWTH: f32 = 1.7;
/// What is allowed for on a crown out of sight, for each army that its owner has to spare.
const AT_HOME: f32 = 1.1;
/// The share of that spare army that is feared: from a rival beside the crown, near it, and far away.
const FEARED_BESIDE: f32 = 1.0;
const FEARED_NEAR: f32 = 0.85;
const FEARED_FAR: f32 = 0.05;
/// What an attacker in sight loses on each step to the crown.
const WEAR: f32 = 1.3;

#[derive(Clone, Copy, Default)]
pub struct Square {
    pub owner: Option<Seat>,
    pub army: f32,
    /// The chance that it can be entered.
    pub odds: f32,
    /// Of taking it.
    pub worth: f32,
    /// It gains an army on every turn.
    pub produces: bool,
    /// It is a rival's crown out of sight, whose army is only a guess.
    pub is_gamble: bool,
    /// The worth of looking around from here for a crown, and the army that would then take it.
    pub lookout: f32,
    pub lookout_army: f32,
    pub sides: [Option<Cell>; 4],
}

pub struct Chart {
    pub seat: Seat,
    pub home: Cell,
    pub squares: Vec<Square>,
    /// The army that the crown needs.
    pub reserve: f32,
    turn: u32,
    growth_period: u32,
}

/// Its own, whatever the captain's is, so that it plays alike from every corner.
pub fn frame<const N: usize>(sight: Sight<N>) -> Frame {
    Frame::of(sight.seat)
}

impl Chart {
    pub fn new<const N: usize>(sight: Sight<N>) -> Chart {
        let (grid, frame) = (sight.grid(), frame(sight));
        let spares = BySeat::from_fn(|rival| unseen_spare(sight, rival));
        let squares = grid.cells().map(|cell| Square {
            sides: grid.sides(cell),
            ..square(sight, frame.cell(grid, cell), &spares)
        });
        let mut chart = Chart {
            seat: sight.seat,
            home: frame.cell(grid, sight.home()),
            squares: squares.collect(),
            reserve: reserve(sight, &spares),
            turn: sight.turn(),
            growth_period: sight.terms().growth_period,
        };
        for rival in sight.living_rivals() {
            let sites = sight.crown_sites(rival) & sight.unknown();
            let sites: CellSet<N> = sites.iter().map(|cell| frame.cell(grid, cell)).collect();
            chart.add_lookouts(grid, sites, spares[rival] * AT_HOME + 1.0);
        }
        chart
    }

    fn add_lookouts<const N: usize>(&mut self, grid: &Grid, sites: CellSet<N>, guard: f32) {
        for cell in grid.around(sites).iter() {
            let in_view = grid.around(CellSet::of(cell)) & sites;
            let square = &mut self.squares[cell.index()];
            square.lookout = FINDING * in_view.len() as f32 / sites.len() as f32;
            square.lookout_army = guard;
        }
    }

    /// What stays behind when an army leaves a cell.
    #[inline]
    pub fn kept(&self, cell: Cell) -> f32 {
        if cell == self.home { 1.0 + self.reserve } else { 1.0 }
    }

    /// Makes a move, and lets a turn pass in which no rival moves.
    pub fn play(&mut self, from: Cell, to: Cell) {
        let sent = (self.squares[from.index()].army - self.kept(from)).max(0.0);
        self.squares[from.index()].army -= sent;
        let target = &mut self.squares[to.index()];
        if target.owner == Some(self.seat) {
            target.army += sent;
        } else if sent > target.army {
            let (owner, army, sides) = (Some(self.seat), sent - target.army, target.sides);
            *target = Square {
                owner,
                army,
                sides,
                odds: 1.0,
                produces: target.produces,
                ..Square::default()
            };
        } else {
            target.army -= sent;
        }
        self.turn += 1;
        let growth = u8::from(self.turn.is_multiple_of(self.growth_period));
        for square in self.squares.iter_mut().filter(|it| it.owner.is_some()) {
            square.army += f32::from(growth + u8::from(square.produces));
        }
    }
}

/// How many times all land has grown.
fn growths<const N: usize>(sight: Sight<N>) -> f32 {
    (sight.turn() / sight.terms().growth_period) as f32
}

/// The army that a rival could have in stacks under the fog, going by the standings.
fn unseen_spare<const N: usize>(sight: Sight<N>, rival: Seat) -> f32 {
    let (Holdings { land, army, .. }, shown) =
        (sight.holdings(rival), sight.held_by(rival) & sight.visible());
    let unseen_army = army as f32 - shown.iter().map(|cell| sight.army(cell) as f32).sum::<f32>();
    let garrison = 1.0 + UNGATHERED * growths(sight);
    (unseen_army - (land as f32 - shown.len() as f32) * garrison).max(0.0)
}

fn reserve<const N: usize>(sight: Sight<N>, spares: &BySeat<f32>) -> f32 {
    let steps = |cell| sight.grid().manhattan(cell, sight.home());
    let unseen = sight.living_rivals().map(|rival| {
        let feared = match sight.held_by(rival).iter().map(steps).min() {
            Some(..=2) => FEARED_BESIDE,
            Some(..=INTRUDING_STEPS) => FEARED_NEAR,
            _ => FEARED_FAR,
        };
        feared * spares[rival]
    });
    let in_sight = sight.visible_rivals().iter();
    let seen = in_sight.map(|cell| sight.army(cell) as f32 - WEAR * steps(cell) as f32);
    unseen.chain(seen).fold(0.0, f32::max).min(MAX_RESERVE as f32).floor()
}

fn square<const N: usize>(sight: Sight<N>, cell: Cell, spares: &BySeat<f32>) -> Square {
    let (grid, terms, seen) = (sight.grid(), sight.terms(), sight.sighting(cell));
    let images = grid.mirrors(cell, Seat::ALL[0]).0.into_iter();
    let mirrored = || images.filter_map(|it| sight.sighting(it)).map(|it| it.kind).min();
    let (kind, odds) = match seen.map(|it| it.kind).or_else(mirrored) {
        Some(Kind::Mountain) => return Square::default(),
        Some(Kind::Crown) if seen.is_none() => (Kind::Plain, 1.0),
        Some(kind) => (kind, 1.0),
        None => (Kind::Plain, OPEN_ODDS),
    };
    let (shown, produces) = (seen.and_then(|it| it.army), kind != Kind::Plain);
    let owner = seen.and_then(|it| it.owner);
    if owner == Some(sight.seat) && shown.is_some() {
        return Square {
            owner,
            army: sight.army(cell) as f32,
            odds,
            produces,
            ..Square::default()
        };
    }
    let owner = owner.filter(|&it| it != sight.seat);
    let crowned = owner.filter(|&it| kind == Kind::Crown && sight.fall(it).is_none());
    // Land out of sight is more and more likely to have been claimed.
    let all_land: u32 = Seat::ALL.iter().map(|&seat| sight.holdings(seat).land).sum();
    let claimed = match (owner, shown) {
        (Some(_), _) => 1.0,
        (None, Some(_)) => 0.0,
        (None, None) => all_land as f32 / grid.area() as f32,
    };
    let guessed = || match crowned {
        Some(rival) => spares[rival] * AT_HOME + 1.0,
        None if produces => terms.city_army as f32,
        None => claimed * (1.0 + UNSEEN_GROWTH * growths(sight)),
    };
    let army = shown.map_or_else(guessed, |army| army as f32);
    let turns_left = terms.max_turns.saturating_sub(sight.turn()).min(240) as f32;
    let mut worth = 1.0 + claimed * (RIVAL_PLAIN - 1.0);
    worth += match crowned {
        Some(rival) => CROWN_A_CELL * sight.holdings(rival).land as f32 + CITY_A_TURN * turns_left,
        None if produces && owner.is_some() => RIVAL_CITY_A_TURN * turns_left,
        None if produces => CITY_A_TURN * turns_left,
        None => 0.0,
    };
    let steps = grid.manhattan(cell, sight.home());
    if owner.is_some() && steps <= INTRUDING_STEPS {
        worth += INTRUDING_ARMY * army + if steps <= 2 { INTRUDER } else { 0.0 };
    }
    let is_gamble = crowned.is_some() && shown.is_none();
    Square { owner, army, odds, worth, produces, is_gamble, ..Square::default() }
}
