//! Measuring policies: schedules, statistics, reports and exports.
//!
//! A [`Plan`] plays one seed through all its rotations, on any machine. An [`Evaluation`] takes
//! those seeds in order, keeps them in a folder, stops when it may, and gives a [`Summary`].

pub mod dataset;
mod evaluation;
mod folder;
mod identity;
pub mod parallel;
mod plan;
mod report;
mod row;
mod seeds;
mod stats;
mod summary;
mod tally;

pub use evaluation::Evaluation;
pub use folder::REPORT;
pub use identity::{Fingerprint, Identity, Schedule};
pub use plan::{Company, Plan};
pub use report::Table;
pub use row::{Finding, Row, SeatRow};
pub use seeds::Seeds;
pub use stats::{Estimate, Method};
pub use summary::{Comparison, Loss, Performance, Summary, Verdict};
