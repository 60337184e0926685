//! Arrows, swings, wounds and lettering.

use cogcade_sprite::{Canvas, Colour, Image};

use super::{BLIGHT, FLAME, FURY, INK, STEEL, along, scatter, turned};
use crate::config::Tuning;
use crate::geometry::Heading;

/// A wedge longer or wider than this is drawn cut short.
const LARGEST_WEDGE: f32 = 160.0;
const LETTER_HEIGHT: f32 = 9.0;
/// How far east of the spawn line a pack's badge is centred.
pub const PACK_OFFSET: i32 = 28;

pub fn arrow(colour: Colour, heading: Heading) -> Image {
    let mut canvas = turned(56, heading, 1.0);
    canvas.polygon(&[(-27.0, 0.0), (-4.0, -3.0), (-4.0, 3.0)], colour.alpha(0.55));
    canvas.line(&[(-10.0, 0.0), (7.0, 0.0)], 4.0, INK.alpha(0.7));
    canvas.line(&[(-10.0, 0.0), (7.0, 0.0)], 1.8, Colour::WHITE);
    canvas.line(&[(-12.0, -3.5), (-7.0, 0.0), (-12.0, 3.5)], 2.0, colour);
    canvas.polygon(&[(13.0, 0.0), (5.0, -3.6), (5.0, 3.6)], STEEL).image()
}

/// The ground that a mace sweeps, centred on the knight.
pub fn swing(tuning: &Tuning, colour: Colour, aim: Heading) -> Image {
    let reach = (tuning.knight_reach as f32).min(LARGEST_WEDGE);
    let (forward, aside) = along(Heading(tuning.knight_arc_brads as u8), 1.0);
    let spread = (-aside / forward * reach).min(LARGEST_WEDGE);
    let mut canvas = turned(2 * (reach * reach + spread * spread).sqrt() as u16 + 8, aim, 1.0);
    canvas.polygon(&[(0.0, 0.0), (reach, -spread), (reach, spread)], colour.alpha(0.28));
    for (share, width, opacity) in [(1.0, 4.5, 0.95), (0.8, 2.5, 0.6), (0.62, 1.5, 0.35)] {
        let (x, y) = (0.78 * share * reach, 0.78 * share * spread);
        let streak = colour.mix(Colour::WHITE, 0.7).alpha(opacity);
        canvas.curve([(x, -y), (1.22 * share * reach, 0.0), (x, y)], width, streak);
    }
    canvas.image()
}

/// The burst where a blow lands. `age` runs from 0 to 1.
pub fn spark(colour: Colour, age: f32) -> Image {
    let mut canvas = turned(56, Heading::EAST, 1.0);
    let (radius, fade) = (9.0 + 14.0 * age, 1.0 - 0.8 * age);
    canvas.glow((0.0, 0.0), radius + 4.0, Colour::WHITE.alpha(fade * fade));
    for ray in (10..=u8::MAX).step_by(32).map(Heading) {
        canvas.line(&[along(ray, 0.65 * radius), along(ray, radius)], 2.2, colour.alpha(fade));
    }
    canvas.image()
}

/// What is left of a zombie.
pub fn stain(variety: i32) -> Image {
    let mut canvas = turned(40, Heading((variety * 53) as u8), 1.0);
    let ichor = BLIGHT.mix(INK, 0.65).alpha(0.25);
    canvas.ellipse((0.0, 0.0), (10.0, 7.0), ichor);
    for drop in 0..6 {
        let spot = along(Heading((scatter(variety, drop) * 256.0) as u8), 7.0 + 1.8 * drop as f32);
        canvas.disc(spot, 4.0 - 0.5 * drop as f32, ichor);
    }
    let bone = STEEL.alpha(0.18);
    canvas.line(&[(-4.0, -2.0), (3.0, 3.0)], 1.5, bone).disc((4.0, -3.0), 2.2, bone).image()
}

/// Marks where a hero has been told to stand.
pub fn post(colour: Colour) -> Image {
    let mut canvas = turned(24, Heading::EAST, 1.0);
    canvas.ring((0.0, 0.0), 6.0, 1.4, colour.alpha(0.7));
    for tick in (0..=u8::MAX).step_by(64).map(Heading) {
        canvas.line(&[along(tick, 4.0), along(tick, 10.0)], 1.4, colour.alpha(0.7));
    }
    canvas.image()
}

/// The ground that a pack is about to cross, from the spawn line to the wall.
pub fn lane(length: i32) -> Image {
    let (mut canvas, middle) = (Canvas::new(length as u16, 60), 30.0);
    canvas.fill(FURY.alpha(0.13));
    for x in (20..length - 20).step_by(36).map(|x| x as f32) {
        let chevron = [(x + 12.0, middle - 13.0), (x, middle), (x + 12.0, middle + 13.0)];
        canvas.line(&chevron, 4.0, FURY.alpha(0.35));
    }
    canvas.image()
}

/// The size of a pack that has been announced: amber at first, and red within a turn of entering.
pub fn pack(size: u32, is_near: bool) -> Image {
    const HEIGHT: f32 = 17.0;
    let (mut canvas, text) = (turned(48, Heading::EAST, 1.0), size.to_string());
    let (paper, ink) = if is_near { (FURY, Colour::WHITE) } else { (INK, FLAME) };
    canvas.disc((0.0, 0.0), 21.0, ink).disc((0.0, 0.0), 18.5, paper);
    let corner = (-Canvas::text_width(&text, HEIGHT) / 2.0, -HEIGHT / 2.0);
    canvas.text(&text, corner, HEIGHT, 3.0, ink).image()
}

pub fn health(colour: Colour) -> Image {
    Canvas::new(20, 4).fill(INK).rect((1.0, 1.0), (18.0, 2.0), colour).image()
}

pub fn name_tag(text: &str, colour: Colour) -> Image {
    plaque(text, INK, colour.mix(Colour::WHITE, 0.2)).image()
}

pub fn speech(text: &str, colour: Colour) -> Image {
    let paper = colour.mix(Colour::WHITE, 0.75);
    let (mut canvas, middle) = (plaque(text, INK, paper), plaque_width(text) / 2.0);
    canvas.polygon(&[(middle - 4.0, 14.0), (middle + 4.0, 14.0), (middle, 19.0)], paper).image()
}

fn plaque_width(text: &str) -> f32 {
    (Canvas::text_width(text, LETTER_HEIGHT) + 10.0).round()
}

/// One line of text on a rounded card, with room below for a tail.
fn plaque(text: &str, ink: Colour, paper: Colour) -> Canvas {
    let width = plaque_width(text);
    let mut canvas = Canvas::new(width as u16, 20);
    canvas.rounded((0.0, 0.0), (width, 15.0), 5.0, paper).text(
        text,
        (5.0, 3.0),
        LETTER_HEIGHT,
        1.7,
        ink,
    );
    canvas
}
