//! The game's own settings. The seed, the players and the host's deadlines are the engine's.

use cogcade::engine::Settings;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const MOST_LOTS: u32 = 50;
pub const MOST_MONEY: u32 = 1000;

// The doc comments and bounds below make the manifest's schema, and the engine enforces the bounds.
// Choose them so that no config can overflow the rules or run for ever.
/// The settings of one auction.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Config {
    /// How many lots are sold.
    #[schemars(range(min = 5, max = MOST_LOTS))]
    pub lots: u32,
    /// The money that each seat starts with.
    #[schemars(range(min = 10, max = MOST_MONEY))]
    pub purse: u32,
}

impl Default for Config {
    fn default() -> Config {
        Config { lots: 10, purse: 100 }
    }
}

// `Settings::check` is the place for a rule that relates two keys. This game has none.
impl Settings for Config {}
