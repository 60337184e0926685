//! `cogcade._native`: the engine as Python sees it. `python/cogcade` gives it its public face.
//!
//! Configs, views and results cross as JSON text, and everything on a hot path as NumPy arrays.

mod batch;
mod errors;
mod evaluation;
mod experiment;
mod game;
mod lineup;
mod policy;
mod replay;
mod review;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        batch::{Batch, Snapshot},
        errors::BudgetSpent,
        evaluation::{Evaluation, read_evaluation, save_episode},
        experiment::Experiment,
        game::{Game, catalog, view_features},
        lineup::Lineup,
        replay::read_replay,
        review::{ask_model, review},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const SEATS: usize = cogcade_engine::SEATS;
    #[pymodule_export]
    const LAYOUT: u8 = cogcade_engine::spaces::Layout::LATEST as u8;

    /// Runs a `cogcade` command line, and returns its exit status.
    #[pyfunction]
    fn run_command(py: Python, args: Vec<OsString>) -> u8 {
        py.detach(|| cogcade::run(cogcade_catalog::CATALOG, args))
    }
}
