//! Integer plane geometry. x grows east and y south; every division truncates toward zero.

use std::ops::{Add, Index, IndexMut, Sub};

use cogcade_engine::BySeat;
use serde::{Deserialize, Serialize};
use wide::{f32x4, i32x4};

/// A position or an offset. In JSON it is `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// Zombies, arrows and speeds are measured in fractions of a pixel.
pub const UNITS_PER_PIXEL: i32 = 256;

pub const fn point(x: i32, y: i32) -> Point {
    Point { x, y }
}

/// A radius squared, to compare with [`Point::distance2`]. It saturates far beyond the map.
pub const fn squared(radius: i32) -> i32 {
    radius.saturating_mul(radius)
}

impl Point {
    pub const ZERO: Point = point(0, 0);

    pub(crate) fn map(self, convert: impl Fn(i32) -> i32) -> Point {
        point(convert(self.x), convert(self.y))
    }

    /// Equality with no branch between the axes, for tests whose answer is hard to predict.
    pub(crate) fn is(self, other: Point) -> bool {
        (self.x ^ other.x) | (self.y ^ other.y) == 0
    }

    pub(crate) fn to_units(self) -> Point {
        self.map(|pixels| pixels * UNITS_PER_PIXEL)
    }

    pub(crate) fn to_pixels(self) -> Point {
        self.map(|units| units / UNITS_PER_PIXEL)
    }

    /// The pixel of a position in units. On the map it is `to_pixels`, but quicker.
    pub(crate) fn pixel(self) -> Point {
        self.map(|units| units.div_euclid(UNITS_PER_PIXEL))
    }

    /// The squared Euclidean distance.
    pub(crate) fn distance2(self, other: Point) -> i32 {
        let offset = self - other;
        offset.x * offset.x + offset.y * offset.y
    }

    /// This offset's length, rounded down, or 1 if it has none.
    pub(crate) fn divisor(self) -> i32 {
        let length2 = self.distance2(Point::ZERO);
        let lanes = i32x4::from_array([length2 + i32::from(length2 == 0), 0, 0, 0]);
        // A correctly rounded root is exact across the map on every platform, and beats `isqrt`.
        lanes.round_float().sqrt().fast_trunc_int().to_array()[0]
    }

    /// The distance along the longer axis.
    pub(crate) fn span(self, other: Point) -> i32 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }

    /// This offset, stretched to a length.
    pub(crate) fn scaled_to(self, length: i32) -> Point {
        let own = self.divisor();
        self.map(|part| part * length / own)
    }

    /// This offset, turned a quarter clockwise.
    pub(crate) fn quarter_turn(self) -> Point {
        point(-self.y, self.x)
    }

    /// Whether this point lies within `radius` of a segment.
    pub(crate) fn is_near(self, from: Point, to: Point, radius: i32) -> bool {
        let (along, offset) = (to - from, self - from);
        let length2 = from.distance2(to);
        let progress = offset.x * along.x + offset.y * along.y;
        if progress <= 0 {
            self.distance2(from) <= squared(radius)
        } else if progress >= length2 {
            self.distance2(to) <= squared(radius)
        } else {
            let aside = i64::from(offset.x * along.y - offset.y * along.x);
            aside * aside <= i64::from(squared(radius)) * i64::from(length2)
        }
    }

    /// The first point that `accept` takes, searching this one and then ever larger square rings
    /// around it, each in reading order. That is not always the nearest.
    pub(crate) fn first_in_rings(
        self,
        rings: i32,
        accept: impl Fn(Point) -> bool,
    ) -> Option<Point> {
        for ring in 0..=rings {
            for dy in -ring..=ring {
                let stride = if dy.abs() == ring { 1 } else { 2 * ring as usize };
                let mut row = (-ring..=ring).step_by(stride).map(|dx| self + point(dx, dy));
                if let Some(found) = row.find(|&at| accept(at)) {
                    return Some(found);
                }
            }
        }
        None
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        point(self.x - other.x, self.y - other.y)
    }
}

impl From<[i32; 2]> for Point {
    fn from([x, y]: [i32; 2]) -> Point {
        point(x, y)
    }
}

impl From<Point> for [i32; 2] {
    fn from(at: Point) -> [i32; 2] {
        [at.x, at.y]
    }
}

/// A point for each seat, laid out for SIMD. Floats hold every whole number up to 2^24 exactly,
/// and squared distances on the map are smaller than that.
#[derive(Clone, Copy, Debug)]
pub struct Points {
    pub x: f32x4,
    pub y: f32x4,
}

impl Points {
    #[inline]
    pub fn new(points: BySeat<Point>) -> Points {
        let [a, b, c, d] = points.0;
        let lanes = |lanes| i32x4::from_array(lanes).round_float();
        Points { x: lanes([a.x, b.x, c.x, d.x]), y: lanes([a.y, b.y, c.y, d.y]) }
    }

    /// The distance from each to one point, along the longer axis.
    #[inline]
    pub fn spans(&self, to: Point) -> f32x4 {
        (self.x - to.x as f32).abs().fast_max((self.y - to.y as f32).abs())
    }

    /// The squared distance from each to one point.
    #[inline]
    pub fn distances2(&self, to: Point) -> f32x4 {
        let (x, y) = (self.x - to.x as f32, self.y - to.y as f32);
        x * x + y * y
    }
}

/// The lanes of a vector, with their fractions dropped.
#[inline]
pub fn whole(lanes: f32x4) -> BySeat<i32> {
    BySeat(lanes.fast_trunc_int().to_array())
}

#[derive(Clone, Copy, Debug)]
pub enum Axis {
    X,
    Y,
}

impl Axis {
    pub fn other(self) -> Axis {
        match self {
            Axis::X => Axis::Y,
            Axis::Y => Axis::X,
        }
    }

    /// An offset along this axis.
    pub fn offset(self, length: i32) -> Point {
        match self {
            Axis::X => point(length, 0),
            Axis::Y => point(0, length),
        }
    }
}

impl Index<Axis> for Point {
    type Output = i32;

    fn index(&self, axis: Axis) -> &i32 {
        match axis {
            Axis::X => &self.x,
            Axis::Y => &self.y,
        }
    }
}

impl IndexMut<Axis> for Point {
    fn index_mut(&mut self, axis: Axis) -> &mut i32 {
        match axis {
            Axis::X => &mut self.x,
            Axis::Y => &mut self.y,
        }
    }
}

/// A direction in brads: 256 to a turn, 0 east and 64 north.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading(pub u8);

/// The length of [`Heading::vector`].
pub const HEADING_LENGTH: i32 = 1024;
const QUARTER: usize = 64;

const QUARTER_COSINES: [i32; QUARTER + 1] = [
    1024, 1024, 1023, 1021, 1019, 1016, 1013, 1009, 1004, 999, 993, 987, 980, 972, 964, 955, 946,
    936, 926, 915, 903, 891, 878, 865, 851, 837, 822, 807, 792, 775, 759, 742, 724, 706, 688, 669,
    650, 630, 610, 590, 569, 548, 526, 505, 483, 460, 438, 415, 392, 369, 345, 321, 297, 273, 249,
    224, 200, 175, 150, 125, 100, 75, 50, 25, 0,
];

static VECTORS: [Point; 4 * QUARTER] = {
    let mut vectors = [Point::ZERO; 4 * QUARTER];
    let mut brads = 0;
    while brads < QUARTER {
        let (cos, sin) = (QUARTER_COSINES[brads], QUARTER_COSINES[QUARTER - brads]);
        vectors[brads] = point(cos, -sin);
        vectors[brads + QUARTER] = point(-sin, -cos);
        vectors[brads + 2 * QUARTER] = point(-cos, sin);
        vectors[brads + 3 * QUARTER] = point(sin, cos);
        brads += 1;
    }
    vectors
};

/// The tangents, times 2^32, of the half-brads at which a bearing rounds up, over one octant.
const ROUNDING_TANGENTS: [u64; QUARTER / 2 + 1] = [
    52_709_825,
    158_193_013,
    263_867_125,
    369_860_470,
    476_302_903,
    583_326_475,
    691_066_090,
    799_660_202,
    909_251_552,
    1_019_987_941,
    1_132_023_069,
    1_245_517_435,
    1_360_639_313,
    1_477_565_823,
    1_596_484_109,
    1_717_592_634,
    1_841_102_627,
    1_967_239_691,
    2_096_245_606,
    2_228_380_366,
    2_363_924_468,
    2_503_181_524,
    2_646_481_221,
    2_794_182_724,
    2_946_678_568,
    3_104_399_153,
    3_267_817_948,
    3_437_457_531,
    3_613_896_654,
    3_797_778_511,
    3_989_820_493,
    4_190_825_720,
    4_401_696_779,
];

/// No two of those tangents lie within one step of each other.
const SLOPE_STEPS: u32 = 64;
/// For each slope, how many of them lie below it.
const BRADS_BY_SLOPE: [u8; SLOPE_STEPS as usize + 1] = {
    let (mut table, mut slope, mut brads) = ([0; _], 0, 0);
    while slope < table.len() {
        if ROUNDING_TANGENTS[brads] < ((slope as u64) << 32) / SLOPE_STEPS as u64 {
            brads += 1;
        }
        table[slope] = brads as u8;
        slope += 1;
    }
    table
};

impl Heading {
    pub const EAST: Heading = Heading(0);
    pub const WEST: Heading = Heading(128);

    /// The nearest heading to an offset; east for none.
    #[inline(always)]
    pub fn of(offset: Point) -> Heading {
        let (wide, tall) = (offset.x.unsigned_abs(), offset.y.unsigned_abs());
        let (long, short) = (wide.max(tall).max(1), wide.min(tall));
        let at_least = BRADS_BY_SLOPE[(short * SLOPE_STEPS / long) as usize];
        let next = ROUNDING_TANGENTS[usize::from(at_least)];
        let in_octant = at_least + u8::from(next * u64::from(long) < u64::from(short) << 32);
        let in_quadrant = if tall > wide { QUARTER as u8 - in_octant } else { in_octant };
        let northern = if offset.x < 0 { Heading::WEST.0 - in_quadrant } else { in_quadrant };
        Heading(if offset.y > 0 { northern.wrapping_neg() } else { northern })
    }

    pub fn vector(self) -> Point {
        VECTORS[usize::from(self.0)]
    }

    /// An offset of about this length along the heading.
    pub fn offset(self, length: i32) -> Point {
        self.vector().map(|part| length * part / HEADING_LENGTH)
    }

    /// This heading, turned counter-clockwise.
    pub fn turned(self, brads: i32) -> Heading {
        Heading(self.0.wrapping_add(brads as u8))
    }

    /// The shorter turn to another heading, counter-clockwise. A half turn keeps the sign of the
    /// plain difference.
    pub fn turn_to(self, other: Heading) -> i32 {
        match i32::from(other.0) - i32::from(self.0) {
            128 => 128,
            turn => (turn as i8).into(),
        }
    }

    pub fn faces_west(self) -> bool {
        self.vector().x < 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::{HEIGHT, WIDTH};

    #[test]
    fn bearings_round_as_the_arctangent_does_all_over_the_map() {
        for x in -WIDTH..=WIDTH {
            for y in -HEIGHT..=HEIGHT {
                let turns = libm::atan2(f64::from(-y), f64::from(x)) / std::f64::consts::TAU;
                assert_eq!(Heading::of(point(x, y)).0, (turns * 256.0).round() as i32 as u8);
            }
        }
    }

    #[test]
    fn rings_are_searched_in_reading_order() {
        let found = Point::ZERO.first_in_rings(3, |at| at == point(0, 2) || at == point(2, -2));
        assert_eq!(found, Some(point(2, -2)));
    }
}
