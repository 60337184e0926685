//! Replies, the briefing, features and the baselines' strength.

use cogcade_engine::{
    BySeat, Learning, Options, Orders, Phase, Rules, Seat, Value, object, to_value,
};
use serde_json::json;

use super::{
    BULWARK, CHAMPION, ROMS, SPINNER, adopt, episode, parse, random_action, random_config, started,
    step, step_as,
};
use crate::Cabinet;
use crate::geometry::{Direction, Side};
use crate::order::Order;
use crate::rules::Rng;

const RED: Seat = Seat::ALL[0];

/// A game in which RED is seat 0 and both balls are live.
fn under_way() -> Cabinet {
    let mut game = started(json!({}));
    game.seating = BySeat(Side::ALL);
    step(&mut game);
    game
}

fn read(game: &Cabinet, seat: Seat, reply: Value) -> (Order, Vec<String>) {
    let mut repairs = Vec::new();
    (game.read_order(seat, &object(reply), &mut repairs).unwrap(), repairs)
}

#[test]
fn names_are_found_inside_prose() {
    for (key, given, expected) in [
        ("stance", "I will aim", "aim"),
        ("stance", "Rush them!", "chase"),
        ("stance", "camp and hold", "camp"),
        ("target_ball", "the ball 2", "B2"),
        ("target_ball", "the second ball", "B2"),
        ("target_ball", "B1 or B2", "any"),
        ("aim_at", "Green's mouth", "GREEN"),
        ("aim_at", "whoever scored on blue", "BLUE"),
        ("aim_at", "minus_along", "YELLOW"),
    ] {
        let (order, _) = read(&under_way(), RED, json!({ key: given }));
        assert_eq!(to_value(&order)[key], expected, "{given}");
    }
}

#[test]
fn each_changed_value_is_one_repair() {
    let reply = json!({
        "stance": "dance", "target_ball": "B3", "aim_at": "RED", "post": 80, "lead_ticks": "soon",
        "aggression": -1,
    });
    let (_, repairs) = read(&under_way(), RED, reply.clone());
    for key in object(reply).keys() {
        assert_eq!(repairs.iter().filter(|it| it.starts_with(key)).count(), 1, "{repairs:?}");
    }
}

#[test]
fn the_briefing_follows_the_config_and_its_example_needs_no_repair() {
    let changes =
        json!({ "startingLives": 7, "goalHalfCu": 29, "turnTicks": 96, "rom": "foozpong" });
    let (plain, changed) = (under_way().briefing(RED), started(changes).briefing(RED));
    for phrase in ["lives: 7.", "8.57 for each life", "within 29 ", "Every 96 ticks", "second bar"]
    {
        assert!(changed.contains(phrase) && !plain.contains(phrase), "{phrase}");
    }
    assert!(plain.contains("- catch:") && !changed.contains("- catch:"));
    for seat in Seat::ALL {
        let (order, repairs) = read(&under_way(), seat, parse(plain.lines().last().unwrap()));
        assert!(order.stance.aim_at.is_some() && repairs.is_empty(), "{repairs:?}");
    }
}

#[test]
fn only_an_outside_seat_is_told_when_each_ball_reaches_it() {
    let (game, key) = (under_way(), "arrive_in_ticks_for_you");
    assert!(to_value(&game.view(RED))["balls"][0].get(key).is_none());
    let views = Seat::ALL.map(|seat| to_value(&game.outside_view(seat)));
    let first = views.iter().find(|it| it["you"]["alias"] == it["balls"][0]["arrive_at"]).unwrap();
    assert_eq!(first["balls"][0][key], first["balls"][0]["arrive_in_ticks"]);
}

fn features(game: &Cabinet, seat: Seat) -> Vec<f32> {
    let mut out = vec![f32::NAN; Cabinet::spaces(game.config()).feature_count()];
    game.features(seat, &mut out);
    out
}

#[test]
fn features_are_bounded_and_follow_from_the_view_and_orders_read_back() {
    let rng = &mut Rng::new(2);
    for _ in 0..40 {
        let mut game = started(random_config(rng));
        while !game.is_finished() {
            let seat = Seat::ALL[rng.draw(4)];
            let ours = features(&game, seat);
            assert!(ours.iter().all(|it| (-1.0..=1.0).contains(it)), "{ours:?}");
            if game.turn().is_some() {
                assert_eq!(Cabinet::view_features(&to_value(&game.view(seat))), Ok(ours));
                let orders = BySeat::from_fn(|seat| Some(random_action(&game, seat, rng)));
                for order in [orders[seat].clone().unwrap(), game.baseline(BULWARK, seat)] {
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
        assert_eq!(features(&turned, seat), features(&game, seat));
    }
}

#[test]
fn the_champion_gives_orders_that_need_no_repair() {
    let rng = &mut Rng::new(4);
    for _ in 0..5 {
        let mut game = started(random_config(rng));
        (0..rng.draw(300)).for_each(|_| step_as(&mut game, SPINNER));
        while game.phase() == Phase::Playing && game.turn().is_none() {
            step(&mut game);
        }
        let order = game.baseline(CHAMPION, RED);
        assert_eq!(read(&game, RED, to_value(&order)), (order, Vec::new()));
    }
}

#[test]
fn the_champion_beats_bulwarks() {
    let mut wins = 0;
    for (seed, rom) in (0..9).zip(ROMS.into_iter().cycle()) {
        let json = json!({ "rom": rom, "maxTicks": 1440 });
        let mut live =
            episode(json, seed, [CHAMPION, BULWARK, BULWARK, BULWARK], Options::default());
        live.advance();
        wins += u32::from(live.state().wins().0[0]);
    }
    assert!(wins >= 6, "{wins} wins in 9");
}
