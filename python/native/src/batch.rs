//! Many episodes, stepped together into the caller's arrays.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use cogcade_engine::BySeat;
use cogcade_learning::{Env, Feedback};
use numpy::{PyReadonlyArray3, PyReadwriteArray1, PyReadwriteArray2, PyReadwriteArray3};
use pyo3::exceptions::{PyIndexError, PyRuntimeError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::{exception, invalid};
use crate::game::checked;
use crate::lineup::Lineup;
use crate::replay;

/// Threads take environments this many at a time.
const SHARE: usize = 16;
const SIGNAL_PERIOD: Duration = Duration::from_millis(50);

#[pyclass]
pub struct Batch {
    lineup: Py<Lineup>,
    size: usize,
    records: bool,
    /// The threads that help the caller's.
    helpers: Option<ThreadPool>,
    /// Empty before a reset, and after a reset or a step that was cut short.
    slots: Vec<Slot>,
    choices: Vec<u32>,
}

struct Slot {
    env: Env,
    seed: i64,
    feedback: BySeat<Feedback>,
    /// The replay of the latest episode to finish.
    replay: Option<Vec<u8>>,
}

/// The attributes of a `VectorEnv` that a step fills in.
#[derive(FromPyObject)]
struct Arrays<'py> {
    observations: PyReadwriteArray3<'py, f32>,
    final_observations: PyReadwriteArray3<'py, f32>,
    rewards: PyReadwriteArray2<'py, f64>,
    scores: PyReadwriteArray2<'py, f64>,
    terminated: PyReadwriteArray2<'py, bool>,
    truncated: PyReadwriteArray2<'py, bool>,
    active: PyReadwriteArray2<'py, bool>,
    seeds: PyReadwriteArray1<'py, i64>,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(lineup: Py<Lineup>, size: usize, threads: usize, records: bool) -> PyResult<Batch> {
        let helpers = threads.min(size.div_ceil(SHARE)).saturating_sub(1);
        let helpers = (helpers > 0).then(|| ThreadPoolBuilder::new().num_threads(helpers).build());
        let helpers = helpers.transpose().map_err(|it| PyRuntimeError::new_err(it.to_string()))?;
        Ok(Batch { lineup, size, records, helpers, slots: Vec::new(), choices: Vec::new() })
    }

    fn reset(&mut self, py: Python, seed: i64, mut arrays: Arrays) -> PyResult<()> {
        let lineup = &self.lineup.get().0;
        let observations = arrays.observations.as_slice_mut()?;
        self.slots.clear();
        self.slots = py.detach(|| {
            let (mut slots, mut signals) = (Vec::with_capacity(self.size), Signals::new());
            for (index, out) in observations.chunks_mut(self.floats_per_slot()).enumerate() {
                let seed = seed.wrapping_add(index as i64);
                let env = Env::start(lineup, seed, self.records);
                env.observe(lineup, out);
                let feedback = BySeat([Feedback { active: true, ..Feedback::default() }; _]);
                slots.push(Slot { env, seed, feedback, replay: None });
                signals.check()?;
            }
            PyResult::Ok(slots)
        })?;
        self.report(&mut arrays)
    }

    fn step(
        &mut self,
        py: Python,
        actions: PyReadonlyArray3<i64>,
        mut arrays: Arrays,
    ) -> PyResult<()> {
        if self.slots.is_empty() {
            return Err(PyRuntimeError::new_err("call reset() before step()"));
        }
        self.read_actions(actions.as_slice()?)?;
        let observations = arrays.observations.as_slice_mut()?;
        let finals = arrays.final_observations.as_slice_mut()?;
        py.detach(|| self.step_all(observations, finals)).inspect_err(|_| self.slots.clear())?;
        self.report(&mut arrays)
    }

    fn save_replay(&self, index: usize, path: PathBuf, force: bool) -> PyResult<()> {
        if index >= self.size {
            return Err(PyIndexError::new_err(format!("there is no environment {index}")));
        }
        let replay = self.slots.get(index).and_then(|slot| slot.replay.as_deref());
        let why = if self.records { "no episode has finished there" } else { "pass record=True" };
        let missing = || PyRuntimeError::new_err(format!("no replay for {index}: {why}"));
        replay::save(&path, replay.ok_or_else(missing)?, force)
    }
}

impl Batch {
    fn floats_per_slot(&self) -> usize {
        self.lineup.get().0.learners.len() * self.lineup.get().0.feature_count
    }

    /// Checks every action before any is played, so that a refused step changes nothing.
    fn read_actions(&mut self, actions: &[i64]) -> PyResult<()> {
        let cogcade_learning::Lineup { heads, learners, .. } = &self.lineup.get().0;
        let limits: Vec<_> = heads.iter().map(|head| u64::from(head.choices)).collect();
        let limits = limits.repeat(learners.len());
        let fits = |row: &[i64]| {
            row.iter()
                .zip(&limits)
                .fold(true, |all, (it, limit)| all & (it.cast_unsigned() < *limit))
        };
        if let Some(index) = actions.chunks(limits.len()).position(|row| !fits(row)) {
            let row = actions[index * limits.len()..].chunks(heads.len());
            for (seat, action) in learners.iter().zip(row) {
                checked(heads, action)
                    .map_err(|why| invalid(format!("environment {index}, seat {seat}: {why}")))?;
            }
        }
        self.choices.clear();
        self.choices.extend(actions.iter().map(|&choice| choice as u32));
        Ok(())
    }

    fn step_all(&mut self, observations: &mut [f32], finals: &mut [f32]) -> PyResult<()> {
        let (lineup, floats) = (&self.lineup.get().0, self.floats_per_slot());
        let choices = lineup.learners.len() * lineup.heads.len();
        let (stride, records) = (self.size as i64, self.records);
        let inputs = self.slots.chunks_mut(SHARE).zip(self.choices.chunks(SHARE * choices));
        let outputs =
            observations.chunks_mut(SHARE * floats).zip(finals.chunks_mut(SHARE * floats));
        // The first error takes the place of the work that is left, which stops every thread.
        let queue = Mutex::new(Ok(inputs.zip(outputs)));
        let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || lock().as_mut().ok()?.next();
        let serve = |mut signals: Option<Signals>| {
            let mut work = || {
                while let Some(((slots, actions), (observations, finals))) = next() {
                    let outputs = observations.chunks_mut(floats).zip(finals.chunks_mut(floats));
                    for ((slot, action), (observation, last)) in
                        slots.iter_mut().zip(actions.chunks(choices)).zip(outputs)
                    {
                        slot.env.step(lineup, action);
                        slot.feedback = slot.env.feedback().map_err(exception)?;
                        if slot.env.episode.state().is_finished() {
                            slot.env.observe(lineup, last);
                            slot.restart(lineup, stride, records);
                        }
                        slot.env.observe(lineup, observation);
                    }
                    signals.as_mut().map_or(Ok(()), Signals::check)?;
                }
                PyResult::Ok(())
            };
            if let Err(error) = work() {
                *lock() = Err(error);
            }
        };
        match &self.helpers {
            None => serve(Some(Signals::new())),
            Some(helpers) => helpers.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, _| serve(None));
                serve(Some(Signals::new()));
            }),
        }
        queue.into_inner().unwrap_or_else(PoisonError::into_inner).map(drop)
    }

    fn report(&self, arrays: &mut Arrays) -> PyResult<()> {
        let (rewards, scores) = (arrays.rewards.as_slice_mut()?, arrays.scores.as_slice_mut()?);
        let terminated = arrays.terminated.as_slice_mut()?;
        let truncated = arrays.truncated.as_slice_mut()?;
        let (active, seeds) = (arrays.active.as_slice_mut()?, arrays.seeds.as_slice_mut()?);
        let learners = &self.lineup.get().0.learners;
        for (index, slot) in self.slots.iter().enumerate() {
            seeds[index] = slot.seed;
            for (at, &seat) in (index * learners.len()..).zip(learners) {
                let it = slot.feedback[seat];
                (rewards[at], scores[at], active[at]) = (it.reward, it.score, it.active);
                (terminated[at], truncated[at]) = (it.terminated, it.truncated);
            }
        }
        Ok(())
    }
}

impl Slot {
    #[cold]
    fn restart(&mut self, lineup: &cogcade_learning::Lineup, stride: i64, records: bool) {
        self.replay = self.env.episode.replay().map(<[u8]>::to_vec);
        self.seed = self.seed.wrapping_add(stride);
        self.env = Env::start(lineup, self.seed, records);
        self.feedback.iter_mut().for_each(|(_, it)| it.active = true);
    }
}

/// Lets Ctrl-C through now and then, on a thread that has let go of the interpreter.
struct Signals {
    checked: Instant,
}

impl Signals {
    fn new() -> Signals {
        Signals { checked: Instant::now() }
    }

    fn check(&mut self) -> PyResult<()> {
        if self.checked.elapsed() < SIGNAL_PERIOD {
            return Ok(());
        }
        self.checked = Instant::now();
        Python::attach(|py| py.check_signals())
    }
}
