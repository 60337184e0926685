//! The board's geometry.

use cogcade_engine::{BySeat, Seat};
use serde::Serialize;

use super::CellSet;

/// A cell's index: `y * width + x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Cell(u16);

impl Cell {
    #[inline(always)]
    pub const fn new(index: usize) -> Cell {
        Cell(index as u16)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// `[x, y]`, with y running down.
pub type Point = [usize; 2];

/// The number of king's moves between two points.
pub fn chebyshev(a: Point, b: Point) -> usize {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1]))
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    pub all: CellSet,
    /// All but the first column.
    has_west: CellSet,
    /// All but the last column.
    has_east: CellSet,
}

/// The cells that have a member of some set on each side.
pub struct Flanked<const N: usize> {
    pub north: CellSet<N>,
    pub west: CellSet<N>,
    pub east: CellSet<N>,
    pub south: CellSet<N>,
}

impl<const N: usize> Flanked<N> {
    #[inline(always)]
    pub fn on_any_side(&self) -> CellSet<N> {
        self.north | self.west | self.east | self.south
    }

    #[inline(always)]
    pub fn on_two_sides(&self) -> CellSet<N> {
        let Flanked { north, west, east, south } = *self;
        (north & south) | (west & east) | ((north | south) & (west | east))
    }
}

impl Grid {
    pub fn new(width: usize, height: usize) -> Grid {
        let column = |x| (0..height).map(|y| Cell::new(y * width + x)).collect();
        let all: CellSet = (0..width * height).map(Cell::new).collect();
        Grid { width, height, all, has_west: all - column(0), has_east: all - column(width - 1) }
    }

    #[inline]
    pub fn area(&self) -> usize {
        self.width * self.height
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..self.area()).map(Cell::new)
    }

    #[inline]
    pub fn cell(&self, [x, y]: Point) -> Cell {
        Cell::new(y * self.width + x)
    }

    /// The cell nearest to coordinates that may lie off the board.
    pub fn clamp(&self, [x, y]: [i64; 2]) -> Cell {
        let inside = |value: i64, size: usize| value.clamp(0, size as i64 - 1) as usize;
        self.cell([inside(x, self.width), inside(y, self.height)])
    }

    #[inline]
    pub fn point(&self, cell: Cell) -> Point {
        let width = self.width as u16;
        [usize::from(cell.0 % width), usize::from(cell.0 / width)]
    }

    #[inline]
    pub fn manhattan(&self, a: Cell, b: Cell) -> usize {
        let (a, b) = (self.point(a), self.point(b));
        a[0].abs_diff(b[0]) + a[1].abs_diff(b[1])
    }

    /// The images of one of `seat`'s cells in each seat's quarter.
    pub fn mirrors(&self, cell: Cell, seat: Seat) -> BySeat<Cell> {
        let [x, y] = self.point(cell);
        let (far_x, far_y) = (self.width - 1 - x, self.height - 1 - y);
        let images = [[x, y], [far_x, y], [x, far_y], [far_x, far_y]];
        BySeat::from_fn(|other| self.cell(images[seat.index() ^ other.index()]))
    }

    /// The cells to the north, west, east and south, which is by rising index.
    pub fn sides(&self, cell: Cell) -> [Option<Cell>; 4] {
        let (index, width) = (cell.index(), self.width);
        let sides = [
            index.checked_sub(width),
            self.has_west.contains(cell).then(|| index - 1),
            self.has_east.contains(cell).then_some(index + 1),
            Some(index + width).filter(|&below| below < self.area()),
        ];
        sides.map(|side| side.map(Cell::new))
    }

    /// `north` may spill past the last row.
    #[inline(always)]
    pub fn flanked<const N: usize>(&self, cells: CellSet<N>) -> Flanked<N> {
        Flanked {
            north: cells.raised(self.width),
            west: cells.raised(1) & self.has_west.fit(),
            east: cells.lowered(1) & self.has_east.fit(),
            south: cells.lowered(self.width),
        }
    }

    /// The cells that share a side with a member.
    #[inline(always)]
    pub fn beside<const N: usize>(&self, cells: CellSet<N>) -> CellSet<N> {
        self.flanked(cells).on_any_side() & self.all.fit()
    }

    /// The members, and the eight cells around each.
    #[inline(always)]
    pub fn around<const N: usize>(&self, cells: CellSet<N>) -> CellSet<N> {
        let sides = self.flanked(cells);
        let row = cells | sides.west | sides.east;
        (row | row.raised(self.width) | row.lowered(self.width)) & self.all.fit()
    }
}
