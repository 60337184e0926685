//! What happened during a step, for those who asked to be told.

use serde::Serialize;
use serde_json::Value;

use crate::json::{Object, object};
use crate::seat::SEATS;

/// Collects a game's two event streams. Each is built only if somebody wants it.
#[derive(Clone, Debug, Default)]
pub struct Events {
    pub(crate) broadcast: Option<Vec<Event>>,
    pub(crate) analysis: Option<Vec<Value>>,
}

impl Events {
    pub fn new(broadcast: bool, analysis: bool) -> Events {
        Events { broadcast: broadcast.then(Vec::new), analysis: analysis.then(Vec::new) }
    }

    /// Whether either stream is wanted, for work that only events need.
    #[inline]
    pub fn wanted(&self) -> bool {
        self.broadcast.is_some() || self.analysis.is_some()
    }

    /// Adds an event to the spectators' chrome.
    #[inline]
    pub fn show(&mut self, event: impl FnOnce() -> Event) {
        if let Some(events) = &mut self.broadcast {
            push_cold(events, event);
        }
    }

    /// Adds a row to the events file. The engine writes the closing summary row.
    #[inline]
    pub fn log(&mut self, row: impl FnOnce() -> Value) {
        if let Some(rows) = &mut self.analysis {
            push_cold(rows, row);
        }
    }

    pub(crate) fn take_broadcast(&mut self) -> Vec<Event> {
        self.broadcast.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub fn analysis(&self) -> &[Value] {
        self.analysis.as_deref().unwrap_or_default()
    }
}

/// Keeps the code that builds JSON out of the simulation's hot loops.
#[cold]
#[inline(never)]
fn push_cold<T>(list: &mut Vec<T>, make: impl FnOnce() -> T) {
    list.push(make());
}

/// One entry of the chrome's `events`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    /// On the game's own axis: the engine adds the timeline's offset.
    #[serde(rename = "t")]
    pub tick: u32,
    #[serde(rename = "k")]
    pub kind: &'static str,
    #[serde(flatten)]
    pub fields: Object,
    /// The line in the viewer's feed. An event without one is not listed.
    #[serde(rename = "text", skip_serializing_if = "Option::is_none")]
    pub caption: Option<String>,
    #[serde(skip)]
    pub weight: Weight,
    /// Ticks until a picture shows its outcome, which is where its beat goes.
    #[serde(skip)]
    pub lag: u32,
    /// The kind of mark that a beat gets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flag: Option<Flag>,
    /// Who did it, as a [`crate::Standing::place`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<usize>,
    /// Who suffered by it, as a place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loser: Option<usize>,
    /// The places whose players may read the caption. Only spectators get the fields.
    #[serde(skip)]
    pub told: [bool; SEATS],
}

/// The kinds of mark on the scrubber, the least important first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Flag {
    /// A threat or an opening: a hole in a wall, a crown spotted.
    Warning,
    /// Something won or lost: a goal, a city.
    Gain,
    /// A round begins or ends.
    Round,
    /// A seat falls.
    Out,
    /// The game is decided.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Minor,
    /// Interrupts a lull.
    Notable,
    /// Interrupts a lull and marks the scrubber.
    Beat,
}

impl Event {
    /// `fields` is a JSON object.
    pub fn new(tick: u32, kind: &'static str, fields: Value) -> Event {
        Event {
            tick,
            kind,
            fields: object(fields),
            caption: None,
            weight: Weight::Minor,
            lag: 0,
            flag: None,
            actor: None,
            loser: None,
            told: [false; SEATS],
        }
    }

    pub fn caption(self, caption: impl Into<String>) -> Event {
        Event { caption: Some(caption.into()), ..self }
    }

    pub fn notable(self) -> Event {
        Event { weight: Weight::Notable, ..self }
    }

    pub fn beat(self, caption: impl Into<String>) -> Event {
        Event {
            weight: Weight::Beat,
            flag: self.flag.or(Some(Flag::Gain)),
            ..self.caption(caption)
        }
    }

    pub fn flag(self, flag: Flag) -> Event {
        Event { flag: Some(flag), ..self }
    }

    pub fn by(self, place: impl Into<Option<usize>>) -> Event {
        Event { actor: place.into(), ..self }
    }

    pub fn against(self, place: impl Into<Option<usize>>) -> Event {
        Event { loser: place.into(), ..self }
    }

    /// Lets anybody read the caption, which must hold nothing that any seat may not know.
    pub fn public(self) -> Event {
        Event { told: [true; SEATS], ..self }
    }

    /// Lets one more place's player read the caption.
    pub fn told_to(mut self, place: usize) -> Event {
        self.told[place] = true;
        self
    }
}

/// The events file: one JSON line for each row, then the summary.
pub(crate) fn events_file(rows: &[Value], ticks: u32, version: u32) -> String {
    let summary = serde_json::json!({
        "type": "summary", "ticks": ticks, "events": rows.len(), "gameVersion": version.to_string(),
        "tick": ticks, "kind": "summary",
    });
    rows.iter().chain([&summary]).map(|row| format!("{row}\n")).collect()
}
