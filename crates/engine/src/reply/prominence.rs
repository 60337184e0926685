//! How an object stands in the prose, which tells an answer from a remark made after it.

use super::scan::Piece;

const ANSWER_WORDS: [&str; 2] = ["answer", "final"];
const CHANGES_OF_MIND: [&str; 8] =
    ["actually", "wait", "correction", "sorry", "oops", "instead", "revised", "reconsider"];
/// They make a sentence one about another time or another case.
const HEDGES: [&str; 13] = [
    "if",
    "unless",
    "when",
    "once",
    "otherwise",
    "later",
    "next",
    "might",
    "may",
    "could",
    "would",
    "considered",
    "than",
];
/// They show that a model is still making up its mind.
const DOUBTS: [&str; 7] = ["but", "however", "alternatively", "option", "maybe", "hmm", "draft"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prominence {
    /// It is called the answer.
    Marked,
    /// It has its lines to itself, but for a label.
    Apart,
    /// It comes after a change of mind.
    Correction,
    InSentence,
    /// Its sentence is about what might be.
    Hedged,
}

impl Prominence {
    pub fn of(piece: &Piece) -> Prominence {
        let is_markup = |rune: char| rune.is_whitespace() || "`*".contains(rune);
        let lead_in = piece.lead_in.trim_end().trim_end_matches("```json");
        let label = lead_in.trim_end_matches(is_markup);
        let sentence = label.rsplit(['.', '!', '?', '\n']).next().unwrap_or_default();
        let is_led_up_to = label.is_empty()
            || label.ends_with([':', '>', ']'])
            || piece.lead_in[label.len()..].contains('\n');
        let sequel = piece.sequel.trim_start_matches(is_markup);
        let ends_line = matches!(sequel.trim_end(), "" | ".") || sequel.starts_with(['<', '[']);
        let rest_of_sentence = sequel.split(['.', '!', '?']).next().unwrap_or_default();
        if is_led_up_to && has_any(sentence, &ANSWER_WORDS) {
            Prominence::Marked
        } else if is_led_up_to && ends_line {
            Prominence::Apart
        } else if has_any(sentence, &HEDGES) || has_any(rest_of_sentence, &HEDGES) {
            Prominence::Hedged
        } else if has_any(piece.lead_in, &CHANGES_OF_MIND) || has_any(sentence, &ANSWER_WORDS) {
            Prominence::Correction
        } else {
            Prominence::InSentence
        }
    }

    /// True if an object like this only comments on an earlier one like that.
    pub fn comments_on(self, earlier: Prominence) -> bool {
        matches!(
            (earlier, self),
            (Prominence::Marked, Prominence::InSentence | Prominence::Hedged)
                | (Prominence::Apart, Prominence::Hedged)
        )
    }
}

/// True if prose that follows an object may be leading up to another.
pub fn casts_doubt(prose: &str) -> bool {
    has_any(prose, &CHANGES_OF_MIND) || has_any(prose, &DOUBTS)
}

fn has_any(prose: &str, words: &[&str]) -> bool {
    let mut written = prose.split(|rune: char| !rune.is_alphabetic());
    written.any(|word| words.iter().any(|it| it.eq_ignore_ascii_case(word)))
}
