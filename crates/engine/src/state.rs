//! One moment of an episode, whether it is live or played back.

use std::any::Any;
use std::sync::Arc;

use cogcade_sprite::Scene;
use serde::Serialize;
use serde_json::Value;

use crate::compatibility::Game;
use crate::controls::{Controls, Hand};
use crate::ending::EndRule;
use crate::events::Events;
use crate::form::Form;
use crate::game::{Learning, Limits};
use crate::info::Info;
use crate::json::{Object, to_json, to_value};
use crate::ledger::{Cause, Decision, Decisions, Entrant, Ledger, Source};
use crate::marks::{Mark, Marks};
use crate::replay::Recorder;
use crate::resolved::Resolved;
use crate::seat::{BySeat, Seat};
use crate::spaces::Layout;
use crate::spectator::{Audience, Standing, Timeline};
use crate::turn::{Phase, Turn};

/// Everything that can be asked of any game. The traits in [`crate::game`] say what each answer is.
pub trait State: Any + Send + Sync {
    fn info(&self) -> &'static Info;
    fn version(&self) -> u32;
    fn limits(&self) -> &Limits;
    fn tick(&self) -> u32;
    fn phase(&self) -> Phase;
    /// Why the episode is finished, once it is.
    fn ending(&self) -> Option<EndRule>;
    fn hash(&self) -> u64;
    fn turn(&self) -> Option<Turn>;
    /// The turn on which the standing orders were given.
    fn last_turn(&self) -> Option<Turn>;
    fn is_active(&self, seat: Seat) -> bool;
    fn ledger(&self) -> &Ledger;
    fn scores(&self) -> BySeat<f64>;
    fn wins(&self) -> BySeat<bool>;
    /// The results document, as compact JSON with no line end.
    fn results(&self) -> String;

    /// The view in a prompt, as compact JSON.
    fn view(&self, seat: Seat) -> String;
    /// The view in a `decision` message, which may have more keys. Baselines decide from it.
    fn decision_view(&self, seat: Seat) -> String;
    fn briefing(&self, seat: Seat) -> String;
    /// Only for a game that has spaces. `out` must hold a feature vector for each seat.
    fn features_in(&self, layout: Layout, seats: &[Seat], out: &mut [f32]);
    fn status(&self) -> Status;
    fn standing_order(&self, seat: Seat) -> Option<StandingOrder>;
    /// The marks that came with the standing order, in pixels of the scene.
    fn marks(&self, seat: Seat) -> Vec<Mark>;
    /// Whether the standing order is from the last turn. That of a raw seat is not.
    fn gave_order(&self, seat: Seat) -> bool;
    #[cfg(feature = "live")]
    fn order_schema(&self) -> Value;

    fn draw(&self, audience: Audience, scene: &mut Scene);
    fn timeline(&self) -> Timeline;
    fn standing(&self, seat: Seat) -> Standing;
    fn goal(&self) -> String;
    fn outcome(&self) -> Option<String>;
    fn fate(&self, seat: Seat) -> Option<String>;
    fn announcement(&self) -> Option<String>;
    fn placements(&self) -> BySeat<u32>;
    #[cfg(feature = "live")]
    fn form(&self, seat: Seat) -> Form;
    #[cfg(feature = "live")]
    fn controls(&self, seat: Seat) -> Option<Controls>;
    #[cfg(feature = "live")]
    fn hand_action(&self, seat: Seat, hand: &mut Hand) -> Vec<u32>;
    fn chrome(&self, shown: Option<&dyn State>) -> Object;
    fn seat_messages(&self, seat: Seat) -> Option<(Value, Value)>;

    fn snapshot(&self) -> Box<dyn State>;

    fn seed(&self) -> i64 {
        self.ledger().seed
    }

    fn is_finished(&self) -> bool {
        self.ending().is_some()
    }

    fn features(&self, seat: Seat, out: &mut [f32]) {
        self.features_in(Layout::LATEST, &[seat], out);
    }
}

/// What a caller that plays tick by tick asks after each, in one call.
#[derive(Clone, Copy, Debug)]
pub struct Status {
    pub phase: Phase,
    pub ending: Option<EndRule>,
    pub is_turn: bool,
    pub active: BySeat<bool>,
}

/// The order that a seat is following.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StandingOrder {
    pub order: Value,
    pub summary: String,
    pub note: String,
    pub source: Source,
    /// Why the seat fell back, if it did.
    pub cause: Option<Cause>,
    pub latency_ms: u32,
}

impl StandingOrder {
    pub(crate) fn new<G: Game>(decision: &Decision<G::Order>, cause: Option<Cause>) -> Self {
        let Decision { ref order, source, latency_ms } = *decision;
        let (summary, note) = G::describe(order);
        let cause = cause.filter(|_| source == Source::Fallback);
        StandingOrder { order: to_value(order), summary, note, source, cause, latency_ms }
    }
}

/// A game, its config and its players.
#[derive(Clone)]
pub(crate) struct GameState<G: Game> {
    pub game: G,
    pub config: Arc<Resolved<G>>,
    pub ledger: Ledger,
    pub orders: BySeat<Option<Decision<G::Order>>>,
    pub marks: BySeat<Marks>,
    pub last_turn: Option<Turn>,
    gave_order: BySeat<bool>,
    /// Why the host ended the episode, if it did.
    pub halted: Option<EndRule>,
}

impl<G: Game> GameState<G> {
    pub fn new(config: Arc<Resolved<G>>, seed: i64, entrants: &BySeat<Entrant>) -> Self {
        GameState {
            game: G::new(&config.config, seed),
            ledger: Ledger::new(seed, &config.names, entrants),
            config,
            orders: BySeat::default(),
            marks: BySeat::default(),
            last_turn: None,
            gave_order: BySeat::default(),
            halted: None,
        }
    }

    pub fn halt(&mut self, rule: EndRule, events: &mut Events) {
        self.game.halt(rule, events);
        self.halted = Some(rule);
    }

    pub fn typed_results(&self) -> impl Serialize {
        self.game.results(&self.ledger, self.ending())
    }

    /// A recorder that has written this episode's header.
    pub fn start_recorder(&self) -> Recorder {
        Recorder::start(G::INFO, self.version(), &self.config.header(self.seed()))
    }

    /// Writes the records that follow the first joins.
    pub fn write_opening(&self, recorder: &mut Recorder) {
        for (seat, account) in self.ledger.seats.iter() {
            recorder.record(seat, &self.game.register_record(seat, &account.entrant));
        }
        recorder.begin(self.game.hash());
    }

    /// Keeps each order that was given; a seat without one goes on with its last.
    pub fn keep_orders(&mut self, orders: &mut BySeat<Option<Decision<G::Order>>>) {
        self.gave_order = orders.map(Option::is_some);
        for (seat, order) in orders.iter_mut().filter(|(_, order)| order.is_some()) {
            self.orders[seat] = order.take();
        }
    }

    pub fn adopt(&mut self, mut decisions: Decisions<G::Order>, events: &mut Events) {
        self.last_turn = self.game.turn();
        self.marks = BySeat::default();
        self.game.adopt(&decisions, events);
        self.keep_orders(&mut decisions.orders);
    }
}

impl<G: Game> State for GameState<G> {
    fn info(&self) -> &'static Info {
        G::INFO
    }
    fn version(&self) -> u32 {
        self.config.version()
    }
    fn limits(&self) -> &Limits {
        &self.config.limits
    }
    fn tick(&self) -> u32 {
        self.game.tick()
    }
    fn phase(&self) -> Phase {
        if self.is_finished() { Phase::GameOver } else { self.game.phase() }
    }
    #[inline]
    fn ending(&self) -> Option<EndRule> {
        self.halted.or_else(|| self.game.ending())
    }
    fn hash(&self) -> u64 {
        self.game.hash()
    }
    fn turn(&self) -> Option<Turn> {
        self.game.turn().filter(|_| !self.is_finished())
    }
    fn last_turn(&self) -> Option<Turn> {
        self.last_turn
    }
    fn is_active(&self, seat: Seat) -> bool {
        self.game.is_active(seat)
    }
    fn ledger(&self) -> &Ledger {
        &self.ledger
    }
    fn scores(&self) -> BySeat<f64> {
        self.game.scores()
    }
    fn wins(&self) -> BySeat<bool> {
        self.game.wins()
    }
    fn results(&self) -> String {
        to_json(&self.typed_results())
    }
    fn view(&self, seat: Seat) -> String {
        to_json(&self.game.prompt_view(seat))
    }
    fn decision_view(&self, seat: Seat) -> String {
        to_json(&self.game.view(seat))
    }
    fn briefing(&self, seat: Seat) -> String {
        self.game.briefing(seat)
    }
    fn features_in(&self, layout: Layout, seats: &[Seat], out: &mut [f32]) {
        (Learning::of(layout).expect("the game has spaces").features)(&self.game, seats, out);
    }
    fn status(&self) -> Status {
        Status {
            phase: self.phase(),
            ending: self.ending(),
            is_turn: self.turn().is_some(),
            active: BySeat::from_fn(|seat| self.is_active(seat)),
        }
    }
    fn standing_order(&self, seat: Seat) -> Option<StandingOrder> {
        let cause = self.ledger.seats[seat].last_cause;
        Some(StandingOrder::new::<G>(self.orders[seat].as_ref()?, cause))
    }
    fn marks(&self, seat: Seat) -> Vec<Mark> {
        let marks = self.marks[seat].as_deref().unwrap_or_default();
        marks.iter().map(|mark| mark.moved(G::pixel_of)).collect()
    }
    fn gave_order(&self, seat: Seat) -> bool {
        self.gave_order[seat]
    }
    #[cfg(feature = "live")]
    fn order_schema(&self) -> Value {
        crate::config::schema_of::<G::Order>()
    }
    fn draw(&self, audience: Audience, scene: &mut Scene) {
        self.game.draw(audience, scene);
    }
    fn timeline(&self) -> Timeline {
        let play_ticks = self.limits().ticks;
        let ticks_left = play_ticks.saturating_sub(self.tick());
        self.game.timeline(Timeline { play_ticks, ticks_left, ..Timeline::default() })
    }
    fn standing(&self, seat: Seat) -> Standing {
        self.game.standing(seat)
    }
    fn goal(&self) -> String {
        self.game.goal()
    }
    fn outcome(&self) -> Option<String> {
        self.game.outcome()
    }
    fn fate(&self, seat: Seat) -> Option<String> {
        self.game.fate(seat)
    }
    fn announcement(&self) -> Option<String> {
        self.game.announcement()
    }
    fn placements(&self) -> BySeat<u32> {
        self.game.placements()
    }
    #[cfg(feature = "live")]
    fn form(&self, seat: Seat) -> Form {
        self.game.form(seat)
    }
    #[cfg(feature = "live")]
    fn controls(&self, seat: Seat) -> Option<Controls> {
        self.game.controls(seat)
    }
    #[cfg(feature = "live")]
    fn hand_action(&self, seat: Seat, hand: &mut Hand) -> Vec<u32> {
        self.game.hand_action(seat, hand)
    }
    fn chrome(&self, shown: Option<&dyn State>) -> Object {
        let shown = shown.and_then(|state| (state as &dyn Any).downcast_ref::<Self>());
        self.game.chrome(&self.ledger, shown.map(|state| &state.game))
    }
    fn seat_messages(&self, seat: Seat) -> Option<(Value, Value)> {
        self.game.seat_messages(seat)
    }
    fn snapshot(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }
}
