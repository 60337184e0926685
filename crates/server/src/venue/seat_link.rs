//! The two ends of a seat: the socket that holds it, and the turn that asks it for orders.

use std::sync::Arc;

use async_trait::async_trait;
use cogcade_engine::Seat;
use cogcade_seats::Link;
use cogcade_sprite::client::{Request, requests};

use super::{Admission, Venue};
use crate::registration::Registration;

/// Holds a seat for a connection, and passes on what it says.
pub struct Occupant {
    venue: Arc<Venue>,
    seat: Seat,
}

impl Occupant {
    pub(super) fn new(venue: Arc<Venue>, seat: Seat) -> Occupant {
        Occupant { venue, seat }
    }

    pub fn binary(&self, message: &[u8]) {
        let mut ready = false;
        for request in requests(message) {
            match request {
                Request::Chat(text) if text.trim_start().starts_with('{') => self.text(&text),
                Request::Ready => ready = true,
                // Plain chat must not use up an attempt.
                Request::Chat(_) | Request::Ignored => {}
            }
        }
        let mut room = self.venue.room();
        if let Some(connection) = room.slots[self.seat].connection.as_mut().filter(|_| ready) {
            connection.ready = true;
            if room.everyone_is_ready() {
                self.venue.changed.notify_waiters();
            }
        }
    }

    pub fn text(&self, message: &str) {
        match Registration::parse(self.venue.preview.info(), message) {
            Some(registration) => self.register(registration),
            None => self.venue.room().slots[self.seat].keep_answer(message),
        }
        self.venue.changed.notify_waiters();
    }

    fn register(&self, registration: Registration) {
        let mut room = self.venue.room();
        let frozen = room.frozen;
        let slot = &mut room.slots[self.seat];
        let wants_broadcast = registration.wants_broadcast;
        if !frozen {
            slot.registration = Some(registration);
        }
        if let Some(connection) =
            slot.connection.as_mut().filter(|it| wants_broadcast && !it.in_gallery)
        {
            let admitted =
                self.venue.gallery().admit(Admission::Seat(self.seat), connection.outbox.clone());
            connection.in_gallery = admitted.is_ok();
        }
    }
}

impl Drop for Occupant {
    fn drop(&mut self) {
        self.venue.room().slots[self.seat].connection = None;
        self.venue.changed.notify_waiters();
    }
}

/// Decisions go to whichever connection holds the seat.
pub(crate) struct SeatLink {
    pub venue: Arc<Venue>,
    pub seat: Seat,
    /// Wait for a seat that has dropped to come back, rather than fall back.
    pub patient: bool,
}

#[async_trait]
impl Link for SeatLink {
    fn send(&mut self, decision: String) -> Result<(), String> {
        let slot = &mut self.venue.room().slots[self.seat];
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
            let slot = &mut self.venue.room().slots[self.seat];
            let gone = slot.connection.is_none() && !self.patient;
            slot.answers
                .pop_front()
                .map(Ok)
                .or_else(|| gone.then(|| Err("the seat's socket closed".into())))
        };
        self.venue.wait_for(look).await
    }
}
