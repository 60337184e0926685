//! The two ends of a seat: the socket that holds it, and the turn that asks it for orders.

use std::sync::Arc;

use async_trait::async_trait;
use cogcade_engine::Seat;
use cogcade_seats::Link;
use cogcade_sprite::client::{Request, requests};
use tokio::time::Instant;

use super::{ConnectionId, Hub, ViewerKind};
use crate::registration::Registration;

/// Holds a seat for a connection, and passes on what it says.
pub struct SeatConnection {
    hub: Arc<Hub>,
    seat: Seat,
    id: ConnectionId,
}

impl SeatConnection {
    pub(super) fn new(hub: Arc<Hub>, seat: Seat, id: ConnectionId) -> SeatConnection {
        SeatConnection { hub, seat, id }
    }

    /// Notes that the other end is there. False if it has lost the seat to another connection.
    fn is_heard(&self) -> bool {
        let slot = &mut self.hub.seats().slots[self.seat];
        let own = slot.connection.as_mut().filter(|it| it.outbox.id == self.id);
        own.map(|connection| connection.last_heard = Instant::now()).is_some()
    }

    pub fn pong(&self) {
        if self.is_heard() {
            self.hub.changed.notify_waiters();
        }
    }

    pub fn binary(&self, message: &[u8]) {
        if !self.is_heard() {
            return;
        }
        let mut ready = false;
        for request in requests(message) {
            match request {
                Request::Chat(text) if text.trim_start().starts_with('{') => self.text(&text),
                Request::Ready => ready = true,
                // Plain chat must not use up an attempt.
                Request::Chat(_) | Request::Ignored => {}
            }
        }
        let mut seats = self.hub.seats();
        if let Some(connection) = seats.slots[self.seat].connection.as_mut().filter(|_| ready) {
            connection.ready = true;
            if seats.everyone_is_ready() {
                self.hub.changed.notify_waiters();
            }
        }
    }

    pub fn text(&self, message: &str) {
        if !self.is_heard() {
            return;
        }
        match Registration::parse(self.hub.preview.info(), message) {
            Some(registration) => self.register(registration),
            None => {
                let slot = &mut self.hub.seats().slots[self.seat];
                if !slot.person.as_mut().is_some_and(|person| person.hear(message)) {
                    slot.keep_answer(message);
                }
                slot.send_news();
            }
        }
        self.hub.changed.notify_waiters();
    }

    fn register(&self, registration: Registration) {
        let mut seats = self.hub.seats();
        let frozen = seats.frozen;
        let slot = &mut seats.slots[self.seat];
        let wants_broadcast = registration.wants_broadcast;
        if !frozen {
            slot.registration = Some(registration);
        }
        if let Some(connection) =
            slot.connection.as_mut().filter(|it| wants_broadcast && !it.is_viewer)
        {
            let admitted =
                self.hub.viewers().admit(ViewerKind::Seat(self.seat), connection.outbox.clone());
            connection.is_viewer = admitted.is_ok();
        }
        slot.person.iter_mut().for_each(|person| person.let_go());
        slot.send_news();
    }
}

impl Drop for SeatConnection {
    fn drop(&mut self) {
        let slot = &mut self.hub.seats().slots[self.seat];
        if slot.is_held_by(self.id) {
            slot.disconnect();
        }
        self.hub.changed.notify_waiters();
    }
}

/// Decisions go to whichever connection holds the seat.
pub(crate) struct SeatLink {
    pub hub: Arc<Hub>,
    pub seat: Seat,
    /// Wait for a seat that has dropped to come back, rather than fall back.
    pub patient: bool,
}

#[async_trait]
impl Link for SeatLink {
    fn send(&mut self, decision: String) -> Result<(), String> {
        let slot = &mut self.hub.seats().slots[self.seat];
        slot.answers.clear();
        slot.decision = Some(decision.clone());
        match (slot.send_text(decision) || self.patient, &slot.connection) {
            (true, _) => Ok(()),
            (false, Some(_)) => Err("the seat is not reading its socket".into()),
            (false, None) => Err("the seat is not connected".into()),
        }
    }

    async fn receive(&mut self) -> Result<String, String> {
        let look = || {
            let slot = &mut self.hub.seats().slots[self.seat];
            let gone = slot.connection.is_none() && !self.patient;
            slot.answers
                .pop_front()
                .map(Ok)
                .or_else(|| gone.then(|| Err("the seat's socket closed".into())))
        };
        self.hub.wait_for(look).await
    }
}
