//! What a commander draws on the board, to see what it was thinking.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::seat::Seat;
use crate::text;

/// The key of a reply that holds them, and the `k` of their record.
pub(crate) const MARKS_KEY: &str = "marks";
const MOST_MARKS: usize = 32;
const TEXT_RUNES: usize = 48;
/// Far beyond any board.
const LARGEST_COORDINATE: f32 = 1e6;

/// A point (`at`), a line (`at` and `to`), or text, which is a caption if it has no place. Places
/// are in the coordinates of the seat's view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// `#rrggbb`. Without one, a mark has its seat's colour.
    #[serde(alias = "color", skip_serializing_if = "Option::is_none")]
    pub colour: Option<String>,
}

/// Those of one reply. They stand until the seat's next order.
pub type Marks = Option<Arc<[Mark]>>;

impl Mark {
    fn caption(text: String) -> Mark {
        Mark { text: Some(text), ..Mark::default() }
    }

    fn read(json: &Value) -> Option<Mark> {
        let mark = Mark::deserialize(json).ok().filter(|_| json.is_object())?;
        let is_hex =
            |digits: &str| digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
        let is_sound = (mark.at.is_some() || (mark.text.is_some() && mark.to.is_none()))
            && mark.at.iter().chain(&mark.to).flatten().all(|it| it.abs() <= LARGEST_COORDINATE)
            && mark.colour.as_ref().is_none_or(|it| it.strip_prefix('#').is_some_and(is_hex));
        let text = mark.text.as_ref().map(|it| text::printable(&text::one_line(it, TEXT_RUNES)));
        is_sound.then_some(Mark { text, ..mark })
    }

    pub(crate) fn moved(&self, place: impl Fn([f32; 2]) -> [f32; 2]) -> Mark {
        Mark { at: self.at.map(&place), to: self.to.map(&place), ..self.clone() }
    }
}

/// Marks never spoil an order, so what is wrong with them is said in a caption, where their author
/// will look for them.
pub(crate) fn read(json: &Value) -> Marks {
    let list = match json {
        Value::Null => &[][..],
        Value::Array(list) => list,
        lone => std::slice::from_ref(lone),
    };
    let mut marks: Vec<_> =
        list.iter().take(MOST_MARKS).enumerate().map(read_or_complain).collect();
    if list.len() > MOST_MARKS {
        marks[MOST_MARKS - 1] =
            Mark::caption(format!("{} marks are over the limit of {MOST_MARKS}", list.len()));
    }
    (!marks.is_empty()).then(|| marks.into())
}

fn read_or_complain((index, json): (usize, &Value)) -> Mark {
    let complain = || Mark::caption(format!("mark {} is not {{at, to, text, colour}}", index + 1));
    Mark::read(json).unwrap_or_else(complain)
}

/// A seat's marks in a replay.
#[derive(Serialize, Deserialize)]
pub(crate) struct MarksRecord<'a, List> {
    pub k: &'a str,
    pub seat: Seat,
    pub marks: List,
}
