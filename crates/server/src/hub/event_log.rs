//! The latest events of a live episode, kept for viewers who fall behind.

use cogcade_engine::Event;
use cogcade_engine::events::Weight;

/// At least this many are kept.
const KEPT_EVENTS: usize = 4096;
/// A newcomer is told this many of the latest key moments, and of the latest other lines.
const STORY_BEATS: usize = 200;
const STORY_LINES: usize = 30;

/// Events are numbered from the episode's first.
#[derive(Default)]
pub(super) struct EventLog {
    events: Vec<Event>,
    forgotten: usize,
    /// The key moments up to the latest frame.
    beats: Vec<Event>,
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
        let beats = self.since(self.shown_before).iter().filter(|it| it.weight == Weight::Beat);
        self.beats.extend(beats.cloned().collect::<Vec<_>>());
        self.beats.drain(..self.beats.len().saturating_sub(STORY_BEATS));
    }

    /// What a newcomer has missed.
    pub fn story(&self) -> Vec<Event> {
        let is_line = |event: &&Event| event.caption.is_some() && event.weight < Weight::Beat;
        let lines = self.since(0).iter().rev().filter(is_line).take(STORY_LINES);
        let mut story: Vec<_> = lines.chain(self.beats.iter().rev()).cloned().collect();
        story.reverse();
        story.sort_by_key(|event| event.tick);
        story
    }

    /// Those from this number up to the latest frame.
    pub fn since(&self, first: usize) -> &[Event] {
        let [first, end] = [first, self.shown].map(|it| it.saturating_sub(self.forgotten));
        &self.events[first..end]
    }
}
