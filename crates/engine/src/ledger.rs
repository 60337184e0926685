//! Who holds each seat, and where each order came from.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::constant::ConstantOrder;
use crate::info::Info;
use crate::repairs::Repairs;
use crate::seat::{BySeat, Seat};

/// The longest policy label, in runes.
pub const LABEL_RUNES: usize = 48;
/// The longest description of a failure, in runes.
pub const DETAIL_RUNES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum PolicyKind {
    Scripted,
    Llm,
    #[serde(alias = "prompt")]
    External,
}

/// The policy in a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entrant {
    pub kind: PolicyKind,
    pub label: Cow<'static, str>,
    /// An index into the game's baselines: 0, the fallback, for a seat that is not scripted.
    pub baseline: usize,
    /// False for a seat that never registered.
    pub registered: bool,
    /// The order that the episode gives for the seat on every turn, so that it never owes one.
    pub constant: Option<ConstantOrder>,
}

impl Entrant {
    /// A baseline, labelled with its name.
    pub fn scripted(info: &Info, baseline: usize) -> Entrant {
        let label = info.baselines[baseline].name.into();
        Entrant { kind: PolicyKind::Scripted, label, baseline, registered: true, constant: None }
    }

    /// A seat whose orders are submitted to the episode.
    pub fn deciding(kind: PolicyKind, label: &str) -> Entrant {
        let label = crate::text::cut(label, LABEL_RUNES).to_owned().into();
        Entrant { kind, label, baseline: 0, registered: true, constant: None }
    }

    /// A seat that repeats an order. To a replay it is a program like any other.
    pub fn repeating(order: &ConstantOrder, label: &str) -> Entrant {
        Entrant { constant: Some(order.clone()), ..Entrant::deciding(PolicyKind::External, label) }
    }

    /// A seat that nobody took.
    pub fn absent(info: &Info) -> Entrant {
        Entrant { registered: false, ..Entrant::scripted(info, 0) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Scripted,
    /// The seat's own answer, whether from a model, a program or a person.
    #[serde(rename = "llm", alias = "external")]
    Own,
    Fallback,
}

/// Why a seat gave no order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Timeout,
    TransportError,
    Throttled,
    ParseError,
    NoCredentials,
    BudgetGuard,
    RateGuard,
    /// The provider answered with an error status.
    ProviderError,
    Refusal,
    SpendLimit,
    #[serde(alias = "disconnect")]
    Disconnected,
    #[serde(other)]
    Unknown,
}

/// One failed attempt to get an order. It serialises as the body of a `fallback` record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wave: Option<u32>,
    pub turn: u32,
    pub seat: Seat,
    pub attempt: u8,
    pub cause: Cause,
    #[serde(default)]
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decision<Order> {
    pub order: Order,
    pub source: Source,
    /// 0 unless the source is the seat's own answer.
    pub latency_ms: u32,
}

/// All that was decided on one turn.
#[derive(Clone, Debug)]
pub struct Decisions<Order> {
    pub orders: BySeat<Option<Decision<Order>>>,
    pub failures: Vec<Failure>,
}

impl<Order> Default for Decisions<Order> {
    fn default() -> Self {
        Decisions { orders: BySeat::default(), failures: Vec::new() }
    }
}

impl<Order> Decisions<Order> {
    /// The cause of each seat's last failure.
    pub(crate) fn causes(&self) -> BySeat<Cause> {
        let mut causes = BySeat([Cause::Unknown; 4]);
        self.failures.iter().for_each(|failure| causes[failure.seat] = failure.cause);
        causes
    }

    /// The orders given, in seat order.
    pub fn iter(&self) -> impl Iterator<Item = (Seat, &Decision<Order>)> {
        self.orders.iter().filter_map(|(seat, decision)| Some((seat, decision.as_ref()?)))
    }
}

/// One seat's account of an episode so far.
#[derive(Clone, Debug)]
pub struct Account {
    /// The real name: the latest join's, or else the config's.
    pub name: String,
    pub entrant: Entrant,
    /// The turns on which its own answer was played.
    pub own_turns: u32,
    pub fallback_turns: u32,
    /// Whatever needed interpreting, over all accepted replies.
    pub repairs: u32,
    /// Those of the repairs that the game's results count.
    pub rejected_values: u32,
    /// The turns that fell back, by the last cause of each.
    pub fallback_causes: BTreeMap<Cause, u32>,
    /// Why the seat last fell back.
    pub last_cause: Option<Cause>,
}

impl Account {
    pub(crate) fn count_repairs(&mut self, repairs: &Repairs) {
        self.repairs += repairs.lines.len() as u32;
        self.rejected_values += repairs.rejected_values;
    }
}

/// The part of the results that the simulation does not know.
#[derive(Clone, Debug)]
pub struct Ledger {
    pub seed: i64,
    pub seats: BySeat<Account>,
    /// What went wrong, after a fault of the host.
    pub stop_detail: String,
}

impl Ledger {
    pub fn new(seed: i64, names: &BySeat<String>, entrants: &BySeat<Entrant>) -> Ledger {
        let seats = BySeat::from_fn(|seat| Account {
            name: names[seat].clone(),
            entrant: entrants[seat].clone(),
            own_turns: 0,
            fallback_turns: 0,
            repairs: 0,
            rejected_values: 0,
            fallback_causes: BTreeMap::new(),
            last_cause: None,
        });
        Ledger { seed, seats, stop_detail: String::new() }
    }

    pub(crate) fn count(&mut self, seat: Seat, source: Source, cause: Cause) {
        let account = &mut self.seats[seat];
        match source {
            Source::Scripted => {}
            Source::Own => account.own_turns += 1,
            Source::Fallback => {
                account.fallback_turns += 1;
                *account.fallback_causes.entry(cause).or_default() += 1;
                account.last_cause = Some(cause);
            }
        }
    }
}

/// These are shown by their names on the wire.
macro_rules! display_as_serialised {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.serialize(f)
            }
        }
    )*};
}

display_as_serialised!(PolicyKind, Source, Cause);
