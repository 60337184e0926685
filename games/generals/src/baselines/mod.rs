//! The scripted commanders. Each is given a seat's [`Sight`] and nothing else.

mod champion;
mod marshal;
mod rush;

use cogcade_engine::Seat;
use cogcade_engine::info::Baseline;

use crate::board::sized;
use crate::order::{CityPolicy, Intent, Order, Plan};
use crate::rules::{Sight, World};

const CROWN_RESERVE: u32 = 20;

pub const BASELINES: [Baseline; 4] = [
    Baseline {
        name: "sprawl",
        aliases: &[],
        description: "Expands to a quarter of the board, then attacks the rival nearest its crown.",
    },
    Baseline {
        name: "crown",
        aliases: &[],
        description: "Keeps 20 at home, scouts hard, and raids the first crown that it sees.",
    },
    Baseline {
        name: "rush",
        aliases: &[],
        description: "Finds the rivals' crowns by mirroring its own, and strikes the weakest early.",
    },
    Baseline {
        name: "champion",
        aliases: &[],
        description: "Guesses what the fog hides, weighs its options by search, and picks the best.",
    },
];

pub const CHAMPION: usize = 3;

/// The order of `BASELINES[baseline]`.
#[inline]
pub fn order(baseline: usize, world: &World, seat: Seat) -> Order {
    let rules = world.terms.rules;
    if baseline == CHAMPION && (rules.own_moves || rules.hidden_crowns) {
        return sized!(world.board.grid, N => marshal::marshal::<N>(world.sight(seat)));
    }
    let plan = sized!(world.board.grid, N => {
        let policies: [fn(Sight<N>) -> Plan; BASELINES.len()] = [sprawl, crown, rush::rush, champion::champion];
        policies[baseline](world.sight(seat))
    });
    plan.order(&world.board.grid)
}

fn sprawl<const N: usize>(sight: Sight<N>) -> Plan {
    let (intent, target) = if sight.is_threatened() {
        (Intent::Defend, None)
    } else if (sight.holdings(sight.seat).land as usize) < sight.grid().area() / 4 {
        (Intent::Expand, None)
    } else {
        (Intent::Attack, sight.closest(sight.home(), sight.visible_rivals()))
    };
    Plan { intent, target, reserve: 0, cities: CityPolicy::Cheap, scouts: 1 }
}

fn crown<const N: usize>(sight: Sight<N>) -> Plan {
    let (intent, target) = match sight.closest(sight.home(), sight.rival_crowns()) {
        _ if sight.is_threatened() => (Intent::Defend, None),
        Some(crown) => (Intent::Raid, Some(crown)),
        None => (Intent::Expand, None),
    };
    Plan { intent, target, reserve: CROWN_RESERVE, cities: CityPolicy::Never, scouts: 2 }
}
