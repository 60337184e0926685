//! Where a hero points its weapon, and when it attacks.

use arrayvec::ArrayVec;

use super::Outlook;
use crate::arena::{WIDTH, on_map};
use crate::config::Role;
use crate::geometry::{Heading, Point, UNITS_PER_PIXEL, point, squared};
use crate::rules::buttons::{self, ATTACK, CLOCKWISE, COUNTER_CLOCKWISE};
use crate::rules::{MOST_ZOMBIES, Zombie, in_wedge};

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

impl Outlook<'_> {
    /// The turn and attack buttons.
    #[inline]
    pub(super) fn fight(&self, face: Option<Point>, goal: Point, may_attack: bool) -> u8 {
        let (hero, role) =
            (&self.battle.heroes[self.seat], self.battle.setup.cast[self.seat].role());
        let mark = match role {
            Role::Knight => self.nearest_mark(KNIGHT_SIGHT, |zombie| zombie.at),
            Role::Archer => self.nearest_mark(ARCHER_SIGHT, |zombie| self.lead(zombie)),
        };
        let distant_goal = (self.at.distance2(goal) > squared(UNDERFOOT)).then_some(goal);
        let look_at = mark.or(face).or(distant_goal).unwrap_or(point(WIDTH - 1, self.at.y));
        let error = hero.aim.turn_to(Heading::of(look_at - self.at));

        let attacks = may_attack
            && hero.is_ready()
            && match role {
                Role::Knight => self.swing_would_land(hero.aim),
                Role::Archer => error.abs() <= SHOT_SLACK && self.arrow_might_land(hero.aim),
            };
        let turn = if error.abs() > AIM_SLACK { error } else { 0 };
        buttons::by_sign(turn, CLOCKWISE, COUNTER_CLOCKWISE) | if attacks { ATTACK } else { 0 }
    }

    /// The point to aim at for the nearest zombie whose point can be seen.
    #[inline]
    fn nearest_mark(&self, sight: i32, mark_of: impl Fn(&Zombie) -> Point) -> Option<Point> {
        let zombies = &self.battle.horde.zombies;
        // Each key is a distance with the zombie's index in its low digits.
        let mut keys = ArrayVec::<usize, MOST_ZOMBIES>::new();
        for (index, zombie) in zombies.iter().enumerate() {
            let distance2 = self.at.distance2(zombie.at);
            if distance2 <= squared(sight) {
                keys.push(distance2 as usize * MOST_ZOMBIES + index);
            }
        }
        while let Some((place, key)) = keys.iter().enumerate().min_by_key(|&(_, key)| key) {
            let mark = mark_of(&zombies[key % MOST_ZOMBIES]);
            if self.walls.is_clear(self.at, mark) {
                return Some(mark);
            }
            keys.swap_remove(place);
        }
        None
    }

    /// Where a zombie will be when an arrow gets there, if it keeps its course and does not lunge.
    #[inline]
    fn lead(&self, zombie: &Zombie) -> Point {
        let (tuning, onward) = (&self.battle.setup.tuning, zombie.bearings.onward);
        let flight_ticks = self.at.distance(zombie.at) * UNITS_PER_PIXEL / tuning.arrow_speed;
        let walked = i64::from(tuning.zombie_speed) * i64::from(flight_ticks);
        let divisor = i64::from(onward.distance(Point::ZERO).max(1) * UNITS_PER_PIXEL);
        let ahead = |part: i32| (i64::from(part) * walked / divisor) as i32;
        on_map(zombie.at + onward.map(ahead))
    }

    fn swing_would_land(&self, aim: Heading) -> bool {
        self.battle.horde.zombies.iter().any(|zombie| {
            in_wedge(&self.battle.setup.tuning, aim, zombie.at - self.at)
                && self.walls.is_clear(self.at, zombie.at)
        })
    }

    fn arrow_might_land(&self, aim: Heading) -> bool {
        let tuning = &self.battle.setup.tuning;
        let end = on_map(self.at + aim.offset(tuning.arrow_range));
        let zombies = self.battle.horde.zombies.iter();
        let in_range = zombies.filter(|it| self.at.distance2(it.at) <= squared(tuning.arrow_range));
        in_range.map(|zombie| self.lead(zombie)).any(|mark| {
            mark.is_near(self.at, end, tuning.arrow_hit_radius + PATH_SLACK)
                && self.walls.is_clear(self.at, mark)
        })
    }
}
