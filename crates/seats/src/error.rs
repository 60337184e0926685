//! Why an attempt at an order failed, and why a run cannot go on.

use std::sync::Arc;
use std::time::Duration;

use cogcade_engine::Cause;
use serde::{Deserialize, Serialize};

/// An episode that ends in one of these says nothing about its policies, and must not be counted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum RunError {
    /// A policy or a setting cannot be used.
    #[error("{0}")]
    BadInput(String),
    #[error("the budget of {0} model calls is spent")]
    BudgetSpent(u64),
    #[error("another call could take the cost past the limit of {0}")]
    CostLimit(String),
    /// The provider's trouble outlasted our patience.
    #[error("{0}")]
    ProviderDown(String),
    /// The provider refuses the key, the model or the request, or the account is empty.
    #[error("{0}")]
    ProviderRefused(String),
    #[error("stopped before the episode's end")]
    Interrupted,
    #[error("the episode with seed {seed} broke down: {detail}")]
    GameFault { seed: i64, detail: String },
    /// Under strict conditions, a seat gave no order that a league would take.
    #[error("the episode with seed {seed} ended unscored: {detail}")]
    Unscored { seed: i64, detail: String },
    /// A program could not be started, or a function failed.
    #[error("{0}")]
    BrokenPolicy(String),
    #[error("{}", .0.0)]
    #[serde(skip)]
    Foreign(Foreign),
}

/// An error of the caller's own, such as a Python exception, on its way back to the caller.
#[derive(Clone, Debug)]
pub struct Foreign(pub Arc<dyn std::error::Error + Send + Sync>);

impl PartialEq for Foreign {
    fn eq(&self, other: &Foreign) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Foreign {}

/// Why a commander gave no reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AskError {
    /// It counts against the seat, and the episode goes on.
    Failed(FailedAttempt),
    Fatal(RunError),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FailedAttempt {
    pub cause: Cause,
    /// It goes into replays and logs, so it never holds a prompt or a key.
    pub detail: String,
    pub retry: Retry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    /// Worth one more attempt, after this long.
    After(Duration),
    NotThisTurn,
}

impl Retry {
    pub const NOW: Retry = Retry::After(Duration::ZERO);
}

impl FailedAttempt {
    pub fn new(cause: Cause, detail: impl Into<String>, retry: Retry) -> FailedAttempt {
        FailedAttempt { cause, detail: detail.into(), retry }
    }

    pub(crate) fn timeout(limit: Duration, retry: Retry) -> FailedAttempt {
        let detail = format!("no answer within {} ms", limit.as_millis());
        FailedAttempt::new(Cause::Timeout, detail, retry)
    }
}

impl AskError {
    pub fn failed(cause: Cause, detail: impl Into<String>, retry: Retry) -> AskError {
        FailedAttempt::new(cause, detail, retry).into()
    }
}

impl From<FailedAttempt> for AskError {
    fn from(failed: FailedAttempt) -> AskError {
        AskError::Failed(failed)
    }
}

impl From<RunError> for AskError {
    fn from(error: RunError) -> AskError {
        AskError::Fatal(error)
    }
}
