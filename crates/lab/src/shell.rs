//! Writing commands for a person to paste.

use std::path::Path;

/// Text as one word of a shell. Single quotes keep JSON readable, where escapes would not.
pub(crate) fn shell_word(text: &str) -> String {
    let is_plain = |rune: char| rune.is_ascii_alphanumeric() || "_-./".contains(rune);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// A path as one word, which no command will take for an option.
pub(crate) fn path_word(path: impl AsRef<Path>) -> String {
    let path = path.as_ref().display().to_string();
    shell_word(&if path.starts_with('-') { format!("./{path}") } else { path })
}
