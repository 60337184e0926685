//! Python's policies, and the exceptions that they raise.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cogcade_engine::Setup;
use cogcade_learning::{Batched, Control, Player, Request, Steering};
use cogcade_seats::{AskError, Foreign, Policy, Question, RunError};
use jiter::PythonParse;
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::errors::invalid;
use crate::game::read_layout;

pub const SIGNAL_PERIOD: Duration = Duration::from_millis(50);

/// The first exception that a policy or a signal's handler raised, in a run that it ends.
pub type FirstRaised = Arc<OnceLock<PyErr>>;

/// Runs Python code, unless some has already failed in this run.
fn call<T>(
    run: Option<&FirstRaised>,
    code: impl FnOnce(Python) -> PyResult<T>,
) -> Result<T, RunError> {
    if run.is_some_and(|first| first.get().is_some()) {
        return Err(RunError::BrokenPolicy("a policy raised an exception".into()));
    }
    Python::attach(|py| {
        code(py).map_err(|error| {
            run.inspect(|first| _ = first.set(error.clone_ref(py)));
            RunError::Foreign(Foreign(Arc::new(error)))
        })
    })
}

/// Lets Ctrl-C through now and then, on a thread that has let go of the interpreter.
pub fn signals() -> impl FnMut() -> Result<(), RunError> {
    let mut checked = Instant::now();
    move || {
        if checked.elapsed() < SIGNAL_PERIOD {
            return Ok(());
        }
        checked = Instant::now();
        call(None, |py| py.check_signals())
    }
}

/// The attributes that say how an environment's agents, or a batched policy, steer.
#[derive(FromPyObject)]
pub struct SteeringArgument {
    control: String,
    frame_skip: u32,
    layout: i64,
}

impl SteeringArgument {
    pub fn steering(&self, setup: &dyn Setup) -> PyResult<Steering> {
        let control = match self.control.as_str() {
            "raw" => Control::Raw { frame_skip: self.frame_skip },
            "text" => Control::Text,
            _ => Control::Orders,
        };
        Steering::new(setup, control, read_layout(self.layout)?).map_err(invalid)
    }
}

#[derive(FromPyObject)]
pub enum PolicyArgument {
    Named(String),
    /// A label, and a function from a view to the text of a reply.
    Function(String, Py<PyAny>),
    /// A label, a function from features and masks to actions, and whether it takes masks.
    Batched(String, Py<PyAny>, bool, SteeringArgument),
}

impl PolicyArgument {
    pub fn player(self, setup: &dyn Setup, run: Option<&FirstRaised>) -> PyResult<Player> {
        let run = run.cloned();
        let policy = match self {
            PolicyArgument::Named(name) => {
                Policy::parse(setup.game().info(), &name).map_err(invalid)?
            }
            PolicyArgument::Function(label, function) => {
                let decide = move |question: &Question| {
                    call(run.as_ref(), |py| ask(function.bind(py), question.view))
                        .map_err(AskError::Fatal)
                };
                Policy::Function { label, decide: Arc::new(decide) }
            }
            PolicyArgument::Batched(label, function, takes_masks, steering) => {
                let steering = steering.steering(setup)?;
                let heads = steering.heads.len();
                let act =
                    move |request| call(run.as_ref(), |py| act(function.bind(py), request, heads));
                let batched = Batched { label, steering, takes_masks, act: Box::new(act) };
                return Ok(Player::Batched(Arc::new(batched)));
            }
        };
        Ok(Player::Policy(Arc::new(policy)))
    }
}

/// `jiter` reuses the strings of a view's keys, which makes it far quicker than Python's own parser.
fn ask(function: &Bound<PyAny>, view: &str) -> PyResult<String> {
    let parsed = PythonParse::default().python_parse(function.py(), view.as_bytes());
    function.call1((parsed.expect("a view is JSON"),))?.extract()
}

fn act(function: &Bound<PyAny>, request: Request, heads: usize) -> PyResult<Vec<i64>> {
    let (py, Request { rows, features, masks }) = (function.py(), request);
    let shape = |len: usize| [rows, len / rows];
    let (features_shape, masks) = (shape(features.len()), masks.map(|it| (shape(it.len()), it)));
    let features = PyArray1::from_vec(py, features).reshape(features_shape)?;
    let masks = masks.map(|(shape, it)| PyArray1::from_vec(py, it).reshape(shape)).transpose()?;
    let actions = function.call1((features, masks, heads))?;
    Ok(actions.extract::<PyReadonlyArray2<i64>>()?.as_slice()?.to_vec())
}
