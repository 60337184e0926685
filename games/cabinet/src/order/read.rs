//! Making an order out of whatever a model wrote.

use cogcade_engine::reply::quoted;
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

/// Reads a reply without regard to the board. A reply that omits its stance or post keeps the
/// previous one.
pub fn read(reply: &Object, previous: &Stance, repairs: &mut Repairs) -> Result<Order, String> {
    let mut reader = Reader { reply, repairs, is_usable: false };
    let note = reader.text("note").map(|it| text::one_line(it, NOTE_RUNES)).unwrap_or_default();
    reader.is_usable = !note.is_empty();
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
    let say = reader.text("say").map(|it| text::sayable(it, SAY_RUNES)).unwrap_or_default();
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

impl<'a> Reader<'a> {
    /// The value under this key, or else under the same letters in another style, such as `aimAt`.
    fn field(&self, key: &str) -> Option<&'a Value> {
        fn letters(key: &str) -> impl Iterator<Item = u8> {
            key.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase())
        }
        let restyled = || self.reply.iter().find(|(it, _)| letters(it).eq(letters(key)));
        self.reply.get(key).or_else(|| restyled().map(|(_, value)| value))
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        self.field(key)?.as_str()
    }

    fn repair(&mut self, key: &str, problem: &str) {
        let given = self.field(key).map(quoted).unwrap_or_default();
        self.repairs.add(format!("{key}: {given} {problem}"));
    }

    fn mode(&mut self) -> Option<Mode> {
        let key = if self.text("stance").is_some() { "stance" } else { "intent" };
        let mode = mode_in(self.text(key)?);
        match mode {
            Some(_) => self.is_usable = true,
            None => self.repair(key, "names no stance, so the last one was kept"),
        }
        mode
    }

    /// Reads a key for which "nothing" is an answer too.
    fn choice<T>(&mut self, key: &str, what: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
        let value = self.field(key)?;
        self.is_usable = true;
        let text = match value {
            Value::String(text) => text.trim().to_owned(),
            Value::Number(number) => number.to_string(),
            _ => String::new(),
        };
        let found = find(&text);
        if found.is_none() && !NOTHING.contains(&text.to_lowercase().as_str()) {
            self.repair(key, &format!("names no single {what}, so it was ignored"));
        }
        found
    }

    fn target(&mut self) -> Option<BallId> {
        self.choice("target_ball", "ball", ball_in)
    }

    fn aim(&mut self) -> (Option<Side>, Option<Bearing>) {
        let find = |text: &str| {
            let bearing = Bearing::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(text));
            Some((colour_in(text), bearing)).filter(|found| *found != (None, None))
        };
        self.choice("aim_at", "rival", find).unwrap_or_default()
    }

    /// Each game reads numbers as its original does. This one takes flags and percentages too.
    fn number(&mut self, key: &str) -> Option<f64> {
        let number = match self.field(key)? {
            Value::Null => return None,
            Value::Bool(flag) => Some(f64::from(*flag)),
            Value::Number(it) => it.as_f64().filter(|v| !it.is_f64() || v.abs() <= LARGEST_NUMBER),
            Value::String(text) => text.trim().trim_matches(['%', '+']).parse().ok(),
            Value::Array(_) | Value::Object(_) => None,
        };
        let number = number.filter(|it: &f64| !it.is_nan());
        match number {
            Some(_) => self.is_usable = true,
            None => self.repair(key, "is not a number, so it was ignored"),
        }
        number
    }

    /// Clamps a key's number, after reading one that is too large as a percentage of `high`.
    fn share(&mut self, key: &str, low: f64, high: f64) -> Option<f64> {
        let given = self.number(key)?;
        let value = if given.abs() > high { given / PERCENT * high } else { given };
        Some(self.clamped(key, given, value.clamp(low, high)))
    }

    fn clamped(&mut self, key: &str, given: f64, taken: f64) -> f64 {
        if given != taken {
            self.repair(key, &format!("is out of range, and was read as {taken:.2}"));
        }
        taken
    }

    fn post(&mut self) -> Option<i32> {
        let post = self.share("post", -in_cu(TRAVEL), in_cu(TRAVEL))?;
        Some((post * f64::from(CU)).round() as i32)
    }

    fn lead_ticks(&mut self) -> Option<u8> {
        let given = self.number("lead_ticks")?;
        Some(self.clamped("lead_ticks", given, given.clamp(0.0, LONGEST_LEAD.into())).round() as u8)
    }

    fn aggression(&mut self) -> Option<u8> {
        Some((self.share("aggression", 0.0, 1.0)? * f64::from(FULL_AGGRESSION)).round() as u8)
    }
}
