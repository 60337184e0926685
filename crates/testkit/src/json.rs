//! JSON whose shape the test knows.

use cogcade_engine::{Seat, Value};

pub fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn seat_in(value: &Value) -> Seat {
    value.as_u64().unwrap().try_into().unwrap()
}
