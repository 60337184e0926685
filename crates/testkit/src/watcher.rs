//! A viewer of a replay, and what it sees.

use cogcade_engine::broadcast::Viewer;
use cogcade_engine::{AnyGame, Value};
use cogcade_sprite::{MAX_PART_BYTES, Screen};

use crate::parse;

pub struct Watcher {
    pub viewer: Viewer,
    pub screen: Screen,
}

impl Watcher {
    pub fn of(game: AnyGame, replay: &[u8]) -> Watcher {
        Watcher { viewer: Viewer::new(game.open(replay).unwrap()), screen: Screen::default() }
    }

    /// The chrome of the frame that follows a command.
    pub fn after(&mut self, command: &str) -> Value {
        self.viewer.command(command);
        for part in self.viewer.frame().into_parts() {
            assert!(part.len() <= MAX_PART_BYTES);
            self.screen.apply(&part).unwrap();
        }
        parse(self.screen.chrome().unwrap())
    }
}
