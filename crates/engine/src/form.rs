//! What a person's order form offers on one turn, beyond what the order's schema says.

use serde::Serialize;
use serde_json::Value;

use crate::json::{Object, object, to_value};

/// A field that is not mentioned here gets the control that its schema calls for.
///
/// A click on the board fills an `x-point` field. If the present choice does not use that field,
/// the click also picks the first choice that does. Other meanings are given as spots.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Form {
    pub choices: Vec<(&'static str, Vec<Choice>)>,
    pub ranges: Vec<(&'static str, [i64; 2])>,
    pub spots: Vec<Spot>,
    pub hidden: Vec<&'static str>,
}

/// One value that a field may take now.
#[derive(Clone, Debug, Serialize)]
pub struct Choice {
    pub value: Value,
    /// What the seat will do, for a person.
    pub sentence: String,
    /// The fields that matter only with certain choices, of which this is one. Such a field is
    /// shown only while one of those is chosen.
    pub uses: &'static [&'static str],
}

/// A part of the board, and the values that a click there puts into the form.
#[derive(Clone, Debug, Serialize)]
pub struct Spot {
    /// Left, top, width and height, in the pixels of the seat's picture.
    pub area: [i32; 4],
    pub sets: Object,
}

impl Form {
    /// Offers only these values for a field. Each must be played as it is, with no repair.
    pub fn choices(
        mut self,
        field: &'static str,
        choices: impl IntoIterator<Item = Choice>,
    ) -> Form {
        self.choices.push((field, choices.into_iter().collect()));
        self
    }

    /// Narrows a number to what can be played now.
    pub fn range(mut self, field: &'static str, least: i64, most: i64) -> Form {
        self.ranges.push((field, [least, most]));
        self
    }

    /// `sets` is a JSON object. Where spots overlap, the first counts.
    pub fn spot(mut self, area: [i32; 4], sets: Value) -> Form {
        self.spots.push(Spot { area, sets: object(sets) });
        self
    }

    /// Leaves a field that has no effect under this config off the form, and out of the order.
    pub fn hide(mut self, field: &'static str) -> Form {
        self.hidden.push(field);
        self
    }
}

impl Choice {
    pub fn new(value: impl Serialize, sentence: impl Into<String>) -> Choice {
        Choice { value: to_value(&value), sentence: sentence.into(), uses: &[] }
    }

    pub fn uses(self, uses: &'static [&'static str]) -> Choice {
        Choice { uses, ..self }
    }
}
