//! What the games' tests have in common. It is only ever a dev-dependency, and panics freely.

mod json;
mod reel;
mod seats;
mod shown;
mod vectors;

pub use json::{list, parse, seat_in};
pub use reel::{Record, Reel};
pub use seats::{EVERYTHING, commanders, scripted};
pub use shown::{Drawn, features, frame, screen};
pub use vectors::Vectors;
