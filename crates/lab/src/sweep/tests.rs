use std::ops::Range;

use super::search::{Judge, Search};
use super::space::Space;
use crate::error::Error;
use crate::identity::draw;

/// A hill with its top at `b 37 0.25`, under noise that no two candidates share.
#[derive(Default)]
struct Hill {
    episodes: u64,
}

fn height(spec: &str) -> f64 {
    let words: Vec<_> = spec.split(' ').collect();
    let [whole, share] = [1, 2].map(|it| words[it].parse::<f64>().unwrap());
    f64::from(words[0] == "b") - ((whole - 37.0) / 100.0).abs() - (share - 0.25).abs()
}

impl Judge for Hill {
    fn admits(&mut self, spec: &str) -> bool {
        !spec.starts_with("unreadable")
    }

    fn totals(&mut self, specs: &[&str], trials: Range<u64>) -> Result<Vec<Option<f64>>, Error> {
        self.episodes += specs.len() as u64 * (trials.end - trials.start);
        let total = |spec: &&str| {
            let noise = |trial| (draw(&(spec, trial)) % 1000) as f64 / 2000.0;
            let total = trials.clone().map(|trial| height(spec) + noise(trial)).sum();
            (!spec.starts_with("crashes")).then_some(total)
        };
        Ok(specs.iter().map(total).collect())
    }
}

fn search(template: &str, episodes: u64, seed: u64) -> (Option<String>, u64) {
    let (space, mut hill) = (Space::of_template(template).unwrap(), Hill::default());
    (Search::new(&space, &mut hill, seed).run(episodes).unwrap(), hill.episodes)
}

#[test]
fn a_search_climbs_a_noisy_hill_within_its_budget() {
    for seed in 0..5 {
        let (winner, episodes) = search("<a|b|crashes|unreadable> <0..999> <0.0..1.0>", 8000, seed);
        let winner = winner.unwrap();
        assert!(height(&winner) > 0.93, "{winner}");
        assert!(episodes <= 8400, "{episodes}");
    }
}

#[test]
fn a_small_space_is_tried_whole() {
    assert_eq!(search("<a|b> <7|37|67> <0.25|0.5>", 1000, 0).0.unwrap(), "b 37 0.25");
    assert_eq!(search("<crashes|unreadable> <0..999> 0", 1000, 0).0, None);
}

#[test]
fn only_choices_and_ranges_are_blanks() {
    let every = |template| {
        let space = Space::of_template(template)?;
        let all = space.everything(1000).unwrap();
        Ok::<_, String>(all.iter().map(|it| space.spec(it)).collect::<Vec<_>>())
    };
    assert_eq!(every("a <in | b >out <x> <-1..0>").unwrap()[0], "a <in | b >out <x> -1");
    assert_eq!(every("<../a|../b><|!>").unwrap(), ["../a", "../a!", "../b", "../b!"]);
    let shares = every("<0.07..1.07>").unwrap();
    assert_eq!([&shares[0], &shares[1], &shares[100]], ["0.07", "0.08", "1.07"]);
    for wrong in ["plain", "<5..1>", "<a..b>", "<0..inf>", "<0..1e300>", "<1..1>", "<a | b><1..2>"]
    {
        assert!(every(wrong).is_err(), "{wrong}");
    }
}
