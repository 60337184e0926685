//! How a game is written down and spoken to, where that must match another program.
//!
//! A new game needs nothing from here: its config implements [`Settings`], and that gives it the
//! standard forms. The three ported games implement [`Compatibility`] themselves, each in its
//! `original` module, and describe their original in [`crate::info::Original`].

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::config::{self, Common, Origin, Settings};
use crate::ending::EndRule;
use crate::events::Events;
use crate::game::{Orders, Presentation};
use crate::hosting::Hosting;
use crate::json::{Object, object, to_json, to_value};
use crate::ledger::{Decision, Entrant, Ledger};
use crate::repairs::Repairs;
use crate::replay::{ChatKind, Record, Recorder};
use crate::results::StandardResults;
use crate::seat::{BySeat, Seat};

/// A whole game. It comes free with the traits of [`crate::game`].
pub trait Game: Compatibility {}

impl<G: Compatibility> Game for G {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a whole game",
    note = "implement `Rules`, `Orders` and `Presentation` for it, and `Settings` for its config; \
            derive `PartialEq`, `Serialize` and `Deserialize` for its input"
)]
pub trait Compatibility: Presentation {
    // Configs.

    /// Keys that are read although no schema lists them.
    const UNLISTED_KEYS: &[&str] = &[];

    /// The schema of the game's own keys. An entry for one of [`Common`]'s adds to that key's.
    fn config_schema() -> Value;

    /// Applies defaults and checks every value, ignoring unknown keys. The error names the key.
    fn read_config(json: &Object, common: &Common, origin: Origin) -> Result<Self::Config, String>;

    /// The config of a replay's header, as compact JSON.
    fn header(config: &Self::Config, common: &Common) -> String;

    /// The names under which seats join.
    fn names(common: &Common, _origin: Origin) -> BySeat<String> {
        BySeat::from_fn(|seat| match common.players.get(seat.index()) {
            Some(player) if !player.name.is_empty() => player.name.clone(),
            _ => format!("Player {}", seat.index() + 1),
        })
    }

    fn adjust_hosting(_hosting: &mut Hosting) {}

    // Results.

    fn results_schema() -> Value;

    /// The results document. It must not panic on a game that is not over.
    fn results(&self, ledger: &Ledger, ending: Option<EndRule>) -> impl Serialize;

    /// The metrics document, given the number of turns taken and of analysis events.
    fn metrics(&self, turns: u32, _events: usize) -> Value {
        json!({ "ticks": self.tick(), "turns": turns })
    }

    /// Fills in the facts that only a replay's recorded results hold.
    fn restore_ledger(_ledger: &mut Ledger, _recorded_results: &Object) {}

    // Writing a replay. The engine writes the header, the joins, the hashes and the host's records.

    /// The seat's `register` record, `k` included.
    fn register_record(&self, seat: Seat, entrant: &Entrant) -> impl Serialize {
        let Entrant { kind, label, baseline, .. } = entrant;
        let baseline = Self::INFO.baselines[*baseline].name;
        json!({ "k": "register", "seat": seat, "policy": label, "kind": kind, "baseline": baseline })
    }

    /// Writes an order that has just been adopted. Its record needs `k`, `seat` and `source`.
    fn write_order(&self, seat: Seat, decision: &Decision<Self::Order>, recorder: &mut Recorder);

    /// Writes what playback needs to turn the previous tick's input into this one's.
    fn write_input(input: &Self::Input, previous: &Self::Input, recorder: &mut Recorder);

    /// The order that is recorded for a seat that is not active, if the game records one.
    fn idle_order(&self, _seat: Seat) -> Option<Self::Order> {
        None
    }

    // Reading a replay.

    /// The order in a record that [`Compatibility::write_order`], or the original, wrote.
    fn recorded_order(&self, record: &Object) -> Option<Self::Order>;

    /// Takes out of the previous tick's input whatever lasts for only one tick.
    fn expire_input(_input: &mut Self::Input) {}

    /// Adds a recorded control byte to a tick's input.
    fn read_control(_input: &mut Self::Input, _seat: Seat, _byte: u8) {}

    /// Adds any other record to a tick's input. The error makes the replay unusable.
    fn read_record(&self, _input: &mut Self::Input, _record: &Record) -> Result<(), String> {
        Ok(())
    }

    /// Switches a new game to a known faulty reading of the rules, and names it. A replay that fails
    /// is tried again this way.
    fn enable_quirk(&mut self) -> Option<&'static str> {
        None
    }

    // The originals simulate their lobby and their host's clock, so these reach the hash. They are
    // the only changes to a simulation that are not steps.

    /// True when all four must join again before the next step. They always do before the first.
    fn wants_joins(&self) -> bool {
        false
    }

    /// The error says why a replay's join is impossible.
    fn join(&mut self, _seat: Seat, _name: &str) -> Result<(), String> {
        Ok(())
    }

    fn leave(&mut self, _seat: Seat) -> Result<(), String> {
        Ok(())
    }

    /// The host ends the episode between two steps, for lack of time or after a fault.
    fn halt(&mut self, _rule: EndRule, _events: &mut Events) {}

    /// Ends the game as the original server did when its clock ran out. Playback tries it in place
    /// of the last hashed step of such a replay, and keeps it if the tick and the hash then match.
    fn halt_as_original(&mut self, _events: &mut Events) {}

    // Seats.

    /// Keys that an order is taken from, besides those of its schema.
    const OTHER_KEYS: &[&str] = &[];

    /// For a game whose original server leaves prompts and the reading of replies to its players.
    const FROM_VIEW: Option<FromView<Self>> = None;

    /// The view in a prompt, where the original showed its own model less than it sends a seat.
    fn prompt_view(&self, seat: Seat) -> Self::View {
        self.view(seat)
    }

    /// Why a league that repairs nothing would refuse a reply. `reply` is the whole of it, as it
    /// was written, and `repairs` is what reading it took.
    fn strict_refusal(&self, _seat: Seat, _reply: &Object, repairs: &Repairs) -> Option<String> {
        repairs.lines.first().cloned()
    }

    /// Fills in the keys that such a league gives a default, where we would carry a value over.
    fn add_strict_defaults(_reply: &mut Object) {}

    /// A serialised order of the seat whose view this is, in the form that such a league takes.
    fn strict_form(order: Value, _view: &Value) -> Value {
        order
    }

    /// For a game whose seats get JSON rather than sprites: the text messages that greet a seat and
    /// that follow each step.
    fn seat_messages(&self, _seat: Seat) -> Option<(Value, Value)> {
        None
    }
}

/// What a player makes of the view in a `decision` message, which is all that it has of the game.
pub struct FromView<G: Orders> {
    /// Given the view, it reads a reply as [`Orders::read_order`] would.
    pub read_order: fn(&Value, &Object, &mut Repairs) -> Result<G::Order, String>,
    /// The aliases of the other seats.
    pub others: fn(&Value) -> Vec<String>,
    /// Takes out what [`Compatibility::prompt_view`] lacks.
    pub trim_for_prompt: fn(&mut Value),
    /// The config keys that a seat's view gives away, for a briefing that must be written from them.
    pub settings: fn(Seat, &Value) -> Object,
}

#[derive(Serialize, serde::Deserialize)]
struct InputRecord<'a, Input> {
    k: &'a str,
    input: Input,
}

/// The standard forms. A replay holds each order, and the input whenever it changes.
impl<G: Presentation> Compatibility for G
where
    G::Config: Settings,
    G::Input: PartialEq + Serialize + DeserializeOwned,
{
    fn config_schema() -> Value {
        config::schema_of::<G::Config>()
    }

    fn read_config(json: &Object, _: &Common, _: Origin) -> Result<G::Config, String> {
        config::within_schema(&Self::config_schema(), json)?;
        let config: G::Config = config::parse(json)?;
        config.check().map(|()| config)
    }

    fn header(config: &G::Config, common: &Common) -> String {
        let mut header = common.to_object();
        header.extend(object(to_value(config)));
        to_json(&header)
    }

    fn results_schema() -> Value {
        config::schema_of::<StandardResults>()
    }

    fn results(&self, ledger: &Ledger, ending: Option<EndRule>) -> impl Serialize {
        StandardResults::new(self, ledger, ending)
    }

    fn write_order(&self, seat: Seat, decision: &Decision<G::Order>, recorder: &mut Recorder) {
        let Decision { order, source, latency_ms } = decision;
        let record = json!({
            "k": G::INFO.order_record(), "turn": self.turn().map(|turn| turn.number), "seat": seat,
            "source": source, "latency_ms": latency_ms, "order": order,
        });
        recorder.record(seat, &record);
    }

    fn write_input(input: &G::Input, previous: &G::Input, recorder: &mut Recorder) {
        if input != previous {
            recorder.record(Recorder::HOST, &InputRecord { k: "input", input });
        }
    }

    fn recorded_order(&self, record: &Object) -> Option<G::Order> {
        let seat = record.get("seat")?.as_u64()?.try_into().ok()?;
        self.read_order(seat, record.get("order")?.as_object()?, &mut Repairs::default()).ok()
    }

    fn read_record(&self, input: &mut G::Input, record: &Record) -> Result<(), String> {
        if let Record::Chat(_, text, ChatKind::Input) = record {
            let recorded: InputRecord<G::Input> = serde_json::from_str(text)
                .map_err(|why| format!("an input is malformed: {why}"))?;
            *input = recorded.input;
        }
        Ok(())
    }
}
