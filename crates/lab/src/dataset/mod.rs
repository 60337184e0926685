//! Orders as chat-format JSON lines, for fine-tuning.

mod examples;
mod rereading;
mod rows;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use cogcade_engine::Cause;
use cogcade_io::draft::{Draft, Existing};
pub use examples::Examples;
pub use rows::{Format, Longest};
use serde::Serialize;

use crate::checkpoint::Checkpoint;
use crate::error::Error;
use crate::experiment::Experiment;
use crate::identity::draw;
use crate::schedule::Planned;
use crate::seeds::Seeds;

pub const FILES: [&str; 2] = ["train.jsonl", "validation.jsonl"];

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub episodes: u64,
    pub train: u64,
    pub validation: u64,
    pub fallbacks_left_out: u64,
    /// Turns on which an older version played another order than the reply meant.
    pub misread_left_out: u64,
    /// Episodes that ended in a fault.
    pub faults_left_out: u64,
    pub longest: Longest,
}

/// Two files, which appear only when they are finished.
pub struct Dataset {
    format: Format,
    validation_share: f64,
    paths: [PathBuf; 2],
    files: [Draft; 2],
    checkpoint: Checkpoint,
    /// How many episodes the files hold that the same run left when it stopped.
    episodes_before: u64,
    counts: Counts,
    last_cause: Option<Cause>,
}

impl Dataset {
    /// `source` is all that tells this run's examples from another's.
    pub fn create(
        folder: &Path,
        format: Format,
        validation_share: f64,
        source: &impl Serialize,
        existing: Existing,
    ) -> Result<Dataset, Error> {
        if !(0.0..=1.0).contains(&validation_share) {
            let why = format!("the validation share must be from 0 to 1, not {validation_share}");
            return Err(Error::BadInput(why));
        }
        let paths = FILES.map(|name| folder.join(name));
        let checkpoint = Checkpoint::open(folder, &(source, format, validation_share));
        let resumes = paths.iter().all(|path| checkpoint.holds(path));
        let existing = if resumes { Existing::Replace } else { existing };
        Ok(Dataset {
            format,
            validation_share,
            files: [Draft::create(&paths[0], existing)?, Draft::create(&paths[1], existing)?],
            paths,
            episodes_before: if resumes { checkpoint.episodes } else { 0 },
            checkpoint,
            counts: Counts::default(),
            last_cause: None,
        })
    }

    /// The seed alone chooses the file, so no seed is in both, even across runs.
    pub fn add(&mut self, examples: &Examples) -> Result<(), Error> {
        let is_held_out = (draw(&examples.seed) as f64) < self.validation_share * u64::MAX as f64;
        let counts = &mut self.counts;
        *(if is_held_out { &mut counts.validation } else { &mut counts.train }) += examples.count;
        self.last_cause = examples.last_cause.or(self.last_cause);
        counts.episodes += u64::from(!examples.is_fault);
        counts.faults_left_out += u64::from(examples.is_fault);
        counts.fallbacks_left_out += examples.fallbacks;
        counts.longest = counts.longest.max(examples.longest);
        counts.misread_left_out += examples.misread;
        Ok(self.files[usize::from(is_held_out)].append(examples.lines.as_bytes())?)
    }

    /// Plays each seed through its rotations, and adds the orders of the measured policies. After
    /// an error, the episodes before it still count.
    pub fn play(
        &mut self,
        experiment: &Experiment,
        seeds: Seeds,
        threads: usize,
        mut on_episode: impl FnMut() + Send,
    ) -> Result<(), Error> {
        let (identity, format) = (experiment.identity(), self.format);
        let play = |&Planned { seed, episode, .. }: &Planned| {
            let lineup = identity.lineup(seed, episode);
            let played = experiment.play(seed, lineup, true)?;
            let opened = experiment.setup.game().open(played.episode.replay().unwrap_or_default());
            let mut playback = opened.map_err(Error::NoResult)?;
            let is_wanted = |seat| lineup.seats[seat] < identity.measured();
            Ok::<_, Error>(Examples::from_replay(
                experiment.setup.game(),
                &mut *playback,
                &played.transcript,
                None,
                format,
                is_wanted,
            ))
        };
        experiment.for_episodes(
            &seeds.iter().collect::<Vec<_>>(),
            false,
            threads,
            play,
            |examples| {
                on_episode();
                self.add(&examples?).map(ControlFlow::Continue)
            },
        )
    }

    /// With no example at all it is an error, and older files are left as they were.
    pub fn finish(self, is_complete: bool) -> Result<Counts, Error> {
        let Dataset { paths, files, checkpoint, counts, last_cause, .. } = self;
        if counts.train + counts.validation == 0 {
            let Counts { fallbacks_left_out: fallbacks, faults_left_out: faults, .. } = counts;
            let cause = last_cause.map(|it| format!(", the last for {it}")).unwrap_or_default();
            let faults = Some(faults).filter(|&it| it > 0);
            let faults = faults.map(|it| format!("; {it} episodes ended in a fault"));
            return Err(Error::NoResult(format!(
                "there is no order to learn from; {fallbacks} turns fell back{cause}{}",
                faults.unwrap_or_default()
            )));
        }
        if !is_complete && counts.episodes < self.episodes_before {
            return Err(Error::NoResult("the run got further last time".into()));
        }
        Draft::publish_all(files.into())?;
        if is_complete {
            checkpoint.remove();
        } else {
            checkpoint.save(counts.episodes, &paths)?;
        }
        Ok(counts)
    }
}
