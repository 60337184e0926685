//! Writing commands for a person to paste.

/// Text as one word of a shell. Single quotes keep JSON readable, where escapes would not.
pub(crate) fn shell_word(text: &str) -> String {
    let is_plain = |rune: char| rune.is_ascii_alphanumeric() || "_-./".contains(rune);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
