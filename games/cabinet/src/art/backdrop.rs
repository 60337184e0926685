//! The empty arena.

use std::ops::Range;
use std::sync::LazyLock;

use cogcade_sprite::{Colour, Image};

use super::{GLASS, PHOSPHOR, colour, lit};
use crate::geometry::{NEAR_DEPTH, Side};
use crate::scene::{BOARD_PIXELS, PIXEL};

pub const BAND_HEIGHT: u16 = 100;
const SIZE: usize = BOARD_PIXELS as usize;
const DEEP_GLASS: Colour = Colour::hex(0x0B_12_2A);
/// How far each side's colour spills onto the floor, and the width of each of its shades.
const WASH_DEPTH: f32 = 260.0;
const WASH_STEP: usize = 4;
const WALL_WIDTH: usize = 5;
const WALL_GLOW: f32 = 30.0;
/// The depths of the line that a bar runs on.
const RAIL: Range<usize> = (NEAR_DEPTH / PIXEL - 1) as usize..(NEAR_DEPTH / PIXEL + 1) as usize;
const GRID_PITCH: usize = 50;
const SCANLINE_PITCH: usize = 4;

/// The picture in strips from the top, each small enough for one message.
pub static BANDS: LazyLock<Vec<Image>> = LazyLock::new(|| {
    let (floor, band_height) = (floor(), usize::from(BAND_HEIGHT));
    let band = |top: usize| {
        let mut pixels = Vec::with_capacity(SIZE * band_height);
        for y in top..top + band_height {
            pixels.extend((0..SIZE).map(|x| floor(x, y).0));
        }
        Image::from_rgba(BOARD_PIXELS, BAND_HEIGHT, pixels.as_flattened())
    };
    (0..SIZE).step_by(band_height).map(band).collect()
});

/// The floor's colour at each pixel. It changes little along a side, so it compresses well.
fn floor() -> impl Fn(usize, usize) -> Colour {
    let shades = Side::ALL.map(|side| {
        let depths = (0..SIZE / 2).map(|depth| {
            let glass = glass_at(side, depth);
            [glass, glass.mix(PHOSPHOR, 0.05), glass.mix(Colour::BLACK, 0.2)]
        });
        depths.collect::<Vec<_>>()
    });
    move |x, y| {
        let across = if y < SIZE / 2 { (y, Side::Green) } else { (SIZE - 1 - y, Side::Red) };
        let upright = if x < SIZE / 2 { (x, Side::Yellow) } else { (SIZE - 1 - x, Side::Blue) };
        let (depth, side) = if across.0 <= upright.0 { across } else { upright };
        let [plain, grid, scanline] = shades[side.index()][depth];
        if x.is_multiple_of(GRID_PITCH) || y.is_multiple_of(GRID_PITCH) {
            grid
        } else if y.is_multiple_of(SCANLINE_PITCH) {
            scanline
        } else {
            plain
        }
    }
}

fn glass_at(side: Side, depth: usize) -> Colour {
    if depth < WALL_WIDTH {
        return lit(side);
    }
    let stepped = (depth - depth % WASH_STEP) as f32;
    let fade = |reach: f32| (1.0 - stepped / reach).max(0.0);
    let (wash, edge) = (fade(WASH_DEPTH), fade(WALL_GLOW));
    let rail = if RAIL.contains(&depth) { 0.25 } else { 0.0 };
    let glass = DEEP_GLASS.mix(GLASS, fade(SIZE as f32 / 2.0));
    glass.mix(colour(side), 0.17 * wash * wash + 0.4 * edge * edge + rail)
}
