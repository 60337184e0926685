//! What the games' tests have in common. It is only ever a dev-dependency, and panics freely.

mod game;
mod json;
mod seats;
mod shown;
mod timed_file;
mod toy;
mod vectors;
mod watcher;

pub use game::{baseline, config, new_game, step};
pub use json::{list, parse, seat_in};
pub use seats::{EVERYTHING, commanders, scripted};
pub use shown::{Drawn, features, frame, screen};
pub use timed_file::{Record, TimedFile};
pub use toy::{BREAKING_TICK, Flaw, Toy};
pub use vectors::Vectors;
pub use watcher::Watcher;
