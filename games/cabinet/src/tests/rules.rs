//! The rules' quirks.

use cogcade_engine::{BySeat, Compatibility, EndRule, Events, Orders, Rules, Seat};
use serde_json::json;

use super::started;
use crate::Cabinet;
use crate::geometry::{BALL_HALF, CU, Direction, FACE_DEPTH, NEAR_DEPTH, Side};
use crate::rules::{BallState, Command, Grip, Input};

/// A game with one ball, live at this place in RED's frame.
pub fn with_ball(mut json: serde_json::Value, along: i32, depth: i32, heading: Side) -> Cabinet {
    json["ballCount"] = 1.into();
    let mut game = started(json);
    game.seating = BySeat(Side::ALL);
    let ball = &mut game.board.balls[0];
    (ball.state, ball.at) = (BallState::Live, Side::Red.world(along, depth));
    ball.direction = Direction::fan(heading.after(2), 0);
    game
}

pub fn hold(game: &mut Cabinet, grip: Grip, ticks: u32) {
    let controls = BySeat([Command { grip, ..Command::NEUTRAL }.byte(); 4]);
    (0..ticks).for_each(|_| game.step(&Input(controls), &mut Events::default()));
}

#[test]
fn a_ball_inside_a_bar_is_saved_on_every_tick_until_it_is_clear() {
    let mut game = with_ball(json!({}), 0, NEAR_DEPTH, Side::Green);
    hold(&mut game, Grip::Idle, 10);
    assert_eq!(game.board.defenders[Side::Red].saves, 4);
}

#[test]
fn a_ball_on_the_edge_of_a_mouth_hits_the_wall() {
    for (along, lives) in [(18 * CU, 3), (18 * CU - 1, 2)] {
        let mut game = with_ball(json!({}), along, 2 * BALL_HALF, Side::Red);
        hold(&mut game, Grip::Idle, 5);
        assert_eq!(game.board.defenders[Side::Red].lives, lives);
    }
}

#[test]
fn the_last_life_takes_the_wall_with_it_and_credits_the_last_touch() {
    let mut game = with_ball(json!({ "startingLives": 1 }), 0, BALL_HALF, Side::Red);
    game.board.balls[0].last_touch = Some(Side::Blue);
    hold(&mut game, Grip::Idle, 3);
    assert!(!game.is_active(Seat::ALL[0]));
    assert_eq!(game.board.defenders[Side::Red].bricks.count(), 0);
    assert_eq!(game.scores().0, [0.0, 62.0, 60.0, 60.0]);
}

#[test]
fn holding_a_ball_too_long_is_a_fault_only_if_the_config_allows_it() {
    for (longest, rule) in [(49, None), (50, Some(EndRule::SimFault))] {
        let mut game = with_ball(json!({ "holdTicksMax": longest }), 0, FACE_DEPTH + 1, Side::Red);
        hold(&mut game, Grip::Catch, 1);
        assert_eq!(game.board.balls[0].holder(), Some(Side::Red));
        hold(&mut game, Grip::Idle, 49);
        assert_eq!(game.ending.map(|ending| ending.rule), rule);
    }
}

#[test]
fn bytes_that_name_no_command_are_neutral() {
    assert!((0..243).all(|byte| Command::from_byte(byte).byte() == byte));
    assert!((243..=255).all(|byte| Command::from_byte(byte) == Command::NEUTRAL));
}

#[test]
fn a_halt_finishes_the_game_with_a_winner() {
    for (halt, extra_ticks) in [(EndRule::WallClock, 1), (EndRule::HostError, 0)] {
        let mut game = started(json!({}));
        let tick = game.tick();
        game.halt(halt, &mut Events::default());
        assert!(game.ending().is_some());
        assert_eq!(game.tick(), tick + extra_ticks);
        assert_eq!(game.wins().values().filter(|&&won| won).count(), 1);
    }
}
