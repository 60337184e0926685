//! Against packs: who goes to which gap.
//!
//! Every way to share out the next assault gets a rough cost, and the best few are rehearsed.

use cogcade_engine::{BySeat, SEATS, Seat};

use super::Squad;
use super::rehearsal::{Caution, Rehearsal};
use crate::arena::shapes::GAPS;
use crate::arena::{WALL_X, WIDTH, on_map};
use crate::config::Role;
use crate::geometry::{Point, UNITS_PER_PIXEL, point};
use crate::order::{Intent, Task};
use crate::rules::packs::{PACK_SPACING, Pack};
use crate::rules::{Battle, Moment};

const CAUTION: Caution = Caution {
    horizon_ticks: 130,
    acceptable: 3000,
    margin: 10,
    wide_margin: 40,
    survivor: 15_000,
    leak: 0,
};
const MOST_REHEARSED: usize = 4;

/// How far in front of the wall each role stands.
const KNIGHT_ADVANCE: i32 = 35;
const ARCHER_ADVANCE: i32 = -5;
/// Heroes of odd rank stand this much further forward, so that two can pass each other.
const STAGGER: i32 = 7;
/// A hero stops short of its goal, so it is sent this far beyond.
const OVERSHOOT: i32 = 7;

/// The zombies that a hero can stop, in tenths, if it is at the gap in time.
const KNIGHT_STRENGTH: i32 = 150;
const ARCHER_STRENGTH: i32 = 48;
/// A hero that reaches the gap this long after its pack has entered is still in time. One that is
/// later than `TOO_LATE_TICKS` is no use.
const IN_TIME_TICKS: i32 = 20;
const TOO_LATE_TICKS: i32 = 88;
/// The cost of a tenth of a zombie that nobody can stop, in ticks of walking.
const SHORTFALL: i32 = 48;

pub fn plan(battle: &Battle, now: Moment, squad: &Squad) -> BySeat<Task> {
    let soonest = battle.horde.packs.iter().map(|pack| pack.due).min().unwrap_or(now.elapsed);
    let mut battle = battle.clone();
    battle.horde.packs.retain(|pack| pack.due <= soonest + PACK_SPACING);
    battle.horde.packs.truncate(GAPS.len());
    let (battle, packs) = (&battle, &battle.horde.packs);

    let stay = |seat| squad.strangers[seat].unwrap_or(hold(battle.heroes[seat].at));
    let man = |seat: Seat, gap: i32| squad.strangers[seat].unwrap_or(station(battle, seat, gap));
    let mut plans = shares(battle, now, squad)
        .into_iter()
        .take(MOST_REHEARSED)
        .map(|share| BySeat::from_fn(|seat| man(seat, packs[share[seat]].gap)));
    let wait = (soonest - now.elapsed).min(battle.scenario.tuning.turn_ticks as u32);
    let caution = Caution { horizon_ticks: CAUTION.horizon_ticks + wait, ..CAUTION };
    let first = plans.next().unwrap_or(BySeat::from_fn(stay));
    let mut rehearsal = Rehearsal::new(battle, now, caution, first);
    plans.for_each(|plan| rehearsal.consider(plan));

    let chosen = rehearsal.best;
    rehearsal.vary(squad, |seat| {
        let (at, post) = (battle.heroes[seat].at, chosen[seat].target);
        let shifts = [point(-45, 0), point(0, -40), point(0, 40), point(35, 0)];
        let near = [at].into_iter().chain(shifts.map(|shift| post + shift)).map(hold);
        let chases = [Intent::Focus, Intent::Intercept].map(|intent| Task { intent, ..hold(post) });
        near.chain(chases).chain(packs.iter().map(move |pack| station(battle, seat, pack.gap)))
    });
    rehearsal.best
}

fn hold(target: Point) -> Task {
    Task {
        intent: Intent::Hold,
        target: on_map(target),
        face: Some(on_map(point(WIDTH, target.y))),
    }
}

fn station(battle: &Battle, seat: Seat, gap: i32) -> Task {
    let alias = battle.scenario.cast[seat].alias;
    let advance = if alias.role == Role::Knight { KNIGHT_ADVANCE } else { ARCHER_ADVANCE };
    let beyond = (gap - battle.heroes[seat].at.y).clamp(-OVERSHOOT, OVERSHOOT);
    hold(point(WALL_X + advance + STAGGER * i32::from(alias.rank % 2), gap + beyond))
}

/// Every way to give each champion one of the packs, by its index, with the likeliest first.
fn shares(battle: &Battle, now: Moment, squad: &Squad) -> Vec<BySeat<usize>> {
    let packs = &battle.horde.packs;
    let walk_ticks = |seat: Seat, pack: &Pack| {
        let distance = battle.heroes[seat].at.span(station(battle, seat, pack.gap).target);
        distance * UNITS_PER_PIXEL / battle.scenario.cast[seat].top_speed
    };
    let strength = |seat: Seat, pack: &Pack| {
        let is_knight = battle.scenario.cast[seat].role() == Role::Knight;
        let late = walk_ticks(seat, pack) - (pack.due - now.elapsed) as i32;
        let span = TOO_LATE_TICKS - IN_TIME_TICKS;
        let full = if is_knight { KNIGHT_STRENGTH } else { ARCHER_STRENGTH };
        full * (TOO_LATE_TICKS - late).clamp(0, span) / span
    };
    let cost = |share: &BySeat<usize>| {
        let costs = packs.iter().enumerate().map(|(index, pack)| {
            let sent = || Seat::ALL.into_iter().filter(|&seat| share[seat] == index);
            let stopped: i32 = sent().map(|seat| strength(seat, pack)).sum();
            let walking: i32 = sent().map(|seat| walk_ticks(seat, pack)).sum();
            SHORTFALL * (10 * pack.size as i32 - stopped).max(0) + walking
        });
        costs.sum::<i32>()
    };
    // A stranger is taken to meet the pack that is nearest to it.
    let nearest = |seat| (0..packs.len()).min_by_key(|&index| walk_ticks(seat, &packs[index]));
    let fixed = BySeat::from_fn(|seat| squad.strangers[seat].and_then(|_| nearest(seat)));
    let mut shares: Vec<_> = (0..packs.len().pow(SEATS as u32))
        .map(|number| {
            BySeat::from_fn(|seat| number / packs.len().pow(seat.index() as u32) % packs.len())
        })
        .filter(|share| fixed.iter().all(|(seat, index)| index.is_none_or(|it| it == share[seat])))
        .collect();
    shares.sort_by_cached_key(cost);
    shares
}
