//! Replay files: reading either container into one form, and writing them.

mod bytes;
mod framed;
mod tape;
mod timed;

use std::borrow::Cow;
use std::io::Read;

use serde::Deserialize;
pub use tape::Tape;

use crate::info::Info;
use crate::ledger::{Failure, PolicyKind, Source};
use crate::seat::Seat;
use crate::{Object, Value};

/// The largest replay, in bytes, before or after inflating.
pub const MAX_REPLAY_BYTES: usize = 64 << 20;
/// The last tick that a replay may have.
pub const MAX_TICKS: u32 = 4_000_000;
const FORMAT_VERSION: u16 = 1;

/// How a replay's records are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// Little-endian binary records stamped with a time: controls, chat and 64-bit hashes.
    Timed,
    /// Big-endian frames of JSON: plans, chat and 32-bit hashes, from tick 0.
    Framed,
}

/// A record that a game may have to act on in playback.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue<'a> {
    Leave(Seat),
    /// One of several inputs that a seat has in a single step. The step gets the last of them.
    Input(Seat, u8),
    /// A JSON record, which starts with `{`, or something that a seat said.
    Chat(Seat, &'a str),
    /// The JSON of a plan input.
    Plan(&'a str),
}

/// A whole replay, not yet simulated.
#[derive(Debug, Default)]
pub(crate) struct Replay {
    pub config: Object,
    /// By rising tick.
    pub hashes: Vec<(u32, u64)>,
    /// In the order they apply.
    pub inputs: Vec<Input>,
    /// In the order they apply.
    pub records: Vec<(u32, Record)>,
    pub results: Option<Object>,
    pub has_stop: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Input {
    pub tick: u32,
    pub seat: Seat,
    pub byte: u8,
}

#[derive(Debug)]
pub(crate) enum Record {
    Leave(Seat),
    Join(Seat, String),
    Plan(String),
    Chat(Seat, String, Gist),
}

/// What the engine itself reads from a chat record.
#[derive(Debug)]
pub(crate) enum Gist {
    Register(Box<Registration>),
    Order { seat: Seat, source: Source, latency_ms: u32 },
    Failure(Box<Failure>),
    Other,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Registration {
    pub seat: Seat,
    pub kind: PolicyKind,
    #[serde(default)]
    pub policy: String,
    pub baseline: Option<String>,
}

/// A replay's raw bytes, inflated if they are gzip or zlib.
pub fn inflate(bytes: &[u8]) -> Result<Cow<'_, [u8]>, String> {
    let read = |decoder: &mut dyn Read| {
        let mut raw = Vec::new();
        let read = decoder.take(MAX_REPLAY_BYTES as u64 + 1).read_to_end(&mut raw);
        read.map(|_| raw.into())
            .map_err(|error| format!("the compressed replay is damaged: {error}"))
    };
    let raw = match *bytes {
        [0x1F, 0x8B, ..] => read(&mut flate2::read::MultiGzDecoder::new(bytes))?,
        [a, b, ..] if a & 0x8F == 8 && u16::from_be_bytes([a, b]).is_multiple_of(31) => {
            read(&mut flate2::read::ZlibDecoder::new(bytes))?
        }
        _ => Cow::Borrowed(bytes),
    };
    if raw.len() > MAX_REPLAY_BYTES {
        return Err(format!("the replay is over the limit of {} MiB", MAX_REPLAY_BYTES >> 20));
    }
    Ok(raw)
}

impl Replay {
    pub fn read(info: &Info, bytes: &[u8]) -> Result<Replay, String> {
        let raw = inflate(bytes)?;
        let Some(body) = raw.strip_prefix(info.magic) else {
            return Err(format!("this is not a replay of {}", info.name));
        };
        let mut replay = Replay::default();
        match info.container {
            Container::Timed => timed::read(info, body, &mut replay)?,
            Container::Framed => framed::read(info, body, &mut replay)?,
        }
        if replay.last_tick() > MAX_TICKS {
            return Err(format!("the replay is over the limit of {MAX_TICKS} ticks"));
        }
        replay.records.sort_by_key(|(tick, record)| match record {
            Record::Leave(_) => (*tick, 0),
            Record::Join(..) => (*tick, 1),
            Record::Plan(_) | Record::Chat(..) => (*tick, 2),
        });
        Ok(replay)
    }

    pub fn last_tick(&self) -> u32 {
        self.hashes.last().map_or(0, |&(tick, _)| tick)
    }

    /// The `endRule` that the host recorded.
    pub fn end_rule(&self) -> Option<&str> {
        if self.has_stop {
            return Some("wall_clock");
        }
        self.results.as_ref()?.get("endRule")?.as_str()
    }

    fn read_header(
        &mut self,
        info: &Info,
        format: u16,
        names: [&[u8]; 2],
        config: &[u8],
    ) -> Result<(), String> {
        let [name, version] = names.map(String::from_utf8_lossy);
        if format != FORMAT_VERSION {
            return Err(format!("the replay has format {format}; only {FORMAT_VERSION} is known"));
        }
        if name != info.name || version != info.version {
            let (name, version) = (crate::text::cut(&name, 40), crate::text::cut(&version, 40));
            let known = format!("{} version {}", info.name, info.version);
            return Err(format!("the replay is of {name:?} version {version:?}, not {known}"));
        }
        if config.len() > usize::from(u16::MAX) {
            return Err("the replay's config is over the limit of 64 KiB".into());
        }
        self.config = serde_json::from_str(&String::from_utf8_lossy(config))
            .map_err(|error| format!("the replay's config is not a JSON object: {error}"))?;
        Ok(())
    }

    /// Unknown or malformed chat is for display only, so it is no error.
    fn add_chat(&mut self, info: &Info, tick: u32, seat: Seat, text: String) {
        #[derive(Deserialize)]
        struct Head<'a> {
            k: &'a str,
            seat: Option<Seat>,
            source: Option<Source>,
            #[serde(default)]
            latency_ms: u32,
        }

        let head =
            text.starts_with('{').then(|| serde_json::from_str::<Head>(&text).ok()).flatten();
        let gist = match head {
            Some(Head { k, seat: Some(seat), source: Some(source), latency_ms })
                if k == info.order_record =>
            {
                Gist::Order { seat, source, latency_ms }
            }
            Some(Head { k: "register", .. }) => {
                serde_json::from_str(&text).map_or(Gist::Other, Gist::Register)
            }
            Some(Head { k: "fallback", .. }) => {
                serde_json::from_str(&text).map_or(Gist::Other, Gist::Failure)
            }
            Some(Head { k: "stop", .. }) => return self.has_stop = true,
            Some(Head { k: "result", .. }) => {
                let mut record: Object = serde_json::from_str(&text).unwrap_or_default();
                record.shift_remove("k");
                return self.results = match record.shift_remove("results") {
                    Some(Value::Object(nested)) => Some(nested),
                    _ => Some(record),
                };
            }
            _ => Gist::Other,
        };
        self.records.push((tick, Record::Chat(seat, text, gist)));
    }
}
