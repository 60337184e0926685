//! The part of the config that every seat is told.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug)]
pub struct Terms {
    pub max_turns: u32,
    pub growth_period: u32,
    pub directive_every: u32,
    pub city_army: u32,
    pub scout_army: u32,
    pub mission_steps: u32,
    pub rules: NewRules,
}

impl Terms {
    pub fn most_plans(&self) -> u32 {
        self.max_turns.div_ceil(self.directive_every)
    }
}

/// The rules of game version 2. Each has a key in the config, which says what it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NewRules {
    pub fair_ties: bool,
    pub hidden_crowns: bool,
    pub crown_guard: bool,
    pub land_points: bool,
    pub own_moves: bool,
}

impl NewRules {
    #[inline(always)]
    pub fn any(self) -> bool {
        self.fair_ties | self.hidden_crowns | self.crown_guard | self.land_points | self.own_moves
    }
}
