//! A policy with blanks in it, such as `exec:bot --mode <calm|wild> --reserve <0..40>`.

use cogcade_engine::{Value, text};

use super::parameter::{Parameter, Span};

/// Whole numbers beyond this are not exact as floats.
const LARGEST_END: f64 = 1e15;
/// Values are written with at most 15 decimals.
const NARROWEST_RANGE: f64 = 1e-12;

pub(super) struct Template {
    /// The text around the blanks: one more piece than there are parameters.
    pieces: Vec<String>,
}

impl Template {
    pub fn parse(spec: &str) -> Result<(Template, Vec<Parameter>), String> {
        let mut parts = spec.split('<');
        let mut piece = parts.next().unwrap_or_default().to_owned();
        let (mut pieces, mut parameters) = (Vec::new(), Vec::new());
        for part in parts {
            match part.split_once('>').filter(|(inside, _)| is_blank(inside)) {
                Some((inside, after)) => {
                    parameters.push(parameter(inside)?);
                    pieces.push(std::mem::replace(&mut piece, after.to_owned()));
                }
                None => {
                    check_not_spaced_blank(part)?;
                    piece.extend(["<", part]);
                }
            }
        }
        pieces.push(piece);
        if parameters.is_empty() {
            return Err("the template has nothing to vary; write <a|b|c>, <0..48> or <0.0..1.0>, \
                        with no spaces, in place of a value"
                .into());
        }
        Ok((Template { pieces }, parameters))
    }

    pub fn fill(&self, values: &[Value]) -> String {
        let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let words = values.iter().map(word).chain([String::new()]);
        self.pieces.iter().zip(words).map(|(piece, word)| format!("{piece}{word}")).collect()
    }
}

/// A blank holds no space, so that a shell's `<` and `>` in a command stay what they are.
fn is_blank(inside: &str) -> bool {
    !inside.contains(char::is_whitespace) && (inside.contains('|') || inside.contains(".."))
}

/// `part` is what follows a `<`.
fn check_not_spaced_blank(part: &str) -> Result<(), String> {
    // A shell's redirection has a space before it.
    let closed = part.split_once('>').filter(|(inside, _)| !inside.ends_with(' '));
    let Some((inside, _)) = closed else { return Ok(()) };
    let values: Vec<_> = inside.split('|').flat_map(|it| it.split("..")).collect();
    if values.len() > 1 && values.iter().all(|it| it.split_whitespace().count() == 1) {
        return Err(format!("write <{}> with no spaces", text::cut(inside, 64)));
    }
    Ok(())
}

fn parameter(inside: &str) -> Result<Parameter, String> {
    let Some((low, high)) = inside.split_once("..").filter(|_| !inside.contains('|')) else {
        return Ok(Parameter::Choice(inside.split('|').map(Value::from).collect()));
    };
    let is_whole = [low, high].iter().all(|end| end.parse::<i64>().is_ok());
    match [low, high].map(|end| end.parse::<f64>().ok().filter(|it| it.abs() <= LARGEST_END)) {
        [Some(low), Some(high)] if low < high && is_whole => {
            Ok(Parameter::Number(Span::whole(low, high)))
        }
        [Some(low), Some(high)] if low < high && high - low < NARROWEST_RANGE => {
            Err(format!("<{}> is narrower than {NARROWEST_RANGE:e}", text::cut(inside, 64)))
        }
        [Some(low), Some(high)] if low < high => Ok(Parameter::Number(Span::fractional(low, high))),
        _ => Err(format!(
            "<{}> is not a range from a lower number to a higher one",
            text::cut(inside, 64)
        )),
    }
}
