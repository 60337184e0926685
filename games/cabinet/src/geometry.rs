//! The arena's measures, its four sides and the 64 directions.
//!
//! Lengths are whole micro-units. World coordinates start at the top left, with y running down.

use std::fmt;
use std::ops::{Add, Index, IndexMut, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One cabinet unit, the length in which views and orders are given.
pub const CU: i32 = 10_000;
pub const ARENA: i32 = 100 * CU;
pub const MIDDLE: i32 = ARENA / 2;
/// Half the side of a ball, which is a square.
pub const BALL_HALF: i32 = 12_000;

pub const NEAR_DEPTH: i32 = 14 * CU;
pub const FAR_DEPTH: i32 = 34 * CU;
pub const BAR_HALF_THICKNESS: i32 = 8_000;
/// How far a bar's middle can go from the middle of its side.
pub const TRAVEL: i32 = 43 * CU;
/// The depth of the centre of a ball that rests on the face of a near bar.
pub const FACE_DEPTH: i32 = NEAR_DEPTH + BAR_HALF_THICKNESS + BALL_HALF;

pub const BRICK_COLUMNS: usize = 9;
pub const BRICK_PITCH: i32 = 4 * CU;
pub const BRICK_HALF_WIDTH: i32 = 18_000;
/// The depths that each row spans. The last two coincide, so those bricks take two hits.
pub const BRICK_ROWS: [Span; 3] =
    [Span::new(80_000, 105_000), Span::new(40_000, 65_000), Span::new(40_000, 65_000)];

/// A bar returns a ball at one of the angles `-WIDEST_LEAN..=WIDEST_LEAN`.
pub const WIDEST_LEAN: i32 = 6;

/// The spectators' key for each side.
pub const TEAMS: [&str; 4] = ["red", "blue", "green", "yellow"];

/// A length in cabinet units.
pub fn in_cu(length: i32) -> f64 {
    f64::from(length) / f64::from(CU)
}

/// Divides by a positive number, rounding halves away from zero.
pub fn div_round(dividend: i32, divisor: i32) -> i32 {
    let half = divisor / 2;
    (dividend + if dividend < 0 { -half } else { half }) / divisor
}

/// The stretch of its side that a column of bricks covers.
pub const fn brick_column(column: usize) -> Span {
    Span::around(BRICK_PITCH * (column as i32 - BRICK_COLUMNS as i32 / 2), BRICK_HALF_WIDTH)
}

/// A range of one coordinate, both ends included.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub low: i32,
    pub high: i32,
}

impl Span {
    pub const fn new(low: i32, high: i32) -> Span {
        Span { low, high }
    }

    pub const fn around(middle: i32, half: i32) -> Span {
        Span::new(middle - half, middle + half)
    }

    pub fn between(a: i32, b: i32) -> Span {
        Span::new(a.min(b), a.max(b))
    }

    pub const fn grown(self, margin: i32) -> Span {
        Span::new(self.low - margin, self.high + margin)
    }

    /// The same depths, measured from the opposite side.
    pub const fn mirrored(self) -> Span {
        Span::new(ARENA - self.high, ARENA - self.low)
    }

    pub fn meets(self, other: Span) -> bool {
        (self.low <= other.high) & (other.low <= self.high)
    }
}

/// A place, or a movement, in world coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const CENTRE: Point = Point { x: MIDDLE, y: MIDDLE };

    pub fn times(self, factor: i32) -> Point {
        Point { x: self.x * factor, y: self.y * factor }
    }

    fn dot(self, other: Point) -> i32 {
        self.x * other.x + self.y * other.y
    }

    /// The depth of this place from the nearest side.
    pub fn least_depth(self) -> i32 {
        MIDDLE - (self.x - MIDDLE).abs().max((self.y - MIDDLE).abs())
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point { x: self.x - other.x, y: self.y - other.y }
    }
}

/// A place, or a movement, as one side sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local {
    /// From the middle of the side, positive toward the next side.
    pub along: i32,
    /// Into the arena.
    pub depth: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
}

/// A side of the arena and the cabinet that defends it, known to players by its colour.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum Side {
    Red,
    Blue,
    Green,
    Yellow,
}

impl Side {
    pub const ALL: [Side; 4] = [Side::Red, Side::Blue, Side::Green, Side::Yellow];

    pub const fn index(self) -> usize {
        self as usize
    }

    /// The side that lies `places` further counter-clockwise.
    pub const fn after(self, places: usize) -> Side {
        Side::ALL[(self.index() + places) % Side::ALL.len()]
    }

    /// The neighbour toward which `along` rises.
    pub const fn next(self) -> Side {
        self.after(1)
    }

    pub const fn previous(self) -> Side {
        self.after(3)
    }

    /// The other three sides, in the order of [`Side::ALL`].
    pub fn rivals(self) -> [Side; 3] {
        [0, 1, 2].map(|rank| Side::Red.after(rank + usize::from(rank >= self.index())))
    }

    pub const fn alias(self) -> &'static str {
        ["RED", "BLUE", "GREEN", "YELLOW"][self.index()]
    }

    pub const fn team(self) -> &'static str {
        TEAMS[self.index()]
    }

    pub const fn compass(self) -> &'static str {
        ["SOUTH", "EAST", "NORTH", "WEST"][self.index()]
    }

    pub const fn colour(self) -> [u8; 3] {
        [[224, 82, 58], [63, 124, 196], [69, 168, 94], [221, 197, 49]][self.index()]
    }

    /// The world axis on which this side measures depth.
    pub const fn depth_axis(self) -> Axis {
        if self.index().is_multiple_of(2) { Axis::Y } else { Axis::X }
    }

    pub const fn along_unit(self) -> Point {
        let (x, y) = [(1, 0), (0, -1), (-1, 0), (0, 1)][self.index()];
        Point { x, y }
    }

    const fn depth_unit(self) -> Point {
        self.next().along_unit()
    }

    #[inline]
    pub fn movement(self, by: Point) -> Local {
        Local { along: by.dot(self.along_unit()), depth: by.dot(self.depth_unit()) }
    }

    #[inline]
    pub fn local(self, at: Point) -> Local {
        let offset = self.movement(at - Point::CENTRE);
        Local { along: offset.along, depth: offset.depth + MIDDLE }
    }

    #[inline]
    pub fn world(self, along: i32, depth: i32) -> Point {
        Point::CENTRE + self.along_unit().times(along) + self.depth_unit().times(depth - MIDDLE)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.alias())
    }
}

/// One value for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BySide<T>(pub [T; 4]);

impl<T> BySide<T> {
    #[inline]
    pub fn from_fn(mut make: impl FnMut(Side) -> T) -> Self {
        BySide([make(Side::Red), make(Side::Blue), make(Side::Green), make(Side::Yellow)])
    }
}

impl<T> Index<Side> for BySide<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self.0[side.index()]
    }
}

impl<T> IndexMut<Side> for BySide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side.index()]
    }
}

/// One of 64 headings, counted counter-clockwise from east as seen on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Direction(u8);

impl Direction {
    pub const COUNT: i32 = 64;
    pub const QUARTER: i32 = Direction::COUNT / 4;
    /// The length of [`Direction::vector`].
    pub const UNIT: i32 = 4096;

    const VECTORS: [Point; Direction::COUNT as usize] = {
        const QUARTER: usize = Direction::QUARTER as usize;
        const COSINES: [i32; QUARTER + 1] = [
            4096, 4076, 4017, 3920, 3784, 3612, 3406, 3166, 2896, 2598, 2276, 1931, 1567, 1189,
            799, 401, 0,
        ];
        let mut vectors = [Point { x: 0, y: 0 }; Direction::COUNT as usize];
        let mut index = 0;
        while index < vectors.len() {
            vectors[index] = if index < QUARTER {
                Point { x: COSINES[index], y: -COSINES[QUARTER - index] }
            } else {
                Point { x: vectors[index - QUARTER].y, y: -vectors[index - QUARTER].x }
            };
            index += 1;
        }
        vectors
    };

    pub const fn new(index: i32) -> Direction {
        Direction(index.rem_euclid(Direction::COUNT) as u8)
    }

    /// The heading in which a side's bar returns a ball. A positive lean is toward rising `along`.
    pub const fn fan(side: Side, lean: i32) -> Direction {
        Direction::new(Direction::QUARTER * (side as i32 + 1) - 2 * lean)
    }

    pub const fn index(self) -> i32 {
        // The remainder changes nothing, and lets the compiler drop bounds checks.
        self.0 as i32 % Direction::COUNT
    }

    pub fn degrees(self) -> f64 {
        f64::from(self.index()) * 360.0 / f64::from(Direction::COUNT)
    }

    pub fn vector(self) -> Point {
        Direction::VECTORS[self.index() as usize]
    }

    /// One tick's movement at this speed.
    pub fn step(self, speed: i32) -> Point {
        let scaled = self.vector().times(speed);
        Point { x: scaled.x / Direction::UNIT, y: scaled.y / Direction::UNIT }
    }

    pub const fn flipped(self, axis: Axis) -> Direction {
        match axis {
            Axis::X => Direction::new(Direction::COUNT / 2 - self.index()),
            Axis::Y => Direction::new(-self.index()),
        }
    }
}
