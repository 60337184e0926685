//! The example game, made to panic at a place that its seed chooses.

use cogcade_auction::{Auction, Order, Settings};
use cogcade_engine::spaces::Spaces;
use cogcade_engine::*;
use cogcade_sprite::Scene;

pub const BREAKING_TICK: u32 = 4;
pub const PANICS_IN_STEP: i64 = 1;
pub const PANICS_IN_VIEW: i64 = 2;
pub const PANICS_IN_DRAW: i64 = 3;

#[derive(Clone)]
pub struct Fragile(Auction);

impl Fragile {
    fn breaks(&self, place: i64) -> bool {
        (self.config().seed(), self.tick()) == (place, BREAKING_TICK)
    }
}

macro_rules! as_auction {
    ($(fn $name:ident(&self $(, $argument:ident: $kind:ty)*) -> $result:ty;)*) => {
        $(fn $name(&self $(, $argument: $kind)*) -> $result { self.0.$name($($argument),*) })*
    };
}

impl Rules for Fragile {
    const INFO: &Info = Auction::INFO;
    type Config = Settings;
    type Results = PlainResults;

    as_auction! {
        fn config(&self) -> &Settings;
        fn tick(&self) -> u32;
        fn phase(&self) -> Phase;
        fn hash(&self) -> u64;
        fn scores(&self) -> BySeat<f64>;
        fn results(&self, ledger: &Ledger) -> PlainResults;
    }
    fn new(settings: &Settings) -> Self {
        Fragile(Auction::new(settings))
    }
    fn step(&mut self, controls: Controls, events: &mut Events) {
        let breaks = self.breaks(PANICS_IN_STEP);
        self.0.step(controls, events);
        assert!(!breaks, "broke with the state already changed");
    }
    fn halt(&mut self, halt: Halt, events: &mut Events) {
        self.0.halt(halt, events);
    }
}

impl Orders for Fragile {
    type Order = Order;

    as_auction! {
        fn turn(&self) -> Option<Turn>;
        fn most_turns(&self) -> u32;
        fn briefing(&self, seat: Seat) -> String;
        fn read_order(&self, seat: Seat, reply: &Object, repairs: &mut Repairs) -> Result<Order, String>;
        fn baseline(&self, baseline: usize, seat: Seat) -> Order;
    }
    fn view(&self, seat: Seat) -> impl serde::Serialize {
        assert!(!self.breaks(PANICS_IN_VIEW));
        self.0.view(seat)
    }
    fn adopt(&mut self, decisions: &Decisions<Order>, events: &mut Events) {
        self.0.adopt(decisions, events);
    }
    fn pilot(&mut self) -> Controls {
        self.0.pilot()
    }
}

impl Records for Fragile {}

impl Spectacle for Fragile {
    as_auction! {
        fn timeline(&self) -> Timeline;
        fn standing(&self, seat: Seat) -> Standing;
    }
    fn draw(&self, audience: Audience, scene: &mut Scene) {
        self.0.draw(audience, scene);
        assert!(!self.breaks(PANICS_IN_DRAW));
    }
    fn describe(order: &Order) -> (String, String) {
        Auction::describe(order)
    }
}

impl Learning for Fragile {
    as_auction! { fn features(&self, seat: Seat, out: &mut [f32]) -> (); }

    fn spaces(settings: &Settings) -> Spaces {
        Auction::spaces(settings)
    }
    fn view_features(view: &Value) -> Result<Vec<f32>, String> {
        Auction::view_features(view)
    }
    fn action_order(action: &[u32]) -> Order {
        Auction::action_order(action)
    }
}
