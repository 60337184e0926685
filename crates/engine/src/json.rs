//! Short ways to JSON, for types that cannot fail to serialise.

use serde::Serialize;
use serde_json::Value;

/// A JSON object. It keeps its keys in the order they were added.
pub type Object = serde_json::Map<String, Value>;

/// The keys of a value that serialises as an object; none for any other value.
pub fn object(value: Value) -> Object {
    match value {
        Value::Object(object) => object,
        _ => Object::new(),
    }
}

/// Compact JSON.
pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("game types have string keys")
}

pub fn to_value(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("game types have string keys")
}
