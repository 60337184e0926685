//! The view as numbers.

use super::GAME;
use cogcade_engine::{BySeat, Orders, Rules, Seat, to_value};
use cogcade_testkit::{baseline, features};
use serde_json::json;

use super::{BULWARK, SPINNER, adopt, random_action, random_config, read, started, step, step_as};
use crate::geometry::{Direction, Side};
use crate::rules::Rng;

#[test]
fn features_are_bounded_and_follow_from_the_view_and_orders_read_back() {
    let rng = &mut Rng::new(2);
    for _ in 0..40 {
        let mut game = started(random_config(rng));
        while game.ending().is_none() {
            let seat = Seat::ALL[rng.draw(4)];
            let ours = features(&game, &game.config, seat);
            assert!(ours.iter().all(|it| (-1.0..=1.0).contains(it)), "{ours:?}");
            if game.turn().is_some() {
                assert_eq!(GAME.view_features(&to_value(&game.view(seat))), Ok(ours));
                let orders = BySeat::from_fn(|seat| Some(random_action(&game, seat, rng)));
                for order in [orders[seat].clone().unwrap(), baseline(&game, BULWARK, seat)] {
                    assert_eq!(read(&game, seat, to_value(&order)), (order, Vec::new()));
                }
                adopt(&mut game, orders);
            }
            step(&mut game);
        }
    }
}

#[test]
fn a_quarter_turn_of_the_board_gives_the_next_side_the_same_features() {
    let mut game = started(json!({ "seed": 3, "farPaddle": true }));
    (0..900).for_each(|_| step_as(&mut game, SPINNER));
    let mut turned = game.clone();
    turned.pilot = None;
    turned.seating = game.seating.map(|side| side.next());
    turned.board.defenders.0.rotate_right(1);
    for ball in &mut turned.board.balls {
        let at = Side::Red.local(ball.at);
        ball.at = Side::Blue.world(at.along, at.depth);
        ball.direction = Direction::new(ball.direction.index() + Direction::QUARTER);
        ball.last_touch = ball.last_touch.map(Side::next);
    }
    for seat in Seat::ALL {
        assert_eq!(features(&turned, &turned.config, seat), features(&game, &game.config, seat));
    }
}
