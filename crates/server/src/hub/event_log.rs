//! The latest events of a live episode, kept for viewers who fall behind.

use cogcade_engine::Event;

/// At least this many are kept.
const KEPT_EVENTS: usize = 4096;

/// Events are numbered from the episode's first.
#[derive(Default)]
pub(super) struct EventLog {
    events: Vec<Event>,
    forgotten: usize,
    /// How many had happened by the latest frame, and by the one before.
    pub shown: usize,
    pub shown_before: usize,
}

impl EventLog {
    pub fn add(&mut self, events: Vec<Event>) {
        self.events.extend(events);
        if self.events.len() > 2 * KEPT_EVENTS {
            self.forgotten += self.events.drain(..self.events.len() - KEPT_EVENTS).count();
        }
    }

    pub fn begin_frame(&mut self) {
        (self.shown_before, self.shown) = (self.shown, self.forgotten + self.events.len());
    }

    /// Those from this number up to the latest frame.
    pub fn since(&self, first: usize) -> &[Event] {
        let [first, end] = [first, self.shown].map(|it| it.saturating_sub(self.forgotten));
        &self.events[first..end]
    }
}
