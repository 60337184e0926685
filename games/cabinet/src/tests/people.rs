//! What people are told, offered and steer.

use cogcade_engine::{BySeat, EndRule, Events, Hand, Orders, Phase, Presentation, Rules, Seat};
use serde_json::json;

use super::{RED, SPINNER, random_config, read, started, step_as};
use crate::features::LEARNING;
use crate::geometry::Side;
use crate::rules::{Defender, Input, POINT, Rng};

#[test]
fn the_ending_names_what_decided_it() {
    type Change = fn(&mut [Defender; 4]);
    let cases: [(Change, &str); 6] = [
        (|it| it[1].lives = 4, "BLUE has the most lives at full time: 4 to RED's 3. Its score"),
        (
            |it| it[2].saves = 1,
            "GREEN and RED are level on lives at full time, and GREEN wins on saves, 1 to 0.",
        ),
        (|it| it[1..].iter_mut().for_each(|it| it.bricks.remove(0, 0)), "bricks standing, 9 to 8."),
        (
            |it| it[..3].iter_mut().for_each(|it| it.lives = 0),
            "YELLOW is the last cabinet standing.",
        ),
        (|it| it.iter_mut().for_each(|it| it.lives = 0), "went out together"),
        (
            |it| it[3].score += POINT,
            "colours. YELLOW led on points, 61.00 to 60.00, before the winner's bonus of 15",
        ),
    ];
    for (change, expected) in cases {
        let mut game = started(json!({}));
        assert_eq!(game.outcome(), None);
        change(&mut game.board.defenders.0);
        game.end(EndRule::FullTime, &mut Events::default());
        let outcome = game.outcome().unwrap();
        assert!(outcome.contains(expected), "{outcome}");
    }
}

#[test]
fn all_that_the_form_offers_is_played_as_it_is() {
    let rng = &mut Rng::new(3);
    for _ in 0..20 {
        let mut game = started(random_config(rng));
        while game.phase() == Phase::Playing {
            if game.turn().is_some() && game.is_active(RED) {
                let form = game.form(RED);
                let choices = form.choices.iter().flat_map(|(field, choices)| {
                    choices.iter().map(move |it| json!({ *field: it.value }))
                });
                for reply in choices.chain(form.spots.iter().map(|it| it.sets.clone().into())) {
                    assert_eq!(read(&game, RED, reply).1, [""; 0]);
                }
            }
            step_as(&mut game, SPINNER);
        }
        for (seat, &side) in game.seating.iter() {
            assert_eq!(game.placements()[seat], game.placement(side));
            assert_eq!(game.fate(seat).is_some(), game.board.is_out(side));
        }
    }
}

#[test]
fn keys_and_the_pointer_move_every_bar_as_the_screen_shows_it() {
    let keys = Hand { held: vec!["Right".into(), "Down".into()], ..Hand::default() };
    let pointer = Hand { pointer: Some([604, 604]), ..Hand::default() };
    for mut hand in [keys, pointer] {
        let mut game = started(json!({}));
        game.seating = BySeat(Side::ALL);
        for _ in 0..8 {
            let mut input = Input::default();
            for seat in Seat::ALL {
                (LEARNING.raw.unwrap().steer)(
                    &game,
                    &mut input,
                    seat,
                    &game.hand_action(seat, &mut hand),
                );
            }
            game.step(&input, &mut Events::default());
        }
        let alongs = game.board.defenders.0.map(|it| it.near.along);
        assert_eq!(alongs, [104_000, -104_000, -104_000, 104_000]);
    }
}
