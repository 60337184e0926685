//! The arena: its floor and walls, the spinners, the gate and the breach.

use std::sync::LazyLock;

use cogcade_sprite::{Canvas, Colour, Image, Point};

use super::{BLIGHT, FLAME, FURY, INK, SHADOW, STEEL, WOOD, at, scatter, turned};
use crate::arena::shapes::{SHAPES, SPIN_FRAMES, SPINNER_RADIUS, Shape};
use crate::arena::{BORDER, HEIGHT, WIDTH, Walls, points_between};
use crate::geometry::{self, Heading, point};

const COURTYARD: Colour = Colour::hex(0x352d2b);
const MIDFIELD: Colour = Colour::hex(0x232733);
const GRAVEYARD: Colour = Colour::hex(0x19221f);
const STONE: Colour = Colour::hex(0x4a5062);
const FLAGSTONE: geometry::Point = point(52, 33);
const SIZE: Point = (WIDTH as f32, HEIGHT as f32);

pub static MAP: LazyLock<Image> = LazyLock::new(|| {
    let mut canvas = Canvas::new(WIDTH as u16, HEIGHT as u16);
    floor(&mut canvas);
    for shape in SHAPES {
        obstacle(&mut canvas, shape, |x| x);
        obstacle(&mut canvas, shape, |x| SIZE.0 - x);
    }
    ramparts(&mut canvas);
    canvas.image()
});

/// Opaque wherever there is floor, with the spinners as they stand on tick 0.
pub static WALKABILITY: LazyLock<Image> = LazyLock::new(|| {
    let walls = Walls::at(0);
    let mut pixels = Vec::with_capacity((WIDTH * HEIGHT) as usize);
    points_between(point(0, 0), point(WIDTH - 1, HEIGHT - 1))
        .for_each(|at| pixels.push(if walls.is_wall(at) { [0; 4] } else { Colour::WHITE.0 }));
    Image::from_rgba(WIDTH as u16, HEIGHT as u16, pixels.as_flattened())
});

/// Flat stones on whole pixels, which paint quickly and compress well.
fn floor(canvas: &mut Canvas) {
    canvas.fill(Colour::hex(0x171920));
    for stone in points_between(point(0, 0), point(WIDTH / FLAGSTONE.x + 1, HEIGHT / FLAGSTONE.y)) {
        let stagger = stone.y % 2 * FLAGSTONE.x / 2;
        let (x, y) = at(point(stone.x * FLAGSTONE.x - stagger, stone.y * FLAGSTONE.y));
        let (width, height) = at(FLAGSTONE - point(1, 1));
        let (luck, whim) = (scatter(stone.x, stone.y), scatter(stone.y + 99, stone.x));
        let eastness = (x / SIZE.0 + 0.1 * (whim - 0.5)).clamp(0.0, 1.0);
        let ground = match eastness {
            ..0.4 => COURTYARD.mix(MIDFIELD, eastness / 0.4),
            _ => MIDFIELD.mix(GRAVEYARD, ((eastness - 0.4) / 0.5).min(1.0)),
        };
        let colour = ground.mix(INK, 0.12 * luck);
        canvas.rect((x, y), (width, height), colour);
        canvas.rect((x, y), (width, 1.0), colour.mix(Colour::WHITE, 0.02));
    }
}

/// `place` turns an x of the west half into one of the half being painted.
fn obstacle(canvas: &mut Canvas, shape: Shape, place: impl Fn(f32) -> f32) {
    let (first, last) = shape.corners();
    let (size, top) = (at(last - first + point(1, 1)), first.y as f32);
    let (x, y) = (place(first.x as f32 + size.0 / 2.0), top + size.1 / 2.0);
    let (left, radius) = (x - size.0 / 2.0, size.0 / 2.0);
    let (stone, lit, dim) = (STONE, STONE.mix(Colour::WHITE, 0.08), STONE.mix(INK, 0.25));
    match shape {
        Shape::Rect { .. } => {
            canvas.rect((left + 4.0, top + 5.0), size, SHADOW).rect((left, top), size, INK);
            canvas.rect((left + 1.0, top + 1.0), (size.0 - 2.0, size.1 - 2.0), dim);
            for course in (1..size.1 as i32 - 4).step_by(12) {
                let depth = (size.1 - 2.0 - course as f32).min(11.0);
                let block = stone.mix(Colour::WHITE, 0.06 + 0.1 * scatter(first.y, course));
                canvas.rect((left + 1.0, top + course as f32), (size.0 - 4.0, depth), block);
            }
        }
        Shape::Diamond { .. } => {
            let tips = |r: f32, (x, y): Point| [(x, y - r), (x + r, y), (x, y + r), (x - r, y)];
            canvas
                .polygon(&tips(radius, (x + 4.0, y + 5.0)), SHADOW)
                .polygon(&tips(radius + 1.0, (x, y)), INK);
            let [north, east, south, west] = tips(radius - 1.0, (x, y));
            canvas.polygon(&[north, east, south, west], stone);
            canvas.polygon(&[west, north, (x, y)], lit).polygon(&[east, south, (x, y)], dim);
            canvas.polygon(&[south, west, (x, y)], stone.mix(INK, 0.15));
        }
        Shape::Disc { .. } => {
            canvas.disc((x + 4.0, y + 5.0), radius, SHADOW).disc((x, y), radius + 0.5, INK);
            canvas.disc((x, y), radius - 1.0, dim).disc((x - 1.0, y - 1.0), radius - 3.0, stone);
            canvas.ring((x, y), radius / 2.0, 2.0, dim);
        }
        Shape::Bar { x0, y0, x1, y1, t } => {
            let ends = |shift: f32| {
                [(x0, y0), (x1, y1)]
                    .map(|(x, y)| (place(x as f32 + 0.5) + shift, y as f32 + 0.5 + shift))
            };
            let thickness = t as f32;
            canvas.line(&ends(4.0), thickness, SHADOW).line(&ends(0.0), thickness + 1.5, INK);
            canvas.line(&ends(0.0), thickness - 1.5, stone).line(&ends(-1.0), 2.5, lit);
        }
        Shape::Spinner { .. } => {
            canvas.disc((x, y), radius + 2.0, SHADOW).ring(
                (x, y),
                radius + 2.0,
                1.5,
                dim.mix(INK, 0.4),
            );
        }
    }
}

fn ramparts(canvas: &mut Canvas) {
    let (thickness, (width, height)) = (BORDER as f32, SIZE);
    canvas.rect((0.0, 0.0), (width, thickness + 5.0), SHADOW);
    for x in (0..WIDTH).step_by(19) {
        let block = STONE.mix(INK, 0.15 + 0.25 * scatter(x, 0));
        for y in [0.0, height - thickness] {
            canvas.rect((x as f32, y), (19.0, thickness), INK);
            canvas.rect((x as f32, y + 1.0), (18.0, thickness - 2.0), block);
        }
    }
    for y in (BORDER..HEIGHT - BORDER).step_by(19) {
        let block = STONE.mix(INK, 0.15 + 0.25 * scatter(0, y));
        for x in [0.0, width - thickness] {
            canvas.rect((x, y as f32), (thickness, 19.0), INK);
            canvas.rect((x + 1.0, y as f32), (thickness - 2.0, 18.0), block);
        }
    }
}

/// A western spinner in one of its frames.
pub fn spinner(frame: usize) -> Image {
    let radius = SPINNER_RADIUS as f32;
    let heading = Heading::EAST.turned(-((frame * 64 / SPIN_FRAMES) as i32));
    let mut canvas = turned(2 * SPINNER_RADIUS as u16 + 4, heading, 1.0);
    let tips = |r: f32| [(r, 0.0), (0.0, r), (-r, 0.0), (0.0, -r)];
    canvas.polygon(&tips(radius + 1.0), INK).polygon(&tips(radius - 1.0), STONE);
    canvas.polygon(&tips(radius - 8.0), STONE.mix(INK, 0.25)).disc((0.0, 0.0), 5.0, STONE).image()
}

/// The widths of the gate's and the breach's pictures, which are centred on their lines.
const GATE_STRIP: u16 = 160;
const STRIP: f32 = 64.0;

/// A barred timber gate, whose east face is the line, with its name on the ground before it.
pub fn gate(is_breached: bool) -> Image {
    const LETTER: f32 = 40.0;
    let mut canvas = Canvas::new(GATE_STRIP, (HEIGHT - 2 * BORDER) as u16);
    let (line, height) = (STRIP / 2.0, (HEIGHT - 2 * BORDER) as f32);
    canvas.origin((f32::from(GATE_STRIP / 2) - line, 0.0), (1.0, 0.0));
    let light = if is_breached { FURY } else { FLAME };
    for (letter, row) in ["G", "A", "T", "E"].into_iter().zip([-2.0, -1.0, 0.0, 1.0]) {
        let corner = (line + 24.0, height / 2.0 + 1.4 * LETTER * row + 0.2 * LETTER);
        canvas.text(letter, corner, LETTER, 6.0, light.alpha(0.8));
    }
    for band in 1..=8 {
        canvas.rect((line, 0.0), (4.0 * band as f32, height), light.alpha(0.035));
    }
    canvas.rect((2.0, 0.0), (line - 2.0, height), INK);
    for y in (0..HEIGHT).step_by(9) {
        canvas.rect((3.0, y as f32), (line - 6.0, 8.0), WOOD.mix(INK, 0.1 + 0.35 * scatter(y, 3)));
    }
    for x in [7.0, 20.0] {
        canvas.rect((x, 0.0), (4.0, height), STEEL.mix(INK, 0.72));
        for y in (8..HEIGHT).step_by(18) {
            canvas.rect((x + 1.0, y as f32), (2.0, 2.0), STEEL);
        }
    }
    canvas.rect((line - 4.0, 0.0), (4.0, height), light);
    for y in (53..HEIGHT).step_by(106).map(|y| y as f32) {
        canvas.rounded((1.0, y - 12.0), (line - 1.0, 24.0), 3.0, INK);
        canvas.rounded((2.5, y - 10.5), (line - 4.0, 21.0), 2.0, STONE.mix(INK, 0.15));
        canvas.glow((line - 10.0, y), 22.0, light).disc(
            (line - 10.0, y),
            3.5,
            light.mix(Colour::WHITE, 0.7),
        );
    }
    canvas.image()
}

/// A glowing crack in the ground, along the line where zombies enter.
pub fn breach() -> Image {
    let (mut canvas, line) = (Canvas::new(STRIP as u16, (HEIGHT - 2 * BORDER) as u16), STRIP / 2.0);
    for band in 1..=8 {
        let reach = 4.0 * band as f32;
        canvas.rect((line - reach, 0.0), (2.0 * reach, SIZE.1), BLIGHT.alpha(0.012));
    }
    let bends = (0..HEIGHT).step_by(17).map(|y| (line + 16.0 * (scatter(y, 5) - 0.5), y as f32));
    let crack: Vec<_> = bends.collect();
    for (index, &(x, y)) in crack.iter().enumerate().step_by(2) {
        let reach = 44.0 * (scatter(index as i32, 8) - 0.5);
        let branch = [(x, y), (x + 0.5 * reach, y + 2.0), (x + reach, y + 11.0)];
        canvas.line(&branch, 3.5, INK).line(&branch, 1.0, BLIGHT.alpha(0.25));
    }
    canvas.line(&crack, 11.0, INK).line(&crack, 5.0, BLIGHT.mix(INK, 0.8));
    canvas.line(&crack, 1.5, BLIGHT.mix(INK, 0.5)).image()
}
