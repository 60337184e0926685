//! The built-in policies. The first is the default, and plays for a seat that gives no order.

use cogcade::engine::info::Baseline;

use crate::rules::TOP_PRIZE;
use crate::view::View;

pub const BASELINES: [Baseline; 2] = [
    Baseline { name: "fair", aliases: &[], description: "Bids what the lot is worth." },
    Baseline {
        name: "thrifty",
        aliases: &[],
        description: "Skips the poor lots, and spreads its purse over the good ones.",
    },
];

/// Each gives a bid. It is handed the view and nothing else.
pub const POLICIES: [fn(&View) -> u32; BASELINES.len()] = [fair, thrifty];

fn fair(view: &View) -> u32 {
    view.prize
}

fn thrifty(view: &View) -> u32 {
    let lots_left = view.of.saturating_sub(view.lot).max(1);
    if view.prize <= TOP_PRIZE / 2 && lots_left > 1 {
        return 0;
    }
    // About half of the lots are good ones, and no rival can bid more than it has.
    let richest = view.rivals.iter().map(|rival| rival.purse).max().unwrap_or(0);
    (view.purse / lots_left.div_ceil(2)).min(richest.saturating_add(1))
}
