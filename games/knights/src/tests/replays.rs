//! Replays that no honest writer made.

use cogcade_engine::{Seat, Verdict};
use cogcade_testkit::{Record, TimedFile, parse};
use serde_json::json;

use super::{GAME, squad, start};
use crate::INFO;

fn short_file() -> TimedFile {
    let changes =
        json!({ "maxTicks": 400, "startWaitTicks": 0, "maxGames": 1, "zombieSpawnX": 500 });
    let mut episode = start(changes, 3, &squad("phalanx"));
    episode.advance();
    TimedFile::read(INFO, episode.replay().unwrap())
}

/// Verifies the short replay with some more records, just before those of a tick.
fn verify_with(tick: u32, records: impl IntoIterator<Item = Record>) -> Result<Verdict, String> {
    let mut file = short_file();
    let at = file.records.iter().position(|it| matches!(it, (t, Record::Hash(_)) if *t == tick));
    let at = at.unwrap() + 1;
    file.records.splice(at..at, records.into_iter().map(|record| (tick, record)));
    GAME.verify(&file.bytes())
}

#[test]
fn any_number_in_a_header_is_played_or_refused_by_name() {
    let original = short_file();
    let keys = original.config.iter().filter(|(_, value)| value.is_i64()).map(|(key, _)| key);
    for key in keys {
        for value in [i64::MIN, -1, 0, 1, 1000, 1_000_000, i32::MAX.into()] {
            let mut file = original.clone();
            file.config.shift_remove("maxGameTicks");
            file.config.insert(key.clone(), value.into());
            match GAME.verify(&file.bytes()) {
                Ok(verdict) => assert!(verdict.ticks <= 401),
                Err(why) => assert!(
                    why.contains(&key.replace("GameTicks", "Ticks")) || why.contains("PerMille"),
                    "{key}: {why}"
                ),
            }
        }
    }
}

#[test]
fn the_largest_numbers_can_be_watched_and_played_on() {
    let original = short_file();
    let tuned =
        original.config.keys().skip_while(|&key| key != "zombieHp").filter(|&key| key != "mapSpec");
    for key in tuned {
        let mut file = original.clone();
        file.config.insert(key.clone(), 1_000_000.into());
        let Ok(mut playback) = GAME.open(&file.bytes()) else { continue };
        playback.seek(200);
        let state = playback.state();
        assert!(state.chrome(None).contains_key("horde"));
        for seat in [Seat::ALL[0], Seat::ALL[3]] {
            assert!(!state.view(seat).is_empty() && !state.briefing(seat).is_empty());
            let view = parse(&state.decision_view(seat));
            assert!((0..3).all(|baseline| GAME.baseline_order(baseline, &view).is_ok()));
        }
    }
}

#[test]
fn another_game_of_the_family_is_unsupported() {
    for (key, value) in [
        ("handicaps", json!({})),
        ("floorPaint", json!(true)),
        ("teams", json!(4)),
        ("maxSpeed", json!(705)),
        ("mapSpec", json!({ "name": "arena" })),
    ] {
        let mut file = short_file();
        file.config.insert(key.into(), value);
        assert!(
            GAME.verify(&file.bytes()).unwrap_err().contains(&format!("{key} is not supported"))
        );
    }
}

#[test]
fn a_kick_or_a_fifth_join_is_an_error() {
    let seat = Seat::ALL[1];
    assert!(verify_with(9, [Record::Leave(seat)]).unwrap_err().contains("not supported"));
    assert!(
        verify_with(9, [Record::Join(seat, "late".into())])
            .unwrap_err()
            .contains("joins a lobby of 4")
    );
}

#[test]
fn shouts_that_the_rules_ignore_change_nothing() {
    let shout = |text: &str| [Record::Chat(Seat::ALL[0], text.into())];
    // The seat last shouted on tick 1.
    assert_eq!(verify_with(24, shout("early")).unwrap().mismatch, None);
    assert_eq!(verify_with(25, shout(" é\n ")).unwrap().mismatch, None);
    assert_eq!(verify_with(25, shout("{broken")).unwrap().mismatch, None);
    assert_eq!(verify_with(25, shout(&"long".repeat(9000))).unwrap().mismatch, Some(26));
}

#[test]
fn a_button_pressed_and_released_within_a_step_still_counts() {
    let (seat, mut file) = (Seat::ALL[2], short_file());
    file.records.retain(|it| matches!(it.1, Record::Join(..)));
    file.records.extend([32, 0].map(|mask| (5, Record::Input(seat, mask))));
    file.records.push((9, Record::Hash(0)));
    let results = parse(&GAME.verify(&file.bytes()).unwrap().results);
    assert_eq!(results["shots"], json!([0, 0, 1, 0]));
}
