//! The game's own records in a replay.

use cogcade_engine::{
    Cue, Decision, Entrant, Events, Object, Records, Repairs, Seat, Source, Tape, Value, text,
    to_json,
};
use serde::Serialize;
use serde_json::json;

use crate::geometry::{CU, Side, in_cu};
use crate::order::{self, Mode, Order, Stance};
use crate::rules::Cabinet;

/// The longest `stance` record, in runes.
const STANCE_RECORD_RUNES: usize = 600;

#[derive(Serialize)]
struct StanceRecord<'a> {
    k: &'static str,
    turn: u32,
    seat: Seat,
    alias: Side,
    cabinet: usize,
    source: Source,
    latency_ms: u32,
    note: &'a str,
    stance: Mode,
    target_ball: &'static str,
    aim_at: &'static str,
    post: f64,
    /// This and `aggression_255` are for viewers that read no floats.
    post_milli: i32,
    lead_ticks: u8,
    aggression: f64,
    aggression_255: u8,
    say: &'a str,
}

impl Records for Cabinet {
    fn register_record(&self, seat: Seat, entrant: &Entrant) -> impl Serialize {
        let side = self.seating[seat];
        json!({
            "k": "register", "seat": seat, "alias": side, "cabinet": side.index(),
            "policy": entrant.label, "kind": entrant.kind,
            "baseline": crate::INFO.baselines[entrant.baseline].name,
        })
    }

    fn issue(&mut self, seat: Seat, decision: &Decision<Order>, tape: &mut Tape, _: &mut Events) {
        if !tape.is_recording() {
            return;
        }
        let (side, Order { stance, note, say, .. }) = (self.seating[seat], &decision.order);
        let record = StanceRecord {
            k: crate::INFO.order_record,
            turn: self.turn_number(),
            seat,
            alias: side,
            cabinet: side.index(),
            source: decision.source,
            latency_ms: decision.latency_ms,
            note,
            stance: stance.mode,
            target_ball: stance.target_name(),
            aim_at: stance.aim_name(),
            post: in_cu(stance.post),
            post_milli: stance.post / (CU / 1000),
            lead_ticks: stance.lead_ticks,
            aggression: stance.aggression_share(),
            aggression_255: stance.aggression,
            say,
        };
        let write = |note, say| to_json(&StanceRecord { note, say, ..record });
        tape.chat(seat, &text::fitted(STANCE_RECORD_RUNES, note, say, write));
    }

    /// A record holds a reply's keys, so the same reader keeps every value in range.
    fn recorded_order(&self, record: &Object) -> Option<Order> {
        let order = order::read(record, &Stance::DEFAULT, &mut Repairs::default()).ok()?;
        Some(Order { bearing: None, ..order })
    }

    fn apply(&mut self, cue: Cue<'_>, _: &mut Events) -> Result<(), String> {
        if let Cue::Leave(seat) = cue
            && seat.index() < self.lobby.joined as usize
        {
            self.lobby.joined -= 1;
        }
        Ok(())
    }

    /// The original plays its last tick even if the game was already over.
    fn halt_as_original(&mut self, events: &mut Events) {
        self.stop_the_clock(events);
    }

    fn metrics(&self, turns: u32, _events: usize) -> Value {
        let rule = self.ending.map(|ending| ending.rule);
        let reason = rule.map(|rule| rule.reason());
        json!({ "ticks": self.board.tick, "turns": turns, "reason": reason, "endRule": rule })
    }
}
