//! The note that a run leaves when it stops early. By it the same command knows which of the files
//! in a folder are its own, and goes on where another would be refused.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cogcade_engine::to_json;
use cogcade_io::draft::{self, Existing, WriteError};
use serde::{Deserialize, Serialize};

use crate::identity::{file_digest, hex_digest};

const PREFIX: &str = "resume-";

#[derive(Default, Serialize, Deserialize)]
pub struct Checkpoint {
    #[serde(skip)]
    path: PathBuf,
    /// How many episodes were finished.
    pub episodes: u64,
    /// The digest of each file, by name.
    files: BTreeMap<String, String>,
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Checkpoint {
    /// `run` is all that tells this run from others. The checkpoint is empty if it left none.
    pub fn open(folder: &Path, run: &impl Serialize) -> Checkpoint {
        let path = folder.join(format!("{PREFIX}{:.16}.json", hex_digest(to_json(run).as_bytes())));
        let stored = std::fs::read(&path).ok().and_then(|it| serde_json::from_slice(&it).ok());
        Checkpoint { path, ..stored.unwrap_or_default() }
    }

    /// True if the file is as this run left it.
    pub fn holds(&self, path: &Path) -> bool {
        self.files.get(&name(path)).is_some_and(|left| file_digest(path).as_ref() == Some(left))
    }

    /// Notes these files besides those noted before.
    pub fn save(mut self, episodes: u64, files: &[PathBuf]) -> Result<(), WriteError> {
        self.episodes = episodes;
        self.files.extend(files.iter().filter_map(|path| Some((name(path), file_digest(path)?))));
        if self.files.is_empty() {
            return Ok(());
        }
        draft::save(&[(&self.path, to_json(&self).as_bytes())], Existing::Replace)
    }

    /// The run is complete.
    pub fn remove(self) {
        // Usually there is none.
        let _ = std::fs::remove_file(self.path);
    }
}
