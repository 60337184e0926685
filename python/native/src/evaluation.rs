//! Running an evaluation, and reading the folder of one.

use std::path::PathBuf;

use cogcade_engine::to_json;
use cogcade_io::draft::Existing;
use cogcade_lab::{Archive, EpisodeResult, Row, Seeds, Settings, Summary};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::{exception, invalid};
use crate::experiment::Experiment;

/// The summary as JSON, its conclusion in words, and a warning if it means nothing.
type Outcome = (String, String, Option<String>);

/// The first and last seed, `until_decided`, `one_seat` and `equal_within`.
#[derive(FromPyObject)]
struct Plan(Option<(i64, i64)>, bool, bool, Option<f64>);

#[pyclass]
pub struct Evaluation {
    experiment: Py<Experiment>,
    /// `None` once it has finished.
    open: Option<cogcade_lab::Evaluation>,
    threads: usize,
    /// How many episodes to play at once on this thread, if any policy is batched.
    side_by_side: Option<usize>,
    /// The episodes that this run has played.
    rows: Vec<Row>,
}

fn finished() -> PyErr {
    PyRuntimeError::new_err("the evaluation has finished")
}

#[pymethods]
impl Evaluation {
    #[new]
    fn new(
        py: Python,
        experiment: Py<Experiment>,
        plan: Plan,
        out: Option<PathBuf>,
        jobs: Option<usize>,
    ) -> PyResult<Evaluation> {
        let (shared, Plan(seeds, until_decided, one_seat, equal_within)) = (experiment.get(), plan);
        let inner = shared.inner.clone();
        let has_field = !inner.identity().field.is_empty();
        let usual = Seeds::usual(has_field && (one_seat || until_decided));
        let seeds =
            seeds.map_or(Ok(usual), |(first, last)| Seeds::new(first, last)).map_err(invalid)?;
        let threads =
            jobs.unwrap_or_else(|| if inner.has_functions() { 1 } else { inner.default_threads() });
        let settings =
            Settings { seeds, until_decided, one_seat, equal_within, out: out.as_deref(), threads };
        let open = || cogcade_lab::Evaluation::open(inner, settings);
        let open = shared.or_raise(py, py.detach(|| shared.interruptibly(open)))?;
        let side_by_side = shared.side_by_side().map(|usual| jobs.unwrap_or(usual));
        Ok(Evaluation { experiment, open: Some(open), threads, side_by_side, rows: Vec::new() })
    }

    fn announcement(&self) -> Option<String> {
        self.open.as_ref()?.announcement()
    }

    fn pending(&self) -> PyResult<Vec<i64>> {
        Ok(self.open.as_ref().ok_or_else(finished)?.pending().to_vec())
    }

    fn is_one_seat(&self) -> PyResult<bool> {
        Ok(self.open.as_ref().ok_or_else(finished)?.is_one_seat())
    }

    fn counted(&self) -> PyResult<usize> {
        Ok(self.open.as_ref().ok_or_else(finished)?.counted())
    }

    /// Plays the pending seeds in this process.
    fn run(&mut self, py: Python) -> PyResult<()> {
        let (experiment, open) = (self.experiment.get(), self.open.as_mut().ok_or_else(finished)?);
        let keep = |result: &EpisodeResult| self.rows.push(result.row.clone());
        if let Some(width) = self.side_by_side {
            let played = py.detach(|| run_side_by_side(experiment, open, width, keep));
            return experiment.or_raise(py, played);
        }
        let played = py.detach(|| match (experiment.inner.has_functions(), self.threads) {
            (false, _) => experiment.interruptibly(|| open.run(keep)),
            // The functions are called on this thread, and so meet Ctrl-C themselves.
            (true, 1) => open.run(keep),
            (true, _) => open.run_detached(keep, || experiment.check_signals()),
        });
        experiment.or_raise(py, played)
    }

    /// Counts the next pending seed, which was played elsewhere, and says whether that is enough.
    fn accept(&mut self, py: Python, results: &str) -> PyResult<bool> {
        let open = self.open.as_mut().ok_or_else(finished)?;
        for result in serde_json::from_str::<Vec<EpisodeResult>>(results).map_err(invalid)? {
            self.rows.push(result.row.clone());
            let _ = py.detach(|| open.accept(result)).map_err(exception)?;
        }
        Ok(open.pending().is_empty())
    }

    fn rows(&self) -> String {
        to_json(&self.rows)
    }

    /// `calls_elsewhere` are the model calls of other processes.
    fn finish(&mut self, py: Python, calls_elsewhere: u64) -> PyResult<Outcome> {
        let open = self.open.take().ok_or_else(finished)?;
        py.detach(|| open.finish(calls_elsewhere)).map(outcome).map_err(exception)
    }

    /// Lets go of the folder and the programs, even if a traceback still holds this evaluation.
    fn close(&mut self, py: Python) {
        self.open = None;
        py.detach(cogcade_seats::wait_for_programs);
    }
}

fn run_side_by_side(
    experiment: &Experiment,
    open: &mut cogcade_lab::Evaluation,
    width: usize,
    mut keep: impl FnMut(&EpisodeResult),
) -> Result<(), cogcade_lab::Error> {
    while !open.pending().is_empty() {
        let mut episodes = Vec::new();
        for &seed in open.pending() {
            episodes.extend(open.episodes(seed));
            if episodes.len() >= width {
                break;
            }
        }
        for some in episodes.chunks(width) {
            for result in experiment.play_side_by_side(some, open.has_folder())? {
                keep(&result);
                if open.accept(result)?.is_break() {
                    return Ok(());
                }
            }
        }
    }
    Ok(())
}

fn outcome(summary: Summary) -> Outcome {
    let verdicts = summary.comparisons.iter().map(|it| it.conclusion() + " " + &it.grounds());
    let conclusion = verdicts.chain(summary.remarks()).collect::<Vec<_>>().join("\n");
    (to_json(&summary), conclusion, summary.check().err())
}

#[pyfunction]
pub fn read_evaluation(
    py: Python,
    folder: PathBuf,
    equal_within: Option<f64>,
) -> PyResult<Outcome> {
    let read = || Archive::open(&folder, cogcade_catalog::CATALOG)?.summary(equal_within);
    py.detach(read).map(outcome).map_err(exception)
}

#[pyfunction]
pub fn save_episode(
    py: Python,
    folder: PathBuf,
    seed: i64,
    episode: usize,
    path: PathBuf,
    force: bool,
) -> PyResult<()> {
    let save = || -> Result<(), cogcade_lab::Error> {
        let opened = Archive::open(&folder, cogcade_catalog::CATALOG)?.episode(seed, episode)?;
        Ok(opened.recording().save(&path, &[], Existing::replace_if(force))?)
    };
    py.detach(save).map_err(exception)
}
