//! Auction: a small whole game, laid out like the real ones so that it can be copied.
//!
//! One type, [`Auction`], implements the engine's three traits. Read the files in this order:
//!
//! | File | Its job |
//! |---|---|
//! | `config.rs` | The game's own settings |
//! | `rules.rs` | `Rules`: the state, and one tick |
//! | `view.rs` | What a seat may know |
//! | `order.rs` | `Orders`: from a seat's reply to a tick's input |
//! | `baselines.rs`, `briefing.rs` | The built-in policies, and the rules as a model is told them |
//! | `scene.rs` | `Presentation`: the picture and the scoreboard |
//! | `features.rs` | Optional: the game as numbers, for reinforcement learning |
//!
//! The engine supplies the rest: replays, results, hosting, the pages and every command.

mod baselines;
mod briefing;
mod config;
mod features;
mod order;
mod rules;
mod scene;
mod view;

use cogcade::engine::info::Variant;
use cogcade::engine::{AnyGame, Catalog, Info};
pub use rules::Auction;

/// What the command and the conformance suite are given. It may list any number of games.
pub const CATALOG: Catalog = Catalog { games: &[AnyGame::of::<Auction>()] };

const INFO: &Info = &Info {
    name: "auction",
    short_name: "auction",
    title: "Auction",
    description: "Bid for a row of lots. Every bid is paid, and each highest bid takes the prize.",
    manual: include_str!("../README.md"),
    // A variant is a named config. The platform wants each to list its four players.
    variants: &[Variant {
        id: "usual",
        name: "Usual",
        description: "Ten lots, and a purse of 100.",
        config: r#"{"players":[{"name":"A"},{"name":"B"},{"name":"C"},{"name":"D"}]}"#,
    }],
    baselines: &baselines::BASELINES,
    tags: &["example", "bidding", "free-for-all"],
    // A lot is sold on every tick, so viewers need a slow clock.
    ticks_per_second: 1,
    ..Info::USUAL
};
