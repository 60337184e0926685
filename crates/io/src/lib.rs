//! Reads that are bounded and writes that are whole or absent. Every error names its subject, and
//! none holds the secret part of a URL.

pub mod draft;
pub mod env;
pub mod file;
pub mod http;
pub mod uri;
