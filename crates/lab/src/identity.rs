//! What must be the same for two runs to be pooled.

use std::path::Path;

use cogcade_engine::{Object, Setup, to_json};
use cogcade_io::file;
use cogcade_seats::{Policy, Runner};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A program that is larger than this is known by its command alone.
const MAX_PROGRAM_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Schedule {
    /// Each policy takes each seat in turn, and the field holds the other three.
    Field,
    /// Each policy holds all four seats.
    Team,
    /// The policies meet each other.
    League,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub game: String,
    pub game_version: String,
    /// The baselines belong to a version of cogcade.
    pub cogcade_version: String,
    pub variant: String,
    /// Every setting but the seed.
    pub config: Object,
    pub schedule: Schedule,
    pub policies: Vec<Fingerprint>,
    pub field: Option<Fingerprint>,
}

/// A policy, without its private text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub name: String,
    /// The SHA-256 of what the policy is made of.
    pub digest: String,
    pub model: Option<String>,
}

impl Fingerprint {
    pub(crate) fn new(policy: &Policy, setup: &dyn Setup, runner: &Runner) -> Fingerprint {
        let name = policy.entrant(setup.game().info()).label.into_owned();
        let (digest, model) = match policy {
            Policy::Prompt { text, .. } => {
                let model = runner.model_of(policy).map(|it| it.to_string());
                (hex_digest(text.as_bytes()), model)
            }
            Policy::Program { command, .. } => {
                // Any file that it names may be its script or its weights.
                let paths = command.iter().map(Path::new).filter(|path| path.is_file());
                let files = paths.filter_map(|path| file::read(path, MAX_PROGRAM_BYTES).ok());
                let files: Vec<_> = files.map(|bytes| hex_digest(&bytes)).collect();
                (hex_digest(to_json(&(command, files)).as_bytes()), None)
            }
            Policy::Baseline(_) | Policy::Function { .. } | Policy::Human => {
                (hex_digest(name.as_bytes()), None)
            }
        };
        Fingerprint { name, digest, model }
    }

    fn change_from(&self, old: &Fingerprint) -> Option<String> {
        let name = &self.name;
        if *name != old.name {
            Some(format!("it has {} where this run has {name}", old.name))
        } else if self.digest != old.digest {
            Some(format!("the text of {name}, or a file that it names, has changed"))
        } else {
            let [was, is] = [old, self].map(|it| it.model.as_deref().unwrap_or("none"));
            (was != is).then(|| format!("the model of {name} was {was}, and is now {is}"))
        }
    }
}

impl Identity {
    /// The first thing that differs, in words.
    pub fn change_from(&self, old: &Identity) -> Option<String> {
        let facts = |it: &Identity| {
            [
                ("game", it.game.clone()),
                ("game's version", it.game_version.clone()),
                ("version of cogcade", it.cogcade_version.clone()),
                ("variant", it.variant.clone()),
                ("schedule", to_json(&it.schedule)),
                ("number of policies", it.policies.len().to_string()),
            ]
        };
        let mut facts = facts(old).into_iter().zip(facts(self));
        if let Some(((what, was), (_, is))) = facts.find(|(was, is)| was != is) {
            return Some(format!("the {what} was {was}, and is now {is}"));
        }
        let mut keys = self.config.keys().chain(old.config.keys());
        if let Some(key) = keys.find(|&key| self.config.get(key) != old.config.get(key)) {
            return Some(format!("the config differs in {key}"));
        }
        self.everyone().zip(old.everyone()).find_map(|(new, old)| new.change_from(old))
    }

    /// The policies, and then the field.
    pub(crate) fn everyone(&self) -> impl Iterator<Item = &Fingerprint> {
        self.policies.iter().chain(&self.field)
    }
}

fn hex_digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// A number that looks random, and is the same for the same key on every machine.
pub(crate) fn draw(key: &impl Serialize) -> u64 {
    let digest = Sha256::digest(to_json(key));
    u64::from_le_bytes(*digest.first_chunk().expect("a digest has 32 bytes"))
}
