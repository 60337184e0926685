//! knights-archers: four heroes hold a gate against waves of zombies, for one shared score.
//!
//! The simulation takes one button mask for each hero on each tick. Seats give an order every
//! few seconds, and a pilot presses the buttons.
//!
//! ```
//! use cogcade_engine::{AnyGame, BySeat, Entrant, Object, Options};
//! use cogcade_knights::{INFO, Knights};
//!
//! let game = AnyGame::of::<Knights>();
//! let setup = game.configure(&game.variant_config(Some("horde-short"), &Object::new())?)?;
//! let phalanx = BySeat::from_fn(|_| Entrant::scripted(INFO, 0));
//! let mut episode = setup.start(2, &phalanx, Options::default());
//! episode.advance();
//! assert!(episode.state().results().contains(r#""teamKills":75"#));
//! # Ok::<(), String>(())
//! ```

mod arena;
mod art;
mod baselines;
mod briefing;
mod chrome;
mod config;
mod events;
mod features;
mod geometry;
mod hand;
mod hash;
mod order;
mod original;
mod pilot;
mod results;
mod rules;
mod scene;
#[cfg(test)]
mod tests;
mod view;
mod words;

use cogcade_engine::Info;
use cogcade_engine::hosting::Timing;
use cogcade_engine::info::Variant;
pub use rules::Knights;

/// A `game_config` with the usual squad and some more keys.
macro_rules! game_config {
    ($($keys:literal),*) => {
        concat!(
            r#"{"players":[{"name":"Knight A"},{"name":"Knight B"},{"name":"Archer A"},"#,
            r#"{"name":"Archer B"}],"roles":["knight","knight","archer","archer"],"#,
            r#""slots":[{"team":"red"},{"team":"red"},{"team":"red"},{"team":"red"}],"#,
            r#""num_agents":4"#, $(",", $keys,)* "}"
        )
    };
}
use game_config;

const SIEGE: &str = game_config!(
    r#""packTicks":192,"heroStartX":1000,"zombieSpeed":640,"zombieRushSpeed":1280"#,
    r#""knightCooldown":8,"arrowCooldown":8,"arrowRange":240,"arrowLifeTicks":20"#,
    r#""spawnStartPerMille":30,"spawnMaxPerMille":130,"roundTarget":200"#
);

pub const INFO: &Info = &Info {
    name: "knights-archers",
    short_name: "knights",
    title: "Knights and Archers",
    description: "Two knights and two archers hold a gate against a growing horde. One breach or \
                  one fallen hero ends the wave, and all four share the score.",
    manual: include_str!("../README.md"),
    tags: &["cooperative", "horde", "real-time", "llm"],
    variants: &[
        Variant {
            id: "default",
            name: "Two waves",
            description: "Two waves of 96 seconds.",
            config: game_config!(),
        },
        Variant {
            id: "horde-short",
            name: "One wave",
            description: "A single wave, for quick trials.",
            config: game_config!(r#""maxGames":1"#),
        },
        Variant {
            id: "horde-hard",
            name: "Thick horde",
            description: "The horde grows to 1.7 zombies a second instead of 1.2.",
            config: game_config!(r#""spawnMaxPerMille":72"#),
        },
        Variant {
            id: "horde-tough",
            name: "Tough horde",
            description: "Zombies have three hit points, so they survive a knight's first swing.",
            config: game_config!(r#""zombieHp":3"#),
        },
        Variant {
            id: "siege",
            name: "Siege",
            description: "Fast packs storm changing gaps in the east wall. Each is announced eight \
                          seconds ahead, and the squad must share them out.",
            config: SIEGE,
        },
    ],
    baselines: &baselines::BASELINES,
    cooperative: true,
    lead_title: "Kills and pressure, in percent",
    lead_series: &["kills", "pressure"],
    timing: Timing {
        attempt1_ms: 4500,
        retry_ms: 2000,
        turn_budget_ms: 7000,
        turn_spacing_ms: 9000,
        wall_clock_budget_seconds: 690,
        lobby_join_timeout_ticks: 2400,
        max_output_tokens: 900,
        fast_mode: true,
    },
    original: Some(original::ORIGINAL),
    ..Info::USUAL
};
