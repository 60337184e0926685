//! An evaluation's folder. Rows are only ever appended, and every other file is replaced whole, so
//! a run may be killed at any moment.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use cogcade_engine::{Value, to_json};
use cogcade_io::draft::{self, Existing, WriteError};
use cogcade_io::file;
use cogcade_seats::{Recording, transcript_path};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::experiment::MOST_POLICIES;
use crate::identity::{Identity, hex_digest};
use crate::row::{EpisodeResult, Row};
use crate::schedule::Schedule;
use crate::stats::Design;

/// Raised whenever an older folder could be misread.
const FORMAT: u64 = 1;
const MANIFEST: &str = "eval.json";
const ROWS: &str = "episodes.jsonl";
const SUMMARY: &str = "summary.json";
pub const REPORT: &str = "report.html";
const LOSSES: &str = "losses";
const EPISODES: &str = "episodes";
const TEXTS: &str = "texts";
const MAX_ROW_BYTES: u64 = 1 << 16;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Manifest {
    format: u64,
    /// True if the first run was free to stop early.
    sequential: bool,
    /// Otherwise, how many seeds it set out to play. Version 0.1 did not store that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    planned_seeds: Option<usize>,
    /// By a program's digest, whether it was seen to repeat itself.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub repeats: BTreeMap<String, bool>,
    /// That of the last run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub equal_within: Option<f64>,
    #[serde(flatten)]
    pub identity: Identity,
}

impl Manifest {
    pub fn new(
        identity: Identity,
        design: Design,
        repeats: BTreeMap<String, bool>,
        equal_within: Option<f64>,
    ) -> Manifest {
        let planned_seeds = if let Design::Fixed(seeds) = design { Some(seeds) } else { None };
        Manifest {
            format: FORMAT,
            sequential: planned_seeds.is_none(),
            planned_seeds,
            repeats,
            equal_within,
            identity,
        }
    }

    pub fn read(folder: &Path) -> Result<Manifest, Error> {
        let path = folder.join(MANIFEST);
        let (text, shown) = (file::read_text(&path).map_err(Error::BadInput)?, path.display());
        let damaged = |why: String| {
            Error::BadInput(format!("{shown} does not describe an evaluation: {why}"))
        };
        let manifest: Value = serde_json::from_str(&text).map_err(|it| damaged(it.to_string()))?;
        if let Some(format) = manifest["format"].as_u64().filter(|&it| it != FORMAT) {
            let why =
                format!("{shown} has format {format}, and this cogcade reads format {FORMAT}");
            return Err(Error::BadInput(why));
        }
        let manifest: Manifest =
            serde_json::from_value(manifest).map_err(|it| damaged(it.to_string()))?;
        let Identity { policies, field, schedule, .. } = &manifest.identity;
        if !(1..=MOST_POLICIES).contains(&policies.len())
            || field.is_empty() == (*schedule == Schedule::Field)
        {
            return Err(damaged("its policies do not fit its schedule".into()));
        }
        Ok(manifest)
    }

    /// `seeds` is the size to assume for a fixed run that did not store its own.
    pub fn design(&self, seeds: usize) -> Design {
        if self.sequential {
            Design::Sequential
        } else {
            Design::Fixed(self.planned_seeds.unwrap_or(seeds))
        }
    }
}

pub fn replay_name(seed: i64, episode: usize) -> String {
    format!("seed{seed}-{episode}.replay")
}

pub(crate) fn loss_path(folder: &Path, (seed, episode): (i64, usize)) -> PathBuf {
    folder.join(LOSSES).join(replay_name(seed, episode))
}

/// There may be only a transcript beside it, or for an episode of baselines nothing.
pub(crate) fn episode_path(folder: &Path, (seed, episode): (i64, usize)) -> PathBuf {
    folder.join(EPISODES).join(replay_name(seed, episode))
}

fn text_path(folder: &Path, digest: &str) -> PathBuf {
    folder.join(TEXTS).join(format!("{digest:.16}.txt"))
}

/// The prompt or the briefing that has this digest, if the folder holds it unchanged.
pub(crate) fn read_text(folder: &Path, digest: &str) -> Option<String> {
    let text = file::read_text(&text_path(folder, digest)).ok()?.replace("\r\n", "\n");
    (hex_digest(text.as_bytes()) == digest).then_some(text)
}

/// Gives `take` each whole seed, and returns their length in bytes. A killed run may have left part
/// of another.
pub(crate) fn read_seeds(
    folder: &Path,
    identity: &Identity,
    mut take: impl FnMut(Vec<Row>) -> Result<(), String>,
) -> Result<u64, Error> {
    visit_seeds(folder, identity, |rows| take(rows).map(ControlFlow::Continue))
}

/// The same, until `take` breaks.
pub(crate) fn visit_seeds(
    folder: &Path,
    identity: &Identity,
    mut take: impl FnMut(Vec<Row>) -> Result<ControlFlow<()>, String>,
) -> Result<u64, Error> {
    let path = folder.join(ROWS);
    let unusable = |why: String| Error::BadInput(format!("cannot use {}: {why}", path.display()));
    let mut reader = BufReader::new(File::open(&path).map_err(|it| unusable(it.to_string()))?);
    let (mut line, mut rows, mut read_bytes, mut whole_bytes) =
        (Vec::new(), Vec::<Row>::new(), 0, 0);
    for number in 1u64.. {
        let damaged = |why: String| unusable(format!("line {number}: {why}"));
        line.clear();
        let length = reader.by_ref().take(MAX_ROW_BYTES).read_until(b'\n', &mut line);
        let length = length.map_err(|error| damaged(error.to_string()))? as u64;
        if !line.ends_with(b"\n") && length < MAX_ROW_BYTES {
            break;
        }
        let json = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line);
        rows.push(serde_json::from_slice(json).map_err(|error| damaged(error.to_string()))?);
        read_bytes += length;
        if rows.len() == identity.plan_length(rows[0].one_seat) {
            whole_bytes = read_bytes;
            if take(std::mem::take(&mut rows)).map_err(damaged)?.is_break() {
                break;
            }
        }
    }
    Ok(whole_bytes)
}

/// A folder that this process alone may write in.
pub(crate) struct Folder {
    pub path: PathBuf,
    /// Locked for as long as it is open.
    rows: File,
}

impl Folder {
    /// Makes the folder, or takes over one that holds an evaluation. Its manifest is returned if
    /// that has any results.
    pub fn lock(path: &Path) -> Result<(Folder, Option<Manifest>), Error> {
        file::prepare_folder(path).map_err(Error::BadInput)?;
        let shown = path.display();
        let is_taken = |name: &&str| match path.join(name).read_dir() {
            Ok(mut entries) => entries.next().is_some(),
            Err(_) => fs::metadata(path.join(name)).is_ok_and(|it| it.len() > 0),
        };
        if let Some(name) = [ROWS, SUMMARY, REPORT, LOSSES, EPISODES].into_iter().find(is_taken)
            && !is_taken(&MANIFEST)
        {
            let why = format!("{shown} has {name} but no {MANIFEST}; choose another folder");
            return Err(Error::BadInput(why));
        }
        let rows = File::options().read(true).append(true).create(true).open(path.join(ROWS));
        let rows = rows.map_err(|error| WriteError::failed(&path.join(ROWS), error))?;
        rows.try_lock().map_err(|error| {
            Error::BadInput(match error {
                TryLockError::WouldBlock => format!("another run is writing to {shown}"),
                TryLockError::Error(error) => format!("cannot lock {shown}: {error}"),
            })
        })?;
        let manifest = is_taken(&MANIFEST).then(|| Manifest::read(path)).transpose()?;
        let has_results = [ROWS, SUMMARY].iter().any(is_taken);
        Ok((Folder { path: path.to_owned(), rows }, manifest.filter(|_| has_results)))
    }

    pub fn has_rows(path: &Path) -> bool {
        path.join(ROWS).exists()
    }

    /// True if a run has ended here, and so shown its verdict.
    pub fn has_summary(&self) -> bool {
        self.path.join(SUMMARY).exists()
    }

    pub fn describe(&self, manifest: &Manifest) -> Result<(), WriteError> {
        draft::save(&[(&self.path.join(MANIFEST), &pretty(manifest))], Existing::Replace)
    }

    pub fn cut_rows(&self, bytes: u64) -> Result<(), WriteError> {
        self.rows.set_len(bytes).map_err(|error| WriteError::failed(&self.path.join(ROWS), error))
    }

    pub fn append(&mut self, rows: &[Row]) -> Result<(), WriteError> {
        let lines: String = rows.iter().map(|row| to_json(row) + "\n").collect();
        let written = self.rows.write_all(lines.as_bytes());
        written.map_err(|error| WriteError::failed(&self.path.join(ROWS), error))
    }

    pub fn keep_text(&self, text: &str) -> Result<(), WriteError> {
        let path = text_path(&self.path, &hex_digest(text.as_bytes()));
        draft::save(&[(&path, text.as_bytes())], Existing::Replace)
    }

    /// Keeps what it takes to open the episode later.
    pub fn keep_episode(&self, result: &EpisodeResult) -> Result<(), WriteError> {
        let path = episode_path(&self.path, (result.row.seed, result.row.episode));
        match (&result.answers, &result.recording) {
            (Some(answers), _) => {
                draft::save(&[(&transcript_path(&path), answers.as_bytes())], Existing::Replace)
            }
            (None, Some(recording)) => recording.save(&path, &[], Existing::Replace),
            (None, None) => Ok(()),
        }
    }

    pub fn keep_loss(
        &self,
        episode: (i64, usize),
        recording: &Recording,
    ) -> Result<(), WriteError> {
        recording.save(&loss_path(&self.path, episode), &[], Existing::Replace)
    }

    pub fn drop_loss(&self, episode: (i64, usize)) {
        let path = loss_path(&self.path, episode);
        // Most were never written, and one that stays does no harm.
        let _ = fs::remove_file(transcript_path(&path));
        let _ = fs::remove_file(path);
    }

    pub fn conclude(&self, summary: &impl Serialize, report: &str) -> Result<(), WriteError> {
        let [summary_path, report_path] = [SUMMARY, REPORT].map(|name| self.path.join(name));
        let files = [(&*summary_path, &*pretty(summary)), (&*report_path, report.as_bytes())];
        draft::save(&files, Existing::Replace)
    }
}

fn pretty(document: &impl Serialize) -> Vec<u8> {
    format!("{:#}\n", cogcade_engine::to_value(document)).into_bytes()
}
