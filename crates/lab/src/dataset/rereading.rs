//! Judging a transcript's replies as a live episode would today. The transcript's own count of
//! repairs may be that of an older reader.

use cogcade_engine::playback::RecordedOrder;
use cogcade_engine::{Episode, Options, Playback, Source};
use cogcade_seats::{Attempts, Exchange};

pub(super) enum Reading {
    /// The reply needs no interpreting.
    Clean(String),
    /// The order that was played stands, but there is no reply that can be shown for it.
    OrderOnly,
    /// The reply means another order than was played, or none.
    Misread,
}

/// A live fork that follows a playback, since a reply's meaning depends on the state.
#[derive(Default)]
pub(super) struct Rereader(Option<Box<dyn Episode>>);

/// A strict league would refuse them from a model that had learnt to write them.
fn has_marks(reply: &str) -> bool {
    reply.contains(r#""marks""#)
}

impl Rereader {
    /// Give it each recorded order in turn, with the playhead on it and its turn's attempts.
    pub fn read(
        &mut self,
        playback: &dyn Playback,
        order: &RecordedOrder,
        attempts: &[&Exchange],
    ) -> Reading {
        if order.given.source != Source::Own {
            return Reading::OrderOnly;
        }
        let Some((reply, played)) =
            attempts.iter().find_map(|it| it.reply.as_ref().zip(it.order.as_ref()))
        else {
            self.0 = None;
            return Reading::OrderOnly;
        };
        let Some(episode) = self.catch_up(playback) else { return Reading::Misread };
        let read = Attempts::default().answer(episode, order.seat, &Ok(reply.clone()), false);
        match read.ok().filter(|read| read.order == *played) {
            Some(read)
                if read.repairs.is_empty()
                    && read.strict_refusal.is_none()
                    && !reply.cut_off
                    && !has_marks(&reply.text) =>
            {
                Reading::Clean(reply.text.clone())
            }
            Some(_) => Reading::OrderOnly,
            None => {
                self.0 = None;
                Reading::Misread
            }
        }
    }

    /// Forking plays from the start, so it is done again only if the fork has gone another way.
    fn catch_up(&mut self, playback: &dyn Playback) -> Option<&mut dyn Episode> {
        let state = playback.state();
        if let Some(episode) = &mut self.0 {
            while episode.state().tick() < state.tick() && !episode.state().is_finished() {
                episode.step();
            }
        }
        if self.0.as_ref().is_none_or(|episode| episode.state().hash() != state.hash()) {
            let entrants = state.ledger().seats.map(|account| account.entrant.clone());
            self.0 = playback.fork(&entrants, Options::default()).ok();
        }
        Some(&mut **self.0.as_mut()?)
    }
}
