//! The files of an episode: a replay, and its transcript beside it.

use std::path::{Path, PathBuf};

use cogcade_engine::replay::inflate;
use cogcade_engine::to_json;
use cogcade_io::draft::{self, Existing, WriteError};
use cogcade_io::file;
use serde::{Deserialize, Serialize};

use crate::transcript::Exchange;

const MAX_TRANSCRIPT_BYTES: usize = 512 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    replay: Vec<u8>,
    /// JSON lines; empty if every seat is scripted.
    transcript: String,
}

impl Recording {
    pub fn new(replay: &[u8], transcript: &[Exchange]) -> Recording {
        let transcript = transcript.iter().map(|exchange| to_json(exchange) + "\n").collect();
        Recording { replay: replay.to_vec(), transcript }
    }

    /// Writes the replay, its transcript and any `others`, or else none of them.
    pub fn save(
        &self,
        replay: &Path,
        others: &[(&Path, &[u8])],
        existing: Existing,
    ) -> Result<(), WriteError> {
        let transcript = transcript_path(replay);
        let mut files = others.to_vec();
        if self.transcript.is_empty() {
            // One from an earlier run would describe the wrong episode.
            existing.check_vacant(&transcript)?;
        } else {
            files.push((&transcript, self.transcript.as_bytes()));
        }
        files.push((replay, &self.replay));
        draft::save(&files, existing)?;
        if self.transcript.is_empty() && existing == Existing::Replace {
            // Usually there is none.
            let _ = std::fs::remove_file(transcript);
        }
        Ok(())
    }

    /// For an episode that will be paid for, and whose timings no second run repeats: an error if
    /// saving it would be refused.
    pub fn check_vacant(replay: &Path, existing: Existing) -> Result<(), WriteError> {
        existing.check_vacant(replay)?;
        existing.check_vacant(&transcript_path(replay))
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

fn without_gz(path: &Path) -> PathBuf {
    if has_extension(path, "gz") { path.with_extension("") } else { path.to_owned() }
}

/// True for `X.replay` and `X.replay.gz`.
pub fn is_replay_path(path: &Path) -> bool {
    has_extension(&without_gz(path), "replay")
}

pub fn transcript_path(replay: &Path) -> PathBuf {
    without_gz(replay).with_extension("transcript.jsonl")
}

/// Empty if the replay has none beside it. It may have been gzipped along with the replay.
pub fn read_transcript(replay: &Path) -> Result<Vec<Exchange>, String> {
    let plain = transcript_path(replay);
    let gzipped = plain.with_added_extension("gz");
    let Some(path) = [&plain, &gzipped].into_iter().find(|path| path.exists()) else {
        return Ok(Vec::new());
    };
    let damaged = |why: String| format!("{} is not a transcript: {why}", path.display());
    let bytes = file::read(path, MAX_TRANSCRIPT_BYTES)?;
    let lines = if *path == gzipped { inflate(&bytes).map_err(damaged)? } else { (&bytes).into() };
    let exchanges = serde_json::Deserializer::from_slice(&lines).into_iter();
    exchanges.collect::<Result<_, _>>().map_err(|error| damaged(error.to_string()))
}
