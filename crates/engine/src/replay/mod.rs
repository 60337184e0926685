//! Replay files: reading either container into one form, and writing them.

mod bytes;
mod chat;
mod contents;
mod framed;
mod recorder;
mod timed;

use std::borrow::Cow;
use std::io::Read;

pub use contents::{ChatKind, MAX_REPLAY_BYTES, Record};
pub(crate) use contents::{MAX_HEADER_BYTES, Replay};
pub use recorder::Recorder;

use crate::info::{Container, Info};

/// The last tick that a replay may have.
const MAX_TICKS: u32 = 4_000_000;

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

/// Whether a replay that has been inflated says that it is of this game.
pub(crate) fn is_of(info: &Info, raw: &[u8]) -> bool {
    let is_named =
        |body| info.original.is_some() || timed::game_name(body) == Ok(info.name.as_bytes());
    raw.strip_prefix(info.magic()).is_some_and(is_named)
}

impl Replay {
    pub fn read(info: &Info, bytes: &[u8]) -> Result<Replay, String> {
        let raw = inflate(bytes)?;
        let Some(body) = raw.strip_prefix(info.magic()) else {
            return Err(format!("this is not a replay of {}", info.name));
        };
        let mut replay = Replay::default();
        match info.container() {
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
}
