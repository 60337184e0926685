//! The strongest baseline: a formation near the spawn line, checked by rehearsal.
//!
//! On each turn it rebuilds the battle from its view and plays the squad's orders forward against
//! made-up spawns. If that goes badly, it tries other orders, one hero at a time. It uses only what
//! all four views have in common, so champions in one squad arrive at the same joint plan.

use cogcade_engine::{BySeat, Seat};

use super::Situation;
use crate::arena::{HEIGHT, WIDTH, on_map};
use crate::config::Role;
use crate::geometry::{Heading, Point, point, squared};
use crate::order::{Intent, Order, Plan};
use crate::pilot::Pilot;
use crate::rules::buttons::Buttons;
use crate::rules::{Battle, EndRule, Hero, Moment, Rng, Zombie};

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

/// What a rehearsal charges. A plan that costs no more than `ACCEPTABLE` is not searched further.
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

pub fn order(situation: &Situation) -> Order {
    let cast = &situation.scenario.cast;
    let own = Seat::ALL.into_iter().find(|&seat| cast[seat].alias == situation.view.you.id);
    let own = own.expect("a view belongs to one of the cast");
    let mut rehearsal = Rehearsal::new(situation, own);

    let (mut plans, mut champions) = (rehearsal.posts.map(|&post| hold(post)), vec![own]);
    for (seat, ally) in own.others().zip(&situation.view.squad) {
        match ally.last_intent {
            Some(intent) if ally.last_note.as_deref() != Some(NOTE) => {
                plans[seat] = Plan { intent, target: ally.pos, face: None };
            }
            _ => champions.push(seat),
        }
    }
    champions.sort();
    // A knight that hunts alone gets mobbed, so keep it company.
    let knights = || Seat::ALL.into_iter().filter(|&seat| cast[seat].role() == Role::Knight);
    if knights().any(|seat| matches!(plans[seat].intent, Intent::Intercept | Intent::Focus)) {
        knights()
            .filter(|seat| champions.contains(seat))
            .for_each(|seat| plans[seat].intent = Intent::Intercept);
    }

    let Plan { intent, target, face } = rehearsal.improve(plans, &champions)[own];
    Order { face, ..Order::new(intent, target).noting(NOTE) }
}

/// Zombies come from the east and drift south, so a waiting hero looks north of east.
fn hold(target: Point) -> Plan {
    Plan { intent: Intent::Hold, target, face: Some(on_map(point(WIDTH, target.y - HEIGHT / 6))) }
}

struct Rehearsal {
    battle: Battle,
    now: Moment,
    posts: BySeat<Point>,
    spawns: Rng,
    budget: usize,
}

impl Rehearsal {
    fn new(Situation { view, scenario, tick }: &Situation, own: Seat) -> Rehearsal {
        let mut battle = Battle::new((*scenario).clone());
        battle.horde.zombies.extend(
            view.zombies
                .iter()
                .map(|seen| Zombie { hp: seen.hp, ..Zombie::new(scenario, seen.id, seen.pos) }),
        );
        battle.horde.spawned = view.pressure.spawned;
        let allies = own.others().zip(view.squad.iter().map(|ally| ally.pos));
        for (seat, at) in allies.chain([(own, view.you.pos)]) {
            let nearest = view.zombies.iter().map(|it| it.pos).min_by_key(|it| it.distance2(at));
            let aim = nearest.map_or(Heading::EAST, |zombie| Heading::of(zombie - at));
            battle.heroes[seat] = Hero { at, aim, ..Hero::default() };
        }
        battle.horde.survey(&battle.hero_points());

        let spawn_line = point(scenario.march.spawn_points[0].x, 0);
        let posts = scenario.cast.map(|part| {
            let posts = if part.role() == Role::Knight { KNIGHT_POSTS } else { ARCHER_POSTS };
            on_map(spawn_line + posts[usize::from(part.alias.rank)])
        });
        let now = Moment { tick: *tick, elapsed: view.turn * scenario.tuning.turn_ticks as u32 };
        Rehearsal { battle, now, posts, spawns: Rng::new(view.turn.into()), budget: BUDGET }
    }

    fn improve(&mut self, mut best: BySeat<Plan>, champions: &[Seat]) -> BySeat<Plan> {
        let mut least = self.cost(&best, i32::MAX);
        for &seat in champions.iter().cycle().take(PASSES * champions.len()) {
            if least <= ACCEPTABLE {
                break;
            }
            for plan in self.options(seat) {
                let mut plans = best;
                plans[seat] = plan;
                let cost = if plans == best { least } else { self.cost(&plans, least) };
                if cost < least {
                    (best, least) = (plans, cost);
                }
            }
        }
        best
    }

    fn options(&self, seat: Seat) -> impl Iterator<Item = Plan> + use<> {
        let at = self.battle.heroes[seat].at;
        let chases = [Intent::Intercept, Intent::Focus].map(|intent| Plan { intent, ..hold(at) });
        let sidesteps =
            (0..=u8::MAX).step_by(32).map(move |way| at + Heading(way).offset(SIDESTEP));
        let retreat = at + Heading::WEST.offset(2 * SIDESTEP);
        [self.posts[seat], at, retreat]
            .into_iter()
            .chain(sidesteps)
            .map(|to| hold(on_map(to)))
            .chain(chases)
    }

    /// How badly the plans turn out. It gives up, with the worst cost, once that exceeds `bound` or
    /// the budget is spent.
    fn cost(&mut self, plans: &BySeat<Plan>, bound: i32) -> i32 {
        let (mut battle, mut spawns, mut now) =
            (self.battle.clone(), self.spawns.clone(), self.now);
        let (mut pilot, mut buttons) = (Pilot::default(), BySeat([Buttons::default(); 4]));
        let too_close = battle.scenario.tuning.zombie_reach + SAFETY_MARGIN;
        let mut cost = 0;
        for ticks_left in (0..HORIZON_TICKS).rev() {
            let work = battle.horde.zombies.len() + plans.0.len();
            self.budget = self.budget.saturating_sub(work);
            if self.budget == 0 || cost >= bound {
                return i32::MAX;
            }
            pilot.watch(&battle);
            let controls = pilot.controls(&battle, now.tick, plans);
            now = Moment { tick: now.tick + 1, elapsed: now.elapsed + 1 };
            let pressed = BySeat::from_fn(|seat| buttons[seat].sample(controls[seat]));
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
