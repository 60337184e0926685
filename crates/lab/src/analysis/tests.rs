//! Seeded simulations of policies whose true means are known. Their rows take the same way as real
//! ones: into a tally that knows only the declared range, and out as a summary.

use cogcade_engine::BySeat;

use super::*;
use crate::identity::{Fingerprint, Identity};
use crate::row::{Row, SeatRow};

const TRIALS: u32 = 400;
/// The stated risk, and a standard error of the simulation itself.
const TOLERATED: f64 = RISK + 0.01;

struct Dice(u64);

impl Dice {
    fn chance(&mut self, chance: f64) -> bool {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((self.0 >> 11) as f64 / (1u64 << 53) as f64) < chance
    }

    /// The mean of four episodes, each of which scores 1 with this chance, and otherwise 0.
    fn wins(&mut self, chance: f64) -> f64 {
        (0..4).filter(|_| self.chance(chance)).count() as f64 / 4.0
    }

    /// A steady policy, and its equal that is a little ahead except in a rare disaster.
    fn gamble(&mut self, disaster: f64) -> [f64; 2] {
        [0.9 * (1.0 - disaster), if self.chance(disaster) { 0.0 } else { 0.9 }]
    }
}

fn tally(policies: usize) -> Tally {
    let named = |index: usize| Fingerprint { name: index.to_string(), ..Fingerprint::default() };
    let identity = Identity {
        game: String::new(),
        game_version: String::new(),
        cogcade_version: String::new(),
        variant: String::new(),
        config: Default::default(),
        schedule: Schedule::Team,
        policies: (0..policies).map(named).collect(),
        field: Vec::new(),
        strict: false,
        briefing: None,
    };
    Tally::with_rules(identity, 0.0..=1.0, true)
}

fn add(tally: &mut Tally, scores: &[f64]) {
    let seed = tally.seeds.len() as i64;
    let rows = scores.iter().enumerate().map(|(episode, &score)| {
        let seat = |_| SeatRow { policy: episode.to_string(), score, ..SeatRow::default() };
        Row { seed, episode, seats: BySeat::from_fn(seat), ..Row::default() }
    });
    tally.add(&rows.collect::<Vec<_>>()).unwrap();
}

fn played<const N: usize>(seeds: usize, mut scores: impl FnMut() -> [f64; N]) -> Tally {
    let mut tally = tally(N);
    (0..seeds).for_each(|_| add(&mut tally, &scores()));
    tally
}

fn rate(mut trial: impl FnMut(&mut Dice) -> bool) -> f64 {
    let mut dice = Dice(7);
    (0..TRIALS).filter(|_| trial(&mut dice)).count() as f64 / f64::from(TRIALS)
}

/// How often a run that looks after every seed ever reaches a verdict.
fn decides(design: Design, seeds: usize, scores: impl Fn(&mut Dice) -> [f64; 2]) -> f64 {
    rate(|dice| {
        let mut tally = tally(2);
        (0..seeds).any(|_| {
            add(&mut tally, &scores(dice));
            Analysis::new(&tally, design, None).is_decided()
        })
    })
}

#[test]
fn intervals_cover_as_stated_and_stay_in_range() {
    let misses = |design, seeds, truth| {
        rate(|dice| {
            let tally = played(seeds, || [dice.wins(truth)]);
            let score = Analysis::new(&tally, design, None).summary(None).policies[0].score;
            assert!([0.0, score.low, score.mean, score.high, 1.0].is_sorted(), "{score:?}");
            !(score.low..=score.high).contains(&truth)
        })
    };
    for (seeds, truth) in [(1, 0.5), (2, 0.5), (5, 0.25), (20, 0.97), (100, 0.99), (200, 0.25)] {
        let missed = misses(Design::Fixed(seeds), seeds, truth);
        assert!(missed <= TOLERATED, "{missed} of intervals miss {truth} after {seeds} seeds");
    }
    assert!(misses(Design::Fixed(200), 200, 0.5) > RISK / 2.0, "too wide");
    assert!(misses(Design::Sequential, 20, 0.97) <= RISK);
}

#[test]
fn small_steady_gains_do_not_hide_a_rare_disaster() {
    for disaster in [0.005, 0.02, 0.1] {
        for design in [Design::Sequential, Design::Fixed(10), Design::Fixed(50)] {
            let wrong = decides(design, 120, |dice| dice.gamble(disaster));
            assert!(wrong <= TOLERATED, "{design:?} is wrong {wrong} of the time at {disaster}");
        }
    }
}

#[test]
fn extending_a_fixed_run_until_it_decides_keeps_its_error_rate() {
    for design in [Design::Sequential, Design::Fixed(3), Design::Fixed(60)] {
        let wrong = decides(design, 150, |dice| [dice.wins(0.5), dice.wins(0.5)]);
        assert!(wrong <= TOLERATED, "{design:?} is wrong {wrong} of the time");
    }
}

#[test]
fn several_comparisons_share_the_risk() {
    let wrong = rate(|dice| {
        let tally = played(100, || [(); 5].map(|()| dice.wins(0.5)));
        let summary = Analysis::new(&tally, Design::Fixed(100), None).summary(None);
        summary.comparisons.iter().any(|it| it.verdict != Verdict::Undecided)
    });
    assert!(wrong <= TOLERATED, "{wrong}");
}

#[test]
fn a_real_difference_is_found_in_about_the_seeds_foretold() {
    for design in [Design::Sequential, Design::Fixed(10)] {
        assert!(decides(design, 300, |dice| [dice.wins(0.45), dice.wins(0.6)]) > 0.97);
        let summary = |seeds| {
            let mut scores = [[0.5, 0.75], [0.5, 0.35]].into_iter().cycle();
            Analysis::new(&played(seeds, || scores.next().unwrap()), design, None).summary(None)
        };
        let total = 10 + summary(10).comparisons[0].more_seeds.unwrap() as usize;
        assert_eq!(summary(total + 2).verdict, Some(Verdict::Better));
        assert_eq!(summary(total / 2).verdict, Some(Verdict::Undecided));
    }
}

#[test]
fn a_score_beyond_the_range_is_clipped_and_reported() {
    let mut scores = [[0.5, 90.0], [0.5, 0.0]].into_iter();
    let tally = played(2, || scores.next().unwrap());
    let summary = Analysis::new(&tally, Design::Sequential, None).summary(None);
    assert_eq!((summary.policies[0].clipped, summary.policies[1].clipped), (0, 4));
    assert_eq!(summary.policies[1].score.mean, 0.5);
    assert!(summary.remarks()[0].contains("4 of 1"));
}
