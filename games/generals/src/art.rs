//! The sprites, painted in code: a campaign map by night.

use cogcade_engine::Seat;
use cogcade_sprite::{Canvas, Colour, Image, Point};

use crate::board::Kind;
use crate::team::team;

pub const CELL_PIXELS: u16 = 64;
pub const TINT_LEVELS: usize = 5;
pub const MOUNTAIN_SHAPES: usize = 3;
/// How far down a city or crown its number is centred.
pub const PLINTH_MIDDLE: i32 = 50;
/// Where a coordinate is centred: from its cell's side, and from its top.
pub const RULER_INSET: i32 = 14;
pub const RULER_DROP: i32 = 11;
/// North, west, east and south.
pub const HEADINGS: [Point; 4] = [(0.0, -1.0), (-1.0, 0.0), (1.0, 0.0), (0.0, 1.0)];

const CELL: f32 = CELL_PIXELS as f32;
const MIDDLE: Point = (CELL / 2.0, CELL / 2.0);

const INK: Colour = Colour::hex(0x0c1118);
/// Warm, so that a dim yellow does not turn green.
const EARTH: Colour = Colour::hex(0x200c08);
const GRID: Colour = Colour::hex(0x18222b);
const GROUND: [Colour; 2] = [Colour::hex(0x25343c), Colour::hex(0x223038)];
const GRASS: Colour = Colour::hex(0x33484c);
const ROCK: [Colour; 2] = [Colour::hex(0x7c8a9c), Colour::hex(0x4a5668)];
const SNOW: [Colour; 2] = [Colour::hex(0xf0f5fa), Colour::hex(0xb4c2d6)];
const STONE: Colour = Colour::hex(0xb9b4a6);
const GOLD: Colour = Colour::hex(0xffd75e);
const OLD_GOLD: Colour = Colour::hex(0xd8962a);
const NIGHT: Colour = Colour::hex(0x0d121b);
const CLOUD: Colour = Colour::hex(0x182130);

fn tile() -> Canvas {
    Canvas::new(CELL_PIXELS, CELL_PIXELS)
}

fn colour(seat: Seat) -> Colour {
    Colour::rgb(team(seat).colour)
}

/// A filled shape with a dark edge.
fn inked(canvas: &mut Canvas, corners: &[Point], fill: Colour) {
    canvas.line(&[corners, &corners[..1]].concat(), 3.0, INK).polygon(corners, fill);
}

/// One row of bare ground. It tells nothing about the board.
pub fn floor(columns: usize, row: usize) -> Image {
    const TUFTS: [Point; 5] =
        [(14.0, 20.0), (46.0, 50.0), (48.0, 17.0), (17.0, 49.0), (34.0, 38.0)];
    let mut canvas = Canvas::new(columns as u16 * CELL_PIXELS, CELL_PIXELS);
    canvas.fill(GRID);
    for column in 0..columns {
        canvas.origin((column as f32 * CELL, 0.0), (1.0, 0.0));
        canvas.rect((1.0, 1.0), (CELL - 2.0, CELL - 2.0), GROUND[(column + row) % 2]);
        if let Some(&(x, y)) = TUFTS.get((column * 5 + row * 3 + column * row) % 11) {
            canvas.line(
                &[(x - 4.0, y - 4.0), (x - 1.5, y), (x, y - 6.0), (x + 1.5, y), (x + 4.0, y - 4.0)],
                1.3,
                GRASS,
            );
        }
    }
    canvas.image()
}

/// Owned ground, the brighter the larger its army.
pub fn tint(owner: Seat, level: usize) -> Image {
    const STRENGTHS: [f32; TINT_LEVELS] = [0.42, 0.54, 0.68, 0.82, 0.96];
    let ground = EARTH.mix(colour(owner), STRENGTHS[level]);
    let mut canvas = tile();
    canvas.fill(EARTH.mix(colour(owner), 0.27)).rect((1.0, 1.0), (CELL - 2.0, CELL - 2.0), ground);
    canvas.rect((1.0, 1.0), (CELL - 2.0, 2.0), ground.mix(Colour::WHITE, 0.08)).image()
}

/// The edge of a realm, on those of the [`HEADINGS`] that face somebody else's ground.
pub fn border(owner: Seat, open_sides: [bool; 4]) -> Image {
    let mut canvas = tile();
    let bright = colour(owner).mix(Colour::WHITE, 0.3);
    for (depth, paint) in [(7.0, colour(owner).alpha(0.3)), (4.0, bright), (1.0, INK)] {
        for (heading, _) in HEADINGS.into_iter().zip(open_sides).filter(|(_, is_open)| *is_open) {
            canvas.origin(MIDDLE, heading).rect(
                (MIDDLE.0 - depth, -MIDDLE.1),
                (depth, CELL),
                paint,
            );
        }
    }
    canvas.image()
}

pub fn mountain(shape: usize) -> Image {
    /// The tip and the foot's height of each peak, from the back to the front.
    const RANGES: [&[(Point, f32)]; MOUNTAIN_SHAPES] = [
        &[((44.0, 20.0), 50.0), ((27.0, 9.0), 55.0)],
        &[((19.0, 22.0), 50.0), ((37.0, 10.0), 55.0)],
        &[((32.0, 7.0), 48.0), ((18.0, 29.0), 56.0), ((45.0, 27.0), 57.0)],
    ];
    let mut canvas = tile();
    canvas.rect((1.0, 1.0), (CELL - 2.0, CELL - 2.0), INK.alpha(0.3));
    canvas.ellipse((32.0, 54.0), (29.0, 6.0), INK.alpha(0.5));
    for &(tip @ (x, y), foot) in RANGES[shape] {
        let height = foot - y;
        let at = |across: f32, down: f32| (x + across * height, y + down * height);
        inked(&mut canvas, &[tip, at(0.52, 1.0), at(-0.52, 1.0)], ROCK[0]);
        let ridge = [at(-0.03, 0.36), at(0.1, 0.6), at(0.02, 1.0)];
        canvas.polygon(&[tip, ridge[0], ridge[1], ridge[2], at(0.52, 1.0)], ROCK[1]);
        canvas.polygon(&[tip, at(-0.19, 0.37), at(-0.1, 0.3), ridge[0]], SNOW[0]);
        canvas.polygon(&[tip, ridge[0], at(0.07, 0.29), at(0.2, 0.39)], SNOW[1]);
    }
    canvas.image()
}

/// The dark plate that carries a stronghold's number.
fn plinth(canvas: &mut Canvas, rim: Colour) {
    let (corner, size) = ((7.0, PLINTH_MIDDLE as f32 - 10.0), (CELL - 14.0, 20.0));
    canvas.rounded(corner, size, 7.0, INK).rounded_outline(corner, size, 7.0, 1.5, rim);
}

pub fn city(owner: Option<Seat>) -> Image {
    let wall = owner.map_or(STONE, |seat| colour(seat).mix(Colour::WHITE, 0.78));
    let roof = owner.map_or(ROCK[1], colour);
    let shade = wall.mix(INK, 0.28);
    let mut canvas = tile();
    inked(&mut canvas, &[(16.0, 27.0), (48.0, 27.0), (48.0, 42.0), (16.0, 42.0)], shade);
    for (x, eaves, half) in [(16.0, 23.0, 5.5), (48.0, 23.0, 5.5), (32.0, 17.0, 7.5)] {
        let (left, right) = (x - half, x + half);
        inked(&mut canvas, &[(left, eaves), (right, eaves), (right, 42.0), (left, 42.0)], wall);
        canvas.rect((right - 3.0, eaves), (3.0, 42.0 - eaves), shade);
        let tip = (x, eaves - 1.7 * half);
        inked(
            &mut canvas,
            &[tip, (right + 1.5, eaves), (left - 1.5, eaves)],
            roof.mix(Colour::WHITE, 0.15),
        );
        canvas.polygon(&[tip, (right + 1.5, eaves), (x + 1.0, eaves)], roof.mix(INK, 0.25));
        canvas.rounded((x - 1.5, eaves + 4.0), (3.0, 5.5), 1.5, INK);
    }
    canvas.rounded((28.0, 31.0), (8.0, 14.0), 4.0, INK);
    plinth(&mut canvas, wall.mix(INK, 0.2));
    canvas.image()
}

pub fn crown(owner: Seat) -> Image {
    const TIPS: [Point; 3] = [(12.0, 15.0), (32.0, 8.5), (52.0, 15.0)];
    let mut canvas = tile();
    canvas.glow((32.0, 26.0), 31.0, Colour::WHITE.alpha(0.55));
    let outline =
        [(16.0, 39.0), TIPS[0], (23.5, 24.0), TIPS[1], (40.5, 24.0), TIPS[2], (48.0, 39.0)];
    inked(&mut canvas, &outline, GOLD);
    canvas.polygon(
        &[TIPS[1], (40.5, 24.0), TIPS[2], (48.0, 39.0), (32.0, 39.0)],
        GOLD.mix(OLD_GOLD, 0.4),
    );
    canvas.polygon(&[(15.2, 34.0), (48.8, 34.0), (48.0, 39.0), (16.0, 39.0)], OLD_GOLD);
    for tip in TIPS {
        canvas.disc(tip, 4.2, INK).disc(tip, 2.8, SNOW[0]);
    }
    inked(&mut canvas, &[(32.0, 22.5), (36.0, 28.0), (32.0, 33.5), (28.0, 28.0)], colour(owner));
    plinth(&mut canvas, GOLD);
    canvas.image()
}

/// Covers a cell that has never been seen.
pub fn fog() -> Image {
    let mut canvas = tile();
    canvas.fill(CLOUD).rect((1.0, 1.0), (CELL - 2.0, CELL - 2.0), NIGHT);
    for (x, y) in [(12.0, 24.0), (28.0, 44.0)] {
        canvas.curve([(x, y), (x + 6.0, y - 6.0), (x + 12.0, y)], 2.5, CLOUD);
        canvas.curve([(x + 12.0, y), (x + 18.0, y + 6.0), (x + 24.0, y)], 2.5, CLOUD);
    }
    canvas.image()
}

/// Dims a cell that is only remembered.
pub fn haze() -> Image {
    tile().fill(NIGHT.alpha(0.58)).image()
}

/// Brackets around the cell that a seat is attacking.
pub fn target(seat: Seat) -> Image {
    let mut canvas = tile();
    for (weight, paint) in [(6.5, INK), (3.5, colour(seat).mix(Colour::WHITE, 0.35))] {
        for heading in HEADINGS {
            canvas.origin(MIDDLE, heading).line(
                &[(17.0, 28.0), (28.0, 28.0), (28.0, 17.0)],
                weight,
                paint,
            );
        }
    }
    canvas.image()
}

/// An arrowhead along one of the [`HEADINGS`].
pub fn march(seat: Seat, side: usize) -> Image {
    let mut canvas = Canvas::new(24, 24);
    canvas.origin((12.0, 12.0), HEADINGS[side]);
    let corners = [(7.0, 0.0), (-6.0, 8.5), (-3.0, 0.0), (-6.0, -8.5)];
    inked(&mut canvas, &corners, colour(seat).mix(Colour::WHITE, 0.7));
    canvas.image()
}

/// A move that is still to come, along one of the [`HEADINGS`].
pub fn path(seat: Seat, side: usize) -> Image {
    let mut canvas = Canvas::new(24, 24);
    canvas.origin((12.0, 12.0), HEADINGS[side]);
    for (weight, paint) in [(5.0, INK), (2.4, colour(seat).mix(Colour::WHITE, 0.55))] {
        canvas.line(&[(-2.5, -5.5), (3.0, 0.0), (-2.5, 5.5)], weight, paint);
    }
    canvas.image()
}

/// A column's or a row's number, on a tab that sets it apart from the armies.
pub fn ruler(number: usize) -> Image {
    const HEIGHT: f32 = 10.0;
    const SIZE: Point = (26.0, 18.0);
    let text = number.to_string();
    let width = Canvas::text_width(&text, HEIGHT);
    let left = (SIZE.0 - width) / 2.0;
    let mut canvas = Canvas::new(SIZE.0 as u16, SIZE.1 as u16);
    canvas.rounded((left - 4.0, 0.0), (width + 8.0, SIZE.1), 4.0, INK.alpha(0.8));
    canvas.text(&text, (left, (SIZE.1 - HEIGHT) / 2.0), HEIGHT, 1.7, SNOW[1]).image()
}

/// The sizes in which armies are written.
#[derive(Clone, Copy)]
pub enum Numerals {
    Large,
    Medium,
    Small,
}

impl Numerals {
    /// Stacks that matter stand out, as long as they fit.
    pub fn fitting(army: u32, kind: Kind) -> Numerals {
        match army {
            10..1000 if kind == Kind::Plain => Numerals::Large,
            ..10_000 => Numerals::Medium,
            _ => Numerals::Small,
        }
    }

    fn height(self) -> f32 {
        match self {
            Numerals::Large => 19.0,
            Numerals::Medium => 13.0,
            Numerals::Small => 9.0,
        }
    }

    /// Pixels from one digit to the next.
    pub fn advance(self) -> i32 {
        self.height() as i32
    }
}

pub fn digit(digit: u32, numerals: Numerals) -> Image {
    let (text, height) = (digit.to_string(), numerals.height());
    let (side, weight) = (2.0 * (height * 0.8).ceil(), height / 5.2);
    let corner = ((side - Canvas::text_width(&text, height)) / 2.0, (side - height) / 2.0);
    let mut canvas = Canvas::new(side as u16, side as u16);
    canvas.text(&text, corner, height, weight + 3.0, INK.alpha(0.75));
    canvas.text(&text, corner, height, weight, Colour::WHITE).image()
}
