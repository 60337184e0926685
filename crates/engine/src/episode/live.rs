//! An episode of one game, from turn to turn and tick to tick.

use std::panic::{AssertUnwindSafe, catch_unwind};

use arrayvec::ArrayVec;
use serde_json::Value;

use super::{Accepted, Copying, Episode, Options};
use crate::compatibility::Game;
use crate::ending::EndRule;
use crate::events::{Event, Events, events_file};
use crate::json::to_value;
use crate::ledger::{
    Cause, DETAIL_RUNES, Decision, Decisions, Entrant, Failure, PolicyKind, Source,
};
use crate::marks::{MARKS_KEY, Marks, MarksRecord};
use crate::repairs::Repairs;
use crate::replay::{MAX_REPLAY_BYTES, Recorder, Replay};
use crate::replayer::Replayer;
use crate::seat::{BySeat, SEATS, Seat};
use crate::spaces::MOST_RAW_HEADS;
use crate::state::{GameState, State};
use crate::turn::Turn;
use crate::{reply, text};

#[derive(Clone)]
pub(crate) struct Live<G: Game> {
    pub(super) state: GameState<G>,
    recording: Option<Recording<G>>,
    events: Events,
    open_turn: Option<Turn>,
    decisions: Decisions<G::Order>,
    /// Those of the open turn's replies.
    marks: BySeat<Marks>,
    records_marks: bool,
    /// The latest action of each seat that is steered tick by tick; empty before its first.
    pub(super) raw_actions: BySeat<Option<ArrayVec<u32, MOST_RAW_HEADS>>>,
    turns_taken: u32,
}

#[derive(Clone)]
pub(crate) struct Recording<G: Game> {
    pub recorder: Recorder,
    /// That of the latest step, since a replay holds only changes.
    pub input: G::Input,
}

impl<G: Game> Live<G> {
    pub fn start(state: GameState<G>, options: Options) -> Self {
        let start = || Recording { recorder: state.start_recorder(), input: G::Input::default() };
        let recording = options.replay.then(start);
        let mut live = Live::resume(state, recording, options);
        live.seat_everyone();
        if let Some(Recording { recorder, .. }) = &mut live.recording {
            live.state.write_opening(recorder);
        }
        live.open_turn = live.state.turn();
        live
    }

    /// Carries on from a state that the recording leads up to.
    pub fn resume(state: GameState<G>, recording: Option<Recording<G>>, options: Options) -> Self {
        Live {
            open_turn: state.turn(),
            state,
            recording,
            events: Events::new(options.broadcast, options.analysis),
            decisions: Decisions::default(),
            marks: BySeat::default(),
            records_marks: !options.published,
            raw_actions: options.raw.map(|raw| raw.then(ArrayVec::new)),
            turns_taken: 0,
        }
    }

    fn record(&mut self, write: impl FnOnce(&mut Recorder)) {
        if let Some(Recording { recorder, .. }) = &mut self.recording {
            write(recorder);
        }
    }

    #[cold]
    fn seat_everyone(&mut self) {
        for (seat, account) in self.state.ledger.seats.iter() {
            let joined = self.state.game.join(seat, &account.name);
            joined.expect("a checked config has four usable names");
            if let Some(Recording { recorder, .. }) = &mut self.recording {
                recorder.join(seat, &account.name);
            }
        }
    }

    #[inline]
    pub(super) fn baseline(&self, baseline: usize, seat: Seat) -> G::Order {
        let game = &self.state.game;
        game.baseline_shortcut(baseline, seat)
            .unwrap_or_else(|| G::baseline(baseline, &game.view(seat)))
    }

    pub(super) fn decide(&mut self, seat: Seat, order: G::Order, source: Source, latency_ms: u32) {
        self.decisions.orders[seat] = Some(Decision { order, source, latency_ms });
    }

    fn accept(
        &mut self,
        seat: Seat,
        latency_ms: u32,
        read: impl FnOnce(&G) -> Result<reply::Reading<G::Order>, String>,
    ) -> Result<Accepted, String> {
        if !self.owes(seat) {
            return Err(format!("seat {seat} owes no order now"));
        }
        let reply::Reading { order, marks, repairs, strict_refusal } = read(&self.state.game)?;
        self.state.ledger.seats[seat].count_repairs(&repairs);
        self.marks[seat] = marks;
        let accepted = Accepted { order: to_value(&order), repairs: repairs.lines, strict_refusal };
        self.decide(seat, order, Source::Own, latency_ms);
        Ok(accepted)
    }

    /// The game reads the order afresh, since what it means can depend on the board.
    #[inline(never)]
    fn repeat_order(&mut self, seat: Seat) {
        let GameState { game, ledger, .. } = &mut self.state;
        let (account, mut repairs) = (&mut ledger.seats[seat], Repairs::default());
        let Some(constant) = &account.entrant.constant else { return };
        match game.read_order(seat, constant.of(seat), &mut repairs) {
            Ok(order) => {
                account.count_repairs(&repairs);
                self.decide(seat, order, Source::Own, 0);
            }
            Err(why) => {
                self.note_failure(seat, 1, Cause::ParseError, &why);
                self.decide(seat, self.baseline(0, seat), Source::Fallback, 0);
            }
        }
    }

    #[inline(never)]
    fn close_turn(&mut self) {
        for seat in Seat::ALL {
            self.fall_back(seat);
            if self.decisions.orders[seat].is_some() || self.raw_actions[seat].is_some() {
                continue;
            }
            let entrant = &self.state.ledger.seats[seat].entrant;
            let order = if !self.state.is_active(seat) {
                self.state.game.idle_order(seat)
            } else if entrant.constant.is_some() {
                self.repeat_order(seat);
                continue;
            } else {
                Some(self.baseline(entrant.baseline, seat))
            };
            if let Some(order) = order {
                self.decide(seat, order, Source::Scripted, 0);
            }
        }
        let Live { state, recording, events, decisions, .. } = self;
        // So that a replay does not depend on which call happened to fail first.
        decisions.failures.sort_by_key(|failure| (failure.attempt, failure.seat));
        state.game.adopt(decisions, events);
        if let Some(Recording { recorder, .. }) = recording {
            recorder.turn(&decisions.failures, |recorder| {
                decisions.iter().for_each(|(seat, it)| state.game.write_order(seat, it, recorder));
            });
        }
        let causes = decisions.causes();
        decisions.iter().for_each(|(seat, it)| state.ledger.count(seat, it.source, causes[seat]));
        state.keep_orders(&mut decisions.orders);
        decisions.failures.clear();
        self.state.last_turn = self.open_turn;
        self.turns_taken += 1;
        if self.marks.values().chain(self.state.marks.values()).any(Option::is_some) {
            self.keep_marks();
        }
    }

    #[cold]
    fn keep_marks(&mut self) {
        self.state.marks = std::mem::take(&mut self.marks);
        let recording = self.recording.as_mut().filter(|_| self.records_marks);
        let Some(Recording { recorder, .. }) = recording else { return };
        for (seat, marks) in self.state.marks.iter() {
            if let Some(marks) = marks.as_deref() {
                recorder.record(seat, &MarksRecord { k: MARKS_KEY, seat, marks });
            }
        }
    }

    /// Plays ticks up to the next turn or the end, but no more than `most`.
    #[inline(never)]
    fn play(&mut self, most: u32) {
        if self.open_turn.is_some() {
            self.close_turn();
        }
        let raw_seats = self.raw_actions.values().flatten().count();
        for _ in 0..most {
            let GameState { game, orders, .. } = &mut self.state;
            let mut input = if raw_seats < SEATS { game.pilot(orders) } else { Default::default() };
            if let Some(raw) = G::LEARNING.and_then(|it| it.raw).filter(|_| raw_seats > 0) {
                for (seat, action) in self.raw_actions.iter() {
                    action.iter().for_each(|action| (raw.steer)(game, &mut input, seat, action));
                }
            }
            game.step(&input, &mut self.events);
            let mut is_full = false;
            if let Some(Recording { recorder, input: previous }) = &mut self.recording {
                G::write_input(&input, previous, recorder);
                recorder.hash(game.tick(), game.hash());
                (*previous, is_full) = (input, recorder.is_full());
            }
            if game.ending().is_some() {
                return self.finish();
            }
            if is_full {
                return self.end_full();
            }
            if game.wants_joins() {
                self.seat_everyone();
            }
            self.open_turn = self.state.game.turn();
            if self.open_turn.is_some() {
                return;
            }
        }
    }

    fn finish(&mut self) {
        self.open_turn = None;
        if let Some(Recording { recorder, .. }) = &mut self.recording {
            recorder.results(self.state.tick(), &self.state.typed_results());
        }
    }

    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        if self.state.is_finished() {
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
        self.record(Recorder::drop_unfinished_step);
        if let Some(sound) = self.replay().and_then(last_state::<G>) {
            self.state.game = sound.game;
            for (seat, account) in self.state.ledger.seats.iter_mut() {
                let counted = sound.ledger.seats[seat].clone();
                (account.own_turns, account.fallback_turns) =
                    (counted.own_turns, counted.fallback_turns);
                (account.fallback_causes, account.last_cause) =
                    (counted.fallback_causes, counted.last_cause);
            }
        }
        self.end_in_fault(detail);
    }

    #[cold]
    fn end_full(&mut self) {
        self.end_in_fault(&format!(
            "its replay reached the limit of {} MiB; shorten the episode, give orders less often, \
             or keep no replay",
            MAX_REPLAY_BYTES >> 20
        ));
    }

    fn end_in_fault(&mut self, detail: &str) {
        self.state.ledger.stop_detail = text::cut(detail, DETAIL_RUNES).to_owned();
        if !self.state.is_finished() {
            self.state.halt(EndRule::HostError, &mut self.events);
        }
        self.finish();
    }
}

/// The state that an unfinished replay leads to.
fn last_state<G: Game>(bytes: &[u8]) -> Option<GameState<G>> {
    let replay = Replay::read(G::INFO, bytes).ok()?;
    let mut replayer = Replayer::new(&replay, true).ok()?;
    replayer.play_through(&replay).ok()?;
    Some(replayer.state)
}

impl<G: Game> Episode for Live<G> {
    fn state(&self) -> &dyn State {
        &self.state
    }

    fn duplicate(&self, copying: Copying) -> Box<dyn Episode> {
        if copying == Copying::WithRecording {
            return Box::new(self.clone());
        }
        let mut copy = Live {
            state: self.state.clone(),
            recording: None,
            events: Events::default(),
            decisions: self.decisions.clone(),
            marks: self.marks.clone(),
            raw_actions: self.raw_actions.clone(),
            ..*self
        };
        if let Copying::Redrawn(seed) = copying {
            copy.state.game.redraw(seed);
        }
        Box::new(copy)
    }

    fn baseline_order(&self, baseline: usize, seat: Seat) -> Value {
        to_value(&self.baseline(baseline, seat))
    }

    fn hand_over(&mut self, seat: Seat, entrant: Entrant) {
        self.state.ledger.seats[seat].entrant = entrant;
    }

    fn owes(&self, seat: Seat) -> bool {
        let entrant = &self.state.ledger.seats[seat].entrant;
        self.open_turn.is_some()
            && entrant.kind != PolicyKind::Scripted
            && entrant.constant.is_none()
            && self.decisions.orders[seat].is_none()
            && self.raw_actions[seat].is_none()
            && self.state.game.is_active(seat)
    }

    fn submit(&mut self, seat: Seat, reply: &str, latency_ms: u32) -> Result<Accepted, String> {
        self.accept(seat, latency_ms, |game| reply::read(game, seat, reply))
    }

    fn submit_strictly(
        &mut self,
        seat: Seat,
        reply: &str,
        latency_ms: u32,
    ) -> Result<Accepted, String> {
        self.accept(seat, latency_ms, |game| reply::read_strictly(game, seat, reply))
    }

    fn note_failure(&mut self, seat: Seat, attempt: u8, cause: Cause, detail: &str) {
        if let Some(Turn { wave, number: turn }) = self.open_turn {
            let detail = text::one_line(detail, DETAIL_RUNES);
            self.decisions.failures.push(Failure { wave, turn, seat, attempt, cause, detail });
        }
    }

    fn fall_back(&mut self, seat: Seat) {
        if self.owes(seat) {
            self.decide(seat, self.baseline(0, seat), Source::Fallback, 0);
        }
    }

    fn note_budget_guard(&mut self, remaining_s: i64) {
        if let Some(turn) = self.open_turn {
            self.record(|recorder| recorder.budget_guard(turn, remaining_s));
        }
    }

    fn set_raw(&mut self, seat: Seat, is_raw: bool) {
        self.raw_actions[seat] = is_raw.then(ArrayVec::new);
    }

    fn step(&mut self) {
        self.guarded(|live| live.play(1));
    }

    fn advance(&mut self) {
        self.guarded(|live| {
            while !live.state.is_finished() && !Seat::ALL.into_iter().any(|seat| live.owes(seat)) {
                live.play(u32::MAX);
            }
        });
    }

    fn stop_for_deadline(&mut self) {
        self.guarded(|live| {
            live.state.halt(EndRule::WallClock, &mut live.events);
            live.record(Recorder::wall_clock_stop);
            live.finish();
        });
    }

    fn stop_for_fault(&mut self, detail: &str) {
        if !self.state.is_finished() {
            self.fault(detail);
        }
    }

    fn take_events(&mut self) -> Vec<Event> {
        self.events.take_broadcast()
    }

    fn replay(&self) -> Option<&[u8]> {
        self.recording.as_ref().map(|it| it.recorder.bytes())
    }

    fn events_file(&self) -> String {
        events_file(self.events.analysis(), self.state.tick(), self.state.version())
    }

    fn metrics(&self) -> Value {
        self.state.game.metrics(self.turns_taken, self.events.analysis().len())
    }
}
