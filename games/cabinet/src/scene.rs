//! The board as sprites. Programs read its labels, ids and boxes; the pictures come from `art`.

use cogcade_engine::Audience;
use cogcade_engine::info::TICKS_PER_SECOND;
use cogcade_sprite::{Image, Scene};

use crate::art::{self, Digits};
use crate::geometry::{
    ARENA, BALL_HALF, BRICK_COLUMNS, BRICK_ROWS, FACE_DEPTH, FAR_DEPTH, MIDDLE, NEAR_DEPTH, Point,
    Side, Span, brick_column,
};
use crate::order::Given;
use crate::rules::{Cabinet, FULL_CHARGE, MOST_LIVES, POINT, TRAIL_LENGTH, bar_depth};

/// The length of one pixel.
pub const PIXEL: i32 = 1000;
pub const BOARD_PIXELS: u16 = (ARENA / PIXEL) as u16;

const MOUTH_DEPTH: i32 = 26 * PIXEL;
/// Pixels between the edge of the board and the text in its corners.
const MARGIN: i32 = 28;
const FLASH_THICKNESS: u16 = 56;
const FLASH_TICKS: u32 = 5;
const TAUNT_TICKS: u32 = 60;
const MOST_BUBBLES: usize = 3;
/// Pixels between the middles of a ball and its name.
const TAG_GAP: i32 = 30;
const RAY_DASHES: i32 = 14;
/// Between the bricks and the bar.
const CHIP_DEPTH: i32 = 118 * PIXEL;
/// Between the mouth and the bar.
const METER_DEPTH: i32 = 52 * PIXEL;
const TALLY_DEPTH: i32 = 245 * PIXEL;
/// The most digits of a number on the floor.
const MOST_DIGITS: u16 = 8;

/// The first sprite id, the first object id and the z of one kind of thing.
#[derive(Clone, Copy)]
struct Kind {
    sprite: u16,
    object: u16,
    z: i16,
}

const fn kind(sprite: u16, object: u16, z: i16) -> Kind {
    Kind { sprite, object, z }
}

const BAND: Kind = kind(30, 40, i16::MIN);
const MOUTH: Kind = kind(120, 130, -30_000);
const WELD: Kind = Kind { sprite: 124, ..MOUTH };
const BRICK: Kind = kind(140, 200, -20_000);
const BAR: Kind = kind(340, 400, -10_000);
const BALL: Kind = kind(420, 500, 4000);
const TRAIL: Kind = kind(421, 501, 3000);
const RAY: Kind = kind(460, 700, 5000);
const FLASH: Kind = kind(470, 1000, 9000);
const ROM_NAME: Kind = kind(2000, 1300, 8000);
const CHIP: Kind = kind(2001, 1100, 8000);
const BUBBLE: Kind = kind(2005, 1200, 8500);
const TAG: Kind = kind(2010, 1400, 8200);
const FIRE: Kind = kind(2020, 1410, 3500);
const METER: Kind = kind(2030, 1420, -29_000);
// The rest is ornament, which seats are spared.
const BAR_GLOW: Kind = kind(3000, 3000, -11_000);
const HALO: Kind = kind(3010, 3010, -12_000);
const BURST: Kind = kind(3015, 3015, 8900);
const NAME: Kind = kind(3020, 3020, -31_000);
const PIP: Kind = kind(3030, 3030, -31_000);
const DIGIT: Kind = kind(3100, 3100, -31_000);
const DIAL: Kind = kind(3190, 3190, -32_000);
const BANNER: Kind = kind(3200, 3200, 9500);

fn pixels(at: Point) -> Point {
    Point { x: at.x / PIXEL, y: at.y / PIXEL }
}

fn extent(span: Span) -> u16 {
    ((span.high - span.low) / PIXEL) as u16
}

/// Something to show: which of its kind's sprites and objects it is, and how that sprite is made.
struct Piece<L, P> {
    kind: Kind,
    look: usize,
    copy: usize,
    label: L,
    paint: P,
}

impl Kind {
    fn piece<L, P: FnOnce() -> Image>(
        self,
        look: usize,
        copy: usize,
        label: L,
        paint: P,
    ) -> Piece<L, P> {
        Piece { kind: self, look, copy, label, paint }
    }
}

impl<L: std::fmt::Display, P: FnOnce() -> Image> Piece<L, P> {
    /// `corner` gives the top left corner for a sprite of that size.
    fn put(self, scene: &mut Scene, corner: impl FnOnce(Point) -> Point) {
        let sprite = scene.sprite(self.kind.sprite + self.look as u16, self.label, self.paint);
        let Point { x, y } = corner(Point { x: sprite.width.into(), y: sprite.height.into() });
        scene.place(self.kind.object + self.copy as u16, sprite, x, y, self.kind.z);
    }

    /// By a pixel.
    fn centred(self, scene: &mut Scene, at: Point) {
        self.put(scene, |size| at - Point { x: size.x / 2, y: size.y / 2 });
    }

    /// Over a box in a side's frame.
    fn over(self, scene: &mut Scene, side: Side, along: Span, depth: Span) {
        let (a, b) = (side.world(along.low, depth.low), side.world(along.high, depth.high));
        self.put(scene, |_| pixels(Point { x: a.x.min(b.x), y: a.y.min(b.y) }));
    }
}

impl Cabinet {
    /// What cabinets have lately said, and the last tick on which each is shown.
    pub(crate) fn taunts(&self) -> impl Iterator<Item = (Side, &Given, u32)> {
        Side::ALL.into_iter().filter_map(|side| {
            let given = self.orders[side].as_ref().filter(|given| !given.order.say.is_empty())?;
            let until = given.tick + TAUNT_TICKS;
            (self.board.tick <= until).then_some((side, given, until))
        })
    }

    fn has_just_conceded(&self, side: Side) -> bool {
        self.board.defenders[side].conceded_at.is_some_and(|at| self.board.tick - at <= FLASH_TICKS)
    }

    pub(crate) fn draw_scene(&self, audience: Audience, scene: &mut Scene) {
        let has_ornament = !matches!(audience, Audience::Seat(_));
        scene.viewport(BOARD_PIXELS, BOARD_PIXELS);
        self.draw_arena(scene);
        for side in Side::ALL {
            self.draw_cabinet(scene, side, has_ornament);
        }
        self.draw_balls(scene, has_ornament);
        if has_ornament {
            self.draw_tallies(scene);
        }
        if audience == Audience::Spectator && self.ending.is_none() {
            self.draw_orders(scene);
        }
    }

    fn draw_arena(&self, scene: &mut Scene) {
        for (band, image) in art::BANDS.iter().enumerate() {
            let corner = Point { x: 0, y: band as i32 * i32::from(art::BAND_HEIGHT) };
            BAND.piece(band, band, format_args!("board band {band}"), || image.clone())
                .put(scene, |_| corner);
        }

        let name = self.config.rom.name().to_ascii_uppercase();
        let bottom_left = |size: Point| Point { x: MARGIN, y: ARENA / PIXEL - MARGIN - size.y };
        ROM_NAME.piece(0, 0, &name, || art::caption(&name)).put(scene, bottom_left);

        if Side::ALL.into_iter().any(|side| self.has_just_conceded(side)) {
            for side in Side::ALL {
                let paint = || art::flash(side, BOARD_PIXELS, FLASH_THICKNESS);
                let piece = FLASH.piece(side.index() % 2, side.index(), "concede flash", paint);
                piece.centred(scene, pixels(side.world(0, 0)));
            }
        }
    }

    fn draw_cabinet(&self, scene: &mut Scene, side: Side, has_ornament: bool) {
        let (physics, it, k) = (&self.board.physics, &self.board.defenders[side], side.index());
        let (along, depth) = (Span::around(0, physics.mouth_half), Span::new(0, MOUTH_DEPTH));
        if has_ornament && self.has_just_conceded(side) {
            BURST.piece(k, k, "glow", || art::burst(side)).centred(scene, pixels(side.world(0, 0)));
        }
        if it.is_out() {
            let paint = || art::weld(side, extent(along), extent(depth));
            return WELD
                .piece(k, k, format_args!("welded {side}"), paint)
                .over(scene, side, along, depth);
        }
        let paint = || art::mouth(side, extent(along), extent(depth));
        MOUTH.piece(k, k, format_args!("mouth {side}"), paint).over(scene, side, along, depth);

        for (row, depth) in BRICK_ROWS.into_iter().enumerate() {
            for column in (0..BRICK_COLUMNS).filter(|&column| it.bricks.stands(row, column)) {
                let copy = (k * BRICK_ROWS.len() + row) * BRICK_COLUMNS + column;
                let along = brick_column(column);
                let paint = || art::brick(side, extent(along), extent(depth));
                BRICK
                    .piece(k, copy, format_args!("brick {side}"), paint)
                    .over(scene, side, along, depth);
            }
        }

        if physics.has_charges() {
            let look = k * (1 + FULL_CHARGE as usize) + it.charge as usize;
            let paint = || art::meter(side, it.charge, FULL_CHARGE);
            METER
                .piece(look, k, format_args!("charge {side} {}", it.charge), paint)
                .centred(scene, pixels(side.world(0, METER_DEPTH)));
        }

        let near = (it.near, physics.near_half, NEAR_DEPTH, "");
        let far = physics.has_far_bar.then_some((it.far, physics.far_half, FAR_DEPTH, " far"));
        for (nth, (bar, half, line, suffix)) in (2 * k..).zip([near].into_iter().chain(far)) {
            let (along, depth) = (Span::around(bar.along, half), bar_depth(line));
            let paint = || art::bar(side, extent(along), extent(depth));
            BAR.piece(nth, nth, format_args!("paddle {side}{suffix}"), paint)
                .over(scene, side, along, depth);
            if has_ornament {
                let paint = || art::bar_glow(side, extent(along), extent(depth));
                BAR_GLOW
                    .piece(nth, nth, "glow", paint)
                    .centred(scene, pixels(side.world(bar.along, line)));
            }
        }
    }

    fn draw_balls(&self, scene: &mut Scene, has_ornament: bool) {
        let size = extent(Span::around(0, BALL_HALF));
        let in_play =
            self.board.each_ball().filter(|(_, it)| it.is_live() || it.holder().is_some());
        for (id, ball) in in_play {
            let first = id.index() * (1 + TRAIL_LENGTH);
            BALL.piece(0, first, "ball", || art::ball(size)).centred(scene, pixels(ball.at));
            // It goes on the side nearer the middle, so that it never leaves the board.
            let offset = Point { x: 0, y: if ball.at.y > MIDDLE { -TAG_GAP } else { TAG_GAP } };
            TAG.piece(id.index(), id.index(), format_args!("tag {id}"), || art::tag(id.name()))
                .centred(scene, pixels(ball.at) + offset);
            if ball.is_fireball {
                FIRE.piece(0, id.index(), "fire", art::fire).centred(scene, pixels(ball.at));
            }
            for (age, at) in ball.trail.newest_first().enumerate() {
                let kind = Kind { z: TRAIL.z - age as i16, ..TRAIL };
                let paint = || art::trail(size, age);
                kind.piece(age, first + age, format_args!("trail {age}"), paint)
                    .centred(scene, pixels(at));
            }
            if has_ornament {
                let look = ball.last_touch.map_or(Side::ALL.len(), Side::index);
                let halo = HALO.piece(look, id.index(), "glow", || art::halo(ball.last_touch));
                halo.centred(scene, pixels(ball.at));
            }
        }
    }

    /// Each cabinet's name, score and lives on the floor, and the clock or the winner in the middle.
    fn draw_tallies(&self, scene: &mut Scene) {
        const LINE: Point = Point { x: 0, y: 38 };
        const PIP_PITCH: i32 = 18;
        const PIPS_IN_ROW: i32 = 6;
        for side in Side::ALL {
            let (it, k) = (&self.board.defenders[side], side.index());
            let at = pixels(side.world(0, TALLY_DEPTH));
            let paint = || art::name(side, it.is_out());
            NAME.piece(2 * k + usize::from(it.is_out()), k, "name", paint)
                .centred(scene, at - LINE);
            draw_number(scene, (self.score(side) / POINT) as u32, Digits::Score(side), at);
            let lives = self.config.starting_lives.cast_signed();
            for life in 0..lives {
                let is_kept = life.cast_unsigned() < it.lives;
                let x = PIP_PITCH * (2 * (life % PIPS_IN_ROW) + 1 - lives.min(PIPS_IN_ROW)) / 2;
                let offset = Point { x, y: PIP_PITCH * (life / PIPS_IN_ROW) };
                let copy = k * MOST_LIVES + life as usize;
                let pip = PIP
                    .piece(2 * k + usize::from(is_kept), copy, "life", || art::pip(side, is_kept));
                pip.centred(scene, at + LINE + offset);
            }
        }
        let centre = pixels(Point::CENTRE);
        DIAL.piece(0, 0, "dial", art::dial).centred(scene, centre);
        match self.ending {
            Some(ending) => {
                let text = format!("{} WINS", ending.winner);
                BANNER
                    .piece(0, 0, &text, || art::banner(ending.winner, &text))
                    .centred(scene, centre);
            }
            None => draw_number(
                scene,
                self.ticks_left().div_ceil(TICKS_PER_SECOND),
                Digits::Clock,
                centre,
            ),
        }
    }

    /// What the cabinets have ordered and said, which only spectators may see.
    fn draw_orders(&self, scene: &mut Scene) {
        for (seat, &side) in self.seating.iter().filter(|&(_, &side)| !self.board.is_out(side)) {
            let Some(stance) = self.stance(side) else { continue };
            let along = self.board.defenders[side].near.along;
            let victim = stance.victim().filter(|&victim| !self.board.is_out(victim));
            let mut text = stance.mode.name().to_ascii_uppercase();
            if let Some(victim) = victim {
                text = format!("{text}->{victim}");
                let from = pixels(side.world(along, FACE_DEPTH));
                let reach = pixels(victim.world(0, 0)) - from;
                for dash in 0..RAY_DASHES {
                    let far = reach.times(dash + 1);
                    let at =
                        from + Point { x: far.x / (RAY_DASHES + 1), y: far.y / (RAY_DASHES + 1) };
                    let copy = seat.index() * RAY_DASHES as usize + dash as usize;
                    RAY.piece(side.index(), copy, format_args!("ray {side}"), || {
                        art::ray_dash(side)
                    })
                    .centred(scene, at);
                }
            }
            let chip = CHIP.piece(side.index(), seat.index(), &text, || art::chip(side, &text));
            chip.centred(scene, pixels(side.world(along, CHIP_DEPTH)));
        }

        const BUBBLE_PITCH: i32 = 40;
        for (slot, (side, given, _)) in self.taunts().take(MOST_BUBBLES).enumerate() {
            let text = format!("{side}: {}", given.order.say);
            let bubble = BUBBLE.piece(side.index(), slot, &text, || art::bubble(side, &text));
            bubble.put(scene, |_| Point { x: MARGIN, y: MARGIN + BUBBLE_PITCH * slot as i32 });
        }
    }
}

/// Each digit is a sprite of its own, so that a changing number paints nothing.
fn draw_number(scene: &mut Scene, number: u32, of: Digits, at: Point) {
    const BASE: u32 = 10;
    let set = match of {
        Digits::Score(side) => side.index(),
        Digits::Clock => Side::ALL.len(),
    };
    let last_place = number.max(1).ilog10();
    for place in 0..=last_place {
        let digit = number / BASE.pow(place) % BASE;
        let look = set * BASE as usize + digit as usize;
        let copy = set * usize::from(MOST_DIGITS) + place as usize;
        let x = art::DIGIT_WIDTH * (last_place.cast_signed() - 2 * place.cast_signed()) / 2;
        DIGIT
            .piece(look, copy, "digit", || art::digit(digit, of))
            .centred(scene, at + Point { x, y: 0 });
    }
}
