//! The board: what stands on each cell, and the same facts as sets.

mod frame;
mod generate;
mod grid;
mod set;

use std::ops::Index;

use cogcade_engine::{BySeat, Seat};
use serde::Serialize;

pub use frame::Frame;
pub use generate::{crown_sites, generate};
pub use grid::{Cell, Grid, Point};
pub(crate) use set::sized;
pub use set::{ALL_WORDS, CellSet};

/// The most cells along one side.
pub const MAX_SIDE: usize = 32;
/// The smallest army that can move, since one always stays behind.
pub const STACK: u32 = 2;
/// Few cells hold this many, so the largest army is looked for among those first.
const HOST: u32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Plain,
    Mountain,
    City,
    #[serde(rename = "general")]
    Crown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tile {
    pub kind: Kind,
    pub owner: Option<Seat>,
    pub army: u32,
}

/// What a seat holds. Everybody knows these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Holdings {
    pub land: u32,
    pub army: u32,
    pub cities: u32,
}

/// Only the tiles are state: the rest follows from them, and is kept in step by every change.
#[derive(Clone, Debug)]
pub struct Board {
    pub grid: Grid,
    tiles: Vec<Tile>,
    pub mountains: CellSet,
    /// Cities and crowns. A crown falls into a city, so this set never changes.
    pub strongholds: CellSet,
    pub crowns: CellSet,
    pub owned: BySeat<CellSet>,
    /// Cells with an army that could move, neutral ones included.
    pub stacks: CellSet,
    /// The stacks of at least [`HOST`].
    pub hosts: CellSet,
    pub holdings: BySeat<Holdings>,
    /// The owned strongholds.
    producers: Vec<Cell>,
}

impl Index<Cell> for Board {
    type Output = Tile;

    #[inline(always)]
    fn index(&self, cell: Cell) -> &Tile {
        &self.tiles[cell.index()]
    }
}

impl Board {
    pub fn new(grid: Grid, tiles: &[Tile]) -> Board {
        let mut board = Board {
            tiles: vec![Tile::default(); grid.area()],
            grid,
            mountains: CellSet::EMPTY,
            strongholds: CellSet::EMPTY,
            crowns: CellSet::EMPTY,
            owned: BySeat([CellSet::EMPTY; 4]),
            stacks: CellSet::EMPTY,
            hosts: CellSet::EMPTY,
            holdings: BySeat::default(),
            producers: Vec::new(),
        };
        for (cell, &tile) in board.grid.cells().zip(tiles) {
            match tile.kind {
                Kind::Plain if tile.owner.is_none() => continue,
                Kind::Plain => {}
                Kind::Mountain => board.mountains.set(cell, true),
                Kind::City | Kind::Crown => board.strongholds.set(cell, true),
            }
            board.crowns.set(cell, tile.kind == Kind::Crown);
            board.tiles[cell.index()].kind = tile.kind;
            match tile.owner {
                Some(owner) => board.transfer(cell, owner, tile.army),
                None => board.set_army(cell, tile.army),
            }
        }
        board
    }

    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// A set that has every cell with this army or more, and few others.
    #[inline(always)]
    pub fn may_hold(&self, army: u32) -> &CellSet {
        [&self.grid.all, &self.stacks, &self.hosts]
            [usize::from(army >= STACK) + usize::from(army >= HOST)]
    }

    #[inline(always)]
    pub fn set_army(&mut self, cell: Cell, army: u32) {
        let tile = &mut self.tiles[cell.index()];
        if let Some(owner) = tile.owner {
            self.holdings[owner].army = self.holdings[owner].army - tile.army + army;
        }
        tile.army = army;
        self.classify(cell, army);
    }

    /// Hands a cell to a new owner, with a new army. A crown must have been razed first.
    #[inline]
    pub fn transfer(&mut self, cell: Cell, owner: Seat, army: u32) {
        let tile = &mut self.tiles[cell.index()];
        let city = u32::from(tile.kind == Kind::City);
        if let Some(loser) = tile.owner {
            let held = &mut self.holdings[loser];
            held.land -= 1;
            held.army -= tile.army;
            held.cities -= city;
            self.owned[loser].set(cell, false);
        } else if tile.kind != Kind::Plain {
            self.producers.push(cell);
        }
        (tile.owner, tile.army) = (Some(owner), army);
        let held = &mut self.holdings[owner];
        held.land += 1;
        held.army += army;
        held.cities += city;
        self.owned[owner].set(cell, true);
        self.classify(cell, army);
    }

    #[inline(always)]
    fn classify(&mut self, cell: Cell, army: u32) {
        self.stacks.set(cell, army >= STACK);
        self.hosts.set(cell, army >= HOST);
    }

    /// Turns a seat's crown into one of its cities.
    pub fn raze(&mut self, crown: Cell, owner: Seat) {
        self.tiles[crown.index()].kind = Kind::City;
        self.crowns.set(crown, false);
        self.holdings[owner].cities += 1;
    }

    /// Adds one to every owned city and crown, up to `most`.
    #[inline]
    pub fn produce(&mut self, most: u32) {
        for index in 0..self.producers.len() {
            let cell = self.producers[index];
            self.set_army(cell, (self[cell].army + 1).min(most));
        }
    }

    /// Adds one to every owned cell, up to `most`.
    pub fn grow(&mut self, most: u32) {
        for seat in Seat::ALL {
            // Nearly all of them end as stacks, and few become hosts.
            self.stacks |= self.owned[seat];
            let mut total = 0;
            for cell in self.owned[seat].iter() {
                let army = (self[cell].army + 1).min(most);
                self.tiles[cell.index()].army = army;
                total += army;
                if army < STACK || army == HOST {
                    self.classify(cell, army);
                }
            }
            self.holdings[seat].army = total;
        }
    }
}
