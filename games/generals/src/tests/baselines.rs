//! The stronger baselines are stronger. A score of 0.5 is par.

use cogcade_engine::{Options, SEATS, Seat};

use super::{play, variant};

fn mean_score(id: &str, policy: &str, field: &str, seeds: usize) -> f64 {
    let games = (0..seeds).flat_map(|seed| Seat::ALL.map(|seat| (seed, seat)));
    let scores = games.map(|(seed, seat)| {
        let names = Seat::ALL.map(|other| if other == seat { policy } else { field });
        play(&variant(id), 9000 + seed as i64, names, Options::default()).state().scores()[seat]
    });
    scores.sum::<f64>() / (seeds * SEATS) as f64
}

#[test]
fn rush_beats_sprawl() {
    assert!(mean_score("ffa", "rush", "sprawl", 25) > 0.93);
}

#[test]
fn champion_beats_both_original_baselines() {
    assert!(mean_score("ffa", "champion", "sprawl", 2) > 0.85);
    assert!(mean_score("ffa", "champion", "crown", 2) > 0.85);
}

#[test]
fn champion_beats_every_other_baseline_in_skirmish() {
    for field in ["sprawl", "crown", "rush"] {
        let score = mean_score("skirmish", "champion", field, 6);
        assert!(score > 0.65, "{score} against {field}");
    }
}
