//! The one driver: it takes seeds in order, wherever they were played, and says when to stop.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use cogcade_seats::RunError;

use crate::analysis::Analysis;
use crate::archive::Archive;
use crate::error::Error;
use crate::experiment::Experiment;
use crate::folder::{Folder, Manifest, loss_path, read_seeds};
use crate::pooling::{ReplayCheck, refusal};
use crate::report;
use crate::row::{EpisodeResult, Row};
use crate::schedule::Planned;
use crate::seeds::Seeds;
use crate::stats::{Design, check_tolerance};
use crate::summary::Summary;
use crate::tally::Tally;

const POLL_PERIOD: Duration = Duration::from_millis(50);
/// Under `until_decided` a model plays seeds in rounds, so that few are paid for after the verdict.
/// A round is half of what seems to be wanted, within these limits. No verdict takes fewer seeds than
/// the first round, whose size also serves while nothing can be foretold.
const ROUND_SEEDS: RangeInclusive<usize> = 2..=64;
const FIRST_ROUND_SEEDS: usize = 8;

pub struct Settings<'a> {
    pub seeds: Seeds,
    /// Stop as soon as every comparison has a verdict. It implies `one_seat`.
    pub until_decided: bool,
    /// Against a field, play each seed from one seat, drawn at random, rather than from all four.
    pub one_seat: bool,
    /// A difference that is too small to matter. Policies that are surely closer are called equal.
    pub equal_within: Option<f64>,
    /// Every seed that this folder already holds is counted, whether or not it is among `seeds`.
    pub out: Option<&'a Path>,
    /// How many episodes to play at once.
    pub threads: usize,
}

/// Either call [`Evaluation::run`], or play the [`Evaluation::episodes`] of each of
/// [`Evaluation::pending`] anywhere and [`Evaluation::accept`] the results in that order. Then
/// call [`Evaluation::finish`], even after an error: the seeds that were finished still count.
pub struct Evaluation {
    experiment: Arc<Experiment>,
    tally: Tally,
    design: Design,
    folder: Option<Folder>,
    /// As in the manifest.
    repeats: BTreeMap<String, bool>,
    /// The policies that were pooled with stored rows on their digests alone.
    unconfirmed: Vec<String>,
    until_decided: bool,
    one_seat: bool,
    equal_within: Option<f64>,
    threads: usize,
    pending: Vec<i64>,
    /// How many of `pending` have been counted.
    accepted: usize,
    /// The episodes so far of the seed that is due.
    open_seed: Vec<EpisodeResult>,
}

impl Evaluation {
    pub fn open(experiment: Arc<Experiment>, settings: Settings) -> Result<Evaluation, Error> {
        let (evaluation, whole_bytes) = Evaluation::read(experiment, settings)?;
        if let Some(folder) = &evaluation.folder {
            folder.cut_rows(whole_bytes)?;
            folder.describe(&evaluation.manifest())?;
            evaluation.experiment.texts().try_for_each(|text| folder.keep_text(text))?;
        }
        Ok(evaluation)
    }

    /// What a run would announce. It writes nothing.
    pub fn foretell(experiment: Arc<Experiment>, settings: Settings) -> Result<String, Error> {
        let out = settings.out.filter(|out| Folder::has_rows(out));
        let (evaluation, _) = Evaluation::read(experiment, Settings { out, ..settings })?;
        let plain = || format!("{} episodes, and no model call.", evaluation.pending_episodes());
        Ok(evaluation.announcement().unwrap_or_else(plain))
    }

    /// With the length in bytes of the folder's whole seeds.
    fn read(experiment: Arc<Experiment>, settings: Settings) -> Result<(Evaluation, u64), Error> {
        let Settings { seeds, until_decided, one_seat, equal_within, out, threads } = settings;
        equal_within.map(check_tolerance).transpose().map_err(Error::BadInput)?;
        if until_decided && experiment.identity().measured() < 2 {
            let why = "stopping when decided needs two policies to compare";
            return Err(Error::BadInput(why.into()));
        }
        let pending: Vec<_> = seeds.iter().collect();
        let mut evaluation = Evaluation {
            tally: Tally::new(experiment.identity().clone(), &*experiment.setup),
            experiment,
            design: if until_decided { Design::Sequential } else { Design::Fixed(pending.len()) },
            folder: None,
            repeats: BTreeMap::new(),
            unconfirmed: Vec::new(),
            until_decided,
            one_seat: one_seat || until_decided,
            equal_within,
            threads,
            pending,
            accepted: 0,
            open_seed: Vec::new(),
        };
        let mut whole_bytes = 0;
        if let Some(out) = out {
            let (folder, stored) = Folder::lock(out)?;
            if let Some(stored) = stored {
                whole_bytes = evaluation.pool(&folder, stored)?;
            }
            evaluation.folder = Some(folder);
        }
        evaluation.stop_if_decided();
        Ok((evaluation, whole_bytes))
    }

    /// Counts the folder's seeds, if they are of this evaluation, and returns their length in bytes.
    fn pool(&mut self, folder: &Folder, stored: Manifest) -> Result<u64, Error> {
        let (identity, path) = (self.experiment.identity(), &folder.path);
        if let Some(conflict) = identity.conflict_with(&stored.identity) {
            return Err(refusal(path, &conflict));
        }
        let bytes = read_seeds(path, identity, |rows| self.tally.add(&rows))?;
        let check = ReplayCheck::new(&self.experiment, path, &stored.repeats);
        self.unconfirmed = check.run(&stored, &self.tally, self.threads)?;
        self.pending.retain(|seed| !self.tally.seeds.contains(seed));
        let unplayed = if folder.has_summary() { 0 } else { self.pending.len() };
        self.design = stored.design(self.counted() + unplayed);
        self.repeats = stored.repeats;
        Ok(bytes)
    }

    fn manifest(&self) -> Manifest {
        Manifest::new(
            self.experiment.identity().clone(),
            self.design,
            self.repeats.clone(),
            self.equal_within,
        )
    }

    fn analysis(&self) -> Analysis<'_> {
        Analysis::new(&self.tally, self.design, self.equal_within)
    }

    fn stop_if_decided(&mut self) {
        if self.until_decided && self.analysis().is_decided() {
            self.pending.truncate(self.accepted);
        }
    }

    /// What a user should be told before the pending seeds are played, a line for each thing.
    pub fn announcement(&self) -> Option<String> {
        let (kept, pending) = (self.counted(), self.pending().len());
        let stored = format!("Seeds already in the folder: {kept}. Left to play: {pending}.");
        let by_digest = format!(
            "Compared with those by digest alone, since their play cannot be repeated: {}.",
            self.unconfirmed.join(", ")
        );
        let lines = [
            (kept > 0).then_some(stored),
            (kept > 0 && !self.unconfirmed.is_empty()).then_some(by_digest),
            self.experiment.announcement_for(pending, self.one_seat),
            (self.until_decided && pending > 0 && self.experiment.uses_models()).then(|| {
                let seed = self.experiment.forecast(1, self.one_seat);
                format!("A verdict stops it sooner. Each seed takes {seed}.")
            }),
        ];
        lines.into_iter().flatten().reduce(|text, line| text + "\n" + &line)
    }

    /// The seeds that may still be needed, in the order in which they must be accepted.
    pub fn pending(&self) -> &[i64] {
        &self.pending[self.accepted..]
    }

    /// The episodes of a pending seed, in the order in which they must be accepted.
    pub fn episodes(&self, seed: i64) -> Vec<Planned> {
        self.experiment.identity().plan(seed, self.one_seat)
    }

    /// As [`Experiment::play_seed`] takes it.
    pub fn is_one_seat(&self) -> bool {
        self.one_seat
    }

    /// Whether episodes should be recorded.
    pub fn has_folder(&self) -> bool {
        self.folder.is_some()
    }

    pub fn pending_episodes(&self) -> usize {
        self.pending().len() * self.experiment.identity().plan_length(self.one_seat)
    }

    /// How many seeds have been counted.
    pub fn counted(&self) -> usize {
        self.tally.seeds.len()
    }

    /// Takes the next episode, and counts and saves its seed once that is whole. It breaks when no
    /// more are needed.
    pub fn accept(&mut self, result: EpisodeResult) -> Result<ControlFlow<()>, Error> {
        let Some(&due) = self.pending().first().filter(|&&due| due == result.row.seed) else {
            return Err(Error::BadInput(format!("seed {} is not due", result.row.seed)));
        };
        self.open_seed.push(result);
        if self.open_seed.len() == self.experiment.identity().plan_length(self.one_seat) {
            self.close_seed(due)?;
            self.stop_if_decided();
        }
        Ok(if self.pending().is_empty() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    fn close_seed(&mut self, seed: i64) -> Result<(), Error> {
        if let Some(folder) = &self.folder {
            self.open_seed.iter().try_for_each(|result| folder.keep_episode(result))?;
        }
        let (rows, recordings): (Vec<_>, Vec<_>) =
            self.open_seed.drain(..).map(|it| (it.row, it.recording)).unzip();
        let were_worst = self.tally.worst_episodes();
        self.tally.add(&rows).map_err(Error::BadInput)?;
        self.accepted += 1;
        let Some(folder) = &mut self.folder else { return Ok(()) };
        // In this order, so that whenever the run is killed the rows' worst losses are on disk.
        let worst = self.tally.worst_episodes();
        let played = rows.iter().map(|row| row.episode).zip(&recordings);
        for (episode, recording) in played.filter(|(it, _)| worst.contains(&(seed, *it))) {
            // A file of this name can only be left from rows that are gone.
            folder.drop_loss((seed, episode));
            if let Some(recording) = recording {
                folder.keep_loss((seed, episode), recording)?;
            }
        }
        folder.append(&rows)?;
        were_worst.into_iter().filter(|it| !worst.contains(it)).for_each(|it| folder.drop_loss(it));
        if self.accepted == 1 { self.learn_who_repeats(&rows) } else { Ok(()) }
    }

    fn learn_who_repeats(&mut self, rows: &[Row]) -> Result<(), Error> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let learned =
            ReplayCheck::new(&self.experiment, &folder.path, &self.repeats).probe(rows)?;
        self.repeats.extend(learned);
        Ok(folder.describe(&self.manifest())?)
    }

    /// Plays the pending seeds, on this thread and others. `on_episode` is told of each in order.
    pub fn run(&mut self, mut on_episode: impl FnMut(&EpisodeResult) + Send) -> Result<(), Error> {
        let (experiment, record) = (self.experiment.clone(), self.folder.is_some());
        let play = |planned: &Planned| experiment.play_planned(planned, record);
        while !self.pending().is_empty() {
            let seeds: Vec<_> = self.pending().iter().copied().take(self.round()).collect();
            experiment.for_episodes(&seeds, self.one_seat, self.threads, play, |result| {
                self.accept(result.inspect(&mut on_episode)?)
            })?;
        }
        Ok(())
    }

    /// The most seeds to begin before these are all counted.
    fn round(&self) -> usize {
        if !(self.until_decided && self.experiment.uses_models()) {
            return usize::MAX;
        }
        let half = self.analysis().seeds_wanted().map_or(FIRST_ROUND_SEEDS, |it| it as usize / 2);
        // A forecast from a few seeds can be far too long.
        half.min(self.counted().max(FIRST_ROUND_SEEDS))
            .clamp(*ROUND_SEEDS.start(), *ROUND_SEEDS.end())
    }

    /// The same for policies that are functions, which nothing can cancel. They are called on other
    /// threads, and one that is slow is not waited for once the run is over.
    pub fn run_detached(
        &mut self,
        mut on_episode: impl FnMut(&EpisodeResult),
        mut is_interrupted: impl FnMut() -> bool,
    ) -> Result<(), Error> {
        let (experiment, seeds) = (self.experiment.clone(), self.pending().to_vec());
        let (threads, one_seat, record) = (self.threads, self.one_seat, self.folder.is_some());
        let (sender, results) = mpsc::sync_channel(threads);
        std::thread::spawn(move || {
            let play = |planned: &Planned| experiment.play_planned(planned, record);
            experiment.for_episodes(&seeds, one_seat, threads, play, |result| {
                let failure = result.as_ref().err().cloned();
                let flow =
                    sender.send(result).map_or(ControlFlow::Break(()), ControlFlow::Continue);
                failure.map_or(Ok(flow), |error| Err(error.into()))
            })
        });
        let mut receive = || {
            while !self.pending().is_empty() {
                match results.recv_timeout(POLL_PERIOD) {
                    _ if is_interrupted() => return Err(RunError::Interrupted.into()),
                    Ok(result) => drop(self.accept(result.inspect(&mut on_episode)?)?),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => panic!("an episode's thread panicked"),
                }
            }
            Ok(())
        };
        let outcome = receive();
        self.experiment.stop();
        outcome
    }

    /// Sums up the seeds that were counted, and writes the folder's losses, summary and report.
    /// `calls_elsewhere` are the model calls that other processes made for it.
    pub fn finish(self, calls_elsewhere: u64) -> Result<Summary, Error> {
        if self.counted() == 0 {
            return Err(Error::NoResult("no seed was finished".into()));
        }
        if let Some(folder) = &self.folder {
            for (seed, episode) in self.tally.worst_episodes() {
                if !loss_path(&folder.path, (seed, episode)).exists()
                    && let Some(recording) = self.experiment.record_again(seed, episode)?
                {
                    folder.keep_loss((seed, episode), &recording)?;
                }
            }
        }
        let mut summary = match &self.folder {
            Some(Folder { path, .. }) => {
                let (manifest, setup) = (self.manifest(), self.experiment.setup.clone());
                Archive { path: path.clone(), manifest, setup }
                    .sum_up(&self.tally, self.equal_within)
            }
            None => self.analysis().summary(None),
        };
        summary.calls = self.experiment.calls() + calls_elsewhere;
        summary.dollars = self.experiment.dollars().filter(|_| calls_elsewhere == 0);
        if let Some(folder) = &self.folder {
            folder.conclude(&summary, &report::page(&summary))?;
        }
        Ok(summary)
    }
}
