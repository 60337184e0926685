//! The board is mirrored, so a seat's own crown gives away the others. Where crowns are hidden, it
//! makes for the nearest place where one could be.

use crate::order::{Intent, Plan};
use crate::rules::Sight;

/// Turns spent building up on the crown before the first strike.
pub const MUSTER_TURNS: u32 = 8;
/// A rival's defence is reckoned as its army and land together, divided by this.
const SPREAD: u32 = 8;
/// How far short of that reckoning a stack may be and still strike.
const DARING: u32 = 10;

/// Attacks the crown that looks cheapest, or gathers until it can.
pub fn rush<const N: usize>(sight: Sight<N>) -> Plan {
    if sight.turn() < MUSTER_TURNS {
        return Plan::HOLD;
    }
    let (grid, main, crowns) = (sight.grid(), sight.main_stack(), sight.homes());
    // In parts of `SPREAD`. Each step of the march costs one army and a half.
    let costs = sight.living_rivals().map(|rival| {
        let is_hidden = sight.terms().rules.hidden_crowns;
        let site = is_hidden.then(|| sight.closest(main, sight.crown_sites(rival))).flatten();
        let crown = site.unwrap_or(crowns[rival]);
        let (held, steps) = (sight.holdings(rival), grid.manhattan(main, crown) as u32);
        let cost = held.army + held.land + steps * SPREAD * 3 / 2;
        (cost, rival.index() ^ sight.frame().corner().index(), crown)
    });
    match costs.min() {
        Some((cost, _, crown)) if cost <= (sight.own_army(main) + DARING) * SPREAD => {
            Plan::attack(crown)
        }
        _ => Plan::only(Intent::Gather),
    }
}
