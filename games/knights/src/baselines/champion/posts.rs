//! Against zombies that come one by one: posts near the spawn line that cover each other.

use std::ops::Range;

use cogcade_engine::{BySeat, Seat};

use super::Squad;
use super::rehearsal::{Caution, Rehearsal};
use crate::arena::{HEIGHT, WIDTH, on_map};
use crate::config::{Role, Tuning};
use crate::geometry::{Heading, Point, point, squared};
use crate::order::{Intent, Task};
use crate::rules::{Battle, Moment, Zombie};

struct Formation {
    /// Each rank's post, as an offset from the north end of the spawn line.
    knights: [Point; 4],
    archers: [Point; 4],
    /// How far a hero considers stepping aside.
    sidestep: i32,
    caution: Caution,
}

/// At the wall, where few zombies are left alive when time runs out.
const FORWARD: Formation = Formation {
    knights: [point(-234, 286), point(-208, 473), point(-403, 590), point(-279, 70)],
    archers: [point(-245, 255), point(-233, 571), point(-248, 570), point(-235, 380)],
    sidestep: 90,
    caution: Caution {
        horizon_ticks: 144,
        acceptable: 2600,
        margin: 10,
        wide_margin: 10,
        survivor: 10,
        leak: 2,
    },
};

/// For a tough or thick horde. Each knight stands where arrows have wounded what reaches it.
const DEEP: Formation = Formation {
    knights: [point(-244, 286), point(-353, 511), point(-403, 590), point(-279, 70)],
    archers: [point(-245, 255), point(-369, 642), point(-248, 570), point(-235, 380)],
    sidestep: 55,
    caution: Caution {
        horizon_ticks: 144,
        acceptable: 3600,
        margin: 10,
        wide_margin: 10,
        survivor: 10,
        leak: 2,
    },
};

/// How far west of its post a hero is on the last turn of its walk there.
const NEARLY_THERE: Range<i32> = 50..140;
/// A zombie this near a post is passing it.
const PASSING: i32 = 60;

pub fn is_tough(tuning: &Tuning) -> bool {
    tuning.zombie_hp > tuning.knight_damage
}

pub fn plan(battle: &Battle, now: Moment, squad: &Squad) -> BySeat<Task> {
    let scenario = &battle.scenario;
    let is_thick = scenario.tuning.spawn_rate(now.elapsed) > Tuning::default().spawn_max_per_mille;
    let formation = if is_thick || is_tough(&scenario.tuning) { DEEP } else { FORWARD };
    let spawn_line = point(scenario.march.spawn_points[0].x, 0);
    let posts = scenario.cast.map(|part| {
        let posts = if part.role() == Role::Knight { formation.knights } else { formation.archers };
        on_map(spawn_line + posts[usize::from(part.alias.rank)])
    });

    // A view shows no hero's speed, so a rehearsal mistimes a hero that runs into a zombie. One that
    // is nearly at its post therefore waits while a tough zombie is passing that post.
    let goal = |seat: Seat| {
        let (at, post) = (battle.heroes[seat].at, posts[seat]);
        let is_passing = |it: &Zombie| it.at.distance2(post) < squared(PASSING);
        let waits = is_tough(&scenario.tuning)
            && NEARLY_THERE.contains(&(post.x - at.x))
            && battle.horde.zombies.iter().any(is_passing);
        if waits { at } else { post }
    };
    let mut tasks = BySeat::from_fn(|seat| squad.strangers[seat].unwrap_or(hold(goal(seat))));
    // A knight that hunts alone gets mobbed, so keep it company.
    let is_knight = |seat: &Seat| scenario.cast[*seat].role() == Role::Knight;
    let hunts = |seat: Seat| matches!(tasks[seat].intent, Intent::Intercept | Intent::Focus);
    if Seat::ALL.into_iter().filter(is_knight).any(hunts) {
        squad.champions().filter(is_knight).for_each(|seat| tasks[seat].intent = Intent::Intercept);
    }

    let mut rehearsal = Rehearsal::new(battle, now, formation.caution, tasks);
    rehearsal.vary(squad, |seat| options(battle.heroes[seat].at, posts[seat], formation.sidestep));
    rehearsal.best
}

/// Zombies come from the east and drift south, so a waiting hero looks north of east.
fn hold(target: Point) -> Task {
    Task { intent: Intent::Hold, target, face: Some(on_map(point(WIDTH, target.y - HEIGHT / 6))) }
}

fn options(at: Point, post: Point, sidestep: i32) -> impl Iterator<Item = Task> {
    let chases = [Intent::Intercept, Intent::Focus].map(|intent| Task { intent, ..hold(at) });
    let sidesteps = (0..=u8::MAX).step_by(32).map(move |way| at + Heading(way).offset(sidestep));
    let retreat = at + Heading::WEST.offset(2 * sidestep);
    [post, at, retreat].into_iter().chain(sidesteps).map(|to| hold(on_map(to))).chain(chases)
}
