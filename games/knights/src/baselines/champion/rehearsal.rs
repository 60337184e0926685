//! Trying plans out in a simulation, and keeping the best.

use cogcade_engine::{BySeat, EndRule, SEATS, Seat};

use super::Squad;
use crate::config::Role;
use crate::geometry::squared;
use crate::order::Task;
use crate::pilot::Pilot;
use crate::rules::buttons::Buttons;
use crate::rules::{Battle, Moment, Rng};

/// The work allowed for one decision. A tick costs one for each hero and zombie.
const BUDGET: usize = 45_000;
/// How many times each hero's options are gone through.
const PASSES: usize = 2;

/// What a rehearsal charges.
const LOST_WAVE: i32 = 100_000;
const EACH_TICK_LOST: i32 = 200;
/// For each tick on which a zombie is at a hero's throat, and less if it is only inside the margin.
const NEAR_MISS: i32 = 100;
/// For each zombie that is left when time runs out. More would tempt heroes to die at the last.
const MISSED_KILL: i32 = 30;
/// A zombie that has walked this far is behind the squad.
const LEAK_DEPTH: i32 = 400;

/// How plans are judged.
#[derive(Clone, Copy)]
pub struct Caution {
    pub horizon_ticks: u32,
    /// A plan that costs no more than this is not improved on.
    pub acceptable: i32,
    /// How far outside its bite a zombie should be kept, if a knight's next swing will kill it.
    pub margin: i32,
    /// The same for any other.
    pub wide_margin: i32,
    /// The cost of each hit point left on the field, and of each pixel by which a zombie is behind
    /// the squad.
    pub survivor: i32,
    pub leak: i32,
}

pub struct Rehearsal<'a> {
    battle: &'a Battle,
    now: Moment,
    caution: Caution,
    /// Every plan meets the same spawns.
    spawns: Rng,
    budget: usize,
    pub best: BySeat<Task>,
    least: i32,
}

impl Rehearsal<'_> {
    pub fn new(
        battle: &Battle,
        now: Moment,
        caution: Caution,
        first: BySeat<Task>,
    ) -> Rehearsal<'_> {
        let spawns = Rng::new(now.elapsed.into());
        let mut rehearsal = Rehearsal {
            battle,
            now,
            caution,
            spawns,
            budget: BUDGET,
            best: first,
            least: i32::MAX,
        };
        rehearsal.least = rehearsal.cost(&first).unwrap_or(i32::MAX);
        rehearsal
    }

    fn is_settled(&self) -> bool {
        self.budget == 0 || self.least <= self.caution.acceptable
    }

    /// Keeps this plan if it is the best so far.
    pub fn consider(&mut self, tasks: BySeat<Task>) {
        if !self.is_settled()
            && tasks != self.best
            && let Some(cost) = self.cost(&tasks)
            && cost < self.least
        {
            (self.best, self.least) = (tasks, cost);
        }
    }

    /// Tries other tasks for one champion at a time.
    pub fn vary<I: Iterator<Item = Task>>(&mut self, squad: &Squad, options: impl Fn(Seat) -> I) {
        for _ in 0..PASSES {
            let mut lists: Vec<_> = squad.champions().map(|seat| (seat, options(seat))).collect();
            // Heroes take turns, so that the budget is not spent before the last has had one.
            while !lists.is_empty() && !self.is_settled() {
                lists.retain_mut(|(seat, options)| {
                    let Some(task) = options.next() else { return false };
                    let mut tasks = self.best;
                    tasks[*seat] = task;
                    self.consider(tasks);
                    true
                });
            }
        }
    }

    /// How badly a plan turns out, unless the budget runs out or it is soon worse than the best.
    fn cost(&mut self, tasks: &BySeat<Task>) -> Option<i32> {
        let mut spawns = self.spawns.clone();
        let (mut battle, mut now) = (self.battle.clone(), self.now);
        let (mut pilot, mut buttons) = (Pilot::default(), BySeat([Buttons::default(); SEATS]));
        let mut cost = 0;
        for ticks_left in (0..self.caution.horizon_ticks).rev() {
            self.budget = self.budget.saturating_sub(battle.horde.zombies.len() + SEATS);
            if self.budget == 0 || cost >= self.least {
                return None;
            }
            pilot.watch(&battle);
            let controls = pilot.controls(&battle, now.tick, tasks);
            now = Moment { tick: now.tick + 1, elapsed: now.elapsed + 1 };
            let pressed =
                BySeat::from_fn(|seat| buttons[seat].sample(Buttons::holding(controls[seat])));
            match battle.fight(now, pressed, &mut spawns) {
                None => cost += self.near_misses(&battle),
                Some(EndRule::FullTime) => {
                    return Some(cost + MISSED_KILL * battle.horde.zombies.len() as i32);
                }
                Some(_) => return Some(cost + LOST_WAVE + EACH_TICK_LOST * ticks_left as i32),
            }
        }
        let Caution { survivor, leak, .. } = self.caution;
        let line = battle.scenario.march.spawn_distance - LEAK_DEPTH;
        let left = battle.horde.zombies.iter().map(|zombie| {
            survivor * zombie.hp + leak * (line - zombie.bearings.gate_distance).max(0)
        });
        Some(cost + left.sum::<i32>())
    }

    fn near_misses(&self, battle: &Battle) -> i32 {
        let (scenario, Caution { margin, wide_margin, .. }) = (&battle.scenario, self.caution);
        let (bite, mut cost) = (scenario.tuning.zombie_reach, 0);
        for (seat, &nearest) in battle.horde.nearest.iter() {
            if nearest >= squared(bite + wide_margin.max(margin)) {
                continue;
            }
            let is_knight = scenario.cast[seat].role() == Role::Knight;
            let dangers = battle.horde.zombies.iter().map(|zombie| {
                let is_doomed = is_knight && zombie.hp <= scenario.tuning.knight_damage;
                let (margin, distance2) =
                    (if is_doomed { margin } else { wide_margin }, zombie.distances2[seat]);
                if distance2 >= squared(bite + margin) {
                    return 0;
                }
                NEAR_MISS * (bite + margin - distance2.isqrt()) / margin
            });
            cost += dangers.max().unwrap_or(0);
        }
        cost
    }
}
