//! Slowing all of a run's calls to one model together while it is in trouble.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

const FIRST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);

/// Failures with no success between them.
#[derive(Clone, Copy, Default)]
pub(super) struct Streak {
    pub failures: u32,
    since: Option<Instant>,
}

impl Streak {
    /// Counts a failure, and returns the pause that is due: twice the last one.
    pub fn extend(&mut self) -> Duration {
        self.since.get_or_insert_with(Instant::now);
        self.failures += 1;
        FIRST_PAUSE.saturating_mul(2u32.saturating_pow(self.failures - 1)).min(LONGEST_PAUSE)
    }

    pub fn duration(&self) -> Duration {
        self.since.map_or(Duration::ZERO, |it| it.elapsed())
    }
}

/// Each failure pauses every call, and halves how many may be in flight. Each success allows one
/// more. So an outage is probed by a single call at a time, and a recovery is not met by a rush.
#[derive(Default)]
pub(super) struct Backoff {
    state: Mutex<State>,
    changed: Notify,
}

#[derive(Default)]
struct State {
    in_flight: usize,
    /// `None` until something has failed.
    most_in_flight: Option<usize>,
    paused_until: Option<Instant>,
    /// Counts the pauses. Calls that fail together lengthen the pause only once.
    round: u64,
    streak: Streak,
}

/// Leave to have one call in flight.
pub(super) struct Permit<'a> {
    backoff: &'a Backoff,
    round: u64,
}

impl Backoff {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn permit(&self) -> Permit<'_> {
        loop {
            let changed = self.changed.notified();
            let pause = {
                let mut state = self.state();
                let pause = state.paused_until.filter(|&it| it > Instant::now());
                if pause.is_none() && state.most_in_flight.is_none_or(|it| state.in_flight < it) {
                    state.in_flight += 1;
                    return Permit { backoff: self, round: state.round };
                }
                pause
            };
            match pause {
                Some(end) => sleep_until(end).await,
                None => changed.await,
            }
        }
    }
}

impl Permit<'_> {
    pub fn succeeded(self) {
        let mut state = self.backoff.state();
        state.streak = Streak::default();
        state.most_in_flight = state.most_in_flight.map(|it| it + 1);
    }

    /// Pauses for at least `asked_wait`, and returns the failures since the model last answered.
    pub fn failed(&self, asked_wait: Duration) -> Streak {
        let mut state = self.backoff.state();
        let allowed = state.most_in_flight.unwrap_or(usize::MAX).min(state.in_flight);
        state.most_in_flight = Some((allowed / 2).max(1));
        let mut pause = asked_wait;
        if self.round == state.round {
            state.round += 1;
            pause = pause.max(state.streak.extend());
        }
        state.paused_until = state.paused_until.max(Some(Instant::now() + pause));
        state.streak
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.backoff.state().in_flight -= 1;
        self.backoff.changed.notify_waiters();
    }
}
