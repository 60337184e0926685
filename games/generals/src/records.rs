//! A replay's records. Each order is written twice: as the plan input that playback applies, and
//! as a chat record that also says where it came from.

use cogcade_engine::text::{self, NOTE_RUNES};
use cogcade_engine::{
    Cue, Decision, Entrant, Events, Ledger, Object, PolicyKind, Records, Seat, Source, Tape, Value,
    to_json,
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;

use crate::hash::LeftoverTargets;
use crate::order::{self, CityPolicy, Intent, MAX_RESERVE, MAX_SCOUTS, Order};
use crate::rules::Generals;
use crate::team::alias;
use crate::{INFO, results};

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
    fn order(&self) -> Order {
        let target = self.target.read::<Vec<Field>>();
        Order {
            intent: self.intent.read().and_then(order::named).unwrap_or_default(),
            target: target.and_then(|items| items.first_chunk().map(|xy| xy.map(Field::integer))),
            reserve: order::clamp(self.reserve.integer(), MAX_RESERVE),
            cities: self.cities.read().and_then(order::named).unwrap_or_default(),
            scouts: order::clamp(self.scouts.integer(), MAX_SCOUTS),
            note: self.note.read().map(recorded_note).unwrap_or_default(),
        }
    }
}

/// Cutting a note can leave a space at its end, which a second cleaning must not take off.
fn recorded_note(written: String) -> String {
    let cleaned = order::clean_note(&written);
    let was_clean = cleaned == written.trim_end() && !written.contains(char::is_control);
    if was_clean { text::cut(&written, NOTE_RUNES).into() } else { cleaned }
}

/// The seat of a chat record, if it holds a model's plan.
fn model_plan_seat(chat: &str) -> Option<Seat> {
    let record: Value = serde_json::from_str(chat).ok()?;
    let is_models = record["k"] == INFO.order_record && record["source"] == json!(Source::Llm);
    Seat::deserialize(&record["seat"]).ok().filter(|_| is_models)
}

impl Records for Generals {
    fn register_record(&self, seat: Seat, entrant: &Entrant) -> impl Serialize {
        let is_scripted = entrant.kind == PolicyKind::Scripted;
        json!({
            "k": "register", "seat": seat, "alias": alias(seat),
            "policy": if entrant.registered { &entrant.label } else { "" }, "kind": entrant.kind,
            "baseline": if is_scripted { INFO.baselines[entrant.baseline].name } else { "none" },
        })
    }

    #[inline]
    fn issue(&mut self, seat: Seat, decision: &Decision<Order>, tape: &mut Tape, _: &mut Events) {
        let (turn, order) = (self.world.turn, &decision.order);
        self.install(seat, order);
        tape.plan(|| PlanInput { turn, seat, order });
        tape.record(seat, || PlanChat {
            k: INFO.order_record,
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
        });
    }

    fn recorded_order(&self, record: &Object) -> Option<Order> {
        serde_json::from_str(&to_json(record)).ok().as_ref().map(Recorded::order)
    }

    fn apply(&mut self, cue: Cue<'_>, _: &mut Events) -> Result<(), String> {
        match (cue, &mut self.leftovers) {
            (Cue::Plan(text), _) => {
                let plan: Recorded = serde_json::from_str(text)
                    .map_err(|error| format!("a plan input is malformed: {error}"))?;
                if let Some(seat) = usize::try_from(plan.seat.integer()).ok().and_then(Seat::new) {
                    self.install(seat, &plan.order());
                }
            }
            (Cue::Chat(_, text), Some(leftovers)) => {
                model_plan_seat(text).into_iter().for_each(|seat| leftovers.credit_to_model(seat));
            }
            _ => {}
        }
        Ok(())
    }

    fn enable_quirk(&mut self) -> Option<&'static str> {
        self.leftovers = Some(LeftoverTargets::default());
        Some("left-over target")
    }

    fn restore_ledger(ledger: &mut Ledger, recorded: &Object) {
        for (seat, account) in ledger.seats.iter_mut() {
            let entry = |key: &str| recorded.get(key).map(|list| &list[seat.index()]);
            let rejected = entry("directivesRejected").and_then(Value::as_i64);
            account.rejected_values = order::clamp(rejected.unwrap_or(0), u32::MAX);
            account.entrant.registered = entry("deadSeats").and_then(Value::as_bool) != Some(true);
        }
        let detail = recorded.get("stopDetail").and_then(Value::as_str);
        ledger.stop_detail = detail.unwrap_or_default().to_owned();
    }

    fn metrics(&self, _plan_turns: u32, events: usize) -> Value {
        let (reason, ending) = results::ending(&self.world);
        json!({ "turns": self.world.turn, "events": events, "reason": reason, "endRule": ending })
    }
}
