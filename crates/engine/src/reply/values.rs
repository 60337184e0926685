//! What every game does with the values of an order.

use crate::{Object, Repairs, Value, text};

/// The start of a value, as a repair quotes it.
pub fn quoted(value: &Value) -> String {
    const QUOTED_RUNES: usize = 40;
    text::cut(&value.to_string(), QUOTED_RUNES).to_owned()
}

/// The parts of a point that is written `[x, y]`, `{"x": x, "y": y}` or `"x, y"`. A missing one is
/// null.
pub fn coordinates(point: &Value) -> [Value; 2] {
    match point {
        Value::Object(parts) => [["x", "X"], ["y", "Y"]]
            .map(|names| names.iter().find_map(|&it| parts.get(it).cloned()).unwrap_or_default()),
        Value::String(text) => {
            let parts = text.trim_matches(['[', ']', '(', ')', ' ']).split_once(',');
            parts.map(|(x, y)| [x.into(), y.into()]).unwrap_or_default()
        }
        _ => [point[0].clone(), point[1].clone()],
    }
}

/// True if the value is plainly this `[x, y]`, so that nothing was interpreted.
pub fn is_point(value: &Value, point: [f64; 2]) -> bool {
    value.as_array().is_some_and(|parts| parts.iter().map(Value::as_f64).eq(point.map(Some)))
}

/// The text under a key, as `clean` leaves it. Losing more than white space is a repair.
pub fn free_text(
    order: &Object,
    key: &str,
    clean: impl Fn(&str) -> String,
    repairs: &mut Repairs,
) -> String {
    let Some(value) = order.get(key).filter(|value| !value.is_null()) else { return String::new() };
    let Some(given) = value.as_str() else {
        repairs.add(format!("{key}: {} is not text, so it was dropped", quoted(value)));
        return String::new();
    };
    let kept = clean(given);
    if kept != given && !kept.split_whitespace().eq(given.split_whitespace()) {
        repairs.add(format!("{key}: {} was cut to what can be shown", quoted(value)));
    }
    kept
}
