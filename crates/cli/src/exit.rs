//! How a command ends.

use cogcade_engine::text;
use cogcade_io::draft::WriteError;
use cogcade_lab::Error as LabError;
use cogcade_seats::RunError;
use cogcade_server::ServeError;

pub type Outcome<T = ()> = Result<T, Exit>;

#[derive(Debug)]
pub enum Exit {
    /// A check or a run failed.
    Failed(String),
    /// The call was wrong, or its input unusable.
    Unusable(String),
    /// Nothing more needs saying: this is the exit status.
    Quiet(u8),
}

impl From<RunError> for Exit {
    fn from(error: RunError) -> Exit {
        match error {
            RunError::BadInput(why) => Exit::Unusable(why),
            error => Exit::Failed(error.to_string()),
        }
    }
}

impl From<ServeError> for Exit {
    fn from(error: ServeError) -> Exit {
        match error {
            ServeError::BadInput(why) => Exit::Unusable(why),
            ServeError::Failed(why) => Exit::Failed(why),
            ServeError::Run(error) => error.into(),
        }
    }
}

impl From<WriteError> for Exit {
    fn from(error: WriteError) -> Exit {
        match error {
            WriteError::Exists(_) => {
                Exit::Unusable(format!("{error}; choose another --out, or replace it with --force"))
            }
            WriteError::Failed { .. } => Exit::Failed(error.to_string()),
        }
    }
}

impl From<LabError> for Exit {
    fn from(error: LabError) -> Exit {
        match error {
            LabError::BadInput(why) => Exit::Unusable(why),
            LabError::NoResult(why) => Exit::Failed(why),
            LabError::Write(error) => error.into(),
            LabError::Run(error) => error.into(),
        }
    }
}

impl Exit {
    /// For a run that finished only some of its episodes.
    pub fn stopped_early(error: LabError, were_kept: bool) -> Exit {
        let LabError::Run(error) = error else { return error.into() };
        let may_pass = !matches!(error, RunError::GameFault { .. } | RunError::Unscored { .. });
        let advice = if were_kept && may_pass { "; the same command resumes" } else { "" };
        let why =
            if error == RunError::Interrupted { "interrupted".into() } else { error.to_string() };
        Exit::Failed(format!("stopped early: {why}{advice}"))
    }
}

pub const FAILED: u8 = 1;
pub const UNUSABLE: u8 = 2;

pub fn report(outcome: Outcome) -> u8 {
    let (why, status) = match outcome {
        Ok(()) => return 0,
        Err(Exit::Quiet(status)) => return status,
        Err(Exit::Failed(why)) => (why, FAILED),
        Err(Exit::Unusable(why)) => (why, UNUSABLE),
    };
    complain(&why);
    status
}

/// Writes an error as one line.
pub fn complain(why: &str) {
    eprintln!("cogcade: {}", text::printable(why).replace('\n', " "));
}
