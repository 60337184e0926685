//! JSON as the original games read it: with comments, trailing commas, loose numbers, raw control
//! characters and unknown escapes, but without single quotes or bare keys.

use serde::de::IgnoredAny;

use crate::{Object, Value};

const MAX_DEPTH: usize = 64;

pub struct Parsed {
    pub object: Object,
    pub is_valid_json: bool,
    /// The first key that some object in it has twice.
    pub repeated_key: Option<String>,
}

/// Where reading failed, and where another object could start, as offsets in the text.
pub struct Fault {
    pub at: usize,
    pub resume_at: usize,
}

/// Reads the object that starts the text, and gives its length.
pub fn parse_object(text: &str) -> Result<(Parsed, usize), Fault> {
    let mut parser = Parser { rest: text, last_string: None, repeated_key: None };
    let value = parser.value(0);
    let offset = |rest: &str| text.len() - rest.len();
    let at = offset(parser.rest);
    let Some(value) = value else {
        // A stray quote makes a string of the prose after it, up to the next object's first key.
        // Only that string is read again, which keeps the work linear.
        let stray = parser.last_string.filter(|(_, after)| offset(after.trim_start()) >= at);
        return Err(Fault { at, resume_at: stray.map_or(at, |(start, _)| offset(start)) });
    };
    let is_valid_json = serde_json::from_str::<IgnoredAny>(&text[..at]).is_ok();
    let (object, repeated_key) = (crate::object(value), parser.repeated_key);
    Ok((Parsed { object, is_valid_json, repeated_key }, at))
}

struct Parser<'a> {
    rest: &'a str,
    /// The rest of the text, from inside the latest string and from after it.
    last_string: Option<(&'a str, &'a str)>,
    repeated_key: Option<String>,
}

impl Parser<'_> {
    fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n']);
            let end = match self.rest.get(..2) {
                Some("//") => "\n",
                Some("/*") => "*/",
                _ => return,
            };
            self.rest = self.rest[2..].split_once(end).map_or("", |(_, rest)| rest);
        }
    }

    fn take(&mut self, token: &str) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.take("{") {
            let members = self.items("}", |parser| {
                let key = parser.take("\"").then(|| parser.string())??;
                Some((key, parser.take(":").then(|| parser.value(depth + 1))??))
            });
            let mut object = Object::new();
            for (key, value) in members? {
                if object.contains_key(&key) {
                    self.repeated_key.get_or_insert_with(|| key.clone());
                }
                object.insert(key, value);
            }
            return Some(Value::Object(object));
        }
        if self.take("[") {
            return self.items("]", |parser| parser.value(depth + 1)).map(Value::Array);
        }
        if self.take("\"") {
            return self.string().map(Value::String);
        }
        let words = [("true", true.into()), ("false", false.into()), ("null", Value::Null)];
        let word = words.into_iter().find(|(word, _)| self.take(word));
        word.map(|(_, value)| value).or_else(|| self.number())
    }

    fn items<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if !self.take(",") {
                return self.take(close).then_some(items);
            }
        }
        Some(items)
    }

    fn number(&mut self) -> Option<Value> {
        let rest = self.rest.trim_start_matches(|rune| "0123456789+-.eE".contains(rune));
        let number = &self.rest[..self.rest.len() - rest.len()];
        let float = number.parse::<f64>().ok().filter(|_| !number.starts_with('+'))?;
        self.rest = rest;
        if number.contains(['.', 'e', 'E']) && float.is_finite() {
            return Some(float.into());
        }
        // The originals keep a number that is too large as text.
        Some(number.parse::<i64>().map_or_else(|_| number.into(), Value::from))
    }

    /// Reads on from just after the opening quote.
    fn string(&mut self) -> Option<String> {
        let start = self.rest;
        let string = match start.find(['"', '\\']).map(|end| start.split_at(end)) {
            Some((plain, after)) if after.starts_with('"') => {
                self.rest = &after[1..];
                Some(plain.to_owned())
            }
            _ => self.escaped_string(),
        };
        self.last_string = Some((start, self.rest));
        string
    }

    fn escaped_string(&mut self) -> Option<String> {
        // UTF-16, so that a pair of escapes makes one rune and a lone one is replaced.
        let mut units = Vec::new();
        let mut runes = self.rest.chars();
        loop {
            let rune = match runes.next()? {
                '"' => break,
                '\\' => match runes.next()? {
                    'u' => {
                        let (digits, rest) = runes.as_str().split_at_checked(4)?;
                        units.push(u16::from_str_radix(digits, 16).ok()?);
                        runes = rest.chars();
                        continue;
                    }
                    'b' => '\x08',
                    'f' => '\x0C',
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    'v' => '\x0B',
                    itself @ ('"' | '\'' | '\\' | '/') => itself,
                    unknown => {
                        units.push(b'\\'.into());
                        unknown
                    }
                },
                rune => rune,
            };
            units.extend_from_slice(rune.encode_utf16(&mut [0; 2]));
        }
        self.rest = runes.as_str();
        Some(String::from_utf16_lossy(&units))
    }
}
