//! Octagons around and inside each obstacle, which settle most questions of sight without looking
//! at a pixel.
//!
//! An octagon is a range on each of four axes: x, y and the two diagonals. The four make one SIMD
//! vector. Its floats only sort rays into sure and doubtful cases, with room to spare for rounding.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use wide::f32x4;

use super::shapes::{SHAPES, Shape};
use super::{HEIGHT, mirrored};
use crate::geometry::{Point, point};

/// On any axis, a ray's pixels stray less than 1 from the true line, and every point of the line is
/// within 2 of one of them.
const OUTER_MARGIN: f32 = 1.05;
const INNER_MARGIN: f32 = 2.05;
/// The reach of the largest octagon inside a circle of radius 1.
const INSCRIBED: f32 = 0.9238;
/// Keeps a line that is parallel to an axis from dividing by zero.
const SKEW: f32 = 1.0 / 1024.0;
/// The index cuts each axis into this many buckets.
const BUCKETS: usize = 256;
const BUCKET_SIZE: f32 = 8.0;
pub const OBSTACLES: usize = 2 * SHAPES.len();

#[inline]
fn on_axes(at: Point) -> f32x4 {
    f32x4::splat(at.x as f32) * f32x4::from_array([1.0, 0.0, 1.0, 1.0])
        + f32x4::splat(at.y as f32) * f32x4::from_array([0.0, 1.0, 1.0, -1.0])
        + f32x4::from_array([0.0, 0.0, 0.0, HEIGHT as f32])
}

/// A straight line between two points of the map.
pub struct Line {
    start: f32x4,
    end: f32x4,
    per_length: f32x4,
}

impl Line {
    #[inline]
    pub fn new(from: Point, to: Point) -> Line {
        let (start, end) = (on_axes(from), on_axes(to));
        Line { start, end, per_length: 1.0 / (end - start + SKEW) }
    }

    /// The shares of its length at which the line enters and leaves an octagon.
    #[inline]
    fn crossing(&self, centre: f32x4, reach: f32x4) -> Option<(f32, f32)> {
        let (middle, half) =
            ((centre - self.start) * self.per_length, reach * self.per_length.abs());
        let enters = (middle - half).fast_max(f32x4::ZERO).fast_reduce_max();
        let leaves = (middle + half).fast_min(f32x4::ONE).fast_reduce_min();
        (enters <= leaves).then_some((enters, leaves))
    }
}

pub struct Outline {
    centre: f32x4,
    outer: f32x4,
    inner: f32x4,
}

pub enum Encounter {
    Misses,
    Hits,
    /// Only the pixels between these shares of the line's length can tell.
    Grazes(f32, f32),
}

impl Outline {
    /// Every shape is a polygon with sides along the axes, widened by a circle.
    fn new(shape: Shape, place: fn(Point) -> Point) -> Outline {
        let (first, last) = shape.corners();
        let (corners, largest, smallest) = match shape {
            Shape::Rect { .. } => {
                (vec![first, last, point(first.x, last.y), point(last.x, first.y)], 0, 0.0)
            }
            Shape::Diamond { cx, cy, r } => {
                let tips = [(r, 0), (-r, 0), (0, r), (0, -r)];
                (tips.map(|(x, y)| point(cx + x, cy + y)).into(), 0, 0.0)
            }
            Shape::Disc { cx, cy, r } => (vec![point(cx, cy)], r, r as f32),
            Shape::Spinner { cx, cy, r } => (vec![point(cx, cy)], r, r as f32 * FRAC_1_SQRT_2),
            Shape::Bar { x0, y0, x1, y1, t } => {
                (vec![point(x0, y0), point(x1, y1)], t / 2, (t / 2) as f32)
            }
        };
        let corners = || corners.iter().map(|&corner| on_axes(place(corner)));
        let low = corners().fold(f32x4::splat(f32::MAX), f32x4::min);
        let high = corners().fold(f32x4::splat(f32::MIN), f32x4::max);
        let (reach, circle) = ((high - low) / 2.0, f32x4::from_array([1.0, 1.0, SQRT_2, SQRT_2]));
        Outline {
            centre: low + reach,
            outer: reach + circle * largest as f32 + OUTER_MARGIN,
            inner: reach + circle * (smallest * INSCRIBED) - INNER_MARGIN,
        }
    }

    #[inline]
    pub fn meet(&self, line: &Line) -> Encounter {
        match line.crossing(self.centre, self.outer) {
            None => Encounter::Misses,
            Some(_) if self.surely_blocks(line) => Encounter::Hits,
            Some((enters, leaves)) => Encounter::Grazes(enters, leaves),
        }
    }

    #[inline]
    pub fn surely_blocks(&self, line: &Line) -> bool {
        line.crossing(self.centre, self.inner).is_some()
    }
}

/// Every obstacle's outline, indexed by where it lies.
pub struct Outlines {
    pub all: [Outline; OBSTACLES],
    /// For each axis and bucket, a bit for each obstacle that starts in or before it, and one for
    /// each that ends in or after it.
    started: Box<[[u128; BUCKETS]; 4]>,
    unfinished: Box<[[u128; BUCKETS]; 4]>,
}

#[inline]
fn buckets(on_axes: f32x4) -> [usize; 4] {
    (on_axes / BUCKET_SIZE).fast_trunc_int().to_array().map(|bucket| bucket as usize % BUCKETS)
}

impl Outlines {
    pub fn new() -> Outlines {
        let all: [Outline; OBSTACLES] = std::array::from_fn(|index| {
            Outline::new(SHAPES[index / 2], if index % 2 == 0 { |at| at } else { mirrored })
        });
        let [mut started, mut unfinished] = [(); 2].map(|()| Box::new([[0; BUCKETS]; 4]));
        for (index, Outline { centre, outer, .. }) in all.iter().enumerate() {
            let (first, last) = (buckets(*centre - *outer), buckets(*centre + *outer));
            for axis in 0..4 {
                let mark = |bits: &mut u128| *bits |= 1 << index;
                started[axis][first[axis]..].iter_mut().for_each(mark);
                unfinished[axis][..=last[axis]].iter_mut().for_each(mark);
            }
        }
        Outlines { all, started, unfinished }
    }

    /// The indices of the obstacles that overlap a line on all four axes.
    #[inline]
    pub fn along(&self, line: &Line) -> impl Iterator<Item = usize> {
        let first = buckets(line.start.fast_min(line.end));
        let last = buckets(line.start.fast_max(line.end));
        let mut bits = (0..4).fold(u128::MAX, |bits, axis| {
            bits & self.started[axis][last[axis]] & self.unfinished[axis][first[axis]]
        });
        std::iter::from_fn(move || {
            let index = std::num::NonZero::new(bits)?.trailing_zeros();
            bits &= bits - 1;
            Some(index as usize)
        })
    }
}
