//! The view as numbers from -1 to 1, and numbers as orders.

use cogcade::engine::Learning;
use cogcade::engine::spaces::{Feature, Head, Spaces, by_seat};

use crate::config::{Config, MOST_MONEY};
use crate::order::Order;
use crate::rules::{Auction, TOP_PRIZE};
use crate::view::View;

/// A learner chooses a bid from 0 to this.
const TOP_BID: u32 = 2 * TOP_PRIZE;

pub const LEARNING: Learning<Auction> = Learning {
    spaces,
    features: |game, seats, out| {
        for (seat, out) in by_seat(seats, out) {
            out.copy_from_slice(&features(&View::new(game, seat)));
        }
    },
    view_features: |view| features(view).into(),
    action_order: |action| Order::bid(action[0]),
    legalise: |game, seat, order| Order::bid(order.bid.min(game.purses[seat])),
    order_action: |_, _, order| vec![order.bid.min(TOP_BID)],
    mask: |game, seat, bids| {
        bids.iter_mut().skip(game.purses[seat] as usize + 1).for_each(|bid| *bid = false);
    },
    // These are for a game with a board, a pilot that a learner can replace, or an older layout.
    orient: None,
    raw: None,
    first_layout: None,
};

fn spaces(_: &Config) -> Spaces {
    let meaning = "the share of the lots sold, the prize and the purse";
    Spaces {
        features: vec![Feature { name: "auction", len: 3, meaning }],
        heads: vec![Head { name: "bid", choices: TOP_BID + 1, meaning: "the amount" }],
        raw_heads: Vec::new(),
    }
}

fn features(view: &View) -> [f32; 3] {
    let shares = [(view.lot, view.of), (view.prize, TOP_PRIZE), (view.purse, MOST_MONEY)];
    shares.map(|(part, whole)| part as f32 / whole.max(1) as f32)
}
