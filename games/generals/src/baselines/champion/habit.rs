//! How the champion plays when it does not search, and so how it plays on in a play-out.

use super::style::Style;
use crate::order::{Intent, Plan};
use crate::rules::Sight;

/// An unseen crown is reckoned to hold its reserve, and one in so many of its owner's army.
const HOME_SHARE: u32 = 16;
/// The strength to spare before leaving the crown, for each rival that may be rushing it.
const CAUTION: u32 = 10;

/// Strikes a crown that the main stack can take. Failing that, the stack comes home and fights
/// from there.
pub fn habit<const N: usize>(sight: Sight<N>) -> Plan {
    let (main, homes) = (sight.main_stack(), sight.homes());
    let costs = sight.living_rivals().map(|rival| {
        let (crown, style) = (homes[rival], Style::likeliest(sight, rival));
        let reckoned = sight.holdings(rival).army / HOME_SHARE + style.reserve();
        let guard = if sight.visible().contains(crown) { sight.army(crown) } else { reckoned };
        (guard + sight.grid().manhattan(main, crown) as u32, crown)
    });
    let is_home = main == sight.home();
    let rushers = sight.living_rivals().filter(|&it| Style::likeliest(sight, it) == Style::Rush);
    let margin = if is_home { CAUTION * rushers.count() as u32 } else { 0 };
    match costs.min() {
        Some((cost, crown)) if cost + margin <= sight.own_army(main) => Plan::attack(crown),
        _ if is_home => Plan::only(Intent::Attack),
        _ => Plan::attack(sight.home()),
    }
}
