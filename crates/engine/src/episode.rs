//! A live episode: the one state machine behind hosting, local play, evaluation and training.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::config::Config;
use crate::events::{Event, Events, events_file};
use crate::game::{Game, Halt, Turn};
use crate::ledger::{
    Cause, DETAIL_RUNES, Decision, Decisions, Entrant, Failure, Ledger, PolicyKind, Source,
};
use crate::replay::{MAX_REPLAY_BYTES, Tape};
use crate::seat::{BySeat, Seat};
use crate::state::{State, Table};
use crate::{Value, playback, reply, text, to_value};

/// What an episode makes besides its results. Each costs time, so none is made unasked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub replay: bool,
    /// The events file.
    pub analysis: bool,
    /// The chrome's events.
    pub broadcast: bool,
    /// Seats that give no orders, because [`Episode::set_control`] steers them tick by tick.
    pub raw: BySeat<bool>,
}

/// A reply that was taken as an order.
#[derive(Clone, Debug)]
pub struct Accepted {
    pub order: Value,
    /// A line for each thing that needed interpreting.
    pub repairs: Vec<String>,
    /// Why a league that repairs nothing would refuse the reply, if it would.
    pub strict_refusal: Option<String>,
}

/// Drive one by calling [`Episode::advance`], answering for each seat that [`Episode::owes`] an
/// order, and repeating until it is finished. Scripted seats owe nothing. A panic in the game's
/// rules finishes the episode as a fault.
pub trait Episode: Send + Sync {
    fn state(&self) -> &dyn State;

    /// True if a turn is open and this seat has yet to answer it.
    fn owes(&self, seat: Seat) -> bool;

    /// Reads raw text as the seat's order. After an error the seat still owes one.
    fn submit(&mut self, seat: Seat, reply: &str, latency_ms: u32) -> Result<Accepted, String>;

    /// Gives an order as a choice for each head, already checked against the game's spaces.
    fn submit_action(&mut self, seat: Seat, action: &[u32]);

    /// Records a failed attempt. The seat still owes an order.
    fn note_failure(&mut self, seat: Seat, attempt: u8, cause: Cause, detail: &str);

    /// Gives the seat the default baseline's order for this turn, for the last cause noted.
    fn fall_back(&mut self, seat: Seat);

    /// Records that models are switched off from the open turn on.
    fn note_budget_guard(&mut self, remaining_s: i64);

    /// Sets a raw seat's input until further notice, as a choice for each raw head.
    fn set_control(&mut self, seat: Seat, action: &[u32]);

    /// Plays one tick. A seat that still owes an order falls back.
    fn step(&mut self);

    /// Steps until a seat owes an order or the episode is finished.
    fn advance(&mut self);

    /// Finishes the episode because its time has run out. An open turn is dropped.
    fn stop_for_deadline(&mut self);

    /// Finishes the episode as a fault of the host, from its last sound tick.
    fn stop_for_fault(&mut self, detail: &str);

    /// The chrome's events since the last call.
    fn take_events(&mut self) -> Vec<Event>;

    /// The replay so far, if one was asked for.
    fn replay(&self) -> Option<&[u8]>;
    fn events_file(&self) -> String;
    fn metrics(&self) -> Value;
}

pub(crate) struct Live<G: Game> {
    table: Table<G>,
    tape: Tape,
    events: Events,
    open_turn: Option<Turn>,
    decisions: Decisions<G::Order>,
    raw_controls: BySeat<Option<u8>>,
    turns_taken: u32,
}

impl<G: Game> Live<G> {
    pub fn start(config: &G::Config, entrants: &BySeat<Entrant>, options: Options) -> Self {
        let table = Table::new(G::new(config), Ledger::new(config.names(), entrants));
        let tape = if options.replay {
            Tape::start(G::INFO, &config.header())
        } else {
            Tape::off(G::INFO)
        };
        let mut live = Live::resume(table, tape, options);
        live.seat_everyone();
        write_opening(&live.table, &mut live.tape);
        live.open_turn = live.table.game.turn();
        live
    }

    /// Carries on from a state that `tape` leads up to.
    pub fn resume(table: Table<G>, tape: Tape, options: Options) -> Self {
        Live {
            open_turn: table.turn(),
            table,
            tape,
            events: Events::new(options.broadcast, options.analysis),
            decisions: Decisions::default(),
            raw_controls: options.raw.map(|raw| raw.then_some(G::INFO.neutral_control)),
            turns_taken: 0,
        }
    }

    #[cold]
    fn seat_everyone(&mut self) {
        for (seat, account) in self.table.ledger.seats.iter() {
            self.table
                .game
                .join(seat, &account.name)
                .expect("a checked config has four usable names");
            self.tape.join(seat, &account.name);
        }
    }

    fn decide(&mut self, seat: Seat, order: G::Order, source: Source, latency_ms: u32) {
        self.decisions.orders[seat] = Some(Decision { order, source, latency_ms });
    }

    #[inline(never)]
    fn close_turn(&mut self) {
        for seat in Seat::ALL {
            self.fall_back(seat);
            if self.decisions.orders[seat].is_some() || self.raw_controls[seat].is_some() {
                continue;
            }
            let Table { game, ledger, .. } = &self.table;
            let order = if game.is_active(seat) {
                Some(game.baseline(ledger.seats[seat].entrant.baseline, seat))
            } else {
                game.idle_order(seat)
            };
            if let Some(order) = order {
                self.decide(seat, order, Source::Scripted, 0);
            }
        }
        let Live { table, tape, events, decisions, .. } = self;
        // So that a replay does not depend on which call happened to fail first.
        decisions.failures.sort_by_key(|failure| (failure.attempt, failure.seat));
        let causes = decisions.causes();
        table.game.adopt(decisions, events);
        tape.turn(&decisions.failures, |tape| {
            for (seat, decision) in decisions.iter() {
                table.game.issue(seat, decision, tape, events);
                table.ledger.count(seat, decision.source, causes[seat]);
            }
        });
        table.keep_orders(&mut decisions.orders);
        decisions.failures.clear();
        self.table.last_turn = self.open_turn;
        self.turns_taken += 1;
    }

    /// Plays ticks up to the next turn or the end, but no more than `most`.
    #[inline(never)]
    fn play(&mut self, most: u32) {
        if self.open_turn.is_some() {
            self.close_turn();
        }
        let raw_seats = self.raw_controls.values().flatten().count();
        for _ in 0..most {
            let game = &mut self.table.game;
            let mut controls =
                if raw_seats < crate::SEATS { game.pilot() } else { BySeat::default() };
            if raw_seats > 0 {
                controls =
                    BySeat::from_fn(|seat| self.raw_controls[seat].unwrap_or(controls[seat]));
            }
            game.step(controls, &mut self.events);
            if self.tape.is_recording() {
                controls.iter().for_each(|(seat, &byte)| self.tape.input(seat, byte));
                self.tape.hash(game.tick(), game.hash());
            }
            if game.is_finished() {
                return self.finish();
            }
            if self.tape.is_full() {
                let limit = MAX_REPLAY_BYTES >> 20;
                return self.end_in_fault(&format!(
                    "its replay reached the limit of {limit} MiB; shorten the episode, give \
                     orders less often, or keep no replay"
                ));
            }
            if game.wants_joins() {
                self.seat_everyone();
            }
            self.open_turn = self.table.game.turn();
            if self.open_turn.is_some() {
                return;
            }
        }
    }

    fn finish(&mut self) {
        self.open_turn = None;
        if self.tape.is_recording() {
            self.tape.results(self.table.tick(), &self.table.game.results(&self.table.ledger));
        }
    }

    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        if self.table.is_finished() {
            return;
        }
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(self))) {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            let message = message.or_else(|| panic.downcast_ref::<&str>().copied());
            self.fault(message.unwrap_or("the game panicked"));
        }
    }

    fn fault(&mut self, detail: &str) {
        // A panic can leave the state half changed, so the replay is the better witness.
        self.tape.drop_unfinished_step();
        if let Some(sound) = self.tape.bytes().and_then(playback::last_state::<G>) {
            self.table.game = sound.game;
            for (seat, account) in self.table.ledger.seats.iter_mut() {
                let counted = sound.ledger.seats[seat].clone();
                (account.llm_turns, account.fallback_turns) =
                    (counted.llm_turns, counted.fallback_turns);
                (account.fallback_causes, account.last_cause) =
                    (counted.fallback_causes, counted.last_cause);
            }
        }
        self.end_in_fault(detail);
    }

    #[cold]
    fn end_in_fault(&mut self, detail: &str) {
        self.table.ledger.stop_detail = text::cut(detail, DETAIL_RUNES).to_owned();
        if !self.table.is_finished() {
            self.table.game.halt(Halt::HostError, &mut self.events);
        }
        self.finish();
    }
}

/// Writes the records that follow the first joins.
pub(crate) fn write_opening<G: Game>(table: &Table<G>, tape: &mut Tape) {
    for (seat, account) in table.ledger.seats.iter() {
        tape.record(seat, || table.game.register_record(seat, &account.entrant));
    }
    tape.begin(|| table.game.hash());
}

impl<G: Game> Episode for Live<G> {
    fn state(&self) -> &dyn State {
        &self.table
    }

    fn owes(&self, seat: Seat) -> bool {
        self.open_turn.is_some()
            && self.table.ledger.seats[seat].entrant.kind != PolicyKind::Scripted
            && self.decisions.orders[seat].is_none()
            && self.raw_controls[seat].is_none()
            && self.table.game.is_active(seat)
    }

    fn submit(&mut self, seat: Seat, reply: &str, latency_ms: u32) -> Result<Accepted, String> {
        if !self.owes(seat) {
            return Err(format!("seat {seat} owes no order now"));
        }
        let reply::Reading { order, repairs, strict_refusal } =
            reply::read(&self.table.game, seat, reply)?;
        let account = &mut self.table.ledger.seats[seat];
        account.repairs += repairs.lines.len() as u32;
        account.rejected_values += repairs.rejected_values;
        let accepted = Accepted { order: to_value(&order), repairs: repairs.lines, strict_refusal };
        self.decide(seat, order, Source::Llm, latency_ms);
        Ok(accepted)
    }

    fn submit_action(&mut self, seat: Seat, action: &[u32]) {
        if self.owes(seat) {
            self.decide(
                seat,
                self.table.game.legalise(seat, G::action_order(action)),
                Source::Llm,
                0,
            );
        }
    }

    fn note_failure(&mut self, seat: Seat, attempt: u8, cause: Cause, detail: &str) {
        if let Some(Turn { wave, number: turn }) = self.open_turn {
            let detail = text::one_line(detail, DETAIL_RUNES);
            self.decisions.failures.push(Failure { wave, turn, seat, attempt, cause, detail });
        }
    }

    fn fall_back(&mut self, seat: Seat) {
        if self.owes(seat) {
            self.decide(seat, self.table.game.baseline(0, seat), Source::Fallback, 0);
        }
    }

    fn note_budget_guard(&mut self, remaining_s: i64) {
        if let Some(turn) = self.open_turn {
            self.tape.budget_guard(turn, remaining_s);
        }
    }

    fn set_control(&mut self, seat: Seat, action: &[u32]) {
        if let Some(control) = &mut self.raw_controls[seat] {
            *control = G::action_control(action);
        }
    }

    fn step(&mut self) {
        self.guarded(|live| live.play(1));
    }

    fn advance(&mut self) {
        self.guarded(|live| {
            while !live.table.is_finished() && !Seat::ALL.into_iter().any(|seat| live.owes(seat)) {
                live.play(u32::MAX);
            }
        });
    }

    fn stop_for_deadline(&mut self) {
        self.guarded(|live| {
            live.table.game.halt(Halt::WallClock, &mut live.events);
            live.tape.wall_clock_stop();
            live.finish();
        });
    }

    fn stop_for_fault(&mut self, detail: &str) {
        if !self.table.is_finished() {
            self.fault(detail);
        }
    }

    fn take_events(&mut self) -> Vec<Event> {
        self.events.take_broadcast()
    }

    fn replay(&self) -> Option<&[u8]> {
        self.tape.bytes()
    }

    fn events_file(&self) -> String {
        events_file(self.events.analysis(), self.table.tick(), G::INFO.version)
    }

    fn metrics(&self) -> Value {
        self.table.game.metrics(self.turns_taken, self.events.analysis().len())
    }
}
