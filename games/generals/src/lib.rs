//! gen-generals-io: four seats fight for a fogged grid, and the last crown standing wins.
//!
//! Every few turns a seat gives an order, and on each turn a deterministic captain makes at most one
//! move of it. In version 2 the order may also list moves of the seat's own.

mod art;
mod baselines;
mod board;
mod briefing;
mod chrome;
mod config;
mod events;
mod features;
mod hash;
mod order;
mod original;
mod people;
mod pilot;
mod results;
mod rules;
mod scene;
mod team;
#[cfg(test)]
mod tests;
mod view;

use cogcade_engine::Info;
use cogcade_engine::hosting::Timing;
use cogcade_engine::info::{Lulls, Variant};
pub use rules::Generals;

/// A `game_config` with these keys and the usual four players.
macro_rules! game_config {
    ($($keys:literal)?) => {
        concat!(
            "{",
            $($keys, ",",)?
            r#""num_agents":4,"#,
            r#""players":[{"name":"Red"},{"name":"Blue"},{"name":"Green"},{"name":"Yellow"}]}"#
        )
    };
}
use game_config;

pub const INFO: &Info = &Info {
    name: "gen-generals-io",
    short_name: "generals",
    title: "gen-generals-io",
    description: "Four commanders expand across a fogged grid, take cities and hunt each other's \
        crowns. Each gives a plan every few turns, and a captain carries it out.",
    manual: include_str!("../README.md"),
    tags: &["generals", "grid", "fog-of-war", "conquest", "ffa", "zero-sum"],
    variants: &[
        Variant {
            id: "ffa",
            name: "Free for all",
            description: "A 16 by 10 board with eight cities, for 240 turns.",
            config: game_config!(),
        },
        Variant {
            id: "blitz",
            name: "Blitz",
            description: "A 12 by 8 board with fast growth, for 160 turns. Rivals meet early.",
            config: game_config!(
                r#""boardW":12,"boardH":8,"mountainPct":18,"cityCount":4,"maxTurns":160,"growthPeriod":15"#
            ),
        },
        Variant {
            id: "citadels",
            name: "Citadels",
            description: "Twelve well-guarded cities and slow growth, so that cities decide more.",
            config: game_config!(r#""cityCount":12,"cityArmy":50,"growthPeriod":30"#),
        },
        Variant {
            id: "skirmish",
            name: "Skirmish",
            description: "Crowns are hidden, land earns points on every turn, and a seat may make \
                its own moves. No one order wins, so choose it to compare policies.",
            config: game_config!(
                r#""boardH":12,"mountainPct":18,"cityArmy":25,"fairTies":true,"hiddenCrowns":true,"crownGuard":true,"landPoints":true,"ownMoves":true"#
            ),
        },
    ],
    baselines: &baselines::BASELINES,
    ticks_per_second: 12,
    watch_speed: 0.25,
    lead_title: "Land",
    lead_series: &team::KEYS,
    lulls: Lulls { margin: 0, shortest: 30 },
    timing: Timing {
        attempt1_ms: 7000,
        retry_ms: 3000,
        turn_budget_ms: 11_000,
        turn_spacing_ms: 9000,
        lobby_join_timeout_ticks: 2400,
        ..Timing::USUAL
    },
    original: Some(original::ORIGINAL),
    ..Info::USUAL
};
