//! THE CABINET: four bars defend the four sides of one square arena.
//!
//! Every few seconds each seat picks a stance. An autopilot turns stances into one command byte a
//! tick, and an integer simulation reads nothing but those bytes.
//!
//! ```
//! use cogcade_cabinet::{Cabinet, INFO};
//! use cogcade_engine::{BySeat, Entrant, Object, Options, entry};
//!
//! let game = entry::<Cabinet>();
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

pub const INFO: &Info = &Info {
    name: "atari-cabinet",
    short_name: "cabinet",
    title: "THE CABINET",
    description: "Four bars guard the four sides of one arena. Keep the balls out of your mouth, \
                  and put them into everyone else's.",
    manual: include_str!("../../../docs/games/cabinet.md"),
    tags: &["retro", "arcade", "free-for-all", "real-time", "llm"],
    version: "1",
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
    ],
    certification: Certification {
        config: game_config!(
            r#""rom":"warlords","seed":5140913,"startingLives":9,"maxTicks":1440,"#,
            r#""turnSpacingMs":0,"wallClockBudgetSeconds":180,"lobbyJoinTimeoutTicks":720"#
        ),
        players: [("baseline", "bulwark"); 4],
    },
    baselines: &baselines::BASELINES,
    cooperative: false,
    draw_seed: Some(DRAW_SEED),
    magic: b"COWLDCAB",
    container: Container::Timed,
    order_record: "stance",
    decision_protocol: "atari-cabinet.player.v2",
    neutral_control: rules::Command::NEUTRAL.byte(),
    ticks_per_second: TICKS_PER_SECOND,
    lead_series: &geometry::TEAMS,
    lulls: Lulls { margin: 48, shortest: 144 },
};
