//! Tests of the whole game. They are inside the crate so that they can set up any state.

mod baselines;
mod config;
mod features;
mod frenzy;
mod order_vectors;
mod orders;
mod people;
mod pilot;
mod replays;
mod rules;
mod scene;
mod secrets;
mod vectors;

use crate::features::LEARNING;
use cogcade_engine::config::Origin;
use cogcade_engine::{
    AnyGame, BySeat, Compatibility, Decision, Decisions, Entrant, Episode, Events, Options, Orders,
    Phase, Rules, Seat, Source, Value, object,
};
use cogcade_testkit::{new_game, step};
use serde_json::json;

use crate::config::Config;
use crate::order::Order;
use crate::rules::Rng;
use crate::{Cabinet, INFO};

const GAME: AnyGame = AnyGame::of::<Cabinet>();
const ROMS: [&str; 3] = ["warlords", "quadrapong", "foozpong"];
const BULWARK: usize = 0;
const SPINNER: usize = 1;
const CHAMPION: usize = 2;

fn config(json: Value) -> Result<Config, String> {
    Ok(cogcade_testkit::config::<Cabinet>(json, Origin::Live)?.0)
}

/// A game at its first turn.
fn started(json: Value) -> Cabinet {
    let mut game = new_game::<Cabinet>(json, Origin::Live);
    Seat::ALL.into_iter().for_each(|seat| game.join(seat, "").unwrap());
    while game.phase() == Phase::Lobby {
        step(&mut game);
    }
    game
}

fn adopt(game: &mut Cabinet, orders: BySeat<Option<Order>>) {
    let decide = |order| Decision { order, source: Source::Scripted, latency_ms: 0 };
    let orders = BySeat(orders.0.map(|order| order.map(decide)));
    game.adopt(&Decisions { orders, failures: Vec::new() }, &mut Events::default());
}

/// Plays one tick with this baseline in every seat.
fn step_as(game: &mut Cabinet, baseline: usize) {
    if game.turn().is_some() {
        adopt(game, BySeat::from_fn(|seat| Some(cogcade_testkit::baseline(game, baseline, seat))));
    }
    step(game);
}

fn episode(json: Value, seed: i64, baselines: [usize; 4], options: Options) -> Box<dyn Episode> {
    let entrants = BySeat(baselines.map(|baseline| Entrant::scripted(INFO, baseline)));
    GAME.configure(&object(json)).unwrap().start(seed, &entrants, options)
}

/// A short game with each physical setting anywhere in its range.
fn random_config(rng: &mut Rng) -> Value {
    let is_version_2 = rng.draw(2) > 0;
    let mut within = |low: usize, high: usize| low + rng.draw(high - low + 1);
    let mut json = json!({
        "seed": within(0, 9999), "maxTicks": 720, "turnTicks": 24 * within(1, 3),
        "startingLives": within(1, 3), "ballCount": within(1, 3), "brickRows": within(0, 3),
        "catchEnabled": within(0, 3) > 0, "farPaddle": within(0, 1) > 0,
        "goalHalfCu": within(8, 30), "paddleHalfCu": within(3, 12), "farPaddleHalfCu": within(3, 12),
        "ballSpeed0Milli": within(300, 900), "ballSpeedStepMilli": within(0, 120),
        "ballSpeedMaxMilli": within(900, 1600), "holdTicksMax": within(0, 96),
        "serveDelayTicks": within(0, 120),
    });
    if is_version_2 {
        for key in ["singleSave", "sureCatch", "stealLives"] {
            json[key] = (within(0, 3) > 0).into();
        }
        json["chargeSpeedMilli"] = within(0, 500).into();
    }
    json
}

fn random_action(game: &Cabinet, seat: Seat, rng: &mut Rng) -> Order {
    let heads = (LEARNING.spaces)(&game.config).heads;
    let action: Vec<_> = heads.iter().map(|head| rng.draw(head.choices as usize) as u32).collect();
    (LEARNING.legalise)(game, seat, (LEARNING.action_order)(&action))
}

const RED: Seat = Seat::ALL[0];

fn read(game: &Cabinet, seat: Seat, reply: Value) -> (Order, Vec<String>) {
    let reading = cogcade_engine::reply::read(game, seat, &reply.to_string()).unwrap();
    (reading.order, reading.repairs.lines)
}
