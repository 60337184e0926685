//! Who sits where, and how the learners steer.

use std::sync::Arc;

use cogcade_engine::config::unknown_name;
use cogcade_engine::spaces::Head;
use cogcade_engine::{BySeat, ConstantOrder, Entrant, PolicyKind, Seat, Setup};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// A step is one order, as a choice for each head.
    Orders,
    /// A step is one tick of input.
    Raw,
    /// A step is one reply, as a model would write it.
    Text,
}

pub struct Lineup {
    pub(crate) setup: Arc<dyn Setup>,
    pub(crate) entrants: BySeat<Entrant>,
    pub(crate) control: Control,
    /// The seats that no baseline holds.
    pub learners: Vec<Seat>,
    pub heads: Vec<Head>,
    pub feature_count: usize,
}

impl Lineup {
    /// A seat without a baseline's name or `order:JSON` is a learner's, and has `label` in a replay.
    pub fn new(
        setup: Arc<dyn Setup>,
        baselines: &BySeat<Option<String>>,
        control: Control,
        label: &str,
    ) -> Result<Lineup, String> {
        let (info, spaces) = (setup.game().info(), setup.spaces()?);
        let feature_count = spaces.feature_count();
        let heads = if control == Control::Raw { spaces.raw_heads } else { spaces.heads };
        if heads.is_empty() {
            return Err(format!("{} has no raw controls", info.short_name));
        }
        let kind = if control == Control::Text { PolicyKind::Llm } else { PolicyKind::External };
        let mut entrants = BySeat::from_fn(|_| Entrant::deciding(kind, label));
        let mut learners = Vec::new();
        for (seat, baseline) in baselines.iter() {
            let Some(name) = baseline else {
                learners.push(seat);
                continue;
            };
            entrants[seat] = opponent(name, &*setup)?;
        }
        if learners.is_empty() {
            return Err("the opponents leave no seat to play".into());
        }
        Ok(Lineup { setup, entrants, control, learners, heads, feature_count })
    }
}

fn opponent(name: &str, setup: &dyn Setup) -> Result<Entrant, String> {
    if let Some(json) = name.strip_prefix(ConstantOrder::PREFIX) {
        let order = ConstantOrder::parse(json)?;
        return order.check(setup).map(|()| Entrant::repeating(&order, &order.label()));
    }
    let info = setup.game().info();
    let unknown = || unknown_name("baseline", name, info.baselines.iter().map(|it| it.name));
    Ok(Entrant::scripted(info, info.baseline(name).ok_or_else(unknown)?))
}
