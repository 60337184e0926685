//! Words and numbers on the board.

use cogcade_sprite::{Canvas, Colour, Image};

use super::{GLASS, PHOSPHOR, STEEL, colour, facing, lit};
use crate::geometry::Side;

pub const DIGIT_WIDTH: i32 = 32;

/// What a number is, which decides its colour.
#[derive(Clone, Copy)]
pub enum Digits {
    Score(Side),
    Clock,
}

/// The size of a canvas for one line of text with this margin all round.
fn size_for(text: &str, height: f32, margin: f32) -> (u16, u16) {
    let fit = |length: f32| (length + 2.0 * margin).ceil() as u16;
    (fit(Canvas::text_width(text, height)), fit(height))
}

/// Text with a soft edge, as a beam draws it.
fn glowing(text: &str, height: f32, ink: Colour) -> Image {
    let weight = 1.0 + height / 11.0;
    let margin = 2.0 * weight;
    let (width, rows) = size_for(text, height, margin);
    Canvas::new(width, rows)
        .text(text, (margin, margin), height, 3.0 * weight, ink.alpha(0.14))
        .text(text, (margin, margin), height, weight, ink)
        .image()
}

/// Text on a dark plate with a coloured rim, written along `baseline`.
fn plate(text: &str, height: f32, margin: f32, side: Side, baseline: Side) -> Image {
    let (width, rows) = size_for(text, height, margin);
    let side_margin = margin / 2.0;
    let (mut canvas, (width, rows)) = facing(baseline, width + margin as u16, rows);
    let (corner, size) = ((1.0, 1.0), (width - 2.0, rows - 2.0));
    canvas
        .rounded(corner, size, margin, GLASS.alpha(0.85))
        .rounded_outline(corner, size, margin, 1.0 + height / 16.0, colour(side))
        .text(
            text,
            (margin + side_margin, margin),
            height,
            height / 6.5,
            lit(side).mix(Colour::WHITE, 0.5),
        )
        .image()
}

pub fn caption(text: &str) -> Image {
    glowing(text, 15.0, GLASS.mix(PHOSPHOR, 0.6))
}

/// A ball's name, to follow it about.
pub fn tag(text: &str) -> Image {
    glowing(text, 18.0, PHOSPHOR)
}

pub fn name(side: Side, is_out: bool) -> Image {
    glowing(side.alias(), 17.0, if is_out { STEEL } else { colour(side) })
}

pub fn digit(digit: u32, of: Digits) -> Image {
    let ink = match of {
        Digits::Score(side) => GLASS.mix(colour(side), 0.75),
        Digits::Clock => GLASS.mix(PHOSPHOR, 0.4),
    };
    glowing(&digit.to_string(), 32.0, ink)
}

/// A stance, to ride behind a bar. It is never upside down.
pub fn chip(side: Side, text: &str) -> Image {
    plate(text, 11.0, 6.0, side, if side == Side::Green { Side::Red } else { side })
}

pub fn bubble(side: Side, text: &str) -> Image {
    plate(text, 15.0, 10.0, side, Side::Red)
}

pub fn banner(side: Side, text: &str) -> Image {
    plate(text, 36.0, 24.0, side, Side::Red)
}
