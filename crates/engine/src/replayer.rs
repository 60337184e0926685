//! Re-simulating a replay, one step at a time.

use std::sync::Arc;

use crate::compatibility::Game;
use crate::ending::EndRule;
use crate::events::Events;
use crate::json::{object, to_value};
use crate::ledger::{Decision, Decisions, Entrant};
use crate::marks::{self, MarksRecord};
use crate::replay::{ChatKind, Record, Replay};
use crate::resolved::Resolved;
use crate::seat::BySeat;
use crate::state::{GameState, State};

/// A position in a replay. A clone is a keyframe.
#[derive(Clone)]
pub(crate) struct Replayer<G: Game> {
    pub state: GameState<G>,
    /// The first tick whose hash differed from the recorded one.
    pub mismatch: Option<u32>,
    pub at_end: bool,
    /// Verification needs only the input, and skips reading the orders.
    reads_orders: bool,
    /// That of the latest step.
    pub input: G::Input,
    pub next_record: usize,
    pub next_control: usize,
    next_hash: usize,
}

impl<G: Game> Replayer<G> {
    /// The state at tick 0, which [`Replayer::settle`] has yet to check.
    pub fn new(replay: &Replay, reads_orders: bool) -> Result<Self, String> {
        let config = Resolved::<G>::recorded(&replay.config)?;
        if replay.version != config.version().to_string() {
            return Err(format!(
                "the replay is of game version {:?}, but this release plays its config by version \
                 {}; a later release may have written it",
                replay.version,
                config.version()
            ));
        }
        let mut entrants = BySeat::from_fn(|_| Entrant::absent(G::INFO));
        for (_, record) in &replay.records {
            if let Record::Chat(_, _, ChatKind::Register(it)) = record {
                let baseline =
                    it.baseline.as_ref().and_then(|name| G::INFO.baseline(name)).unwrap_or(0);
                entrants[it.seat] = Entrant { baseline, ..Entrant::deciding(it.kind, &it.policy) };
            }
        }
        let seed = config.common.seed;
        let mut state = GameState::new(Arc::new(config), seed, &entrants);
        if let Some(results) = &replay.results {
            G::restore_ledger(&mut state.ledger, results);
        }
        Ok(Replayer {
            state,
            mismatch: None,
            at_end: false,
            reads_orders,
            input: G::Input::default(),
            next_record: 0,
            next_control: 0,
            next_hash: 0,
        })
    }

    /// Plays a whole replay from its start.
    pub fn play_through(&mut self, replay: &Replay) -> Result<(), String> {
        let events = &mut Events::default();
        self.settle(replay, events)?;
        self.run_to(u32::MAX, replay, events)
    }

    pub fn tick(&self) -> u32 {
        self.state.game.tick()
    }

    /// Steps until `tick` or the end.
    pub fn run_to(
        &mut self,
        tick: u32,
        replay: &Replay,
        events: &mut Events,
    ) -> Result<(), String> {
        let last_tick = replay.last_tick();
        while !self.at_end && self.tick() < tick {
            self.apply_due(replay, events)?;
            if self.tick() + 1 != last_tick || !self.try_original_halt(replay, events) {
                self.state.game.step(&self.input, events);
            }
            self.settle(replay, events)?;
        }
        Ok(())
    }

    /// Compares the present tick's hash, and after the last one plays the recorded ending.
    #[inline]
    pub fn settle(&mut self, replay: &Replay, events: &mut Events) -> Result<(), String> {
        if let Some(&(tick, hash)) = replay.hashes.get(self.next_hash)
            && tick == self.tick()
        {
            self.next_hash += 1;
            if self.mismatch.is_none() && hash != self.state.game.hash() {
                self.mismatch = Some(tick);
            }
        }
        match replay.hashes.get(self.next_hash) {
            None => return self.end(replay, events),
            Some(&(unreached, _)) if self.state.is_finished() => {
                self.mismatch.get_or_insert(unreached);
                self.at_end = true;
            }
            Some(_) => {}
        }
        Ok(())
    }

    #[cold]
    fn end(&mut self, replay: &Replay, events: &mut Events) -> Result<(), String> {
        self.at_end = true;
        if !self.state.is_finished() {
            self.apply_due(replay, events)?;
            match replay.interruption() {
                Some(EndRule::SimFault) => self.state.game.step(&self.input, events),
                Some(rule) => self.state.halt(rule, events),
                None => {}
            }
        }
        Ok(())
    }

    #[cold]
    fn try_original_halt(&mut self, replay: &Replay, events: &mut Events) -> bool {
        if replay.interruption() != Some(EndRule::WallClock) {
            return false;
        }
        let mut halted = self.state.game.clone();
        halted.halt_as_original(&mut Events::default());
        let is_last = |game: &G| replay.hashes.last() == Some(&(game.tick(), game.hash()));
        let mut stepped = self.state.game.clone();
        stepped.step(&self.input, &mut Events::default());
        // Between rounds both endings can give the same hash, and only the results tell them apart.
        let results = || object(to_value(&halted.results(&self.state.ledger, halted.ending())));
        let matches = is_last(&halted) && (!is_last(&stepped) || replay.results == Some(results()));
        if matches {
            self.state.game.halt_as_original(events);
        }
        matches
    }

    #[inline(always)]
    fn apply_due(&mut self, replay: &Replay, events: &mut Events) -> Result<(), String> {
        let tick = self.tick();
        let located = |why| format!("the replay cannot be played at tick {tick}: {why}");
        G::expire_input(&mut self.input);
        if replay.records.get(self.next_record).is_some_and(|(due, _)| *due <= tick) {
            self.apply_records(replay, events).map_err(located)?;
        }
        while let Some(it) = replay.controls.get(self.next_control).filter(|it| it.tick <= tick) {
            G::read_control(&mut self.input, it.seat, it.byte);
            self.next_control += 1;
        }
        Ok(())
    }

    #[inline(never)]
    fn apply_records(&mut self, replay: &Replay, events: &mut Events) -> Result<(), String> {
        let pending = &replay.records[self.next_record..];
        let due = &pending[..pending.iter().take_while(|(due, _)| *due <= self.tick()).count()];
        self.next_record += due.len();

        let arrivals =
            due.iter().take_while(|(_, it)| matches!(it, Record::Leave(_) | Record::Join(..)));
        let (arrivals, rest) = due.split_at(arrivals.count());
        arrivals.iter().try_for_each(|(_, record)| self.apply_record(record))?;
        let decisions = self.read_decisions(rest);
        if decisions.iter().next().is_some() {
            self.state.adopt(decisions, events);
        }
        rest.iter().try_for_each(|(_, record)| self.apply_record(record))
    }

    /// Counts the orders among the records, and reads them if that is wanted.
    fn read_decisions(&mut self, records: &[(u32, Record)]) -> Decisions<G::Order> {
        let mut decisions = Decisions::default();
        for (_, record) in records {
            if let Record::Chat(_, _, ChatKind::Failure(failure)) = record {
                decisions.failures.push(failure.as_ref().clone());
            }
        }
        let causes = decisions.causes();
        for (_, record) in records {
            if let Record::Chat(_, ref text, ChatKind::Order { seat, source, latency_ms }) = *record
            {
                self.state.ledger.count(seat, source, causes[seat]);
                if self.reads_orders {
                    let order = serde_json::from_str(text)
                        .ok()
                        .and_then(|it| self.state.game.recorded_order(&it));
                    decisions.orders[seat] =
                        order.map(|order| Decision { order, source, latency_ms });
                }
            }
        }
        decisions
    }

    fn apply_record(&mut self, record: &Record) -> Result<(), String> {
        let game = &mut self.state.game;
        match record {
            Record::Join(seat, name) => {
                self.state.ledger.seats[*seat].name = name.to_string();
                game.join(*seat, name)
            }
            Record::Leave(seat) => game.leave(*seat),
            Record::Chat(_, text, ChatKind::Marks) => {
                if self.reads_orders
                    && let Ok(MarksRecord { seat, marks, .. }) = serde_json::from_str(text)
                {
                    self.state.marks[seat] = marks::read(&marks);
                }
                Ok(())
            }
            Record::Plan(_) | Record::Chat(..) => game.read_record(&mut self.input, record),
        }
    }
}
