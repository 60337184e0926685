//! A battle that agrees with a view.
//!
//! It uses only what all four views have in common, and takes the rest to be as in the default
//! variant, or in `siege` if there are packs. So every hero of a squad rebuilds the same battle.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use cogcade_engine::info::TICKS_PER_SECOND;
use cogcade_engine::{BySeat, Seat};

use crate::arena::{INSIDE_X, WIDTH, Walls};
use crate::config::{Alias, Part, Role, Scenario, Tuning};
use crate::geometry::{Heading, Point, UNITS_PER_PIXEL, squared};
use crate::pilot::{ARCHER_SIGHT, KNIGHT_SIGHT};
use crate::rules::packs::Pack;
use crate::rules::{Battle, Hero, MOST_ZOMBIES, Moment, SPAWN_COST, Zombie};
use crate::view::View;

/// The longest wave that is believed, in seconds.
const LONGEST_WAVE: u32 = 3600;

/// A view names no seats, so heroes are seated in the order of their aliases.
fn heroes(view: &View) -> BySeat<(Alias, Point)> {
    let [a, b, c] = view.squad.each_ref().map(|ally| (ally.id, ally.pos));
    let mut heroes = [a, b, c, (view.you.id, view.you.pos)];
    heroes.sort_by_key(|&(alias, _)| alias);
    BySeat(heroes)
}

/// `was_tough` is true if earlier views showed zombies with more hit points than usual.
pub fn battle(view: &View, was_tough: bool) -> Battle {
    let (heroes, tuning) = (heroes(view), tuning(view, was_tough));
    let cast = heroes.map(|&(alias, _)| Part::new(alias, &tuning));
    let scenario = Arc::new(scenario(cast, tuning));
    let mut battle = Battle::new(scenario.clone());
    let zombie = |id, at, hp: i32| Zombie { hp: hp.clamp(1, 8), ..Zombie::new(&scenario, id, at) };
    battle.horde.zombies.extend(view.zombies.iter().map(|it| zombie(it.id, it.pos, it.hp)));
    battle.horde.spawned = view.pressure.spawned.min(u32::MAX / 2);
    let elapsed = moment(view, &scenario.tuning).elapsed;
    battle.horde.packs.extend(view.packs.iter().flatten().map(|pack| Pack {
        gap: pack.gap_y,
        size: pack.size.clamp(1, MOST_ZOMBIES as u32),
        due: elapsed + pack.enters_in_ticks.min(LONGEST_WAVE),
    }));
    // No pack is made up: those that matter have been announced.
    battle.horde.announced_until = u32::MAX / 2;
    let walls = Walls::at(0);
    for seat in Seat::ALL {
        let (_, at) = heroes[seat];
        let is_knight = cast[seat].role() == Role::Knight;
        let sight2 = squared(if is_knight { KNIGHT_SIGHT } else { ARCHER_SIGHT });
        let is_seen = |it: &Point| it.distance2(at) <= sight2 && walls.is_clear(at, *it);
        let seen = view.zombies.iter().map(|it| it.pos).filter(is_seen);
        let nearest = seen.min_by_key(|it| it.distance2(at));
        let aim = nearest.map_or(Heading::EAST, |zombie| Heading::of(zombie - at));
        battle.heroes[seat] = Hero { at, aim, ..Hero::default() };
    }
    battle.horde.survey(&battle.hero_points());
    battle
}

/// The walls spin by the episode's tick, which a view does not give. This is that tick if the pauses
/// are the usual ones and every earlier wave was held.
pub fn moment(view: &View, tuning: &Tuning) -> Moment {
    let Tuning { max_ticks, turn_ticks, start_wait_ticks, game_over_ticks, .. } = *tuning;
    let elapsed = view.turn.saturating_mul(turn_ticks as u32).min(max_ticks as u32);
    let earlier = view.wave.clamp(1, 4) - 1;
    let start =
        start_wait_ticks as u32 + earlier * (max_ticks + game_over_ticks + start_wait_ticks) as u32;
    Moment { tick: start + elapsed, elapsed }
}

fn tuning(view: &View, was_tough: bool) -> Tuning {
    static SIEGE: LazyLock<Tuning> =
        LazyLock::new(|| serde_json::from_str(crate::SIEGE).expect("the variant is well formed"));
    let usual = if view.packs.is_some() { SIEGE.clone() } else { Tuning::default() };
    let (tick_rate, least_hp) = (TICKS_PER_SECOND as i32, usual.zombie_hp + i32::from(was_tough));
    let seconds = view.clock.played_s.saturating_add(view.clock.left_s).clamp(1, LONGEST_WAVE);
    let max_ticks = seconds * TICKS_PER_SECOND;
    let spawns = view.pressure.spawn_rate_per_s * f64::from(SPAWN_COST) / f64::from(tick_rate);
    let spawn_rate = (spawns.round() as i32).clamp(0, SPAWN_COST);
    let walker = view.zombies.iter().find(|it| view.wall.is_none() || it.pos.x >= INSIDE_X);
    let speed = walker.map(|it| it.speed_px_s.clamp(1, 200));
    Tuning {
        max_ticks: max_ticks as i32,
        turn_ticks: (max_ticks / view.turns.max(1)).max(1) as i32,
        gate_x: view.gate.line_x.clamp(1, WIDTH - 1),
        zombie_spawn_x: view.breach.line_x.clamp(0, WIDTH - 1),
        zombie_hp: view.zombies.iter().map(|it| it.hp.min(8)).fold(least_hp, i32::max),
        zombie_speed: speed.map_or(usual.zombie_speed, |it| it * UNITS_PER_PIXEL / tick_rate),
        spawn_start_per_mille: spawn_rate,
        spawn_max_per_mille: spawn_rate,
        ..usual
    }
}

/// The march and the perches are slow to work out, and depend only on the course, so each thread
/// keeps its last.
fn scenario(cast: BySeat<Part>, tuning: Tuning) -> Scenario {
    thread_local!(static LAST: RefCell<Option<Scenario>> = const { RefCell::new(None) });
    LAST.with_borrow_mut(|last| {
        last.take_if(|last| last.tuning.course() != tuning.course());
        let known = last.get_or_insert_with(|| {
            let usual = |_| Scenario::new(cast, Tuning::default());
            Scenario::new(cast, tuning.clone()).or_else(usual).expect("the usual lines are usable")
        });
        Scenario { cast, tuning, ..known.clone() }
    })
}
