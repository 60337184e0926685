//! One recorded episode, steered by actions or by text.

use std::path::PathBuf;

use cogcade_engine::{Seat, State};
use cogcade_film::Camera;
use cogcade_learning::{Env, ReplyOutcome};
use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::{exception, invalid};
use crate::game::checked;
use crate::lineup::Lineup;
use crate::replay;

#[pyclass]
pub struct Episode {
    lineup: Py<Lineup>,
    env: Env,
    camera: Camera,
}

/// What one step meant for one seat, as a dict.
#[derive(IntoPyObject)]
struct Feedback {
    reward: f64,
    score: f64,
    terminated: bool,
    truncated: bool,
    active: bool,
}

impl From<cogcade_learning::Feedback> for Feedback {
    fn from(it: cogcade_learning::Feedback) -> Feedback {
        let cogcade_learning::Feedback { reward, score, terminated, truncated, active } = it;
        Feedback { reward, score, terminated, truncated, active }
    }
}

fn seat(index: u64) -> PyResult<Seat> {
    index.try_into().map_err(invalid)
}

impl Episode {
    fn state(&self) -> &dyn State {
        self.env.episode.state()
    }

    fn feedback(&mut self) -> PyResult<Vec<Feedback>> {
        let feedback = self.env.feedback().map_err(exception)?;
        Ok(self.lineup.get().0.learners.iter().map(|&seat| feedback[seat].into()).collect())
    }
}

#[pymethods]
impl Episode {
    #[new]
    fn new(lineup: Py<Lineup>, seed: i64) -> Episode {
        let env = Env::start(&lineup.get().0, seed, true);
        Episode { lineup, env, camera: Camera::new(usize::MAX) }
    }

    #[getter]
    fn seed(&self) -> i64 {
        self.state().seed()
    }

    #[getter]
    fn tick(&self) -> u32 {
        self.state().tick()
    }

    #[getter]
    fn hash(&self) -> u64 {
        self.state().hash()
    }

    #[getter]
    fn is_finished(&self) -> bool {
        self.state().is_finished()
    }

    fn results(&self) -> String {
        self.state().results()
    }

    fn view(&self, index: u64) -> PyResult<String> {
        Ok(self.state().view(seat(index)?))
    }

    fn owes(&self, index: u64) -> PyResult<bool> {
        Ok(self.env.episode.owes(seat(index)?))
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let lineup = &self.lineup.get().0;
        let out = PyArray2::zeros(py, [lineup.learners.len(), lineup.feature_count], false);
        self.env.observe(lineup, out.readwrite().as_slice_mut()?);
        Ok(out)
    }

    /// Takes an action for each learner.
    fn step(&mut self, py: Python, actions: Vec<Vec<i64>>) -> PyResult<Vec<Feedback>> {
        let lineup = &self.lineup.get().0;
        let mut choices = Vec::new();
        for (seat, action) in lineup.learners.iter().zip(&actions) {
            let action = checked(&lineup.heads, action);
            choices.extend(action.map_err(|why| invalid(format!("seat {seat}: {why}")))?);
        }
        py.detach(|| self.env.step(lineup, &choices));
        self.feedback()
    }

    /// The system and user messages that a hosted model would be sent now.
    fn messages(&self, index: u64, guidance: &str) -> PyResult<(String, String)> {
        let messages = self.env.messages(seat(index)?, guidance);
        Ok((messages.system, messages.user))
    }

    /// Reads a model's text as the seat's order, and says as JSON what became of it.
    fn reply(&mut self, index: u64, text: &str, may_retry: bool) -> PyResult<String> {
        let outcome = match self.env.reply(seat(index)?, text, may_retry) {
            ReplyOutcome::Accepted(it) => json!({ "order": it.order, "repairs": it.repairs }),
            ReplyOutcome::Unusable { why, fell_back } => {
                json!({ "error": why, "fallback": fell_back })
            }
        };
        Ok(outcome.to_string())
    }

    /// Plays on, unless a seat still owes a reply.
    fn advance(&mut self, py: Python) -> PyResult<Vec<Feedback>> {
        py.detach(|| self.env.settle(&self.lineup.get().0));
        self.feedback()
    }

    fn render<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let picture =
            self.camera.shoot(self.env.episode.state()).map_err(PyRuntimeError::new_err)?;
        PyArray1::from_slice(py, &picture.rgb).reshape([picture.height, picture.width, 3])
    }

    fn save_replay(&self, path: PathBuf, force: bool) -> PyResult<()> {
        let finished = self.env.episode.replay().filter(|_| self.state().is_finished());
        let unfinished = || PyRuntimeError::new_err("play the episode to its end before saving it");
        replay::save(&path, finished.ok_or_else(unfinished)?, force)
    }
}
