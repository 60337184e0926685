//! The horde's way to the gate. It is laid out once, for the spinners as they stand on tick 0.

use std::collections::VecDeque;

use super::grid::{self, CELL, Grid, cell_of, centre_of};
use super::{BODY, BORDER, HEIGHT, WALL_X, WIDTH, Walls, nearest_gap};
use crate::geometry::{Point, point};

/// Clockwise from north: the order in which ties are broken.
const NEIGHBOURS: [Point; 8] = [
    point(0, -1),
    point(1, -1),
    point(1, 0),
    point(1, 1),
    point(0, 1),
    point(-1, 1),
    point(-1, 0),
    point(-1, -1),
];

/// All that a march depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Course {
    pub gate_x: i32,
    pub spawn_x: i32,
    /// East of the wall, zombies make straight for its nearest gap. Otherwise they drift south.
    pub keeps_lanes: bool,
}

pub struct March {
    signposts: Grid<Signpost>,
    /// Where a zombie may enter, north to south.
    pub spawn_points: Vec<Point>,
    /// The longest walk from a spawn point to the gate.
    pub spawn_distance: i32,
}

#[derive(Clone, Copy)]
struct Signpost {
    way: Way,
    gate_distance: i16,
}

#[derive(Clone, Copy)]
enum Way {
    To([i16; 2]),
    /// The cell is cut off from the gate, so a zombie gropes westward.
    West,
    Nowhere,
}

/// What the march tells a zombie at some pixel.
#[derive(Clone, Copy, Debug)]
pub struct Bearings {
    /// The offset to its next waypoint; zero if it has none.
    pub onward: Point,
    /// That offset's length, or 1 if it is zero.
    pub onward_length: i32,
    /// The length of its walk to the gate, in pixels.
    pub gate_distance: i32,
}

impl March {
    pub fn new(Course { gate_x, spawn_x, keeps_lanes }: Course) -> March {
        let walls = Walls::at(0);
        let nodes = nodes(&walls);
        let steps = steps_to_gate(&nodes, gate_x);

        let spawn_x = spawn_x.clamp(BODY, WIDTH - 1 - BODY);
        let spawn_points: Vec<Point> = (BORDER + BODY..HEIGHT - BORDER - BODY)
            .map(|y| point(spawn_x, y))
            .filter(|&at| walls.fits(at) && steps[cell_of(at)].is_some())
            .collect();
        let longest = spawn_points.iter().filter_map(|&at| steps[cell_of(at)]).max();
        let spawn_distance = (CELL * longest.unwrap_or(0)).max(1);

        let signposts = Grid::from_fn(|cell| {
            let reached = |near: Point| Some(((*steps.get(near)?)?, nodes[near]?));
            let best = NEIGHBOURS.iter().filter_map(|&to| reached(cell + to)).min_by_key(|it| it.0);
            let centre = centre_of(cell);
            let way = match (best, steps[cell]) {
                _ if keeps_lanes && centre.x >= WALL_X => {
                    Way::To([(WALL_X - 2 * CELL) as i16, nearest_gap(centre.y) as i16])
                }
                (Some((there, node)), here) if here.is_none_or(|here| there < here) => {
                    Way::To([node.x as i16, node.y as i16])
                }
                (_, None) => Way::West,
                (_, Some(_)) => Way::Nowhere,
            };
            let gate_distance = steps[cell].map_or(spawn_distance, |steps| CELL * steps) as i16;
            Signpost { way, gate_distance }
        });
        March { signposts, spawn_points, spawn_distance }
    }

    #[inline]
    pub fn bearings(&self, at: Point) -> Bearings {
        let Signpost { way, gate_distance } = self.signposts[cell_of(at)];
        let onward = match way {
            Way::To(waypoint) => Point::from(waypoint.map(i32::from)) - at,
            Way::West => point(-CELL, 0),
            Way::Nowhere => Point::ZERO,
        };
        Bearings { onward, onward_length: onward.divisor(), gate_distance: gate_distance.into() }
    }
}

/// For each cell, a pixel in it where a body fits.
pub(super) fn nodes(walls: &Walls) -> Grid<Option<Point>> {
    Grid::from_fn(|cell| {
        centre_of(cell).first_in_rings(CELL / 2, |at| walls.fits(at) && cell_of(at) == cell)
    })
}

/// Each cell's distance from the gate in king's moves that cut no corner.
pub(super) fn steps_to_gate(nodes: &Grid<Option<Point>>, gate_x: i32) -> Grid<Option<i32>> {
    let is_open = |cell: Point| nodes.get(cell).is_some_and(Option::is_some);
    let mut steps = Grid::from_fn(|cell| nodes[cell].filter(|node| node.x <= gate_x).map(|_| 0));
    let mut queue: VecDeque<Point> = grid::cells().filter(|&cell| steps[cell].is_some()).collect();
    while let Some(cell) = queue.pop_front() {
        for next in NEIGHBOURS.map(|to| cell + to) {
            let passed = [next, point(next.x, cell.y), point(cell.x, next.y)];
            if steps.get(next) == Some(&None) && passed.into_iter().all(is_open) {
                steps[next] = steps[cell].map(|so_far| so_far + 1);
                queue.push_back(next);
            }
        }
    }
    steps
}
