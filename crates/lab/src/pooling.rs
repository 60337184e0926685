//! Whether a folder's rows are still those of the policies at hand.
//!
//! A digest misses a change to a library or a data file, and a version number changes when nothing
//! else does. So stored episodes are played again, and the digest has the last word only for a
//! policy that does not repeat itself.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use cogcade_engine::replay::MAX_REPLAY_BYTES;
use cogcade_engine::{BySeat, Cause, Playback};
use cogcade_io::file;
use cogcade_seats::{Match, Policy, RunError};

use crate::error::Error;
use crate::experiment::Experiment;
use crate::folder::{Manifest, loss_path, read_seeds};
use crate::fork::recorded_orders;
use crate::parallel::in_order;
use crate::row::Row;
use crate::tally::Tally;

/// How many stored seeds are played again, spread evenly over the folder.
const SAMPLED_SEEDS: usize = 8;
/// After those, programs play their other episodes again for this long, and at most this many.
const TIME_FOR_MORE: Duration = Duration::from_secs(5);
const MOST_MORE: usize = 4096;
/// How many plays must agree with each other before a program counts as changed, not as random.
const AGREEING_PLAYS: usize = 3;

type Policies = BTreeSet<usize>;

pub(crate) fn refusal(folder: &Path, why: &str) -> Error {
    let folder = folder.display();
    Error::BadInput(format!(
        "cannot add to {folder}: {why}; choose another folder (`cogcade report` still reads this one)"
    ))
}

pub(crate) struct ReplayCheck<'a> {
    experiment: &'a Experiment,
    folder: &'a Path,
    /// As in the manifest.
    repeats: &'a BTreeMap<String, bool>,
    /// The policies of each episode that was played again, and whether it came out the same.
    trials: Mutex<BTreeSet<(Policies, bool)>>,
}

/// What an episode's end is compared by. It has no hash if some seats only repeated their orders,
/// since what they said may be part of that.
#[derive(PartialEq)]
struct End {
    ticks: u32,
    scores: BySeat<f64>,
    hash: Option<String>,
}

impl End {
    fn is_that_of(&self, row: &Row) -> bool {
        (self.ticks, self.scores) == (row.ticks, row.seats.map(|seat| seat.score))
            && self.hash.as_ref().is_none_or(|hash| *hash == row.hash)
    }
}

impl<'a> ReplayCheck<'a> {
    pub fn new(
        experiment: &'a Experiment,
        folder: &'a Path,
        repeats: &'a BTreeMap<String, bool>,
    ) -> Self {
        ReplayCheck { experiment, folder, repeats, trials: Mutex::default() }
    }

    /// Refuses rows that today's policies would not give. Returns the names of the policies that
    /// could be compared only by their digests.
    pub fn run(self, old: &Manifest, tally: &Tally, threads: usize) -> Result<Vec<String>, Error> {
        let identity = self.experiment.identity();
        if self.experiment.has_functions() {
            return Err(refusal(self.folder, "a function may have changed since"));
        }
        // An edit may show only in rare positions, so every episode of an edited program is played.
        let edited: Policies = identity.edited_since(&old.identity).collect();
        let edited_in = |row: &Row| self.holders(row).0.into_iter().find(|it| edited.contains(it));
        let (losses, stride) = (tally.worst_episodes(), tally.seeds.len().div_ceil(SAMPLED_SEEDS));
        let (mut rows, mut more, mut seeds_read) = (Vec::new(), Vec::new(), 0usize);
        read_seeds(self.folder, identity, |seed| {
            for row in seed {
                if seeds_read.is_multiple_of(stride)
                    || losses.contains(&(row.seed, row.episode))
                    || edited_in(&row).is_some()
                {
                    rows.push(row);
                } else if more.len() < MOST_MORE && !self.programs(&row).is_empty() {
                    more.push(row);
                }
            }
            seeds_read += 1;
            Ok(())
        })?;
        let (required, more_began) = (rows.len(), OnceLock::new());
        rows.append(&mut more);
        let check = |index: u64| {
            let row = &rows[index as usize];
            if index as usize >= required
                && more_began.get_or_init(Instant::now).elapsed() > TIME_FOR_MORE
            {
                return Ok(());
            }
            let why = match edited_in(row) {
                Some(policy) => (!self.is_exactly_repeated(row)?)
                    .then(|| identity.fingerprint(policy).describe_edit()),
                None => self.change_in(row)?,
            };
            why.map_or(Ok(()), |why| Err(refusal(self.folder, &why)))
        };
        let flow = in_order(rows.len() as u64, threads, check, |_, checked: Result<(), Error>| {
            checked.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        flow.break_value().map_or(Ok(()), Err)?;
        let confirmed = self.repeating();
        let unconfirmed = identity.everyone().enumerate().filter(|(policy, _)| {
            !confirmed.contains(policy) && !self.experiment.policies[*policy].is_native()
        });
        Ok(unconfirmed.map(|(_, it)| it.name.clone()).collect())
    }

    /// Plays a fresh seed again, to learn which programs repeat themselves. A later run then knows
    /// that one which has begun to play at random has changed.
    pub fn probe(self, rows: &[Row]) -> Result<BTreeMap<String, bool>, RunError> {
        let is_unknown =
            |&policy: &usize| self.is_program(policy) && self.repeats(policy).is_none();
        for row in rows.iter().filter(|row| self.holders(row).values().any(is_unknown)) {
            if let Some(end) = self.play_again(row)? {
                self.note(row, end.is_that_of(row));
            }
        }
        let (repeating, trials) = (self.repeating(), self.trials());
        let tried = trials.into_iter().flat_map(|(policies, _)| policies).filter(is_unknown);
        Ok(tried
            .map(|policy| (self.digest(policy).to_owned(), repeating.contains(&policy)))
            .collect())
    }

    fn is_exactly_repeated(&self, row: &Row) -> Result<bool, RunError> {
        let is_exact = |end: End| end.hash.is_some() && end.is_that_of(row);
        let is_same = self.play_again(row)?.is_some_and(is_exact);
        self.note(row, is_same);
        Ok(is_same)
    }

    /// Says what has changed, if playing the episode again shows that anything has.
    fn change_in(&self, row: &Row) -> Result<Option<String>, RunError> {
        let Some(end) = self.play_again(row)? else { return Ok(None) };
        if end.is_that_of(row) {
            self.note(row, true);
            return Ok(None);
        }
        let (playing, programs) = (self.playing(row), self.programs(row));
        if programs.iter().any(|&policy| self.repeats(policy).is_none()) {
            for _ in 1..AGREEING_PLAYS {
                if self.play_again(row)?.as_ref() != Some(&end) {
                    self.note(row, false);
                    return Ok(None);
                }
            }
        }
        let suspects = if programs.is_empty() { playing } else { programs };
        let name = |&policy| self.experiment.identity().fingerprint(policy).name.as_str();
        let names = suspects.iter().map(name).collect::<Vec<_>>().join(" or ");
        Ok(Some(format!("{names} has changed, and no longer plays seed {} as stored", row.seed)))
    }

    /// `None` if that would show nothing. No model is called: a seat that cannot repeat itself gives
    /// its recorded orders, if the episode was kept as a loss.
    fn play_again(&self, row: &Row) -> Result<Option<End>, RunError> {
        let (holders, playing) = (self.holders(row), self.playing(row));
        let timed_out = row.seats.iter().any(|(seat, it)| {
            // A forfeit with no refused reply was for want of any.
            let was_silent = it.forfeit && it.replies.as_ref().is_none_or(|it| it.refused == 0);
            playing.contains(&holders[seat])
                && (it.fallbacks.contains_key(&Cause::Timeout) || was_silent)
        });
        if playing.is_empty() || timed_out || self.is_known_to_vary(&playing) {
            return Ok(None);
        }
        let mut stand_ins = BySeat::<Option<Policy>>::default();
        for (seat, _) in holders.iter().filter(|(_, policy)| !playing.contains(policy)) {
            let Some(kept) = self.kept_replay(row) else { return Ok(None) };
            stand_ins[seat] = Some(recorded_orders(&*kept, seat));
        }
        let lineup = self.experiment.identity().lineup(row.seed, row.episode);
        let game = self.experiment.game(row.seed, lineup);
        let policies = BySeat::from_fn(|it| stand_ins[it].as_ref().unwrap_or(game.policies[it]));
        let played = self.experiment.play_game(Match { policies, ..game }, false)?;
        let (state, is_exact) = (played.episode.state(), stand_ins.values().all(Option::is_none));
        let hash = is_exact.then(|| Row::hash_text(state.hash()));
        Ok(Some(End { ticks: state.tick(), scores: state.scores(), hash }))
    }

    /// Under strict conditions there is none to use: a recorded order is not in a league's form.
    fn kept_replay(&self, row: &Row) -> Option<Box<dyn Playback>> {
        if self.experiment.identity().strict {
            return None;
        }
        let bytes = file::read(&loss_path(self.folder, (row.seed, row.episode)), MAX_REPLAY_BYTES);
        self.experiment.setup.game().open(&bytes.ok()?).ok()
    }

    fn holders(&self, row: &Row) -> BySeat<usize> {
        self.experiment.identity().lineup(row.seed, row.episode).seats
    }

    /// The policies of an episode that may repeat themselves.
    fn playing(&self, row: &Row) -> Policies {
        let may_repeat = |&policy: &usize| match self.experiment.policies[policy] {
            Policy::Baseline(_) | Policy::Order { .. } => true,
            Policy::Program { .. } => self.repeats(policy) != Some(false),
            _ => false,
        };
        self.holders(row).0.into_iter().filter(may_repeat).collect()
    }

    fn programs(&self, row: &Row) -> Policies {
        self.playing(row).into_iter().filter(|&policy| self.is_program(policy)).collect()
    }

    fn is_program(&self, policy: usize) -> bool {
        matches!(self.experiment.policies[policy], Policy::Program { .. })
    }

    fn digest(&self, policy: usize) -> &str {
        &self.experiment.identity().fingerprint(policy).digest
    }

    fn repeats(&self, policy: usize) -> Option<bool> {
        self.repeats.get(self.digest(policy)).copied()
    }

    fn note(&self, row: &Row, is_same: bool) {
        let mut trials = self.trials.lock().unwrap_or_else(PoisonError::into_inner);
        trials.insert((self.programs(row), is_same));
    }

    fn trials(&self) -> BTreeSet<(Policies, bool)> {
        self.trials.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn is_known_to_vary(&self, policies: &Policies) -> bool {
        let mut varied = self.trials().into_iter().filter(|(_, is_same)| !is_same);
        varied.any(|(programs, _)| !programs.is_empty() && programs.is_subset(policies))
    }

    /// The programs that repeated an episode, in company that has never been seen to vary.
    fn repeating(&self) -> Policies {
        let tried = self.trials().into_iter().map(|(programs, _)| programs);
        tried.filter(|programs| !self.is_known_to_vary(programs)).flatten().collect()
    }
}
