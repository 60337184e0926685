//! The scripted policies.

mod champion;
mod glance;
mod rebuild;

use cogcade_engine::info::Baseline;
pub use glance::Glance;

use crate::geometry::Side;
use crate::order::{FULL_AGGRESSION, Mode, Order, Stance};
use crate::view::View;

pub const BASELINES: [Baseline; 3] = [
    Baseline {
        name: "bulwark",
        aliases: &[],
        description: "Camps in the middle, and aims at the weakest rival when it has time.",
    },
    Baseline {
        name: "spinner",
        aliases: &[],
        description: "Chases every ball at full speed, and hits it at the widest angle.",
    },
    Baseline {
        name: "champion",
        aliases: &[],
        description: "Guesses how its rivals play, plays out many stances, and takes the best.",
    },
];
/// The baselines that need only a glance, which are all but the champion.
const SIMPLE: [Policy; 2] = [bulwark, spinner];

type Policy = fn(&Glance) -> Stance;

/// What is recorded for a cabinet that is out.
pub const OUT_STANCE: Stance = Stance { mode: Mode::Camp, aggression: 0, ..Stance::DEFAULT };

pub fn order(baseline: usize, view: &View) -> Order {
    let glance = Glance::of(view);
    at_a_glance(baseline, &glance).unwrap_or_else(|| with_taunt(champion::stance(view), &glance))
}

/// The order of a baseline that needs no more than this.
#[inline]
pub fn at_a_glance(baseline: usize, glance: &Glance) -> Option<Order> {
    if glance.is_out(glance.side) {
        return Some(OUT_STANCE.into());
    }
    SIMPLE.get(baseline).map(|policy| with_taunt(policy(glance), glance))
}

fn with_taunt(stance: Stance, glance: &Glance) -> Order {
    let is_in_peril = glance.lives[glance.side] == 1 && stance.target.is_some();
    Order { say: if is_in_peril { "not this one" } else { "" }.into(), ..stance.into() }
}

/// Bulwark attends to a ball that is due within this many ticks.
const INBOUND_TICKS: u32 = 140;
/// With no more time than this, it blocks rather than aims.
const HURRIED_TICKS: u32 = 24;

fn bulwark(glance: &Glance) -> Stance {
    let Glance { side, lives, bricks, live_balls, next, .. } = *glance;
    let is_last_life = lives[side] == 1;
    let Some((ball, ticks)) = next.filter(|&(_, ticks)| ticks <= INBOUND_TICKS) else {
        let aggression = match live_balls {
            _ if is_last_life => FULL_AGGRESSION,
            0 => 102,
            _ => 115,
        };
        return Stance { mode: Mode::Camp, aggression, ..Stance::DEFAULT };
    };

    let strength = |&rival: &Side| (lives[rival], bricks[rival]);
    let weakest = side.rivals().into_iter().filter(|&it| !glance.is_out(it)).min_by_key(strength);
    let guard = Stance { target: Some(ball), lead_ticks: 16, ..Stance::DEFAULT };
    let attack = Stance { target: Some(ball), aim_at: weakest, ..Stance::DEFAULT };
    if is_last_life {
        Stance { aggression: FULL_AGGRESSION, ..guard }
    } else if glance.can_catch && live_balls == 1 {
        Stance { mode: Mode::Catch, lead_ticks: 14, ..attack }
    } else if ticks > HURRIED_TICKS {
        Stance { mode: Mode::Aim, ..attack }
    } else {
        Stance { aggression: 242, ..guard }
    }
}

fn spinner(glance: &Glance) -> Stance {
    let side = glance.side;
    let first = 1 + glance.turn as usize % side.rivals().len();
    let mut rotation = (first..first + Side::ALL.len()).map(|places| side.after(places));
    Stance {
        mode: Mode::Chase,
        aim_at: rotation.find(|&it| it != side && !glance.is_out(it)),
        lead_ticks: 0,
        aggression: FULL_AGGRESSION,
        ..Stance::DEFAULT
    }
}
