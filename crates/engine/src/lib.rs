//! The machine that every game runs on.
//!
//! A commander reads a seat's view and gives an order every few seconds. A pilot turns standing
//! orders into each tick's input, and an integer simulation steps. A replay is the config, the
//! input and the hashes.
//!
//! A game implements the traits in [`game`]. Everything else meets it as an [`AnyGame`], which makes
//! an [`Episode`] to play or a [`Playback`] to watch. Nothing here does I/O or reads a clock.

#![cfg_attr(not(feature = "live"), allow(dead_code, unused_imports))]

// No module uses one in a later group, and there are no circles within a group.
pub mod hash;
mod json;
pub mod seat;
pub mod text;
mod turn;
mod wording;

pub mod config;
mod constant;
pub mod controls;
mod ending;
pub mod events;
pub mod form;
pub mod hosting;
pub mod info;
mod marks;
mod repairs;
pub mod spaces;
pub mod spectator;

pub mod ledger;

pub mod game;
pub mod replay;

pub mod compatibility;
mod results;

pub mod reply;
mod resolved;
mod state;

mod replayer;
mod verify;

mod episode;

pub mod playback;

mod any_game;
pub mod broadcast;
mod catalog;
#[cfg(feature = "live")]
mod trial;

#[cfg(feature = "live")]
pub mod person;
#[cfg(feature = "live")]
pub mod solo;

pub use any_game::{AnyGame, Setup};
pub use catalog::Catalog;
pub use compatibility::{Compatibility, FromView, Game};
pub use config::Settings;
pub use constant::ConstantOrder;
pub use controls::{Button, Controls, Hand};
pub use ending::{EndRule, Reason};
pub use episode::{Accepted, Actions, Copying, Episode, Options};
pub use events::{Event, Events, Flag};
pub use form::{Choice, Form};
pub use game::{Learning, Limits, Orders, Presentation, RawControl, Rules};
pub use info::Info;
pub use json::{Object, object, to_json, to_value};
pub use ledger::{Cause, Decision, Decisions, Entrant, Failure, Ledger, PolicyKind, Source};
pub use marks::Mark;
pub use playback::Playback;
pub use repairs::Repairs;
pub use seat::{BySeat, SEATS, Seat};
pub use serde_json::Value;
pub use spectator::{Audience, Standing, Timeline};
pub use state::{StandingOrder, State, Status};
pub use turn::{Phase, Turn};
pub use verify::Verdict;
pub use wording::{PromptVariant, Wording};
