//! Orders, and how a reply becomes one.

use cogcade_engine::{Decisions, Events, Object, Orders, Seat, Turn, Value, text};
use schemars::JsonSchema;
use serde::de::IntoDeserializer;
use serde::de::value::{Error as NameError, StrDeserializer};
use serde::{Deserialize, Serialize};

use crate::art::CELL_PIXELS;
use crate::board::{Cell, Grid};
use crate::rules::{Generals, Sight};
use crate::view::View;
use crate::{baselines, briefing, events};

pub const MAX_RESERVE: u32 = 999;
pub const MAX_SCOUTS: u32 = 3;
pub const NOTE_RUNES: usize = 160;
/// How much of an unusable value a repair quotes.
const QUOTED_RUNES: usize = 40;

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
        Order { intent, target, reserve, cities, scouts, note: String::new() }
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
        format!("{words}, cities {}, scouts {}", name_of(self.cities), self.scouts)
    }

    /// Changes the keys that a reply has.
    fn amend(&mut self, reply: &Object, repairs: &mut Vec<String>) {
        let mut repair = |key: &str, outcome: &str| {
            let given = reply[key].to_string();
            repairs.push(format!("{key}: {} {outcome}", text::cut(&given, QUOTED_RUNES)));
        };
        if let Some(value) = reply.get("intent") {
            match value.as_str().and_then(named) {
                Some(intent) => self.intent = intent,
                None => repair("intent", "is not an intent, so the last one stands"),
            }
        }
        if let Some(value) = reply.get("target") {
            self.target = point(value);
            if self.target.is_none() && !value.is_null() {
                repair("target", "is not [x, y], so there is no target");
            }
        }
        let counts =
            [("reserve", &mut self.reserve, MAX_RESERVE), ("scouts", &mut self.scouts, MAX_SCOUTS)];
        for (key, count, most) in counts {
            match reply.get(key).map(number) {
                None => {}
                Some(None) => repair(key, "is not a number, so the last one stands"),
                Some(Some(given)) => {
                    *count = clamp(given, most);
                    if given != i64::from(*count) {
                        repair(key, &format!("is outside 0 to {most}, so it is {count}"));
                    }
                }
            }
        }
        if let Some(value) = reply.get("cities") {
            self.cities = value.as_str().and_then(named).unwrap_or_else(|| {
                repair("cities", "is not never, cheap or always, so it is cheap");
                CityPolicy::Cheap
            });
        }
        self.note = reply.get("note").and_then(Value::as_str).map(clean_note).unwrap_or_default();
    }
}

fn name_of(variant: impl Serialize) -> String {
    cogcade_engine::to_value(&variant).as_str().unwrap_or_default().to_owned()
}

/// The variant of this name, whatever its case and padding.
pub fn named<T: for<'de> Deserialize<'de>>(name: &str) -> Option<T> {
    let exactly = |name: &str| {
        let name: StrDeserializer<NameError> = name.into_deserializer();
        T::deserialize(name).ok()
    };
    exactly(name).or_else(|| exactly(&name.trim().to_ascii_lowercase()))
}

pub fn clamp(count: i64, most: u32) -> u32 {
    count.clamp(0, most.into()) as u32
}

/// An integer, a fraction cut towards zero, or digits in a string.
fn number(value: &Value) -> Option<i64> {
    match value {
        Value::Number(number) => number.as_i64().or_else(|| {
            let fits = |fraction: &f64| fraction.abs() < i64::MAX as f64;
            number.as_f64().filter(fits).map(|fraction| fraction as i64)
        }),
        Value::String(text) => {
            let text = text.trim();
            let opens_with_digit = !text.trim_start_matches(['+', '-']).starts_with('_');
            text.replace('_', "").parse().ok().filter(|_| opens_with_digit)
        }
        _ => None,
    }
}

fn point(value: &Value) -> Option<[i64; 2]> {
    let [x, y] = if value.is_array() { [&value[0], &value[1]] } else { [&value["x"], &value["y"]] };
    Some([number(x)?, number(y)?])
}

/// Each run of control characters becomes one space.
pub fn clean_note(note: &str) -> String {
    let pieces = note.split(|rune: char| rune.is_ascii_control()).filter(|piece| !piece.is_empty());
    text::cut(pieces.collect::<Vec<_>>().join(" ").trim(), NOTE_RUNES).to_owned()
}

impl Orders for Generals {
    type Order = Order;

    #[inline]
    fn turn(&self) -> Option<Turn> {
        self.world.plans_are_due().then_some(Turn { wave: None, number: self.world.turn })
    }

    fn most_turns(&self) -> u32 {
        self.world.terms.most_plans()
    }

    #[inline]
    fn is_active(&self, seat: Seat) -> bool {
        self.world.realms[seat].is_alive()
    }

    fn view(&self, seat: Seat) -> impl Serialize {
        View::new(self.world.sight(seat), &self.desks[seat])
    }

    fn briefing(&self, seat: Seat) -> String {
        briefing::briefing(self.world.sight(seat))
    }

    fn read_order(
        &self,
        seat: Seat,
        reply: &Object,
        repairs: &mut Vec<String>,
    ) -> Result<Order, String> {
        let sight: Sight = self.world.sight(seat);
        let mut order = sight.plan().order(sight.grid());
        order.amend(reply, repairs);
        Ok(order)
    }

    #[inline]
    fn baseline(&self, baseline: usize, seat: Seat) -> Order {
        baselines::plan(baseline, &self.world, seat).order(&self.world.board.grid)
    }

    #[inline]
    fn adopt(&mut self, decisions: &Decisions<Order>, events: &mut Events) {
        decisions.failures.iter().for_each(|failure| events::fallback(failure, events));
        decisions.iter().for_each(|(seat, decision)| self.desks[seat].source = decision.source);
    }
}
