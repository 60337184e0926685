//! What every game must do. A game gets these tests by being in the catalogue.

mod broadcast;
mod learning;
mod orders;
mod registry;
mod replays;
mod secrets;
mod support;
