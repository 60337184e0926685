//! Against zombies that come one by one: posts near the spawn line that cover each other.

use cogcade_engine::{BySeat, Seat};

use super::Squad;
use super::rehearsal::{Caution, Rehearsal};
use crate::arena::{HEIGHT, WIDTH, on_map};
use crate::config::{Role, Tuning};
use crate::geometry::{Heading, Point, point};
use crate::order::{Intent, Task};
use crate::rules::{Battle, Moment};

struct Formation {
    /// Each rank's post, as an offset from the north end of the spawn line.
    knights: [Point; 4],
    archers: [Point; 4],
    caution: Caution,
}

const USUAL: Formation = Formation {
    knights: [point(-231, 238), point(-318, 490), point(-403, 590), point(-279, 70)],
    archers: [point(-235, 280), point(-403, 621), point(-248, 570), point(-235, 380)],
    caution: Caution {
        horizon_ticks: 144,
        draws: 1,
        acceptable: 600,
        margin: 10,
        wide_margin: 10,
        survivor: 10,
        leak: 2,
    },
};

/// For zombies that survive a swing. Each knight stands where arrows have wounded what reaches it.
const TOUGH: Formation = Formation {
    knights: [point(-244, 286), point(-353, 511), point(-403, 590), point(-279, 70)],
    archers: [point(-245, 255), point(-369, 642), point(-248, 570), point(-235, 380)],
    caution: Caution {
        horizon_ticks: 144,
        draws: 1,
        acceptable: 3600,
        margin: 10,
        wide_margin: 10,
        survivor: 10,
        leak: 2,
    },
};

/// How far a hero considers stepping aside.
const SIDESTEP: i32 = 90;

pub fn is_tough(tuning: &Tuning) -> bool {
    tuning.zombie_hp > tuning.knight_damage
}

pub fn plan(battle: &Battle, now: Moment, squad: &Squad) -> BySeat<Task> {
    let scenario = &battle.scenario;
    let formation = if is_tough(&scenario.tuning) { TOUGH } else { USUAL };
    let spawn_line = point(scenario.march.spawn_points[0].x, 0);
    let posts = scenario.cast.map(|part| {
        let posts = if part.role() == Role::Knight { formation.knights } else { formation.archers };
        on_map(spawn_line + posts[usize::from(part.alias.rank)])
    });

    let mut tasks = BySeat::from_fn(|seat| squad.strangers[seat].unwrap_or(hold(posts[seat])));
    // A knight that hunts alone gets mobbed, so keep it company.
    let is_knight = |seat: &Seat| scenario.cast[*seat].role() == Role::Knight;
    let hunts = |seat: Seat| matches!(tasks[seat].intent, Intent::Intercept | Intent::Focus);
    if Seat::ALL.into_iter().filter(is_knight).any(hunts) {
        squad.champions().filter(is_knight).for_each(|seat| tasks[seat].intent = Intent::Intercept);
    }

    let mut rehearsal = Rehearsal::new(battle, now, formation.caution, tasks);
    rehearsal.vary(squad, |seat| options(battle.heroes[seat].at, posts[seat]));
    rehearsal.best
}

/// Zombies come from the east and drift south, so a waiting hero looks north of east.
fn hold(target: Point) -> Task {
    Task { intent: Intent::Hold, target, face: Some(on_map(point(WIDTH, target.y - HEIGHT / 6))) }
}

fn options(at: Point, post: Point) -> impl Iterator<Item = Task> {
    let chases = [Intent::Intercept, Intent::Focus].map(|intent| Task { intent, ..hold(at) });
    let sidesteps = (0..=u8::MAX).step_by(32).map(move |way| at + Heading(way).offset(SIDESTEP));
    let retreat = at + Heading::WEST.offset(2 * SIDESTEP);
    [post, at, retreat].into_iter().chain(sidesteps).map(|to| hold(on_map(to))).chain(chases)
}
