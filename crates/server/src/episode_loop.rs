//! Playing an episode in a hub, against the clock.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use cogcade_engine::hosting::Pacing;
use cogcade_engine::{AnyGame, Episode, PolicyKind, Seat, Source, text};
use cogcade_seats::{Commanders, Exchange, RunError, take_turn_telling};
use futures_util::FutureExt;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use crate::budget::Budget;
use crate::hub::Hub;

/// How often viewers who fell behind are looked after while the episode waits.
const CATCH_UP_EVERY: Duration = Duration::from_millis(250);

pub(crate) struct EpisodeLoop<'a> {
    pub game: AnyGame,
    pub hub: &'a Hub,
    pub commanders: Commanders,
    pub pacing: Pacing,
    /// `None` for a local game, which may take as long as it likes.
    pub budget: Option<Budget>,
    /// Filled only for a local game.
    pub transcript: Vec<Exchange>,
}

impl EpisodeLoop<'_> {
    /// Plays to the end, whatever seats, providers or the game itself do, and shows the last frame.
    /// A commander's fatal error ends the episode as a fault, and is returned.
    pub async fn run(&mut self, episode: &mut dyn Episode) -> Option<RunError> {
        let (hub, deadline) = (self.hub, self.budget.as_ref().map(|it| it.deadline));
        let is_outside =
            |it: &cogcade_engine::ledger::Account| it.entrant.kind == PolicyKind::External;
        hub.viewers().guarded = episode.state().ledger().seats.values().any(is_outside);
        let out_of_time = async {
            match deadline {
                Some(deadline) => sleep_until(deadline).await,
                None => std::future::pending().await,
            }
        };
        let mut fatal = None;
        tokio::select! {
            biased;
            () = out_of_time => {
                tracing::warn!("wallClockBudgetSeconds ran out at tick {}", episode.state().tick());
                episode.stop_for_deadline();
            }
            played = AssertUnwindSafe(self.play(episode)).catch_unwind() => match played {
                Ok(Ok(())) => {}
                Ok(Err(error)) => {
                    // The error may quote a provider, which viewers must not see.
                    episode.stop_for_fault("a seat could not be asked for its order");
                    fatal = Some(error);
                }
                Err(_) => episode.stop_for_fault("the game panicked while it was being shown"),
            },
            never = look_after_viewers(hub) => never,
        }
        let events = episode.take_events();
        hub.viewers().await_seats(Default::default());
        let last_frame = AssertUnwindSafe(|| {
            hub.seats().announce_results(episode.state());
            hub.viewers().note_tick(episode.state(), events);
            hub.viewers().show(episode.state());
        });
        if catch_unwind(last_frame).is_err() {
            tracing::warn!("the last frame could not be drawn");
        }
        fatal
    }

    async fn play(&mut self, episode: &mut dyn Episode) -> Result<(), RunError> {
        let mut tick_time = Duration::from_secs(1) / self.game.info().ticks_per_second;
        let mut next_tick = Instant::now();
        self.hub.viewers().note_tick(episode.state(), Vec::new());
        while !episode.state().is_finished() {
            if self.budget.is_none() {
                tick_time = self.hub.steer(episode).await;
            }
            let deciding = Seat::ALL.map(|seat| episode.owes(seat));
            if deciding.contains(&true) {
                self.hub.open_turn(episode);
                self.take_turn(episode).await?;
                self.hub.viewers().await_seats(Default::default());
            }
            episode.step();
            let events = episode.take_events();
            for seat in Seat::ALL.into_iter().filter(|seat| deciding[seat.index()]) {
                log_fallback(episode, seat);
            }
            self.hub.seats().show(episode.state());
            self.hub.viewers().note_tick(episode.state(), events);

            let now = Instant::now();
            match self.pacing {
                Pacing::RealTime => {
                    next_tick = (next_tick + tick_time).max(now + tick_time / 2);
                    sleep_until(next_tick).await;
                }
                Pacing::WhenReady if !self.hub.seats().everyone_is_ready() => {
                    let ready =
                        self.hub.wait_for(|| self.hub.seats().everyone_is_ready().then_some(()));
                    let _silent_seat = timeout_at(now + tick_time, ready).await;
                }
                Pacing::WhenReady | Pacing::FlatOut => tokio::task::yield_now().await,
            }
        }
        Ok(())
    }

    async fn take_turn(&mut self, episode: &mut dyn Episode) -> Result<(), RunError> {
        if let Some(budget) = &mut self.budget {
            budget.before_turn(episode).await;
        }
        let (began, calls_before) = (Instant::now(), self.budget.as_ref().map_or(0, Budget::calls));
        let settle = |seat, exchanges: &[Exchange]| self.hub.settle(seat, exchanges);
        let exchanges = take_turn_telling(self.game, episode, &mut self.commanders, settle).await?;
        for Exchange { seat, attempt, failure, .. } in &exchanges {
            if let Some((cause, detail)) = failure {
                tracing::info!(
                    "seat {seat}, attempt {attempt}: {cause}: {}",
                    text::printable(detail)
                );
            }
        }
        match &mut self.budget {
            Some(budget) => budget.after_turn(began, calls_before),
            None => self.transcript.extend(exchanges),
        }
        Ok(())
    }
}

fn log_fallback(episode: &dyn Episode, seat: Seat) {
    let order = episode.state().standing_order(seat).filter(|it| it.source == Source::Fallback);
    if let Some(cause) = order.and_then(|it| it.cause) {
        tracing::warn!("seat {seat} is falling back at tick {}: {cause}", episode.state().tick());
    }
}

pub(crate) async fn look_after_viewers(hub: &Hub) -> ! {
    loop {
        sleep(CATCH_UP_EVERY).await;
        // A picture that cannot be drawn has already ended the episode as a fault.
        let _ = catch_unwind(AssertUnwindSafe(|| hub.viewers().catch_up()));
    }
}
