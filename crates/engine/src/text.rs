//! Text from users and models.

/// The longest note in an order, in runes.
pub const NOTE_RUNES: usize = 160;

/// The first `runes` Unicode scalar values.
pub fn cut(text: &str, runes: usize) -> &str {
    text.char_indices().nth(runes).map_or(text, |(end, _)| &text[..end])
}

/// A note as spectators get it: line breaks as spaces, trimmed, and cut.
pub fn one_line(text: &str, runes: usize) -> String {
    cut(text.trim(), runes).replace(['\r', '\n'], " ")
}

/// What a board can show of the first `runes` that a seat says: printable ASCII, trimmed. Braces
/// are dropped too, since chat that begins with one reads as a record in a replay.
pub fn sayable(text: &str, runes: usize) -> String {
    let is_barred = |rune| !matches!(rune, ' '..='~') || matches!(rune, '{' | '}');
    cut(text, runes).replace(is_barred, "").trim().to_owned()
}

/// The record that `write` makes of a note and a say, which are shortened as the originals shorten
/// them until it is within `runes`. Only text full of escapes needs that.
pub fn fitted<'a>(
    runes: usize,
    mut note: &'a str,
    mut say: &'a str,
    mut write: impl FnMut(&'a str, &'a str) -> String,
) -> String {
    const LEAST_NOTE_CUT: usize = 8;
    const SAY_CUT: usize = 2;
    loop {
        let record = write(note, say);
        let fits = record.len() <= runes || record.chars().count() <= runes;
        if fits || (note.is_empty() && say.is_empty()) {
            return record;
        }
        let (note_runes, say_runes) = (note.chars().count(), say.chars().count());
        note = cut(note, note_runes.saturating_sub(LEAST_NOTE_CUT.max(note_runes / 2)));
        say = cut(say, say_runes.saturating_sub(SAY_CUT));
    }
}

/// Text that cannot steer a terminal. Line feeds are kept; other controls become spaces.
pub fn printable(text: &str) -> String {
    let reorders = |rune| matches!(rune, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.replace(|rune: char| (rune.is_control() && rune != '\n') || reorders(rune), " ")
}

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark, with plain line feeds.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') {
        return Err(
            "it is not UTF-8 text, nor UTF-16 with a byte-order mark; save it as UTF-8".into()
        );
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cutting_counts_runes() {
        assert_eq!(cut("é✅x", 2), "é✅");
        assert_eq!(one_line(" a\r\nb ", 9), "a  b");
    }

    #[test]
    fn a_long_record_loses_half_its_note_and_a_little_of_its_say() {
        let fit =
            |runes| fitted(runes, &"é".repeat(20), "abcde", |note, say| [note, say].concat());
        assert_eq!(fit(25), "é".repeat(20) + "abcde");
        assert_eq!(fit(24), "é".repeat(10) + "abc");
        assert_eq!(fit(12), "ééa");
        assert_eq!(fitted(1, "note", "say", |note, say| format!("[{note}{say}]")), "[]");
    }

    #[test]
    fn escapes_do_not_reach_a_terminal() {
        assert_eq!(printable("a\x1b[2J\u{9b}\nb"), "a [2J \nb");
    }

    #[test]
    fn saved_forms_decode_alike() {
        let utf16: Vec<u8> = "\u{FEFF}é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(&utf16).unwrap(), "é\n");
        assert_eq!(decode("\u{FEFF}é\r\n".as_bytes()).unwrap(), "é\n");
        assert!(decode(b"caf\xE9").is_err());
        assert!(decode(b"a\0b\0").is_err());
    }
}
