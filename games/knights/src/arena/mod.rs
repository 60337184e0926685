//! The one map: its walls, what can be seen across it, and the horde's way through it.

pub mod grid;
pub mod march;
mod outlines;
pub mod shapes;
mod sight;
#[cfg(test)]
mod tests;
mod walls;

use crate::geometry::{Point, point};
pub use sight::Blocker;
pub use walls::Walls;

pub const WIDTH: i32 = 1235;
pub const HEIGHT: i32 = 659;
/// The thickness of the wall around the map.
pub const BORDER: i32 = 10;
/// Heroes and zombies are squares that reach this far from their centre.
pub const BODY: i32 = 6;
/// The east edge of the yard behind the gate's last row of walls.
pub const YARD_X: i32 = 206;

/// The east face of the east wall, which is the first that zombies meet.
pub const WALL_X: i32 = WIDTH - 1 - shapes::WESTMOST;

/// A zombie west of this is through that wall.
pub const INSIDE_X: i32 = WALL_X - shapes::WALL_THICKNESS;

/// The y of the wall's gap that is nearest to some y.
pub fn nearest_gap(y: i32) -> i32 {
    shapes::GAPS.into_iter().min_by_key(|gap| gap.abs_diff(y)).unwrap_or(y)
}

/// The nearest pixel of the map.
pub fn on_map(at: Point) -> Point {
    point(at.x.clamp(0, WIDTH - 1), at.y.clamp(0, HEIGHT - 1))
}

#[inline]
fn is_inside_border(at: Point) -> bool {
    (BORDER..WIDTH - BORDER).contains(&at.x) && (BORDER..HEIGHT - BORDER).contains(&at.y)
}

/// The matching pixel in the other half of the map.
pub fn mirrored(at: Point) -> Point {
    point(WIDTH - 1 - at.x, at.y)
}

/// The points of a box, corners included, in reading order.
pub fn points_between(first: Point, last: Point) -> impl Iterator<Item = Point> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| point(x, y)))
}
