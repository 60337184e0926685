//! The look of the game: a vector display's glowing lines on dark glass. Sizes are in pixels.

mod backdrop;
mod lettering;

pub use backdrop::{BAND_HEIGHT, BANDS};
use cogcade_sprite::{Canvas, Colour, Image, Point};
pub use lettering::{DIGIT_WIDTH, Digits, banner, bubble, caption, chip, digit, name, tag};

use crate::geometry::{Axis, Side};

const GLASS: Colour = Colour::hex(0x05_07_12);
const PHOSPHOR: Colour = Colour::hex(0xBF_E6_FF);
const STEEL: Colour = Colour::hex(0x56_5E_72);
const FLAME: Colour = Colour::hex(0xFF_8A_1E);
/// How far a glow reaches beyond a bar.
const BAR_GLOW: u16 = 18;

fn colour(side: Side) -> Colour {
    Colour::rgb(side.colour())
}

/// The side's colour as a lit line shows it.
fn lit(side: Side) -> Colour {
    colour(side).mix(Colour::WHITE, 0.3)
}

/// A canvas that lies along a side, to be painted as if for RED: x runs along, and y toward the
/// edge of the arena. The size is the one to paint in.
fn facing(side: Side, length: u16, thickness: u16) -> (Canvas, Point) {
    let mut canvas = match side.depth_axis() {
        Axis::Y => Canvas::new(length, thickness),
        Axis::X => Canvas::new(thickness, length),
    };
    let (length, thickness) = (f32::from(length), f32::from(thickness));
    match side {
        Side::Red => &mut canvas,
        Side::Blue => canvas.origin((0.0, length), (0.0, -1.0)),
        Side::Green => canvas.origin((length, thickness), (-1.0, 0.0)),
        Side::Yellow => canvas.origin((thickness, 0.0), (0.0, 1.0)),
    };
    (canvas, (length, thickness))
}

/// A square canvas, and its middle.
fn square(size: u16) -> (Canvas, f32) {
    (Canvas::new(size, size), f32::from(size) / 2.0)
}

pub fn mouth(side: Side, length: u16, thickness: u16) -> Image {
    const POST: f32 = 6.0;
    const CHEVRON_PITCH: f32 = 30.0;
    let (mut canvas, (width, height)) = facing(side, length, thickness);
    for row in (0..thickness).map(f32::from) {
        let recess = (row + 1.0) / height;
        canvas.rect(
            (0.0, row),
            (width, 1.0),
            colour(side).mix(Colour::BLACK, 0.62 + 0.38 * recess),
        );
    }
    let chevrons = (width / CHEVRON_PITCH) as i16 - 1;
    for nth in 0..chevrons {
        let x = width / 2.0 + (f32::from(nth) - f32::from(chevrons - 1) / 2.0) * CHEVRON_PITCH;
        canvas.line(&[(x - 6.0, 9.0), (x, 15.0), (x + 6.0, 9.0)], 2.5, lit(side));
    }
    for left in [0.0, width - POST] {
        canvas.rounded((left, 0.0), (POST, height + POST), 3.0, lit(side).mix(Colour::WHITE, 0.5));
    }
    canvas.image()
}

/// The plate over the mouth of a cabinet that is out.
pub fn weld(side: Side, length: u16, thickness: u16) -> Image {
    const STRIPE: u16 = 14;
    let (mut canvas, (width, height)) = facing(side, length, thickness);
    canvas.fill(GLASS.mix(STEEL, 0.35));
    let (stripe, paint) = (f32::from(STRIPE), STEEL.mix(colour(side), 0.25));
    for x in (0..length + thickness).step_by(2 * usize::from(STRIPE)).map(f32::from) {
        let foot = x - height;
        canvas.polygon(
            &[(x, 0.0), (x + stripe, 0.0), (foot + stripe, height), (foot, height)],
            paint,
        );
    }
    canvas.rounded_outline(
        (1.5, 1.5),
        (width - 3.0, height + 3.0),
        2.0,
        3.0,
        STEEL.mix(PHOSPHOR, 0.4),
    );
    for x in [10.0, width - 10.0] {
        canvas.disc((x, height / 2.0), 4.5, GLASS).disc((x, height / 2.0), 3.0, PHOSPHOR);
    }
    canvas.image()
}

pub fn brick(side: Side, length: u16, thickness: u16) -> Image {
    let (mut canvas, (width, height)) = facing(side, length, thickness);
    canvas
        .rounded((1.0, 1.0), (width - 2.0, height - 2.0), 4.0, colour(side).alpha(0.55))
        .rounded_outline((1.0, 1.0), (width - 2.0, height - 2.0), 4.0, 2.0, lit(side))
        .line(&[(7.0, 6.5), (width - 7.0, 6.5)], 2.0, Colour::WHITE.alpha(0.35))
        .image()
}

pub fn bar(side: Side, length: u16, thickness: u16) -> Image {
    let (mut canvas, (width, height)) = facing(side, length, thickness);
    let core = [(9.0, height / 2.0), (width - 9.0, height / 2.0)];
    canvas
        .rounded((0.0, 0.0), (width, height), 6.0, colour(side))
        .line(&core, 10.0, lit(side))
        .line(&core, 4.0, lit(side).mix(Colour::WHITE, 0.85))
        .image()
}

pub fn bar_glow(side: Side, length: u16, thickness: u16) -> Image {
    let (mut canvas, (width, height)) =
        facing(side, length + 2 * BAR_GLOW, thickness + 2 * BAR_GLOW);
    for inset in (0..BAR_GLOW).step_by(2).map(f32::from) {
        let size = (width - 2.0 * inset, height - 2.0 * inset);
        canvas.rounded(
            (inset, inset),
            size,
            size.1 / 2.0,
            colour(side).alpha(0.015 + 0.006 * inset),
        );
    }
    canvas.image()
}

pub fn ball(size: u16) -> Image {
    let side = f32::from(size);
    Canvas::new(size, size)
        .rounded((0.0, 0.0), (side, side), 8.0, PHOSPHOR)
        .rounded((2.0, 2.0), (side - 4.0, side - 4.0), 7.0, Colour::WHITE)
        .image()
}

/// The light around a ball, in the colour of whoever would score with it.
pub fn halo(last_touch: Option<Side>) -> Image {
    let (mut canvas, middle) = square(104);
    canvas.glow((middle, middle), middle, last_touch.map_or(PHOSPHOR.alpha(0.6), colour)).image()
}

/// The blaze around a fireball.
pub fn fire() -> Image {
    let (mut canvas, middle) = square(120);
    let centre = (middle, middle);
    canvas.glow(centre, middle, FLAME).disc(centre, 22.0, FLAME).ring(centre, 29.0, 3.0, FLAME);
    canvas.image()
}

/// A cabinet's charges, as a row of cells that turn to flame when they are all lit.
pub fn meter(side: Side, charge: u32, full: u32) -> Image {
    const PITCH: u16 = 30;
    let (mut canvas, (_, height)) = facing(side, PITCH * full as u16, 16);
    let ink = if charge == full { FLAME } else { lit(side) };
    for cell in 0..full {
        let corner = (f32::from(PITCH) * cell as f32 + 3.0, 1.0);
        let size = (f32::from(PITCH) - 6.0, height - 2.0);
        if cell < charge {
            canvas.rounded(corner, size, 4.0, ink);
        } else {
            canvas.rounded_outline(corner, size, 4.0, 1.5, colour(side).alpha(0.5));
        }
    }
    canvas.image()
}

/// The afterglow of a ball of this size, `age` ticks later.
pub fn trail(size: u16, age: usize) -> Image {
    let fade = 1.0 - 0.13 * age as f32;
    let (mut canvas, middle) = square(size);
    let (corner, side) = (middle * (1.0 - fade), 2.0 * middle * fade);
    canvas.rounded((corner, corner), (side, side), 8.0, PHOSPHOR.alpha(0.5 * fade * fade)).image()
}

/// The ring around the clock, with a pointer toward each side.
pub fn dial() -> Image {
    const RADIUS: f32 = 70.0;
    let (mut canvas, middle) = square(184);
    canvas.ring((middle, middle), RADIUS, 2.0, PHOSPHOR.alpha(0.22));
    for side in Side::ALL {
        let along = side.along_unit();
        let pointer = [(-8.0, RADIUS + 8.0), (8.0, RADIUS + 8.0), (0.0, RADIUS + 20.0)];
        canvas.origin((middle, middle), (along.x as f32, along.y as f32));
        canvas.polygon(&pointer, colour(side).alpha(0.7));
    }
    canvas.image()
}

pub fn ray_dash(side: Side) -> Image {
    let (mut canvas, middle) = square(14);
    let centre = (middle, middle);
    canvas
        .glow(centre, middle, colour(side).alpha(0.8))
        .disc(centre, 2.2, lit(side).alpha(0.9))
        .image()
}

/// A life that a cabinet has, or has lost.
pub fn pip(side: Side, is_kept: bool) -> Image {
    let (mut canvas, middle) = square(18);
    match is_kept {
        true => canvas.glow((middle, middle), middle, colour(side)).disc(
            (middle, middle),
            5.5,
            lit(side),
        ),
        false => canvas.ring((middle, middle), 4.5, 1.5, colour(side).alpha(0.5)),
    };
    canvas.image()
}

/// The flare in a mouth that has just taken a ball.
pub fn burst(side: Side) -> Image {
    let (mut canvas, middle) = square(360);
    let centre = (middle, middle);
    canvas.glow(centre, middle, lit(side)).glow(centre, middle / 2.0, Colour::WHITE).image()
}

/// A strip of the border that flares when a life is lost, brightest in its middle.
pub fn flash(side: Side, length: u16, thickness: u16) -> Image {
    // Straight to pixels, since it is large and first needed in the middle of play.
    let fade = (0..thickness).map(|depth| {
        let from_edge = (depth + 1).min(thickness - depth);
        PHOSPHOR.alpha(0.88 * f32::from(from_edge) / f32::from(thickness)).0
    });
    match side.depth_axis() {
        Axis::Y => {
            let rows: Vec<_> = fade.map(|pixel| pixel.repeat(length.into())).collect();
            Image::from_rgba(length, thickness, &rows.concat())
        }
        Axis::X => {
            let row: Vec<_> = fade.flatten().collect();
            Image::from_rgba(thickness, length, &row.repeat(length.into()))
        }
    }
}
