//! The scripted policies.

mod champion;

use cogcade_engine::info::Baseline;

use crate::geometry::Side;
use crate::order::{FULL_AGGRESSION, Mode, Order, Stance};
use crate::pilot::Forecasts;
use crate::rules::Board;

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
        description: "Plays out the coming seconds for many stances, and takes the best.",
    },
];
const POLICIES: [Policy; BASELINES.len()] = [bulwark, spinner, champion::stance];

type Policy = fn(&Outlook, Side) -> Stance;

/// What is recorded for a cabinet that is out.
pub const OUT_STANCE: Stance = Stance { mode: Mode::Camp, aggression: 0, ..Stance::DEFAULT };

/// All that a baseline is given, and all of it public.
pub struct Outlook<'a> {
    pub board: &'a Board,
    pub forecasts: &'a Forecasts,
    pub turn: u32,
    pub turn_ticks: u32,
    pub ticks_left: u32,
}

pub fn order(baseline: usize, outlook: &Outlook, side: Side) -> Order {
    if outlook.board.is_out(side) {
        return OUT_STANCE.into();
    }
    let stance = POLICIES[baseline](outlook, side);
    let is_in_peril = outlook.board.defenders[side].lives == 1 && stance.target.is_some();
    Order { say: if is_in_peril { "not this one" } else { "" }.into(), ..stance.into() }
}

/// Bulwark attends to a ball that is due within this many ticks.
const INBOUND_TICKS: u32 = 140;
/// With no more time than this, it blocks rather than aims.
const HURRIED_TICKS: u32 = 24;

fn bulwark(&Outlook { board, forecasts, .. }: &Outlook, side: Side) -> Stance {
    let me = &board.defenders[side];
    let is_last_life = me.lives == 1;
    let live_balls = board.balls.iter().filter(|ball| ball.is_live()).count();
    let next = forecasts.earliest(|_, forecast| forecast.near(side, board.tick));
    let next = next.map(|(ball, arrival)| (ball, arrival.tick - board.tick));
    let Some((ball, ticks)) = next.filter(|&(_, ticks)| ticks <= INBOUND_TICKS) else {
        let aggression = match live_balls {
            _ if is_last_life => FULL_AGGRESSION,
            0 => 102,
            _ => 115,
        };
        return Stance { mode: Mode::Camp, aggression, ..Stance::DEFAULT };
    };

    let strength =
        |&rival: &Side| (board.defenders[rival].lives, board.defenders[rival].bricks.count());
    let weakest = side.rivals().into_iter().filter(|&it| !board.is_out(it)).min_by_key(strength);
    let guard = Stance { target: Some(ball), lead_ticks: 16, ..Stance::DEFAULT };
    let attack = Stance { target: Some(ball), aim_at: weakest, ..Stance::DEFAULT };
    if is_last_life {
        Stance { aggression: FULL_AGGRESSION, ..guard }
    } else if board.physics.can_catch && live_balls == 1 && me.holding.is_none() {
        Stance { mode: Mode::Catch, lead_ticks: 14, ..attack }
    } else if ticks > HURRIED_TICKS {
        Stance { mode: Mode::Aim, ..attack }
    } else {
        Stance { aggression: 242, ..guard }
    }
}

fn spinner(outlook: &Outlook, side: Side) -> Stance {
    let first = 1 + outlook.turn as usize % side.rivals().len();
    let mut rotation = (first..first + Side::ALL.len()).map(|places| side.after(places));
    Stance {
        mode: Mode::Chase,
        aim_at: rotation.find(|&it| it != side && !outlook.board.is_out(it)),
        lead_ticks: 0,
        aggression: FULL_AGGRESSION,
        ..Stance::DEFAULT
    }
}
