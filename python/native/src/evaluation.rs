//! Evaluation: a plan that plays any seed anywhere, and the driver that counts them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use cogcade_engine::{Info, to_json};
use cogcade_lab::{Company, Seeds};
use cogcade_seats::{AskError, ModelOptions, Policy, Question, RunError, Runner};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::game::Game;
use crate::invalid;

/// The first exception that a Python policy raised. It abandons the evaluation.
type Raised = Arc<Mutex<Option<PyErr>>>;

#[derive(FromPyObject)]
enum Entered {
    Named(String),
    /// A label, and a function from a view's JSON to the text of a reply.
    Function(String, Py<PyAny>),
}

impl Entered {
    fn policy(self, info: &Info, raised: &Raised) -> PyResult<Policy> {
        let (label, function) = match self {
            Entered::Named(name) => return Policy::parse(info, &name).map_err(invalid),
            Entered::Function(label, function) => (label, function),
        };
        let raised = raised.clone();
        let decide = move |question: &Question| {
            let reply = Python::attach(|py| function.call1(py, (question.view,))?.extract(py));
            reply.map_err(|error| {
                raised.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
                AskError::Fatal(RunError::BrokenPolicy("a policy raised an exception".into()))
            })
        };
        Ok(Policy::Function { label, decide: Arc::new(decide) })
    }
}

#[pyclass(frozen)]
pub struct Plan {
    plan: Arc<cogcade_lab::Plan>,
    raised: Raised,
}

#[pymethods]
impl Plan {
    #[new]
    fn new(game: &Game, policies: Vec<Entered>, schedule: &str, field: Entered) -> PyResult<Plan> {
        let (info, raised) = (game.setup.game().info(), Raised::default());
        let policies = policies.into_iter().map(|it| it.policy(info, &raised));
        let (policies, field) =
            (policies.collect::<PyResult<Vec<_>>>()?, field.policy(info, &raised)?);
        let runner =
            Runner::new(&*game.setup, policies.iter().chain([&field]), &ModelOptions::default())
                .map_err(|error| error.to_string());
        let company = match schedule {
            "field" => Company::Field(field),
            "team" => Company::Team,
            "league" => Company::League,
            _ => {
                return Err(invalid(format!(
                    "schedule is field, team or league, not {schedule:?}"
                )));
            }
        };
        let plan = runner.and_then(|runner| {
            cogcade_lab::Plan::new(game.setup.clone(), game.variant, policies, company, runner)
        });
        Ok(Plan { plan: Arc::new(plan.map_err(invalid)?), raised })
    }

    #[getter]
    fn default_threads(&self) -> usize {
        self.plan.default_threads()
    }

    #[getter]
    fn identity(&self) -> String {
        to_json(self.plan.identity())
    }

    /// Refuses a plan that differs from the one that was made on another machine.
    fn expect(&self, identity: &str) -> PyResult<()> {
        let expected = serde_json::from_str(identity).map_err(invalid)?;
        self.plan.identity().change_from(&expected).map_or(Ok(()), |change| {
            Err(PyRuntimeError::new_err(format!(
                "a worker would play another evaluation: {change}"
            )))
        })
    }

    /// The findings of one seed, as JSON.
    fn play_seed(&self, py: Python, seed: i64, record: bool) -> PyResult<String> {
        py.detach(|| self.plan.play_seed(seed, record).map(|it| to_json(&it))).map_err(|why| {
            let raised = self.raised.lock().unwrap_or_else(PoisonError::into_inner);
            raised.as_ref().map_or_else(|| PyRuntimeError::new_err(why), |it| it.clone_ref(py))
        })
    }
}

/// It is spent once it has finished.
#[pyclass]
pub struct Driver(Option<cogcade_lab::Evaluation>);

fn spent() -> PyErr {
    PyRuntimeError::new_err("the evaluation has finished")
}

#[pymethods]
impl Driver {
    #[new]
    fn new(
        plan: &Plan,
        seeds: (i64, i64),
        until_decided: bool,
        out: Option<PathBuf>,
    ) -> PyResult<Driver> {
        let seeds = Seeds::new(seeds.0, seeds.1).map_err(invalid)?;
        let opened =
            cogcade_lab::Evaluation::open(plan.plan.clone(), seeds, until_decided, out.as_deref());
        Ok(Driver(Some(opened.map_err(invalid)?)))
    }

    fn pending(&self) -> PyResult<Vec<i64>> {
        Ok(self.0.as_ref().ok_or_else(spent)?.pending().to_vec())
    }

    /// Counts the next pending seed, and says whether that is enough.
    fn accept(&mut self, findings: &str) -> PyResult<bool> {
        let evaluation = self.0.as_mut().ok_or_else(spent)?;
        let findings = serde_json::from_str(findings).map_err(invalid)?;
        evaluation.accept(findings).map_err(PyRuntimeError::new_err)?;
        Ok(evaluation.is_done())
    }

    /// The summary as JSON, its conclusion in words, and a warning if it means nothing.
    fn finish(&mut self, py: Python) -> PyResult<(String, String, Option<String>)> {
        let evaluation = self.0.take().ok_or_else(spent)?;
        let summary = py.detach(|| evaluation.finish()).map_err(PyRuntimeError::new_err)?;
        let lines = summary.comparisons.iter().map(|it| it.conclusion() + " " + &it.grounds());
        Ok((to_json(&summary), lines.collect::<Vec<_>>().join("\n"), summary.check().err()))
    }

    /// Stops the episodes and lets go of the folder, even if a traceback still holds this driver.
    fn close(&mut self, py: Python) {
        self.0 = None;
        py.detach(cogcade_seats::wait_for_programs);
    }
}
