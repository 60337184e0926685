//! Game version 2.

use cogcade_engine::{
    BySeat, Compatibility, Options, Orders, Rules, Seat, Value, object, to_value,
};
use cogcade_testkit::{EVERYTHING, commanders};
use serde_json::json;

use super::rules::{hold, with_ball};
use super::{BULWARK, GAME, RED, adopt, episode, read, started, step};
use crate::Cabinet;
use crate::config::Settings;
use crate::geometry::{BALL_HALF, CU, FACE_DEPTH, NEAR_DEPTH, Side};
use crate::rules::{Command, FULL_CHARGE, FULL_DRIVE, Grip, Input};

fn frenzy() -> Value {
    json!({ "rom": "frenzy" })
}

#[test]
fn only_a_new_rule_raises_the_version_and_reaches_the_header() {
    let all_off = json!({
        "rom": "frenzy", "singleSave": false, "sureCatch": false, "chargeSpeedMilli": 0,
        "stealLives": false,
    });
    for (json, version) in [
        (json!({ "singleSave": false, "chargeSpeedMilli": 0 }), 1),
        (json!({ "singleSave": true }), 2),
        (json!({ "sureCatch": true }), 2),
        (json!({ "chargeSpeedMilli": 1 }), 2),
        (json!({ "stealLives": true }), 2),
        (all_off, 2),
    ] {
        let mut live = episode(json.clone(), 1, [BULWARK; 4], EVERYTHING);
        live.advance();
        let (replay, keys) = (live.replay().unwrap(), Settings::VERSION_2_KEYS);
        let header = String::from_utf8_lossy(replay);
        assert_eq!(live.state().version(), version, "{json}");
        assert_eq!(keys.map(|key| header.contains(key)), keys.map(|_| version == 2), "{json}");
        assert_eq!(GAME.verify(replay).unwrap().problem, None, "{json}");
    }
}

#[test]
fn one_touch_is_one_save() {
    for (heading, saves) in [(Side::Red, 1), (Side::Green, 0)] {
        let mut game = with_ball(json!({ "singleSave": true }), 0, NEAR_DEPTH, heading);
        hold(&mut game, Grip::Idle, 10);
        assert_eq!(game.board.defenders[Side::Red].saves, saves);
    }
}

#[test]
fn the_catch_stance_catches_and_throws_a_charged_ball_at_its_victim() {
    for (charge, speed) in [(0, 13_000), (4, 33_000), (5, 38_000), (6, 38_000)] {
        let mut game = with_ball(frenzy(), 0, 30 * CU, Side::Red);
        game.board.defenders[Side::Red].charge = charge;
        let (order, _) = read(&game, RED, json!({ "stance": "catch", "aim_at": "BLUE" }));
        adopt(&mut game, BySeat([Some(order), None, None, None]));
        (0..32).for_each(|_| step(&mut game));

        let (red, ball) = (game.board.defenders[Side::Red], game.board.balls[0]);
        assert_eq!((red.catches, red.saves, red.charge), (1, 1, 0));
        assert_eq!((ball.speed, ball.is_fireball), (speed, charge + 1 >= FULL_CHARGE));
        assert_eq!(to_value(&game.view(RED))["balls"][0]["bound_for"], "BLUE");
    }
}

#[test]
fn a_bar_that_holds_a_ball_cannot_move() {
    let mut game = with_ball(frenzy(), 0, FACE_DEPTH + 1, Side::Red);
    hold(&mut game, Grip::Catch, 1);
    let push = Input(BySeat([Command { near: FULL_DRIVE, ..Command::NEUTRAL }.byte(); 4]));
    (0..5).for_each(|_| game.step(&push, &mut Default::default()));
    assert_eq!(game.board.defenders.0.map(|it| it.near.along), [0, 8 * CU, 8 * CU, 8 * CU]);
}

/// A ball of BLUE's, who has so many lives, has just gone into RED's mouth.
fn scored_on_red(lives: BySeat<u32>, is_fireball: bool) -> Cabinet {
    let mut game = with_ball(frenzy(), 0, BALL_HALF, Side::Red);
    for (seat, &side) in game.seating.iter() {
        game.board.defenders[side].lives = lives[seat];
    }
    let ball = &mut game.board.balls[0];
    (ball.last_touch, ball.is_fireball) = (Some(Side::Blue), is_fireball);
    hold(&mut game, Grip::Idle, 3);
    game
}

#[test]
fn a_fireball_wins_back_only_a_lost_life_of_a_cabinet_that_is_in() {
    for (before, is_fireball, after) in [(5, true, 6), (5, false, 5), (8, true, 8), (0, true, 0)] {
        let board = scored_on_red(BySeat([8, before, 8, 8]), is_fireball).board;
        assert_eq!([Side::Red, Side::Blue].map(|it| board.defenders[it].lives), [7, after]);
        assert_eq!(board.concedes(Side::Blue), 8 - before);
    }
}

#[test]
fn a_model_is_told_its_note_who_is_out_and_the_gaps() {
    let (mut game, green) = (scored_on_red(BySeat([1, 8, 8, 8]), false), Seat::ALL[2]);
    let (order, _) = read(&game, green, json!({ "note": "BLUE next" }));
    adopt(&mut game, BySeat([None, None, Some(order), None]));
    let view = to_value(&game.prompt_view(green));
    assert_eq!(view["your_last_note"], "BLUE next");
    assert_eq!(view["eliminated"], json!([{ "alias": "RED", "tick": 1, "by": "BLUE" }]));
    assert!(view["balls"][0].get("arrive_in_ticks_for_you").is_some());

    let walled = to_value(&started(json!({ "singleSave": true })).prompt_view(RED));
    assert_eq!(walled["rivals"][0]["brick_cols"], to_value(&[true; 9]));
    let briefings = [game.briefing(green), started(json!({})).briefing(RED)];
    for phrase in ["fireball", "up to 3.8", "for 12 ticks", "your_last_note", "bound_for"] {
        assert_eq!(briefings.each_ref().map(|it| it.contains(phrase)), [true, false], "{phrase}");
    }
}

/// Stored replays depend on these, so a rule that changes them needs a new game version.
#[test]
fn frenzy_plays_its_pinned_episodes() {
    let setup = GAME.configure(&object(frenzy())).unwrap();
    let (mut steals, mut hashes) = (0, Vec::new());
    for seed in [0, 1, 679_961, (1 << 53) - 1] {
        let options = Options { broadcast: true, ..Options::default() };
        let mut live = setup.start(seed, &commanders(), options);
        for turn in 0.. {
            live.advance();
            if live.state().is_finished() {
                break;
            }
            for seat in Seat::ALL.into_iter().filter(|&it| live.owes(it)).collect::<Vec<_>>() {
                let stances = ["guard", "aim", "chase", "camp", "guard", "aim", "guard", "catch"];
                let stance = stances[(turn + 2 * seat.index()) % stances.len()];
                let order = json!({ "stance": stance, "aim_at": "plus_along", "lead_ticks": 2 });
                live.submit(seat, &order.to_string(), 0).unwrap();
            }
        }
        steals += live.take_events().iter().filter(|it| it.kind == "steal").count();
        hashes.push(format!("{:016x}", live.state().hash()));
    }
    assert!(steals > 0);
    assert_eq!(
        hashes,
        ["9d7f8a3d8991c74a", "1dc41793a306ecd6", "23545a21b1b09a72", "35a87d0621bcf639"]
    );
}
