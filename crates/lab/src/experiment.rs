//! Playing the episodes of a seed. Nothing here depends on any other seed.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cogcade_engine::{BySeat, Options, Setup};
use cogcade_seats::{Match, ModelOptions, Played, Policy, Recording, RunError, Runner};

use crate::error::Error;
use crate::identity::{Fingerprint, Identity, config_without_seed, draw};
use crate::parallel::{available_threads, in_order};
use crate::row::{EpisodeResult, Row, SeatRow};
use crate::schedule::{Lineup, Schedule};

pub const MOST_POLICIES: usize = 64;
/// Episodes that wait on a model cost no CPU, so more of them run than there are cores.
const MODEL_THREADS: usize = 16;
/// A turn takes a call, and perhaps a retry.
const CALLS_PER_TURN: u64 = 2;

/// Who holds the seats that a policy does not.
#[derive(Clone)]
pub enum Seating {
    /// Three copies of this policy.
    Field(Policy),
    /// The policy itself. Only for a game whose score is shared.
    Team,
    /// The other policies.
    League,
}

/// Checked policies and their schedule, from which any seed can be played.
pub struct Experiment {
    pub(crate) setup: Arc<dyn Setup>,
    runner: Runner,
    /// Those that are measured, and then the field.
    pub(crate) policies: Vec<Policy>,
    identity: Identity,
    most_calls: Option<u64>,
    is_stopped: AtomicBool,
}

impl Experiment {
    pub fn new(
        setup: Arc<dyn Setup>,
        variant: &str,
        mut policies: Vec<Policy>,
        seating: Seating,
        models: &ModelOptions,
    ) -> Result<Experiment, Error> {
        let (info, measured) = (setup.game().info(), policies.len());
        let (schedule, fewest) = match seating {
            Seating::Field(field) => {
                policies.push(field);
                (Schedule::Field, 1)
            }
            Seating::Team if info.cooperative => (Schedule::Team, 1),
            Seating::Team => {
                let why = format!("the seats of {} compete, so it has no team", info.short_name);
                return Err(Error::BadInput(why));
            }
            Seating::League => (Schedule::League, 2),
        };
        if !(fewest..=MOST_POLICIES).contains(&measured) {
            let why = format!("give from {fewest} to {MOST_POLICIES} policies, not {measured}");
            return Err(Error::BadInput(why));
        }
        policies.iter().try_for_each(Policy::check_unattended).map_err(Error::BadInput)?;
        let runner = Runner::new(&*setup, &policies, models)?;
        let mut fingerprints: Vec<_> =
            policies.iter().map(|policy| Fingerprint::new(policy, info, &runner)).collect();
        let field = fingerprints.drain(measured..).next();
        number_namesakes(&mut fingerprints);
        let identity = Identity {
            game: info.short_name.into(),
            game_version: setup.version().to_string(),
            cogcade_version: env!("CARGO_PKG_VERSION").into(),
            variant: variant.into(),
            config: config_without_seed(&*setup),
            schedule,
            policies: fingerprints,
            field,
        };
        let (most_calls, is_stopped) = (models.most_calls, AtomicBool::new(false));
        Ok(Experiment { setup, runner, policies, identity, most_calls, is_stopped })
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    pub fn has_functions(&self) -> bool {
        self.policies.iter().any(|policy| matches!(policy, Policy::Function { .. }))
    }

    /// Every request sent to a model so far.
    pub fn calls(&self) -> u64 {
        self.runner.calls()
    }

    /// Where prompts go and what this many seeds may cost, to be shown before they are played.
    pub fn announcement(&self, seeds: usize) -> Option<String> {
        let provider = self.runner.announcement().filter(|_| seeds > 0)?;
        let episodes = seeds * self.identity.episodes_per_seed();
        let calls = self.most_calls_per_seed() * seeds as u64;
        let limit = match self.most_calls {
            Some(most) if most < calls => format!("; the run stops after {most}"),
            _ => ": half as many with no retry, and none for cached replies".into(),
        };
        Some(format!("{provider}\n{episodes} episodes may need up to {calls} model calls{limit}."))
    }

    /// The most replies that a seed can need from models, retries included.
    fn most_calls_per_seed(&self) -> u64 {
        let lineups = (0..self.identity.episodes_per_seed()).map(|it| self.identity.lineup(0, it));
        let seats = lineups.flat_map(|lineup| lineup.seats.0);
        let prompts = seats.filter(|&it| matches!(self.policies[it], Policy::Prompt { .. }));
        prompts.count() as u64 * u64::from(self.setup.limits().turns) * CALLS_PER_TURN
    }

    /// How many episodes to play at once, unless the user says.
    pub fn default_threads(&self) -> usize {
        if !self.runner.uses_models() {
            return available_threads();
        }
        // A small budget spread over many episodes at once would finish no seed.
        let afforded = self.most_calls.and_then(|it| it.checked_div(self.most_calls_per_seed()));
        afforded.unwrap_or(u64::MAX).clamp(1, MODEL_THREADS as u64) as usize
    }

    /// Gives up the episodes that are being played, once their calls in flight have been cached.
    pub(crate) fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        self.runner.stop();
    }

    /// Gives them up at once. Any thread may call it.
    pub fn interrupt(&self) {
        self.stop();
        self.runner.interrupt();
    }

    /// Plays one seed through all its rotations. Pass `record` if the results go to a folder.
    pub fn play_seed(&self, seed: i64, record: bool) -> Result<Vec<EpisodeResult>, RunError> {
        (0..self.identity.episodes_per_seed()).map(|it| self.result(seed, it, record)).collect()
    }

    /// Does `work` for each episode of each seed, and gives the outcomes to `take` in order, until
    /// it says that it has had enough or fails.
    pub(crate) fn for_episodes<T: Send>(
        &self,
        seeds: &[i64],
        threads: usize,
        work: impl Fn(i64, usize) -> T + Sync,
        mut take: impl FnMut(T) -> Result<ControlFlow<()>, Error> + Send,
    ) -> Result<(), Error> {
        let per_seed = self.identity.episodes_per_seed();
        let work = |job: u64| work(seeds[job as usize / per_seed], job as usize % per_seed);
        let jobs = (seeds.len() * per_seed) as u64;
        let flow = in_order(jobs, threads, work, |_, outcome| match take(outcome) {
            Ok(ControlFlow::Continue(())) => ControlFlow::Continue(()),
            ending => {
                self.stop();
                ControlFlow::Break(ending.map(drop))
            }
        });
        flow.break_value().unwrap_or(Ok(()))
    }

    pub(crate) fn result(
        &self,
        seed: i64,
        episode: usize,
        record: bool,
    ) -> Result<EpisodeResult, RunError> {
        let lineup = self.identity.lineup(seed, episode);
        let record = record && !self.is_scripted(lineup);
        let played = self.play(seed, lineup, record)?;
        let row = self.row(episode, lineup, &played);
        let lost = self.identity.measured_seats(lineup).any(|seat| !row.seats[seat].win);
        let fallback = played.transcript.iter().find_map(|exchange| {
            let ((cause, detail), seat) = (exchange.failure.as_ref()?, &row.seats[exchange.seat]);
            let fell_back = seat.fallbacks.contains_key(cause);
            fell_back
                .then(|| format!("{} fell back on seed {seed}: {cause}: {detail}", seat.policy))
        });
        let repair = played.transcript.iter().find_map(|exchange| {
            let (repair, policy) = (exchange.repairs.first()?, &row.seats[exchange.seat].policy);
            Some(format!("an order of {policy} on seed {seed} was repaired: {repair}"))
        });
        let recording = (record && lost).then(|| played.recording());
        Ok(EpisodeResult { row, recording, fallback, repair })
    }

    /// The recording of an episode of baselines, which plays the same every time. It can be made
    /// after a stop.
    pub(crate) fn record_again(
        &self,
        seed: i64,
        episode: usize,
    ) -> Result<Option<Recording>, RunError> {
        let lineup = self.identity.lineup(seed, episode);
        let options = Options { replay: true, ..Options::default() };
        let again = || Ok(self.runner.play(self.game(seed, lineup), options)?.recording());
        self.is_scripted(lineup).then(again).transpose()
    }

    pub(crate) fn game(&self, seed: i64, lineup: Lineup) -> Match<'_> {
        Match {
            setup: &*self.setup,
            seed,
            sample: if self.runner.uses_models() { self.sample(lineup) } else { 0 },
            policies: lineup.seats.map(|&policy| &self.policies[policy]),
        }
    }

    pub(crate) fn play(&self, seed: i64, lineup: Lineup, replay: bool) -> Result<Played, RunError> {
        self.play_game(self.game(seed, lineup), replay)
    }

    /// An episode that ends in a fault is an error, so it is never counted.
    pub(crate) fn play_game(&self, game: Match, replay: bool) -> Result<Played, RunError> {
        if self.is_stopped.load(Ordering::Relaxed) {
            return Err(RunError::Interrupted);
        }
        let played = self.runner.play(game, Options { replay, ..Options::default() })?;
        played.check().map(|()| played)
    }

    /// Keeps the episodes of a seed from sharing a cached reply. It ignores the policies that are
    /// not at the table, so an old prompt's replies serve again against the next challenger.
    fn sample(&self, lineup: Lineup) -> u64 {
        let fingerprint = |policy: usize| {
            let Fingerprint { digest, model, .. } = self.identity.fingerprint(policy);
            (digest, model)
        };
        let twins_before =
            |policy| (0..policy).filter(|&it| fingerprint(it) == fingerprint(policy)).count();
        let table = lineup.seats.map(|&policy| fingerprint(policy));
        draw(&(table, lineup.rotation, lineup.subject.map(twins_before)))
    }

    fn is_scripted(&self, lineup: Lineup) -> bool {
        lineup.seats.values().all(|&policy| self.policies[policy].is_native())
    }

    fn row(&self, episode: usize, lineup: Lineup, played: &Played) -> Row {
        let state = played.episode.state();
        let (scores, wins, usage) = (state.scores(), state.wins(), played.usage());
        let name = |policy| self.identity.fingerprint(policy).name.clone();
        let seats = BySeat::from_fn(|seat| {
            let account = &state.ledger().seats[seat];
            SeatRow {
                policy: name(lineup.seats[seat]),
                role: if state.info().cooperative { state.standing(seat).role } else { "" }.into(),
                score: scores[seat],
                win: wins[seat],
                asked: account.own_turns + account.fallback_turns,
                fallbacks: account.fallback_causes.clone(),
                repairs: account.repairs,
                usage: usage[seat],
            }
        });
        let own_scores = || self.identity.measured_seats(lineup).map(|seat| scores[seat]);
        Row {
            seed: state.seed(),
            episode,
            policy: lineup.subject.map(name),
            rotation: lineup.rotation,
            score: lineup.subject.map(|_| own_scores().sum::<f64>() / own_scores().count() as f64),
            ticks: state.tick(),
            hash: format!("{:016x}", state.hash()),
            seats,
        }
    }
}

fn number_namesakes(fingerprints: &mut [Fingerprint]) {
    for index in 1..fingerprints.len() {
        while fingerprints[..index].iter().any(|earlier| earlier.name == fingerprints[index].name) {
            fingerprints[index].name += &format!("#{}", index + 1);
        }
    }
}
