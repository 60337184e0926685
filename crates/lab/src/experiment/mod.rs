//! Playing the episodes of a seed. Nothing here depends on any other seed.

mod cost;
mod results;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cogcade_engine::{BySeat, Options, Seat, Setup};
use cogcade_seats::{Conditions, Match, ModelOptions, Played, Policy, Recording, RunError, Runner};

use crate::error::Error;
use crate::identity::{Fingerprint, Identity, config_without_seed, draw, hex_digest};
use crate::labelled::LabelledPolicy;
use crate::parallel::in_order;
use crate::row::EpisodeResult;
use crate::schedule::{Lineup, Planned, Schedule};

pub const MOST_POLICIES: usize = 64;

/// Who holds the seats that a policy does not.
#[derive(Clone)]
pub enum Seating {
    /// Three copies of one policy. Of several, each seat of each episode draws one.
    Field(Vec<LabelledPolicy>),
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
    limits: ModelOptions,
    is_stopped: AtomicBool,
}

/// For a caller that plays the episodes itself.
impl AsRef<Runner> for Experiment {
    fn as_ref(&self) -> &Runner {
        &self.runner
    }
}

impl Experiment {
    pub fn new(
        setup: Arc<dyn Setup>,
        variant: &str,
        mut entries: Vec<LabelledPolicy>,
        seating: Seating,
        models: &ModelOptions,
    ) -> Result<Experiment, Error> {
        let (info, measured) = (setup.game().info(), entries.len());
        let (schedule, fewest) = match seating {
            Seating::Field(field) if !(1..=MOST_POLICIES).contains(&field.len()) => {
                let why = format!("a field has from 1 to {MOST_POLICIES} policies");
                return Err(Error::BadInput(why));
            }
            Seating::Field(field) => {
                entries.extend(field);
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
        let policies: Vec<_> = entries.iter().map(|it| it.policy.clone()).collect();
        policies.iter().try_for_each(Policy::check_unattended).map_err(Error::BadInput)?;
        let runner = Runner::new(&*setup, &policies, models)?;
        let fingerprints = entries.iter().map(|entry| {
            let plain = Fingerprint::new(&entry.policy, info, &runner);
            let name = entry.label.clone().unwrap_or(plain.name);
            Fingerprint { name, spec: entry.spec(info), ..plain }
        });
        let mut fingerprints: Vec<_> = fingerprints.collect();
        let mut field = fingerprints.split_off(measured);
        number_namesakes(&mut field);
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
            strict: false,
            briefing: None,
        };
        let (limits, is_stopped) = (models.clone(), AtomicBool::new(false));
        Ok(Experiment { setup, runner, policies, identity, limits, is_stopped })
    }

    pub fn under(mut self, conditions: Conditions) -> Experiment {
        self.identity.strict = conditions.strict;
        self.identity.briefing = conditions.briefing.as_ref().map(|it| hex_digest(it.as_bytes()));
        Experiment { runner: self.runner.under(conditions), ..self }
    }

    /// The prompts and the briefing.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &String> {
        let prompts = self.policies.iter().filter_map(|policy| match policy {
            Policy::Prompt { text, .. } => Some(text),
            _ => None,
        });
        prompts.chain(&self.runner.conditions().briefing)
    }

    pub(crate) fn uses_models(&self) -> bool {
        self.runner.uses_models()
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    pub fn has_functions(&self) -> bool {
        self.policies.iter().any(|policy| matches!(policy, Policy::Function { .. }))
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

    /// Plays one seed, from one seat or from all. Pass `record` if the results go to a folder.
    pub fn play_seed(
        &self,
        seed: i64,
        record: bool,
        one_seat: bool,
    ) -> Result<Vec<EpisodeResult>, RunError> {
        self.identity.plan(seed, one_seat).iter().map(|it| self.play_planned(it, record)).collect()
    }

    /// Does `work` for each episode of each seed, and gives the outcomes to `take` in order, until
    /// it says that it has had enough or fails.
    pub(crate) fn for_episodes<T: Send>(
        &self,
        seeds: &[i64],
        one_seat: bool,
        threads: usize,
        work: impl Fn(&Planned) -> T + Sync,
        mut take: impl FnMut(T) -> Result<ControlFlow<()>, Error> + Send,
    ) -> Result<(), Error> {
        let per_seed = self.identity.plan_length(one_seat);
        let work = |job: u64| {
            let (seed, index) = (seeds[job as usize / per_seed], job as usize % per_seed);
            work(&self.identity.planned(seed, index, one_seat))
        };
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

    pub(crate) fn play_planned(
        &self,
        planned: &Planned,
        record: bool,
    ) -> Result<EpisodeResult, RunError> {
        let lineup = self.identity.lineup(planned.seed, planned.episode);
        let played = self.play(planned.seed, lineup, record && !self.is_scripted(lineup))?;
        Ok(self.result_of(planned, &played))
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

    /// For a caller that plays the episode itself.
    pub fn planned_game(&self, planned: &Planned) -> Match<'_> {
        self.game(planned.seed, self.identity.lineup(planned.seed, planned.episode))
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
        if played.is_unscored() { Ok(played) } else { played.check().map(|()| played) }
    }

    /// Keeps the episodes of a seed from sharing a cached reply. It ignores the policies that are
    /// not at the table, so an old prompt's replies serve again against the next challenger.
    fn sample(&self, lineup: Lineup) -> u64 {
        let substance = |policy: usize| self.identity.fingerprint(policy).substance();
        let twins_before =
            |policy| (0..policy).filter(|&it| substance(it) == substance(policy)).count();
        let table = lineup.seats.map(|&policy| substance(policy));
        draw(&(table, lineup.rotation, lineup.subject.map(twins_before)))
    }

    fn is_scripted(&self, lineup: Lineup) -> bool {
        lineup.seats.values().all(|&policy| self.policies[policy].is_native())
    }
}

/// The [`Match::sample`] with which an evaluation would play this table, so that `play` and `fork`
/// find its cached replies, and it finds theirs.
pub fn sample_for(setup: &dyn Setup, policies: &BySeat<Policy>, runner: &Runner) -> u64 {
    if !runner.uses_models() {
        return 0;
    }
    let fingerprints = policies.map(|policy| Fingerprint::new(policy, setup.game().info(), runner));
    let table = fingerprints.map(Fingerprint::substance);
    let is_alone = |seat: &Seat| seat.others().all(|other| table[other] != table[*seat]);
    let rotation = Seat::ALL.into_iter().find(is_alone).map_or(0, Seat::index);
    draw(&(table, rotation, Some(0)))
}

fn number_namesakes(fingerprints: &mut [Fingerprint]) {
    for index in 1..fingerprints.len() {
        while fingerprints[..index].iter().any(|earlier| earlier.name == fingerprints[index].name) {
            fingerprints[index].name += &format!("#{}", index + 1);
        }
    }
}
