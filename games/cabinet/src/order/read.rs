//! Making an order out of whatever a model wrote.

use cogcade_engine::reply::{free_text, quoted, same_letters};
use cogcade_engine::text::{self, NOTE_RUNES};
use cogcade_engine::{Object, Repairs, Value};

use super::stance::{Bearing, FULL_AGGRESSION, LONGEST_LEAD, Mode, Order, SAY_RUNES, Stance};
use crate::geometry::{CU, Side, TRAVEL, in_cu};
use crate::rules::{BallId, Board};

const SYNONYMS: [(Mode, &[&str]); 5] = [
    (Mode::Guard, &["defend", "defence", "defense", "block"]),
    (Mode::Aim, &["shoot", "attack", "target", "fire"]),
    (Mode::Camp, &["hold", "sit", "idle", "stay", "park"]),
    (Mode::Catch, &["grab", "hold_ball", "grip"]),
    (Mode::Chase, &["rush", "charge", "hunt"]),
];
/// The ways to say that no ball or rival is meant.
const NOTHING: [&str; 7] = ["", "any", "all", "none", "nobody", "null", "either"];
const ORDINALS: [&str; 3] = ["first", "second", "third"];
/// A number beyond this is noise rather than a setting.
const LARGEST_NUMBER: f64 = 1e9;
const PERCENT: f64 = 100.0;
/// An aggression from here up is a percentage. A smaller one has only overshot.
const LEAST_PERCENTAGE: f64 = 2.0;
/// Prose with one of these words may name the very thing that is not wanted.
const DENIALS: [&str; 6] = ["not", "don", "dont", "never", "avoid", "except"];

/// Reads a reply without regard to the board. A reply that omits its stance or post keeps the
/// previous one.
pub fn read(reply: &Object, previous: &Stance, repairs: &mut Repairs) -> Result<Order, String> {
    let note = free_text(reply, "note", |it| text::one_line(it, NOTE_RUNES), repairs);
    let mut reader = Reader { reply, repairs, is_usable: !note.is_empty() };
    let (aim_at, bearing) = reader.aim();
    let stance = Stance {
        mode: reader.mode().unwrap_or(previous.mode),
        target: reader.target(),
        aim_at,
        post: reader.post().unwrap_or(previous.post),
        lead_ticks: reader.lead_ticks().unwrap_or(Stance::DEFAULT.lead_ticks),
        aggression: reader.aggression().unwrap_or(Stance::DEFAULT.aggression),
    };
    if !reader.is_usable {
        let stances = Mode::ALL.map(Mode::name).join(", ");
        return Err(format!("the object has no usable field; \"stance\" takes one of {stances}"));
    }
    // A strict league takes this reply too, but plays it with a post of 0.
    if stance.post != 0 && reply.contains_key("stance") && !reply.contains_key("post") {
        repairs.add("post: it is left out, so the last one was kept");
    }
    let say = free_text(reply, "say", |it| text::sayable(it, SAY_RUNES), repairs);
    Ok(Order { stance, bearing, note: note.trim_end().to_owned(), say: say.into() })
}

/// Drops what this side cannot do on this board.
pub fn legalise(order: Order, board: &Board, side: Side, mut repair: impl FnMut(&str)) -> Order {
    let mut stance = order.stance;
    stance.aim_at = order.bearing.map(|bearing| bearing.seen_from(side)).or(stance.aim_at);
    if stance.mode == Mode::Catch && !board.physics.can_catch {
        stance.mode = Mode::Guard;
        repair("stance: this game has no catching, so catch became guard");
    }
    let is_live = |ball: BallId| board.balls.get(ball.index()).is_some_and(|it| it.is_live());
    if stance.target.take_if(|ball| !is_live(*ball)).is_some() {
        repair("target_ball: that ball is not live, so it became any");
    }
    if stance.aim_at.take_if(|rival| *rival == side || board.is_out(*rival)).is_some() {
        repair("aim_at: that is no rival still in the game, so it became none");
    }
    Order { stance, bearing: None, ..order }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|rune: char| !rune.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_denial(text: &str) -> bool {
    words(text).any(|word| DENIALS.iter().any(|denial| denial.eq_ignore_ascii_case(word)))
}

/// The one thing that is named, however often.
fn sole<T: PartialEq>(mut named: impl Iterator<Item = T>) -> Option<T> {
    named.next().filter(|first| named.all(|other| other == *first))
}

/// Lower case, with `_` between words.
fn snake(text: &str) -> String {
    words(&text.to_lowercase()).collect::<Vec<_>>().join("_")
}

fn mode_in(text: &str) -> Option<Mode> {
    let by_name = |word: &str| Mode::ALL.into_iter().find(|mode| mode.name() == word);
    let by_synonym =
        |word: &str| SYNONYMS.iter().find(|(_, names)| names.contains(&word)).map(|it| it.0);
    let text = snake(text);
    // In prose a stance's own name outranks a synonym, as in "aim and hold".
    by_synonym(&text).or_else(|| sole(words(&text).filter_map(by_name))).or_else(|| {
        sole(words(&text).filter_map(|word| by_name(word).or_else(|| by_synonym(word))))
    })
}

fn ball_in(text: &str) -> Option<BallId> {
    let ball = |word: &str| {
        let number = word.trim_matches(['b', 'a', 'l']).parse::<usize>().ok();
        let index = number.and_then(|it| it.checked_sub(1));
        BallId::ALL.get(index.or(ORDINALS.iter().position(|it| *it == word))?).copied()
    };
    sole(words(&text.to_lowercase()).filter_map(ball)).filter(|_| !text.starts_with('-'))
}

/// A colour counts only as a whole word: there is no RED in "scored".
fn colour_in(text: &str) -> Option<Side> {
    let colour =
        |word: &str| Side::ALL.into_iter().find(|it| it.alias().eq_ignore_ascii_case(word));
    sole(text.split(|rune: char| !rune.is_alphabetic()).filter_map(colour))
}

struct Reader<'a> {
    reply: &'a Object,
    repairs: &'a mut Repairs,
    is_usable: bool,
}

impl Reader<'_> {
    fn repair(&mut self, key: &str, problem: &str) {
        self.repairs.add(format!("{key}: {} {problem}", quoted(&self.reply[key])));
    }

    /// Notes what a key's word was taken for, unless that is just what was written.
    fn read_as(&mut self, key: &str, name: &str) {
        if self.reply[key] != name {
            self.repair(key, &format!("was read as {name}"));
        }
    }

    fn mode(&mut self) -> Option<Mode> {
        let given = ["stance", "intent"].into_iter().filter(|&key| self.reply.contains_key(key));
        let given: Vec<_> = given.collect();
        let key = *given.iter().find(|&&key| self.reply[key].is_string()).or(given.first())?;
        given.iter().filter(|&&it| it != key).for_each(|it| self.repair(it, "was ignored"));
        let mode = self.reply[key].as_str().filter(|text| !is_denial(text)).and_then(mode_in);
        self.is_usable |= mode.is_some();
        match mode {
            Some(mode) if key == "stance" => self.read_as(key, mode.name()),
            Some(mode) => self.repair(key, &format!("was read as the stance {}", mode.name())),
            None => self.repair(key, "names no stance, so the last one was kept"),
        }
        mode
    }

    /// Reads a key for which nothing is an answer too. `find` gives a thing with its exact name.
    fn choice<T>(
        &mut self,
        key: &str,
        nothing: &str,
        find: impl Fn(&str) -> Option<(T, &'static str)>,
    ) -> Option<T> {
        let text = match self.reply.get(key)? {
            Value::String(text) => text.trim().to_owned(),
            Value::Array(items) if items.len() == 1 => items[0].to_string(),
            Value::Number(number) => number.to_string(),
            _ => String::new(),
        };
        self.is_usable = true;
        let found = find(&text).filter(|_| !is_denial(&text));
        match &found {
            Some((_, name)) => self.read_as(key, name),
            None if NOTHING.contains(&text.to_lowercase().as_str()) => self.read_as(key, nothing),
            None => self.repair(key, &format!("names no single choice, so it became {nothing}")),
        }
        found.map(|(thing, _)| thing)
    }

    fn target(&mut self) -> Option<BallId> {
        self.choice("target_ball", "any", |text| ball_in(text).map(|ball| (ball, ball.name())))
    }

    fn aim(&mut self) -> (Option<Side>, Option<Bearing>) {
        let find = |text: &str| {
            let bearing = Bearing::ALL.into_iter().find(|it| same_letters(it.name(), text));
            let by_colour = colour_in(text).map(|side| ((Some(side), None), side.alias()));
            by_colour.or(bearing.map(|bearing| ((None, Some(bearing)), bearing.name())))
        };
        self.choice("aim_at", "none", find).unwrap_or_default()
    }

    /// Each game reads numbers as its original does. This one takes flags and percentages too.
    /// `settle` brings the number into the key's range.
    fn number(&mut self, key: &str, settle: impl Fn(f64) -> f64) -> Option<f64> {
        let value = self.reply.get(key)?;
        let number = match value {
            Value::Bool(flag) => Some(f64::from(*flag)),
            Value::Number(it) => it.as_f64().filter(|v| !it.is_f64() || v.abs() <= LARGEST_NUMBER),
            Value::String(text) => text.trim().trim_matches(['%', '+']).parse().ok(),
            Value::Null | Value::Array(_) | Value::Object(_) => None,
        };
        let Some(taken) = number.filter(|it: &f64| !it.is_nan()).map(settle) else {
            self.repair(key, "is not a number, so it was ignored");
            return None;
        };
        self.is_usable = true;
        if value.as_f64() != Some(taken) {
            self.repair(key, &format!("was read as {taken}"));
        }
        Some(taken)
    }

    fn post(&mut self) -> Option<i32> {
        let post = self.number("post", |given| given.clamp(-in_cu(TRAVEL), in_cu(TRAVEL)))?;
        Some((post * f64::from(CU)).round() as i32)
    }

    fn lead_ticks(&mut self) -> Option<u8> {
        Some(self.number("lead_ticks", |given| given.clamp(0.0, LONGEST_LEAD.into()).round())? as u8)
    }

    fn aggression(&mut self) -> Option<u8> {
        let has_sign = self.reply.get("aggression")?.as_str().is_some_and(|it| it.contains('%'));
        let share = self.number("aggression", |given| {
            let is_percentage = has_sign || given >= LEAST_PERCENTAGE;
            (if is_percentage { given / PERCENT } else { given }).clamp(0.0, 1.0)
        })?;
        Some((share * f64::from(FULL_AGGRESSION)).round() as u8)
    }
}
