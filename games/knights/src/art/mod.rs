//! Every picture, painted in code: a torchlit courtyard that gives way to a graveyard in the east.
//! The scenery is dim and grey, so that whatever is bright or coloured is part of the fight.

pub mod effects;
pub mod figures;
pub mod map;

use cogcade_engine::BySeat;
use cogcade_sprite::{Canvas, Colour};

use crate::geometry::{HEADING_LENGTH, Heading, Point};

/// Crimson, gold, sky blue and violet: none of them a zombie's green.
pub const HERO_COLOURS: BySeat<[u8; 3]> =
    BySeat([[240, 78, 82], [255, 196, 61], [72, 186, 255], [200, 132, 255]]);

const INK: Colour = Colour::hex(0x0d0f16);
const SHADOW: Colour = Colour::BLACK.alpha(0.35);
const STEEL: Colour = Colour::hex(0xd9e0ec);
const WOOD: Colour = Colour::hex(0x8a5a30);
const FLAME: Colour = Colour::hex(0xffb648);
const FURY: Colour = Colour::hex(0xff3b30);
const BLIGHT: Colour = Colour::hex(0x8df05a);

fn at(point: Point) -> cogcade_sprite::Point {
    (point.x as f32, point.y as f32)
}

/// A heading as a vector of some length.
fn along(heading: Heading, length: f32) -> cogcade_sprite::Point {
    let ((x, y), scale) = (at(heading.vector()), length / HEADING_LENGTH as f32);
    (x * scale, y * scale)
}

/// A square canvas whose origin is its centre and whose x axis lies along a heading.
fn turned(side: u16, heading: Heading, scale: f32) -> Canvas {
    let (mut canvas, middle) = (Canvas::new(side, side), f32::from(side / 2));
    canvas.origin((middle, middle), along(heading, scale));
    canvas
}

/// A fixed scatter of values from 0 to 1, for texture.
fn scatter(a: i32, b: i32) -> f32 {
    let mixed = (a as u32).wrapping_mul(0x9e37_79b1) ^ (b as u32).wrapping_mul(0x85eb_ca6b);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 22) as f32 / 1024.0
}
