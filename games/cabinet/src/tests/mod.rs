//! Tests of the whole game. They are inside the crate so that they can set up any board.

mod tape;
mod vectors;

use cogcade_engine::config::Origin;
use cogcade_engine::{
    BySeat, Config as _, Decision, Decisions, Entrant, Entry, Episode, Events, Options, Orders,
    Phase, Rules, Seat, Source, Value, entry, object,
};

use crate::config::Config;
use crate::order::Order;
use crate::{Cabinet, INFO};

const GAME: Entry = entry::<Cabinet>();
const ROMS: [&str; 3] = ["warlords", "quadrapong", "foozpong"];
const BULWARK: usize = 0;
const SPINNER: usize = 1;
const CHAMPION: usize = 2;

fn config(json: Value) -> Result<Config, String> {
    Config::resolve(&object(json), Origin::Live)
}

/// A game at its first turn.
fn started(json: Value) -> Cabinet {
    let mut game = Cabinet::new(&config(json).unwrap());
    Seat::ALL.into_iter().for_each(|seat| game.join(seat, "").unwrap());
    while game.phase() == Phase::Lobby {
        step(&mut game);
    }
    game
}

fn step(game: &mut Cabinet) {
    let controls = game.pilot();
    game.step(controls, &mut Events::default());
}

fn adopt(game: &mut Cabinet, orders: BySeat<Option<Order>>) {
    let decide = |order| Decision { order, source: Source::Scripted, latency_ms: 0 };
    let orders = BySeat(orders.0.map(|order| order.map(decide)));
    game.adopt(&Decisions { orders, failures: Vec::new() }, &mut Events::default());
}

/// Plays one tick with this baseline in every seat.
fn step_as(game: &mut Cabinet, baseline: usize) {
    if game.turn().is_some() {
        adopt(game, BySeat::from_fn(|seat| Some(game.baseline(baseline, seat))));
    }
    step(game);
}

fn episode(json: Value, seed: i64, baselines: [usize; 4], options: Options) -> Box<dyn Episode> {
    let entrants = BySeat(baselines.map(|baseline| Entrant::scripted(INFO, baseline)));
    GAME.configure(&object(json)).unwrap().start(seed, &entrants, options)
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}
