//! Getting orders for the seats that are not scripted.
//!
//! A [`Commander`] answers a [`Question`]: it is a [`model::ModelSeat`], or an [`ExternalSeat`] such
//! as a program. [`take_turn`] asks all of a turn's commanders at once, retries, and falls back.
//! [`Runner`] plays whole episodes in process from a [`Policy`] for each seat.

mod commander;
mod conditions;
mod error;
mod external;
mod forecast;
pub mod model;
mod policy;
mod process_group;
mod program;
mod program_log;
mod program_seat;
pub mod prompt;
mod recording;
mod runner;
mod secrets;
mod seed;
mod transcript;
mod turn;

pub use commander::{Commander, Commanders, Question, Reply, Usage};
pub use conditions::Conditions;
pub use error::{AskError, FailedAttempt, Foreign, Retry, RunError};
pub use external::{ExternalSeat, Link, read_message};
pub use forecast::{Forecast, in_dollars};
pub use model::{Effort, ModelId, ModelOptions, Price, parse_dollars};
pub use policy::{Function, Policy};
pub use program::{Program, programs_ended};
pub use recording::{Recording, is_replay_path, read_transcript, transcript_path};
pub use runner::{Match, Played, Runner, wait_for_programs};
pub use secrets::without_secrets;
pub use seed::draw_seed;
pub use transcript::Exchange;
pub use turn::{Attempts, read_reply, take_turn, take_turn_telling};
