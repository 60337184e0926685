//! knights-archers, through the engine and its public traits.

mod champion;
mod config;
mod hostile;
mod picture;
mod reel;
mod rules;
mod seats;
mod vectors;

use cogcade_engine::{
    BySeat, Entrant, Entry, Episode, Options, PolicyKind, Seat, Value, entry, object,
};
use cogcade_knights::{INFO, Knights};

const GAME: Entry = entry::<Knights>();

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn squad(baseline: &str) -> BySeat<Entrant> {
    BySeat::from_fn(|_| Entrant::scripted(&INFO, INFO.baseline(baseline).unwrap()))
}

/// An episode of the default variant with some keys changed, which keeps its replay.
fn start(changes: Value, seed: i64, entrants: &BySeat<Entrant>) -> Box<dyn Episode> {
    let setup = GAME.configure(&GAME.variant_config(None, &object(changes)).unwrap()).unwrap();
    setup.start(
        seed,
        entrants,
        Options { replay: true, analysis: true, broadcast: true, ..Options::default() },
    )
}

fn play(variant: &str, baseline: &str, seed: i64) -> Box<dyn Episode> {
    let config = GAME.variant_config(Some(variant), &Default::default()).unwrap();
    let mut episode =
        GAME.configure(&config).unwrap().start(seed, &squad(baseline), Options::default());
    episode.advance();
    episode
}

/// Four seats whose orders the test submits.
fn commanders() -> BySeat<Entrant> {
    BySeat::from_fn(|_| Entrant::deciding(PolicyKind::Llm, "test"))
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
    json(&episode.state().results())
}

fn step_to(episode: &mut dyn Episode, tick: u32) {
    while episode.state().tick() < tick {
        assert!(!episode.state().is_finished(), "it ended before tick {tick}");
        episode.step();
    }
}
