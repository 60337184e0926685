//! What a user can choose about a run's model calls.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::spending::Price;

/// The default has no cache and no limits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelOptions {
    /// The folder of cached replies.
    pub cache: Option<PathBuf>,
    pub calls_per_minute: Option<u32>,
    /// The run stops rather than make more calls. Those that a rate limit turns away are free.
    pub most_calls: Option<u64>,
    pub prices: Vec<Price>,
    /// The run stops rather than risk spending more. Every model then needs a price.
    pub most_dollars: Option<f64>,
    /// `None` takes `COGCADE_EFFORT`, or else little enough for a reply to fit a turn.
    pub effort: Option<Effort>,
}

impl ModelOptions {
    /// The folder in the user's cache directory, if the environment says where that is.
    pub fn default_cache() -> Option<PathBuf> {
        let set = std::env::var_os("XDG_CACHE_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
        Some(set.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("cogcade/replies"))
    }
}

/// How much a model may think before it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    /// Nothing is sent, so the provider chooses.
    Default,
    None,
    Minimal,
    Low,
    Medium,
    High,
    XHigh,
    Max,
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Effort {
    type Err = String;

    fn from_str(name: &str) -> Result<Effort, String> {
        serde_json::from_value(name.to_ascii_lowercase().into()).map_err(|_| {
            format!("give none, minimal, low, medium, high, xhigh, max or default, not {name:?}")
        })
    }
}
