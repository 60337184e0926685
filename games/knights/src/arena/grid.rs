//! The coarse grid on which zombies and the pilot find their way.

use super::{HEIGHT, WIDTH, points_between};
use crate::geometry::{Point, point};

/// The side of a cell, in pixels.
pub const CELL: i32 = 12;
pub const COLUMNS: i32 = (WIDTH + CELL - 1) / CELL;
pub const ROWS: i32 = (HEIGHT + CELL - 1) / CELL;

/// The column and row that hold a pixel of the map.
#[inline]
pub fn cell_of(at: Point) -> Point {
    at.map(|pixel| (pixel as u32 / CELL as u32) as i32)
}

#[inline]
pub fn centre_of(cell: Point) -> Point {
    cell.map(|index| index * CELL + CELL / 2)
}

/// Every cell, in reading order.
pub fn cells() -> impl Iterator<Item = Point> {
    points_between(Point::ZERO, point(COLUMNS - 1, ROWS - 1))
}

/// One value for each cell.
pub struct Grid<T>(Vec<T>);

impl<T> Grid<T> {
    pub fn from_fn(make: impl FnMut(Point) -> T) -> Grid<T> {
        Grid(cells().map(make).collect())
    }

    /// `None` for a cell off the map.
    pub fn get(&self, cell: Point) -> Option<&T> {
        ((0..COLUMNS).contains(&cell.x) && (0..ROWS).contains(&cell.y)).then(|| &self[cell])
    }
}

impl<T> std::ops::Index<Point> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: Point) -> &T {
        &self.0[(cell.y * COLUMNS + cell.x) as usize]
    }
}

impl<T> std::ops::IndexMut<Point> for Grid<T> {
    fn index_mut(&mut self, cell: Point) -> &mut T {
        &mut self.0[(cell.y * COLUMNS + cell.x) as usize]
    }
}
