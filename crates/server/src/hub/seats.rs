//! The four seats: who is connected, what they said, and what they are shown.

use std::collections::VecDeque;

use cogcade_engine::person::Person;
use cogcade_engine::{Audience, BySeat, Seat, State};
use cogcade_sprite::Scene;
use tokio::time::Instant;

use super::Refusal;
use super::outbox::{ConnectionId, Outbox, Packet, packets};
use crate::registration::Registration;

/// Further answers to one decision are dropped until some have been read.
const QUEUED_ANSWERS: usize = 8;

#[derive(Default)]
pub(crate) struct Seats {
    pub slots: BySeat<Slot>,
    /// Policies can no longer change.
    pub frozen: bool,
    closed: bool,
}

#[derive(Default)]
pub(crate) struct Slot {
    pub connection: Option<Connection>,
    pub first_connected: Option<Instant>,
    pub registration: Option<Registration>,
    /// The latest decision, while it is open.
    pub decision: Option<String>,
    /// What a person needs besides it.
    pub form: Option<String>,
    /// Only in a local game.
    pub person: Option<Person>,
    pub answers: VecDeque<String>,
    scene: Scene,
}

pub(crate) struct Connection {
    pub outbox: Outbox,
    pub last_heard: Instant,
    /// It has answered the last frame.
    pub ready: bool,
    /// It gets its frames as a viewer does.
    pub is_viewer: bool,
    /// It has had every frame since its last whole one.
    in_step: bool,
}

impl Slot {
    pub fn send_text(&self, text: String) -> bool {
        self.connection.as_ref().is_some_and(|it| it.outbox.send(Packet::Text(text)))
    }

    /// Tells a person's page how its controls stand, if they have changed.
    pub fn send_news(&mut self) {
        if let Some(news) = self.person.as_mut().and_then(Person::take_news) {
            self.send_text(news);
        }
    }

    pub fn is_held_by(&self, id: ConnectionId) -> bool {
        self.connection.as_ref().is_some_and(|it| it.outbox.id == id)
    }

    pub fn disconnect(&mut self) {
        self.connection = None;
        self.person.iter_mut().for_each(Person::let_go);
    }

    pub fn keep_answer(&mut self, answer: &str) {
        if self.decision.is_some() && self.answers.len() < QUEUED_ANSWERS {
            self.answers.push_back(answer.to_owned());
        }
    }
}

impl Seats {
    pub fn check_vacant(&self, seat: Seat) -> Result<(), Refusal> {
        match self.slots[seat].connection {
            _ if self.closed => Err(Refusal::EpisodeOver),
            Some(_) => Err(Refusal::SeatTaken),
            None => Ok(()),
        }
    }

    pub fn connect(
        &mut self,
        seat: Seat,
        outbox: Outbox,
        preview: &dyn State,
    ) -> Result<(), Refusal> {
        self.check_vacant(seat)?;
        let (slot, last_heard) = (&mut self.slots[seat], Instant::now());
        slot.connection =
            Some(Connection { outbox, last_heard, ready: true, is_viewer: false, in_step: false });
        slot.first_connected.get_or_insert_with(|| {
            tracing::info!("seat {seat} has connected");
            Instant::now()
        });
        let welcome = preview.seat_messages(seat).map(|(welcome, _)| welcome.to_string());
        for text in welcome.into_iter().chain(slot.form.clone()).chain(slot.decision.clone()) {
            slot.send_text(text);
        }
        Ok(())
    }

    pub fn everyone_is_ready(&self) -> bool {
        self.slots
            .values()
            .filter_map(|slot| slot.connection.as_ref())
            .all(|it| it.ready || it.is_viewer)
    }

    /// Tells each seat about a tick, in its game's way.
    pub fn show(&mut self, state: &dyn State) {
        for (seat, slot) in self.slots.iter().filter(|(_, slot)| slot.connection.is_some()) {
            if let Some((_, status)) = state.seat_messages(seat) {
                slot.send_text(status.to_string());
            }
        }
        self.show_picture(state);
    }

    /// Sends a frame to each seat, if its game has them.
    pub fn show_picture(&mut self, state: &dyn State) {
        for (seat, slot) in self.slots.iter_mut() {
            let Some(connection) = slot.connection.as_mut().filter(|it| !it.is_viewer) else {
                continue;
            };
            if state.seat_messages(seat).is_some() {
                return;
            }
            state.draw(Audience::Seat(seat), &mut slot.scene);
            let (changes, outbox) = (slot.scene.finish(), &connection.outbox);
            connection.ready = false;
            connection.in_step = outbox.has_room(connection.in_step)
                && outbox.send_all(&packets(if connection.in_step {
                    changes
                } else {
                    slot.scene.snapshot()
                }));
        }
    }

    /// Sends the results to seats whose game speaks JSON.
    pub fn announce_results(&self, state: &dyn State) {
        for (_, slot) in self.slots.iter().filter(|(seat, _)| state.seat_messages(*seat).is_some())
        {
            slot.send_text(format!(r#"{{"done":true,"result":{}}}"#, state.results()));
        }
    }

    /// Tells the seats that expect it that the episode is over.
    pub fn announce_final(&self, is_scored: bool) {
        let status = if is_scored { "complete" } else { "unscored" };
        let expects_it = |slot: &&Slot| slot.registration.as_ref().is_some_and(|it| it.gave_kind);
        for slot in self.slots.values().filter(expects_it) {
            slot.send_text(format!(r#"{{"type":"final","status":"{status}"}}"#));
        }
    }

    /// Closes each socket once it has been sent what is queued, and turns away any more.
    pub fn close(&mut self) {
        self.closed = true;
        self.slots.iter_mut().for_each(|(_, slot)| slot.connection = None);
    }
}
