//! Where the walls are on a given tick.
//!
//! Questions are answered from one table, shared by all episodes, of each pixel's distance to
//! the nearest wall. The map is its own mirror image on every tick, so the table covers the west
//! half. Only the squares around the spinners differ from tick to tick, and they share one small
//! table for each frame.

use std::sync::LazyLock;

use super::outlines::Outlines;
use super::shapes::{self, SHAPES, SPIN_FRAMES, SPINNER_RADIUS, SPINNER_X, WESTMOST};
use super::{BODY, BORDER, HEIGHT, WIDTH, points_between};
use crate::geometry::{Point, point};

const TICKS_PER_FRAME: u32 = 4;
/// West of this only the border can touch a body, and arithmetic is quicker than the table.
const OPEN_GROUND: i32 = WESTMOST - BODY;
const HALF_WIDTH: usize = WIDTH as usize / 2 + 1;
/// Beyond this distance from its centre, a spinner touches no body.
const SQUARE_REACH: i32 = SPINNER_RADIUS + BODY;
const SQUARE_SIDE: usize = 2 * SQUARE_REACH as usize + 1;
/// No other wall comes nearer than this to a spinner's square.
const SQUARE_CLEARANCE: u8 = 16;
/// In the fixed table, this value plus a row of the square sends the reader to the frame's table.
const IN_SQUARE: u8 = u8::MAX - SQUARE_SIDE as u8;

/// Some rows of the table, column by column, so that a cache line holds a square of the map.
type Band = [[u8; BAND_ROWS]; HALF_WIDTH];
const BAND_ROWS: usize = 8;
const BANDS: usize = (HEIGHT as usize).div_ceil(BAND_ROWS);

struct Tables {
    fixed: Box<[Band; BANDS]>,
    squares: [Vec<u8>; SPIN_FRAMES],
    /// As if each spinner covered only what it does in every frame, and all that it does in any.
    extremes: [Vec<u8>; 2],
    outlines: Outlines,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let squares: [_; SPIN_FRAMES] = std::array::from_fn(square_clearances);
    let extremes = [u8::max, u8::min].map(|pick: fn(u8, u8) -> u8| {
        let of_all_frames =
            |pixel| squares.iter().map(|square: &Vec<u8>| square[pixel]).reduce(pick);
        (0..SQUARE_SIDE * SQUARE_SIDE).filter_map(of_all_frames).collect()
    });
    Tables { fixed: in_bands(&fixed_clearances()), squares, extremes, outlines: Outlines::new() }
});

/// The walls as they stand on one tick.
#[derive(Clone, Copy)]
pub struct Walls {
    fixed: &'static [Band; BANDS],
    square: &'static [u8],
    pub(super) outlines: &'static Outlines,
}

impl Walls {
    #[inline]
    pub fn at(tick: u32) -> Walls {
        let Tables { fixed, squares, outlines, .. } = &*TABLES;
        Walls { fixed, square: &squares[Walls::frame(tick)], outlines }
    }

    /// Walls that are never more in the way than the real ones, and walls that are never less.
    pub fn extremes() -> [Walls; 2] {
        TABLES.extremes.each_ref().map(|square| Walls { square, ..Walls::at(0) })
    }

    /// The frame that the western spinners show. The eastern ones show its mirror image.
    pub fn frame(tick: u32) -> usize {
        (tick / TICKS_PER_FRAME) as usize % SPIN_FRAMES
    }

    /// Whether the spinners turn as this tick begins.
    pub fn turn_on(tick: u32) -> bool {
        tick.is_multiple_of(TICKS_PER_FRAME)
    }

    /// How far a pixel is from the nearest wall along the longer axis. It is exact up to one more
    /// than [`BODY`], and never too large beyond that.
    #[inline]
    pub fn clearance(&self, at: Point) -> i32 {
        let x = at.x.min(WIDTH - 1 - at.x);
        if x < OPEN_GROUND {
            let to_border = x.min(at.y).min(HEIGHT - 1 - at.y) - (BORDER - 1);
            return to_border.min(WESTMOST - x).max(0);
        }
        let (x, y) = (x as usize, at.y as u32 as usize);
        match self.fixed.get(y / BAND_ROWS).and_then(|band| Some(&band.get(x)?[y % BAND_ROWS])) {
            None => 0,
            Some(&clearance @ ..IN_SQUARE) => clearance.into(),
            Some(marked) => {
                let column = x - (SPINNER_X - SQUARE_REACH) as usize;
                self.square[usize::from(marked - IN_SQUARE) * SQUARE_SIDE + column].into()
            }
        }
    }

    #[inline]
    pub fn is_wall(&self, at: Point) -> bool {
        self.clearance(at) == 0
    }

    /// Whether a body centred here touches no wall.
    #[inline]
    pub fn fits(&self, at: Point) -> bool {
        let is_in_the_open = (BORDER + BODY..OPEN_GROUND).contains(&at.x.min(WIDTH - 1 - at.x))
            && (BORDER + BODY..HEIGHT - BORDER - BODY).contains(&at.y);
        is_in_the_open || self.clearance(at) > BODY
    }

    /// A place near a point of the map where a body fits.
    pub fn snap(&self, at: Point) -> Point {
        at.first_in_rings(WIDTH, |near| self.fits(near)).unwrap_or(at)
    }
}

fn in_bands(rows: &[[u8; HALF_WIDTH]]) -> Box<[Band; BANDS]> {
    let bands = rows
        .as_chunks::<BAND_ROWS>()
        .0
        .iter()
        .map(|rows| std::array::from_fn(|x| std::array::from_fn(|y| rows[y][x])));
    bands.collect::<Box<[Band]>>().try_into().expect("the rows fill every band")
}

fn fixed_clearances() -> Vec<[u8; HALF_WIDTH]> {
    let index = |at: Point| at.y as usize * HALF_WIDTH + at.x as usize;
    let mut rows = vec![[0; HALF_WIDTH]; BANDS * BAND_ROWS];
    let table = rows.as_flattened_mut();
    for y in BORDER..HEIGHT - BORDER {
        table[index(point(BORDER, y))..index(point(0, y + 1))].fill(IN_SQUARE - 1);
    }
    for at in SHAPES.into_iter().flat_map(|shape| shape.pixels()) {
        table[index(at)] = 0;
    }
    spread_distances(table, HALF_WIDTH);
    for centre in shapes::spinners() {
        for row in 0..SQUARE_SIDE as u8 {
            let start = index(centre + point(-SQUARE_REACH, i32::from(row) - SQUARE_REACH));
            table[start..start + SQUARE_SIDE].fill(IN_SQUARE + row);
        }
    }
    rows
}

fn square_clearances(frame: usize) -> Vec<u8> {
    let corner = point(SQUARE_REACH, SQUARE_REACH);
    let mut table: Vec<u8> = points_between(Point::ZERO - corner, corner)
        .map(|offset| if shapes::spinner_covers(frame, offset) { 0 } else { SQUARE_CLEARANCE })
        .collect();
    spread_distances(&mut table, SQUARE_SIDE);
    table
}

/// Lowers each entry to its distance from the nearest zero. The sweep from the north-west is run
/// again on the table turned upside down.
fn spread_distances(table: &mut [u8], width: usize) {
    for _ in 0..2 {
        let mut above = vec![IN_SQUARE; width + 2];
        for row in table.chunks_exact_mut(width) {
            for (entry, near) in row.iter_mut().zip(above.windows(3)) {
                *entry = (*entry).min(near[0].min(near[1]).min(near[2]) + 1);
            }
            let mut left = IN_SQUARE;
            for entry in row.iter_mut() {
                left = (*entry).min(left + 1);
                *entry = left;
            }
            above[1..=width].copy_from_slice(row);
        }
        table.reverse();
    }
}
