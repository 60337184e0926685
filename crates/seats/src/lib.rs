//! Getting orders for the seats that are not scripted.
//!
//! A [`Commander`] answers a [`Question`]: it is a [`model::ModelSeat`], or an [`Outsider`] such as
//! a program. [`take_turn`] asks all of a turn's commanders at once, retries, and falls back.
//! [`Arena`] plays whole episodes in process from a [`Policy`] for each seat.

mod arena;
mod commander;
pub mod model;
mod outsider;
mod policy;
mod program;
pub mod prompt;
mod recording;
mod transcript;
mod turn;

pub use arena::{Arena, Match, Played, wait_for_programs};
pub use commander::{Commander, Commanders, Miss, Question, Reply, Retry, Usage};
pub use outsider::{Link, Outsider};
pub use policy::{Function, Policy};
pub use program::{Program, programs_ended};
pub use recording::{Recording, read_transcript, transcript_path};
pub use transcript::Exchange;
pub use turn::take_turn;
