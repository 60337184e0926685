//! An episode's state, and how it steps.

mod fog;
mod rng;
mod world;

use cogcade_engine::{BySeat, Controls, Events, Halt, Info, Ledger, Phase, Rules, Seat, Source};

pub use fog::{Sight, Sighting};
pub use rng::Rng;
pub use world::{ARMY_CAP, EndRule, Fall, Realm, Terms, World};

use crate::board::Holdings;
use crate::config::Config;
use crate::hash::{self, LeftoverTargets};
use crate::order::Order;
use crate::results::{self, Results};
use crate::{INFO, events};

/// A game of gen-generals-io.
#[derive(Clone, Debug)]
pub struct Generals {
    pub(crate) config: Config,
    pub(crate) world: World,
    pub(crate) desks: BySeat<Desk>,
    /// Present only while a replay is read the way that the original's live game hashed it.
    pub(crate) leftovers: Option<LeftoverTargets>,
}

/// What is kept about a seat's orders for its view and for spectators. The rules read none of it.
#[derive(Clone, Debug)]
pub struct Desk {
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
            let desk = &mut self.desks[seat];
            desk.ordered_on = Some(self.world.turn);
            desk.note.clone_from(&order.note);
            desk.held_before = self.world.board.holdings[seat];
        }
    }
}

impl Rules for Generals {
    const INFO: &'static Info = INFO;
    type Config = Config;
    type Results = Results;

    fn new(config: &Config) -> Generals {
        let desks = BySeat::from_fn(|_| Desk {
            ordered_on: None,
            note: String::new(),
            source: Source::Scripted,
            held_before: Holdings::default(),
        });
        Generals { config: config.clone(), world: World::generate(config), desks, leftovers: None }
    }

    fn config(&self) -> &Config {
        &self.config
    }

    #[inline]
    fn tick(&self) -> u32 {
        self.world.turn
    }

    #[inline]
    fn phase(&self) -> Phase {
        if self.is_finished() { Phase::GameOver } else { Phase::Playing }
    }

    #[inline]
    fn is_finished(&self) -> bool {
        self.world.ending.is_some()
    }

    #[inline]
    fn step(&mut self, _controls: Controls, events: &mut Events) {
        if events.wanted() {
            events::open_turn(self, events);
        }
        self.world.play_turn(events);
        if self.is_finished() {
            events::close_game(&self.world, events);
        }
    }

    fn halt(&mut self, halt: Halt, events: &mut Events) {
        self.world.ending = Some(match halt {
            Halt::WallClock => EndRule::WallClock,
            Halt::HostError => EndRule::HostError,
        });
        events::close_game(&self.world, events);
    }

    fn hash(&self) -> u64 {
        hash::of(&self.world, self.leftovers.as_ref()).into()
    }

    fn scores(&self) -> BySeat<f64> {
        results::scores(&self.world)
    }

    fn results(&self, ledger: &Ledger) -> Results {
        Results::new(self, ledger)
    }
}
