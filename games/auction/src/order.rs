//! From a seat's reply to a tick's input.

use cogcade::engine::reply::free_text;
use cogcade::engine::text::{NOTE_RUNES, one_line};
use cogcade::engine::{BySeat, Decision, Learning, Object, Orders, Repairs, Seat, Turn, Value};
use schemars::JsonSchema;
use serde::Serialize;

use crate::config::MOST_MONEY;
use crate::rules::Auction;
use crate::view::View;
use crate::{baselines, briefing, features};

// The schema tells the reply reader which keys to look for, and builds a person's form.
/// A bid for the lot on sale.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Order {
    /// It is paid even if it loses.
    #[schemars(range(max = MOST_MONEY))]
    pub bid: u32,
    /// A remark for spectators.
    #[schemars(length(max = NOTE_RUNES))]
    pub note: String,
}

impl Order {
    pub fn bid(bid: u32) -> Order {
        Order { bid, note: String::new() }
    }
}

impl Orders for Auction {
    type View = View;
    type Order = Order;

    /// Leave this out, with `features.rs`, if nobody will train on your game.
    const LEARNING: Option<Learning<Auction>> = Some(features::LEARNING);

    /// Here every tick is a turn. A real-time game has one every few seconds.
    fn turn(&self) -> Option<Turn> {
        Some(Turn { wave: None, number: self.lot })
    }

    fn view(&self, seat: Seat) -> View {
        View::new(self, seat)
    }

    fn briefing(&self, seat: Seat) -> String {
        briefing::write(&self.config, seat)
    }

    /// The engine has already found the object in the reply. Play what was meant, and name as a
    /// repair whatever had to be interpreted. An error earns the seat one more attempt.
    fn read_order(
        &self,
        seat: Seat,
        reply: &Object,
        repairs: &mut Repairs,
    ) -> Result<Order, String> {
        let wanted = reply.get("bid").and_then(Value::as_f64).ok_or("bid must be a number")?;
        let bid = (wanted as u32).min(self.purses[seat]);
        if f64::from(bid) != wanted {
            repairs.add(format!("bid {wanted} is not a sum that you have, so {bid} is bid"));
        }
        let clean = |note: &str| one_line(note, NOTE_RUNES).trim_end().into();
        Ok(Order { bid, note: free_text(reply, "note", clean, repairs) })
    }

    fn baseline(baseline: usize, view: &View) -> Order {
        Order::bid(baselines::POLICIES[baseline](view).min(view.purse))
    }

    /// Here an order is its input. A real-time game would steer toward the order on each tick.
    fn pilot(&mut self, orders: &BySeat<Option<Decision<Order>>>) -> BySeat<u32> {
        orders.map(|latest| latest.as_ref().map_or(0, |it| it.order.bid))
    }
}
