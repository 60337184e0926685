//! One moment of an episode, whether it is live or played back.

use std::any::Any;

use cogcade_sprite::Scene;
use serde::Serialize;

use crate::config::Config;
use crate::events::Events;
use crate::game::{Game, Phase, Turn};
use crate::info::Info;
use crate::ledger::{Cause, Decision, Decisions, Ledger, Source};
use crate::seat::{BySeat, Seat};
use crate::spectator::{Audience, Standing, Timeline};
use crate::{Object, Value, to_json, to_value};

/// Everything that can be asked of any game. The traits in [`crate::game`] say what each answer is.
pub trait State: Any + Send + Sync {
    fn info(&self) -> &'static Info;
    fn seed(&self) -> i64;
    fn tick(&self) -> u32;
    fn phase(&self) -> Phase;
    fn is_finished(&self) -> bool;
    fn hash(&self) -> u64;
    fn turn(&self) -> Option<Turn>;
    /// The turn on which the standing orders were given.
    fn last_turn(&self) -> Option<Turn>;
    fn most_turns(&self) -> u32;
    fn is_active(&self, seat: Seat) -> bool;
    fn ledger(&self) -> &Ledger;
    fn scores(&self) -> BySeat<f64>;
    fn wins(&self) -> BySeat<bool>;
    /// The results document, as compact JSON with no line end.
    fn results(&self) -> String;

    /// The seat's view, as compact JSON.
    fn view(&self, seat: Seat) -> String;
    fn outside_view(&self, seat: Seat) -> String;
    fn briefing(&self, seat: Seat) -> String;
    /// `out` must be as long as the game's feature vector.
    fn features(&self, seat: Seat, out: &mut [f32]);
    /// What a baseline would order now.
    #[cfg(not(target_family = "wasm"))]
    fn baseline_order(&self, baseline: usize, seat: Seat) -> Value;
    fn standing_order(&self, seat: Seat) -> Option<StandingOrder>;

    fn draw(&self, audience: Audience, scene: &mut Scene);
    fn timeline(&self) -> Timeline;
    fn standing(&self, seat: Seat) -> Standing;
    fn chrome(&self, shown: Option<&dyn State>) -> Object;
    fn seat_messages(&self, seat: Seat) -> Option<(Value, Value)>;

    fn snapshot(&self) -> Box<dyn State>;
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

/// A game and its players.
#[derive(Clone)]
pub(crate) struct Table<G: Game> {
    pub game: G,
    pub ledger: Ledger,
    pub orders: BySeat<Option<Decision<G::Order>>>,
    pub last_turn: Option<Turn>,
}

impl<G: Game> Table<G> {
    pub fn new(game: G, ledger: Ledger) -> Self {
        Table { game, ledger, orders: BySeat::default(), last_turn: None }
    }

    /// Keeps each order that was given; a seat without one goes on with its last.
    pub fn keep_orders(&mut self, orders: &mut BySeat<Option<Decision<G::Order>>>) {
        for (seat, order) in orders.iter_mut().filter(|(_, order)| order.is_some()) {
            self.orders[seat] = order.take();
        }
    }

    pub fn adopt(&mut self, mut decisions: Decisions<G::Order>, events: &mut Events) {
        self.last_turn = self.game.turn();
        self.game.adopt(&decisions, events);
        self.keep_orders(&mut decisions.orders);
    }
}

impl<G: Game> State for Table<G> {
    fn info(&self) -> &'static Info {
        G::INFO
    }
    fn seed(&self) -> i64 {
        self.game.config().seed()
    }
    fn tick(&self) -> u32 {
        self.game.tick()
    }
    fn phase(&self) -> Phase {
        self.game.phase()
    }
    fn is_finished(&self) -> bool {
        self.game.is_finished()
    }
    fn hash(&self) -> u64 {
        self.game.hash()
    }
    fn turn(&self) -> Option<Turn> {
        self.game.turn().filter(|_| !self.game.is_finished())
    }
    fn last_turn(&self) -> Option<Turn> {
        self.last_turn
    }
    fn most_turns(&self) -> u32 {
        self.game.most_turns()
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
        to_json(&self.game.results(&self.ledger))
    }
    fn view(&self, seat: Seat) -> String {
        to_json(&self.game.view(seat))
    }
    fn outside_view(&self, seat: Seat) -> String {
        to_json(&self.game.outside_view(seat))
    }
    fn briefing(&self, seat: Seat) -> String {
        self.game.briefing(seat)
    }
    fn features(&self, seat: Seat, out: &mut [f32]) {
        self.game.features(seat, out);
    }
    #[cfg(not(target_family = "wasm"))]
    fn baseline_order(&self, baseline: usize, seat: Seat) -> Value {
        to_value(&self.game.baseline(baseline, seat))
    }
    fn standing_order(&self, seat: Seat) -> Option<StandingOrder> {
        let cause = self.ledger.seats[seat].last_cause;
        Some(StandingOrder::new::<G>(self.orders[seat].as_ref()?, cause))
    }
    fn draw(&self, audience: Audience, scene: &mut Scene) {
        self.game.draw(audience, scene);
    }
    fn timeline(&self) -> Timeline {
        self.game.timeline()
    }
    fn standing(&self, seat: Seat) -> Standing {
        self.game.standing(seat)
    }
    fn chrome(&self, shown: Option<&dyn State>) -> Object {
        let shown = shown.and_then(|state| (state as &dyn Any).downcast_ref::<Self>());
        self.game.chrome(&self.ledger, shown.map(|table| &table.game))
    }
    fn seat_messages(&self, seat: Seat) -> Option<(Value, Value)> {
        self.game.seat_messages(seat)
    }
    fn snapshot(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }
}
