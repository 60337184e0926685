//! A replay's header and records.

use cogcade_engine::config::Player;
use cogcade_engine::{
    BySeat, Config as _, Cue, Decision, Entrant, Events, Object, Records, SEATS, Seat, Source,
    Tape, Value, object, text, to_json, to_value,
};
use serde::Serialize;
use serde_json::json;

use crate::config::Config;
use crate::geometry::{
    ARENA, BALL_HALF, BAR_HALF_THICKNESS, BRICK_COLUMNS, BRICK_HALF_WIDTH, BRICK_PITCH, BRICK_ROWS,
    CU, FAR_DEPTH, NEAR_DEPTH, Side, TRAVEL, WIDEST_LEAN, in_cu,
};
use crate::order::{self, Mode, Order, Stance};
use crate::rules::{
    ALL_LIVES_SCORE, CHIP_SCORE, CROWN_SCORE, Cabinet, DRIVE_STEP, FULL_DRIVE, KNOCKOUT_SCORE, Rng,
    SAVE_SCORE, draw_seating,
};
use crate::scene::{BOARD_PIXELS, PIXEL};

/// The longest `stance` record, in runes.
const STANCE_RECORD_RUNES: usize = 600;
/// What each round of shortening takes from a record's note at least, and from its taunt.
const LEAST_NOTE_CUT: usize = 8;
const SAY_CUT: usize = 2;

/// The resolved config. It always lists four players, so that the original admits all four joins.
pub fn header(config: &Config) -> String {
    let mut header = object(to_value(&**config));
    header["seed"] = config.seed.into();
    header.retain(|key, _| !["slots", "model", "players"].contains(&key.as_str()));
    let slots = Side::ALL.map(|side| {
        let given = config.slots.get(side.index()).filter(|slot| !slot.alias.is_empty());
        json!({ "alias": given.map_or(side.alias(), |slot| &slot.alias) })
    });
    // Playback ignores `perm`, `geometry` and `rewards`: they are there for other tools.
    header.extend(object(json!({
        "perm": draw_seating(&mut Rng::new(config.seed)).map(|side| side.index()),
        "geometry": {
            "arenaSideUu": ARENA, "uuPerCu": CU, "ballHalfUu": BALL_HALF,
            "paddleDepthUu": NEAR_DEPTH, "paddleThickHalfUu": BAR_HALF_THICKNESS,
            "farPaddleDepthUu": FAR_DEPTH, "paddleTravelHalfUu": TRAVEL,
            "paddleStepSpeedUu": DRIVE_STEP, "paddleMaxSpeedUu": FULL_DRIVE * DRIVE_STEP,
            "brickRowDepthLoUu": BRICK_ROWS[0].low, "brickRowDepthHiUu": BRICK_ROWS[0].high,
            "brickRow2DepthLoUu": BRICK_ROWS[1].low, "brickRow2DepthHiUu": BRICK_ROWS[1].high,
            "bricksPerRow": BRICK_COLUMNS, "brickHalfWidthUu": BRICK_HALF_WIDTH,
            "brickColumnStepCu": BRICK_PITCH / CU, "outfanAngles": 2 * WIDEST_LEAN + 1,
            "boardUuPerPixel": PIXEL, "mapWidth": BOARD_PIXELS, "mapHeight": BOARD_PIXELS,
        },
        "rewards": {
            "perLifeKeptMicro": ALL_LIVES_SCORE, "crownMicro": CROWN_SCORE,
            "knockoutMicro": KNOCKOUT_SCORE, "chipMicro": CHIP_SCORE, "saveMicro": SAVE_SCORE,
        },
        "tokens": BySeat([""; SEATS]),
        "slots": slots,
    })));
    if !config.model.is_empty() {
        header.insert("model".into(), config.model.as_str().into());
    }
    header.insert("players".into(), to_value(&config.names().0.map(|name| Player { name })));
    to_json(&header)
}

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

impl StanceRecord<'_> {
    /// Escapes can make a record too long. Its other keys are short, so this always ends.
    fn fitted(mut self) -> String {
        loop {
            let json = to_json(&self);
            if json.len() <= STANCE_RECORD_RUNES || json.chars().count() <= STANCE_RECORD_RUNES {
                return json;
            }
            let (note, say) = (self.note.chars().count(), self.say.chars().count());
            self.note = text::cut(self.note, note.saturating_sub(LEAST_NOTE_CUT.max(note / 2)));
            self.say = text::cut(self.say, say.saturating_sub(SAY_CUT));
        }
    }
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
        tape.chat(seat, &record.fitted());
    }

    /// A record holds a reply's keys, so the same reader keeps every value in range.
    fn recorded_order(&self, record: &Object) -> Option<Order> {
        let order = order::read(record, &Stance::DEFAULT, &mut Vec::new()).ok()?;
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
