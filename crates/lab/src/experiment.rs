//! Playing the episodes of a seed. Nothing here depends on any other seed.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cogcade_engine::{BySeat, Options, Seat, Setup, to_json};
use cogcade_seats::{
    Conditions, Exchange, Forecast, Match, ModelOptions, Played, Policy, Recording, RunError,
    Runner,
};

use crate::error::Error;
use crate::identity::{Fingerprint, Identity, config_without_seed, draw, hex_digest};
use crate::labelled::LabelledPolicy;
use crate::parallel::{available_threads, in_order};
use crate::row::{EpisodeResult, Replies, Row, SeatRow};
use crate::schedule::{Lineup, Planned, Schedule};

pub const MOST_POLICIES: usize = 64;
/// Episodes that wait on a model cost no CPU, so more of them run than there are cores.
const MODEL_THREADS: usize = 16;
/// A turn takes a call, and perhaps a retry.
const CALLS_PER_TURN: u64 = 2;
/// A forecast goes by whole seeds, until it has seen this many episodes.
const FORECAST_EPISODES: usize = 16;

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

    /// Every request sent to a model so far.
    pub fn calls(&self) -> u64 {
        self.runner.calls()
    }

    /// What those have cost, if every model has a price.
    pub fn dollars(&self) -> Option<f64> {
        self.runner.dollars()
    }

    /// Where prompts go and what this many whole seeds may cost, to be shown before they are played.
    pub fn announcement(&self, seeds: usize) -> Option<String> {
        self.announcement_for(seeds, false)
    }

    pub(crate) fn announcement_for(&self, seeds: usize, one_seat: bool) -> Option<String> {
        let provider = self.runner.announcement().filter(|_| seeds > 0)?;
        let episodes = seeds * self.identity.plan_length(one_seat);
        let calls = self.most_calls_per_seed(one_seat) * seeds as u64;
        let limit = match self.limits.most_calls {
            Some(most) if most < calls => format!("; the run stops after {most}"),
            _ => String::new(),
        };
        let forecast = self.forecast(seeds, one_seat).sentence();
        Some(format!(
            "{provider}\n{episodes} episodes may need up to {calls} model calls{limit}.\n{forecast}"
        ))
    }

    /// What this many seeds are likely to cost if no reply is cached. It calls nothing.
    pub fn forecast(&self, seeds: usize, one_seat: bool) -> Forecast {
        let sampled = FORECAST_EPISODES.div_ceil(self.identity.plan_length(one_seat));
        let planned = (1..=sampled as i64).flat_map(|seed| self.identity.plan(seed, one_seat));
        let costs = planned.filter(|it| self.prompts_at(it.seats) > 0).map(|it| {
            self.runner.forecast(self.game(it.seed, self.identity.lineup(it.seed, it.episode)))
        });
        costs.sum::<Forecast>().times(seeds as f64 / sampled as f64)
    }

    fn prompts_at(&self, seats: BySeat<usize>) -> usize {
        seats.values().filter(|&&it| matches!(self.policies[it], Policy::Prompt { .. })).count()
    }

    /// The most replies that a seed can need from models, retries included.
    fn most_calls_per_seed(&self, one_seat: bool) -> u64 {
        // Any seat of a mixed field may draw a prompt.
        let measured = self.identity.measured();
        let is_prompt = |policy: &Policy| matches!(policy, Policy::Prompt { .. });
        let dearest = measured + self.policies[measured..].iter().position(is_prompt).unwrap_or(0);
        let tables = self.identity.plan(0, one_seat).into_iter().map(|planned| {
            self.prompts_at(planned.seats.map(|&it| if it < measured { it } else { dearest }))
        });
        let attempts = if self.identity.strict { 1 } else { CALLS_PER_TURN };
        tables.sum::<usize>() as u64 * u64::from(self.setup.limits().turns) * attempts
    }

    /// How many episodes to play at once, unless the user says.
    pub fn default_threads(&self) -> usize {
        if !self.runner.uses_models() {
            return available_threads();
        }
        // A small budget spread over many episodes at once would finish no seed.
        let ModelOptions { most_calls, most_dollars, .. } = self.limits;
        let by_calls = most_calls.and_then(|it| it.checked_div(self.most_calls_per_seed(false)));
        let by_cost =
            most_dollars.and_then(|it| Some((it / self.forecast(1, false).dollars?) as u64));
        by_calls.into_iter().chain(by_cost).fold(MODEL_THREADS as u64, u64::min).max(1) as usize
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

    /// The result of an episode, wherever it was played. Check first that it was no fault. It can be
    /// opened from a folder later only if it was recorded.
    pub fn result_of(&self, planned: &Planned, played: &Played) -> EpisodeResult {
        let (seed, lineup) = (planned.seed, self.identity.lineup(planned.seed, planned.episode));
        let row = self.row(planned, lineup, played);
        let lost = self.identity.measured_seats(lineup).any(|seat| !row.seats[seat].win);
        let fallback = played.transcript.iter().find_map(|exchange| {
            let ((cause, detail), seat) = (exchange.failure.as_ref()?, &row.seats[exchange.seat]);
            let fell_back = seat.fallbacks.contains_key(cause);
            let (policy, words) = (&seat.policy, exchange.last_words());
            fell_back
                .then(|| format!("{policy} fell back on seed {seed}: {cause}: {detail}{words}"))
        });
        let repair = played.transcript.iter().find_map(|exchange| {
            let (repair, policy) = (exchange.repairs.first()?, &row.seats[exchange.seat].policy);
            Some(format!("an order of {policy} on seed {seed} was repaired: {repair}"))
        });
        let is_recorded = played.episode.replay().is_some();
        let answers = is_recorded.then(|| self.answers(lineup, played)).flatten();
        let recording = (is_recorded && (lost || answers.is_none())).then(|| played.recording());
        EpisodeResult { row, recording, answers, fallback, repair }
    }

    /// `None` if the episode needs its whole recording. A model's is kept whole since it was paid for.
    fn answers(&self, lineup: Lineup, played: &Played) -> Option<String> {
        let can_repeat = |(seat, &policy): (Seat, &usize)| match &self.policies[policy] {
            Policy::Prompt { .. } => false,
            other => other.is_native() || played.transcript.iter().any(|it| it.seat == seat),
        };
        let line = |it: &Exchange| {
            to_json(&Exchange { messages: Default::default(), ..it.clone() }) + "\n"
        };
        lineup.seats.iter().all(can_repeat).then(|| played.transcript.iter().map(line).collect())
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

    fn row(&self, planned: &Planned, lineup: Lineup, played: &Played) -> Row {
        let state = played.episode.state();
        let (scores, wins, usage) = (state.scores(), state.wins(), played.usage());
        let is_scored = !played.is_unscored();
        let name = |policy| self.identity.fingerprint(policy).name.clone();
        let seats = BySeat::from_fn(|seat| {
            let account = &state.ledger().seats[seat];
            SeatRow {
                policy: name(lineup.seats[seat]),
                role: if state.info().cooperative { state.standing(seat).role } else { "" }.into(),
                score: scores[seat],
                win: wins[seat] && is_scored,
                out: !state.is_active(seat),
                forfeit: played.transcript.iter().any(|it| it.forfeits && it.seat == seat),
                asked: account.own_turns + account.fallback_turns,
                fallbacks: account.fallback_causes.clone(),
                repairs: account.repairs,
                replies: Replies::of(&played.transcript, seat),
                usage: usage[seat],
            }
        });
        let own_scores = || self.identity.measured_seats(lineup).map(|seat| scores[seat]);
        Row {
            seed: state.seed(),
            episode: planned.episode,
            policy: lineup.subject.map(name),
            rotation: lineup.rotation,
            one_seat: planned.one_seat,
            score: lineup
                .subject
                .filter(|_| is_scored)
                .map(|_| own_scores().sum::<f64>() / own_scores().count() as f64),
            ticks: state.tick(),
            ending: state
                .ending()
                .filter(|_| is_scored)
                .map_or("unscored", |rule| rule.name())
                .into(),
            hash: format!("{:016x}", state.hash()),
            seats,
        }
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
