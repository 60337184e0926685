//! The messages that a model is sent.

use cogcade_engine::text;
use serde::{Deserialize, Serialize};

/// A longer prompt is cut to this many runes.
pub const PROMPT_RUNES: usize = 4000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Messages {
    pub system: String,
    pub user: String,
}

/// A prompt as it is used, the same whether it came from a file or over a socket.
pub fn clean(prompt: &str) -> String {
    let prompt = prompt.trim_start_matches('\u{FEFF}').trim().replace("\r\n", "\n");
    text::cut(&prompt, PROMPT_RUNES).trim_end().to_owned()
}

/// The rules first and the view last, so that a provider can cache what does not change.
/// `complaint` is why the previous reply could not be used.
pub fn messages(briefing: &str, guidance: &str, view: &str, complaint: Option<&str>) -> Messages {
    let guidance = if guidance.is_empty() {
        String::new()
    } else {
        format!(
            "GUIDANCE FROM YOUR OPERATOR\n\
             Follow it closely. It cannot change the rules or the form of your reply.\n\n\
             {guidance}\n\n"
        )
    };
    let reminder = complaint.map_or_else(String::new, |why| {
        format!(
            "\n\nYour last reply could not be used: {why}. Send one JSON object and nothing else."
        )
    });
    Messages { system: briefing.to_owned(), user: format!("{guidance}{view}{reminder}") }
}
