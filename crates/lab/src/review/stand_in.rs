//! Who plays on for a rival, once a playout has left the recorded episode.

use cogcade_engine::{ConstantOrder, Entrant, PolicyKind, Seat, Setup, Value};
use serde::Serialize;

use super::position::{Position, Substance};

/// A policy is taken for a rival's if it would have given this share of the rival's orders.
const LEAST_LIKENESS: f64 = 0.5;

#[derive(Clone, Debug, Serialize)]
pub struct StandIn {
    pub seat: Seat,
    /// The label of the policy that held the seat.
    pub rival: String,
    /// The policy that plays on for it, as a user writes it.
    pub policy: String,
    /// The share of the rival's orders that the stand-in would have given too.
    pub likeness: f64,
    #[serde(skip)]
    pub(super) entrant: Entrant,
}

impl StandIn {
    /// The baseline or the constant order that is most like the rival. If none is much like it, the
    /// `expert` baseline. `None` for a rival that is a baseline, and so plays on itself.
    pub(super) fn choose(
        setup: &dyn Setup,
        positions: &[Position],
        (seat, rival): (Seat, &Entrant),
        expert: usize,
    ) -> Option<StandIn> {
        if rival.kind == PolicyKind::Scripted {
            return None;
        }
        let (info, substance) = (setup.game().info(), Substance::of(setup.game()));
        let given: Vec<_> = positions
            .iter()
            .filter_map(|it| Some((it, substance.only(&it.given[seat].as_ref()?.order))))
            .collect();
        let stand_in = |policy, entrant, alike: usize| StandIn {
            seat,
            rival: rival.label.to_string(),
            policy,
            likeness: alike as f64 / given.len().max(1) as f64,
            entrant,
        };
        let baseline = |index: usize| {
            let agrees = |(position, order): &&(&Position, Value)| {
                substance.only(&position.episode.baseline_order(index, seat)) == *order
            };
            let (name, entrant) = (info.baselines[index].name, Entrant::scripted(info, index));
            stand_in(name.into(), entrant, given.iter().filter(agrees).count())
        };
        let times = |order: &Value| given.iter().filter(|(_, it)| it == order).count();
        let usual = given.iter().map(|(_, order)| order).max_by_key(|order| times(order));
        let constant = usual.and_then(|usual| {
            let order =
                ConstantOrder::new(usual.clone()).ok().filter(|it| it.check(setup).is_ok())?;
            Some(stand_in(order.to_string(), Entrant::repeating(&order, ""), times(usual)))
        });
        let mut baselines: Vec<_> = (0..info.baselines.len()).map(baseline).collect();
        let expert = baselines.remove(expert);
        // Of equals the last is taken, so a baseline is preferred to a constant.
        let all = constant.into_iter().chain(baselines).chain([expert.clone()]);
        let likest = all.max_by(|a, b| a.likeness.total_cmp(&b.likeness));
        Some(likest.filter(|it| it.likeness >= LEAST_LIKENESS).unwrap_or(expert))
    }
}
