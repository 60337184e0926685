//! Episodes as a learner meets them: actions or text in, features and rewards out.
//!
//! A [`Lineup`] says who may sit where, each [`Env`] is one episode, and a [`Batch`] steps many
//! together. A [`Batched`] policy chooses for many seats in one call, as a neural network does.

mod batch;
mod batched;
mod env;
mod lineup;
mod seeds;
mod steering;
mod workers;

pub use batch::{Autoreset, Batch, Outputs, Settings, Start};
pub use batched::{Batched, Request, play_out};
pub use env::{Env, Player, ReplyOutcome, Table};
pub use lineup::Lineup;
pub use steering::{Control, Steering, checked};
pub use workers::Pulse;
