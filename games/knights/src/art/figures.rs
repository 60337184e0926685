//! Heroes, their weapons and zombies, seen from above. Each is drawn facing along its x axis.

use cogcade_sprite::{Canvas, Colour, Image, Point};

use super::{BLIGHT, FURY, INK, SHADOW, STEEL, WOOD, turned};
use crate::config::Role;
use crate::geometry::Heading;

/// The side of a figure's sprite, which programs that read seat frames rely on.
const SIDE: u16 = 72;
const SCALE: f32 = 1.2;
const ZOMBIE_SCALE: f32 = 1.5;
const OUTLINE: f32 = 1.3;
const SKIN: Colour = Colour::hex(0xf2c9a0);
const RAGS: Colour = Colour::hex(0x4fae3c);

fn blob(canvas: &mut Canvas, centre: Point, (rx, ry): Point, colour: Colour) {
    canvas.ellipse(centre, (rx + OUTLINE, ry + OUTLINE), INK).ellipse(centre, (rx, ry), colour);
}

fn limb(canvas: &mut Canvas, joints: &[Point], width: f32, colour: Colour) {
    canvas.line(joints, width + 2.0 * OUTLINE, INK).line(joints, width, colour);
}

pub fn hero(role: Role, colour: Colour, aim: Heading, is_fallen: bool) -> Image {
    let mut canvas = turned(SIDE, aim, SCALE);
    let tint = |colour: Colour| if is_fallen { colour.mix(INK, 0.45) } else { colour };
    if is_fallen {
        canvas.ellipse((-2.0, 2.0), (21.0, 16.0), FURY.mix(INK, 0.45).alpha(0.85));
    } else {
        base(&mut canvas, role, colour);
    }
    match role {
        Role::Knight => knight(&mut canvas, tint(colour), tint(STEEL)),
        Role::Archer => archer(&mut canvas, tint(colour)),
    }
    if is_fallen {
        for rise in [-9.0, 9.0] {
            limb(&mut canvas, &[(-9.0, rise), (9.0, -rise)], 2.5, Colour::WHITE);
        }
    }
    canvas.image()
}

/// A knight stands on a square shield and an archer on an arrowhead, which tells them apart even
/// where the figures are too small to make out.
fn base(canvas: &mut Canvas, role: Role, colour: Colour) {
    let outline: &[Point] = match role {
        Role::Knight => {
            &[(-17.0, -17.0), (17.0, -17.0), (17.0, 17.0), (-17.0, 17.0), (-17.0, -17.0)]
        }
        Role::Archer => &[(26.0, 0.0), (-17.0, 20.0), (-12.0, 0.0), (-17.0, -20.0), (26.0, 0.0)],
    };
    canvas.line(outline, 7.0, INK).line(outline, 4.0, Colour::WHITE).polygon(outline, colour);
}

fn knight(canvas: &mut Canvas, colour: Colour, steel: Colour) {
    let cape = [(-1.0, -9.0), (-14.0, -11.0), (-16.5, 0.0), (-14.0, 11.0), (-1.0, 9.0)];
    canvas.line(&cape, 2.0 * OUTLINE, INK).polygon(&cape, colour.mix(INK, 0.2));
    canvas.line(&[(-14.0, -5.0), (-4.0, 0.0), (-14.0, 5.0)], 1.0, colour.mix(INK, 0.5));
    blob(canvas, (0.0, 0.0), (6.0, 11.0), steel.mix(INK, 0.4));
    for side in [-9.0, 9.0] {
        blob(canvas, (0.5, side), (4.6, 4.0), steel.mix(INK, 0.12));
    }
    limb(canvas, &[(12.5, -3.5), (10.5, -10.0), (4.5, -14.5)], 3.6, colour);
    canvas.disc((10.8, -10.0), 1.7, steel);
    blob(canvas, (1.0, 0.0), (6.2, 5.8), steel);
    canvas.curve([(4.0, -3.6), (7.2, 0.0), (4.0, 3.6)], 1.6, INK);
    canvas.line(&[(1.5, 0.0), (-6.5, 0.0)], 3.2, colour);
}

fn archer(canvas: &mut Canvas, colour: Colour) {
    limb(canvas, &[(-7.0, -6.0), (-11.0, 7.0)], 4.4, WOOD);
    for fletching in [-14.0, -12.0, -10.0] {
        canvas.line(&[(-11.0, 8.0), (fletching, 13.0)], 1.5, Colour::WHITE);
    }
    limb(canvas, &[(1.0, -7.5), (13.0, -1.5)], 3.0, colour.mix(INK, 0.3));
    limb(canvas, &[(0.0, 8.0), (6.0, 5.0)], 3.0, colour.mix(INK, 0.3));
    blob(canvas, (-1.0, 0.0), (5.5, 9.5), colour.mix(INK, 0.35));
    blob(canvas, (3.0, 0.0), (4.2, 4.0), SKIN);
    let hood =
        [(3.5, -5.0), (-2.0, -5.6), (-10.0, 0.0), (-2.0, 5.6), (3.5, 5.0), (4.0, 0.0), (3.5, -5.0)];
    canvas.line(&hood, 2.0 * OUTLINE, INK).polygon(&hood, colour);
    canvas.line(&[(2.0, 0.0), (-7.0, 0.0)], 1.0, colour.mix(Colour::WHITE, 0.5));
}

/// A mace, or a bow with an arrow on the string if it is ready.
pub fn weapon(role: Role, aim: Heading, is_ready: bool) -> Image {
    let mut canvas = turned(SIDE, aim, SCALE);
    match role {
        Role::Knight => {
            let (x, y) = if is_ready { (16.0, 15.0) } else { (22.0, 3.0) };
            limb(&mut canvas, &[(5.0, 10.0), (x, y)], 2.0, WOOD);
            for (dx, dy) in [(6.0, 0.0), (0.0, 6.0), (4.3, 4.3), (4.3, -4.3)] {
                limb(&mut canvas, &[(x - dx, y - dy), (x + dx, y + dy)], 0.9, STEEL);
            }
            canvas.disc((x, y), 4.0, STEEL.mix(INK, 0.25)).disc((x - 0.8, y - 0.8), 2.2, STEEL);
        }
        Role::Archer => {
            let (bow, nock) =
                ([(9.0, -14.0), (23.0, 0.0), (9.0, 14.0)], if is_ready { 5.0 } else { 9.0 });
            canvas.line(&[bow[0], (nock, 0.0), bow[2]], 0.8, Colour::WHITE);
            canvas.curve(bow, 2.2 + 2.0 * OUTLINE, INK).curve(bow, 2.2, WOOD.mix(SKIN, 0.45));
            if is_ready {
                canvas.line(&[(nock, 0.0), (23.0, 0.0)], 1.3, STEEL);
            }
        }
    }
    canvas.image()
}

/// How a zombie looks, apart from its heading.
#[derive(Clone, Copy)]
pub struct Gait {
    pub leads_with_left: bool,
    pub is_wounded: bool,
    pub is_charging: bool,
}

pub fn zombie(heading: Heading, gait: Gait) -> Image {
    let mut canvas = turned(SIDE, heading, ZOMBIE_SCALE);
    let flesh = if gait.is_wounded { BLIGHT.mix(Colour::WHITE, 0.6) } else { BLIGHT };
    canvas.ellipse((0.0, 0.0), (12.0, 13.5), SHADOW);
    if gait.is_charging {
        canvas.glow((0.0, 0.0), 23.0, FURY.alpha(0.9));
    }
    for (side, leads) in [(-1.0, gait.leads_with_left), (1.0, !gait.leads_with_left)] {
        let (reach, heel) = if leads { (16.0, -8.5) } else { (12.5, -4.5) };
        blob(&mut canvas, (heel, 4.0 * side), (3.4, 2.2), RAGS.mix(INK, 0.4));
        limb(&mut canvas, &[(0.0, 8.0 * side), (7.0, 8.6 * side), (reach, 6.0 * side)], 3.0, flesh);
    }
    blob(&mut canvas, (-1.0, 0.0), (4.8, 9.6), RAGS);
    blob(&mut canvas, (2.5, 0.0), (5.6, 5.2), flesh);
    canvas.line(&[(-1.0, -2.5), (1.0, -0.5), (-0.5, 1.5)], 1.0, flesh.mix(INK, 0.55));
    for side in [-2.2, 2.2] {
        canvas.disc((5.6, side), 1.3, if gait.is_charging { FURY } else { INK });
    }
    if gait.is_wounded {
        canvas.disc((-1.5, 6.0), 3.0, FURY.mix(INK, 0.25));
        canvas.line(&[(-1.5, 6.0), (7.0, 13.0)], 1.2, STEEL);
    }
    canvas.image()
}
