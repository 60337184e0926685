//! A policy that repeats one order.

use std::sync::Arc;

use serde_json::Value;

use crate::json::{Object, to_json};
use crate::seat::{BySeat, SEATS, Seat};

const MOST_BYTES: usize = 64 * 1024;

/// The order that each seat gives on every turn. It plays just as a program that always sent it
/// would, with no view and no text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConstantOrder(Arc<BySeat<Object>>);

impl ConstantOrder {
    /// What stands before the JSON in the name of such a policy.
    pub const PREFIX: &str = "order:";

    /// One JSON object for any seat, or a list with one for each.
    pub fn parse(json: &str) -> Result<ConstantOrder, String> {
        if json.len() > MOST_BYTES {
            return Err(format!("the order is over {MOST_BYTES} bytes"));
        }
        let invalid = |why| format!("order: needs JSON, which a shell keeps only in quotes: {why}");
        ConstantOrder::new(serde_json::from_str(json).map_err(invalid)?)
    }

    pub fn new(json: Value) -> Result<ConstantOrder, String> {
        let orders = match json {
            Value::Object(order) => Ok(BySeat::from_fn(|_| order.clone())),
            list => serde_json::from_value(list).map(BySeat),
        };
        let misshapen = |_| format!("order: takes a JSON object, or a list of {SEATS} of them");
        Ok(ConstantOrder(Arc::new(orders.map_err(misshapen)?)))
    }

    pub fn of(&self, seat: Seat) -> &Object {
        &self.0[seat]
    }

    /// The order, if every seat has the same one.
    pub fn shared(&self) -> Option<&Object> {
        let first = self.of(Seat::ALL[0]);
        self.0.values().all(|order| order == first).then_some(first)
    }

    /// Its values, such as `aim plus_along 1`. A label is too short to hold the keys as well.
    pub fn label(&self) -> String {
        let words = |order: &Object| {
            let word = |value: &Value| value.as_str().map_or_else(|| to_json(value), str::to_owned);
            order.values().map(word).collect::<Vec<_>>().join(" ")
        };
        let every_seat = || self.0.values().map(words).collect::<Vec<_>>().join("; ");
        let label = format!("{}{}", Self::PREFIX, self.shared().map_or_else(every_seat, words));
        crate::text::one_line(&label, usize::MAX)
    }
}

/// The policy as a user writes it.
impl std::fmt::Display for ConstantOrder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let json = self.shared().map_or_else(|| to_json(&self.0.0), to_json);
        write!(f, "{}{json}", Self::PREFIX)
    }
}
