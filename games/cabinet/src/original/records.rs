//! The game's own records in a replay.

use cogcade_engine::{Decision, Entrant, Seat, Source, Value, text, to_json};
use serde::Serialize;
use serde_json::json;

use crate::geometry::{CU, Side, in_cu};
use crate::order::{Mode, Order};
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

pub fn register(seat: Seat, side: Side, entrant: &Entrant) -> Value {
    json!({
        "k": "register", "seat": seat, "alias": side, "cabinet": side.index(),
        "policy": entrant.label, "kind": entrant.kind,
        "baseline": crate::INFO.baselines[entrant.baseline].name,
    })
}

pub fn stance(game: &Cabinet, seat: Seat, decision: &Decision<Order>) -> String {
    let (side, Order { stance, note, say, .. }) = (game.seating[seat], &decision.order);
    let record = StanceRecord {
        k: crate::INFO.order_record(),
        turn: game.turn_number(),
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
    text::fitted(STANCE_RECORD_RUNES, note, say, write)
}
