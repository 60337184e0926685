//! Errors as Python's exceptions.

use cogcade_io::draft::WriteError;
use cogcade_lab::Error;
use cogcade_seats::RunError;
use pyo3::exceptions::{PyFileExistsError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, Python};

pyo3::create_exception!(
    cogcade._native,
    BudgetSpent,
    PyRuntimeError,
    "The model calls are used up."
);

pub fn invalid(why: impl ToString) -> PyErr {
    PyValueError::new_err(why.to_string())
}

pub fn exception(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::BadInput(why) | Error::Run(RunError::BadInput(why)) => invalid(why),
        Error::Run(RunError::Foreign(foreign)) => match foreign.0.downcast_ref::<PyErr>() {
            Some(raised) => Python::attach(|py| raised.clone_ref(py)),
            None => PyRuntimeError::new_err(foreign.0.to_string()),
        },
        Error::Write(error @ WriteError::Exists(_)) => {
            PyFileExistsError::new_err(format!("{error}; pass force=True to replace it"))
        }
        Error::Write(error) => PyOSError::new_err(error.to_string()),
        error @ Error::Run(RunError::BudgetSpent(_)) => BudgetSpent::new_err(error.to_string()),
        error => PyRuntimeError::new_err(error.to_string()),
    }
}
