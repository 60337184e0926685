//! THE CABINET: four bars defend the four sides of one square arena.
//!
//! Every few seconds each seat picks a stance. An autopilot turns stances into one command byte a
//! tick, and an integer simulation reads nothing but those bytes.
//!
//! ```
//! use cogcade_cabinet::{Cabinet, INFO};
//! use cogcade_engine::{AnyGame, BySeat, Entrant, Object, Options};
//!
//! let game = AnyGame::of::<Cabinet>();
//! let setup = game.configure(&game.variant_config(Some("foozpong"), &Object::new())?)?;
//! let bulwarks = BySeat::from_fn(|_| Entrant::scripted(INFO, 0));
//! let mut episode = setup.start(7, &bulwarks, Options::default());
//! episode.advance();
//! assert_eq!(episode.state().wins().values().filter(|&&won| won).count(), 1);
//! # Ok::<(), String>(())
//! ```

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
mod original;
mod people;
mod pilot;
mod presentation;
mod results;
mod rules;
mod scene;
#[cfg(test)]
mod tests;
mod view;

use cogcade_engine::Info;
use cogcade_engine::hosting::Timing;
use cogcade_engine::info::Variant;
pub use rules::Cabinet;

/// A `game_config` with these keys and the standard roster.
macro_rules! game_config {
    ($($keys:literal),+) => {
        concat!(
            "{",
            $($keys,)+
            r#","num_agents":4,"players":[{"name":"P1"},{"name":"P2"},{"name":"P3"},{"name":"P4"}]"#,
            r#","slots":[{"alias":"RED"},{"alias":"BLUE"},{"alias":"GREEN"},{"alias":"YELLOW"}]}"#,
        )
    };
}
use game_config;

pub const INFO: &Info = &Info {
    name: "atari-cabinet",
    short_name: "cabinet",
    title: "THE CABINET",
    description: "Four bars guard the four sides of one arena. Keep the balls out of your mouth, \
                  and put them into everyone else's.",
    manual: include_str!("../README.md"),
    tags: &["retro", "arcade", "free-for-all", "real-time", "llm"],
    variants: &[
        Variant {
            id: "warlords",
            name: "Warlords",
            description: "Three lives, a row of bricks before each mouth, and bars that can catch.",
            config: game_config!(r#""rom":"warlords""#),
        },
        Variant {
            id: "quadrapong",
            name: "Quadrapong",
            description: "Five lives, wide bare mouths and faster balls.",
            config: game_config!(r#""rom":"quadrapong""#),
        },
        Variant {
            id: "foozpong",
            name: "Foozpong",
            description: "Three lives, no bricks, and a second bar for each side in midfield.",
            config: game_config!(r#""rom":"foozpong""#),
        },
        Variant {
            id: "frenzy",
            name: "Frenzy",
            description: "Three balls and short turns. Saves charge a bar, and a charged throw \
                          steals a life. The variant for comparing policies.",
            config: game_config!(r#""rom":"frenzy""#),
        },
    ],
    baselines: &baselines::BASELINES,
    lead_series: &geometry::TEAMS,
    timing: Timing { turn_spacing_ms: 12_000, max_output_tokens: 900, ..Timing::USUAL },
    original: Some(original::ORIGINAL),
    ..Info::USUAL
};
