//! Making an order of whatever a model replied.

use cogcade_engine::reply::{coordinates, free_text, is_point, quoted, same_letters};
use cogcade_engine::text::{self, NOTE_RUNES};
use cogcade_engine::{Object, Repairs, Value, to_json};
use serde::de::value::{Error as NameError, StrDeserializer};
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};

use super::{CityPolicy, MAX_MOVES, MAX_RESERVE, MAX_SCOUTS, Order, Step};
use crate::board::Grid;
use crate::rules::Sight;

/// The last order, changed in the keys that a reply has. A value is rejected, rather than just
/// repaired, where the original game counts it in `directivesRejected`.
pub fn read(reply: &Object, sight: Sight, repairs: &mut Repairs) -> Result<Order, String> {
    let (grid, mut order) = (sight.grid(), sight.plan().order(sight.grid()));
    let mut reader = Reader { reply, repairs };
    if reply.contains_key("intent") {
        let intent = reader.word("intent", "is not an intent, so the last one stands");
        order.intent = intent.unwrap_or(order.intent);
    }
    if reply.contains_key("target") {
        order.target = reader.target(grid);
    }
    order.reserve = reader.count("reserve", MAX_RESERVE).unwrap_or(order.reserve);
    order.scouts = reader.count("scouts", MAX_SCOUTS).unwrap_or(order.scouts);
    if reply.contains_key("cities") {
        let cities = reader.word("cities", "is not never, cheap or always, so it is cheap");
        order.cities = cities.unwrap_or(CityPolicy::Cheap);
    }
    if sight.terms().rules.own_moves {
        order.moves = reader.moves(grid);
    } else if reply.contains_key("moves") {
        if reply.len() == 1 {
            return Err("the reply holds only moves, which this config does not take".into());
        }
        repairs.add("the key \"moves\" is unknown without ownMoves, so it was ignored");
    }
    order.note = free_text(reply, "note", clean_note, repairs);
    Ok(order)
}

struct Reader<'a> {
    reply: &'a Object,
    repairs: &'a mut Repairs,
}

impl Reader<'_> {
    fn line(&self, key: &str, outcome: &str) -> String {
        format!("{key}: {} {outcome}", quoted(&self.reply[key]))
    }

    fn reject(&mut self, key: &str, outcome: &str) {
        self.repairs.reject(self.line(key, outcome));
    }

    fn interpret(&mut self, key: &str, meaning: impl Serialize) {
        self.repairs.add(self.line(key, &format!("was read as {}", to_json(&meaning))));
    }

    fn word<T: DeserializeOwned + Serialize>(&mut self, key: &str, otherwise: &str) -> Option<T> {
        let value = &self.reply[key];
        let word = value.as_str().and_then(named);
        match &word {
            None => self.reject(key, otherwise),
            Some(word) if T::deserialize(value).is_err() => self.interpret(key, word),
            Some(_) => {}
        }
        word
    }

    fn count(&mut self, key: &str, most: u32) -> Option<u32> {
        let value = self.reply.get(key)?;
        let Some(given) = number(value) else {
            self.reject(key, "is not a number, so the last one stands");
            return None;
        };
        let count = clamp(given, most);
        if given != i64::from(count) {
            self.reject(key, &format!("is outside 0 to {most}, so it is {count}"));
        } else if value.as_f64() != Some(count.into()) {
            self.interpret(key, count);
        }
        Some(count)
    }

    fn target(&mut self, grid: &Grid) -> Option<[i64; 2]> {
        let value = self.reply.get("target").filter(|value| !value.is_null())?;
        let Some(given) = point(value) else {
            self.reject("target", "is not [x, y], so there is no target");
            return None;
        };
        let target = grid.point(grid.clamp(given)).map(|units| units as i64);
        if value.is_string() {
            self.reject("target", &format!("is text, and was read as {target:?}"));
        } else if target != given {
            self.repairs
                .add(self.line("target", &format!("is off the board, so it is {target:?}")));
        } else if !is_point(value, target.map(|units| units as f64)) {
            self.interpret("target", target);
        }
        Some(target)
    }

    /// Each kind of fault in the list is one repair, however many moves have it.
    fn moves(&mut self, grid: &Grid) -> Vec<Step> {
        let listed = match self.reply.get("moves") {
            None | Some(Value::Null) => return Vec::new(),
            Some(Value::Array(listed)) => &listed[..],
            Some(lone) if step(lone, grid).is_some() => {
                self.repairs.add(self.line("moves", "was read as a list of one move"));
                std::slice::from_ref(lone)
            }
            Some(_) => {
                self.reject("moves", "is not a list, so there are no moves");
                return Vec::new();
            }
        };
        if listed.len() > MAX_MOVES {
            self.repairs.reject(format!("moves: only the first {MAX_MOVES} were kept"));
        }
        let read: Vec<_> = listed.iter().take(MAX_MOVES).map(|it| (it, step(it, grid))).collect();
        if let Some((given, _)) = read.iter().find(|(_, step)| step.is_none()) {
            self.repairs.reject(format!(
                "moves: {} is not a move between two neighbouring cells; all such were dropped",
                quoted(given)
            ));
        }
        let mut kept = read.iter().filter_map(|&(given, step)| Some((given, step?)));
        if let Some((given, step)) = kept.find(|&(given, step)| !is_step(given, step)) {
            self.repairs.add(format!("moves: {} was read as {}", quoted(given), to_json(&step)));
        }
        read.into_iter().filter_map(|(_, step)| step).collect()
    }
}

/// A move that is written as an object, or as a pair of points.
fn step(value: &Value, grid: &Grid) -> Option<Step> {
    let [from, to, half] = match value {
        Value::Object(parts) => ["from", "to", "half"]
            .map(|name| parts.iter().find(|(key, _)| same_letters(key, name)).map(|it| it.1)),
        Value::Array(pair) if pair.len() == 2 => [pair.first(), pair.last(), None],
        _ => return None,
    };
    let half = match half {
        None | Some(Value::Null) => false,
        Some(Value::String(word)) => word.trim().to_ascii_lowercase().parse().ok()?,
        Some(other) => other.as_bool()?,
    };
    Some(Step { half, ..Step::checked(grid, point(from?)?, point(to?)?)? })
}

/// True if the value is plainly this move, so that nothing was interpreted.
fn is_step(value: &Value, step: Step) -> bool {
    let keys = 2 + usize::from(value["half"].is_boolean());
    value.as_object().is_some_and(|parts| parts.len() == keys)
        && is_point(&value["from"], step.from.map(f64::from))
        && is_point(&value["to"], step.to.map(f64::from))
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

/// Each game reads numbers as its original does. This one takes an integer, a fraction cut towards
/// zero, or digits in a string.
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
    let [x, y] = coordinates(value);
    Some([number(&x)?, number(&y)?])
}

/// Each run of control characters becomes one space.
pub fn clean_note(note: &str) -> String {
    let pieces = note.split(|rune: char| rune.is_ascii_control()).filter(|piece| !piece.is_empty());
    text::cut(pieces.collect::<Vec<_>>().join(" ").trim(), NOTE_RUNES).to_owned()
}
