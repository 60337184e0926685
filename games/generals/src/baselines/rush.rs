//! The board is mirrored, so a seat's own crown gives away the others.

use crate::order::{CityPolicy, Intent, Plan};
use crate::rules::Sight;

pub fn rush<const N: usize>(sight: Sight<N>) -> Plan {
    let crowns = sight.grid().mirrors(sight.home(), sight.seat);
    let living = sight.seat.others().filter(|&rival| sight.fall(rival).is_none());
    let target = living.min_by_key(|&rival| sight.holdings(rival).army).map(|rival| crowns[rival]);
    let intent = if sight.turn() < 24 { Intent::Gather } else { Intent::Attack };
    Plan { intent, target, reserve: 0, cities: CityPolicy::Never, scouts: 0 }
}
