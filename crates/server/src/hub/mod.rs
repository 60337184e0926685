//! What seats and viewers connect to.

mod event_log;
mod outbox;
mod people;
mod seat_link;
mod seats;
mod viewers;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use cogcade_engine::{BySeat, Entrant, Options, Seat, Setup, State};
pub use outbox::{ConnectionId, Outgoing, Packet};
pub(crate) use outbox::{Outbox, channel, packets};
pub use seat_link::SeatConnection;
pub(crate) use seat_link::SeatLink;
pub(crate) use seats::Seats;
use subtle::ConstantTimeEq;
use tokio::sync::Notify;
use tokio::time::timeout;
pub(crate) use viewers::Viewers;
pub use viewers::{MAX_VIEWERS, ViewerKind};

/// A seat's holder who has been silent for this long is pinged when somebody else asks for the seat.
const SUSPECT_SILENCE: Duration = Duration::from_secs(5);
const TIME_TO_PONG: Duration = Duration::from_secs(2);

/// Why a connection is turned away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    BadCredentials,
    SeatTaken,
    EpisodeOver,
    Full,
}

pub struct Hub {
    /// A seat with no token cannot be taken.
    tokens: BySeat<Option<String>>,
    spectator_token: Option<String>,
    /// Any game at tick 0, to show seats while they wait.
    preview: Box<dyn State>,
    seats: Mutex<Seats>,
    viewers: Mutex<Viewers>,
    changed: Notify,
    replay: OnceLock<Bytes>,
}

fn is_token(expected: &Option<String>, given: &str) -> bool {
    expected.as_ref().is_some_and(|it| it.as_bytes().ct_eq(given.as_bytes()).into())
}

impl Hub {
    pub fn new(
        setup: &dyn Setup,
        tokens: BySeat<Option<String>>,
        spectator_token: Option<String>,
    ) -> Arc<Hub> {
        let info = setup.game().info();
        let nobody = BySeat::from_fn(|_| Entrant::absent(info));
        Arc::new(Hub {
            tokens,
            spectator_token,
            preview: setup.start(0, &nobody, Options::default()).state().snapshot(),
            seats: Mutex::default(),
            viewers: Mutex::new(Viewers::new(info)),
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

    /// Takes a seat until the [`SeatConnection`] is dropped.
    pub fn sit(self: &Arc<Self>, seat: Seat) -> Result<(SeatConnection, Outgoing), Refusal> {
        let (outbox, outgoing) = channel();
        self.seats().connect(seat, outbox, &*self.preview)?;
        self.changed.notify_waiters();
        Ok((SeatConnection::new(self.clone(), seat, outgoing.id), outgoing))
    }

    /// Frees the seat if its connection has dropped without closing. Only a newcomer with the seat's
    /// token sets this off, so a player that reads nothing while it thinks is otherwise left alone.
    pub async fn free_if_dead(&self, seat: Seat) {
        let silent_holder = || {
            let slot = &self.seats().slots[seat];
            let silent = slot.connection.as_ref()?;
            (silent.last_heard.elapsed() >= SUSPECT_SILENCE).then(|| silent.outbox.clone())
        };
        let Some(holder) = silent_holder() else { return };
        holder.send(Packet::Ping);
        let has_answered = || silent_holder().is_none_or(|it| it.id != holder.id).then_some(());
        if timeout(TIME_TO_PONG, self.wait_for(has_answered)).await.is_err() {
            tracing::info!("seat {seat} no longer answers, and passes to a new connection");
            self.seats().slots[seat].disconnect();
            self.viewers().dismiss(holder.id);
        }
    }

    /// Adds a viewer, who stays until the [`Outgoing`] is dropped.
    pub fn admit(&self, kind: ViewerKind) -> Result<Outgoing, Refusal> {
        let (outbox, outgoing) = channel();
        self.viewers().admit(kind, outbox)?;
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
        self.seats().show_picture(&*self.preview);
    }

    // A game that panics while it is drawn must not take the sockets down with it.
    pub(crate) fn seats(&self) -> MutexGuard<'_, Seats> {
        self.seats.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn viewers(&self) -> MutexGuard<'_, Viewers> {
        self.viewers.lock().unwrap_or_else(PoisonError::into_inner)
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
