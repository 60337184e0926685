//! Replies kept on disk, so that repeating a run costs nothing.

use std::path::PathBuf;

use cogcade_engine::to_json;
use cogcade_io::file;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::client::MAX_RESPONSE_BYTES;
use crate::commander::{Reply, Usage};

/// A folder with one JSON file for each reply, named by the SHA-256 of its key.
#[derive(Clone, Debug)]
pub struct Cache(pub PathBuf);

impl Cache {
    pub(super) fn slot(&self, key: &impl Serialize) -> Slot {
        let digest = format!("{:x}", Sha256::digest(to_json(key)));
        Slot(self.0.join(&digest[..2]).join(format!("{}.json", &digest[2..])))
    }
}

pub(super) struct Slot(PathBuf);

impl Slot {
    /// A file that cannot be read is a miss.
    pub fn get(&self) -> Option<Reply> {
        let reply: Reply =
            serde_json::from_slice(&file::read(&self.0, 2 * MAX_RESPONSE_BYTES).ok()?).ok()?;
        Some(Reply { usage: Usage { calls: 0, cached: 1, ..reply.usage }, ..reply })
    }

    pub fn put(&self, reply: &Reply) -> Result<(), String> {
        file::write(&self.0, to_json(reply).as_bytes())
    }
}
