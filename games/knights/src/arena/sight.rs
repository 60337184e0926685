//! Rays: what can be seen, and where an arrow strikes.
//!
//! The ray from A to B has one pixel for each step along the longer axis, rounded toward A. B is
//! on it and A is not, so sight is not always mutual.

use super::shapes::SHAPES;
use super::{HEIGHT, WIDTH, Walls, mirrored};
use crate::geometry::{Point, point};

/// With this many bits of fraction, a ray of up to 10,000 steps rounds exactly as division does.
const FRACTION_BITS: u32 = 40;

struct Ray {
    steps: i32,
    origin: [i64; 2],
    stride: [i64; 2],
}

impl Ray {
    #[inline]
    fn new(from: Point, to: Point) -> Ray {
        let steps = from.span(to);
        let per_step = (1 << FRACTION_BITS) / i64::from(steps.max(1)) + 1;
        let stride = <[i32; 2]>::from(to - from).map(|part| i64::from(part) * per_step);
        // Going backwards, start from the pixel's far edge, so that the shift rounds toward it.
        let origin = |start: i32, stride: i64| {
            (i64::from(start) << FRACTION_BITS)
                + if stride < 0 { (1 << FRACTION_BITS) - 1 } else { 0 }
        };
        Ray { steps, origin: [origin(from.x, stride[0]), origin(from.y, stride[1])], stride }
    }

    #[inline]
    fn pixel(&self, step: i32) -> Point {
        let along = |axis: usize| self.origin[axis] + self.stride[axis] * i64::from(step);
        point((along(0) >> FRACTION_BITS) as i32, (along(1) >> FRACTION_BITS) as i32)
    }
}

/// A north-south strip of the map that holds obstacles.
#[derive(Clone)]
struct Colonnade {
    west: i32,
    east: i32,
    /// For each row, the first one at or below it in which the strip ever has a wall.
    next_wall_row: [i16; HEIGHT as usize],
}

/// The obstacles stand in ten strips with open floor between them. A long ray needs a closer look
/// only where it crosses a strip at the height of an obstacle.
pub(super) struct Colonnades {
    west_to_east: Vec<Colonnade>,
    /// For each column, how many strips lie wholly west of it.
    passed: Vec<u8>,
}

impl Colonnades {
    pub(super) fn new() -> Colonnades {
        let mut boxes: Vec<_> = SHAPES.iter().map(|shape| shape.corners()).collect();
        boxes.extend(boxes.clone().into_iter().map(|(first, last)| {
            (point(mirrored(last).x, first.y), point(mirrored(first).x, last.y))
        }));
        boxes.sort_by_key(|(first, _)| first.x);

        let mut strips: Vec<Colonnade> = Vec::new();
        for (first, last) in boxes {
            let mut strip = strips.pop_if(|strip| first.x <= strip.east).unwrap_or(Colonnade {
                west: first.x,
                east: last.x,
                next_wall_row: [i16::MAX; _],
            });
            strip.east = strip.east.max(last.x);
            for (y, next) in (0..=last.y).zip(&mut strip.next_wall_row) {
                *next = (*next).min(y.max(first.y) as i16);
            }
            strips.push(strip);
        }
        let passed = (0..WIDTH).map(|x| strips.partition_point(|it| it.east < x) as u8).collect();
        Colonnades { west_to_east: strips, passed }
    }
}

impl Walls {
    /// The first wall pixel of a short ray.
    #[inline]
    pub fn first_wall(&self, from: Point, to: Point) -> Option<Point> {
        if self.clearance(from) > from.span(to) {
            return None;
        }
        let ray = Ray::new(from, to);
        self.trace(&ray, 1, ray.steps)
    }

    /// Whether a ray meets no wall. It must start on the floor and end on the map.
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        if self.is_wall(to) {
            return from == to;
        }
        // The map is symmetric, so every ray may as well run east.
        let (from, to) = if to.x < from.x { (mirrored(from), mirrored(to)) } else { (from, to) };
        let ray = Ray::new(from, to);
        // The steps that the ray spends in one column, with 16 bits of fraction, rounded down.
        let per_column = i64::from((ray.steps << 16) / (to.x - from.x).max(1));

        let Colonnades { west_to_east, passed } = self.colonnades;
        let ahead = &west_to_east[passed[from.x as usize].into()..];
        ahead.iter().take_while(|strip| strip.west <= to.x).all(|strip| {
            let enters = (i64::from(strip.west - from.x) * per_column) >> 16;
            let leaves = (i64::from(strip.east + 1 - from.x) * (per_column + 1)) >> 16;
            let (first, last) = ((enters as i32).max(0), (leaves as i32).min(ray.steps));
            let (entry, exit) = (ray.pixel(first).y, ray.pixel(last).y);
            let misses = i32::from(strip.next_wall_row[entry.min(exit) as usize]) > entry.max(exit);
            // Obstacles are thickest in the middle of their strip, so look there first.
            misses
                || !self.is_wall(ray.pixel((first + last) / 2))
                    && self.trace(&ray, first, last).is_none()
        })
    }

    /// The first wall among some steps of a ray, skipping as far as each pixel's clearance allows.
    #[inline]
    fn trace(&self, ray: &Ray, mut step: i32, last: i32) -> Option<Point> {
        while step <= last {
            let pixel = ray.pixel(step);
            match self.clearance(pixel) {
                0 => return Some(pixel),
                clearance => step += clearance,
            }
        }
        None
    }
}
