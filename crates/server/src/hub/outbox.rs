//! What is waiting to be written to one connection.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytes::Bytes;
use cogcade_sprite::Frame;
use tokio::sync::mpsc;

/// A reader that is further behind than this misses frames, and later gets a whole one.
const FRAME_BACKLOG_BYTES: usize = 256 * 1024;
/// A reader that is further behind than this is sent nothing.
const BACKLOG_BYTES: usize = 4 << 20;
/// What an entry costs besides its bytes, so that empty frames count too.
const PACKET_OVERHEAD: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Packet {
    Binary(Bytes),
    Text(String),
    Ping,
}

impl Packet {
    fn cost(&self) -> usize {
        PACKET_OVERHEAD
            + match self {
                Packet::Binary(bytes) => bytes.len(),
                Packet::Text(text) => text.len(),
                Packet::Ping => 0,
            }
    }
}

/// A frame's parts, ready to be shared by any number of outboxes.
pub(crate) fn packets(frame: Frame) -> Vec<Packet> {
    frame.into_parts().into_iter().map(|part| Packet::Binary(part.into())).collect()
}

/// Tells one connection from all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConnectionId(usize);

/// The sending end. It never waits. The connection closes when every clone is dropped.
#[derive(Clone)]
pub(crate) struct Outbox {
    pub id: ConnectionId,
    sender: mpsc::UnboundedSender<Packet>,
    backlog: Arc<AtomicUsize>,
    /// The cost of the largest frame since the queue was last empty.
    largest_frame: Arc<AtomicUsize>,
}

/// The end that a socket drains.
pub struct Outgoing {
    pub id: ConnectionId,
    receiver: mpsc::UnboundedReceiver<Packet>,
    backlog: Arc<AtomicUsize>,
}

pub(crate) fn channel() -> (Outbox, Outgoing) {
    static CONNECTIONS: AtomicUsize = AtomicUsize::new(0);
    let id = ConnectionId(CONNECTIONS.fetch_add(1, Ordering::Relaxed));
    let ((sender, receiver), backlog) = (mpsc::unbounded_channel(), Arc::new(AtomicUsize::new(0)));
    let outbox = Outbox { id, sender, backlog: backlog.clone(), largest_frame: Arc::default() };
    (outbox, Outgoing { id, receiver, backlog })
}

impl Outbox {
    /// False if the reader is gone or too far behind.
    pub fn send(&self, packet: Packet) -> bool {
        if self.backlog() > BACKLOG_BYTES {
            return false;
        }
        self.backlog.fetch_add(packet.cost(), Ordering::Relaxed);
        self.sender.send(packet).is_ok()
    }

    pub fn send_all(&self, packets: &[Packet]) -> bool {
        if self.backlog() == 0 {
            self.largest_frame.store(0, Ordering::Relaxed);
        }
        self.largest_frame.fetch_max(packets.iter().map(Packet::cost).sum(), Ordering::Relaxed);
        packets.iter().all(|packet| self.send(packet.clone()))
    }

    /// Whether the reader should get the next frame. One that has missed any must first drain its
    /// queue, because what it needs then is large. That frame does not count against it, or a reader
    /// that took a moment over one would be sent another, and so on for ever.
    pub fn has_room(&self, in_step: bool) -> bool {
        let allowance = FRAME_BACKLOG_BYTES + self.largest_frame.load(Ordering::Relaxed);
        self.backlog() <= if in_step { allowance } else { 0 }
    }

    pub fn is_closed(&self) -> bool {
        self.sender.is_closed()
    }

    fn backlog(&self) -> usize {
        self.backlog.load(Ordering::Relaxed)
    }
}

impl Outgoing {
    /// `None` when the connection should be closed.
    pub async fn next(&mut self) -> Option<Packet> {
        let packet = self.receiver.recv().await?;
        self.backlog.fetch_sub(packet.cost(), Ordering::Relaxed);
        Some(packet)
    }

    pub fn is_empty(&self) -> bool {
        self.receiver.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_large_frame_does_not_put_a_reader_behind() {
        let (outbox, _outgoing) = channel();
        let frame = |bytes: usize| [Packet::Binary(vec![0; bytes].into())];
        outbox.send_all(&frame(3 * FRAME_BACKLOG_BYTES));
        outbox.send_all(&frame(FRAME_BACKLOG_BYTES / 2));
        assert!(outbox.has_room(true) && !outbox.has_room(false));
        outbox.send_all(&frame(FRAME_BACKLOG_BYTES / 2));
        assert!(!outbox.has_room(true));
    }
}
