//! Shortest paths between cells whose centre has room for a hero.
//!
//! Steps go north, east, south or west, so two neighbouring cells are always exactly one step
//! apart in their distance from a goal, and the distance's lowest bit follows from the
//! coordinates. Its second bit then tells which of the two is nearer. A goal's whole field is
//! therefore one bit for each cell: small enough to keep for good, once somebody has asked for it.

use std::sync::{LazyLock, OnceLock};

use crate::arena::Walls;
use crate::arena::grid::{self, COLUMNS, EAST, Grid, NORTH, ROWS, SOUTH, WEST, cell_of, centre_of};
use crate::geometry::Point;

/// A bit for each cell.
#[derive(Clone)]
struct Cells([u128; ROWS as usize]);

impl Cells {
    const NONE: Cells = Cells([0; _]);

    fn has(&self, cell: Point) -> bool {
        self.0[cell.y as usize] >> cell.x & 1 == 1
    }

    fn add(&mut self, cell: Point) {
        self.0[cell.y as usize] |= 1 << cell.x;
    }
}

struct Routes {
    /// These are all connected, and none lies on the edge of the grid.
    open: Cells,
    /// The open cell that stands in for each cell.
    anchors: Grid<[u8; 2]>,
    /// For each goal, the second bit of every cell's distance from it.
    fields: Grid<OnceLock<Box<Cells>>>,
}

static ROUTES: LazyLock<Routes> = LazyLock::new(|| {
    let walls = Walls::at(0);
    let is_open = |cell: Point| walls.fits(centre_of(cell));
    let mut open = Cells::NONE;
    grid::cells().filter(|&cell| is_open(cell)).for_each(|cell| open.add(cell));
    let anchors = Grid::from_fn(|cell| {
        let anchor = cell.first_in_rings(COLUMNS, is_open).unwrap_or(cell);
        [anchor.x as u8, anchor.y as u8]
    });
    Routes { open, anchors, fields: Grid::from_fn(|_| OnceLock::new()) }
});

/// A hero's next waypoint, remembered until it or its goal enters another cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Route {
    cells: Option<[Point; 2]>,
    waypoint: Point,
}

impl Route {
    #[inline]
    pub fn waypoint(&mut self, from: Point, goal: Point) -> Point {
        let cells = [cell_of(from), cell_of(goal)];
        if self.cells.replace(cells) != Some(cells) {
            let routes = &*ROUTES;
            let [from, goal] = cells.map(|cell| routes.anchors[cell].map(i32::from).into());
            self.waypoint = centre_of(routes.next_cell(from, goal));
        }
        self.waypoint
    }
}

impl Routes {
    fn next_cell(&self, from: Point, goal: Point) -> Point {
        if from.distance2(goal) <= 1 {
            return goal;
        }
        let field = self.fields[goal].get_or_init(|| Box::new(self.flood(goal)));
        let is_nearer = |cell: Point, step: Point| {
            // Going down from an even distance borrows, and so flips the second bit.
            let is_even = (cell.x + cell.y + goal.x + goal.y) % 2 == 0;
            self.open.has(cell + step) && (field.has(cell) != field.has(cell + step)) == is_even
        };
        let sides = [EAST, WEST, SOUTH, NORTH];
        let [east, west, south, north] = sides.map(|step| is_nearer(from, step).then_some(step));
        let diagonal = [(east, south), (east, north), (west, south), (west, north)]
            .into_iter()
            .filter_map(|(across, along)| across.zip(along))
            .find(|&(across, along)| is_nearer(from + across, along))
            .map(|(across, along)| across + along);
        diagonal.or(east).or(west).or(south).or(north).map_or(goal, |step| from + step)
    }

    /// A breadth-first search that advances a whole row of cells at a time.
    fn flood(&self, goal: Point) -> Cells {
        let (mut reached, mut field) = (Cells::NONE, Cells::NONE);
        reached.add(goal);
        for distance in 1.. {
            let (mut above, mut grew) = (0, 0);
            for y in 1..ROWS as usize - 1 {
                let row = reached.0[y];
                let fresh =
                    (row << 1 | row >> 1 | above | reached.0[y + 1]) & self.open.0[y] & !row;
                reached.0[y] |= fresh;
                if distance & 2 != 0 {
                    field.0[y] |= fresh;
                }
                (above, grew) = (row, grew | fresh);
            }
            if grew == 0 {
                break;
            }
        }
        field
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_open_cell_has_a_route_to_the_middle() {
        let goal = Point::from(ROUTES.anchors[Point::from([COLUMNS / 2, ROWS / 2])].map(i32::from));
        for mut cell in grid::cells().filter(|&cell| ROUTES.open.has(cell)) {
            while cell != goal {
                let next = ROUTES.next_cell(cell, goal);
                assert_eq!(next.span(cell), 1, "{cell:?} is cut off");
                cell = next;
            }
        }
    }
}
