//! A beam search over the marches of all stacks at once.

use super::chart::Chart;
use crate::board::{Cell, CellSet};

/// The marches of each length that are carried on.
const BEAM: usize = 48;
/// What an army is worth when marches are compared before their end.
const PROMISE: f32 = 0.6;
/// The worth of an army: lost to a neutral garrison, traded with a rival, merged into a larger
/// stack, and brought to a crown that is short of its reserve.
const WASTED: f32 = 0.35;
const TRADED: f32 = 0.08;
const MERGED: f32 = 0.02;
const RESCUED: f32 = 0.3;
/// Added to a march's length, since a short one leaves its army where it may be of no more use.
const OVERHEAD: f32 = 0.08;

#[derive(Clone, Copy)]
struct March<const N: usize> {
    at: Cell,
    /// What can leave that cell.
    spare: f32,
    gain: f32,
    /// The chance of getting this far.
    odds: f32,
    visited: CellSet<N>,
    /// The march that is one step shorter, by its place in the list of all.
    before: Option<usize>,
}

impl<const N: usize> March<N> {
    fn promise(&self) -> f32 {
        self.gain + PROMISE * self.spare * self.odds
    }

    /// One step on, if the army can make it after so many turns.
    #[inline]
    fn onto(&self, cell: Cell, turns: f32, chart: &Chart) -> Option<March<N>> {
        let square = &chart.squares[cell.index()];
        if square.odds == 0.0 || self.visited.contains(cell) {
            return None;
        }
        let is_growing = square.produces && square.owner.is_some();
        let (army, kept) = (square.army + if is_growing { turns } else { 0.0 }, chart.kept(cell));
        let (gain, arrived) = if square.owner == Some(chart.seat) {
            let rescued = (kept - army).clamp(0.0, self.spare) * f32::from(cell == chart.home);
            (RESCUED * rescued + MERGED * (army - kept).clamp(0.0, self.spare), self.spare + army)
        } else if square.is_gamble {
            let odds = (self.spare / army).min(1.0);
            (odds * odds * odds * square.worth - TRADED * self.spare.min(army), self.spare - army)
        } else if self.spare > army {
            let price = if square.owner.is_none() && square.produces { WASTED } else { TRADED };
            let readiness = (self.spare / (square.lookout_army + 1.0)).min(1.0);
            (square.worth - price * army + readiness * square.lookout, self.spare - army)
        } else {
            return None;
        };
        let odds = self.odds * square.odds;
        Some(March {
            at: cell,
            spare: (arrived - kept).max(0.0),
            gain: self.gain + odds * gain,
            odds,
            visited: self.visited | CellSet::of(cell),
            before: None,
        })
    }
}

/// The cells of the march that gains most for its length, or none if no march gains anything.
pub fn best_march<const N: usize>(chart: &Chart, horizon: usize) -> Vec<Cell> {
    let mut all: Vec<March<N>> = Vec::with_capacity(BEAM * (horizon + 2));
    for (at, square) in (0..).map(Cell::new).zip(&chart.squares) {
        let spare = square.army - chart.kept(at);
        if square.owner == Some(chart.seat) && spare >= 1.0 {
            let visited = CellSet::of(at);
            all.push(March { at, spare, gain: 0.0, odds: 1.0, visited, before: None });
        }
    }
    let (mut best, mut best_rate) = (None, 0.0);
    let (mut first, mut longer) = (0, Vec::<March<N>>::new());
    for length in 1..=horizon {
        // Of the marches that reach a cell together, only the most promising goes on.
        let mut places = vec![usize::MAX; chart.squares.len()];
        for (index, march) in all.iter().enumerate().skip(first) {
            for cell in chart.squares[march.at.index()].sides.into_iter().flatten() {
                let Some(next) = march.onto(cell, length as f32, chart) else { continue };
                let (next, rate) =
                    (March { before: Some(index), ..next }, next.gain / (length as f32 + OVERHEAD));
                if rate > best_rate {
                    (best, best_rate) = (Some(next), rate);
                }
                match longer.get_mut(places[cell.index()]) {
                    _ if next.spare < 1.0 => {}
                    Some(rival) if rival.promise() >= next.promise() => {}
                    Some(rival) => *rival = next,
                    None => {
                        places[cell.index()] = longer.len();
                        longer.push(next);
                    }
                }
            }
        }
        if longer.len() > BEAM {
            longer.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
            longer.truncate(BEAM);
        }
        first = all.len();
        all.append(&mut longer);
    }
    let backwards = std::iter::successors(best, |march| Some(all[march.before?]));
    let mut cells: Vec<_> = backwards.map(|march| march.at).collect();
    cells.reverse();
    cells
}
