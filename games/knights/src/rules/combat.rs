//! Maces and arrows.

use cogcade_engine::{BySeat, Seat};

use super::battle::{Battle, Incident};
use super::buttons::Buttons;
use super::heroes::Swing;
use crate::arena::Walls;
use crate::config::{Role, Tuning};
use crate::geometry::{HEADING_LENGTH, Heading, Point};

/// A new arrow beyond this many replaces the oldest.
const MOST_ARROWS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Arrow {
    pub units: Point,
    pub velocity: Point,
    pub owner: Seat,
    pub ticks_left: i32,
    /// How many attacks its owner had made before it, which tells arrows apart in a picture.
    pub serial: u32,
}

/// Whether a mace swung at `aim` covers the point at this offset from the knight. The wedge is a
/// triangle, so its corners lie beyond the knight's reach.
#[inline]
pub fn in_wedge(tuning: &Tuning, aim: Heading, offset: Point) -> bool {
    let (along, edge) = (aim.vector(), Heading(tuning.knight_arc_brads as u8).vector());
    let forward = offset.x * along.x + offset.y * along.y;
    let aside = (offset.x * along.y - offset.y * along.x).abs();
    (1..=HEADING_LENGTH * tuning.knight_reach).contains(&forward)
        && i64::from(aside) * i64::from(edge.x) <= i64::from(forward) * i64::from(-edge.y)
}

/// A little more than the distance to the wedge's corners.
pub fn wedge_reach(tuning: &Tuning) -> i32 {
    let corner =
        HEADING_LENGTH * tuning.knight_reach / Heading(tuning.knight_arc_brads as u8).vector().x;
    // Headings are rounded, so they are not all quite the same length.
    corner + corner / 100 + 1
}

impl Battle {
    pub(super) fn begin_attacks(&mut self, buttons: &BySeat<Buttons>) {
        for seat in Seat::ALL {
            if buttons[seat].attacks() && self.heroes[seat].is_ready() {
                self.begin_attack(seat);
            }
        }
    }

    fn begin_attack(&mut self, seat: Seat) {
        let (tuning, hero) = (&self.scenario.tuning, &mut self.heroes[seat]);
        match self.scenario.cast[seat].role() {
            Role::Knight => {
                hero.swing = Some(Swing { aim: hero.aim, ticks_left: tuning.swing_ticks });
                hero.cooldown = tuning.knight_cooldown + tuning.swing_ticks;
                for zombie in &mut self.horde.zombies {
                    zombie.struck_by &= !(1 << seat.index());
                }
            }
            Role::Archer => {
                hero.cooldown = tuning.arrow_cooldown;
                if self.arrows.len() == MOST_ARROWS {
                    self.arrows.remove(0);
                }
                self.arrows.push(Arrow {
                    units: hero.at.to_units(),
                    velocity: hero.aim.offset(tuning.arrow_speed),
                    owner: seat,
                    ticks_left: tuning.arrow_life_ticks,
                    serial: self.tallies[seat].shots,
                });
            }
        }
        self.tallies[seat].shots += 1;
        self.incidents.push(Incident::Attack { by: seat });
    }

    pub(super) fn sweep_maces(&mut self, walls: &Walls) {
        for seat in Seat::ALL {
            let Some(Swing { aim, ticks_left }) = self.heroes[seat].swing else { continue };
            let (knight, mark) = (self.heroes[seat].at, 1 << seat.index());
            self.incidents.push(Incident::Sweep { by: seat, aim: aim.0 });
            for index in 0..self.horde.zombies.len() {
                let zombie = &mut self.horde.zombies[index];
                if in_wedge(&self.scenario.tuning, aim, zombie.at - knight)
                    && zombie.is_alive()
                    && zombie.struck_by & mark == 0
                    && !self.scenario.tuning.rushes_at(zombie.at)
                    && walls.is_clear(knight, zombie.at)
                {
                    zombie.struck_by |= mark;
                    self.wound(index, seat, self.scenario.tuning.knight_damage);
                }
            }
            let rest = Swing { aim, ticks_left: ticks_left - 1 };
            self.heroes[seat].swing = (rest.ticks_left > 0).then_some(rest);
        }
    }

    #[inline]
    pub(super) fn fly_arrows(&mut self, walls: &Walls) {
        let Tuning { arrow_hit_radius, arrow_damage, .. } = self.scenario.tuning;
        let mut arrows = std::mem::take(&mut self.arrows);
        arrows.retain_mut(|arrow| {
            let from = arrow.units.pixel();
            arrow.units = arrow.units + arrow.velocity;
            arrow.ticks_left -= 1;
            let wall = walls.first_wall(from, arrow.units.to_pixels());
            let to = wall.unwrap_or(arrow.units.to_pixels());
            let victim = self.first_in_path(from, to, arrow_hit_radius);
            if let Some(index) = victim {
                self.wound(index, arrow.owner, arrow_damage);
            }
            wall.is_none() && victim.is_none() && arrow.ticks_left > 0
        });
        self.arrows = arrows;
    }

    /// The index of the nearest living zombie within `radius` of a segment.
    #[inline]
    fn first_in_path(&self, from: Point, to: Point, radius: i32) -> Option<usize> {
        let reach = (from.span(to) + radius) as u32;
        let mut first = None;
        for (index, zombie) in self.horde.zombies.iter().enumerate() {
            if zombie.at.y.abs_diff(from.y) <= reach
                && zombie.at.x.abs_diff(from.x) <= reach
                && zombie.is_alive()
                && zombie.at.is_near(from, to, radius)
            {
                let candidate = (zombie.at.distance2(from), index);
                first = Some(first.map_or(candidate, |first| candidate.min(first)));
            }
        }
        first.map(|(_, index)| index)
    }

    fn wound(&mut self, index: usize, by: Seat, damage: i32) {
        let zombie = &mut self.horde.zombies[index];
        zombie.hp -= damage;
        let (at, hp) = (zombie.at, zombie.hp);
        self.incidents.push(Incident::Hit { by, zombie: zombie.id, at, damage, hp });
        self.tallies[by].hits += 1;
        if !zombie.is_alive() {
            self.tallies[by].kills += 1;
            self.heroes[by].wave_kills += 1;
            self.horde.killed += 1;
        }
    }
}
