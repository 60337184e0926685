//! The contract that a game implements.
//!
//! One type holds the state of one episode and implements five traits, one for each concern.
//! [`Game`] follows from them. No method may do I/O, read a clock or depend on anything but its
//! arguments.
//!
//! Before each step, a live episode calls [`Rules::join`] if the game wants joins; on a turn,
//! [`Orders::adopt`] and then [`Records::issue`]; then [`Orders::pilot`] and [`Rules::step`].
//! Playback calls `join`, [`Records::apply`] for each recorded cue, `adopt` (skipped when it only
//! verifies) and `step`, and never the pilot. Both must arrive at the same state, views included,
//! because an episode can be forked from a replay.

use cogcade_sprite::Scene;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::config::Config;
use crate::events::Events;
use crate::info::Info;
use crate::ledger::{Decision, Decisions, Entrant, Ledger};
use crate::replay::{Cue, Tape};
use crate::reply::Repairs;
use crate::seat::{BySeat, Seat};
use crate::spaces::Spaces;
use crate::spectator::{Audience, Standing, Timeline};
use crate::{Object, Value};

/// A whole game. Implement the five parts; this one comes free.
pub trait Game: Records + Spectacle + Learning {}

impl<G: Records + Spectacle + Learning> Game for G {}

/// One tick's raw input: a byte for each seat.
pub type Controls = BySeat<u8>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Lobby,
    Playing,
    GameOver,
}

impl Phase {
    /// The phase as hashes and event rows hold it.
    #[inline]
    pub const fn number(self) -> u8 {
        match self {
            Phase::Lobby => 0,
            Phase::Playing => 1,
            Phase::GameOver => 2,
        }
    }
}

/// The `reason` of a results document: how the episode came to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
pub enum Reason {
    Complete,
    Deadline,
    Fault,
}

/// Why an episode is ended from outside its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    WallClock,
    HostError,
}

/// A moment at which seats give orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The round that the turn belongs to, from 1, in a game whose turn numbers start over.
    pub wave: Option<u32>,
    /// The `turn` of the game's views and records.
    pub number: u32,
}

/// The deterministic simulation.
pub trait Rules: Clone + Send + Sync + 'static {
    const INFO: &'static Info;
    type Config: Config;
    type Results: Serialize + JsonSchema;

    /// The state at tick 0, before anyone has joined.
    fn new(config: &Self::Config) -> Self;
    fn config(&self) -> &Self::Config;
    fn tick(&self) -> u32;
    fn phase(&self) -> Phase;

    /// True once the episode needs no further step. Nothing steps a finished game.
    fn is_finished(&self) -> bool {
        self.phase() == Phase::GameOver
    }

    /// True when a live episode must seat all four before the next step. It is asked before every
    /// step but the first, which always has joins.
    fn wants_joins(&self) -> bool {
        false
    }

    /// Seats one player. The error says why a replay's join is impossible.
    fn join(&mut self, _seat: Seat, _name: &str) -> Result<(), String> {
        Ok(())
    }

    /// Plays one tick. It raises [`Rules::tick`] by one, unless a fault finishes the game instead.
    fn step(&mut self, controls: Controls, events: &mut Events);

    /// Finishes the episode between two steps. No hash is recorded afterwards.
    fn halt(&mut self, halt: Halt, events: &mut Events);

    fn hash(&self) -> u64;

    /// The scores so far; those of the results once the game is finished.
    fn scores(&self) -> BySeat<f64>;

    /// By default, every seat with the best score wins.
    fn wins(&self) -> BySeat<bool> {
        let scores = self.scores();
        scores.map(|score| scores.values().all(|other| other <= score))
    }

    /// The results document, with at least the keys of [`crate::PlainResults`]. It must not panic on
    /// an unfinished game. Its `endRule` is `full_time` if the game's clock ran out, and
    /// `wall_clock` or `host_error` after a [`Halt`].
    fn results(&self, ledger: &Ledger) -> Self::Results;
}

/// What a commander sees and says, and how that becomes input.
pub trait Orders: Rules {
    /// Serialises to a reply that [`Orders::read_order`] accepts. Its schema builds a person's
    /// controls: `"x-point": N` marks an `[x, y]` picked on the board, N pixels to a unit.
    type Order: Clone + PartialEq + std::fmt::Debug + Send + Sync + Serialize + JsonSchema;

    /// Keys that [`Orders::read_order`] takes an order from, besides those of the order's schema.
    const OTHER_KEYS: &[&str] = &[];

    /// The turn that is due before the next step, if any.
    fn turn(&self) -> Option<Turn>;

    /// The most turns that an episode can have.
    fn most_turns(&self) -> u32;

    /// False for a seat that is out of the game for good. It is not asked for orders.
    fn is_active(&self, _seat: Seat) -> bool {
        true
    }

    /// All that the seat may know. It is asked for before the turn's orders are adopted, and
    /// between turns as well.
    fn view(&self, seat: Seat) -> impl Serialize;

    /// The view in a `decision` message, for a game whose protocol adds keys to it.
    fn outside_view(&self, seat: Seat) -> impl Serialize {
        self.view(seat)
    }

    /// The rules as a model is told them. Its last line is an example reply.
    fn briefing(&self, seat: Seat) -> String;

    /// Reads the object found in a reply, adding a line to `repairs` for each value that had to be
    /// interpreted. Its keys are the order's own, spelt exactly. The error says why nothing in it is
    /// usable.
    fn read_order(
        &self,
        seat: Seat,
        reply: &Object,
        repairs: &mut Repairs,
    ) -> Result<Self::Order, String>;

    /// Why a league that repairs nothing would refuse a reply. `reply` is the whole of it, as it
    /// was written, and `repairs` is what reading it took.
    fn strict_refusal(&self, _seat: Seat, _reply: &Object, repairs: &Repairs) -> Option<String> {
        repairs.lines.first().cloned()
    }

    /// A serialised order of the seat whose view this is, in the form that such a league takes.
    fn strict_form(order: Value, _view: &Value) -> Value {
        order
    }

    /// The order of `INFO.baselines[baseline]`, from only what the seat may know.
    fn baseline(&self, baseline: usize, seat: Seat) -> Self::Order;

    /// The order that is recorded for a seat that is not active, if the game records one.
    fn idle_order(&self, _seat: Seat) -> Option<Self::Order> {
        None
    }

    /// Takes note of a turn's orders for the pilot, later views, spectators and events. It must not
    /// change the hash or what [`Rules::step`] does: that is for [`Records::issue`].
    fn adopt(&mut self, decisions: &Decisions<Self::Order>, events: &mut Events);

    /// The input that the standing orders call for. `self` is mutable for caches alone.
    fn pilot(&mut self) -> Controls {
        BySeat([Self::INFO.neutral_control; 4])
    }
}

/// What goes into a replay, and how it is read back. The engine writes the header, joins, controls
/// and hashes, and the `fallback`, `budget_guard`, `stop` and `result` records. The defaults suit
/// a game whose only input is its controls, and whose records need match no other program's.
pub trait Records: Orders {
    /// The seat's `register` record, `k` included.
    fn register_record(&self, seat: Seat, entrant: &Entrant) -> impl Serialize {
        let Entrant { kind, label, baseline, .. } = entrant;
        let baseline = Self::INFO.baselines[*baseline].name;
        json!({ "k": "register", "seat": seat, "policy": label, "kind": kind, "baseline": baseline })
    }

    /// Live only, seat by seat: applies whatever part of an order is simulation input, and writes
    /// that and the order's record. The record needs `k` (`INFO.order_record`), `turn`, `seat` and
    /// `source`.
    fn issue(
        &mut self,
        seat: Seat,
        decision: &Decision<Self::Order>,
        tape: &mut Tape,
        _events: &mut Events,
    ) {
        let (turn, Decision { order, source, latency_ms }) = (self.turn(), decision);
        tape.record(seat, || {
            json!({
                "k": Self::INFO.order_record, "turn": turn.map(|it| it.number), "seat": seat,
                "source": source, "latency_ms": latency_ms, "order": order,
            })
        });
    }

    /// The order in a record that [`Records::issue`], or the original game, wrote.
    fn recorded_order(&self, record: &Object) -> Option<Self::Order> {
        let seat = record.get("seat")?.as_u64()?.try_into().ok()?;
        self.read_order(seat, record.get("order")?.as_object()?, &mut Repairs::default()).ok()
    }

    /// Playback only: applies a recorded cue. The error makes the replay unusable.
    fn apply(&mut self, _cue: Cue<'_>, _events: &mut Events) -> Result<(), String> {
        Ok(())
    }

    /// Playback only: ends the game as the original server did when its clock ran out. It is tried
    /// in place of the last hashed step of such a replay, and kept if the tick and hash then match.
    fn halt_as_original(&mut self, events: &mut Events) {
        self.halt(Halt::WallClock, events);
    }

    /// Playback only: switches a new game to a known faulty reading of the rules, and names it. A
    /// replay that fails is tried again this way.
    fn enable_quirk(&mut self) -> Option<&'static str> {
        None
    }

    /// Playback only: fills in the facts that only the recorded results hold.
    fn restore_ledger(_ledger: &mut Ledger, _recorded_results: &Object) {}

    /// The metrics document, given the number of turns taken and of analysis events.
    fn metrics(&self, turns: u32, _events: usize) -> Value {
        json!({ "ticks": self.tick(), "turns": turns })
    }
}

/// What seats and spectators are shown.
pub trait Spectacle: Orders {
    /// Places every object that the audience sees now. The scene remembers sprites between frames.
    fn draw(&self, audience: Audience, scene: &mut Scene);

    fn timeline(&self) -> Timeline;

    /// The seat's line on a scoreboard. It holds nothing that any seat may not know, since it is
    /// shown to the public in `place` order.
    fn standing(&self, seat: Seat) -> Standing;

    /// An order in a few words, and the note that came with it.
    fn describe(order: &Self::Order) -> (String, String);

    /// The values of the lead graph, one for each of `INFO.lead_series`, none negative.
    fn lead(&self) -> Vec<i64> {
        self.scores().values().map(|&score| score.max(0.0) as i64).collect()
    }

    /// The game's own chrome keys for a spectator: `teams`, `roster`, in game over `over`, and any
    /// others. `shown` is the state in this viewer's previous frame, or `None` on a keyframe.
    fn chrome(&self, ledger: &Ledger, _shown: Option<&Self>) -> Object {
        crate::broadcast::plain_chrome(ledger, &BySeat::from_fn(|seat| self.standing(seat)))
    }

    /// For a game whose seats get JSON rather than sprites: the text messages that greet a seat and
    /// that follow each step.
    fn seat_messages(&self, _seat: Seat) -> Option<(Value, Value)> {
        None
    }
}

/// The numeric interface for learners.
pub trait Learning: Orders {
    fn spaces(config: &Self::Config) -> Spaces;

    /// Writes every feature of the seat's view, laid out as [`Learning::spaces`] says. It runs on
    /// every tick of training, so it should not allocate.
    fn features(&self, seat: Seat, out: &mut [f32]);

    /// Bit for bit the same features, from a view's JSON.
    fn view_features(view: &Value) -> Result<Vec<f32>, String>;

    /// The order that an action names: one choice for each head, already checked against the heads
    /// of the largest config.
    fn action_order(action: &[u32]) -> Self::Order;

    /// What [`Orders::read_order`] would make of this order now, without the trip through JSON.
    fn legalise(&self, _seat: Seat, order: Self::Order) -> Self::Order {
        order
    }

    /// The control byte that a raw action names, in a game that has raw heads.
    fn action_control(_action: &[u32]) -> u8 {
        Self::INFO.neutral_control
    }
}

/// Reads a typed value out of JSON, for [`Learning::view_features`].
pub fn from_view<T: DeserializeOwned>(view: &Value) -> Result<T, String> {
    serde_path_to_error::deserialize(view).map_err(|error| format!("not a view: {error}"))
}
