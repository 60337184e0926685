//! Seeded simulations of policies whose true means are known.

use super::*;

const TRIALS: u32 = 2000;
/// The stated risk, and two standard errors of the simulation itself.
const TOLERATED: f64 = RISK + 0.01;

struct Dice(u64);

impl Dice {
    fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A seed of four episodes, each of which scores 1 with this chance, and otherwise 0.
    fn seed(&mut self, chance: f64) -> Observation {
        score((0..4).filter(|_| self.unit() < chance).count() as f64 / 4.0)
    }
}

fn score(value: f64) -> Observation {
    Observation { value, least: 0.0, most: 1.0 }
}

fn rate(mut trial: impl FnMut(&mut Dice) -> bool) -> f64 {
    let mut dice = Dice(7);
    (0..TRIALS).filter(|_| trial(&mut dice)).count() as f64 / f64::from(TRIALS)
}

fn misses(
    method: Method,
    count: usize,
    truth: f64,
    seed: impl Fn(&mut Dice) -> Observation,
) -> f64 {
    rate(|dice| {
        let seeds: Vec<_> = (0..count).map(|_| seed(dice)).collect();
        let Estimate { low, high, .. } =
            Sample { seeds: &seeds, spread: 1.0 }.estimate(method, RISK);
        !(low..=high).contains(&truth)
    })
}

/// How often looking after each of 300 seeds ever finds a difference.
fn stops(risk: f64, rivals: usize, difference: impl Fn(&mut Dice) -> Observation) -> f64 {
    rate(|dice| {
        (0..rivals).any(|_| {
            let mut wagers = [1.0, -1.0].map(|side| Wager::new(0.0, side));
            (0..300).any(|_| {
                let seed = difference(dice);
                wagers.iter_mut().for_each(|wager| wager.settle(seed));
                wagers.iter().any(|wager| wager.has_won(risk))
            })
        })
    })
}

#[test]
fn intervals_cover_as_stated_even_for_lopsided_scores() {
    for (count, chance) in [(2, 0.5), (5, 0.25), (20, 0.5), (20, 0.97), (100, 0.99), (200, 0.25)] {
        let missed = misses(Method::Fixed, count, chance, |dice| dice.seed(chance));
        assert!(missed <= TOLERATED, "{missed} of intervals miss {chance} after {count} seeds");
    }
    assert!(misses(Method::Fixed, 200, 0.5, |dice| dice.seed(0.5)) > RISK / 2.0, "too wide");
    assert!(misses(Method::Sequential, 30, 0.9, |dice| dice.seed(0.9)) <= RISK);
}

#[test]
fn equal_policies_are_seldom_called_different() {
    for chance in [0.25, 0.97] {
        let difference = |dice: &mut Dice| dice.seed(chance).minus(dice.seed(chance));
        for count in [2, 3, 10, 50] {
            assert!(misses(Method::Fixed, count, 0.0, difference) <= TOLERATED);
        }
        assert!(stops(RISK, 1, difference) <= RISK);
        assert!(stops(RISK / 3.0, 3, difference) <= RISK);
    }
}

#[test]
fn small_steady_gains_do_not_hide_a_rare_disaster() {
    let gamble = |dice: &mut Dice| score(if dice.unit() < 0.02 { 0.0 } else { 1.0 });
    assert!(stops(RISK, 1, |dice| gamble(dice).minus(score(0.98))) <= RISK);
    assert_eq!(stops(RISK, 1, |_| score(0.5).minus(score(0.5))), 0.0);
}

#[test]
fn a_real_difference_is_found_in_about_the_seeds_foretold() {
    let difference = |dice: &mut Dice| dice.seed(0.6).minus(dice.seed(0.45));
    assert!(stops(RISK, 1, difference) > 0.99);
    let mut dice = Dice(1);
    let seeds: Vec<_> = (0..10).map(|_| score(0.55).minus(dice.seed(0.5))).collect();
    for method in [Method::Fixed, Method::Sequential] {
        let more = Sample { seeds: &seeds, spread: 1.0 }.seeds_wanted(method, RISK).unwrap();
        let seeds: Vec<_> = seeds.iter().copied().cycle().take(20 + more as usize).collect();
        let Estimate { low, high, .. } =
            Sample { seeds: &seeds, spread: 1.0 }.estimate(method, RISK);
        assert!(low > 0.0 || high < 0.0, "{method:?}: {low} to {high} after {more} more");
    }
}
