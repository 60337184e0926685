//! Shortest paths between cells whose centre has room for a hero.
//!
//! Steps go north, east, south or west, so two neighbouring cells are always exactly one step
//! apart in their distance from a goal, and the distance's lowest bit follows from the
//! coordinates. Its second bit then tells which of the two is nearer. A goal's whole field is
//! therefore one bit for each cell: small enough to keep for good, once somebody has asked for it.

use std::sync::{LazyLock, OnceLock};

use crate::arena::Walls;
use crate::arena::grid::{self, COLUMNS, Grid, cell_of, centre_of};
use crate::geometry::{Point, point};

/// A bit for each cell, column by column.
#[derive(Clone, PartialEq)]
struct Cells([u64; COLUMNS as usize]);

impl Cells {
    const NONE: Cells = Cells([0; _]);

    fn add(&mut self, cell: Point) {
        self.0[cell.x as usize] |= 1 << cell.y;
    }

    /// The nine cells around one that is not on the edge, each at its [`bit`].
    #[inline]
    fn around(&self, cell: Point) -> usize {
        let columns = self.0[cell.x as usize - 1..][..3].iter().rev();
        columns.fold(0, |bits, column| bits << 3 | (column >> (cell.y - 1)) as usize & 0b111)
    }
}

const fn bit(step: Point) -> usize {
    1 << (3 * (step.x + 1) + step.y + 1)
}

/// In order of preference. A diagonal gains two steps, so it beats any other.
const STEPS: [Point; 8] = [
    point(1, 1),
    point(1, -1),
    point(-1, 1),
    point(-1, -1),
    point(1, 0),
    point(-1, 0),
    point(0, 1),
    point(0, -1),
];
const SIDES: usize = bit(STEPS[4]) | bit(STEPS[5]) | bit(STEPS[6]) | bit(STEPS[7]);

struct Routes {
    /// These are all connected, and none lies on the edge of the grid.
    open: Cells,
    /// How many cells are closed, from the north-west corner to each cell.
    closed_up_to: Grid<u16>,
    /// The open cell that stands in for each cell.
    anchors: Grid<[u8; 2]>,
    /// For each goal, the second bit of every cell's distance from it.
    fields: Grid<OnceLock<Box<Cells>>>,
    /// The step to take, for each set of neighbours that are nearer to the goal.
    steps: [[i8; 2]; 512],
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
    let mut closed_by_column = [0; COLUMNS as usize];
    let closed_up_to = Grid::from_fn(|cell| {
        closed_by_column[cell.x as usize] += u16::from(!is_open(cell));
        closed_by_column[..=cell.x as usize].iter().sum()
    });
    let steps = std::array::from_fn(|nearer| {
        let passed = |to: Point| [to, point(to.x, 0), point(0, to.y)];
        let is_downhill = |to: Point| to == Point::ZERO || nearer & bit(to) != 0;
        let step = STEPS.into_iter().find(|&to| passed(to).into_iter().all(is_downhill));
        <[i32; 2]>::from(step.unwrap_or_default()).map(|part| part as i8)
    });
    Routes { open, closed_up_to, anchors, steps, fields: Grid::from_fn(|_| OnceLock::new()) }
});

/// A hero's next waypoint, remembered until it or its goal enters another cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Route {
    /// At first the map's corner, where no hero can be.
    cells: [Point; 2],
    waypoint: Point,
}

impl Route {
    #[inline(always)]
    pub fn waypoint(&mut self, from: Point, goal: Point) -> Point {
        let cells = [cell_of(from), cell_of(goal)];
        if !(self.cells[0].is(cells[0]) & self.cells[1].is(cells[1])) {
            self.cells = cells;
            let routes = &*ROUTES;
            let [from, goal] = cells.map(|cell| routes.anchors[cell].map(i32::from).into());
            self.waypoint = centre_of(routes.next_cell(from, goal));
        }
        self.waypoint
    }
}

impl Routes {
    fn next_cell(&self, from: Point, goal: Point) -> Point {
        // Across open ground the way is plain, and no field need be fetched.
        if self.is_open_between(from, goal) {
            return from + (goal - from).map(i32::signum);
        }
        let field = self.fields[goal].get_or_init(|| Box::new(self.flood(goal)));
        let bits = field.around(from);
        let differs = if bits & bit(Point::ZERO) == 0 { bits } else { !bits };
        // The second bit flips two steps down, and one step down from an even distance.
        let is_even = (from.x + from.y + goal.x + goal.y) % 2 == 0;
        let nearer = (if is_even { differs } else { differs ^ SIDES }) & self.open.around(from);
        from + self.steps[nearer].map(i32::from).into()
    }

    fn is_open_between(&self, a: Point, b: Point) -> bool {
        let (first, last) = (point(a.x.min(b.x), a.y.min(b.y)), point(a.x.max(b.x), a.y.max(b.y)));
        let closed_in_rows =
            |x| self.closed_up_to[point(x, last.y)] - self.closed_up_to[point(x, first.y - 1)];
        closed_in_rows(last.x) == closed_in_rows(first.x - 1)
    }

    /// A breadth-first search that advances a whole column of cells at a time.
    fn flood(&self, goal: Point) -> Cells {
        let (mut reached, mut field) = (Cells::NONE, Cells::NONE);
        reached.add(goal);
        // The cells at distances 2 and 3, 6 and 7 and so on: those reached by one odd distance and
        // not by the one before.
        while reached != self.open {
            reached = self.spread(&reached);
            let further = self.spread(&self.spread(&reached));
            for (column, (near, far)) in field.0.iter_mut().zip(reached.0.iter().zip(&further.0)) {
                *column |= far & !near;
            }
            reached = self.spread(&further);
        }
        field
    }

    fn spread(&self, cells: &Cells) -> Cells {
        let mut wider = Cells::NONE;
        for (x, near) in (1..).zip(cells.0.windows(3)) {
            wider.0[x] =
                (near[0] | near[1] | near[1] << 1 | near[1] >> 1 | near[2]) & self.open.0[x];
        }
        wider
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_open_cell_has_a_route_to_the_middle() {
        let goal = Point::from(ROUTES.anchors[point(COLUMNS / 2, grid::ROWS / 2)].map(i32::from));
        for mut cell in grid::cells().filter(|&cell| Walls::at(0).fits(centre_of(cell))) {
            while cell != goal {
                let next = ROUTES.next_cell(cell, goal);
                assert_eq!(next.span(cell), 1, "{cell:?} is cut off");
                cell = next;
            }
        }
    }
}
