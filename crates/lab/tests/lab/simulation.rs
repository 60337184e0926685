//! Error rates, by seeded simulation. Only the scores are made up: the evaluation draws the seats,
//! takes the rows and says when to stop, as it does for a user.

use cogcade_engine::{BySeat, Seat};
use cogcade_lab::{
    EpisodeResult, Evaluation, Planned, Row, SeatRow, Seating, Settings, Summary, Verdict,
};
use fastrand::Rng;
use serde_json::json;

use crate::{experiment, field, settings};

const TRIALS: i64 = 200;
/// The stated risk, and a standard error of the simulation itself.
const TOLERATED: f64 = 0.05 + 0.015;
/// The toy's best score.
const TOP: f64 = 10.0;
const SEEDS: i64 = 80;

/// The score of a policy in a seat, as a share of the best. Whatever it draws is the same for every
/// episode of a seed, as a map or a deal is.
type World = fn(&mut Rng, usize, Seat) -> f64;

fn evaluate(baselines: &[usize], seating: Seating, settings: Settings, world: World) -> Summary {
    let experiment = experiment(json!({}), baselines, seating);
    let identity = experiment.identity().clone();
    let everyone: Vec<_> = identity.policies.iter().chain(&identity.field).collect();
    let mut evaluation = Evaluation::open(experiment, settings).unwrap();
    while let Some(&seed) = evaluation.pending().first() {
        for Planned { episode, seats: holders, one_seat, .. } in evaluation.episodes(seed) {
            let seats = BySeat::from_fn(|seat| SeatRow {
                policy: everyone[holders[seat]].name.clone(),
                score: TOP * world(&mut Rng::with_seed(seed as u64), holders[seat], seat),
                ..SeatRow::default()
            });
            let row = Row { seed, episode, one_seat, seats, ..Row::default() };
            let result =
                EpisodeResult { row, recording: None, answers: None, fallback: None, repair: None };
            let _ = evaluation.accept(result).unwrap();
        }
    }
    evaluation.finish(0).unwrap()
}

/// How often the second baseline, against the first and a field of that, gets one of the verdicts.
fn rate(verdicts: &[Verdict], equal_within: Option<f64>, world: World) -> f64 {
    let gets = |trial: &i64| {
        let seeds = settings(trial * SEEDS, (trial + 1) * SEEDS - 1);
        let settings = Settings { until_decided: true, equal_within, ..seeds };
        verdicts.contains(&evaluate(&[0, 1], field(), settings, world).verdict.unwrap())
    };
    (0..TRIALS).filter(gets).count() as f64 / TRIALS as f64
}

/// A seat's own luck on the seed, from 0 to 1.
fn luck(dice: &mut Rng, seat: Seat) -> f64 {
    BySeat::from_fn(|_| dice.f64())[seat]
}

#[test]
fn equals_are_seldom_called_different_from_one_seat() {
    let far_better_in_one_seat: World = |_, policy, seat| match (policy, seat.index()) {
        (1, 0) => 1.0,
        (1, _) => 0.0,
        _ => 0.25,
    };
    let ahead_but_for_a_disaster: World = |dice, policy, seat| {
        let (is_ruined, score) = (dice.f64() < 0.05, 0.8 + 0.2 * luck(dice, seat));
        if policy == 1 { score * f64::from(!is_ruined) } else { score * 0.95 }
    };
    let lucky_in_other_seats: World =
        |dice, policy, seat| f64::from((luck(dice, seat) < 0.5) == (policy == 1));
    for world in [far_better_in_one_seat, ahead_but_for_a_disaster, lucky_in_other_seats] {
        let wrong = rate(&[Verdict::Better, Verdict::Worse], None, world);
        assert!(wrong <= TOLERATED, "{wrong}");
    }
}

#[test]
fn equal_within_is_said_of_equals_and_seldom_of_others() {
    let tolerance = Some(0.1 * TOP);
    let the_same_but_for_a_disaster: World =
        |dice, policy, _| f64::from(policy != 1 || dice.f64() >= 0.1);
    let wrong = rate(&[Verdict::Equal], tolerance, the_same_but_for_a_disaster);
    assert!(wrong <= TOLERATED, "{wrong}");
    // The luck of the seat is as large as it can be, and only pairing cancels it.
    let found = rate(&[Verdict::Equal], tolerance, |dice, _, seat| luck(dice, seat).round());
    assert!(found > 0.9, "{found}");
}

#[test]
fn a_league_of_equals_seldom_has_a_verdict_on_any_pair() {
    let world: World = |dice, policy, seat| {
        let scores: Vec<_> = (0..5).map(|_| luck(dice, seat).round()).collect();
        scores[policy]
    };
    let has_verdict = |trial: &i64| {
        let seeds = settings(trial * 30, trial * 30 + 29);
        let pairs = evaluate(&[0; 5], Seating::League, seeds, world).comparisons;
        assert_eq!(pairs.len(), 10);
        pairs.iter().any(|it| it.verdict != Verdict::Undecided)
    };
    let wrong = (0..TRIALS / 2).filter(has_verdict).count() as f64 / (TRIALS / 2) as f64;
    assert!(wrong <= TOLERATED, "{wrong}");
}
