//! Asking a language model for orders.

mod cache;
mod client;
mod options;
mod provider;
mod response;
mod seat;

pub use cache::Cache;
pub use client::Client;
pub use options::{Effort, ModelOptions};
pub use provider::{ModelId, NO_PROVIDER_HELP, Provider};
pub use seat::{ModelSeat, Throttling};
