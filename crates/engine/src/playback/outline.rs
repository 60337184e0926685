//! What is known about a replay only once it has been played through.

use serde::Serialize;

use crate::events::{Event, Weight};
use crate::info::Lulls;
use crate::json::Object;
use crate::ledger::Failure;
use crate::seat::Seat;
use crate::state::StandingOrder;
use crate::turn::Turn;
use crate::verify::Verdict;

/// A whole replay at a glance. Ticks are on the game's own axis.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub verdict: Verdict,
    /// The header's config, without the tokens that the original games leave there.
    pub config: Object,
    /// The first tick of play.
    pub first_tick: u32,
    /// In a fork, the tick before which the orders are those of the replay it came from.
    pub forked_at: Option<u32>,
    /// Each turn that was taken, and its tick.
    pub turns: Vec<(u32, Turn)>,
    pub failures: Vec<Failure>,
    pub beats: Vec<Event>,
    /// Rows of a tick and a value for each line of the lead graph, wherever one changes.
    pub lead: Vec<(u32, Vec<i64>)>,
    /// The first and last tick of each lull.
    pub lulls: Vec<(u32, u32)>,
}

/// An order that a replay records.
#[derive(Clone, Debug, Serialize)]
pub struct RecordedOrder {
    pub tick: u32,
    pub wave: Option<u32>,
    pub turn: u32,
    pub seat: Seat,
    #[serde(flatten)]
    pub given: StandingOrder,
}

impl Outline {
    /// The tick of a turn. Without a wave, it is the first turn that has that number.
    pub fn turn_tick(&self, wave: Option<u32>, number: u32) -> Result<u32, String> {
        let in_wave = || self.turns.iter().filter(|(_, it)| wave.is_none() || it.wave == wave);
        in_wave().find(|(_, it)| it.number == number).map(|&(tick, _)| tick).ok_or_else(|| {
            match in_wave().map(|(_, it)| it.number).min_by_key(|it| it.abs_diff(number)) {
                Some(nearest) => {
                    format!("no orders were given on turn {number}; the nearest is turn {nearest}")
                }
                None => "the replay has no such wave, or no turns at all".into(),
            }
        })
    }

    pub(super) fn mark(&mut self, mut events: Vec<Event>, notable_ticks: &mut Vec<u32>) {
        events.iter_mut().for_each(|event| event.tick += event.lag);
        notable_ticks
            .extend(events.iter().filter(|it| it.weight >= Weight::Notable).map(|it| it.tick));
        self.beats.extend(events.into_iter().filter(|it| it.weight == Weight::Beat));
    }

    pub(super) fn find_lulls(&mut self, mut notable_ticks: Vec<u32>, rule: &Lulls) {
        notable_ticks.extend([self.first_tick, self.verdict.ticks]);
        notable_ticks.sort_unstable();
        let gaps = notable_ticks.windows(2).filter(|pair| pair[0] >= self.first_tick);
        self.lulls = gaps
            .map(|pair| (pair[0] + rule.margin + 1, pair[1].saturating_sub(rule.margin + 1)))
            .filter(|&(first, last)| last + 1 >= first + rule.shortest.max(1))
            .collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lull_is_long_enough_once_its_margins_are_taken_off() {
        let mut outline = Outline::default();
        outline.verdict.ticks = 481;
        outline.find_lulls(vec![241], &Lulls { margin: 48, shortest: 144 });
        assert_eq!(outline.lulls, [(49, 192)]);
    }
}
