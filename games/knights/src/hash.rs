//! The hash of a tick, word for word as the original computes it.
//!
//! The original grew out of a capture-the-flag game and hashes that game's whole state, so many
//! words here are constants, or follow from others.

use cogcade_engine::hash::{FlagRun, WordHash};
use cogcade_engine::{EndRule, Phase, Seat};

use crate::config::{Team, Tuning};
use crate::geometry::Point;
use crate::rules::{Hero, Knights, Zombie};

/// A fallen hero with lives left shows this timer, which never runs.
pub const RESPAWN_TICKS: i32 = 72;
/// The tick of the last close call, before the first.
const LONG_AGO: i64 = -1_000_000;

fn or_minus_one(value: Option<impl Into<i64>>) -> i64 {
    value.map_or(-1, Into::into)
}

fn seat_number(seat: Seat) -> u8 {
    seat.index() as u8
}

#[inline(always)]
fn point(hash: &mut WordHash, at: Point) -> &mut WordHash {
    hash.word(at.x).word(at.y)
}

/// Verification waits on the chain of multiplies, so the usual values of some words have a branch
/// of their own, in which several multiplies merge into one.
pub fn of(game: &Knights) -> u64 {
    let (hash, battle) = (&mut WordHash::default(), &game.battle);
    let (horde, joined) = (&battle.horde, game.roster.seated.len() as u32);
    hash.word(game.tick);
    if let (Phase::Playing, Some(start)) = (game.phase, game.wave_start) {
        hash.word_then_zeros::<2>(Phase::Playing.number()).word_then_zeros::<3>(start);
    } else {
        let ran_out = game.ended_wave().is_some_and(|wave| wave.end_rule == EndRule::FullTime);
        hash.word_then_zeros::<1>(game.phase.number()).word(game.pause);
        hash.word(or_minus_one(game.wave_start)).word(game.countdown).word_then_zeros::<1>(ran_out);
    }
    hash.word(joined);
    // Each team's flag: at its base, carried by nobody, and put away once a wave has begun.
    for team in [Team::Red, Team::Blue] {
        point(hash, team.base()).minus_one_then_zeros::<0>().word(game.wave_start.is_some());
    }

    hash.word(joined);
    game.roster.seats().for_each(|seat| hero(hash, game, seat));
    hash.word_then_zeros::<8>(0).word(horde.zombies.len() as u32);
    horde.zombies.iter().for_each(|it| zombie(hash, it));
    hash.word(horde.spawned).word(horde.spawn_credit).word(horde.zombies.len() as u32);
    hash.word(horde.spawned).word(battle.team_kills()).word(horde.killed);

    hash.word(battle.arrows.len() as u32);
    for arrow in &battle.arrows {
        point(point(hash, arrow.units), arrow.velocity);
        hash.word(seat_number(arrow.owner)).word(arrow.ticks_left);
    }

    // The original's lists of counters are empty until the first wave.
    if game.has_fought {
        let tallies = &battle.tallies.0;
        hash.word(tallies.len() as u32);
        tallies.iter().fold(&mut *hash, |hash, tally| hash.word(tally.kills));
        tallies.iter().fold(&mut *hash, |hash, tally| hash.word(tally.hits));
        tallies.iter().fold(&mut *hash, |hash, tally| hash.word(tally.shots));
    } else {
        hash.word(0);
    }
    hash.word(horde.closest_call).word(or_minus_one(horde.closest_call_tick));
    hash.word(horde.alarm_tick.map_or(LONG_AGO, i64::from)).word(game.waves_cleared());
    hash.word(or_minus_one(battle.casualty.map(seat_number)));

    hash.word(game.roster.shouts.len() as u32);
    for shout in &game.roster.shouts {
        hash.run(game.roster.member(shout.seat).hashed_name());
        hash.word(game.scenario().cast[shout.seat].team as u8);
        shout.text.bytes().fold(&mut *hash, WordHash::word);
        point(hash.word(shout.tick), shout.at);
    }
    // Only game version 2 has packs.
    for pack in &horde.packs {
        hash.word(pack.gap).word(pack.size).word(pack.due);
    }
    hash.finish()
}

#[inline(always)]
fn hero(hash: &mut WordHash, game: &Knights, seat: Seat) {
    let (hero, part, tuning) =
        (&game.battle.heroes[seat], &game.scenario().cast[seat], game.tuning());
    let home = if game.wave_start.is_some() { Hero::starting_point(tuning, seat) } else { hero.at };
    for pair in [hero.at, home, hero.velocity, hero.carry] {
        point(hash, pair);
    }
    hash.word(hero.aim.faces_west());
    let Tuning { lives, hit_points, .. } = *tuning;
    if part.team == Team::Red && !hero.fallen && lives == 1 && hit_points == 1 {
        hash.word_then_flags(hero.aim.0, &const { FlagRun::new(&[0, 1, 1, 1, 0]) });
    } else {
        let (lives, hp) = if hero.fallen { (lives - 1, 0) } else { (lives, hit_points) };
        hash.word(hero.aim.0).word(part.team as u8).word(!hero.fallen).word(lives).word(hp);
        hash.word(if hero.fallen && lives > 0 { RESPAWN_TICKS } else { 0 });
    }
    hash.word_then_zeros::<1>(hero.cooldown).minus_one_then_zeros::<4>();
    match hero.swing {
        None if !hero.fallen => hash.word(false).word(0).minus_one_then_zeros::<2>(),
        swing => {
            hash.word(hero.fallen).word(swing.map_or(0, |swing| swing.ticks_left));
            hash.word_then_zeros::<2>(or_minus_one(swing.map(|swing| swing.aim.0)))
        }
    };
    hash.word(or_minus_one(game.roster.seated[seat.index()].last_shout_tick));
    hash.word(seat_number(seat)).word(part.colour).word(game.roster.member(seat).balance);
    hash.word(hero.wave_kills).word_then_zeros::<1>(hero.fallen);
}

#[inline(always)]
fn zombie(hash: &mut WordHash, zombie: &Zombie) {
    let Zombie { hp, lunging_at, stuck_ticks, veer_ticks, struck_by, .. } = *zombie;
    point(hash.word(zombie.id), zombie.units);
    // The 1 says that it is alive.
    if lunging_at.is_none() && stuck_ticks == 0 && veer_ticks == 0 && struck_by == 0 {
        hash.word_then_flags(hp, &const { FlagRun::new(&[-1, 0, 0, 1, 0]) });
    } else {
        hash.word(hp).word(or_minus_one(lunging_at.map(seat_number)));
        hash.word(stuck_ticks).word(veer_ticks).word(1).word(struck_by);
    }
}
