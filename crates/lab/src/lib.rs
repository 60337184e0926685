//! Measuring policies: schedules, statistics, reports and exports.
//!
//! An [`Experiment`] plays one seed through all its rotations, on any machine. An [`Evaluation`]
//! takes those seeds in order, keeps them in a folder, stops when it may, and gives a [`Summary`].

mod analysis;
mod checkpoint;
pub mod dataset;
mod error;
mod evaluation;
mod experiment;
mod folder;
pub mod fork;
mod identity;
pub mod parallel;
mod pooling;
mod recorder;
mod report;
mod row;
mod schedule;
mod seeds;
mod stats;
mod summary;
pub mod sweep;
mod tally;

pub use error::Error;
pub use evaluation::{Evaluation, Settings, summarise};
pub use experiment::{Experiment, Seating};
pub use folder::REPORT;
pub use identity::{Fingerprint, Identity};
pub use recorder::Recorder;
pub use report::{TextTable, page};
pub use row::{EpisodeResult, Row, SeatRow};
pub use schedule::Schedule;
pub use seeds::Seeds;
pub use stats::{Estimate, Method};
pub use summary::{Comparison, Loss, Performance, Summary, Verdict};
pub use tally::win_shares;
