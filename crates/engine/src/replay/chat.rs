//! What the engine itself reads from a replay's JSON chat records.

use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

use super::contents::{ChatKind, Record, Replay};
use crate::info::Info;
use crate::json::Object;
use crate::ledger::Source;
use crate::marks::MARKS_KEY;
use crate::seat::Seat;

/// The keys that say what a record is. They come early, and verifying needs no others.
#[derive(Default)]
struct Head<'a> {
    k: Option<&'a str>,
    seat: Option<Seat>,
    source: Option<Source>,
    latency_ms: Option<u32>,
}

impl<'a> Visitor<'a> for &mut Head<'a> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a record")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        while !matches!(
            self,
            Head { k: Some(_), seat: Some(_), source: Some(_), latency_ms: Some(_) }
        ) && let Some(key) = map.next_key()?
        {
            match key {
                "k" => self.k = map.next_value()?,
                "seat" => self.seat = map.next_value()?,
                "source" => self.source = map.next_value()?,
                "latency_ms" => self.latency_ms = map.next_value()?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}

impl Replay {
    /// Unknown or malformed chat is for display only, so it is no error.
    pub(super) fn add_chat(&mut self, info: &Info, tick: u32, seat: Seat, text: Box<str>) {
        let mut head = Head::default();
        if text.starts_with('{') {
            // It always complains of the keys that were left unread.
            let _ = serde_json::Deserializer::from_str(&text).deserialize_map(&mut head);
        }
        let kind = match (head.k.unwrap_or_default(), head.seat.zip(head.source)) {
            (k, Some((seat, source))) if k == info.order_record() => {
                ChatKind::Order { seat, source, latency_ms: head.latency_ms.unwrap_or(0) }
            }
            ("register", _) => {
                serde_json::from_str(&text).map_or(ChatKind::Other, ChatKind::Register)
            }
            ("fallback", _) => {
                serde_json::from_str(&text).map_or(ChatKind::Other, ChatKind::Failure)
            }
            ("input", _) => ChatKind::Input,
            (MARKS_KEY, _) => ChatKind::Marks,
            ("fork", _) => {
                self.forked_at = Some(tick);
                ChatKind::Other
            }
            ("stop", _) => return self.has_stop = true,
            ("result", _) => return self.results = serde_json::from_str(&text).ok().map(results),
            _ => ChatKind::Other,
        };
        self.records.push((tick, Record::Chat(seat, text, kind)));
    }
}

/// One container nests the results in their record, and the other spreads them over it.
fn results(mut record: Object) -> Object {
    record.shift_remove("k");
    match record.shift_remove("results") {
        Some(Value::Object(nested)) => nested,
        _ => record,
    }
}
