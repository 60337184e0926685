//! The files of an episode: a replay, and its transcript beside it.

use std::path::{Path, PathBuf};

use cogcade_engine::to_json;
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
    pub(crate) fn new(replay: &[u8], transcript: &[Exchange]) -> Recording {
        let transcript = transcript.iter().map(|exchange| to_json(exchange) + "\n").collect();
        Recording { replay: replay.to_vec(), transcript }
    }

    pub fn save(&self, replay: &Path) -> Result<(), String> {
        if self.transcript.is_empty() {
            // One from an earlier run would now describe the wrong episode. Usually there is none.
            let _ = std::fs::remove_file(transcript_path(replay));
        } else {
            file::write(&transcript_path(replay), self.transcript.as_bytes())?;
        }
        file::write(replay, &self.replay)
    }
}

pub fn transcript_path(replay: &Path) -> PathBuf {
    replay.with_extension("transcript.jsonl")
}

/// Empty if the replay has none beside it.
pub fn read_transcript(replay: &Path) -> Result<Vec<Exchange>, String> {
    let path = transcript_path(replay);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let bytes = file::read(&path, MAX_TRANSCRIPT_BYTES)?;
    let exchanges =
        serde_json::Deserializer::from_slice(&bytes).into_iter().collect::<Result<_, _>>();
    exchanges.map_err(|error| format!("{} is not a transcript: {error}", path.display()))
}
