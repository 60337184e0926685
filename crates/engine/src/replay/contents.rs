//! A whole replay in memory, in one form for both containers.

use serde::Deserialize;

use crate::ending::EndRule;
use crate::info::Info;
use crate::json::Object;
use crate::ledger::{Failure, PolicyKind, Source};
use crate::seat::Seat;
use crate::text::cut;

/// The largest replay, in bytes, before or after inflating.
pub const MAX_REPLAY_BYTES: usize = 64 << 20;
/// The most records other than hashes and controls. Real ones average well over 64 bytes.
const MAX_RECORDS: usize = MAX_REPLAY_BYTES / 64;
/// The longest config or other record, in bytes. The timed container gives it a 16-bit length.
pub(crate) const MAX_HEADER_BYTES: usize = u16::MAX as usize;
pub(super) const FORMAT_VERSION: u16 = 1;

/// A whole replay, not yet simulated.
#[derive(Debug, Default)]
pub(crate) struct Replay {
    /// The game version, as the header spells it.
    pub version: String,
    pub config: Object,
    /// By rising tick.
    pub hashes: Vec<(u32, u64)>,
    /// In the order they apply.
    pub controls: Vec<Control>,
    /// In the order they apply.
    pub records: Vec<(u32, Record)>,
    pub results: Option<Object>,
    pub has_stop: bool,
    /// The tick from which other policies played, in a fork.
    pub forked_at: Option<u32>,
}

/// A seat's control byte, from a tick on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Control {
    pub tick: u32,
    pub seat: Seat,
    pub byte: u8,
}

#[derive(Debug)]
pub enum Record {
    Leave(Seat),
    Join(Seat, Box<str>),
    /// The JSON of a plan, which only the framed container has.
    Plan(Box<str>),
    /// A JSON record, which starts with `{`, or something that a seat said.
    Chat(Seat, Box<str>, ChatKind),
}

/// What the engine has read of a chat record.
#[derive(Debug)]
pub enum ChatKind {
    Register(Box<Registration>),
    Order { seat: Seat, source: Source, latency_ms: u32 },
    Failure(Box<Failure>),
    Input,
    Marks,
    Other,
}

#[derive(Debug, Deserialize)]
pub struct Registration {
    pub seat: Seat,
    pub kind: PolicyKind,
    #[serde(default)]
    pub policy: String,
    pub baseline: Option<String>,
}

impl Replay {
    /// A record takes several times its bytes in memory, so their number has a limit of its own.
    #[inline]
    pub(super) fn check_record_count(&self) -> Result<(), String> {
        if self.records.len() > MAX_RECORDS {
            return Err(format!("the replay is over the limit of {MAX_RECORDS} records"));
        }
        Ok(())
    }

    pub fn last_tick(&self) -> u32 {
        self.hashes.last().map_or(0, |&(tick, _)| tick)
    }

    /// How the recorded results say that play was cut short, if they do.
    pub fn interruption(&self) -> Option<EndRule> {
        if self.has_stop {
            return Some(EndRule::WallClock);
        }
        let recorded = self.results.as_ref()?.get("endRule")?;
        let rules = [EndRule::WallClock, EndRule::SimFault, EndRule::HostError];
        rules.into_iter().find(|rule| recorded == rule.name())
    }

    pub(super) fn read_header(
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
        if name != info.name {
            return Err(format!("the replay is of {:?}, not {}", cut(&name, 40), info.name));
        }
        self.version = cut(&version, 40).to_owned();
        if config.len() > MAX_HEADER_BYTES {
            return Err("the replay's config is over the limit of 64 KiB".into());
        }
        self.config = serde_json::from_str(&String::from_utf8_lossy(config))
            .map_err(|error| format!("the replay's config is not a JSON object: {error}"))?;
        Ok(())
    }
}
