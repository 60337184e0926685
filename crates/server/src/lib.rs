//! Hosting an episode for the Coworld platform, or for a person at a browser.
//!
//! A [`Hub`] is what seats and viewers connect to, and [`host`] plays one episode in it. Neither
//! knows about sockets, so whole episodes can be simulated on a paused clock. [`serve`], [`watch`]
//! and [`view`] put them behind HTTP. [`player`] is the other end of a seat's socket, and
//! [`package`] puts one in an image.

pub mod artifacts;
mod budget;
pub mod contract;
mod episode_loop;
mod error;
mod host;
pub mod hub;
mod local;
pub mod manifest;
pub mod package;
pub mod player;
mod registration;
mod serve;
mod web;

pub use error::ServeError;
pub use host::{HostSettings, host};
pub use hub::Hub;
pub use local::{PageOptions, browse, view, view_with, watch};
pub use serve::serve;
pub use web::{ReportedEpisode, ServedReport};

/// One thread is fastest here: a hosted tick is a few small messages, each awaited by the next.
pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.expect("the system can poll sockets").block_on(async {
        let outcome = work.await;
        // Dropping the runtime would kill programs that are about to leave.
        if let Some(ended) = cogcade_seats::programs_ended() {
            ended.await;
        }
        outcome
    })
}
