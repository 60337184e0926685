//! Playing a replay back: verifying, seeking, reading and forking it.

mod fork;
mod outline;
mod reel;
mod survey;
mod verify;

use std::sync::Arc;

pub use outline::{Outline, RecordedOrder};
use reel::Reel;
use survey::Survey;
pub use verify::Verdict;
pub(crate) use verify::{last_state, verify};

use crate::entry::{Configured, Setup};
use crate::episode::{Episode, Options};
use crate::events::{Event, Events, events_file};
use crate::game::Game;
use crate::ledger::Entrant;
use crate::replay::{Gist, Record, Replay};
use crate::seat::BySeat;
use crate::state::State;

const ALREADY_PLAYED: &str = "the whole replay was played when it was opened";

/// A playhead on a replay. It starts at tick 0.
pub trait Playback: Send + Sync {
    /// The state at the playhead, before that tick's orders.
    fn state(&self) -> &dyn State;
    fn outline(&self) -> &Outline;
    /// The replay's config.
    #[cfg(not(target_family = "wasm"))]
    fn setup(&self) -> Arc<dyn Setup>;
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
    #[cfg(not(target_family = "wasm"))]
    fn fork(
        &self,
        entrants: &BySeat<Entrant>,
        options: Options,
    ) -> Result<Box<dyn Episode>, String>;
}

struct Opened<G: Game> {
    replay: Replay,
    survey: Survey<G>,
}

#[derive(Clone)]
struct Playhead<G: Game> {
    opened: Arc<Opened<G>>,
    reel: Reel<G>,
}

pub(crate) fn open<G: Game>(replay: Replay) -> Result<Box<dyn Playback>, String> {
    let survey = Survey::of(&replay)?;
    let reel = survey.keyframes[0].clone();
    Ok(Box::new(Playhead::<G> { opened: Arc::new(Opened { replay, survey }), reel }))
}

impl<G: Game> Playhead<G> {
    fn run_to(&mut self, tick: u32, events: &mut Events) {
        self.reel.run_to(tick, &self.opened.replay, events).expect(ALREADY_PLAYED);
    }
}

impl<G: Game> Playback for Playhead<G> {
    fn state(&self) -> &dyn State {
        &self.reel.table
    }

    fn outline(&self) -> &Outline {
        &self.opened.survey.outline
    }

    #[cfg(not(target_family = "wasm"))]
    fn setup(&self) -> Arc<dyn Setup> {
        Arc::new(Configured::<G>(self.reel.table.game.config().clone()))
    }

    fn is_at_end(&self) -> bool {
        self.reel.at_end
    }

    fn play(&mut self, ticks: u32) -> Vec<Event> {
        let mut events = Events::new(true, false);
        self.run_to(self.reel.tick().saturating_add(ticks), &mut events);
        events.take_broadcast()
    }

    fn seek(&mut self, tick: u32) {
        let keyframes = &self.opened.survey.keyframes;
        let keyframe =
            &keyframes[keyframes.partition_point(|it| it.tick() <= tick).saturating_sub(1)];
        if !(keyframe.tick()..=tick).contains(&self.reel.tick()) {
            self.reel = keyframe.clone();
        }
        self.run_to(tick, &mut Events::default());
    }

    fn duplicate(&self) -> Box<dyn Playback> {
        Box::new(self.clone())
    }

    fn orders(&self) -> Vec<RecordedOrder> {
        let Opened { replay, survey: Survey { outline, keyframes, .. } } = &*self.opened;
        let mut playhead = Playhead { opened: self.opened.clone(), reel: keyframes[0].clone() };
        let mut orders = Vec::new();
        for &(tick, turn) in &outline.turns {
            playhead.seek(tick);
            let first_record = playhead.reel.next_record;
            playhead.seek(tick + 1);
            for (_, record) in &replay.records[first_record..playhead.reel.next_record] {
                if let Record::Chat(_, _, Gist::Order { seat, .. }) = *record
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
        let (mut reel, replay) = (self.opened.survey.start.clone(), &self.opened.replay);
        let mut events = Events::new(false, true);
        reel.settle(replay, &mut events).expect(ALREADY_PLAYED);
        reel.run_to(u32::MAX, replay, &mut events).expect(ALREADY_PLAYED);
        events_file(events.analysis(), reel.tick(), G::INFO.version)
    }

    #[cfg(not(target_family = "wasm"))]
    fn fork(
        &self,
        entrants: &BySeat<Entrant>,
        options: Options,
    ) -> Result<Box<dyn Episode>, String> {
        Ok(Box::new(fork::fork(&self.opened.replay, &self.reel, entrants, options)?))
    }
}
