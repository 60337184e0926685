//! Re-simulating a replay, one step at a time.

use crate::config::{Config, Origin};
use crate::events::Events;
use crate::game::{Controls, Game, Halt};
use crate::ledger::{Decision, Decisions, Entrant, Ledger};
use crate::replay::{Cue, Gist, Input, Record, Replay};
use crate::seat::BySeat;
use crate::state::Table;

/// A position in a replay. A clone is a keyframe.
#[derive(Clone)]
pub(super) struct Reel<G: Game> {
    pub table: Table<G>,
    /// The first tick whose hash differed from the recorded one.
    pub mismatch: Option<u32>,
    pub at_end: bool,
    /// Verification needs only the input, and skips reading the orders.
    reads_orders: bool,
    controls: Controls,
    pub next_record: usize,
    pub next_input: usize,
    next_hash: usize,
}

impl<G: Game> Reel<G> {
    /// The state at tick 0, which [`Reel::settle`] has yet to check.
    pub fn new(replay: &Replay, reads_orders: bool) -> Result<Self, String> {
        let config = G::Config::resolve(&replay.config, Origin::Replay)
            .map_err(|why| format!("the replay's config is unusable: {why}"))?;
        let mut ledger =
            Ledger::new(config.names(), &BySeat::from_fn(|_| Entrant::absent(G::INFO)));
        for (_, record) in &replay.records {
            if let Record::Chat(_, _, Gist::Register(it)) = record {
                let baseline =
                    it.baseline.as_ref().and_then(|name| G::INFO.baseline(name)).unwrap_or(0);
                ledger.seats[it.seat].entrant =
                    Entrant { baseline, ..Entrant::deciding(it.kind, &it.policy) };
            }
        }
        if let Some(results) = &replay.results {
            G::restore_ledger(&mut ledger, results);
        }
        Ok(Reel {
            table: Table::new(G::new(&config), ledger),
            mismatch: None,
            at_end: false,
            reads_orders,
            controls: BySeat([G::INFO.neutral_control; 4]),
            next_record: 0,
            next_input: 0,
            next_hash: 0,
        })
    }

    pub fn tick(&self) -> u32 {
        self.table.game.tick()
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
                self.table.game.step(self.controls, events);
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
            if self.mismatch.is_none() && hash != self.table.game.hash() {
                self.mismatch = Some(tick);
            }
        }
        match replay.hashes.get(self.next_hash) {
            None => return self.end(replay, events),
            Some(&(unreached, _)) if self.table.game.is_finished() => {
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
        if !self.table.game.is_finished() {
            self.apply_due(replay, events)?;
            match replay.end_rule() {
                Some("wall_clock") => self.table.game.halt(Halt::WallClock, events),
                Some("host_error") => self.table.game.halt(Halt::HostError, events),
                Some("sim_fault") => self.table.game.step(self.controls, events),
                _ => {}
            }
        }
        Ok(())
    }

    #[cold]
    fn try_original_halt(&mut self, replay: &Replay, events: &mut Events) -> bool {
        if replay.end_rule() != Some("wall_clock") {
            return false;
        }
        let mut halted = self.table.game.clone();
        halted.halt_as_original(&mut Events::default());
        let is_last = |game: &G| replay.hashes.last() == Some(&(game.tick(), game.hash()));
        let mut stepped = self.table.game.clone();
        stepped.step(self.controls, &mut Events::default());
        // Between rounds both endings can give the same hash, and only the results tell them apart.
        let results = || crate::object(crate::to_value(&halted.results(&self.table.ledger)));
        let matches = is_last(&halted) && (!is_last(&stepped) || replay.results == Some(results()));
        if matches {
            self.table.game.halt_as_original(events);
        }
        matches
    }

    #[inline(always)]
    fn apply_due(&mut self, replay: &Replay, events: &mut Events) -> Result<(), String> {
        let tick = self.tick();
        let located = |why| format!("the replay cannot be played at tick {tick}: {why}");
        if replay.records.get(self.next_record).is_some_and(|(due, _)| *due <= tick) {
            self.apply_records(replay, events).map_err(located)?;
        }
        let (first, mut seen, mut repeated) = (self.next_input, 0u8, 0u8);
        while let Some(input) = replay.inputs.get(self.next_input).filter(|it| it.tick <= tick) {
            self.controls[input.seat] = input.byte;
            repeated |= seen & 1 << input.seat.index();
            seen |= 1 << input.seat.index();
            self.next_input += 1;
        }
        if repeated != 0 {
            for &Input { seat, byte, .. } in &replay.inputs[first..self.next_input] {
                if repeated & 1 << seat.index() != 0 {
                    self.table.game.apply(Cue::Input(seat, byte), events).map_err(located)?;
                }
            }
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
        arrivals.iter().try_for_each(|(_, record)| self.apply_record(record, events))?;
        let decisions = self.read_decisions(rest);
        if decisions.iter().next().is_some() {
            self.table.adopt(decisions, events);
        }
        rest.iter().try_for_each(|(_, record)| self.apply_record(record, events))
    }

    /// Counts the orders among the records, and reads them if that is wanted.
    fn read_decisions(&mut self, records: &[(u32, Record)]) -> Decisions<G::Order> {
        let mut decisions = Decisions::default();
        for (_, record) in records {
            if let Record::Chat(_, _, Gist::Failure(failure)) = record {
                decisions.failures.push(failure.as_ref().clone());
            }
        }
        let causes = decisions.causes();
        for (_, record) in records {
            if let Record::Chat(_, ref text, Gist::Order { seat, source, latency_ms }) = *record {
                self.table.ledger.count(seat, source, causes[seat]);
                if self.reads_orders {
                    let order = serde_json::from_str(text)
                        .ok()
                        .and_then(|it| self.table.game.recorded_order(&it));
                    decisions.orders[seat] =
                        order.map(|order| Decision { order, source, latency_ms });
                }
            }
        }
        decisions
    }

    fn apply_record(&mut self, record: &Record, events: &mut Events) -> Result<(), String> {
        let game = &mut self.table.game;
        match record {
            Record::Join(seat, name) => {
                self.table.ledger.seats[*seat].name = name.to_string();
                game.join(*seat, name)
            }
            Record::Leave(seat) => game.apply(Cue::Leave(*seat), events),
            Record::Plan(plan) => game.apply(Cue::Plan(plan), events),
            Record::Chat(seat, text, _) => game.apply(Cue::Chat(*seat, text), events),
        }
    }
}
