//! The layout of a game's features and actions, and filling it in.

use serde::Serialize;

use crate::seat::Seat;

/// The most heads that a raw action may have.
pub const MOST_RAW_HEADS: usize = 6;

/// An edition of the games' features and actions. A trained policy can play only in its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    First = 1,
    Second,
}

impl Layout {
    pub const ALL: [Layout; 2] = [Layout::First, Layout::Second];
    pub const LATEST: Layout = Layout::Second;
}

impl TryFrom<i64> for Layout {
    type Error = String;

    fn try_from(number: i64) -> Result<Layout, String> {
        let layout = Layout::ALL.into_iter().find(|&it| it as i64 == number);
        layout.ok_or_else(|| format!("layout is 1 to {}, not {number}", Layout::LATEST as u8))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Spaces {
    /// Consecutive runs of the feature vector. Every value lies in -1..=1.
    pub features: Vec<Feature>,
    /// The choices that make an order.
    pub heads: Vec<Head>,
    /// The choices that make a seat's input for one tick. Empty if the game has no raw input.
    pub raw_heads: Vec<Head>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Feature {
    pub name: &'static str,
    pub len: usize,
    pub meaning: &'static str,
}

#[derive(Clone, Debug, Serialize)]
pub struct Head {
    pub name: &'static str,
    pub choices: u32,
    pub meaning: &'static str,
}

impl Spaces {
    pub fn feature_count(&self) -> usize {
        self.features.iter().map(|feature| feature.len).sum()
    }
}

/// A buffer for these features.
pub fn zeroed(features: &[Feature]) -> Vec<f32> {
    vec![0.0; features.iter().map(|feature| feature.len).sum()]
}

/// Each seat with its equal share of a buffer.
#[inline(always)]
pub fn by_seat<'a>(
    seats: &'a [Seat],
    out: &'a mut [f32],
) -> impl Iterator<Item = (Seat, &'a mut [f32])> {
    seats.iter().copied().zip(out.chunks_exact_mut(out.len() / seats.len()))
}

/// The choice whose value is nearest to the one wanted.
pub fn nearest_choice(values: impl IntoIterator<Item: Into<i64>>, wanted: impl Into<i64>) -> u32 {
    let wanted = wanted.into();
    let distances = values.into_iter().map(|value| value.into().abs_diff(wanted));
    distances.zip(0..).min().map_or(0, |(_, choice)| choice)
}

/// Fills the start of a buffer, and moves past it.
#[inline(always)]
pub fn put<const LEN: usize>(out: &mut &mut [f32], values: [f32; LEN]) {
    out.split_off_mut(..LEN).expect("the buffer fits the layout").copy_from_slice(&values);
}

#[inline(always)]
pub fn flag(is_set: bool) -> f32 {
    u8::from(is_set).into()
}

/// Checks that an action makes one choice for each head.
pub fn check_action(heads: &[Head], action: &[u32]) -> Result<(), String> {
    if action.len() != heads.len() {
        return Err(format!("an action has {} heads, not {}", heads.len(), action.len()));
    }
    match heads.iter().zip(action).find(|(head, choice)| **choice >= head.choices) {
        Some((head, choice)) => {
            Err(format!("head {:?} takes 0 to {}, not {choice}", head.name, head.choices - 1))
        }
        None => Ok(()),
    }
}
