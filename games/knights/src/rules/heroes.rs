//! How heroes move.

use std::hint::select_unpredictable;

use cogcade_engine::{BySeat, Seat};
use wide::f32x4;

use super::battle::Battle;
use super::buttons::Buttons;
use crate::arena::{BODY, WIDTH, Walls};
use crate::config::{Part, Scenario, Team, Tuning};
use crate::geometry::{Axis, Heading, Point, Points, UNITS_PER_PIXEL, point};

/// A knight's top speed on each axis, in units a tick.
pub const MAX_SPEED: i32 = 704;
pub const ACCELERATION: i32 = 76;
/// The 256ths of its speed that a coasting hero keeps each tick.
pub const FRICTION: i32 = 144;
/// A coasting hero slower than this stops.
pub const STOP_SPEED: i32 = 8;
pub const BOUNCE_PERCENT: i32 = 40;
/// In brads a tick.
pub const TURN_RATE: i32 = 5;
/// The furthest that a hero sidesteps to get past a corner.
const LONGEST_SLIDE: i32 = 3;
/// Two heroes this close touch.
const TOUCHING: i32 = 2 * BODY;

#[derive(Clone, Copy, Debug, Default)]
pub struct Hero {
    pub at: Point,
    /// In units a tick.
    pub velocity: Point,
    /// Units of movement that have not yet made a whole pixel.
    pub carry: Point,
    pub aim: Heading,
    pub cooldown: i32,
    pub swing: Option<Swing>,
    pub fallen: bool,
    pub wave_kills: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Swing {
    pub aim: Heading,
    pub ticks_left: i32,
}

impl Hero {
    /// A hero in the lobby, where each team stands two abreast at its own end.
    pub fn joining(scenario: &Scenario, seat: Seat) -> Hero {
        let team = scenario.cast[seat].team;
        let earlier = &scenario.cast.0[..seat.index()];
        let place = earlier.iter().filter(|other| other.team == team).count() as i32;
        let at = team.base() + point(if place % 2 == 0 { -6 } else { 6 }, 36 * (place / 2 - 1));
        let aim = if team == Team::Red { Heading::EAST } else { Heading::WEST };
        Hero { at, aim, ..Hero::default() }
    }

    pub fn starting_point(tuning: &Tuning, seat: Seat) -> Point {
        point(tuning.hero_start_x, Team::Red.base().y + 120 * (seat.index() as i32 - 1))
    }

    pub fn is_ready(&self) -> bool {
        !self.fallen && self.cooldown == 0 && self.swing.is_none()
    }

    #[inline]
    fn accelerate(&mut self, input: Point, part: &Part) {
        for axis in [Axis::X, Axis::Y] {
            let driven = self.velocity[axis] + input[axis] * part.acceleration;
            let slowed = self.velocity[axis] * FRICTION / 256;
            let coasting = select_unpredictable(slowed.abs() < STOP_SPEED, 0, slowed);
            let top = part.top_speed * driven.signum();
            let driven = select_unpredictable(driven.abs() > part.top_speed, top, driven);
            self.velocity[axis] = select_unpredictable(input[axis] == 0, coasting, driven);
        }
        self.carry = self.carry + self.velocity;
    }

    pub fn stop(&mut self) {
        (self.velocity, self.carry) = (Point::ZERO, Point::ZERO);
    }
}

impl Battle {
    /// Moves each living hero that a spinner has turned into.
    #[inline]
    pub fn free_heroes(&mut self, tick: u32) {
        if !Walls::turn_on(tick) {
            return;
        }
        let walls = &Walls::at(tick);
        for seat in Seat::ALL {
            let Hero { at, fallen, .. } = self.heroes[seat];
            if !walls.fits(at) && !fallen {
                let free = at.first_in_rings(WIDTH, |near| self.has_room(seat, near, walls));
                self.heroes[seat].at = free.unwrap_or(at);
                self.heroes[seat].stop();
            }
        }
    }

    /// Moves the heroes one after another.
    #[inline]
    pub(super) fn move_heroes(&mut self, buttons: &BySeat<Buttons>, walls: &Walls) {
        let starts = self.hero_points();
        // No hero has yet gone further than this from where it started.
        let mut strayed = 0;
        for seat in Seat::ALL {
            let (hero, input) = (&mut self.heroes[seat], buttons[seat].direction());
            hero.cooldown = (hero.cooldown - 1).max(0);
            hero.aim = hero.aim.turned(TURN_RATE * buttons[seat].turn());
            if input.is(Point::ZERO) & hero.velocity.is(Point::ZERO) {
                continue;
            }
            hero.accelerate(input, &self.scenario.cast[seat]);

            let (start, velocity, stride) = (hero.at, hero.velocity, hero.carry.to_pixels());
            let reach = stride.span(Point::ZERO);
            let elbow_room = f32x4::splat((TOUCHING + reach + strayed) as f32);
            let crowd = starts.spans(start).simd_le(elbow_room).to_bitmask() & !(1 << seat.index());
            if crowd == 0 && walls.clearance(start) > BODY + reach {
                (hero.at, hero.carry) = (start + stride, hero.carry - stride.to_units());
                strayed = strayed.max(reach);
                continue;
            }
            let lean = |pushed: i32, drifting: i32| {
                if pushed > 0 || pushed == 0 && drifting > 0 { 1 } else { -1 }
            };
            self.shuffle(seat, point(lean(input.x, velocity.x), lean(input.y, velocity.y)), walls);
            strayed = strayed.max(self.heroes[seat].at.span(start));
        }
    }

    /// Spends a hero's carry a pixel at a time, sliding past what is in the way, first to the side
    /// of `lean`.
    #[inline(never)]
    fn shuffle(&mut self, seat: Seat, lean: Point, walls: &Walls) {
        let heroes = self.hero_points();
        self.shuffle_along(Axis::X, seat, lean.y, &heroes, walls);
        self.shuffle_along(Axis::Y, seat, lean.x, &heroes, walls);
    }

    #[inline(always)]
    fn shuffle_along(&mut self, axis: Axis, seat: Seat, lean: i32, heroes: &Points, walls: &Walls) {
        let carry = self.heroes[seat].carry[axis];
        let sign = carry.signum();
        for _ in 0..carry.abs() / UNITS_PER_PIXEL {
            let at = self.heroes[seat].at;
            let mut next = at + axis.offset(sign);
            let (fits, spans) = (walls.fits(next), heroes.spans(next));
            // Heroes that overlap already may still move apart.
            let limit = heroes.spans(at).fast_min(f32x4::splat(TOUCHING as f32));
            let blockers = spans.simd_le(limit).to_bitmask() & !(1 << seat.index());
            if !fits || blockers != 0 {
                let Some(aside) = self.slide(seat, axis, lean, walls) else {
                    self.heroes[seat].carry[axis] = 0;
                    if fits {
                        self.bump(seat, Seat::ALL[blockers.trailing_zeros() as usize], axis);
                    }
                    return;
                };
                next = aside;
            }
            self.heroes[seat].at = next;
            self.heroes[seat].carry[axis] -= sign * UNITS_PER_PIXEL;
        }
    }

    /// Where a sidestep and then one pixel forward would take a blocked hero.
    fn slide(&self, seat: Seat, axis: Axis, lean: i32, walls: &Walls) -> Option<Point> {
        let Hero { at, carry, velocity, .. } = self.heroes[seat];
        let forward = axis.offset(carry[axis].signum());
        let momentum = carry[axis].abs().max(velocity[axis].abs() + UNITS_PER_PIXEL - 1);
        let mut is_open = [true; 2];
        for size in 1..=(momentum / UNITS_PER_PIXEL).min(LONGEST_SLIDE) {
            for (side, is_open) in [lean, -lean].into_iter().zip(&mut is_open) {
                let aside = at + axis.other().offset(side * size);
                *is_open = *is_open && self.has_room(seat, aside, walls);
                if *is_open && self.has_room(seat, aside + forward, walls) {
                    return Some(aside + forward);
                }
            }
        }
        None
    }

    fn bump(&mut self, mover: Seat, blocker: Seat, axis: Axis) {
        let [moving, blocking] = [mover, blocker].map(|seat| self.heroes[seat].velocity[axis]);
        let rebound = (moving - blocking) * BOUNCE_PERCENT / 100;
        self.heroes[mover].velocity[axis] = (moving + blocking - rebound) / 2;
        self.heroes[blocker].velocity[axis] = (moving + blocking + rebound) / 2;
    }

    /// Whether a hero at this point would touch neither a wall nor another living hero.
    fn has_room(&self, seat: Seat, at: Point, walls: &Walls) -> bool {
        let is_apart = |other: &Hero| other.fallen || other.at.span(at) > TOUCHING;
        walls.fits(at) && seat.others().all(|other| is_apart(&self.heroes[other]))
    }
}
