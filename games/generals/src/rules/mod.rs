//! An episode's state, and how it steps.

mod fog;
mod rng;
mod world;

use cogcade_engine::{BySeat, EndRule, Events, Info, Limits, Rules, Seat, Source};

pub use fog::{Sight, Sighting};
pub use rng::Rng;
pub use world::{ARMY_CAP, Fall, Realm, Terms, World};

use crate::board::Holdings;
use crate::config::Config;
use crate::hash::{self, LeftoverTargets};
use crate::order::Order;
use crate::{INFO, events, results};

/// A game of gen-generals-io.
#[derive(Clone, Debug)]
pub struct Generals {
    pub(crate) config: Config,
    pub(crate) world: World,
    pub(crate) last_orders: BySeat<LastOrder>,
    /// The orders that have been adopted, until the pilot hands them to the rules.
    pub(crate) pending: Vec<NewPlan>,
    /// Present only while a replay is read the way that the original's live game hashed it.
    pub(crate) leftovers: Option<LeftoverTargets>,
}

/// An entry of a turn's input. The captains are part of the rules, so the input is only their plans.
#[derive(Clone, Debug)]
pub struct NewPlan {
    pub seat: Seat,
    pub order: Order,
    /// It was the seat's own answer. Only [`LeftoverTargets`] needs to know.
    pub is_own: bool,
}

/// What is kept about a seat's orders for its view and for spectators. The rules read none of it.
#[derive(Clone, Debug)]
pub struct LastOrder {
    /// The turn of the latest order.
    pub ordered_on: Option<u32>,
    pub note: String,
    pub source: Source,
    /// What the seat held when it gave that order.
    pub held_before: Holdings,
}

impl Generals {
    /// Makes an order the seat's plan. The fallen give no orders.
    pub(crate) fn install(&mut self, seat: Seat, order: &Order) {
        if self.world.realms[seat].is_alive() {
            if let Some(leftovers) = &mut self.leftovers {
                leftovers.replace_plan(&self.world, seat);
            }
            self.world.install(seat, order.plan(&self.world.board.grid));
            let last_order = &mut self.last_orders[seat];
            last_order.ordered_on = Some(self.world.turn);
            last_order.note.clone_from(&order.note);
            last_order.held_before = self.world.board.holdings[seat];
        }
    }
}

impl Rules for Generals {
    const INFO: &'static Info = INFO;
    type Config = Config;
    type Input = Vec<NewPlan>;

    fn new(config: &Config, seed: i64) -> Generals {
        let last_orders = BySeat::from_fn(|_| LastOrder {
            ordered_on: None,
            note: String::new(),
            source: Source::Scripted,
            held_before: Holdings::default(),
        });
        Generals {
            config: config.clone(),
            world: World::generate(config, seed),
            last_orders,
            pending: Vec::new(),
            leftovers: None,
        }
    }

    fn limits(config: &Config) -> Limits {
        let terms = config.terms();
        Limits { turns: terms.most_plans(), ticks: terms.max_turns, scores: 0.0..=1.0 }
    }

    #[inline]
    fn tick(&self) -> u32 {
        self.world.turn
    }

    #[inline]
    fn ending(&self) -> Option<EndRule> {
        self.world.ending
    }

    #[inline]
    fn step(&mut self, plans: &Vec<NewPlan>, events: &mut Events) {
        for &NewPlan { seat, ref order, is_own } in plans {
            self.install(seat, order);
            if let Some(leftovers) = self.leftovers.as_mut().filter(|_| is_own) {
                leftovers.credit_to_model(seat);
            }
        }
        if events.wanted() {
            events::open_turn(self, events);
        }
        self.world.play_turn(events);
        if self.world.ending.is_some() {
            events::close_game(&self.world, events);
        }
    }

    fn hash(&self) -> u64 {
        hash::of(&self.world, self.leftovers.as_ref()).into()
    }

    fn scores(&self) -> BySeat<f64> {
        results::scores(&self.world)
    }
}
