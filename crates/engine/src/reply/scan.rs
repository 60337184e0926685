//! Cutting a reply into the objects that stand outside its reasoning.

use super::lenient::{self, Parsed};
use super::reasoning::{BRACKETS, Tag, end_of_block, tag_at};

const FENCE: &str = "```";
/// How much of a broken object is kept past its fault: enough to show a key that stands there.
const GLIMPSE_RUNES: usize = 24;
const SEQUEL_RUNES: usize = 48;

/// Text that starts with a brace.
pub struct Piece<'a> {
    /// The prose since the last piece or reasoning block.
    pub lead_in: &'a str,
    pub text: &'a str,
    /// The start of what follows it on its line.
    pub sequel: &'a str,
    /// `None` if it is not JSON, however leniently read.
    pub parsed: Option<Parsed>,
    /// It breaks off at a gap for the reader to fill, as a format or an abridged quotation does.
    pub is_pattern: bool,
}

#[derive(Default)]
pub struct Scanned<'a> {
    pub reply: &'a str,
    pub pieces: Vec<Piece<'a>>,
    pub has_reasoning: bool,
    pub ends_in_reasoning: bool,
}

pub fn scan(reply: &str) -> Scanned<'_> {
    let mut scanned = Scanned { reply, ..Scanned::default() };
    let is_start = |rune| rune == '{' || BRACKETS.iter().any(|&(open, _)| open == rune);
    let (mut prose_start, mut next) = (0, 0);
    while let Some((offset, start)) = reply[next..].match_indices(is_start).next() {
        let at = next + offset;
        next = if start == "{" {
            let (piece, length) = piece(&reply[prose_start..at], &reply[at..]);
            scanned.pieces.push(piece);
            at + length
        } else if let Some((Tag::Opens(block), end)) = tag_at(reply, at) {
            let resumed = end_of_block(reply, end, block);
            (scanned.has_reasoning, scanned.ends_in_reasoning) = (true, resumed.is_none());
            resumed.unwrap_or(reply.len())
        } else if let Some((Tag::Closes(_), end)) = tag_at(reply, at) {
            // Some chat templates open the block themselves, so the reply has only its end.
            scanned.has_reasoning = true;
            scanned.pieces.clear();
            end
        } else {
            next = at + start.len();
            continue;
        };
        prose_start = next;
    }
    scanned
}

/// The piece at the start of `text`, and how many bytes to move on by.
fn piece<'a>(lead_in: &'a str, text: &'a str) -> (Piece<'a>, usize) {
    match lenient::parse_object(text) {
        Ok((parsed, end)) => {
            let (text, rest) = text.split_at(end);
            let sequel = crate::text::cut(rest, SEQUEL_RUNES).lines().next().unwrap_or_default();
            (Piece { lead_in, text, sequel, parsed: Some(parsed), is_pattern: false }, end)
        }
        Err(lenient::Fault { at, resume_at }) => {
            let glimpse = crate::text::cut(&text[at..], GLIMPSE_RUNES);
            let is_pattern = glimpse.starts_with("..") || glimpse.starts_with(['…', '<', '|']);
            let own = glimpse.split(['{', '}']).next().unwrap_or_default();
            let text = &text[..at + own.len()];
            (Piece { lead_in, text, sequel: "", parsed: None, is_pattern }, resume_at)
        }
    }
}

/// The language of the one code fence around a reply, if it has one, and the trimmed text inside.
pub fn unfenced(reply: &str) -> (&str, &str) {
    let reply = reply.trim();
    let Some(inside) = reply.strip_prefix(FENCE).and_then(|it| it.strip_suffix(FENCE)) else {
        return ("", reply);
    };
    let body = inside.trim_start_matches(|rune: char| rune.is_ascii_alphanumeric());
    (&inside[..inside.len() - body.len()], body.trim())
}
