//! The built-in policies. Each decides from its seat's view.

mod champion;

use std::sync::OnceLock;

use cogcade_engine::info::Baseline;

use crate::arena::shapes::SPIN_FRAMES;
use crate::arena::{WIDTH, Walls};
use crate::config::{Alias, Role, Tuning};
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
        description: "Fights near the spawn line, shares out the packs of a siege, and tries its orders out in a simulation first.",
    },
];

pub const POLICIES: [fn(&View) -> Order; BASELINES.len()] = [phalanx, stand, champion::order];

/// A `phalanx` knight backs off this far from so many zombies this close.
const RETREAT_PX: i32 = 140;
const MOB_SIZE: usize = 4;
const MOB_RADIUS: i32 = 90;
/// Where a `phalanx` archer runs to.
const REFUGE_X: i32 = 120;

/// Where a hero waits, but for the walls.
fn post(Alias { role, rank }: Alias) -> Point {
    point(if role == Role::Knight { 560 } else { 300 }, if rank % 2 == 0 { 240 } else { 420 })
}

/// Where a hero waits on some tick. A spinner may be in the way, and the search for room is slow.
pub fn choke_post(alias: Alias, tick: u32) -> Point {
    static POSTS: [[OnceLock<Point>; 4]; SPIN_FRAMES] =
        [const { [const { OnceLock::new() }; 4] }; SPIN_FRAMES];
    let known = &POSTS[Walls::frame(tick)][2 * alias.role as usize + usize::from(alias.rank % 2)];
    *known.get_or_init(|| Walls::at(tick).snap(post(alias)))
}

fn hold_post(View { you, .. }: &View) -> Order {
    Order::new(Intent::Hold, you.choke_post.unwrap_or(post(you.id))).saying("choke")
}

fn stand(view: &View) -> Order {
    hold_post(view).noting("hold the posts")
}

fn phalanx(view: &View) -> Order {
    let View { you, zombies, gate, .. } = view;
    let panic_px = you.panic_px.unwrap_or(Tuning::default().archer_panic_px).clamp(1, 2 * WIDTH);
    let within =
        |radius| zombies.iter().filter(|it| it.pos.distance2(you.pos) <= squared(radius)).count();
    let fall_back = |to| Order::new(Intent::FallBack, to).saying("back");
    // Heroes of odd rank leave the leader to those of even rank.
    let quarry =
        |if_odd: usize| zombies[(usize::from(you.id.rank % 2) * if_odd).min(zombies.len() - 1)].pos;
    let order = match you.role {
        _ if zombies.is_empty() => hold_post(view),
        Role::Knight if within(MOB_RADIUS) >= MOB_SIZE => {
            fall_back(toward_gate(gate.centre, you.pos, RETREAT_PX))
        }
        Role::Knight => Order::new(Intent::Intercept, quarry(1)).saying("on it"),
        Role::Archer if within(panic_px) > 0 => fall_back(point(REFUGE_X, you.pos.y)),
        Role::Archer => Order::new(Intent::Focus, quarry(2)).saying("loose"),
    };
    order.noting("hold the gate")
}
