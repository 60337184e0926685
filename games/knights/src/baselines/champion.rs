//! The strongest baseline.

use super::Situation;
use crate::geometry::point;
use crate::order::{Intent, Order};

pub fn order(situation: &Situation) -> Order {
    let you = situation.view.you.id;
    let x = if you.role == crate::config::Role::Knight { 800 } else { 700 };
    Order::new(Intent::Hold, point(x, 540 + 40 * i32::from(you.rank % 2)))
}
