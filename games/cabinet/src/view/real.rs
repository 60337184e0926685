//! The numbers of a view.

use serde::{Deserialize, Serialize};

use crate::geometry::{ARENA, CU, in_cu};
use crate::rules::POINT;

/// A real number rounded to two decimals, held as its hundredths.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
pub struct Real(pub i32);

impl Real {
    pub const ONE: i32 = 100;

    /// As a length, held to the arena's size, since a view that is read back may hold anything.
    pub fn to_length(self) -> i32 {
        self.0.saturating_mul(CU / Real::ONE).clamp(-ARENA, ARENA)
    }

    pub(super) fn length(length: i32) -> Real {
        in_cu(length).into()
    }

    /// The same, without floats, for a length that is a whole number of hundredths.
    pub(super) fn even_length(length: i32) -> Real {
        Real(length / (CU / Real::ONE))
    }

    pub(super) fn score(score: i64) -> Real {
        const HUNDREDTH: i64 = POINT / Real::ONE as i64;
        Real(((score + HUNDREDTH / 2) / HUNDREDTH) as i32)
    }
}

impl From<f64> for Real {
    fn from(value: f64) -> Real {
        Real((f64::from(Real::ONE) * value + 0.5f64.copysign(value)) as i32)
    }
}

impl From<Real> for f64 {
    fn from(Real(hundredths): Real) -> f64 {
        f64::from(hundredths) / f64::from(Real::ONE)
    }
}
