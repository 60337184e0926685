//! The board as it looks from one corner.

use cogcade_engine::Seat;

use super::grid::Flanked;
use super::{Cell, CellSet, Grid};

/// The mirroring that brings one seat's quarter to the top left. Whatever prefers low cells in its
/// own frame treats all four corners alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame(Seat);

impl Frame {
    /// The board as it is drawn.
    pub const PLAIN: Frame = Frame(Seat::ALL[0]);

    #[inline(always)]
    pub const fn of(seat: Seat) -> Frame {
        Frame(seat)
    }

    /// The seat whose quarter is the frame's top left.
    #[inline(always)]
    pub const fn corner(self) -> Seat {
        self.0
    }

    /// Takes a cell into the frame, or back out of it.
    #[inline]
    pub fn cell(self, grid: &Grid, cell: Cell) -> Cell {
        grid.mirrors(cell, Frame::PLAIN.0)[self.0]
    }

    /// What a step to the frame's east, and one to its south, add to a cell's index.
    #[inline(always)]
    pub fn strides(self, grid: &Grid) -> [isize; 2] {
        const SIGNS: [[isize; 2]; 4] = [[1, 1], [-1, 1], [1, -1], [-1, -1]];
        let [east, south] = SIGNS[self.0.index()];
        [east, south * grid.width as isize]
    }

    /// The same sides, by the frame's names for them.
    #[inline(always)]
    pub fn sides<const N: usize>(self, sides: Flanked<N>) -> Flanked<N> {
        if self == Frame::PLAIN {
            return sides;
        }
        std::hint::cold_path();
        let Flanked { north, west, east, south } = sides;
        match self.0.index() {
            1 => Flanked { north, west: east, east: west, south },
            2 => Flanked { north: south, west, east, south: north },
            _ => Flanked { north: south, west: east, east: west, south: north },
        }
    }

    /// The member that comes first in the frame.
    #[inline(always)]
    pub fn first<const N: usize>(self, grid: &Grid, cells: CellSet<N>) -> Option<Cell> {
        if self == Frame::PLAIN { cells.first() } else { self.least_mirrored(grid, cells, |_| 0) }
    }

    /// The member with the least key; of equals, the first in the frame.
    #[inline(always)]
    pub fn least_by<const N: usize>(
        self,
        grid: &Grid,
        cells: CellSet<N>,
        key: impl Fn(Cell) -> u32,
    ) -> Option<Cell> {
        if self == Frame::PLAIN {
            cells.least_by(key)
        } else {
            self.least_mirrored(grid, cells, key)
        }
    }

    #[cold]
    #[inline(never)]
    fn least_mirrored<const N: usize>(
        self,
        grid: &Grid,
        cells: CellSet<N>,
        key: impl Fn(Cell) -> u32,
    ) -> Option<Cell> {
        let least = cells.least_ranked(|cell| (key(cell), self.cell(grid, cell)))?;
        Some(self.cell(grid, least))
    }
}
