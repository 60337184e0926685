//! The keys of a game's order, and the ways in which models spell them.

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::values::quoted;
use crate::marks::MARKS_KEY;
use crate::{Game, Object, Repairs, Value, config};

/// A shorter key is a slip away from too many other words.
const SHORTEST_CORRECTED_KEY: usize = 5;
const MOST_UNKNOWN_KEYS_NAMED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It takes one of a few words.
    Word,
    /// It takes free text, for spectators.
    Text,
    /// It is not in the schema, and the game makes of it what it can.
    Other,
    Setting,
}

pub struct OrderKeys {
    pub names: Vec<String>,
    /// How many of the names are the game's. Any other is the engine's key for marks.
    own: usize,
    kinds: Vec<Kind>,
    /// The key that says what to do, which marks an object as an order all by itself.
    main: Option<usize>,
}

/// One of an order's keys, as some object has it.
#[derive(Clone, Copy)]
pub struct Key {
    pub index: usize,
    pub kind: Kind,
    pub is_main: bool,
}

impl OrderKeys {
    /// Making a schema costs more than reading a reply, so each thread does it once for a game.
    pub fn of<G: Game>() -> Rc<OrderKeys> {
        thread_local!(static KNOWN: RefCell<BTreeMap<TypeId, Rc<OrderKeys>>> = RefCell::default());
        let make = || Rc::new(OrderKeys::new(&config::schema_of::<G::Order>(), G::OTHER_KEYS));
        KNOWN.with_borrow_mut(|known| known.entry(TypeId::of::<G>()).or_insert_with(make).clone())
    }

    pub fn new(schema: &Value, other_keys: &[&str]) -> OrderKeys {
        let kind = |schema: &Value| match schema.get("enum").or(schema.pointer("/oneOf/0/const")) {
            Some(_) if schema["type"] != "integer" => Kind::Word,
            None if schema["type"] == "string" && schema["maxLength"].is_number() => Kind::Text,
            _ => Kind::Setting,
        };
        let listed = schema["properties"].as_object().into_iter().flatten();
        let listed = listed.map(|(name, schema)| (name.clone(), kind(schema)));
        let others = other_keys.iter().map(|&name| (name.to_owned(), Kind::Other));
        let (mut names, mut kinds): (Vec<_>, Vec<_>) = listed.chain(others).unzip();
        let own = names.len();
        if !names.iter().any(|name| name == MARKS_KEY) {
            names.push(MARKS_KEY.into());
            kinds.push(Kind::Text);
        }
        let first = |kind| kinds.iter().position(|it| *it == kind);
        OrderKeys { main: first(Kind::Word).or(first(Kind::Setting)), names, own, kinds }
    }

    /// The keys that the game reads.
    pub fn own(&self) -> &[String] {
        &self.names[..self.own]
    }

    /// Takes the marks out of an order, unless the game has a key of that name itself.
    pub fn take_marks(&self, order: &mut Object) -> Option<Value> {
        order.shift_remove(self.names.get(self.own)?)
    }

    pub fn find(&self, written: &str) -> Option<Key> {
        let index = meant(written, &self.names)?;
        let kind = self.kinds[index];
        Some(Key { index, kind, is_main: self.main == Some(index) || kind == Kind::Other })
    }
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|rune| rune.is_alphanumeric()).map(|rune| rune.to_ascii_lowercase())
}

/// True for one name in two styles, such as `aim_at` and `aimAt`.
pub fn same_letters(one: &str, other: &str) -> bool {
    letters(one).eq(letters(other))
}

/// The name that is written exactly, or else in another style, or else with one slip.
fn meant(written: &str, names: &[impl AsRef<str>]) -> Option<usize> {
    let position = |is_it: &dyn Fn(&str) -> bool| names.iter().position(|it| is_it(it.as_ref()));
    let is_a_slip = |name: &str| {
        name.len() >= SHORTEST_CORRECTED_KEY
            && name.len().abs_diff(written.len()) <= 1
            && strsim::osa_distance(name, &written.to_ascii_lowercase()) == 1
    };
    position(&|name| name == written)
        .or_else(|| position(&|name| same_letters(name, written)))
        .or_else(|| position(&is_a_slip))
}

/// The object with only these keys, spelt exactly. Every other spelling and key is a repair.
pub fn respell(object: &Object, names: &[impl AsRef<str>], repairs: &mut Repairs) -> Object {
    let (mut respelt, mut unknown) = (Object::new(), 0);
    for (written, value) in object {
        let shown = || quoted(&written.as_str().into());
        match meant(written, names).map(|index| names[index].as_ref()) {
            Some(name) if name == written => _ = respelt.insert(name.into(), value.clone()),
            Some(name) if !object.contains_key(name) && !respelt.contains_key(name) => {
                repairs.add(format!("the key {} was read as \"{name}\"", shown()));
                respelt.insert(name.into(), value.clone());
            }
            _ => {
                unknown += 1;
                if unknown <= MOST_UNKNOWN_KEYS_NAMED {
                    repairs.add(format!("the key {} is unknown, so it was ignored", shown()));
                }
            }
        }
    }
    respelt
}
