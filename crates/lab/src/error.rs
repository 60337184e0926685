//! Why the lab could not do what it was asked.

use cogcade_io::draft::WriteError;
use cogcade_seats::RunError;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The call was wrong, or its input unusable.
    #[error("{0}")]
    BadInput(String),
    /// The work was begun, but has nothing to show.
    #[error("{0}")]
    NoResult(String),
    #[error(transparent)]
    Write(#[from] WriteError),
    /// An episode could not be finished.
    #[error(transparent)]
    Run(#[from] RunError),
}
