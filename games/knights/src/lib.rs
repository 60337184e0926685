//! knights-archers: four heroes hold a gate against waves of zombies, for one shared score.
//!
//! The simulation takes one button mask for each hero on each tick. Seats give an order every
//! few seconds, and a pilot presses the buttons.
//!
//! ```
//! use cogcade_engine::{BySeat, Entrant, Object, Options, entry};
//! use cogcade_knights::{INFO, Knights};
//!
//! let game = entry::<Knights>();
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
mod hash;
mod order;
mod pilot;
mod records;
mod results;
mod rules;
mod scene;
#[cfg(test)]
mod tests;
mod view;

use cogcade_engine::info::{Certification, DRAW_SEED, Lulls, TICKS_PER_SECOND, Variant};
use cogcade_engine::{Container, Info};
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

pub const INFO: &Info = &Info {
    name: "knights-archers",
    short_name: "knights",
    title: "Knights and Archers",
    description: "Two knights and two archers hold a gate against a growing horde. One breach or \
                  one fallen hero ends the wave, and all four share the score.",
    manual: include_str!("../../../docs/games/knights.md"),
    tags: &["cooperative", "horde", "real-time", "llm"],
    version: "1",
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
    ],
    certification: Certification {
        config: game_config!(
            r#""maxTicks":600,"turnSpacingMs":0,"wallClockBudgetSeconds":180"#,
            r#""lobbyJoinTimeoutTicks":1440,"startWaitTicks":0,"gameOverTicks":24"#,
            r#""spawnStartPerMille":40,"spawnSaturateTicks":480"#
        ),
        players: [("baseline", "phalanx"); 4],
    },
    baselines: &baselines::BASELINES,
    cooperative: true,
    draw_seed: Some(DRAW_SEED),
    magic: b"COWLDKAZ",
    container: Container::Timed,
    order_record: "directive",
    decision_protocol: "kaz.player.v2",
    neutral_control: 0,
    ticks_per_second: TICKS_PER_SECOND,
    lead_series: &["kills", "pressure"],
    lulls: Lulls { margin: 48, shortest: 144 },
};
