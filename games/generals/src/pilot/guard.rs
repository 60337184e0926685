//! What `crownGuard` adds to the captain.

use std::num::NonZeroU32;

use super::{Captain, Errand, Flood, Move};
use crate::board::{Cell, CellSet};
use crate::order::Intent;

/// The steps from the crown within which he watches for rivals, and calls on stacks.
pub const GUARD_REACH: usize = 6;

impl<const N: usize> Captain<'_, N> {
    #[inline(always)]
    pub(super) fn is_on_guard(&self) -> bool {
        self.sight.terms().rules.crown_guard && self.sight.plan().intent == Intent::Defend
    }

    /// While a rival in sight could take the crown: a move that brings help, or else a pass, since
    /// anything else might empty the crown.
    pub fn rescue(&self) -> Option<Option<Move>> {
        let (sight, home) = (&self.sight, self.sight.home());
        if !self.is_on_guard() || sight.visible_rivals().is_empty() {
            return None;
        }
        let rings = || (0..).zip(Flood::new(sight, home).rings()).take(GUARD_REACH + 1).skip(1);
        // Each step costs the attacker at least one army, and the crown gains as much again.
        let (steps, shortfall) = rings().find_map(|(steps, ring)| {
            let strongest =
                (ring & sight.visible_rivals()).iter().map(|it| sight.army(it)).max()?;
            let shortfall = strongest.saturating_sub(sight.own_army(home) + steps);
            (shortfall > 0).then_some((steps, shortfall))
        })?;
        let largest_within = |most: u32| {
            let near = rings().take(most as usize).fold(CellSet::EMPTY, |all, it| all | it.1);
            sight.largest(near & sight.stacks())
        };
        let in_time = largest_within(steps).filter(|&stack| self.spare(stack) >= shortfall);
        let helper = in_time.or_else(|| largest_within(GUARD_REACH as u32));
        Some(helper.and_then(|from| {
            let to = self.march(Errand::Ordinary, from, CellSet::of(home))?.route.pop_front()?;
            Some(Move { from, to, amount: NonZeroU32::new(self.spare(from))? })
        }))
    }

    /// The crown, unless another of these stacks has more to spare.
    #[cold]
    pub(super) fn crown_or_larger(&self, stacks: CellSet<N>) -> Cell {
        let home = self.sight.home();
        let other = self.sight.largest(stacks - CellSet::of(home));
        other.filter(|&other| self.spare(other) > self.spare(home)).unwrap_or(home)
    }
}
