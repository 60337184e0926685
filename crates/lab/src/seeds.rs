//! Ranges of seeds.

use std::str::FromStr;

use cogcade_engine::text;

/// The most seeds in one run.
pub const MOST_SEEDS: u64 = 1_000_000;

/// Consecutive seeds, both ends included. There is at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Seeds {
    first: i64,
    last: i64,
}

impl Seeds {
    pub fn new(first: i64, last: i64) -> Result<Seeds, String> {
        if last < first {
            Err(format!("the seeds {first}..{last} run backwards"))
        } else if last.abs_diff(first) >= MOST_SEEDS {
            Err(format!("{first}..{last} is over the limit of {MOST_SEEDS} seeds"))
        } else {
            Ok(Seeds { first, last })
        }
    }

    pub fn contains(self, seed: i64) -> bool {
        (self.first..=self.last).contains(&seed)
    }

    /// From one seat it takes four times as many seeds to make as many episodes.
    pub fn usual(one_seat: bool) -> Seeds {
        Seeds { first: 1, last: if one_seat { 200 } else { 50 } }
    }

    pub fn iter(self) -> impl Iterator<Item = i64> {
        self.first..=self.last
    }
}

impl FromStr for Seeds {
    type Err = String;

    fn from_str(range: &str) -> Result<Seeds, String> {
        let ends = range.split_once("..");
        let ends = ends.and_then(|(first, last)| Some((first.parse().ok()?, last.parse().ok()?)));
        let (first, last) = ends.ok_or_else(|| {
            format!("seeds are given as FIRST..LAST, such as 1..50, not {:?}", text::cut(range, 64))
        })?;
        Seeds::new(first, last)
    }
}
