//! Which of a reply's objects is its order.

use std::cell::LazyCell;

use super::asides::{Framing, framing, is_aside_key};
use super::keys::{Kind, OrderKeys, respell, same_letters};
use super::prominence::Prominence;
use super::scan::{Piece, Scanned, scan, unfenced};
use super::values::quoted;
use crate::{Object, Repairs, Value};

/// How many times over a reply may have been written into a JSON string.
const MOST_ENCODINGS: u8 = 3;
/// Keys that say whom an order is for.
const ADDRESS_KEYS: [&str; 3] = ["id", "alias", "name"];
/// Keys under which an order keeps its own settings.
const SETTINGS_KEYS: [&str; 5] = ["params", "parameters", "args", "arguments", "settings"];

/// How surely an object is the answer. The last of the surest is played.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// An example, a draft, another seat's order, or a poor likeness of one.
    Aside,
    /// It has only text for spectators.
    Remark,
    Order,
}

struct Candidate {
    object: Object,
    rank: Rank,
    has_main_key: bool,
    /// The outermost key that it was found under.
    wrapper: Option<String>,
}

impl Candidate {
    /// A later order replaces an earlier one, unless it only names some settings.
    fn overrules(&self, earlier: &Candidate) -> bool {
        let is_part = self.object.iter().all(|(key, value)| earlier.object.get(key) == Some(value));
        let is_whole = self.has_main_key || !(earlier.has_main_key || is_part);
        self.rank > earlier.rank || self.rank == earlier.rank && is_whole
    }

    fn aside_if(self, is_aside: bool) -> Candidate {
        Candidate { rank: if is_aside { Rank::Aside } else { self.rank }, ..self }
    }
}

type Later<'a, T> = LazyCell<T, &'a dyn Fn() -> T>;

pub struct Chooser<'a> {
    keys: &'a OrderKeys,
    /// The other seats' aliases and the briefing are made only for the replies that need them.
    others: Later<'a, Vec<String>>,
    briefing: Later<'a, String>,
}

impl<'a> Chooser<'a> {
    pub fn new(
        keys: &'a OrderKeys,
        others: &'a dyn Fn() -> Vec<String>,
        briefing: &'a dyn Fn() -> String,
    ) -> Self {
        Chooser { keys, others: LazyCell::new(others), briefing: LazyCell::new(briefing) }
    }

    /// The order's object, with exact keys.
    pub fn choose(&self, scanned: &Scanned, repairs: &mut Repairs) -> Result<Object, String> {
        let Ok(decoded) = serde_json::from_str::<String>(unfenced(scanned.reply).1) else {
            return self.choose_in_text(scanned, repairs);
        };
        repairs.add("the reply was taken out of a JSON string");
        self.choose_in_text(&scan(&decoded), repairs)
    }

    fn choose_in_text(&self, scanned: &Scanned, repairs: &mut Repairs) -> Result<Object, String> {
        let (piece, candidate) = self.answer_in(scanned, 0)?;
        if scanned.has_reasoning {
            repairs.add("the reasoning block was passed over");
        } else if piece.text != unfenced(scanned.reply).1 && scanned.pieces.len() == 1 {
            repairs.add("the text around the order was passed over");
        }
        if scanned.pieces.len() > 1 {
            repairs.add("the order was picked from several objects");
        }
        if let Some(parsed) = &piece.parsed {
            if !parsed.is_valid_json {
                repairs.add("the order is not valid JSON, and was read loosely");
            }
            if let Some(key) = &parsed.repeated_key {
                let key = quoted(&key.as_str().into());
                repairs.add(format!("the key {key} is given twice, so the last one counts"));
            }
        }
        if let Some(key) = candidate.wrapper {
            repairs.add(format!("the order was taken out of {}", quoted(&key.into())));
        }
        Ok(respell(&candidate.object, &self.keys.names, repairs))
    }

    fn answer_in<'s>(
        &self,
        scanned: &'s Scanned,
        encodings: u8,
    ) -> Result<(&'s Piece<'s>, Candidate), String> {
        let example = LazyCell::new(|| {
            serde_json::from_str::<Object>(self.briefing.trim_end().lines().last()?).ok()
        });
        // An order that cannot be read still overrules the drafts before it.
        let (mut best, mut ends_broken) = (None::<(&Piece, Candidate)>, false);
        let mut best_prominence = Prominence::InSentence;
        for piece in &scanned.pieces {
            let prominence = Prominence::of(piece);
            let is_comment = prominence.comments_on(best_prominence);
            let framing = framing(piece.lead_in);
            let Some(parsed) = &piece.parsed else {
                ends_broken |= framing == Framing::Plain && self.was_meant_as_order(piece);
                continue;
            };
            let found = self.order_in(&parsed.object, encodings);
            let Some(found) = found.filter(|_| framing != Framing::Disowned) else { continue };
            let is_echo = scanned.pieces.len() > 1 && example.as_ref() == Some(&parsed.object);
            let found = found.aside_if(is_echo || is_comment || framing == Framing::Aside);
            ends_broken &= !(found.rank == Rank::Order && found.has_main_key);
            if best.as_ref().is_none_or(|(_, best)| found.overrules(best)) {
                best_prominence =
                    if found.rank == Rank::Order { prominence } else { Prominence::InSentence };
                best = Some((piece, found));
            }
        }
        if ends_broken {
            return Err("the order is unfinished, or is not valid JSON".into());
        }
        best.take_if(|(_, best)| scanned.ends_in_reasoning && best.rank == Rank::Aside);
        best.or_else(|| lone_empty_object(scanned)).ok_or_else(|| self.why_none(scanned))
    }

    fn why_none(&self, scanned: &Scanned) -> String {
        if scanned.ends_in_reasoning {
            "the reply ends inside its reasoning, before any order".into()
        } else if scanned.pieces.iter().any(|piece| piece.parsed.is_some()) {
            format!("the reply holds no order; one has the keys {}", self.keys.own().join(", "))
        } else {
            "the reply holds no JSON object".into()
        }
    }

    /// True if a broken object has one of the order's keys before a colon.
    fn was_meant_as_order(&self, piece: &Piece) -> bool {
        let is_in_key = |rune: char| rune.is_alphanumeric() || rune == '_';
        let before_colons = piece.text.rsplit(':').skip(1);
        let mut keys = before_colons
            .filter_map(|text| text.rsplit(|it| !is_in_key(it)).find(|word| !word.is_empty()));
        !piece.is_pattern && keys.any(|key| self.keys.find(key).is_some())
    }

    /// The object itself, or the order that it wraps.
    fn order_in(&self, object: &Object, encodings: u8) -> Option<Candidate> {
        let own = self.as_order(object);
        let has_main_key = own.as_ref().is_some_and(|it| it.has_main_key);
        let may_wrap = |key: &str| match self.keys.find(key) {
            _ if has_main_key => SETTINGS_KEYS.contains(&key),
            Some(key) => !matches!(key.kind, Kind::Text | Kind::Other),
            None => !is_aside_key(key),
        };
        let wrapped = object.iter().filter(|(key, _)| may_wrap(key)).filter_map(|(key, value)| {
            Some((key, self.order_under(value, encodings)?.aside_if(self.is_another_seat(key))))
        });
        let wrapped = wrapped.max_by_key(|(_, inner)| inner.rank);
        let is_better = |inner: &Candidate| own.as_ref().is_none_or(|own| inner.rank >= own.rank);
        let Some((wrapper, mut inner)) = wrapped.filter(|(_, inner)| is_better(inner)) else {
            return own;
        };
        // What stands beside the wrapper, such as a note, belongs to the order too.
        let index_of = |key: &String| self.keys.find(key).map(|key| key.index);
        let mut present: Vec<_> = inner.object.keys().filter_map(index_of).collect();
        for (key, value) in object.iter().filter(|(key, _)| *key != wrapper) {
            if let Some(index) = index_of(key).filter(|index| !present.contains(index)) {
                present.push(index);
                inner.object.insert(key.clone(), value.clone());
            }
        }
        let has_main_key = has_main_key || inner.has_main_key;
        Some(Candidate { wrapper: Some(wrapper.clone()), has_main_key, ..inner })
    }

    fn order_under(&self, value: &Value, encodings: u8) -> Option<Candidate> {
        match value {
            Value::Object(object) => self.order_in(object, encodings),
            Value::Array(items) => {
                let found = items.iter().filter_map(|item| self.order_under(item, encodings));
                found.max_by_key(|it| it.rank)
            }
            Value::String(text)
                if encodings < MOST_ENCODINGS
                    && text.trim_start().starts_with(['{', '[', '`', '<']) =>
            {
                let (_, found) = self.answer_in(&scan(text), encodings + 1).ok()?;
                Some(found)
            }
            _ => None,
        }
    }

    /// Judges an object by its own keys. A view can share a key with an order, but not its type.
    fn as_order(&self, object: &Object) -> Option<Candidate> {
        let known = object.iter().filter_map(|(key, value)| Some((self.keys.find(key)?, value)));
        let known: Vec<_> = known.collect();
        let unknown = object.len() - known.len();
        let fits = |kind: Kind, value: &Value| match kind {
            Kind::Word => value.is_string(),
            Kind::Text => false,
            Kind::Setting | Kind::Other => true,
        };
        let main = known.iter().find(|(key, value)| {
            key.is_main && (fits(key.kind, value) || (unknown == 0 && !value.is_object()))
        });
        let has_fit = known.iter().any(|(key, value)| fits(key.kind, value));
        let rank = match main {
            Some((_, value)) if is_placeholder(value) => Rank::Aside,
            Some(_) => Rank::Order,
            None if has_fit && unknown <= known.len() => Rank::Order,
            None if has_fit => Rank::Aside,
            None if unknown > 0 || known.is_empty() => return None,
            None if known.iter().all(|(key, _)| key.kind == Kind::Text) => Rank::Remark,
            None => Rank::Aside,
        };
        let listed = main.and_then(|(_, value)| value.as_array()).filter(|list| !list.is_empty());
        let is_for_another = |it: &Value| it.as_object().is_some_and(|it| self.is_for_another(it));
        let is_aside =
            self.is_for_another(object) || listed.is_some_and(|it| it.iter().all(is_for_another));
        let (object, has_main_key) = (object.clone(), main.is_some());
        let found = Candidate { object, rank, has_main_key, wrapper: None };
        Some(found.aside_if(is_aside))
    }

    fn is_for_another(&self, order: &Object) -> bool {
        let mut addresses = ADDRESS_KEYS.iter().filter_map(|&key| order.get(key)?.as_str());
        addresses.any(|name| self.is_another_seat(name))
    }

    fn is_another_seat(&self, name: &str) -> bool {
        self.others.iter().any(|alias| same_letters(alias, name))
    }
}

/// True for what a description of the format has in place of a value, such as `"aim|camp"`.
fn is_placeholder(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains(['|', '<', '…']) || text == "...",
        Value::Array(items) => items.iter().any(is_placeholder),
        Value::Object(object) => object.values().all(is_placeholder) && !object.is_empty(),
        _ => false,
    }
}

/// Some games take `{}` to mean "carry on".
fn lone_empty_object<'s>(scanned: &'s Scanned) -> Option<(&'s Piece<'s>, Candidate)> {
    let [piece @ Piece { parsed: Some(parsed), .. }] = &scanned.pieces[..] else { return None };
    let empty =
        Candidate { object: Object::new(), rank: Rank::Aside, has_main_key: false, wrapper: None };
    (parsed.object.is_empty() && !scanned.ends_in_reasoning).then_some((piece, empty))
}
