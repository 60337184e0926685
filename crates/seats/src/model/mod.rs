//! Asking a language model for orders.
//!
//! [`Providers`] are the places that the environment names. A [`Model`] is one model at one of them,
//! and a [`ModelSeat`] asks it for a seat's orders. All of a run's models share one [`Client`], which
//! holds the cache, the limits and the count of calls.

mod backoff;
mod cache;
mod calls;
mod client;
mod names;
mod options;
mod provider;
mod request;
mod response;
mod routing;
mod seat;
mod spending;
#[cfg(test)]
mod tests;
mod writing;

pub use calls::Model;
pub use client::Client;
pub use options::{Effort, ModelOptions};
pub use provider::{NO_PROVIDER_HELP, Providers};
pub use routing::{ModelId, name_at_the_platform};
pub use seat::ModelSeat;
pub use spending::{Price, estimate_tokens, parse_dollars};
