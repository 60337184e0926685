//! A folder of episodes: `SEED.replay`, with its results and transcript.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use cogcade_engine::Playback;
use cogcade_engine::replay::MAX_REPLAY_BYTES;
use cogcade_io::draft::{Existing, WriteError};
use cogcade_io::file;
use cogcade_seats::{Conditions, Match, Played, Recording, Runner};

use crate::checkpoint::Checkpoint;
use crate::error::Error;
use crate::identity::{Fingerprint, config_without_seed};

pub struct Recorder<'a> {
    folder: PathBuf,
    game: Match<'a>,
    existing: Existing,
    /// Baselines write the same bytes every time, so they need none to go on after a stop.
    checkpoint: Option<Checkpoint>,
    saved: Mutex<Vec<PathBuf>>,
}

impl<'a> Recorder<'a> {
    /// Where the episodes may cost something, any file in their way is refused now.
    pub fn open(
        folder: &Path,
        game: Match<'a>,
        seeds: RangeInclusive<i64>,
        runner: &Runner,
        existing: Existing,
    ) -> Result<Recorder<'a>, Error> {
        file::prepare_folder(folder).map_err(Error::NoResult)?;
        let (folder, saved) = (folder.to_owned(), Mutex::default());
        let mut recorder = Recorder { folder, game, existing, checkpoint: None, saved };
        if game.policies.values().all(|policy| policy.is_native()) {
            return Ok(recorder);
        }
        let info = game.setup.game().info();
        let policies = game.policies.map(|policy| Fingerprint::new(policy, info, runner));
        let Conditions { strict, briefing } = runner.conditions();
        let run =
            (info.name, config_without_seed(game.setup), policies, &seeds, (strict, briefing));
        let checkpoint = Checkpoint::open(&recorder.folder, &run);
        let entries = recorder.folder.read_dir();
        for entry in entries.map_err(|it| WriteError::failed(&recorder.folder, it))?.flatten() {
            let seed = entry.file_name().to_str().and_then(|it| it.split('.').next()?.parse().ok());
            let Some(seed) = seed.filter(|seed| seeds.contains(seed)) else { continue };
            let [replay, results] = recorder.paths(seed);
            if !checkpoint.holds(&replay) {
                Recording::check_vacant(&replay, existing)?;
                existing.check_vacant(&results)?;
            }
        }
        recorder.checkpoint = Some(checkpoint);
        Ok(recorder)
    }

    fn paths(&self, seed: i64) -> [PathBuf; 2] {
        ["replay", "results.json"].map(|kind| self.folder.join(format!("{seed}.{kind}")))
    }

    /// The end of this seed's episode, if the same run finished it before it stopped.
    pub fn finished_earlier(&self, seed: i64) -> Option<Box<dyn Playback>> {
        let checkpoint = self.checkpoint.as_ref().filter(|_| self.existing == Existing::Keep)?;
        let [replay, _] = self.paths(seed);
        let bytes = checkpoint.holds(&replay).then(|| file::read(&replay, MAX_REPLAY_BYTES))?;
        let mut playback = self.game.setup.game().open(&bytes.ok()?).ok()?;
        playback.seek(u32::MAX);
        Some(playback)
    }

    pub fn save(&self, played: &Played) -> Result<(), WriteError> {
        let state = played.episode.state();
        let ([replay, results], document) = (self.paths(state.seed()), state.results() + "\n");
        played.recording().save(&replay, &[(&results, document.as_bytes())], self.existing)?;
        if self.checkpoint.is_some() && played.check().is_ok() {
            self.saved.lock().unwrap_or_else(PoisonError::into_inner).push(replay);
        }
        Ok(())
    }

    pub fn close(self, is_complete: bool) -> Result<(), WriteError> {
        let saved = self.saved.into_inner().unwrap_or_else(PoisonError::into_inner);
        match self.checkpoint {
            Some(checkpoint) if is_complete => checkpoint.remove(),
            Some(checkpoint) => {
                let episodes = checkpoint.episodes + saved.len() as u64;
                checkpoint.save(episodes, &saved)?;
            }
            None => {}
        }
        Ok(())
    }
}
