//! The spectator stream: a board as Sprite v1, and the chrome that rides with it.

mod chrome;
mod scoreboard;
mod stream;
mod viewer;

pub use chrome::Transport;
pub use stream::{Broadcast, waiting_frame};
pub use viewer::Viewer;
