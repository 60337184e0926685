//! The simulation. It must give the same result on every machine, so it uses only whole numbers.

use cogcade::engine::hash::WordHash;
use cogcade::engine::{BySeat, EndRule, Event, Events, Info, Limits, Rules, Seat};
use serde_json::json;

use crate::config::Config;

pub const TOP_PRIZE: u32 = 20;
/// Seats know each other only by these, never by their real names.
pub const ALIASES: BySeat<&str> = BySeat(["RED", "BLUE", "GREEN", "YELLOW"]);
/// The `endRule` of a game that ends before its last lot.
const ALL_SPENT: EndRule = EndRule::Named("all_spent");

/// One episode. It is cloned for seeking and for search, so keep it small.
#[derive(Clone)]
pub struct Auction {
    pub(crate) config: Config,
    /// Decides the prizes that are still to come. No seat may learn it.
    seed: i64,
    /// The lot on sale, from 0. One is sold on each tick.
    pub(crate) lot: u32,
    pub(crate) prize: u32,
    pub(crate) purses: BySeat<u32>,
    pub(crate) points: BySeat<u32>,
}

fn draw_prize(seed: i64, lot: u32) -> u32 {
    // The hash only carries bits upward, so its upper half is folded down.
    let mixed = WordHash::default().word(seed).word(lot).word(seed >> 32).finish();
    1 + ((mixed ^ mixed >> 32) % u64::from(TOP_PRIZE)) as u32
}

impl Rules for Auction {
    const INFO: &Info = crate::INFO;
    type Config = Config;
    /// Each seat's bid. Any type that serde can write will do, and the engine records it.
    type Input = BySeat<u32>;

    fn new(&config: &Config, seed: i64) -> Auction {
        let (purses, points) = (BySeat([config.purse; 4]), BySeat::default());
        Auction { config, seed, lot: 0, prize: draw_prize(seed, 0), purses, points }
    }

    fn limits(&Config { lots, .. }: &Config) -> Limits {
        Limits { turns: lots, ticks: lots, scores: 0.0..=(lots * TOP_PRIZE).into() }
    }

    fn tick(&self) -> u32 {
        self.lot
    }

    fn step(&mut self, bids: &BySeat<u32>, events: &mut Events) {
        // A replay may hold any input, so the rules never trust it to be legal.
        let paid = BySeat::from_fn(|seat| bids[seat].min(self.purses[seat]));
        let (highest, prize) = (paid.values().copied().fold(1, u32::max), self.prize);
        let buyers = || Seat::ALL.into_iter().filter(|&seat| paid[seat] == highest);
        Seat::ALL.into_iter().for_each(|seat| self.purses[seat] -= paid[seat]);
        buyers().for_each(|seat| self.points[seat] += prize);
        self.lot += 1;
        self.prize = draw_prize(self.seed, self.lot);

        // Events are built only when somebody is listening: `log` for the events file, `show` for
        // the viewer's feed.
        events.log(|| json!({ "tick": self.lot, "kind": "sold", "prize": prize, "bids": paid }));
        for seat in buyers() {
            let caption = || format!("{} pays {highest} for {prize} points", ALIASES[seat]);
            let sale = || Event::new(self.lot, "sold", json!({ "seat": seat })).beat(caption());
            // A player's page lists only the events that are marked as public, or as told to it.
            events.show(|| sale().by(seat.index()).public());
        }
    }

    fn ending(&self) -> Option<EndRule> {
        if self.lot == self.config.lots {
            return Some(EndRule::FullTime);
        }
        self.purses.values().all(|&purse| purse == 0).then_some(ALL_SPENT)
    }

    /// Hash all that `step` changes, so that a changed replay is caught at once.
    fn hash(&self) -> u64 {
        let mut hash = WordHash::default();
        hash.word(self.lot).word(self.prize);
        for seat in Seat::ALL {
            hash.word(self.purses[seat]).word(self.points[seat]);
        }
        hash.finish()
    }

    fn scores(&self) -> BySeat<f64> {
        self.points.map(|&points| points.into())
    }

    /// The prize on sale has been seen, so it stays.
    fn redraw(&mut self, seed: i64) {
        self.seed = seed;
    }
}
