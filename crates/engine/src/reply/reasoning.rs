//! The tags with which models mark their reasoning.

/// The characters that begin a tag, each with the one that ends it.
pub const BRACKETS: [(char, char); 3] = [('<', '>'), ('[', ']'), ('◁', '▷')];
const LONGEST_TAG_BYTES: usize = 64;
/// Models close a block with any of these, whichever opened it.
const THINKING: [&str; 5] = ["think", "thinking", "thought", "thoughts", "thought_process"];
const OTHER_BLOCKS: [&str; 10] = [
    "reasoning",
    "reason",
    "reflection",
    "analysis",
    "planning",
    "deliberation",
    "scratchpad",
    "scratch_pad",
    "inner_monologue",
    "internal_monologue",
];
const ANSWERS: [&str; 5] = ["answer", "final", "final_answer", "output", "response"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    Opens(&'static str),
    Closes(&'static str),
    Answer,
}

/// The tag that begins at this offset, and the offset of its end.
pub fn tag_at(text: &str, at: usize) -> Option<(Tag, usize)> {
    let (before, rest) = text.split_at(at);
    let &(open, close) = BRACKETS.iter().find(|(open, _)| rest.starts_with(*open))?;
    let is_inline_code = before.ends_with('`') && !before.ends_with("``");
    let mut runes = rest.char_indices().take_while(|&(offset, _)| offset < LONGEST_TAG_BYTES);
    let (length, _) = runes.find(|&(_, rune)| rune == close).filter(|_| !is_inline_code)?;
    let (inside, end) = (&rest[open.len_utf8()..length], at + length + close.len_utf8());
    let tag = named(&inside.to_ascii_lowercase(), &text[end..])?;
    // In square brackets, the other names are headings that nothing closes.
    let is_heading = open == '[' && matches!(tag, Tag::Opens(name) if name != THINKING[0]);
    (!is_heading).then_some((tag, end))
}

fn named(inside: &str, after: &str) -> Option<Tag> {
    let inside = inside.trim_matches(['|', '｜', ' ']);
    if inside == "channel" {
        let is_private = after.starts_with("analysis") || after.starts_with("thought");
        return Some(if is_private { Tag::Opens(THINKING[0]) } else { Tag::Closes(THINKING[0]) });
    }
    let without = |prefixes: &[&str]| prefixes.iter().find_map(|it| inside.strip_prefix(it));
    let closed = without(&["/", "end_of_", "end_"]);
    let name = closed.or(without(&["begin_of_", "start_"])).unwrap_or(inside);
    // Attributes follow a name, and a vendor's prefix comes before it.
    let name = name.split_whitespace().next()?.rsplit(':').next()?;
    if ANSWERS.contains(&name) {
        return closed.is_none().then_some(Tag::Answer);
    }
    let other = OTHER_BLOCKS.into_iter().find(|it| *it == name);
    let block = other.or(THINKING.contains(&name).then_some(THINKING[0]))?;
    Some(if closed.is_some() { Tag::Closes(block) } else { Tag::Opens(block) })
}

/// Where the answer resumes after a block whose text starts at `from`. A block that is never closed
/// ends only where an object is marked as the answer.
pub fn end_of_block(text: &str, from: usize, block: &'static str) -> Option<usize> {
    let mut marked_answer = None;
    for (offset, _) in text[from..].match_indices(BRACKETS.map(|(open, _)| open)) {
        match tag_at(text, from + offset) {
            Some((Tag::Closes(name), end)) if name == block => return Some(end),
            Some((Tag::Answer, end)) if text[end..].trim_start().starts_with(['{', '`']) => {
                marked_answer = Some(end);
            }
            _ => {}
        }
    }
    // Reasoning that was cut off can hold a rehearsal of its answer, tags and all.
    marked_answer.filter(|_| text.trim_end().ends_with(['>', ']', '}', '`']))
}
