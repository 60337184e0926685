//! The replays that are written here, and damaged ones.

use std::collections::HashSet;

use cogcade_engine::{Compatibility, Seat, object};
use cogcade_testkit::{EVERYTHING, Record, TimedFile, commanders, parse};
use serde_json::json;

use super::{BULWARK, GAME, SPINNER, episode, random_config, started};
use crate::INFO;
use crate::config::Settings;
use crate::geometry::TRAVEL;
use crate::order::LONGEST_LEAD;
use crate::rules::Rng;

/// Checks a replay against what the original's reader is known to demand, and that it gives these results.
fn assert_acceptable(replay: &[u8], results: &str) {
    let file = TimedFile::read(INFO, replay);
    let (mut names, mut last_tick) = (HashSet::new(), 0);
    for (tick, record) in &file.records {
        match record {
            Record::Join(seat, name) => {
                assert_eq!((seat.index(), last_tick), (names.len(), 0));
                assert_eq!(file.config["players"][seat.index()]["name"], *name);
                assert!(!name.is_empty() && names.insert(name));
            }
            Record::Hash(_) => assert_eq!(std::mem::replace(&mut last_tick, *tick) + 1, *tick),
            Record::Chat(_, text) => assert!(parse(text).is_object()),
            Record::Input(..) | Record::Leave(_) => {}
        }
    }
    assert_eq!(file.credentials, [0, 1, 2, 3].map(|slot| (slot, String::new())));
    assert!(file.records_of("stance").all(|it| it.to_string().chars().count() <= 600));
    assert_eq!(file.records_of("result").next().unwrap()["results"].to_string(), results);
    let verdict = GAME.verify(replay).unwrap();
    assert_eq!((verdict.problem, verdict.results.as_str()), (None, results));
}

#[test]
fn any_config_and_roster_gives_a_replay_within_the_originals_stated_limits() {
    let rng = &mut Rng::new(7);
    let rosters = [json!([]), json!([{ "name": "a" }, { "name": "a" }, { "name": "" }])];
    for (seed, players) in (-10..10).zip(rosters.iter().cycle()) {
        let mut json = random_config(rng);
        json.as_object_mut().unwrap().retain(|key, _| !Settings::VERSION_2_KEYS.contains(&&**key));
        (json["players"], json["closedRoster"]) = (players.clone(), true.into());
        json["num_agents"] = (1 + rng.draw(4)).into();
        let mut live = episode(json, seed, [BULWARK, SPINNER, BULWARK, SPINNER], EVERYTHING);
        live.advance();
        assert_acceptable(live.replay().unwrap(), &live.state().results());
    }
}

#[test]
fn an_episode_stopped_at_any_tick_verifies() {
    let json = json!({ "maxTicks": 4, "turnTicks": 2, "startWaitTicks": 2, "gameOverTicks": 3 });
    for (ticks, is_deadline) in (0..10).flat_map(|ticks| [(ticks, true), (ticks, false)]) {
        let mut live = episode(json.clone(), 1, [BULWARK; 4], EVERYTHING);
        (0..ticks).for_each(|_| live.step());
        if is_deadline {
            live.stop_for_deadline()
        } else {
            live.stop_for_fault("a test")
        }
        assert_acceptable(live.replay().unwrap(), &live.state().results());
    }
}

#[test]
fn a_note_full_of_escapes_is_cut_to_fit_its_record() {
    let setup = GAME.configure(&object(json!({ "maxTicks": 120 }))).unwrap();
    let mut live = setup.start(1, &commanders(), EVERYTHING);
    live.advance();
    let reply = json!({ "note": "\u{1}".repeat(200), "say": "\"".repeat(60) });
    live.submit(Seat::ALL[0], &reply.to_string(), 0).unwrap();
    live.step();
    live.advance();
    assert_acceptable(live.replay().unwrap(), &live.state().results());
}

#[test]
fn a_recorded_stance_is_brought_into_range() {
    let record = object(json!({ "stance": "camp", "post": 1e8, "lead_ticks": 1e8 }));
    let stance = started(json!({})).recorded_order(&record).unwrap().stance;
    assert_eq!((stance.post, stance.lead_ticks), (TRAVEL, LONGEST_LEAD));
}

#[test]
fn a_damaged_replay_is_refused_or_played_but_never_panics() {
    let mut live = episode(json!({ "maxTicks": 240 }), 1, [SPINNER; 4], EVERYTHING);
    live.advance();
    let (replay, rng) = (live.replay().unwrap(), &mut Rng::new(8));
    let mut refusals = 0;
    for _ in 0..600 {
        let mut damaged = replay.to_vec();
        // Digits keep JSON readable, and so reach further into the game.
        let byte = if rng.draw(2) == 0 { b'0' + rng.draw(10) as u8 } else { rng.draw(256) as u8 };
        let reach = 1 + rng.draw(replay.len());
        damaged[rng.draw(reach)] = byte;
        match GAME.open(&damaged) {
            Ok(mut playback) => {
                playback.seek(u32::MAX);
                playback.state().view(Seat::ALL[0]);
                playback.state().chrome(None);
            }
            Err(_) => refusals += 1,
        }
    }
    assert!((1..600).contains(&refusals));
}
