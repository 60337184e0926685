//! Tests of the whole game. They are inside the crate so that they can set up any state.

mod baselines;
mod config;
mod features;
mod order_vectors;
mod orders;
mod people;
mod replays;
mod rules;
mod scene;
mod secrets;
mod siege;
pub mod vectors;

use cogcade_engine::{AnyGame, BySeat, Entrant, Episode, Options, Seat, Value, object};
use cogcade_testkit::{EVERYTHING, parse, scripted};

use crate::{INFO, Knights};

const GAME: AnyGame = AnyGame::of::<Knights>();

fn squad(baseline: &str) -> BySeat<Entrant> {
    scripted(INFO, [baseline; 4])
}

/// An episode of the default variant with some keys changed, which keeps its replay.
fn start(changes: Value, seed: i64, entrants: &BySeat<Entrant>) -> Box<dyn Episode> {
    let setup = GAME.configure(&GAME.variant_config(None, &object(changes)).unwrap()).unwrap();
    setup.start(seed, entrants, EVERYTHING)
}

fn play(variant: &str, baseline: &str, seed: i64) -> Box<dyn Episode> {
    let config = GAME.variant_config(Some(variant), &Default::default()).unwrap();
    let mut episode =
        GAME.configure(&config).unwrap().start(seed, &squad(baseline), Options::default());
    episode.advance();
    episode
}

/// Plays to the end with one reply for every seat on every turn.
fn finish_with(episode: &mut dyn Episode, reply: &Value) -> Value {
    episode.advance();
    while !episode.state().is_finished() {
        for seat in Seat::ALL {
            episode.submit(seat, &reply.to_string(), 0).unwrap();
        }
        episode.advance();
    }
    parse(&episode.state().results())
}

fn step_to(episode: &mut dyn Episode, tick: u32) {
    while episode.state().tick() < tick {
        assert!(!episode.state().is_finished(), "it ended before tick {tick}");
        episode.step();
    }
}

fn features_in(episode: &dyn Episode, seat: Seat) -> Vec<f32> {
    let setup = GAME.configure(&GAME.variant_config(None, &Default::default()).unwrap()).unwrap();
    let mut features = vec![f32::NAN; setup.spaces().unwrap().feature_count()];
    episode.state().features(seat, &mut features);
    features
}
