use crate::order::Plan;
use crate::rules::Sight;

pub fn champion<const N: usize>(sight: Sight<N>) -> Plan {
    super::rush::rush(sight)
}
