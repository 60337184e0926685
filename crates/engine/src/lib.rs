//! The machine that every game runs on.
//!
//! A commander reads a seat's view and gives an order every few seconds. A pilot turns standing
//! orders into each tick's input, and an integer simulation steps. A replay is the config, the
//! input and the hashes.
//!
//! A game implements the traits in [`game`]. Everything else meets it as an [`Entry`], which makes
//! an [`Episode`] to play or a [`Playback`] to watch. Nothing here does I/O or reads a clock.

// The browser only watches. Its build leaves out the methods that lead to live play, which a
// vtable would otherwise keep in the download.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

pub mod broadcast;
pub mod config;
mod entry;
mod episode;
pub mod events;
pub mod game;
pub mod hash;
pub mod hosting;
pub mod info;
pub mod ledger;
pub mod playback;
pub mod replay;
pub mod reply;
mod results;
pub mod seat;
pub mod spaces;
pub mod spectator;
mod state;
pub mod text;

pub use config::Config;
pub use entry::{AnyGame, Entry, Setup, entry};
pub use episode::{Accepted, Episode, Options};
pub use events::{Event, Events};
pub use game::{
    Controls, Game, Halt, Learning, Orders, Phase, Reason, Records, Rules, Spectacle, Turn,
};
pub use info::Info;
pub use ledger::{Cause, Decision, Decisions, Entrant, Failure, Ledger, PolicyKind, Source};
pub use playback::{Playback, Verdict};
pub use replay::{Container, Cue, Tape};
pub use reply::Repairs;
pub use results::{Ending, PlainResults};
pub use seat::{BySeat, SEATS, Seat};
pub use serde_json::Value;
pub use spectator::{Audience, Standing, Timeline};
pub use state::{StandingOrder, State};

/// A JSON object. It keeps its keys in the order they were added.
pub type Object = serde_json::Map<String, Value>;

/// The keys of a value that serialises as an object; none for any other value.
pub fn object(value: Value) -> Object {
    match value {
        Value::Object(object) => object,
        _ => Object::new(),
    }
}

/// Compact JSON.
pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("game types have string keys")
}

pub fn to_value(value: &impl serde::Serialize) -> Value {
    serde_json::to_value(value).expect("game types have string keys")
}
