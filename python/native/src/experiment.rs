//! Policies and their schedule, from which any seed can be played anywhere.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use cogcade_engine::{Info, to_json};
use cogcade_lab::{Entry, Error, Seating};
use cogcade_seats::{
    AskError, Conditions, ModelOptions, Policy, Question, RunError, parse_dollars,
};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::{exception, invalid};
use crate::game::Game;

const SIGNAL_PERIOD: Duration = Duration::from_millis(50);

/// The first exception that a Python policy or a signal's handler raised. It ends the run.
type Raised = Arc<OnceLock<PyErr>>;

#[derive(FromPyObject)]
enum PolicyArgument {
    Named(String),
    /// A label, and a function from a view's JSON to the text of a reply.
    Function(String, Py<PyAny>),
}

impl PolicyArgument {
    fn entry(self, info: &Info, raised: &Raised) -> PyResult<Entry> {
        let (label, function) = match self {
            PolicyArgument::Named(name) => return Entry::parse(info, &name).map_err(invalid),
            PolicyArgument::Function(label, function) => (label, function),
        };
        let raised = raised.clone();
        let decide = move |question: &Question| {
            let stopped =
                || AskError::Fatal(RunError::BrokenPolicy("a policy raised an exception".into()));
            if raised.get().is_some() {
                return Err(stopped());
            }
            let reply = Python::attach(|py| function.call1(py, (question.view,))?.extract(py));
            reply.map_err(|error| {
                raised.get_or_init(|| error);
                stopped()
            })
        };
        Ok(Policy::Function { label, decide: Arc::new(decide) }.into())
    }
}

#[derive(FromPyObject)]
enum CacheArgument {
    Usual(bool),
    Folder(PathBuf),
}

/// The attributes of a recipe that concern how seats are asked.
#[derive(FromPyObject)]
struct Models {
    cache: CacheArgument,
    rate: Option<u32>,
    max_calls: Option<u64>,
    effort: Option<String>,
    /// Each as `--price` takes it.
    prices: Vec<String>,
    max_cost: Option<f64>,
    strict: bool,
    briefing: Option<PathBuf>,
}

impl Models {
    fn options(self) -> PyResult<ModelOptions> {
        let prices = self.prices.iter().map(|price| price.parse());
        let most_dollars = self.max_cost.map(|dollars| parse_dollars(&dollars.to_string()));
        Ok(ModelOptions {
            cache: match self.cache {
                CacheArgument::Usual(is_used) => ModelOptions::default_cache().filter(|_| is_used),
                CacheArgument::Folder(folder) => Some(folder),
            },
            calls_per_minute: self.rate,
            most_calls: self.max_calls,
            prices: prices.collect::<Result<_, _>>().map_err(invalid)?,
            most_dollars: most_dollars.transpose().map_err(invalid)?,
            effort: self.effort.map(|it| it.parse()).transpose().map_err(invalid)?,
        })
    }
}

#[pyclass(frozen)]
pub struct Experiment {
    pub inner: Arc<cogcade_lab::Experiment>,
    raised: Raised,
}

#[pymethods]
impl Experiment {
    #[new]
    fn new(
        py: Python,
        game: &Game,
        policies: Vec<PolicyArgument>,
        schedule: &str,
        field: Vec<PolicyArgument>,
        models: Models,
    ) -> PyResult<Experiment> {
        let (info, raised) = (game.setup.game().info(), Raised::default());
        let enter = |policies: Vec<PolicyArgument>| -> PyResult<_> {
            policies.into_iter().map(|it| it.entry(info, &raised)).collect()
        };
        let conditions =
            Conditions::read(models.strict, models.briefing.as_deref()).map_err(invalid)?;
        let (policies, models) = (enter(policies)?, models.options()?);
        let seating = match schedule {
            "field" => Seating::Field(enter(field)?),
            "team" => Seating::Team,
            "league" => Seating::League,
            _ => {
                return Err(invalid(format!(
                    "schedule is field, team or league, not {schedule:?}"
                )));
            }
        };
        let (setup, variant) = (game.setup.clone(), game.variant);
        let made =
            py.detach(|| cogcade_lab::Experiment::new(setup, variant, policies, seating, &models));
        Ok(Experiment { inner: Arc::new(made.map_err(exception)?.under(conditions)), raised })
    }

    #[getter]
    fn identity(&self) -> String {
        to_json(self.inner.identity())
    }

    #[getter]
    fn calls(&self) -> u64 {
        self.inner.calls()
    }

    /// Refuses an experiment that differs from the one that was made on another machine.
    fn expect(&self, identity: &str) -> PyResult<()> {
        let expected = serde_json::from_str(identity).map_err(invalid)?;
        self.inner.identity().change_from(&expected).map_or(Ok(()), |change| {
            Err(PyRuntimeError::new_err(format!(
                "a worker would play another evaluation: {change}"
            )))
        })
    }

    /// The results of one seed, as JSON.
    fn play_seed(&self, py: Python, seed: i64, record: bool, one_seat: bool) -> PyResult<String> {
        let played = py.detach(|| self.inner.play_seed(seed, record, one_seat));
        self.or_raise(py, played.map(|it| to_json(&it)).map_err(Error::from))
    }
}

impl Experiment {
    /// A policy's own exception, or Ctrl-C, takes the place of the error that it led to.
    pub fn or_raise<T>(&self, py: Python, outcome: Result<T, Error>) -> PyResult<T> {
        match self.raised.get() {
            Some(raised) => Err(raised.clone_ref(py)),
            None => outcome.map_err(exception),
        }
    }

    /// Runs Python's signal handlers, and interrupts the experiment if one raises.
    pub fn check_signals(&self) -> bool {
        let Err(error) = Python::attach(|py| py.check_signals()) else { return false };
        self.raised.get_or_init(|| error);
        self.inner.interrupt();
        true
    }

    /// Does work on another thread, since only this one can see Ctrl-C. Call it detached.
    pub fn interruptibly<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let (sender, outcome) = mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(move || sender.send(work()).is_ok());
            loop {
                match outcome.recv_timeout(SIGNAL_PERIOD) {
                    Err(RecvTimeoutError::Timeout) => _ = self.check_signals(),
                    done => return done.expect("the work does not panic"),
                }
            }
        })
    }
}
