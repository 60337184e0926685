//! The champion guesses what the fog hides, plays each of its options forward in those guesses, and
//! drops the worse half of them round by round. Its effort is counted in turns, not in time.

mod guess;
mod habit;
mod style;

use cogcade_engine::{Events, SEATS, Seat};
use guess::{Guess, guess};
use habit::habit;

use crate::board::Holdings;
use crate::order::{CityPolicy, Intent, Plan};
use crate::results;
use crate::rules::{Rng, Sight, World};

/// The play-outs of one decision, times the board's area.
const EFFORT: usize = 16_000;
/// A turn costs no less on a board that is smaller than this.
const LEAST_AREA: usize = 128;
/// The turns in a play-out.
const HORIZON: u32 = 48;
/// The turns for which an option is followed before habit takes over.
const BRIEFLY: u32 = 8;
const AT_LENGTH: u32 = 16;
/// Guesses are noisy, so habit is left only for an option that scores this much better.
const HABIT_BONUS: f64 = 0.08;
/// Per turn: winning sooner is better, and so is falling later.
const HASTE: f64 = 0.0002;
/// What a cell and a city are worth, in armies.
const LAND_WORTH: u32 = 2;
const CITY_WORTH: u32 = 20;

#[derive(Clone, Copy)]
struct Candidate {
    plan: Plan,
    turns: u32,
    /// Added to each play-out's value.
    bonus: f64,
    total: f64,
}

pub fn champion<const N: usize>(sight: Sight<N>) -> Plan {
    let mut rng = Rng::new(sight.turn().into());
    let mut candidates = candidates(sight);
    let rounds = candidates.len().next_power_of_two().ilog2() as usize;
    let play_outs_a_round = EFFORT / sight.grid().area().max(LEAST_AREA) / rounds;
    while candidates.len() > 1 {
        for _ in 0..(play_outs_a_round / candidates.len()).max(1) {
            let guess = guess(sight, &mut rng);
            for candidate in &mut candidates {
                candidate.total += play_out::<N>(&guess, sight.seat, candidate) + candidate.bonus;
            }
        }
        candidates.sort_by(|a, b| b.total.total_cmp(&a.total));
        candidates.truncate(candidates.len().div_ceil(2));
    }
    candidates[0].plan
}

fn candidates<const N: usize>(sight: Sight<N>) -> Vec<Candidate> {
    let option = |plan, turns| Candidate { plan, turns, bonus: 0.0, total: 0.0 };
    let intents = [Intent::Gather, Intent::Expand, Intent::Defend, Intent::Attack].map(Plan::only);
    let strongest_intruder = sight.visible_rivals().iter().max_by_key(|&cell| sight.army(cell));
    let errands = [sight.home()].into_iter().chain(strongest_intruder).map(Plan::attack);
    let brief = intents.into_iter().chain([Plan::HOLD]).chain(errands);

    let homes = sight.homes();
    let strikes = sight.living_rivals().map(|rival| Plan::attack(homes[rival]));
    let siege = Plan { cities: CityPolicy::Always, ..Plan::only(Intent::Gather) };

    let mut all = vec![Candidate { bonus: HABIT_BONUS, ..option(habit(sight), 0) }];
    all.extend(brief.map(|plan| option(plan, BRIEFLY)));
    all.extend(strikes.chain([siege]).map(|plan| option(plan, AT_LENGTH)));
    all
}

fn play_out<const N: usize>(guess: &Guess, seat: Seat, candidate: &Candidate) -> f64 {
    let (mut world, events) = (guess.world.clone(), &mut Events::default());
    let mut played = 0;
    while played < HORIZON && world.ending.is_none() && world.realms[seat].is_alive() {
        if played.is_multiple_of(world.terms.directive_every) {
            for actor in Seat::ALL {
                let sight = world.sight::<N>(actor);
                let plan = match actor == seat {
                    true if played < candidate.turns => candidate.plan,
                    true => habit(sight),
                    false => guess.styles[actor].plan(sight),
                };
                world.install(actor, plan);
            }
        }
        world.play_turn(events);
        played += 1;
    }
    let haste = if world.realms[seat].is_alive() { HASTE } else { -HASTE };
    prospects(&world, seat) - haste * f64::from(played)
}

/// The score that a seat can expect.
fn prospects(world: &World, seat: Seat) -> f64 {
    if world.ending.is_some() || !world.realms[seat].is_alive() {
        return results::scores(world)[seat];
    }
    let might = world.board.holdings.map(|&Holdings { land, army, cities }| {
        let worth = f64::from(army + land * LAND_WORTH + cities * CITY_WORTH);
        worth * worth
    });
    let odds = seat.others().map(|rival| might[seat] / (might[seat] + might[rival]));
    odds.sum::<f64>() / (SEATS - 1) as f64
}
