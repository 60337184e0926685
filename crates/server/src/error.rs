//! Why hosting stopped.

use cogcade_seats::RunError;

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// A variable, the config or the replay to load is unusable.
    #[error("{0}")]
    BadInput(String),
    /// A port could not be opened, or an artifact could not be written.
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Run(#[from] RunError),
}
