//! Where each intent sends a hero.

use super::Outlook;
use crate::arena::{YARD_X, on_map};
use crate::config::Role;
use crate::geometry::{Point, point, squared};
use crate::order::{Intent, Task};

/// A knight stops this far inside its reach.
const REACH_MARGIN: i32 = 8;
/// An archer's goal lies at least this far outside the radius at which zombies lunge.
const LUNGE_MARGIN: i32 = 30;
const MOST_RETREATS: usize = 8;

/// The point at some distance from `from` on the line to the gate. It may lie beyond the gate.
#[inline]
pub fn toward_gate(gate: Point, from: Point, distance: i32) -> Point {
    on_map(from + (gate - from).scaled_to(distance))
}

impl Outlook<'_> {
    #[inline(always)]
    pub(super) fn goal(&mut self, role: Role, task: &Task) -> Point {
        let (horde, target) = (&self.battle.horde, task.target);
        let quarry = match task.intent {
            Intent::Hold => return target,
            Intent::FallBack => return point(target.x.min(YARD_X), target.y),
            Intent::Regroup => return self.middle_of_squad(),
            Intent::Intercept | Intent::Screen => horde.leader(),
            Intent::Focus => horde.zombies.iter().min_by_key(|zombie| zombie.at.distance2(target)),
        };
        let Some(zombie) = quarry else { return target };
        self.station(role, task.intent, zombie.at)
    }

    /// Where to stand against a zombie.
    #[inline(always)]
    fn station(&mut self, role: Role, intent: Intent, zombie: Point) -> Point {
        let tuning = &self.battle.scenario.tuning;
        let in_its_way = |distance| toward_gate(tuning.gate(), zombie, distance);
        match (intent, role) {
            (Intent::Screen, _) => self.walls.snap(in_its_way(tuning.screen_standoff)),
            (_, Role::Knight) => in_its_way((tuning.knight_reach - REACH_MARGIN).max(1)),
            _ if self.has_shot_at(zombie) => self.at,
            (Intent::Focus, _) => {
                let perch = self.battle.scenario.perches.find(
                    tuning,
                    self.walls,
                    zombie,
                    &mut self.eyes.perches,
                );
                self.out_of_danger(perch)
            }
            _ => self.out_of_danger(in_its_way(tuning.role_standoff)),
        }
    }

    fn middle_of_squad(&self) -> Point {
        let others = self.seat.others().map(|other| self.battle.heroes[other].at);
        others.fold(Point::ZERO, |sum, at| sum + at).map(|sum| sum / 3)
    }

    fn has_shot_at(&mut self, zombie: Point) -> bool {
        self.at.distance2(zombie) <= squared(self.battle.scenario.tuning.arrow_range)
            && self.walls.is_clear_of(&mut self.eyes.quarry, self.at, zombie)
    }

    fn out_of_danger(&self, mut goal: Point) -> Point {
        let (tuning, zombies) = (&self.battle.scenario.tuning, &self.battle.horde.zombies);
        let danger = tuning.zombie_lunge_px + LUNGE_MARGIN;
        for _ in 0..MOST_RETREATS {
            if zombies.iter().all(|zombie| zombie.at.distance2(goal) > squared(danger)) {
                break;
            }
            goal = toward_gate(tuning.gate(), goal, danger);
        }
        goal
    }
}
