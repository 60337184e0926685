//! Playing a replay back: verifying, seeking, reading and forking it.

mod outline;
mod reel;
mod verify;

use std::sync::Arc;

pub use outline::{Outline, RecordedOrder};
use reel::Reel;
pub use verify::Verdict;
pub(crate) use verify::{last_state, verify};

use crate::config::Config;
use crate::entry::{Configured, Setup};
use crate::episode::{Episode, Live, Options, write_opening};
use crate::events::{Event, Events, events_file};
use crate::game::{Game, Phase};
use crate::ledger::Entrant;
use crate::replay::{Gist, Record, Replay, Tape};
use crate::seat::BySeat;
use crate::state::State;

/// A seek re-simulates at most this many ticks, unless the replay is very long.
const KEYFRAME_TICKS: u32 = 128;
const MOST_KEYFRAMES: u32 = 1024;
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
    outline: Outline,
    /// The state at tick 0, before its hash is compared.
    start: Reel<G>,
    keyframes: Vec<Reel<G>>,
}

#[derive(Clone)]
struct Playhead<G: Game> {
    opened: Arc<Opened<G>>,
    reel: Reel<G>,
}

/// Plays the replay through once, so that nothing can fail later.
pub(crate) fn open<G: Game>(replay: Replay) -> Result<Box<dyn Playback>, String> {
    let verdict = verify::<G>(&replay)?;
    let mut start = Reel::<G>::new(&replay, true)?;
    if verdict.quirk.is_some() {
        start.table.game.enable_quirk();
    }
    let failures = replay.records.iter().filter_map(|(_, record)| match record {
        Record::Chat(_, _, Gist::Failure(failure)) => Some(failure.as_ref().clone()),
        _ => None,
    });
    let mut outline = Outline {
        first_tick: verdict.ticks,
        verdict,
        config: crate::config::without_host_keys(replay.config.clone()),
        turns: Vec::new(),
        failures: failures.collect(),
        beats: Vec::new(),
        lead: Vec::new(),
        lulls: Vec::new(),
    };
    let keyframes = survey(start.clone(), &replay, &mut outline)?;
    let reel = keyframes[0].clone();
    Ok(Box::new(Playhead { opened: Arc::new(Opened { replay, outline, start, keyframes }), reel }))
}

/// Fills in the outline, and returns the keyframes.
fn survey<G: Game>(
    mut reel: Reel<G>,
    replay: &Replay,
    outline: &mut Outline,
) -> Result<Vec<Reel<G>>, String> {
    let spacing = KEYFRAME_TICKS.max(replay.last_tick() / MOST_KEYFRAMES);
    let (mut events, mut notable_ticks) = (Events::new(true, false), Vec::new());
    reel.settle(replay, &mut events)?;
    let mut keyframes = vec![reel.clone()];
    loop {
        let (tick, game) = (reel.tick(), &reel.table.game);
        outline.mark(events.take_broadcast(), &mut notable_ticks);
        if game.phase() == Phase::Playing {
            outline.first_tick = outline.first_tick.min(tick);
        }
        let lead = game.lead();
        if reel.at_end || outline.lead.last().is_none_or(|(_, last)| *last != lead) {
            outline.lead.push((tick, lead));
        }
        if reel.at_end {
            outline.find_lulls(notable_ticks, &G::INFO.lulls);
            return Ok(keyframes);
        }
        outline.turns.extend(game.turn().map(|turn| (tick, turn)));
        if tick > 0 && tick.is_multiple_of(spacing) {
            keyframes.push(reel.clone());
        }
        reel.run_to(tick + 1, replay, &mut events)?;
    }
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
        &self.opened.outline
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
        let keyframes = &self.opened.keyframes;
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
        let Opened { replay, outline, keyframes, .. } = &*self.opened;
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
        let (mut reel, replay) = (self.opened.start.clone(), &self.opened.replay);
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
        let (replay, fork_tick) = (&self.opened.replay, self.reel.tick());
        if self.reel.at_end || self.reel.table.turn().is_none() {
            return Err(format!(
                "no orders are given at tick {fork_tick}, so play cannot branch there"
            ));
        }
        if let Some(tick) = self.reel.mismatch {
            return Err(format!(
                "the hash of tick {tick} does not match, so later play is unknown"
            ));
        }
        // Played afresh, so that the new replay has none of the old one's quirks or tokens.
        let mut reel = Reel::<G>::new(replay, true)?;
        for (seat, account) in reel.table.ledger.seats.iter_mut() {
            (account.entrant, account.repairs) = (entrants[seat].clone(), 0);
        }
        reel.table.ledger.stop_detail.clear();
        let mut tape = Tape::start(G::INFO, &reel.table.game.config().header());
        let is_join = |record: &Record| matches!(record, Record::Join(..));
        let first_joins =
            replay.records.iter().take_while(|(tick, it)| *tick == 0 && is_join(it)).count();
        replay.records[..first_joins].iter().for_each(|(_, join)| tape.copy(join));
        write_opening(&reel.table, &mut tape);

        let events = &mut Events::default();
        reel.settle(replay, events)?;
        while reel.tick() < fork_tick {
            let (first_record, first_input) = (reel.next_record.max(first_joins), reel.next_input);
            reel.run_to(reel.tick() + 1, replay, events)?;
            for (_, record) in &replay.records[first_record..reel.next_record] {
                if !matches!(record, Record::Chat(_, _, Gist::Register(_))) {
                    tape.copy(record);
                }
            }
            replay.inputs[first_input..reel.next_input]
                .iter()
                .for_each(|it| tape.input(it.seat, it.byte));
            tape.hash(reel.tick(), reel.table.game.hash());
        }
        Ok(Box::new(Live::resume(reel.table, tape, options)))
    }
}
