//! Writing a replay as an episode is played.

use serde::Serialize;
use serde_json::json;

use super::{Container, MAX_REPLAY_BYTES, Record, framed, timed};
use crate::game::{Controls, Turn};
use crate::info::Info;
use crate::ledger::Failure;
use crate::seat::{BySeat, Seat};
use crate::to_json;

/// The seat byte of a record that belongs to no seat.
const HOST: Seat = Seat::ALL[0];

/// A replay being written. When none is wanted, no record is even built.
#[derive(Clone, Debug)]
pub struct Tape {
    container: Container,
    recording: bool,
    bytes: Vec<u8>,
    tick: u32,
    controls: Controls,
    /// Where the records of the step in progress begin.
    settled: usize,
}

#[derive(Serialize)]
struct Tagged<'a, T> {
    k: &'static str,
    #[serde(flatten)]
    body: &'a T,
}

impl Tape {
    /// A tape that records nothing.
    pub fn off(info: &Info) -> Tape {
        let (container, controls) = (info.container, BySeat([info.neutral_control; 4]));
        Tape { container, recording: false, bytes: Vec::new(), tick: 0, controls, settled: 0 }
    }

    pub(crate) fn start(info: &Info, config: &str) -> Tape {
        let mut bytes = info.magic.to_vec();
        match info.container {
            Container::Timed => timed::write_header(&mut bytes, info, config),
            Container::Framed => framed::write_header(&mut bytes, info, config),
        }
        Tape { recording: true, bytes, ..Tape::off(info) }
    }

    #[inline]
    pub fn is_recording(&self) -> bool {
        self.recording
    }

    /// Writes a JSON chat record.
    #[inline]
    pub fn record<T: Serialize>(&mut self, seat: Seat, record: impl FnOnce() -> T) {
        if self.recording {
            self.chat(seat, &to_json(&record()));
        }
    }

    /// Writes a chat record as it is.
    pub fn chat(&mut self, seat: Seat, text: &str) {
        match self.container {
            _ if !self.recording => {}
            Container::Timed => timed::write_chat(&mut self.bytes, self.tick, seat, text),
            Container::Framed => framed::write_chat(&mut self.bytes, text),
        }
    }

    /// Writes a plan input, which needs a `turn`. Only the framed container has them.
    #[inline]
    pub fn plan<T: Serialize>(&mut self, plan: impl FnOnce() -> T) {
        debug_assert_eq!(self.container, Container::Framed);
        if self.recording {
            framed::write_plan(&mut self.bytes, &to_json(&plan()));
        }
    }

    pub(crate) fn join(&mut self, seat: Seat, name: &str) {
        match self.container {
            _ if !self.recording => {}
            Container::Timed => timed::write_join(&mut self.bytes, self.tick, seat, name),
            Container::Framed => framed::write_join(&mut self.bytes, seat, name),
        }
    }

    /// Writes a record that was read from another replay.
    pub(crate) fn copy(&mut self, record: &Record) {
        match (record, self.container) {
            (Record::Leave(seat), Container::Timed) => {
                timed::write_leave(&mut self.bytes, self.tick, *seat)
            }
            (Record::Leave(seat), Container::Framed) => framed::write_leave(&mut self.bytes, *seat),
            (Record::Join(seat, name), _) => self.join(*seat, name),
            (Record::Plan(plan), _) => framed::write_plan(&mut self.bytes, plan),
            (Record::Chat(seat, text, _), _) => self.chat(*seat, text),
        }
    }

    pub(crate) fn input(&mut self, seat: Seat, byte: u8) {
        if self.controls[seat] != byte && self.container == Container::Timed {
            self.controls[seat] = byte;
            timed::write_input(&mut self.bytes, self.tick, seat, byte);
        }
    }

    /// Ends the records that come before the first turn.
    pub(crate) fn begin(&mut self, hash: impl FnOnce() -> u64) {
        if self.recording && self.container == Container::Framed {
            framed::write_hash(&mut self.bytes, 0, hash());
        }
        self.settled = self.bytes.len();
    }

    /// Ends a step. One that a fault abandoned has no new tick, and gets no hash.
    pub(crate) fn hash(&mut self, tick: u32, hash: u64) {
        match self.container {
            _ if tick == self.tick => {}
            Container::Timed => timed::write_hash(&mut self.bytes, tick, hash),
            Container::Framed => framed::write_hash(&mut self.bytes, tick, hash),
        }
        (self.tick, self.settled) = (tick, self.bytes.len());
    }

    /// True once another turn and the results might take the replay past what readers accept.
    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        const ROOM_TO_FINISH: usize = 1 << 20;
        self.bytes.len() > MAX_REPLAY_BYTES - ROOM_TO_FINISH
    }

    pub(crate) fn drop_unfinished_step(&mut self) {
        self.bytes.truncate(self.settled);
    }

    pub(crate) fn budget_guard(&mut self, turn: Turn, remaining_s: i64) {
        self.record(
            HOST,
            || json!({ "k": "budget_guard", "turn": turn.number, "remaining_s": remaining_s }),
        );
    }

    pub(crate) fn fork(&mut self) {
        let tick = self.tick;
        self.record(HOST, || json!({ "k": "fork", "tick": tick }));
    }

    /// Writes a turn's failures and its orders, in the container's order.
    pub(crate) fn turn(&mut self, failures: &[Failure], write_orders: impl FnOnce(&mut Tape)) {
        let (before, after) = match self.container {
            Container::Timed => (failures, &[][..]),
            Container::Framed => (&[][..], failures),
        };
        before.iter().for_each(|body| self.record(HOST, || Tagged { k: "fallback", body }));
        write_orders(self);
        after.iter().for_each(|body| self.record(HOST, || Tagged { k: "fallback", body }));
    }

    pub(crate) fn wall_clock_stop(&mut self) {
        let turn = self.tick;
        if self.container == Container::Framed {
            self.record(HOST, || json!({ "k": "stop", "turn": turn, "endRule": "wall_clock" }));
        }
    }

    pub(crate) fn results(&mut self, final_tick: u32, body: &impl Serialize) {
        self.tick = final_tick;
        match self.container {
            Container::Timed => self.record(HOST, || json!({ "k": "result", "results": body })),
            Container::Framed => self.record(HOST, || Tagged { k: "result", body }),
        }
    }

    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        self.recording.then_some(&self.bytes)
    }
}
