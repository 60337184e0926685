//! A replay's records. Each order is written twice: as the plan input that playback applies, and
//! as a chat record that also says where it came from.

use cogcade_engine::replay::Recorder;
use cogcade_engine::text::{self, NOTE_RUNES};
use cogcade_engine::{BySeat, Decision, Entrant, Object, PolicyKind, Seat, Source, Value, to_json};
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;

use crate::INFO;
use crate::order::{self, CityPolicy, Intent, MAX_MOVES, MAX_RESERVE, MAX_SCOUTS, Order, Step};
use crate::rules::{Input, NewRules, RawMove, World};
use crate::team::alias;

#[derive(Serialize)]
struct PlanInput<'a> {
    turn: u32,
    seat: Seat,
    #[serde(flatten)]
    order: &'a Order,
}

#[derive(Serialize)]
struct PlanChat<'a> {
    k: &'static str,
    turn: u32,
    seat: Seat,
    alias: &'static str,
    source: Source,
    latency_ms: u32,
    note: &'a str,
    intent: Intent,
    target: Option<[i64; 2]>,
    reserve: u32,
    cities: CityPolicy,
    scouts: u32,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    moves: &'a [Step],
}

/// The raw moves of one turn, which only version 2 has.
#[derive(Serialize, Deserialize)]
struct RawInput<'a> {
    k: &'a str,
    moves: BySeat<Option<RawMove>>,
}

/// Either record as it is read. It stands alone, and a value of the wrong type reads as a default.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Recorded<'a> {
    seat: Field<'a>,
    intent: Field<'a>,
    target: Field<'a>,
    reserve: Field<'a>,
    cities: Field<'a>,
    scouts: Field<'a>,
    moves: Field<'a>,
    note: Field<'a>,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Field<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Field<'a> {
    fn read<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.0?.get()).ok()
    }

    fn integer(self) -> i64 {
        self.0.and_then(|raw| raw.get().parse().ok()).unwrap_or(0)
    }
}

impl Recorded<'_> {
    /// All but the note, which the rules do not read.
    fn order(&self, rules: NewRules) -> Order {
        let target = self.target.read::<Vec<Field>>();
        let moves = rules.own_moves.then(|| self.moves.read::<Vec<Step>>()).flatten();
        Order {
            intent: self.intent.read().and_then(order::named).unwrap_or_default(),
            target: target.and_then(|items| items.first_chunk().map(|xy| xy.map(Field::integer))),
            reserve: order::clamp(self.reserve.integer(), MAX_RESERVE),
            cities: self.cities.read().and_then(order::named).unwrap_or_default(),
            scouts: order::clamp(self.scouts.integer(), MAX_SCOUTS),
            moves: moves.filter(|moves| moves.len() <= MAX_MOVES).unwrap_or_default(),
            note: String::new(),
        }
    }
}

/// Cutting a note can leave a space at its end, which a second cleaning must not take off.
fn recorded_note(written: String) -> String {
    let cleaned = order::clean_note(&written);
    let was_clean = cleaned == written.trim_end() && !written.contains(char::is_control);
    if was_clean { text::cut(&written, NOTE_RUNES).into() } else { cleaned }
}

pub fn register(seat: Seat, entrant: &Entrant) -> Value {
    let is_scripted = entrant.kind == PolicyKind::Scripted;
    json!({
        "k": "register", "seat": seat, "alias": alias(seat),
        "policy": if entrant.registered { &entrant.label } else { "" }, "kind": entrant.kind,
        "baseline": if is_scripted { INFO.baselines[entrant.baseline].name } else { "none" },
    })
}

pub fn write(turn: u32, seat: Seat, decision: &Decision<Order>, recorder: &mut Recorder) {
    let order = &decision.order;
    let chat = PlanChat {
        k: INFO.order_record(),
        turn,
        seat,
        alias: alias(seat),
        source: decision.source,
        latency_ms: decision.latency_ms,
        note: &order.note,
        intent: order.intent,
        target: order.target,
        reserve: order.reserve,
        cities: order.cities,
        scouts: order.scouts,
        moves: &order.moves,
    };
    recorder.plan(&PlanInput { turn, seat, order });
    recorder.record(seat, &chat);
}

pub fn write_raw(moves: BySeat<Option<RawMove>>, recorder: &mut Recorder) {
    recorder.record(Seat::ALL[0], &RawInput { k: "input", moves });
}

pub fn read_raw(text: &str) -> Result<BySeat<Option<RawMove>>, String> {
    let input: RawInput =
        serde_json::from_str(text).map_err(|error| format!("a raw move is malformed: {error}"))?;
    Ok(input.moves)
}

pub fn read_chat(record: &Object, rules: NewRules) -> Option<Order> {
    let text = to_json(record);
    let recorded: Recorded = serde_json::from_str(&text).ok()?;
    let note = recorded.note.read().map(recorded_note).unwrap_or_default();
    Some(Order { note, ..recorded.order(rules) })
}

/// The original passes over a plan input for a seat that does not exist.
pub fn read_plan(text: &str, world: &World, input: &mut Input) -> Result<(), String> {
    let plan: Recorded = serde_json::from_str(text)
        .map_err(|error| format!("a plan input is malformed: {error}"))?;
    if let Some(seat) = usize::try_from(plan.seat.integer()).ok().and_then(Seat::new) {
        input.add_order(seat, &plan.order(world.terms.rules), &world.board.grid);
    }
    Ok(())
}
