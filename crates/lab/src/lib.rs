//! Measuring policies: schedules, statistics, reports and exports.
//!
//! An [`Experiment`] plays one seed through all its rotations, on any machine. An [`Evaluation`]
//! takes those seeds in order, keeps them in a folder, stops when it may, and gives a [`Summary`].
//! An [`Archive`] reads such a folder.

mod analysis;
mod archive;
mod checkpoint;
pub mod dataset;
mod error;
mod evaluation;
mod experiment;
mod folder;
pub mod fork;
mod identity;
mod labelled;
pub mod parallel;
mod pooling;
mod recorder;
mod report;
pub mod review;
mod row;
mod schedule;
mod seeds;
mod shell;
mod sources;
mod stats;
mod study;
mod summary;
pub mod sweep;
mod tally;

pub use archive::{Archive, Opened};
pub use error::Error;
pub use evaluation::{Evaluation, Settings};
pub use experiment::{Experiment, Seating, sample_for};
pub use folder::{REPORT, replay_name};
pub use identity::{Fingerprint, Identity};
pub use labelled::LabelledPolicy;
pub use recorder::Recorder;
pub use report::{TextTable, page, served_page};
pub use row::{EpisodeResult, RefusedReply, Replies, Row, SeatRow};
pub use schedule::{Planned, Schedule};
pub use seeds::Seeds;
pub use stats::{Estimate, Method};
pub use summary::{
    Comparison, Ending, Fate, FieldPolicy, Loss, OrderMix, Performance, Place, Refusal, Refusals,
    Summary, TurnMix, Verdict, WorstSeed,
};
pub use tally::win_shares;
