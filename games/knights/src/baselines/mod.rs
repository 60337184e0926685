//! The built-in policies. Each decides from its seat's view, the public config and the walls.

mod champion;

use cogcade_engine::info::Baseline;

use crate::arena::Walls;
use crate::config::{Alias, Role, Scenario};
use crate::geometry::{Point, point, squared};
use crate::order::{Intent, Order};
use crate::pilot::toward_gate;
use crate::view::View;

pub const BASELINES: [Baseline; 3] = [
    Baseline {
        name: "phalanx",
        aliases: &[],
        description: "Knights chase the leading zombie, archers shoot at the front of the horde, \
                      and both fall back when pressed.",
    },
    Baseline {
        name: "stand",
        aliases: &["standing", "hold"],
        description: "Every hero holds a fixed post in the west half.",
    },
    Baseline {
        name: "champion",
        aliases: &[],
        description: "Fights near the spawn line, and tries its orders out in a simulation first.",
    },
];

const POLICIES: [fn(&Situation) -> Order; BASELINES.len()] = [phalanx, stand, champion::order];

/// A `phalanx` knight backs off this far from so many zombies this close.
const RETREAT_PX: i32 = 140;
const MOB_SIZE: usize = 4;
const MOB_RADIUS: i32 = 90;
/// Where a `phalanx` archer runs to.
const REFUGE_X: i32 = 120;

/// All that a baseline is told.
pub struct Situation<'a> {
    pub view: View<'a>,
    pub scenario: &'a std::sync::Arc<Scenario>,
    /// It shows in how the spinners stand.
    pub tick: u32,
}

impl Situation<'_> {
    pub fn order(&self, baseline: usize) -> Order {
        POLICIES[baseline](self)
    }

    fn hold_post(&self) -> Order {
        let Alias { role, rank } = self.view.you.id;
        let x = if role == Role::Knight { 560 } else { 300 };
        let y = if rank % 2 == 0 { 240 } else { 420 };
        Order::new(Intent::Hold, Walls::at(self.tick).snap(point(x, y))).saying("choke")
    }

    fn zombies_within(&self, radius: i32) -> usize {
        let is_within = |at: Point| at.distance2(self.view.you.pos) <= squared(radius);
        self.view.zombies.iter().filter(|zombie| is_within(zombie.pos)).count()
    }
}

fn stand(situation: &Situation) -> Order {
    situation.hold_post().noting("hold the posts")
}

fn phalanx(situation: &Situation) -> Order {
    let (View { you, zombies, .. }, tuning) = (&situation.view, &situation.scenario.tuning);
    let fall_back = |to| Order::new(Intent::FallBack, to).saying("back");
    // Heroes of odd rank leave the leader to those of even rank.
    let quarry =
        |if_odd: usize| zombies[(usize::from(you.id.rank % 2) * if_odd).min(zombies.len() - 1)].pos;
    let order = match you.role {
        _ if zombies.is_empty() => situation.hold_post(),
        Role::Knight if situation.zombies_within(MOB_RADIUS) >= MOB_SIZE => {
            fall_back(toward_gate(tuning, you.pos, RETREAT_PX))
        }
        Role::Knight => Order::new(Intent::Intercept, quarry(1)).saying("on it"),
        Role::Archer if situation.zombies_within(tuning.archer_panic_px.max(1)) > 0 => {
            fall_back(point(REFUGE_X, you.pos.y))
        }
        Role::Archer => Order::new(Intent::Focus, quarry(2)).saying("loose"),
    };
    order.noting("hold the gate")
}
