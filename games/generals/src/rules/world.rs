//! The simulation proper: everything that a turn reads or changes.

use std::collections::VecDeque;

use cogcade_engine::{BySeat, EndRule, Events, SEATS, Seat};

use super::fog::Memory;
use super::{RawMove, Rng, Terms};
use crate::board::{Board, Cell, CellSet, Kind, STACK, generate, sized};
use crate::config::Config;
use crate::events::{Happening, report};
use crate::order::{Plan, Step};
use crate::pilot::{Captain, Mission, Move};

/// Growth stops here, and a larger army on one cell is a fault.
pub const ARMY_CAP: u32 = 100_000;

pub const CONQUEST: EndRule = EndRule::Named("conquest");

/// When a seat lost its crown, and to whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fall {
    pub turn: u32,
    pub by: Seat,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub crowns_taken: u32,
    pub tiles_taken: u32,
    pub tiles_lost: u32,
    pub moves: u32,
    pub void_moves: u32,
    pub passes: u32,
    /// Under `landPoints`.
    pub points: u32,
}

#[derive(Clone, Debug)]
pub struct Realm {
    /// Where its crown stands, or stood.
    pub home: Cell,
    pub fall: Option<Fall>,
    pub tally: Tally,
    pub plan: Plan,
    /// What its captain chose on the latest turn.
    pub last_move: Option<Move>,
    pub memory: Memory,
    pub own_moves: OwnMoves,
}

/// The moves that a seat makes itself.
#[derive(Clone, Debug, Default)]
pub struct OwnMoves {
    /// What is left of its plan's list.
    pub waiting: VecDeque<Step>,
    /// How many of that list were played, and how many could not be.
    pub played: u32,
    pub skipped: u32,
    /// For the coming turn only.
    pub raw: Option<RawMove>,
}

impl Realm {
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.fall.is_none()
    }
}

#[derive(Clone, Debug)]
pub struct World {
    pub terms: Terms,
    pub turn: u32,
    pub board: Board,
    pub realms: BySeat<Realm>,
    pub missions: BySeat<Option<Mission>>,
    pub ending: Option<EndRule>,
    /// Seats take turns to move first. Under `fairTies` the rota is mirrored by this drawn number.
    pub rota: usize,
    /// How many times a city has changed hands by attack.
    pub cities_taken: u32,
    /// The neutral cities that have lost defenders, and some that are no longer neutral.
    pub(super) weakened: CellSet,
    /// Some cell may hold more than the cap, so the board needs a look.
    overfull: bool,
}

impl World {
    pub fn generate(config: &Config, seed: i64) -> World {
        let (board, homes) = generate(config, seed);
        let mut world = World::new(config.terms(), board, homes, 0);
        if world.terms.rules.fair_ties {
            world.rota = Rng::new(!seed).below(SEATS);
        }
        world
    }

    /// A world in which every seat lives, and knows what it sees and no more.
    pub fn new(terms: Terms, board: Board, homes: BySeat<Cell>, turn: u32) -> World {
        let realms = homes.map(|&home| Realm {
            home,
            fall: None,
            tally: Tally::default(),
            plan: Plan::FIRST,
            last_move: None,
            memory: Memory::new(&board.grid, home),
            own_moves: OwnMoves::default(),
        });
        let is_weakened =
            |&cell: &Cell| board[cell].owner.is_none() && board[cell].army < terms.city_army;
        let weakened = board.strongholds.iter().filter(is_weakened).collect();
        let overfull = terms.city_army > ARMY_CAP;
        let mut world = World {
            terms,
            turn,
            board,
            realms,
            missions: BySeat::default(),
            ending: None,
            rota: 0,
            cities_taken: 0,
            weakened,
            overfull,
        };
        sized!(world.board.grid, N => world.look::<N>(&mut Events::default()));
        world
    }

    /// Has a seat remember these cells as they are now.
    pub fn remind<const N: usize>(&mut self, seat: Seat, cells: CellSet<N>) {
        let memory = &mut self.realms[seat].memory;
        let visible = memory.visible;
        memory.learn(&self.board, cells);
        memory.visible = visible;
    }

    /// Replaces a seat's plan, which always ends its mission and its list of moves.
    #[inline]
    pub fn install(&mut self, seat: Seat, plan: Plan) {
        self.realms[seat].plan = plan;
        self.missions[seat] = None;
        if self.terms.rules.own_moves {
            self.realms[seat].own_moves = OwnMoves::default();
        }
    }

    /// Plays one turn under the installed plans.
    #[inline]
    pub fn play_turn(&mut self, events: &mut Events) {
        sized!(self.board.grid, N => self.play_sized::<N>(events));
    }

    #[inline(never)]
    fn play_sized<const N: usize>(&mut self, events: &mut Events) {
        self.choose_moves::<N>();
        for rank in 0..SEATS {
            let seat = Seat::ALL[((self.turn as usize + rank) ^ self.rota) % SEATS];
            if let Some(chosen) = self.realms[seat].last_move {
                self.make_move(seat, chosen, events);
            }
        }
        self.board.produce(ARMY_CAP);
        self.turn += 1;
        if self.turn.is_multiple_of(self.terms.growth_period) {
            self.board.grow(ARMY_CAP);
            report(self, Happening::Growth, events);
        }
        if self.terms.rules.land_points {
            for (seat, realm) in self.realms.iter_mut() {
                realm.tally.points += self.board.holdings[seat].land;
            }
        }
        self.look::<N>(events);
        self.ending = self.ending_by_rule();
    }

    #[inline(always)]
    fn choose_moves<const N: usize>(&mut self) {
        let mut missions = self.missions;
        let may_overrule = self.terms.rules.own_moves | self.terms.rules.crown_guard;
        for (seat, mission) in missions.iter_mut() {
            let is_alive = self.realms[seat].is_alive();
            let chosen = if !is_alive {
                None
            } else if may_overrule && let Some(chosen) = self.overruling_move::<N>(seat) {
                *mission = None;
                chosen
            } else {
                Captain::new(self.sight::<N>(seat)).choose(mission)
            };
            self.realms[seat].last_move = chosen;
            self.realms[seat].tally.passes += u32::from(is_alive && chosen.is_none());
        }
        self.missions = missions;
    }

    /// The move or pass that comes before any mission: a raw one, the guard's, or the next listed.
    #[cold]
    #[inline(never)]
    fn overruling_move<const N: usize>(&mut self, seat: Seat) -> Option<Option<Move>> {
        let mut own = std::mem::take(&mut self.realms[seat].own_moves);
        let (captain, reserve) =
            (Captain::new(self.sight::<N>(seat)), self.realms[seat].plan.reserve);
        let chosen = match own.raw.take() {
            Some(RawMove::Pass) => Some(None),
            Some(RawMove::Step(step)) => Some(captain.own_move(step, 0)),
            None => captain.rescue().or_else(|| {
                while let Some(step) = own.waiting.pop_front() {
                    if let Some(listed) = captain.own_move(step, reserve) {
                        own.played += 1;
                        return Some(Some(listed));
                    }
                    own.skipped += 1;
                }
                None
            }),
        };
        self.realms[seat].own_moves = own;
        chosen
    }

    /// A captain only steps onto cells that it sees, so never onto a mountain or off the board.
    #[inline(always)]
    fn make_move(&mut self, seat: Seat, Move { from, to, amount }: Move, events: &mut Events) {
        let (source, target) = (self.board[from], self.board[to]);
        if source.owner != Some(seat) || source.army < STACK {
            self.realms[seat].tally.void_moves += 1;
            return;
        }
        let sent = amount.get().min(source.army - 1);
        self.board.set_army(from, source.army - sent);
        self.realms[seat].tally.moves += 1;
        if target.owner == Some(seat) {
            self.board.set_army(to, target.army + sent);
            self.overfull |= target.army + sent > ARMY_CAP;
        } else if sent <= target.army {
            self.board.set_army(to, target.army - sent);
            self.weakened.set(to, target.owner.is_none());
            report(self, Happening::Repelled { seat, cell: to, sent, target }, events);
        } else if let (Kind::Crown, Some(victim)) = (target.kind, target.owner) {
            self.capture(seat, victim, sent - target.army, events);
        } else {
            self.board.transfer(to, seat, sent - target.army);
            self.realms[seat].tally.tiles_taken += 1;
            if let Some(loser) = target.owner {
                self.realms[loser].tally.tiles_lost += 1;
            }
            self.cities_taken += u32::from(target.kind == Kind::City);
            report(self, Happening::Taken { seat, cell: to, target }, events);
        }
    }

    #[cold]
    fn capture(&mut self, seat: Seat, victim: Seat, survivors: u32, events: &mut Events) {
        let crown = self.realms[victim].home;
        self.board.raze(crown, victim);
        self.board.transfer(crown, seat, survivors);
        let (land, army_before) =
            (self.board.holdings[victim].land, self.board.holdings[seat].army);
        for cell in self.board.owned[victim].iter() {
            self.board.transfer(cell, seat, self.board[cell].army / 2);
        }
        self.realms[seat].tally.crowns_taken += 1;
        self.realms[victim].fall = Some(Fall { turn: self.turn, by: seat });
        self.missions[victim] = None;
        let army = self.board.holdings[seat].army - army_before;
        report(self, Happening::Captured { seat, victim, land, army }, events);
    }

    /// Refreshes sight and memory. A seat that has just fallen owns nothing, so it goes blind for good.
    #[inline(always)]
    fn look<const N: usize>(&mut self, events: &mut Events) {
        for seat in Seat::ALL {
            let realm = &mut self.realms[seat];
            if realm.fall.is_some_and(|fall| fall.turn + 1 < self.turn) {
                continue;
            }
            let discovered = realm.memory.refresh::<N>(&self.board, seat, self.turn);
            if discovered.is_empty() {
                continue;
            }
            if let Some(mission) = &mut self.missions[seat] {
                mission.forget_route();
            }
            if events.wanted() {
                for cell in (discovered & self.board.crowns.fit()).iter() {
                    report(self, Happening::Spotted { seat, cell }, events);
                }
            }
        }
    }

    #[inline(always)]
    fn ending_by_rule(&self) -> Option<EndRule> {
        if self.overfull && self.board.tiles().iter().any(|tile| tile.army > ARMY_CAP) {
            Some(EndRule::SimFault)
        } else if self.realms.values().filter(|realm| realm.is_alive()).count() == 1 {
            Some(CONQUEST)
        } else {
            (self.turn >= self.terms.max_turns).then_some(EndRule::FullTime)
        }
    }

    #[inline]
    pub fn plans_are_due(&self) -> bool {
        self.turn.is_multiple_of(self.terms.directive_every)
    }

    /// Turns until all land next grows.
    pub fn growth_in(&self) -> u32 {
        self.terms.growth_period - self.turn % self.terms.growth_period
    }
}
