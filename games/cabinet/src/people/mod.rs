//! The game for people: its story in plain words, the order form, and direct control.

pub mod form;
pub mod hand;
pub mod story;

pub use story::culprit;
