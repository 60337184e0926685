//! The champion where crowns are hidden or a seat may move for itself. It puts a worth on every
//! cell, and fills its list of moves with whichever march then earns the most for its length.

mod chart;
mod march;

use chart::Chart;
use march::best_march;

use crate::order::{Intent, MAX_RESERVE, Order, Plan, Step};
use crate::rules::Sight;

/// The first turns are spent building up on the crown, since one long march takes more land than
/// many short ones.
const MUSTER_TURNS: u32 = 8;
/// The longest march that is weighed. It is longer than a plan, so that far goals draw armies too.
const HORIZON: usize = 16;
const LEAST_HORIZON: usize = 4;
/// Moves beyond a plan's turns, which stand in for any that prove impossible.
const SPARE_MOVES: usize = 2;
const MOST_MOVES: usize = 24;

pub fn marshal<const N: usize>(sight: Sight<N>) -> Order {
    let (grid, terms) = (sight.grid(), sight.terms());
    if sight.turn() < MUSTER_TURNS {
        return Plan::HOLD.order(grid);
    }
    let mut chart = Chart::new(sight);
    let reserve = (chart.reserve as u32).min(MAX_RESERVE);
    let on_board = |cell| chart::frame(sight).cell(grid, cell);
    if !terms.rules.own_moves {
        let goal = best_march::<N>(&chart, HORIZON).pop().map(on_board);
        return Plan { reserve, ..goal.map_or(Plan::only(Intent::Expand), Plan::attack) }
            .order(grid);
    }
    let wanted = (terms.directive_every as usize + SPARE_MOVES).min(MOST_MOVES);
    let mut moves = Vec::new();
    while moves.len() < wanted {
        let march = best_march::<N>(&chart, HORIZON.saturating_sub(moves.len()).max(LEAST_HORIZON));
        if march.is_empty() {
            break;
        }
        for &[from, to] in march.array_windows().take(wanted - moves.len()) {
            chart.play(from, to);
            moves.push(Step::between(grid, on_board(from), on_board(to)));
        }
    }
    let intent = if sight.visible_rivals().is_empty() { Intent::Expand } else { Intent::Defend };
    Order { moves, ..Plan { reserve, ..Plan::only(intent) }.order(grid) }
}
