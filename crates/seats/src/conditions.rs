//! The ways in which a local run can be made to resemble a league.

use std::path::Path;

use cogcade_engine::{Seat, State};
use cogcade_io::file;

/// The default is how our own server plays.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conditions {
    /// A seat has one attempt a turn, nothing is repaired, and a turn with no order ends the episode.
    pub strict: bool,
    /// The rules text, in place of the game's own.
    pub briefing: Option<String>,
}

impl Conditions {
    pub fn read(strict: bool, briefing: Option<&Path>) -> Result<Conditions, String> {
        let read = |path: &Path| match file::read_text(path)?.replace("\r\n", "\n").trim() {
            "" => Err(format!("the briefing in {} is empty", path.display())),
            text => Ok(text.to_owned()),
        };
        Ok(Conditions { strict, briefing: briefing.map(read).transpose()? })
    }

    pub fn briefing_for(&self, state: &dyn State, seat: Seat) -> String {
        self.briefing.clone().unwrap_or_else(|| state.briefing(seat))
    }
}
