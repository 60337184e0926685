//! Rays: what can be seen, and where an arrow strikes.
//!
//! The ray from A to B has one pixel for each step along the longer axis, rounded toward A. B is
//! on it and A is not, so sight is not always mutual.

use arrayvec::ArrayVec;

use super::outlines::{Encounter, Line, OBSTACLES};
use super::shapes::WESTMOST;
use super::{WIDTH, Walls, is_inside_border};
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

/// The obstacle that last blocked some line of sight. Things move little from one tick to the next,
/// so it is the first to try. It never changes an answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blocker(Option<u8>);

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

    /// Whether a ray meets no wall. It must start on the floor.
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        self.is_clear_of(&mut Blocker::default(), from, to)
    }

    /// The same, for a question that is asked on tick after tick.
    #[inline(always)]
    pub fn is_clear_of(&self, suspect: &mut Blocker, from: Point, to: Point) -> bool {
        if from.x.min(to.x) > WIDTH - 1 - WESTMOST {
            return is_inside_border(to);
        }
        let line = Line::new(from, to);
        if suspect.0.is_some_and(|index| self.outlines.all[usize::from(index)].surely_blocks(&line))
            || !is_inside_border(to)
        {
            return false;
        }
        *suspect = self.find_blocker(&line, from, to);
        suspect.0.is_none()
    }

    fn find_blocker(&self, line: &Line, from: Point, to: Point) -> Blocker {
        let mut grazed = ArrayVec::<_, OBSTACLES>::new();
        for index in self.outlines.along(line) {
            match self.outlines.all[index].meet(line) {
                Encounter::Misses => {}
                Encounter::Hits => return Blocker(Some(index as u8)),
                Encounter::Grazes(enters, leaves) => grazed.push((index as u8, enters, leaves)),
            }
        }
        let blocker = grazed.iter().find(|&&(_, enters, leaves)| {
            let ray = Ray::new(from, to);
            let [first, last] = [enters, leaves].map(|share| (share * ray.steps as f32) as i32);
            self.trace(&ray, first, last).is_some()
        });
        Blocker(blocker.map(|&(index, ..)| index))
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
