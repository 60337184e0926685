//! Who plays whom on a seed, and playing it. Nothing here depends on any other seed.

use std::sync::Arc;

use cogcade_engine::{BySeat, Entry, Object, Options, SEATS, Seat, Setup};
use cogcade_seats::{Match, Played, Policy, Recording, Runner};

use crate::identity::{Fingerprint, Identity, Schedule, draw};
use crate::parallel::available_threads;
use crate::row::{Finding, Row, SeatRow};

pub const MOST_POLICIES: usize = 64;
/// Episodes that wait on a model cost no CPU, so more of them run than there are cores.
const MODEL_THREADS: usize = 16;
/// A turn takes a call, and perhaps a retry.
const CALLS_PER_TURN: u64 = 2;

/// Who holds the seats that a policy does not.
#[derive(Clone)]
pub enum Company {
    /// Three copies of this policy.
    Field(Policy),
    /// The policy itself. Only for a game whose score is shared.
    Team,
    /// The other policies.
    League,
}

/// A checked evaluation, from which any seed can be played.
pub struct Plan {
    setup: Arc<dyn Setup>,
    runner: Runner,
    /// Those that are measured, and then the field.
    policies: Vec<Policy>,
    identity: Identity,
}

/// The policies of one episode, as indices into the plan's.
#[derive(Clone, Copy)]
pub(crate) struct Lineup {
    pub seats: BySeat<usize>,
    subject: Option<usize>,
    rotation: usize,
}

impl Plan {
    /// `runner` comes from [`Runner::new`], given the field as well.
    pub fn new(
        setup: Arc<dyn Setup>,
        variant: &str,
        mut policies: Vec<Policy>,
        company: Company,
        runner: Runner,
    ) -> Result<Plan, String> {
        let (info, measured) = (setup.game().info(), policies.len());
        let (schedule, fewest) = match company {
            Company::Field(field) => {
                policies.push(field);
                (Schedule::Field, 1)
            }
            Company::Team if info.cooperative => (Schedule::Team, 1),
            Company::Team => {
                return Err(format!("the seats of {} compete, so it has no team", info.short_name));
            }
            Company::League => (Schedule::League, 2),
        };
        if !(fewest..=MOST_POLICIES).contains(&measured) {
            return Err(format!("give from {fewest} to {MOST_POLICIES} policies, not {measured}"));
        }
        policies.iter().try_for_each(Policy::check_unattended)?;
        let mut fingerprints: Vec<_> =
            policies.iter().map(|policy| Fingerprint::new(policy, &*setup, &runner)).collect();
        let field = fingerprints.drain(measured..).next();
        number_namesakes(&mut fingerprints);
        let mut config: Object =
            serde_json::from_str(&setup.resolved(0)).expect("a config is a JSON object");
        config.shift_remove("seed");
        let identity = Identity {
            game: info.short_name.into(),
            game_version: info.version.into(),
            cogcade_version: env!("CARGO_PKG_VERSION").into(),
            variant: variant.into(),
            config,
            schedule,
            policies: fingerprints,
            field,
        };
        Ok(Plan { setup, runner, policies, identity })
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    pub fn game(&self) -> Entry {
        self.setup.game()
    }

    pub fn episodes_per_seed(&self) -> usize {
        let measured = self.measured();
        match self.identity.schedule {
            Schedule::Field => measured * SEATS,
            Schedule::Team => measured,
            Schedule::League => measured * SEATS.div_ceil(measured),
        }
    }

    /// The most replies that a seed can need from models, retries included.
    pub fn most_calls_per_seed(&self) -> u64 {
        let seats = (0..self.episodes_per_seed()).flat_map(|it| self.lineup(0, it).seats.0);
        let prompts = seats.filter(|&it| matches!(self.policies[it], Policy::Prompt { .. }));
        let entrants = BySeat::from_fn(|_| Policy::Baseline(0).entrant(self.game().info()));
        let turns = self.setup.start(0, &entrants, Options::default()).state().most_turns();
        prompts.count() as u64 * u64::from(turns) * CALLS_PER_TURN
    }

    /// How many episodes to play at once, unless the user says.
    pub fn default_threads(&self) -> usize {
        if self.runner.uses_models() { MODEL_THREADS } else { available_threads() }
    }

    /// Abandons the episodes that are still being played, and all later ones but of baselines.
    pub fn close(&self) {
        self.runner.stop();
    }

    /// Plays one seed through all its rotations. Pass `record` if the findings go to a folder.
    pub fn play_seed(&self, seed: i64, record: bool) -> Result<Vec<Finding>, String> {
        (0..self.episodes_per_seed()).map(|it| self.play_episode(seed, it, record)).collect()
    }

    pub(crate) fn play_episode(
        &self,
        seed: i64,
        episode: usize,
        record: bool,
    ) -> Result<Finding, String> {
        let lineup = self.lineup(seed, episode);
        let record = record && !self.is_scripted(lineup);
        let played = self.play(seed, episode, record)?;
        let row = self.row(episode, lineup, &played);
        let lost = self.measured_seats(lineup).any(|seat| !row.seats[seat].win);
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
        Ok(Finding { row, recording, fallback, repair })
    }

    /// The recording of an episode of baselines, which plays the same every time.
    pub(crate) fn record_again(
        &self,
        seed: i64,
        episode: usize,
    ) -> Result<Option<Recording>, String> {
        let again = || self.play(seed, episode, true).map(|played| played.recording());
        self.is_scripted(self.lineup(seed, episode)).then(again).transpose()
    }

    pub(crate) fn play(&self, seed: i64, episode: usize, replay: bool) -> Result<Played, String> {
        let lineup = self.lineup(seed, episode);
        let game = Match {
            setup: &*self.setup,
            seed,
            sample: if self.runner.uses_models() { self.sample(lineup) } else { 0 },
            policies: lineup.seats.map(|&policy| &self.policies[policy]),
        };
        let played = self.runner.play(game, Options { replay, ..Options::default() });
        played.and_then(|it| it.check().map(|()| it)).map_err(|error| error.to_string())
    }

    /// Keeps the episodes of a seed from sharing a cached reply. It ignores the policies that are
    /// not at the table, so an old prompt's replies serve again against the next challenger.
    fn sample(&self, lineup: Lineup) -> u64 {
        let fingerprint =
            |policy: usize| (&self.fingerprint(policy).digest, &self.fingerprint(policy).model);
        let twins_before =
            |policy| (0..policy).filter(|&it| fingerprint(it) == fingerprint(policy)).count();
        let table = lineup.seats.map(|&policy| fingerprint(policy));
        draw(&(table, lineup.rotation, lineup.subject.map(twins_before)))
    }

    pub(crate) fn lineup(&self, seed: i64, episode: usize) -> Lineup {
        let measured = self.measured();
        match self.identity.schedule {
            Schedule::Field => {
                let (subject, rotation) = (episode / SEATS, episode % SEATS);
                let holder = |seat: Seat| if seat.index() == rotation { subject } else { measured };
                Lineup { seats: BySeat::from_fn(holder), subject: Some(subject), rotation }
            }
            Schedule::Team => {
                Lineup { seats: BySeat([episode; SEATS]), subject: Some(episode), rotation: 0 }
            }
            Schedule::League => {
                // The seed shuffles the policies into a ring, which turns past the four seats.
                let mut ring: Vec<_> = (0..self.episodes_per_seed()).collect();
                ring.sort_by_cached_key(|&place| draw(&(seed, place)));
                let holder = |seat: Seat| ring[(episode + seat.index()) % ring.len()] % measured;
                Lineup { seats: BySeat::from_fn(holder), subject: None, rotation: episode }
            }
        }
    }

    /// How many policies there are besides the field.
    pub(crate) fn measured(&self) -> usize {
        self.identity.policies.len()
    }

    pub(crate) fn measured_seats(&self, lineup: Lineup) -> impl Iterator<Item = Seat> {
        Seat::ALL.into_iter().filter(move |&seat| lineup.seats[seat] < self.measured())
    }

    pub(crate) fn fingerprint(&self, policy: usize) -> &Fingerprint {
        self.identity.everyone().nth(policy).expect("a lineup holds the plan's policies")
    }

    fn is_scripted(&self, lineup: Lineup) -> bool {
        lineup.seats.values().all(|&policy| matches!(self.policies[policy], Policy::Baseline(_)))
    }

    fn row(&self, episode: usize, lineup: Lineup, played: &Played) -> Row {
        let state = played.episode.state();
        let (scores, wins, usage) = (state.scores(), state.wins(), played.usage());
        let seats = BySeat::from_fn(|seat| {
            let account = &state.ledger().seats[seat];
            SeatRow {
                policy: self.fingerprint(lineup.seats[seat]).name.clone(),
                role: if self.game().info().cooperative { state.standing(seat).role } else { "" }
                    .into(),
                score: scores[seat],
                win: wins[seat],
                asked: account.llm_turns + account.fallback_turns,
                fallbacks: account.fallback_causes.clone(),
                repairs: account.repairs,
                usage: usage[seat],
            }
        });
        let own_scores = || self.measured_seats(lineup).map(|seat| scores[seat]);
        Row {
            seed: state.seed(),
            episode,
            policy: lineup.subject.map(|policy| self.fingerprint(policy).name.clone()),
            rotation: lineup.rotation,
            score: lineup.subject.map(|_| own_scores().sum::<f64>() / own_scores().count() as f64),
            ticks: state.tick(),
            hash: format!("{:016x}", state.hash()),
            seats,
        }
    }

    /// Checks that these are the rows of one whole seed of this plan, and returns the seed.
    pub(crate) fn check(&self, rows: &[Row]) -> Result<i64, String> {
        let seed = rows.first().ok_or("a seed has no rows")?.seed;
        let fits = |(episode, row): (usize, &Row)| {
            let names =
                self.lineup(seed, episode).seats.map(|&policy| &self.fingerprint(policy).name);
            (row.seed, row.episode) == (seed, episode) && row.seats.map(|it| &it.policy) == names
        };
        if rows.len() == self.episodes_per_seed() && rows.iter().enumerate().all(fits) {
            Ok(seed)
        } else {
            Err(format!("the rows of seed {seed} are not those of this evaluation"))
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
