//! Orders, and the turns on which they are given.

mod read;
mod step;

use cogcade_engine::text::NOTE_RUNES;
use cogcade_engine::{
    BySeat, Decision, Decisions, Events, Learning, Object, Orders, Repairs, Seat, Turn,
};
pub use read::{clamp, clean_note, named};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use step::{MAX_MOVES, Step};

use crate::art::CELL_PIXELS;
use crate::board::{Cell, Grid};
use crate::rules::{Generals, Input};
use crate::view::View;
use crate::{baselines, briefing, events};

pub const MAX_RESERVE: u32 = 999;
pub const MAX_SCOUTS: u32 = 3;

/// What the captain does when he is neither scouting nor taking a city.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    #[default]
    Expand,
    Gather,
    Attack,
    Defend,
    Scout,
    Raid,
}

impl Intent {
    pub const ALL: [Intent; 6] =
        [Self::Expand, Self::Gather, Self::Attack, Self::Defend, Self::Scout, Self::Raid];
}

/// When to attack a neutral city: never, with over twice its garrison, or with any more than it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CityPolicy {
    Never,
    #[default]
    Cheap,
    Always,
}

impl CityPolicy {
    pub const ALL: [CityPolicy; 3] = [Self::Never, Self::Cheap, Self::Always];
}

/// A plan for the captain, as a commander gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Order {
    pub intent: Intent,
    /// The cell to attack. One off the board means the nearest on it.
    #[schemars(extend("x-point" = CELL_PIXELS))]
    pub target: Option<[i64; 2]>,
    /// The army kept back when a stack leaves the crown.
    #[schemars(range(max = MAX_RESERVE))]
    pub reserve: u32,
    pub cities: CityPolicy,
    /// Scouting turns in every four.
    #[schemars(range(max = MAX_SCOUTS))]
    pub scouts: u32,
    /// Only under `ownMoves`: moves to play first, one a turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_MOVES), extend("x-path" = CELL_PIXELS))]
    pub moves: Vec<Step>,
    /// A remark for spectators.
    #[schemars(length(max = NOTE_RUNES))]
    pub note: String,
}

/// An order as the captain holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub intent: Intent,
    pub target: Option<Cell>,
    pub reserve: u32,
    pub cities: CityPolicy,
    pub scouts: u32,
}

impl Plan {
    /// What a seat follows until its first order.
    pub const FIRST: Plan = Plan {
        intent: Intent::Expand,
        target: None,
        reserve: 0,
        cities: CityPolicy::Cheap,
        scouts: 1,
    };

    /// Keeps everything on the crown, and so passes while the crown is the largest stack.
    pub const HOLD: Plan = Plan { reserve: MAX_RESERVE, ..Plan::only(Intent::Expand) };

    /// An intent with no scouting, cities or reserve to distract from it.
    pub const fn only(intent: Intent) -> Plan {
        Plan { intent, target: None, reserve: 0, cities: CityPolicy::Never, scouts: 0 }
    }

    pub const fn attack(target: Cell) -> Plan {
        Plan { target: Some(target), ..Plan::only(Intent::Attack) }
    }

    #[inline]
    pub fn order(self, grid: &Grid) -> Order {
        let Plan { intent, target, reserve, cities, scouts } = self;
        let target = target.map(|cell| grid.point(cell).map(|units| units as i64));
        Order { intent, target, reserve, cities, scouts, moves: Vec::new(), note: String::new() }
    }
}

impl Order {
    #[inline]
    pub(crate) fn plan(&self, grid: &Grid) -> Plan {
        let Order { intent, target, reserve, cities, scouts, .. } = *self;
        Plan { intent, target: target.map(|point| grid.clamp(point)), reserve, cities, scouts }
    }

    /// The order in a few words, leaving out what has no effect.
    pub(crate) fn summary(&self) -> String {
        let mut words = name_of(self.intent);
        if let (Intent::Attack, Some([x, y])) = (self.intent, self.target) {
            words += &format!(" [{x}, {y}]");
        }
        if self.reserve > 0 {
            words += &format!(", reserve {}", self.reserve);
        }
        words += &format!(", cities {}, scouts {}", name_of(self.cities), self.scouts);
        match self.moves.len() {
            0 => words,
            1 => format!("1 move, then {words}"),
            count => format!("{count} moves, then {words}"),
        }
    }
}

fn name_of(variant: impl Serialize) -> String {
    cogcade_engine::to_value(&variant).as_str().unwrap_or_default().to_owned()
}

impl Orders for Generals {
    type View = View;
    type Order = Order;

    const LEARNING: Option<Learning<Generals>> = Some(crate::features::LEARNING);

    #[inline]
    fn turn(&self) -> Option<Turn> {
        self.world.plans_are_due().then_some(Turn { wave: None, number: self.world.turn })
    }

    #[inline]
    fn is_active(&self, seat: Seat) -> bool {
        self.world.realms[seat].is_alive()
    }

    fn view(&self, seat: Seat) -> View {
        View::new(self.world.sight(seat), &self.last_orders[seat])
    }

    fn check_view(view: &View) -> Result<(), String> {
        view.check()
    }

    fn briefing(&self, seat: Seat) -> String {
        briefing::write(self.world.sight(seat))
    }

    fn read_order(
        &self,
        seat: Seat,
        reply: &Object,
        repairs: &mut Repairs,
    ) -> Result<Order, String> {
        read::read(reply, self.world.sight(seat), repairs)
    }

    fn baseline(baseline: usize, view: &View) -> Order {
        baselines::order(baseline, &view.world(), view.seat())
    }

    /// The champion is left out, since it uses terms that a view lets it only estimate.
    #[inline]
    fn baseline_shortcut(&self, baseline: usize, seat: Seat) -> Option<Order> {
        (baseline != baselines::CHAMPION).then(|| baselines::order(baseline, &self.world, seat))
    }

    #[inline]
    fn adopt(&mut self, decisions: &Decisions<Order>, events: &mut Events) {
        decisions.failures.iter().for_each(|failure| events::fallback(failure, events));
        self.pending = Input::default();
        for (seat, Decision { order, source, .. }) in decisions.iter() {
            let last_order = &mut self.last_orders[seat];
            last_order.source = *source;
            last_order.note.clone_from(&order.note);
            self.pending.add_order(seat, order, &self.world.board.grid);
        }
    }

    #[inline]
    fn pilot(&mut self, _: &BySeat<Option<Decision<Order>>>) -> Input {
        std::mem::take(&mut self.pending)
    }
}
