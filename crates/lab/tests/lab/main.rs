//! The lab through its public face, on a toy game.

mod faults;
mod simulation;

use std::sync::Arc;

use cogcade_engine::{AnyGame, Value, object};
use cogcade_lab::{Experiment, Seating, Seeds, Settings};
use cogcade_seats::{ModelOptions, Policy};
use cogcade_testkit::Toy;

fn experiment(config: Value, baselines: &[usize], seating: Seating) -> Arc<Experiment> {
    let setup = AnyGame::of::<Toy>().configure(&object(config)).unwrap();
    let entries = baselines.iter().map(|&it| Policy::Baseline(it).into()).collect();
    Arc::new(Experiment::new(setup, "usual", entries, seating, &ModelOptions::default()).unwrap())
}

/// The first baseline is the field.
fn field() -> Seating {
    Seating::Field(vec![Policy::Baseline(0).into()])
}

fn settings(first: i64, last: i64) -> Settings<'static> {
    let seeds = Seeds::new(first, last).unwrap();
    Settings {
        seeds,
        until_decided: false,
        one_seat: false,
        equal_within: None,
        out: None,
        threads: 1,
    }
}
