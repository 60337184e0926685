//! The layout of a game's features and actions, and filling it in.

use serde::Serialize;

/// The most heads that a raw action may have.
pub const MOST_RAW_HEADS: usize = 6;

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
