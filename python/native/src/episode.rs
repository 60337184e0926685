//! One recorded episode, steered by actions or by text.

use std::path::PathBuf;

use cogcade_engine::{BySeat, Cause, Seat, State};
use cogcade_film::Camera;
use cogcade_seats::prompt;
use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde_json::json;

use crate::game::checked;
use crate::lineup::{Feedback, Lineup, Run};
use crate::{invalid, replay};

#[pyclass]
pub struct Episode {
    lineup: Py<Lineup>,
    run: Run,
    /// Why a seat's first reply of this turn could not be used.
    complaints: BySeat<Option<String>>,
    camera: Camera,
}

fn seat(index: u64) -> PyResult<Seat> {
    index.try_into().map_err(invalid)
}

impl Episode {
    fn state(&self) -> &dyn State {
        self.run.episode.state()
    }

    fn feedback(&mut self) -> PyResult<Vec<Feedback>> {
        let feedback = self.run.feedback().map_err(PyRuntimeError::new_err)?;
        Ok(self.lineup.get().learners.iter().map(|&seat| feedback[seat]).collect())
    }
}

#[pymethods]
impl Episode {
    #[new]
    fn new(lineup: Py<Lineup>, seed: i64) -> Episode {
        let run = Run::start(lineup.get(), seed, true);
        Episode { lineup, run, complaints: BySeat::default(), camera: Camera::new(usize::MAX) }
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
        Ok(self.run.episode.owes(seat(index)?))
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let lineup = self.lineup.get();
        let out = PyArray2::zeros(py, [lineup.learners.len(), lineup.feature_count], false);
        self.run.observe(lineup, out.readwrite().as_slice_mut()?);
        Ok(out)
    }

    /// Takes an action for each learner.
    fn step(&mut self, py: Python, actions: Vec<Vec<i64>>) -> PyResult<Vec<Feedback>> {
        let lineup = self.lineup.get();
        let mut choices = Vec::new();
        for (seat, action) in lineup.learners.iter().zip(&actions) {
            let action = checked(&lineup.heads, action);
            choices.extend(action.map_err(|why| invalid(format!("seat {seat}: {why}")))?);
        }
        py.detach(|| self.run.step(lineup, &choices));
        self.feedback()
    }

    /// The system and user messages that a hosted model would be sent now.
    fn messages(&self, index: u64, guidance: &str) -> PyResult<(String, String)> {
        let (seat, state) = (seat(index)?, self.state());
        let (briefing, view) = (state.briefing(seat), state.view(seat));
        let complaint = self.complaints[seat].as_deref();
        let messages = prompt::messages(&briefing, &prompt::clean(guidance), &view, complaint);
        Ok((messages.system, messages.user))
    }

    /// Reads a model's text as the seat's order, and says as JSON what became of it.
    fn reply(&mut self, index: u64, text: &str, may_retry: bool) -> PyResult<String> {
        let (seat, episode) = (seat(index)?, &mut self.run.episode);
        let is_retry = self.complaints[seat].take().is_some();
        let why = match episode.submit(seat, text, 0) {
            Ok(it) => return Ok(json!({ "order": it.order, "repairs": it.repairs }).to_string()),
            Err(why) => why,
        };
        episode.note_failure(seat, 1 + u8::from(is_retry), Cause::ParseError, &why);
        let falls_back = is_retry || !may_retry;
        let outcome = json!({ "error": why, "fallback": falls_back });
        if falls_back {
            episode.fall_back(seat);
        } else {
            self.complaints[seat] = Some(why);
        }
        Ok(outcome.to_string())
    }

    /// Plays on, unless a seat still owes a reply.
    fn advance(&mut self, py: Python) -> PyResult<Vec<Feedback>> {
        py.detach(|| self.run.settle(self.lineup.get()));
        self.feedback()
    }

    fn render<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let picture =
            self.camera.shoot(self.run.episode.state()).map_err(PyRuntimeError::new_err)?;
        PyArray1::from_slice(py, &picture.rgb).reshape([picture.height, picture.width, 3])
    }

    fn save_replay(&self, path: PathBuf) -> PyResult<()> {
        let finished = self.run.episode.replay().filter(|_| self.state().is_finished());
        let unfinished = || PyRuntimeError::new_err("play the episode to its end before saving it");
        replay::save(&path, finished.ok_or_else(unfinished)?)
    }
}
