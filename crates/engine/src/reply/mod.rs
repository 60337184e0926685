//! Reading a model's reply: finding its JSON object, and what every game does with the values.

mod lenient;

use crate::{Game, Object, Seat, Value, text};

/// The longest reply that is read, in bytes.
pub const MAX_REPLY_BYTES: usize = 256 * 1024;

/// What had to be interpreted in a reply.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Repairs {
    pub lines: Vec<String>,
    /// How many of them the game's results count.
    pub rejected_values: u32,
}

impl Repairs {
    pub fn add(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// Adds a repair that the game's results count too.
    pub fn reject(&mut self, line: impl Into<String>) {
        self.add(line);
        self.rejected_values += 1;
    }
}

/// A reply that was read as an order.
#[derive(Clone, Debug)]
pub struct Reading<Order> {
    pub order: Order,
    pub repairs: Repairs,
    /// Why a league that repairs nothing would refuse the reply, if it would.
    pub strict_refusal: Option<String>,
}

/// The order that a seat's reply means. The error says why it holds none.
pub fn read<G: Game>(game: &G, seat: Seat, reply: &str) -> Result<Reading<G::Order>, String> {
    let (object, mut repairs) = (find_object(reply)?, Repairs::default());
    let order = game.read_order(seat, &object, &mut repairs)?;
    Ok(Reading { order, strict_refusal: game.strict_refusal(seat, &object, &repairs), repairs })
}

/// True if the text begins with a finished JSON object, bare or fenced, after any closed reasoning
/// block, and starts no other. Only such a reply is safe to play when its end was cut off.
pub fn opens_with_answer(text: &str) -> bool {
    let answer = text.split_once("</think>").map_or(text, |(_, answer)| answer).trim_start();
    let answer = answer.trim_start_matches("```json").trim_start_matches("```").trim_start();
    let first = balanced_spans(answer).next().filter(|span| answer.starts_with(span));
    first.is_some_and(|it| lenient::parse_object(it).is_some() && !answer[it.len()..].contains('{'))
}

/// The first top-level `{...}` that parses, or else all from the first brace to the last. Reasoning
/// in a `<think>` block, code fences and prose are passed over.
pub fn find_object(reply: &str) -> Result<Object, String> {
    if reply.len() > MAX_REPLY_BYTES {
        return Err(format!("the reply is over {MAX_REPLY_BYTES} bytes"));
    }
    let reply = reply.replace("```json", " ").replace("```", " ");
    let opens_thinking = reply.trim_start().starts_with("<think>");
    let whole = || if opens_thinking { None } else { first_object(&reply) };
    // Some chat templates open the block themselves, so the reply has only its end.
    let found = match reply.split_once("</think>") {
        // An object that closes before the tag is a draft. One around it only quotes it.
        Some((thinking, answer)) => {
            first_object(answer).or_else(|| whole().filter(|_| first_object(thinking).is_none()))
        }
        None => whole(),
    };
    found.ok_or_else(|| "the reply holds no JSON object".into())
}

/// The start of a value, as a repair quotes it.
pub fn quoted(value: &Value) -> String {
    const QUOTED_RUNES: usize = 40;
    text::cut(&value.to_string(), QUOTED_RUNES).to_owned()
}

/// The parts of a point that is written `[x, y]` or `{"x": x, "y": y}`. A missing one is null.
pub fn coordinates(point: &Value) -> [&Value; 2] {
    if point.is_array() { [&point[0], &point[1]] } else { [&point["x"], &point["y"]] }
}

fn first_object(text: &str) -> Option<Object> {
    balanced_spans(text)
        .find_map(lenient::parse_object)
        .or_else(|| lenient::parse_object(text.get(text.find('{')?..=text.rfind('}')?)?))
}

fn balanced_spans(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut start, mut quoted, mut escaped) = (0usize, 0, false, false);
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' if quoted => escaped = true,
            b'"' => quoted = !quoted,
            _ if quoted => {}
            b'{' if depth == 0 => (depth, start) = (1, at),
            b'{' => depth += 1,
            b'}' if depth > 0 => {
                depth -= 1;
                return (depth == 0).then(|| &text[start..=at]);
            }
            _ => {}
        }
        None
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn found(reply: &str) -> Option<Value> {
        find_object(reply).ok().map(Value::Object)
    }

    #[test]
    fn prose_fences_and_thinking_are_passed_over() {
        for reply in [
            "Sure!\n```json\n{\"a\": 1}\n``` Done.",
            "use {braces} like {\"a\":1} {\"a\":2}",
            "<think>maybe {\"a\":2}, or 5\"</think>{\"a\":1}",
            "maybe {\"a\":2}</think>{\"a\":1}",
            "a 5\" gap {\"a\":1}",
        ] {
            assert_eq!(found(reply), Some(json!({"a": 1})), "{reply}");
        }
    }

    #[test]
    fn a_draft_is_no_answer_but_an_answer_may_quote_the_tag() {
        assert_eq!(found(r#"maybe {"a":2}</think>no object"#), None);
        assert_eq!(found(r#"{"a":"</think>"}"#), Some(json!({"a": "</think>"})));
    }

    #[test]
    fn sloppy_json_is_read() {
        let reply = r#"{"a":[007,.5,2.,], /* c */ "b":"\q\'\ud83d\ude00\ud83d", // d
            "c":1, "c":null,}"#;
        assert_eq!(
            found(reply),
            Some(json!({"a": [7, 0.5, 2.0], "b": "\\q'😀\u{FFFD}", "c": null}))
        );
    }

    #[test]
    fn what_is_not_json_is_refused() {
        let deep = format!("{{\"a\":{}{}}}", "[".repeat(9999), "]".repeat(9999));
        let unfinished = "<think>maybe {\"a\":2}";
        for reply in ["", "}{", "{'a':1}", "{a:1}", "{\"a\":+5}", "{\"a\":NaN}", unfinished, &deep]
        {
            assert_eq!(found(reply), None, "{reply}");
        }
    }
}
