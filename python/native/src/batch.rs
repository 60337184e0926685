//! Episodes that are stepped together into the caller's arrays.

use std::path::PathBuf;

use cogcade_engine::{Copying, SEATS, Seat};
use cogcade_film::Camera;
use cogcade_learning::{Autoreset, Env, Outputs, ReplyOutcome, Settings, Start};
use numpy::{
    PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray3, PyReadwriteArray1,
    PyReadwriteArray2, PyReadwriteArray3,
};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::{exception, invalid};
use crate::lineup::Lineup;
use crate::policy::signals;
use crate::replay;

/// Methods that take an `index` are about one environment, and an `agent` is a learner's place in
/// the arrays.
#[pyclass]
pub struct Batch {
    inner: cogcade_learning::Batch,
    settings: Settings,
    camera: Camera,
}

#[pyclass(frozen)]
pub struct Snapshot(Env);

/// The attributes that a reset or a step fills in.
#[derive(FromPyObject)]
struct Arrays<'py> {
    observations: PyReadwriteArray3<'py, f32>,
    final_observations: PyReadwriteArray3<'py, f32>,
    rewards: PyReadwriteArray2<'py, f64>,
    scores: PyReadwriteArray2<'py, f64>,
    terminated: PyReadwriteArray2<'py, bool>,
    active: PyReadwriteArray2<'py, bool>,
    seeds: PyReadwriteArray1<'py, i64>,
}

impl Arrays<'_> {
    fn outputs(&mut self) -> PyResult<Outputs<'_>> {
        Ok(Outputs {
            observations: self.observations.as_slice_mut()?,
            final_observations: self.final_observations.as_slice_mut()?,
            rewards: self.rewards.as_slice_mut()?,
            scores: self.scores.as_slice_mut()?,
            terminated: self.terminated.as_slice_mut()?,
            active: self.active.as_slice_mut()?,
            seeds: self.seeds.as_slice_mut()?,
        })
    }
}

fn not_reset() -> PyErr {
    PyRuntimeError::new_err("call reset() first")
}

impl Batch {
    fn around(inner: cogcade_learning::Batch, settings: Settings) -> Batch {
        Batch { inner, settings, camera: Camera::new(usize::MAX) }
    }

    fn check_ready(&self) -> PyResult<()> {
        self.inner.is_ready().then_some(()).ok_or_else(not_reset)
    }

    fn env(&self, index: usize) -> PyResult<&Env> {
        self.inner.env(index).ok_or_else(not_reset)
    }

    fn seat(&self, index: usize, agent: usize) -> PyResult<Seat> {
        let seat = self.env(index)?.learners().get(agent).copied();
        seat.ok_or_else(|| invalid(format!("there is no agent {agent}")))
    }

    fn start(&mut self, py: Python, starts: &[Start], mut arrays: Arrays) -> PyResult<()> {
        let out = arrays.outputs()?;
        py.detach(|| self.inner.reset(starts, out, &mut signals())).map_err(exception)
    }

    fn shape(&self, last: usize) -> [usize; 3] {
        [self.settings.size, self.inner.lineup().learners.len(), last]
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(lineup: &Lineup, size: usize, threads: usize, autoreset: &str, records: bool) -> Batch {
        let autoreset = match autoreset {
            "same_step" => Autoreset::SameStep,
            "next_step" => Autoreset::NextStep,
            _ => Autoreset::Never,
        };
        let settings = Settings { size, threads, autoreset, records };
        Batch::around(cogcade_learning::Batch::new(lineup.0.clone(), settings), settings)
    }

    fn duplicate(&self) -> Batch {
        Batch::around(self.inner.duplicate(), self.settings)
    }

    fn set_lineup(&mut self, lineup: &Lineup) -> PyResult<()> {
        self.inner.set_lineup(lineup.0.clone()).map_err(invalid)
    }

    fn reset(
        &mut self,
        py: Python,
        seeds: Vec<Option<i64>>,
        chosen: Vec<bool>,
        arrays: Arrays,
    ) -> PyResult<()> {
        let start = |(seed, is_chosen): (Option<i64>, bool)| match seed {
            _ if !is_chosen => Start::Keep,
            Some(seed) => Start::Seed(seed),
            None => Start::NextSeed,
        };
        self.start(py, &seeds.into_iter().zip(chosen).map(start).collect::<Vec<_>>(), arrays)
    }

    fn snapshot(&self, index: usize) -> PyResult<Snapshot> {
        Ok(Snapshot(self.env(index)?.duplicate(Copying::WithRecording)))
    }

    fn restore(
        &mut self,
        py: Python,
        snapshot: &Snapshot,
        redraw: Option<i64>,
        chosen: Vec<bool>,
        arrays: Arrays,
    ) -> PyResult<()> {
        let copy = Start::Copy(&snapshot.0, redraw);
        let starts: Vec<_> = chosen.iter().map(|&it| if it { copy } else { Start::Keep }).collect();
        self.start(py, &starts, arrays)
    }

    fn step(
        &mut self,
        py: Python,
        actions: PyReadonlyArray3<i64>,
        mut arrays: Arrays,
    ) -> PyResult<()> {
        self.check_ready()?;
        let (actions, out) = (actions.as_slice()?, arrays.outputs()?);
        py.detach(|| self.inner.step(actions, out, &mut signals())).map_err(exception)
    }

    fn states<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        self.check_ready()?;
        let floats = SEATS * self.inner.lineup().steering.feature_count;
        let out = PyArray2::zeros(py, [self.settings.size, floats], false);
        self.inner.write_states(out.readwrite().as_slice_mut()?);
        Ok(out)
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<bool>>> {
        self.check_ready()?;
        let shape = self.shape(self.inner.lineup().steering.choice_count());
        let out = PyArray3::zeros(py, shape, false);
        self.inner.write_masks(out.readwrite().as_slice_mut()?);
        Ok(out)
    }

    fn baseline_actions<'py>(
        &mut self,
        py: Python<'py>,
        name: &str,
    ) -> PyResult<Bound<'py, PyArray3<i64>>> {
        self.check_ready()?;
        let shape = self.shape(self.inner.lineup().steering.heads.len());
        let mut out = vec![0; shape.iter().product()];
        let written =
            py.detach(|| self.inner.write_baseline_actions(name, &mut out, &mut signals()));
        written.map_err(exception)?;
        PyArray1::from_vec(py, out).reshape(shape)
    }

    fn seats(&self, index: usize) -> PyResult<Vec<usize>> {
        Ok(self.env(index)?.learners().iter().map(|seat| seat.index()).collect())
    }

    fn labels(&self, index: usize) -> PyResult<[String; SEATS]> {
        Ok(self.env(index)?.state().ledger().seats.map(|it| it.entrant.label.to_string()).0)
    }

    fn tick(&self, index: usize) -> PyResult<u32> {
        Ok(self.env(index)?.state().tick())
    }

    fn hash(&self, index: usize) -> PyResult<u64> {
        Ok(self.env(index)?.state().hash())
    }

    fn is_finished(&self, index: usize) -> PyResult<bool> {
        Ok(self.env(index)?.is_finished())
    }

    fn results(&self, index: usize) -> PyResult<String> {
        Ok(self.env(index)?.state().results())
    }

    fn view(&self, index: usize, agent: usize) -> PyResult<String> {
        Ok(self.env(index)?.state().view(self.seat(index, agent)?))
    }

    fn is_due(&self, index: usize, agent: usize) -> PyResult<bool> {
        Ok(self.env(index)?.is_due(self.seat(index, agent)?))
    }

    /// The system and user messages that a hosted model would be sent now.
    fn messages(&self, index: usize, agent: usize, guidance: &str) -> PyResult<(String, String)> {
        let messages = self.env(index)?.messages(self.seat(index, agent)?, guidance);
        Ok((messages.system, messages.user))
    }

    /// Reads a model's text as the agent's order, and says as JSON what became of it.
    fn reply(
        &mut self,
        index: usize,
        agent: usize,
        text: &str,
        may_retry: bool,
        penalty: f64,
    ) -> PyResult<String> {
        let seat = self.seat(index, agent)?;
        let env = self.inner.env_mut(index).ok_or_else(not_reset)?;
        let outcome = match env.reply(seat, text, may_retry, penalty) {
            ReplyOutcome::Accepted(it) => json!({ "order": it.order, "repairs": it.repairs }),
            ReplyOutcome::Unusable { why, fell_back } => {
                json!({ "error": why, "fallback": fell_back })
            }
        };
        Ok(outcome.to_string())
    }

    fn render<'py>(&mut self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let state = self.inner.env(index).ok_or_else(not_reset)?.state();
        let picture = self.camera.shoot(state).map_err(PyRuntimeError::new_err)?;
        PyArray1::from_slice(py, &picture.rgb).reshape([picture.height, picture.width, 3])
    }

    fn save_replay(&self, index: usize, path: PathBuf, force: bool) -> PyResult<()> {
        let why = if self.settings.records {
            "no episode has finished there, or the last had its chance redrawn"
        } else {
            "pass record=True"
        };
        let missing = || PyRuntimeError::new_err(format!("there is no replay: {why}"));
        replay::save(&path, self.inner.replay(index).ok_or_else(missing)?, force)
    }
}
