//! Writing a replay as an episode is played.

use serde::Serialize;
use serde_json::json;

use super::contents::{MAX_REPLAY_BYTES, Record};
use super::{framed, timed};
use crate::info::{Container, Info};
use crate::json::to_json;
use crate::ledger::Failure;
use crate::seat::Seat;
use crate::turn::Turn;

/// A replay that is being written.
#[derive(Clone, Debug)]
pub struct Recorder {
    container: Container,
    bytes: Vec<u8>,
    tick: u32,
    /// Where the records of the step in progress begin.
    settled: usize,
}

#[derive(Serialize)]
struct Tagged<'a, T> {
    k: &'static str,
    #[serde(flatten)]
    body: &'a T,
}

impl Recorder {
    /// The seat byte of a record that belongs to no seat.
    pub(crate) const HOST: Seat = Seat::ALL[0];

    pub(crate) fn start(info: &Info, version: u32, config: &str) -> Recorder {
        let (container, mut bytes) = (info.container(), info.magic().to_vec());
        match container {
            Container::Timed => timed::write_header(&mut bytes, info, &version.to_string(), config),
            Container::Framed => {
                framed::write_header(&mut bytes, info, &version.to_string(), config)
            }
        }
        Recorder { container, bytes, tick: 0, settled: 0 }
    }

    /// Writes a JSON chat record.
    pub fn record(&mut self, seat: Seat, record: &impl Serialize) {
        self.chat(seat, &to_json(record));
    }

    /// Writes a chat record as it is.
    pub fn chat(&mut self, seat: Seat, text: &str) {
        match self.container {
            Container::Timed => timed::write_chat(&mut self.bytes, self.tick, seat, text),
            Container::Framed => framed::write_chat(&mut self.bytes, text),
        }
    }

    /// Writes a plan, which needs a `turn`. Only the framed container has them.
    pub fn plan(&mut self, plan: &impl Serialize) {
        assert_eq!(self.container, Container::Framed);
        framed::write_plan(&mut self.bytes, &to_json(plan));
    }

    /// Writes a seat's new control byte. Only the timed container has them.
    #[inline]
    pub fn control(&mut self, seat: Seat, byte: u8) {
        assert_eq!(self.container, Container::Timed);
        timed::write_control(&mut self.bytes, self.tick, seat, byte);
    }

    pub(crate) fn join(&mut self, seat: Seat, name: &str) {
        match self.container {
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

    /// Ends the records that come before the first turn.
    pub(crate) fn begin(&mut self, hash: u64) {
        if self.container == Container::Framed {
            framed::write_hash(&mut self.bytes, 0, hash);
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
        let record =
            json!({ "k": "budget_guard", "turn": turn.number, "remaining_s": remaining_s });
        self.record(Self::HOST, &record);
    }

    pub(crate) fn fork(&mut self) {
        self.record(Self::HOST, &json!({ "k": "fork", "tick": self.tick }));
    }

    /// Writes a turn's failures and its orders, in the container's order.
    pub(crate) fn turn(&mut self, failures: &[Failure], write_orders: impl FnOnce(&mut Recorder)) {
        let (before, after) = match self.container {
            Container::Timed => (failures, &[][..]),
            Container::Framed => (&[][..], failures),
        };
        before.iter().for_each(|body| self.record(Self::HOST, &Tagged { k: "fallback", body }));
        write_orders(self);
        after.iter().for_each(|body| self.record(Self::HOST, &Tagged { k: "fallback", body }));
    }

    pub(crate) fn wall_clock_stop(&mut self) {
        if self.container == Container::Framed {
            let record = json!({ "k": "stop", "turn": self.tick, "endRule": "wall_clock" });
            self.record(Self::HOST, &record);
        }
    }

    pub(crate) fn results(&mut self, final_tick: u32, body: &impl Serialize) {
        self.tick = final_tick;
        match self.container {
            Container::Timed => self.record(Self::HOST, &json!({ "k": "result", "results": body })),
            Container::Framed => self.record(Self::HOST, &Tagged { k: "result", body }),
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
