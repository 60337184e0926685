//! Replay files: reading either container into one form, and writing them.

mod bytes;
mod chat;
mod framed;
mod tape;
mod timed;

use std::borrow::Cow;
use std::io::Read;

pub(crate) use chat::Gist;
pub use tape::Tape;

use crate::Object;
use crate::info::Info;
use crate::seat::Seat;

/// The largest replay, in bytes, before or after inflating.
pub const MAX_REPLAY_BYTES: usize = 64 << 20;
/// The last tick that a replay may have.
const MAX_TICKS: u32 = 4_000_000;
/// The most records other than hashes and controls. Real ones average well over 64 bytes.
const MAX_RECORDS: usize = MAX_REPLAY_BYTES / 64;
/// The longest config or other record, in bytes. The timed container gives it a 16-bit length.
pub(crate) const MAX_HEADER_BYTES: usize = u16::MAX as usize;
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
    /// The tick from which other policies played, in a fork.
    pub forked_at: Option<u32>,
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
    Join(Seat, Box<str>),
    Plan(Box<str>),
    Chat(Seat, Box<str>, Gist),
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

    /// A record takes several times its bytes in memory, so their number has a limit of its own.
    #[inline]
    fn check_record_count(&self) -> Result<(), String> {
        if self.records.len() > MAX_RECORDS {
            return Err(format!("the replay is over the limit of {MAX_RECORDS} records"));
        }
        Ok(())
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
        if config.len() > MAX_HEADER_BYTES {
            return Err("the replay's config is over the limit of 64 KiB".into());
        }
        self.config = serde_json::from_str(&String::from_utf8_lossy(config))
            .map_err(|error| format!("the replay's config is not a JSON object: {error}"))?;
        Ok(())
    }
}
