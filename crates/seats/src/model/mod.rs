//! Asking a language model for orders.

mod cache;
mod client;
mod provider;
mod response;
mod seat;

pub use cache::Cache;
pub use client::Client;
pub use provider::{NO_PROVIDER_HELP, Provider};
pub use seat::{ModelSeat, Throttling};
