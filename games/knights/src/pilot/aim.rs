//! Where a hero points its weapon, and when it attacks.

use cogcade_engine::{SEATS, Seat};
use wide::{f32x4, i16x8};

use super::Outlook;
use crate::arena::{HEIGHT, WIDTH, on_map};
use crate::config::Role;
use crate::geometry::{Heading, Point, UNITS_PER_PIXEL, point, squared};
use crate::order::{Intent, Task};
use crate::rules::buttons::{self, ATTACK, CLOCKWISE, COUNTER_CLOCKWISE};
use crate::rules::{Battle, in_wedge, ranked};

/// A hero turns to face zombies within this distance.
pub const KNIGHT_SIGHT: i32 = 120;
pub const ARCHER_SIGHT: i32 = 560;
/// A hero does not look at a goal this close.
const UNDERFOOT: i32 = 16;
/// Errors of aim, in brads, that are not worth turning for, and that still allow a shot.
const AIM_SLACK: i32 = 4;
const SHOT_SLACK: i32 = 8;
/// An archer also shoots at zombies this far outside an arrow's path.
const PATH_SLACK: i32 = 10;

/// Where each seat, as an archer, would aim to hit one zombie: every x, and then every y.
#[derive(Clone, Debug)]
pub struct Marks(i16x8);

impl Marks {
    #[inline]
    pub fn of(&self, seat: Seat) -> Point {
        let lanes = self.0.as_array();
        point(lanes[seat.index()].into(), lanes[SEATS + seat.index()].into())
    }
}

/// Finds where each zombie will be when an arrow gets there, if it keeps its course and does not
/// lunge. The floats give what integers would: a product too large to be exact ends off the map.
#[inline]
pub fn find_marks(battle: &Battle, marks: &mut Vec<Marks>) {
    let tuning = &battle.scenario.tuning;
    let floor = |lanes: f32x4| lanes.fast_trunc_int().round_float();
    let halves = |at: Point| wide::bytemuck::cast([[at.x as i16; 4], [at.y as i16; 4]]);
    marks.clear();
    marks.extend(battle.horde.zombies.iter().map(|zombie| {
        let distances = floor(wide::i32x4::from_array(zombie.distances2.0).round_float().sqrt());
        let flight_ticks = floor(distances * UNITS_PER_PIXEL as f32 / tuning.arrow_speed as f32);
        let walked = flight_ticks * tuning.zombie_speed_at(zombie.at) as f32;
        let onward = zombie.bearings.onward;
        let length = (zombie.bearings.onward_length * UNITS_PER_PIXEL) as f32;
        let shifts =
            [onward.x, onward.y].map(|part| (walked * part as f32 / length).fast_trunc_int());
        let ahead = i16x8::from_i32x8_saturate(wide::bytemuck::cast(shifts))
            .saturating_add(halves(zombie.at));
        Marks(ahead.max(i16x8::ZERO).min(halves(point(WIDTH - 1, HEIGHT - 1))))
    }));
}

impl Outlook<'_> {
    /// The turn and attack buttons.
    #[inline(always)]
    pub(super) fn fight(&mut self, role: Role, task: &Task, goal: Point) -> u8 {
        let hero = &self.battle.heroes[self.seat];
        let mark = self.nearest_mark(role);
        let look_at = mark.or(task.face).unwrap_or_else(|| {
            let is_distant = self.at.distance2(goal) > squared(UNDERFOOT);
            if is_distant { goal } else { point(WIDTH - 1, self.at.y) }
        });
        let error = hero.aim.turn_to(Heading::of(look_at - self.at));

        let attacks = task.intent != Intent::FallBack
            && hero.is_ready()
            && match role {
                Role::Knight => self.swing_would_land(hero.aim),
                Role::Archer => {
                    let has_targets =
                        mark.is_some() || self.battle.scenario.tuning.arrow_range > ARCHER_SIGHT;
                    has_targets && error.abs() <= SHOT_SLACK && self.arrow_might_land(hero.aim)
                }
            };
        let turn = if error.abs() > AIM_SLACK { error } else { 0 };
        buttons::by_sign(turn, CLOCKWISE, COUNTER_CLOCKWISE) | if attacks { ATTACK } else { 0 }
    }

    #[inline]
    fn mark(&self, role: Role, index: usize) -> Point {
        match role {
            Role::Knight => self.battle.horde.zombies[index].at,
            Role::Archer => self.marks[index].of(self.seat),
        }
    }

    #[inline(always)]
    fn sees(&mut self, index: usize, mark: Point) -> bool {
        let slot = self.battle.horde.zombies[index].id as usize % self.eyes.marks.len();
        self.walls.is_clear_of(&mut self.eyes.marks[slot], self.at, mark)
    }

    /// The mark of the nearest zombie whose mark can be seen.
    #[inline(always)]
    fn nearest_mark(&mut self, role: Role) -> Option<Point> {
        let horde = &self.battle.horde;
        let sight2 = squared(if role == Role::Knight { KNIGHT_SIGHT } else { ARCHER_SIGHT });
        if horde.nearest[self.seat] > sight2 {
            return None;
        }
        // The last answer is probably still right, and then rules out everything further away.
        let count = horde.zombies.len();
        let first = self.eyes.watched.min(count - 1);
        let (mut best, mut best_key) = (None, ranked(sight2 + 1, 0));
        let mut index = first;
        loop {
            let key = ranked(horde.zombies[index].distances2[self.seat], index);
            if key < best_key {
                let mark = self.mark(role, index);
                if self.sees(index, mark) {
                    (best, best_key, self.eyes.watched) = (Some(mark), key, index);
                }
            }
            index = if index == 0 { count - 1 } else { index - 1 };
            if index == first {
                return best;
            }
        }
    }

    fn swing_would_land(&self, aim: Heading) -> bool {
        let (scenario, horde) = (&self.battle.scenario, &self.battle.horde);
        horde.nearest[self.seat] <= scenario.wedge_reach2
            && horde.zombies.iter().any(|zombie| {
                in_wedge(&scenario.tuning, aim, zombie.at - self.at)
                    && self.walls.is_clear(self.at, zombie.at)
            })
    }

    fn arrow_might_land(&mut self, aim: Heading) -> bool {
        let (tuning, zombies) = (&self.battle.scenario.tuning, &self.battle.horde.zombies);
        let end = on_map(self.at + aim.offset(tuning.arrow_range));
        zombies.iter().enumerate().any(|(index, zombie)| {
            let mark = self.mark(Role::Archer, index);
            zombie.distances2[self.seat] <= squared(tuning.arrow_range)
                && mark.is_near(self.at, end, tuning.arrow_hit_radius + PATH_SLACK)
                && self.sees(index, mark)
        })
    }
}
