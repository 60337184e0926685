//! What `improve` needs besides evaluations: reviews, and a model to write with.

use std::path::PathBuf;

use cogcade_engine::{Seat, to_json};
use cogcade_lab::parallel::available_threads;
use cogcade_lab::review::{Reviewer, USUAL_EFFORT};
use cogcade_seats::prompt::Messages;
use cogcade_seats::{ModelOptions, Policy, Runner};
use pyo3::prelude::*;

use crate::errors::{exception, invalid};
use crate::game::Game;

const WRITERS_ROLE: &str = "You coach the players of a game.";

#[pyfunction]
pub fn review(
    py: Python,
    path: PathBuf,
    seat: u8,
    expert: Option<&str>,
    effort: Option<u64>,
) -> PyResult<String> {
    let seat: Seat = seat.to_string().parse().map_err(invalid)?;
    py.detach(|| {
        let (game, playback) = crate::replay::open(&path)?;
        let (effort, threads) = (effort.unwrap_or(USUAL_EFFORT), available_threads());
        let review = Reviewer { seat, expert, effort, threads }.review(game, &*playback, &|_| {});
        Ok(to_json(&review.map_err(exception)?.json(&path.to_string_lossy())))
    })
}

/// The answer of the model that a prompt in this game would be sent to.
#[pyfunction]
pub fn ask_model(
    py: Python,
    game: &Game,
    model: Option<String>,
    request: String,
) -> PyResult<String> {
    let policy = Policy::Prompt { label: String::new(), text: String::new(), model };
    let messages = Messages { system: WRITERS_ROLE.into(), user: request };
    let ask =
        || Runner::new(&*game.setup, [&policy], &ModelOptions::default())?.ask(&policy, &messages);
    py.detach(ask).map(|reply| reply.text).map_err(exception)
}
