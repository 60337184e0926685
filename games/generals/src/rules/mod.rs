//! An episode's state, and how it steps.

mod fog;
mod input;
mod rng;
mod terms;
mod world;

use cogcade_engine::{BySeat, EndRule, Events, Info, Limits, Rules, Seat, Source};

pub use fog::{Sight, Sighting};
pub use input::{Input, NewPlan, RawMove};
pub use rng::Rng;
pub use terms::{NewRules, Terms};
pub use world::{ARMY_CAP, CONQUEST, Fall, OwnMoves, Realm, World};

use crate::board::Holdings;
use crate::config::Config;
use crate::hash::{self, LeftoverTargets};
use crate::{INFO, events, results};

/// A game of gen-generals-io.
#[derive(Clone, Debug)]
pub struct Generals {
    pub(crate) config: Config,
    pub(crate) world: World,
    pub(crate) last_orders: BySeat<LastOrder>,
    /// The orders that have been adopted, until the pilot hands them to the rules.
    pub(crate) pending: Input,
    /// Present only while a replay is read the way that the original's live game hashed it.
    pub(crate) leftovers: Option<LeftoverTargets>,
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
    /// The fallen give no orders.
    #[inline]
    fn install(&mut self, seat: Seat, NewPlan { plan, is_own }: NewPlan) {
        if self.world.realms[seat].is_alive() {
            if let Some(leftovers) = &mut self.leftovers {
                leftovers.replace_plan(&self.world, seat, is_own);
            }
            self.world.install(seat, plan);
            let last_order = &mut self.last_orders[seat];
            last_order.ordered_on = Some(self.world.turn);
            last_order.held_before = self.world.board.holdings[seat];
        }
    }

    /// All of a step that comes before its moves.
    #[inline]
    pub(crate) fn take_input(&mut self, input: &Input) {
        for (seat, &plan) in input.plans.iter() {
            plan.into_iter().for_each(|plan| self.install(seat, plan));
        }
        if self.world.terms.rules.own_moves {
            for &(seat, step) in &input.listed {
                self.world.realms[seat].own_moves.waiting.push_back(step);
            }
            for (seat, realm) in self.world.realms.iter_mut() {
                realm.own_moves.raw = input.raw[seat];
            }
        }
    }
}

impl Rules for Generals {
    const INFO: &'static Info = INFO;
    type Config = Config;
    type Input = Input;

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
            pending: Input::default(),
            leftovers: None,
        }
    }

    fn limits(config: &Config) -> Limits {
        let terms = config.terms();
        Limits { turns: terms.most_plans(), ticks: terms.max_turns, scores: 0.0..=1.0 }
    }

    fn version(config: &Config) -> u32 {
        if config.terms().rules.any() { 2 } else { 1 }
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
    fn step(&mut self, input: &Input, events: &mut Events) {
        self.take_input(input);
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
