//! An evaluation's folder. Rows are only ever appended, and every other file is replaced whole, so
//! a run may be killed at any moment.

use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use cogcade_engine::{Value, to_json};
use cogcade_io::file;
use cogcade_seats::{Recording, transcript_path};
use serde::{Deserialize, Serialize};

use crate::identity::Identity;
use crate::row::Row;

/// Raised whenever an older folder could be misread.
const FORMAT: u64 = 1;
const MANIFEST: &str = "eval.json";
const ROWS: &str = "episodes.jsonl";
const SUMMARY: &str = "summary.json";
pub const REPORT: &str = "report.html";
const MAX_ROW_BYTES: u64 = 1 << 16;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u64,
    /// True once any run was free to stop early. Only sequential intervals are valid after that.
    sequential: bool,
    #[serde(flatten)]
    identity: Identity,
}

pub(crate) struct Folder {
    pub path: PathBuf,
    pub sequential: bool,
    /// Locked for as long as this process lives.
    rows: File,
}

pub(crate) fn loss_path(folder: &Path, (seed, episode): (i64, usize)) -> PathBuf {
    folder.join(format!("losses/seed{seed}-{episode}.replay"))
}

impl Folder {
    /// Makes the folder, or takes over one that holds the same evaluation.
    pub fn open(path: &Path, identity: &Identity, sequential: bool) -> Result<Folder, String> {
        file::prepare_folder(path)?;
        let shown = path.display();
        let is_taken = |name: &str| fs::metadata(path.join(name)).is_ok_and(|it| it.len() > 0);
        if let Some(name) = [ROWS, SUMMARY, REPORT].into_iter().find(|name| is_taken(name))
            && !is_taken(MANIFEST)
        {
            return Err(format!("{shown} has a {name} but no {MANIFEST}; choose another folder"));
        }
        let rows = File::options().read(true).append(true).create(true).open(path.join(ROWS));
        let rows = rows.map_err(|error| format!("cannot open {ROWS} in {shown}: {error}"))?;
        rows.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => format!("another run is writing to {shown}"),
            TryLockError::Error(error) => format!("cannot lock {shown}: {error}"),
        })?;
        let old = is_taken(MANIFEST).then(|| read_manifest(&path.join(MANIFEST))).transpose()?;
        if let Some(change) = old.as_ref().and_then(|old| identity.change_from(&old.identity))
            && is_taken(ROWS)
        {
            return Err(format!("cannot add to {shown}: {change}; choose another folder"));
        }
        let sequential = sequential || (old.is_some_and(|old| old.sequential) && is_taken(ROWS));
        let manifest = Manifest { format: FORMAT, sequential, identity: identity.clone() };
        file::write(&path.join(MANIFEST), &pretty(&manifest))?;
        Ok(Folder { path: path.to_owned(), sequential, rows })
    }

    /// Gives `take` each whole seed, and cuts off a seed that a killed run left unfinished.
    pub fn read_seeds(
        &self,
        rows_per_seed: usize,
        mut take: impl FnMut(&[Row]) -> Result<(), String>,
    ) -> Result<(), String> {
        let mut reader = BufReader::new(&self.rows);
        let (mut line, mut rows, mut read_bytes, mut whole_bytes) = (Vec::new(), Vec::new(), 0, 0);
        for number in 1u64.. {
            let damaged = |why: String| self.trouble(format!("line {number}: {why}"));
            line.clear();
            let length = reader.by_ref().take(MAX_ROW_BYTES).read_until(b'\n', &mut line);
            let length = length.map_err(|error| self.trouble(error))? as u64;
            if !line.ends_with(b"\n") && length < MAX_ROW_BYTES {
                break;
            }
            let json = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line);
            rows.push(serde_json::from_slice(json).map_err(|error| damaged(error.to_string()))?);
            read_bytes += length;
            if rows.len() == rows_per_seed {
                take(&std::mem::take(&mut rows)).map_err(damaged)?;
                whole_bytes = read_bytes;
            }
        }
        self.rows.set_len(whole_bytes).map_err(|error| self.trouble(error))
    }

    pub fn append(&mut self, rows: &[Row]) -> Result<(), String> {
        let lines: String = rows.iter().map(|row| to_json(row) + "\n").collect();
        self.rows.write_all(lines.as_bytes()).map_err(|error| self.trouble(error))
    }

    pub fn keep_loss(&self, episode: (i64, usize), recording: &Recording) -> Result<(), String> {
        recording.save(&loss_path(&self.path, episode))
    }

    pub fn drop_loss(&self, episode: (i64, usize)) {
        let path = loss_path(&self.path, episode);
        // Most were never written, and one that stays does no harm.
        let _ = fs::remove_file(transcript_path(&path));
        let _ = fs::remove_file(path);
    }

    pub fn conclude(&self, summary: &impl Serialize, report: &str) -> Result<(), String> {
        file::write(&self.path.join(SUMMARY), &pretty(summary))?;
        file::write(&self.path.join(REPORT), report.as_bytes())
    }

    fn trouble(&self, why: impl std::fmt::Display) -> String {
        format!("cannot use {}: {why}", self.path.join(ROWS).display())
    }
}

fn read_manifest(path: &Path) -> Result<Manifest, String> {
    let (text, shown) = (file::read_text(path)?, path.display());
    let damaged = |error| format!("{shown} does not describe an evaluation: {error}");
    let manifest: Value = serde_json::from_str(&text).map_err(damaged)?;
    match manifest["format"].as_u64() {
        Some(format) if format != FORMAT => {
            Err(format!("{shown} has format {format}, and this cogcade reads format {FORMAT}"))
        }
        _ => serde_json::from_value(manifest).map_err(damaged),
    }
}

fn pretty(document: &impl Serialize) -> Vec<u8> {
    format!("{:#}\n", cogcade_engine::to_value(document)).into_bytes()
}
