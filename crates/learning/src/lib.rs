//! An episode as a learner meets it: actions or text in, features and rewards out.
//!
//! A [`Lineup`] says who sits where, and each [`Env`] is one of its episodes.

mod env;
mod lineup;

pub use env::{Env, Feedback, ReplyOutcome};
pub use lineup::{Control, Lineup};
