//! What each seat knows.

use cogcade_engine::{BySeat, Seat};

use super::{Fall, OwnMoves, Terms, World};
use crate::board::{ALL_WORDS, Board, Cell, CellSet, Frame, Grid, Holdings, Kind, crown_sites};
use crate::hash::KnownDigest;
use crate::order::Plan;

/// A seat's sightings. Mountains and strongholds never move, so the board is asked for those.
#[derive(Clone, Debug)]
pub struct Memory {
    pub visible: CellSet,
    /// Visible or remembered.
    pub known: CellSet,
    /// The cells that held a crown when last seen.
    pub crowns: CellSet,
    /// The cells that each seat owned when last seen.
    owned: BySeat<CellSet>,
    pub digest: KnownDigest,
    /// The last turn on which a stronghold that has since left sight was seen.
    last_seen: Vec<(Cell, u32)>,
    /// The cells within two king's moves of the seat's crown.
    approaches: CellSet,
}

impl Memory {
    pub fn new(grid: &Grid, home: Cell) -> Memory {
        Memory {
            visible: CellSet::EMPTY,
            known: CellSet::EMPTY,
            crowns: CellSet::EMPTY,
            owned: BySeat([CellSet::EMPTY; 4]),
            digest: KnownDigest::default(),
            last_seen: Vec::new(),
            approaches: grid.around(grid.around(CellSet::of(home))),
        }
    }

    /// Looks at the board, and returns the cells seen for the first time.
    #[inline(always)]
    pub fn refresh<const N: usize>(&mut self, board: &Board, seat: Seat, turn: u32) -> CellSet<N> {
        let visible = board.grid.around(board.owned[seat].fit::<N>());
        let out_of_sight = (self.visible.fit() - visible) & board.strongholds.fit();
        if !out_of_sight.is_empty() {
            self.stamp(out_of_sight, turn - 1);
        }
        self.learn(board, visible)
    }

    /// Takes `visible` as the cells in sight, and returns those seen for the first time.
    #[inline(always)]
    pub fn learn<const N: usize>(&mut self, board: &Board, visible: CellSet<N>) -> CellSet<N> {
        let update = |remembered: &mut CellSet, truth: &CellSet| {
            remembered.assign((remembered.fit() - visible) | (truth.fit() & visible));
        };
        update(&mut self.crowns, &board.crowns);
        for owner in Seat::ALL {
            update(&mut self.owned[owner], &board.owned[owner]);
        }
        self.visible.assign(visible);
        let discovered = visible - self.known.fit();
        if !discovered.is_empty() {
            self.known.assign(self.known.fit() | visible);
            discovered.iter().for_each(|cell| self.digest.add(cell, board[cell].kind));
        }
        discovered
    }

    #[cold]
    fn stamp<const N: usize>(&mut self, cells: CellSet<N>, turn: u32) {
        self.last_seen.retain(|&(cell, _)| !cells.contains(cell));
        self.last_seen.extend(cells.iter().map(|cell| (cell, turn)));
    }
}

/// A cell as a seat last saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting {
    pub kind: Kind,
    pub owner: Option<Seat>,
    /// Armies are not remembered: this is `None` unless the cell is in sight.
    pub army: Option<u32>,
}

/// The world through one seat's fog. The captain, baselines, view and features are given this and
/// not the world. The tests of secrets check that nothing under the fog changes what they make.
#[derive(Clone, Copy)]
pub struct Sight<'a, const N: usize = ALL_WORDS> {
    world: &'a World,
    memory: &'a Memory,
    pub seat: Seat,
    frame: Frame,
}

impl World {
    #[inline(always)]
    pub fn sight<const N: usize>(&self, seat: Seat) -> Sight<'_, N> {
        let frame = if self.terms.rules.fair_ties { Frame::of(seat) } else { Frame::PLAIN };
        Sight { world: self, memory: &self.realms[seat].memory, seat, frame }
    }
}

/// Public facts, and the seat's own.
impl<'a, const N: usize> Sight<'a, N> {
    #[inline(always)]
    pub fn grid(&self) -> &'a Grid {
        &self.world.board.grid
    }

    #[inline(always)]
    pub fn terms(&self) -> &'a Terms {
        &self.world.terms
    }

    #[inline(always)]
    pub fn turn(&self) -> u32 {
        self.world.turn
    }

    #[inline]
    pub fn growth_in(&self) -> u32 {
        self.world.growth_in()
    }

    #[inline(always)]
    pub fn holdings(&self, seat: Seat) -> Holdings {
        self.world.board.holdings[seat]
    }

    #[inline(always)]
    pub fn points(&self, seat: Seat) -> u32 {
        self.world.realms[seat].tally.points
    }

    #[inline(always)]
    pub fn fall(&self, seat: Seat) -> Option<Fall> {
        self.world.realms[seat].fall
    }

    #[inline(always)]
    pub fn living_rivals(self) -> impl Iterator<Item = Seat> {
        self.seat.others().filter(move |&rival| self.fall(rival).is_none())
    }

    #[inline(always)]
    pub fn home(&self) -> Cell {
        self.world.realms[self.seat].home
    }

    /// The mirror images of the seat's crown. Unless crowns are hidden, the others stand there.
    #[inline(always)]
    pub fn homes(&self) -> BySeat<Cell> {
        self.grid().mirrors(self.home(), self.seat)
    }

    #[inline(always)]
    pub fn plan(&self) -> &'a Plan {
        &self.world.realms[self.seat].plan
    }

    pub fn own_moves(&self) -> &'a OwnMoves {
        &self.world.realms[self.seat].own_moves
    }

    /// The frame in which the seat breaks ties.
    #[inline(always)]
    pub fn frame(&self) -> Frame {
        self.frame
    }
}

/// The board.
impl<const N: usize> Sight<'_, N> {
    #[inline(always)]
    pub fn visible(&self) -> CellSet<N> {
        self.memory.visible.fit()
    }

    #[inline(always)]
    pub fn known(&self) -> CellSet<N> {
        self.memory.known.fit()
    }

    #[inline(always)]
    pub fn unknown(&self) -> CellSet<N> {
        self.grid().all.fit() - self.known()
    }

    #[inline(always)]
    pub fn owned(&self) -> CellSet<N> {
        self.world.board.owned[self.seat].fit()
    }

    /// The seat's cells that can move.
    #[inline(always)]
    pub fn stacks(&self) -> CellSet<N> {
        self.owned() & self.world.board.stacks.fit()
    }

    #[inline(always)]
    pub fn mountains(&self) -> CellSet<N> {
        self.known() & self.world.board.mountains.fit()
    }

    /// Known cities and crowns.
    #[inline(always)]
    pub fn strongholds(&self) -> CellSet<N> {
        self.known() & self.world.board.strongholds.fit()
    }

    /// Known crowns, the seat's own and fallen ones included.
    #[inline(always)]
    pub fn crowns(&self) -> CellSet<N> {
        self.memory.crowns.fit()
    }

    #[inline(always)]
    pub fn rival_crowns(&self) -> CellSet<N> {
        self.crowns() - self.held_by(self.seat)
    }

    /// The cells that a seat owned when they were last seen.
    #[inline(always)]
    pub fn held_by(&self, owner: Seat) -> CellSet<N> {
        self.memory.owned[owner].fit()
    }

    /// The cells that had any owner when they were last seen.
    #[inline(always)]
    pub fn held(&self) -> CellSet<N> {
        Seat::ALL.into_iter().fold(CellSet::EMPTY, |held, owner| held | self.held_by(owner))
    }

    #[inline(always)]
    pub fn visible_rivals(&self) -> CellSet<N> {
        (self.held() & self.visible()) - self.owned()
    }

    /// The neutral cities in sight that are below their full garrison.
    #[inline(always)]
    pub fn weakened(&self) -> CellSet<N> {
        (self.visible() & self.world.weakened.fit()) - self.held()
    }

    /// The army on a cell, or 0 if it is out of sight.
    #[inline(always)]
    pub fn army(&self, cell: Cell) -> u32 {
        self.world.board[cell].army * u32::from(self.memory.visible.contains(cell))
    }

    /// The army on one of the seat's cells, or 0 on any other.
    #[inline(always)]
    pub fn own_army(&self, cell: Cell) -> u32 {
        let tile = self.world.board[cell];
        tile.army * u32::from(tile.owner == Some(self.seat))
    }

    #[inline(always)]
    pub fn first(&self, cells: CellSet<N>) -> Option<Cell> {
        self.frame.first(self.grid(), cells)
    }

    /// The member that is the fewest steps away over open ground; of equals, the first.
    #[inline]
    pub fn closest(&self, from: Cell, cells: CellSet<N>) -> Option<Cell> {
        self.frame.least_by(self.grid(), cells, |cell| self.grid().manhattan(from, cell) as u32)
    }

    /// The cells on which a living rival's hidden crown may stand: just one, once it has been seen.
    pub fn crown_sites(&self, rival: Seat) -> CellSet<N> {
        let unseen = crown_sites(self.grid(), rival).collect::<CellSet<N>>() & self.unknown();
        (self.crowns() & self.held_by(rival)).or_else(unseen)
    }

    /// The seat's largest army among these cells; of equals, the first.
    #[inline(always)]
    pub fn largest(&self, cells: CellSet<N>) -> Option<Cell> {
        let (board, cells) = (&self.world.board, cells & self.owned());
        let likeliest = (cells & board.hosts.fit()).or_else(cells);
        self.frame.least_by(self.grid(), likeliest, |cell| !board[cell].army)
    }

    /// The seat's largest stack, or its crown if it has none.
    #[inline(always)]
    pub fn main_stack(&self) -> Cell {
        self.largest(self.stacks()).unwrap_or(self.home())
    }

    /// Whether a rival in sight, close to the crown, is at least as strong as the crown.
    #[inline(always)]
    pub fn is_threatened(&self) -> bool {
        let close = self.visible_rivals() & self.memory.approaches.fit();
        !self.at_least(self.own_army(self.home()), close).is_empty()
    }

    /// Those of the cells in sight that hold this army or more.
    #[inline(always)]
    pub fn at_least(&self, army: u32, cells: CellSet<N>) -> CellSet<N> {
        let board = &self.world.board;
        let mut strong = CellSet::EMPTY;
        for cell in (cells & self.visible() & board.may_hold(army).fit()).iter() {
            strong |= CellSet::of_if(cell, board[cell].army >= army);
        }
        strong
    }

    pub fn sighting(&self, cell: Cell) -> Option<Sighting> {
        let Memory { known, visible, crowns, owned, .. } = self.memory;
        let kind = if crowns.contains(cell) { Kind::Crown } else { self.world.board[cell].kind };
        known.contains(cell).then(|| Sighting {
            kind,
            owner: Seat::ALL.into_iter().find(|&owner| owned[owner].contains(cell)),
            army: visible.contains(cell).then(|| self.army(cell)),
        })
    }

    /// The last turn on which a known stronghold was seen.
    pub fn seen_turn(&self, stronghold: Cell) -> u32 {
        let stamp = self.memory.last_seen.iter().find(|(cell, _)| *cell == stronghold);
        stamp.filter(|_| !self.memory.visible.contains(stronghold)).map_or(self.turn(), |it| it.1)
    }
}
