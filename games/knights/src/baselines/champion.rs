//! The strongest baseline: a formation near the spawn line, checked by rehearsal.
//!
//! On each turn it rebuilds the battle from its view and plays the squad's orders forward against
//! made-up spawns. If that goes badly, it tries other orders, one hero at a time. It uses only what
//! all four views have in common, so champions in one squad arrive at the same joint task.

use cogcade_engine::{BySeat, EndRule, Seat};

use super::rebuild;
use crate::arena::{HEIGHT, WIDTH, on_map};
use crate::config::Role;
use crate::geometry::{Heading, Point, point, squared};
use crate::order::{Intent, Order, Task};
use crate::pilot::Pilot;
use crate::rules::buttons::Buttons;
use crate::rules::{Battle, Moment, Rng};
use crate::view::View;

/// Champions know each other by this note.
const NOTE: &str = "hold the line";

/// Each rank's post, as an offset from the north end of the spawn line.
const KNIGHT_POSTS: [Point; 4] =
    [point(-231, 238), point(-318, 490), point(-403, 590), point(-279, 70)];
const ARCHER_POSTS: [Point; 4] =
    [point(-235, 280), point(-403, 621), point(-248, 570), point(-235, 380)];

/// How far ahead a rehearsal looks.
const HORIZON_TICKS: u32 = 144;
/// The work allowed for one decision. A tick costs one for each hero and zombie.
const BUDGET: usize = 120_000;
const PASSES: usize = 2;
/// How far a hero considers stepping aside.
const SIDESTEP: i32 = 90;

/// What a rehearsal charges. A task that costs no more than `ACCEPTABLE` is not searched further.
const ACCEPTABLE: i32 = 600;
const LOST_WAVE: i32 = 100_000;
const EACH_TICK_LOST: i32 = 200;
/// For each tick, and each pixel by which a zombie comes inside the margin around its bite.
const NEAR_MISS: i32 = 10;
const SAFETY_MARGIN: i32 = 10;
/// For each hit point left on the field, and each pixel by which a zombie has got behind the posts.
const SURVIVOR: i32 = 10;
const LEAK: i32 = 2;
const LEAK_DEPTH: i32 = 400;

pub fn order(view: &View) -> Order {
    let mut rehearsal = Rehearsal::new(view);
    let cast = rehearsal.battle.scenario.cast;
    let seat_of = |alias| Seat::ALL.into_iter().find(|&seat| cast[seat].alias == alias);
    let seat_of = |alias| seat_of(alias).expect("the cast is made of the view's aliases");
    let own = seat_of(view.you.id);

    let (mut tasks, mut champions) = (rehearsal.posts.map(|&post| hold(post)), vec![own]);
    for ally in &view.squad {
        let seat = seat_of(ally.id);
        match ally.last_intent {
            Some(intent) if ally.last_note.as_deref() != Some(NOTE) => {
                tasks[seat] = Task { intent, target: ally.pos, face: None };
            }
            _ => champions.push(seat),
        }
    }
    champions.sort();
    // A knight that hunts alone gets mobbed, so keep it company.
    let knights = || Seat::ALL.into_iter().filter(|&seat| cast[seat].role() == Role::Knight);
    if knights().any(|seat| matches!(tasks[seat].intent, Intent::Intercept | Intent::Focus)) {
        knights()
            .filter(|seat| champions.contains(seat))
            .for_each(|seat| tasks[seat].intent = Intent::Intercept);
    }

    let Task { intent, target, face } = rehearsal.improve(tasks, &champions)[own];
    Order { face, ..Order::new(intent, target).noting(NOTE) }
}

/// Zombies come from the east and drift south, so a waiting hero looks north of east.
fn hold(target: Point) -> Task {
    Task { intent: Intent::Hold, target, face: Some(on_map(point(WIDTH, target.y - HEIGHT / 6))) }
}

struct Rehearsal {
    battle: Battle,
    now: Moment,
    posts: BySeat<Point>,
    spawns: Rng,
    budget: usize,
}

impl Rehearsal {
    fn new(view: &View) -> Rehearsal {
        let battle = rebuild::battle(view);
        let scenario = &battle.scenario;
        let spawn_line = point(scenario.march.spawn_points[0].x, 0);
        let posts = scenario.cast.map(|part| {
            let posts = if part.role() == Role::Knight { KNIGHT_POSTS } else { ARCHER_POSTS };
            on_map(spawn_line + posts[usize::from(part.alias.rank)])
        });
        let now = rebuild::moment(view, &scenario.tuning);
        Rehearsal { battle, now, posts, spawns: Rng::new(view.turn.into()), budget: BUDGET }
    }

    fn improve(&mut self, mut best: BySeat<Task>, champions: &[Seat]) -> BySeat<Task> {
        let mut least = self.cost(&best, i32::MAX);
        for &seat in champions.iter().cycle().take(PASSES * champions.len()) {
            if least <= ACCEPTABLE {
                break;
            }
            for task in self.options(seat) {
                let mut tasks = best;
                tasks[seat] = task;
                let cost = if tasks == best { least } else { self.cost(&tasks, least) };
                if cost < least {
                    (best, least) = (tasks, cost);
                }
            }
        }
        best
    }

    fn options(&self, seat: Seat) -> impl Iterator<Item = Task> + use<> {
        let at = self.battle.heroes[seat].at;
        let chases = [Intent::Intercept, Intent::Focus].map(|intent| Task { intent, ..hold(at) });
        let sidesteps =
            (0..=u8::MAX).step_by(32).map(move |way| at + Heading(way).offset(SIDESTEP));
        let retreat = at + Heading::WEST.offset(2 * SIDESTEP);
        [self.posts[seat], at, retreat]
            .into_iter()
            .chain(sidesteps)
            .map(|to| hold(on_map(to)))
            .chain(chases)
    }

    /// How badly the tasks turn out. It gives up, with the worst cost, once that exceeds `bound` or
    /// the budget is spent.
    fn cost(&mut self, tasks: &BySeat<Task>, bound: i32) -> i32 {
        let (mut battle, mut spawns, mut now) =
            (self.battle.clone(), self.spawns.clone(), self.now);
        let (mut pilot, mut buttons) = (Pilot::default(), BySeat([Buttons::default(); 4]));
        let too_close = battle.scenario.tuning.zombie_reach + SAFETY_MARGIN;
        let mut cost = 0;
        for ticks_left in (0..HORIZON_TICKS).rev() {
            let work = battle.horde.zombies.len() + tasks.0.len();
            self.budget = self.budget.saturating_sub(work);
            if self.budget == 0 || cost >= bound {
                return i32::MAX;
            }
            pilot.watch(&battle);
            let controls = pilot.controls(&battle, now.tick, tasks);
            now = Moment { tick: now.tick + 1, elapsed: now.elapsed + 1 };
            let pressed =
                BySeat::from_fn(|seat| buttons[seat].sample(Buttons::holding(controls[seat])));
            match battle.fight(now, pressed, &mut spawns) {
                None => {}
                Some(EndRule::FullTime) => return cost + survivors(&battle),
                Some(_) => return cost + LOST_WAVE + EACH_TICK_LOST * ticks_left as i32,
            }
            for &nearest in battle.horde.nearest.values().filter(|&&it| it < squared(too_close)) {
                cost += NEAR_MISS * (too_close - nearest.isqrt()).min(SAFETY_MARGIN);
            }
        }
        let line = battle.scenario.march.spawn_distance - LEAK_DEPTH;
        let leaks = battle.horde.zombies.iter().map(|it| (line - it.bearings.gate_distance).max(0));
        cost + survivors(&battle) + LEAK * leaks.sum::<i32>()
    }
}

fn survivors(battle: &Battle) -> i32 {
    SURVIVOR * battle.horde.zombies.iter().map(|zombie| zombie.hp).sum::<i32>()
}
