//! How good a board is for one side.

use crate::geometry::Side;
use crate::rules::{Board, Defender, FULL_CHARGE};

// What each thing is worth, in lives. Bricks and saves break ties, which are common.
const BRICK: f64 = 0.25;
const SAVE: f64 = 0.03;
const CHARGE: f64 = 0.05;
/// What a life is worth for its points alone, as a share of a win.
const LIFE_IN_WINS: f64 = 0.1;
/// One ball takes about so many ticks to shake the standings by a life.
const TICKS_TO_UPSET: f64 = 10_000.0;
/// Keeps a small lead worth widening on the last turn.
const LEAST_VARIANCE: f64 = 0.02;

pub struct Appraisal {
    side: Side,
    /// By how many lives the rest of the game can be expected to shake the standings.
    spread: f64,
}

impl Appraisal {
    pub fn new(board: &Board, side: Side, ticks_left: u32) -> Appraisal {
        let variance = f64::from(ticks_left) * board.balls.len() as f64 / TICKS_TO_UPSET;
        Appraisal { side, spread: (LEAST_VARIANCE + variance).sqrt() }
    }

    /// Mostly the chance of winning, but its own lives count even when that is settled.
    pub fn of(&self, board: &Board) -> f64 {
        if board.is_out(self.side) {
            return 0.0;
        }
        let mine = strength(&board.defenders[self.side]);
        let rivals = self.side.rivals().into_iter().filter(|&rival| !board.is_out(rival));
        let leads = rivals.map(|rival| strength(&board.defenders[rival]) - mine);
        let odds_against: f64 = leads.map(|lead| libm::exp(lead / self.spread)).sum();
        1.0 / (1.0 + odds_against) + LIFE_IN_WINS * mine
    }
}

fn strength(it: &Defender) -> f64 {
    // The catch before a throw brings the last charge for nothing.
    let charge = it.charge.min(FULL_CHARGE - 1);
    f64::from(it.lives)
        + BRICK * f64::from(it.bricks.count())
        + SAVE * f64::from(it.saves)
        + CHARGE * f64::from(charge)
}
