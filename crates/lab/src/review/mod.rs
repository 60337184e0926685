//! Which of a seat's orders cost it most, as an engine's analysis shows for a game of chess.
//!
//! From each turn the episode is played out with an expert baseline in the seat, once from that very
//! turn and once after the order that was given. The difference is what the order cost, with luck and
//! the rivals' play left out. The work is bounded by a count, so a review is the same on any machine.

mod playouts;
mod position;
mod stand_in;

use cogcade_engine::{AnyGame, Copying, Entrant, Playback, Seat, Source, Value, to_value};
use playouts::{Choice, Playouts};
use position::{Position, Substance, positions};
use serde::Serialize;
pub use stand_in::StandIn;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::error::Error;
use crate::shell::{path_word, shell_word};
use crate::stats::mean;

/// A champion may take 2 ms for a decision, so this many take under ten seconds on two cores.
pub const USUAL_EFFORT: u64 = 9_000;
const NAMED_TURNS: usize = 3;
/// After a look at every turn, the suspects are narrowed to these numbers and played out further.
const SUSPECTS: [usize; 3] = [4 * NAMED_TURNS, 2 * NAMED_TURNS, NAMED_TURNS];
/// The percentage of the effort that goes to that first look, which gives the curve.
const CURVE_PERCENT: u64 = 46;
/// An error needs two.
const FEWEST_FUTURES: u64 = 2;

pub struct Reviewer<'a> {
    pub seat: Seat,
    /// The baseline to compare with, if not the usual one.
    pub expert: Option<&'a str>,
    /// How many decisions the expert may make in all, where the game has chance.
    pub effort: u64,
    pub threads: usize,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    pub seat: Seat,
    pub alias: String,
    pub policy: String,
    pub expert: &'static str,
    /// What the seat really scored.
    pub score: f64,
    /// How many futures each point stands on: 1 if the game has no chance.
    pub futures: u64,
    pub stand_ins: Vec<StandIn>,
    pub points: Vec<Point>,
    /// The costliest orders, worst first.
    pub worst: Vec<Mistake>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Moment {
    pub tick: u32,
    pub wave: Option<u32>,
    pub turn: u32,
}

/// The score to be expected if the expert takes the seat at this moment.
#[derive(Clone, Debug, Serialize)]
pub struct Point {
    #[serde(flatten)]
    pub at: Moment,
    pub expected: f64,
    /// The standard error of the mean.
    pub error: f64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Mistake {
    #[serde(flatten)]
    pub at: Moment,
    /// The expected score that the order lost, from futures that took no part in naming it.
    pub drop: f64,
    pub error: f64,
    /// False if chance alone could well have made the order look this bad.
    pub clear: bool,
    /// The two orders in a few words, and then whole.
    pub given: String,
    pub better: String,
    pub given_order: Value,
    pub better_order: Value,
    /// The seat gave no order of its own.
    pub fell_back: bool,
    /// What the seat saw.
    pub view: Value,
    /// The seat's next turn, if it had one.
    pub next: Option<Moment>,
}

impl Moment {
    fn of(position: &Position) -> Moment {
        Moment { tick: position.tick, wave: position.turn.wave, turn: position.turn.number }
    }
}

/// Whether Student's 95% interval lies above zero. A lone future is that of a game without chance.
fn is_clear(drops: &[f64]) -> bool {
    let student = StudentsT::new(0.0, 1.0, drops.len() as f64 - 1.0);
    mean(drops) > student.map_or(0.0, |it| it.inverse_cdf(0.975) * standard_error(drops))
}

fn standard_error(values: &[f64]) -> f64 {
    let (mean, count) = (mean(values), values.len() as f64);
    let squares: f64 = values.iter().map(|it| (it - mean).powi(2)).sum();
    (squares / (count - 1.0).max(1.0) / count).sqrt()
}

impl Reviewer<'_> {
    /// `on_progress` is told, from any thread, of the effort that has been spent.
    pub fn review(
        &self,
        game: AnyGame,
        playback: &dyn Playback,
        on_progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Review, Error> {
        let (seat, info, expert) = (self.seat, game.info(), self.expert(game)?);
        let setup = game.setup_of(playback).map_err(Error::BadInput)?;
        let positions = positions(playback)?;
        let mut end = playback.duplicate();
        end.seek(u32::MAX);
        let mut entrants = end.state().ledger().seats.map(|account| account.entrant.clone());
        let rivals = entrants.iter().filter(|(rival, _)| *rival != seat);
        let stand_ins: Vec<_> = rivals
            .filter_map(|rival| StandIn::choose(&*setup, &positions, rival, expert))
            .collect();
        stand_ins.iter().for_each(|it| entrants[it.seat] = it.entrant.clone());
        let reviewed = std::mem::replace(&mut entrants[seat], Entrant::scripted(info, expert));
        let is_expert = |it: &&Entrant| it.constant.is_none() && it.baseline == expert;
        let experts = entrants.values().filter(is_expert).count() as u64;
        let playouts = Playouts { seat, entrants, threads: self.threads, on_future: on_progress };

        let substance = Substance::of(game);
        let choices = positions.iter().enumerate().filter_map(|(index, position)| {
            let given = &position.given[seat].as_ref()?.order;
            let advised = position.episode.baseline_order(expert, seat);
            let turns_left = u64::from(setup.limits().turns).saturating_sub(index as u64).max(1);
            Some(Choice {
                position,
                own_order: (substance.only(given) != substance.only(&advised))
                    .then(|| given.to_string()),
                playout_cost: turns_left * experts,
                scores: Vec::new(),
                drops: Vec::new(),
            })
        });
        let mut choices: Vec<_> = choices.collect();
        let Some(first) = choices.first() else {
            return Err(Error::BadInput(format!("the replay has no order of seat {seat}")));
        };
        let has_chance = playouts.has_chance(first)?;
        let mut every = Vec::from_iter(&mut choices);
        let futures =
            if has_chance { affordable(&every, self.effort * CURVE_PERCENT / 100) } else { 1 };
        playouts.add(&mut every, 0..futures)?;
        let point = |it: &&mut Choice| Point {
            at: Moment::of(it.position),
            expected: mean(&it.scores),
            error: standard_error(&it.scores),
        };
        let points: Vec<_> = every.iter().map(point).collect();

        let worst = self.narrow(every, &playouts, has_chance)?;
        let mut worst: Vec<_> = worst.iter().map(|it| mistake(it, &playouts, &points)).collect();
        worst.sort_by(|a, b| b.drop.total_cmp(&a.drop));
        worst.retain(|it| it.drop > 0.0);
        Ok(Review {
            seat,
            alias: end.state().standing(seat).alias,
            policy: reviewed.label.into_owned(),
            expert: info.baselines[expert].name,
            score: end.state().scores()[seat],
            futures,
            stand_ins,
            points,
            worst,
        })
    }

    fn expert(&self, game: AnyGame) -> Result<usize, Error> {
        let info = game.info();
        let Some(name) = self.expert else { return Ok(info.expert()) };
        info.baseline(name).ok_or_else(|| {
            let names = info.baselines.iter().map(|it| it.name);
            Error::BadInput(cogcade_engine::config::unknown_name("baseline", name, names))
        })
    }

    /// The few choices that lost most. The worst of many looks worse than it is, so where there is
    /// chance they are left with only the futures that were played after they had been picked.
    fn narrow<'a, 'b>(
        &self,
        mut suspects: Vec<&'a mut Choice<'b>>,
        playouts: &Playouts,
        has_chance: bool,
    ) -> Result<Vec<&'a mut Choice<'b>>, Error> {
        let share = self.effort * (100 - CURVE_PERCENT) / 100 / SUSPECTS.len() as u64;
        suspects.retain(|it| it.own_order.is_some());
        for kept in SUSPECTS {
            suspects.sort_by(|a, b| mean(&b.drops).total_cmp(&mean(&a.drops)));
            suspects.truncate(kept);
            let Some(played) =
                suspects.first().filter(|_| has_chance).map(|it| it.drops.len() as u64)
            else {
                continue;
            };
            if kept == NAMED_TURNS {
                suspects.iter_mut().for_each(|it| it.drops.clear());
            }
            let more = affordable(&suspects, share);
            playouts.add(&mut suspects, played..played + more)?;
        }
        Ok(suspects)
    }
}

/// How many futures each of these choices can have for this effort.
fn affordable(choices: &[&mut Choice], effort: u64) -> u64 {
    (effort / choices.iter().map(|it| it.cost_of_a_future()).sum::<u64>()).max(FEWEST_FUTURES)
}

fn mistake(choice: &Choice, playouts: &Playouts, points: &[Point]) -> Mistake {
    let (position, seat) = (choice.position, playouts.seat);
    let mut episode = position.episode.duplicate(Copying::WithoutRecording);
    playouts.seat_everyone(&mut *episode);
    episode.step();
    let better = episode.state().standing_order(seat).expect("the expert has just given an order");
    let given = position.given[seat].clone().expect("a choice has an order");
    Mistake {
        at: Moment::of(position),
        drop: mean(&choice.drops),
        error: standard_error(&choice.drops),
        clear: is_clear(&choice.drops),
        given: given.summary,
        better: better.summary,
        given_order: given.order,
        better_order: better.order,
        fell_back: given.source == Source::Fallback,
        view: serde_json::from_str(&position.episode.state().view(seat)).expect("a view is JSON"),
        next: points.iter().map(|it| it.at).find(|it| it.tick > position.tick),
    }
}

impl Review {
    /// With a `fork` command for each of the worst orders of the replay in `file`.
    pub fn json(&self, file: &str) -> Value {
        let mut json = to_value(self);
        for (index, mistake) in self.worst.iter().enumerate() {
            json["worst"][index]["fork"] = self.fork_command(file, mistake.at).into();
        }
        json
    }

    /// The command that hands the seat to the expert at this moment of the replay in `file`.
    pub fn fork_command(&self, file: &str, at: Moment) -> String {
        let wave = at.wave.map(|wave| format!(" --wave {wave}")).unwrap_or_default();
        let stand_ins = self.stand_ins.iter().map(|it| (it.seat, it.policy.as_str()));
        let seats = [(self.seat, self.expert)].into_iter().chain(stand_ins);
        let seats = seats.map(|(seat, policy)| format!(" --seat {seat}={}", shell_word(policy)));
        let out = format!("{}.tick-{}.replay", file.trim_end_matches(".replay"), at.tick);
        let (file, seats, out) = (path_word(file), String::from_iter(seats), path_word(out));
        format!("cogcade replay fork {file}{wave} --turn {}{seats} --out {out}", at.turn)
    }
}
