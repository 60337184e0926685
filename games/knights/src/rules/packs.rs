//! Packs: zombies that are announced, and then enter together, opposite one gap in the east wall.

use super::horde::{Horde, MOST_ZOMBIES, SPAWN_COST, Zombie};
use super::rng::Rng;
use crate::arena::shapes::GAPS;
use crate::config::{Scenario, Tuning};
use crate::geometry::point;

/// Ticks from one of a pack's zombies to the next.
pub const PACK_SPACING: u32 = 4;
/// A pack's zombies enter within this distance of their gap's y.
pub const PACK_SPREAD: i32 = 30;

/// What is still to enter of a pack that has been announced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pack {
    /// The y of its gap.
    pub gap: i32,
    pub size: u32,
    /// The tick of the wave after which its next zombie enters.
    pub due: u32,
}

/// How many zombies make up the assault that is due at some tick of a wave.
pub fn assault_size(tuning: &Tuning, due: u32) -> u32 {
    let earned = i64::from(tuning.spawn_rate(due)) * i64::from(tuning.pack_ticks);
    (earned / i64::from(SPAWN_COST)).min(MOST_ZOMBIES as i64) as u32
}

impl Horde {
    /// Draws every assault whose warning is due. Nothing about one is settled until then, and only
    /// the exact places at which its zombies enter are left to chance afterwards.
    pub(super) fn announce_packs(&mut self, tuning: &Tuning, elapsed: u32, rng: &mut Rng) {
        let (period, end) = (tuning.pack_ticks as u32, tuning.max_ticks as u32);
        while self.announced_until + period <= elapsed + tuning.pack_warning_ticks as u32 {
            self.announced_until += period;
            if self.announced_until < end || end == 0 {
                self.packs.extend(assault(tuning, self.announced_until, rng));
            }
        }
    }

    /// Lets in the zombies that are due. Those for which there is no room never come.
    #[inline(never)]
    pub(super) fn admit_packs(
        &mut self,
        scenario: &Scenario,
        elapsed: u32,
        mut room: usize,
        rng: &mut Rng,
    ) {
        for pack in self.packs.iter_mut().filter(|pack| pack.due < elapsed) {
            (pack.size, pack.due) = (pack.size - 1, pack.due + PACK_SPACING);
            if room > 0 {
                let aside = rng.below(2 * PACK_SPREAD as usize + 1) as i32 - PACK_SPREAD;
                let at = point(scenario.tuning.zombie_spawn_x, pack.gap + aside);
                self.zombies.push(Zombie::new(scenario, self.spawned, at));
                (self.spawned, room) = (self.spawned + 1, room - 1);
            }
        }
        self.packs.retain(|pack| pack.size > 0);
        self.announce_packs(&scenario.tuning, elapsed, rng);
    }
}

/// Deals an assault's zombies among some gaps. With four packs the odds are 4 to 3 to 2 to 1, so
/// that there is heavy work and light work to share out. The packs are from north to south.
fn assault(tuning: &Tuning, due: u32, rng: &mut Rng) -> impl Iterator<Item = Pack> + use<> {
    let count = tuning.packs_at_once as usize;
    let (mut free, mut tickets) = ((0..GAPS.len()).collect::<Vec<_>>(), Vec::new());
    for odds in 1..=count {
        let lane = free.swap_remove(rng.below(free.len()));
        tickets.extend(std::iter::repeat_n(lane, odds));
    }
    let mut packs = GAPS.map(|gap| Pack { gap, size: 0, due });
    for _ in 0..assault_size(tuning, due) {
        packs[tickets[rng.below(tickets.len())]].size += 1;
    }
    packs.into_iter().filter(|pack| pack.size > 0)
}
