//! What seats and viewers connect to.

mod gallery;
mod news;
mod outbox;
mod room;
mod seat_link;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use bytes::Bytes;
use cogcade_engine::{BySeat, Entrant, Options, Seat, Setup, State};
pub(crate) use gallery::Gallery;
pub use gallery::{Admission, MAX_VIEWERS};
pub use outbox::{Outgoing, Packet};
pub(crate) use outbox::{channel, packets};
pub(crate) use room::Room;
pub use seat_link::Occupant;
pub(crate) use seat_link::SeatLink;
use subtle::ConstantTimeEq;
use tokio::sync::Notify;

/// Why a connection is turned away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    BadCredentials,
    SeatTaken,
    EpisodeOver,
    Full,
}

pub struct Venue {
    /// A seat with no token cannot be taken.
    tokens: BySeat<Option<String>>,
    spectator_token: Option<String>,
    /// Any game at tick 0, to show seats while they wait.
    preview: Box<dyn State>,
    room: Mutex<Room>,
    gallery: Mutex<Gallery>,
    changed: Notify,
    replay: OnceLock<Bytes>,
}

fn is_token(expected: &Option<String>, given: &str) -> bool {
    expected.as_ref().is_some_and(|it| it.as_bytes().ct_eq(given.as_bytes()).into())
}

impl Venue {
    pub fn new(
        setup: &dyn Setup,
        tokens: BySeat<Option<String>>,
        spectator_token: Option<String>,
    ) -> Arc<Venue> {
        let info = setup.game().info();
        let nobody = BySeat::from_fn(|_| Entrant::absent(info));
        Arc::new(Venue {
            tokens,
            spectator_token,
            preview: setup.start(0, &nobody, Options::default()).state().snapshot(),
            room: Mutex::default(),
            gallery: Mutex::new(Gallery::new(info)),
            changed: Notify::new(),
            replay: OnceLock::new(),
        })
    }

    /// The seat that a slot and token name.
    pub fn authenticate(&self, slot: &str, token: &str) -> Result<Seat, Refusal> {
        let seat = slot.parse().ok().filter(|&seat| is_token(&self.tokens[seat], token));
        seat.ok_or(Refusal::BadCredentials)
    }

    pub fn is_spectator_token(&self, token: &str) -> bool {
        is_token(&self.spectator_token, token)
    }

    /// Takes a seat until the [`Occupant`] is dropped.
    pub fn sit(self: &Arc<Self>, seat: Seat) -> Result<(Occupant, Outgoing), Refusal> {
        let (outbox, outgoing) = channel();
        self.room().connect(seat, outbox, &*self.preview)?;
        self.changed.notify_waiters();
        Ok((Occupant::new(self.clone(), seat), outgoing))
    }

    /// Adds a viewer, who stays until the [`Outgoing`] is dropped.
    pub fn admit(&self, admission: Admission) -> Result<Outgoing, Refusal> {
        let (outbox, outgoing) = channel();
        self.gallery().admit(admission, outbox)?;
        self.changed.notify_waiters();
        Ok(outgoing)
    }

    /// The finished episode's replay.
    pub fn replay(&self) -> Option<Bytes> {
        self.replay.get().cloned()
    }

    pub(crate) fn keep_replay(&self, replay: Bytes) {
        self.replay.get_or_init(|| replay);
    }

    /// The seats that somebody could take.
    pub(crate) fn open_seats(&self) -> impl Iterator<Item = Seat> {
        Seat::ALL.into_iter().filter(|&seat| self.tokens[seat].is_some())
    }

    /// Sends the waiting seats a frame.
    pub(crate) fn show_lobby(&self) {
        self.room().show_picture(&*self.preview);
    }

    // A game that panics while it is drawn must not take the sockets down with it.
    pub(crate) fn room(&self) -> MutexGuard<'_, Room> {
        self.room.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn gallery(&self) -> MutexGuard<'_, Gallery> {
        self.gallery.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Looks again whenever somebody comes, goes or speaks, until `look` finds something.
    pub(crate) async fn wait_for<T>(&self, mut look: impl FnMut() -> Option<T>) -> T {
        loop {
            let changed = self.changed.notified();
            if let Some(found) = look() {
                return found;
            }
            changed.await;
        }
    }
}
