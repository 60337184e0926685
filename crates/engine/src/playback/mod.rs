//! Playing a replay back: verifying, seeking, reading and forking it.

mod fork;
mod index;
mod outline;

use std::sync::Arc;

use index::Index;
pub use outline::{Outline, RecordedOrder};

use crate::compatibility::Game;
use crate::episode::{Episode, Options};
use crate::events::{Event, Events, events_file};
use crate::ledger::Entrant;
use crate::replay::{ChatKind, Record, Replay};
use crate::replayer::Replayer;
use crate::seat::BySeat;
use crate::state::State;

const ALREADY_PLAYED: &str = "the whole replay was played when it was opened";

/// A playhead on a replay. It starts at tick 0.
pub trait Playback: Send + Sync {
    /// The state at the playhead, before that tick's orders.
    fn state(&self) -> &dyn State;
    fn outline(&self) -> &Outline;
    fn is_at_end(&self) -> bool;

    /// Steps on by some ticks, and returns the chrome's events for them.
    fn play(&mut self, ticks: u32) -> Vec<Event>;

    /// Goes to a tick, or to the end if there is no such tick.
    fn seek(&mut self, tick: u32);

    /// Another playhead, at the same tick. It shares the replay and the keyframes.
    fn duplicate(&self) -> Box<dyn Playback>;

    fn orders(&self) -> Vec<RecordedOrder>;
    fn events_file(&self) -> String;

    /// A live episode that carries on from the playhead with these policies. Its replay starts
    /// with this one's records.
    #[cfg(feature = "live")]
    fn fork(
        &self,
        entrants: &BySeat<Entrant>,
        options: Options,
    ) -> Result<Box<dyn Episode>, String>;
}

struct Opened<G: Game> {
    replay: Replay,
    index: Index<G>,
}

#[derive(Clone)]
struct Playhead<G: Game> {
    opened: Arc<Opened<G>>,
    replayer: Replayer<G>,
}

pub(crate) fn open<G: Game>(replay: Replay) -> Result<Box<dyn Playback>, String> {
    let index = Index::of(&replay)?;
    let replayer = index.keyframes[0].clone();
    Ok(Box::new(Playhead::<G> { opened: Arc::new(Opened { replay, index }), replayer }))
}

impl<G: Game> Playhead<G> {
    fn run_to(&mut self, tick: u32, events: &mut Events) {
        self.replayer.run_to(tick, &self.opened.replay, events).expect(ALREADY_PLAYED);
    }
}

impl<G: Game> Playback for Playhead<G> {
    fn state(&self) -> &dyn State {
        &self.replayer.state
    }

    fn outline(&self) -> &Outline {
        &self.opened.index.outline
    }

    fn is_at_end(&self) -> bool {
        self.replayer.at_end
    }

    fn play(&mut self, ticks: u32) -> Vec<Event> {
        let mut events = Events::new(true, false);
        self.run_to(self.replayer.tick().saturating_add(ticks), &mut events);
        events.take_broadcast()
    }

    fn seek(&mut self, tick: u32) {
        let keyframes = &self.opened.index.keyframes;
        let keyframe =
            &keyframes[keyframes.partition_point(|it| it.tick() <= tick).saturating_sub(1)];
        if !(keyframe.tick()..=tick).contains(&self.replayer.tick()) {
            self.replayer = keyframe.clone();
        }
        self.run_to(tick, &mut Events::default());
    }

    fn duplicate(&self) -> Box<dyn Playback> {
        Box::new(self.clone())
    }

    fn orders(&self) -> Vec<RecordedOrder> {
        let Opened { replay, index: Index { outline, keyframes, .. } } = &*self.opened;
        let mut playhead = Playhead { opened: self.opened.clone(), replayer: keyframes[0].clone() };
        let mut orders = Vec::new();
        for &(tick, turn) in &outline.turns {
            playhead.seek(tick);
            let first_record = playhead.replayer.next_record;
            playhead.seek(tick + 1);
            for (_, record) in &replay.records[first_record..playhead.replayer.next_record] {
                if let Record::Chat(_, _, ChatKind::Order { seat, .. }) = *record
                    && let Some(given) = playhead.state().standing_order(seat)
                {
                    orders.push(RecordedOrder {
                        tick,
                        wave: turn.wave,
                        turn: turn.number,
                        seat,
                        given,
                    });
                }
            }
        }
        orders
    }

    fn events_file(&self) -> String {
        let (mut replayer, replay) = (self.opened.index.start.clone(), &self.opened.replay);
        let mut events = Events::new(false, true);
        replayer.settle(replay, &mut events).expect(ALREADY_PLAYED);
        replayer.run_to(u32::MAX, replay, &mut events).expect(ALREADY_PLAYED);
        events_file(events.analysis(), replayer.tick(), replayer.state.version())
    }

    #[cfg(feature = "live")]
    fn fork(
        &self,
        entrants: &BySeat<Entrant>,
        options: Options,
    ) -> Result<Box<dyn Episode>, String> {
        Ok(Box::new(fork::fork(&self.opened.replay, &self.replayer, entrants, options)?))
    }
}
