//! Agreement with data from the original game.

use crate::rules::Input;
use cogcade_engine::config::Origin;
use cogcade_engine::{BySeat, Compatibility, Events, Options, Orders, Rules, Value, object};
use cogcade_testkit::{Record, TimedFile, Vectors, list, new_game, parse, seat_in};
use serde_json::json;

use super::{BULWARK, GAME, ROMS, adopt, episode};
use crate::rules::{Rng, draw_seating};
use crate::{Cabinet, INFO};

pub const VECTORS: Vectors = Vectors("cabinet");

#[test]
#[ignore = "needs ../shared"]
fn every_replay_verifies_with_equal_results() {
    for (name, _) in VECTORS.replays(".replay") {
        VECTORS.assert_verifies(GAME, &name);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_changed_hash_or_input_is_reported_at_its_tick() {
    let file = TimedFile::read(INFO, &VECTORS.replay("warlords-bulwark"));
    assert_eq!(GAME.verify(&file.with_wrong_hash(1000).bytes()).unwrap().mismatch, Some(1000));
    let (changed, tick) = file.with_wrong_input(1000, 1);
    assert_eq!(GAME.verify(&changed.bytes()).unwrap().mismatch, Some(tick + 1));
}

#[test]
#[ignore = "needs ../shared"]
fn the_autopilot_and_baselines_give_the_recorded_bytes_and_stances() {
    let (mut bytes_checked, mut stances_checked) = (0, 0);
    for (name, replay) in VECTORS.replays(".replay") {
        let file = TimedFile::read(INFO, &replay);
        let mut game = new_game::<Cabinet>(file.config.clone().into(), Origin::Live);
        let mut controls = Input::default().0;
        let mut baselines = BySeat([BULWARK; 4]);
        for it in file.records_of("register") {
            baselines[seat_in(&it["seat"])] =
                INFO.baseline(it["baseline"].as_str().unwrap()).unwrap();
        }
        // The last step of a stopped game is not one that its autopilot took.
        let last_hash = file.records.iter().rposition(|it| matches!(it.1, Record::Hash(_)));
        for (_, entry) in &file.records[..last_hash.unwrap()] {
            let place = format!("{name}, tick {}", game.tick());
            match entry {
                Record::Join(seat, name) => game.join(*seat, name).unwrap(),
                Record::Input(seat, byte) => controls[*seat] = *byte,
                Record::Chat(_, text) if parse(text)["k"] == "stance" => {
                    let record = parse(text);
                    let order = game.recorded_order(record.as_object().unwrap()).unwrap();
                    let speaker = seat_in(&record["seat"]);
                    if record["source"] != "llm" {
                        let baseline = if record["source"] == "scripted" {
                            baselines[speaker]
                        } else {
                            BULWARK
                        };
                        assert_eq!(
                            cogcade_testkit::baseline(&game, baseline, speaker).stance,
                            order.stance,
                            "{place}"
                        );
                        stances_checked += 1;
                    }
                    adopt(&mut game, BySeat::from_fn(|it| (it == speaker).then(|| order.clone())));
                }
                Record::Chat(..) | Record::Leave(_) => {}
                Record::Hash(_) => {
                    for (seat, byte) in game.pilot(&BySeat::default()).0.iter() {
                        if game.stance(game.seating[seat]).is_some() {
                            assert_eq!(*byte, controls[seat], "{place}, seat {seat}");
                            bytes_checked += 1;
                        }
                    }
                    game.step(&Input(controls), &mut Events::default());
                }
            }
        }
    }
    assert!(bytes_checked > 80_000 && stances_checked > 400, "{bytes_checked}, {stances_checked}");
}

#[test]
#[ignore = "needs ../shared"]
fn headers_are_written_as_the_original_writes_them() {
    for (name, replay) in VECTORS.replays(".replay") {
        let mut original = Value::from(TimedFile::read(INFO, &replay).config);
        let (config, common) =
            cogcade_testkit::config::<Cabinet>(original.clone(), Origin::Live).unwrap();
        let header = Cabinet::header(&config, &common);
        original["tokens"] = json!(["", "", "", ""]);
        assert_eq!(header, original.to_string(), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_live_game_writes_the_original_records() {
    let original = TimedFile::read(INFO, &VECTORS.replay("warlords-bulwark"));
    let (json, options) =
        (original.config.clone().into(), Options { replay: true, ..Options::default() });
    let mut live = episode(json, original.config["seed"].as_i64().unwrap(), [BULWARK; 4], options);
    live.advance();
    let ours = TimedFile::read(INFO, live.replay().unwrap());
    for kind in ["register", "stance"] {
        let without_say =
            |record: Value| record.to_string().split("\"say\"").next().unwrap().to_owned();
        let [ours, theirs] =
            [&ours, &original].map(|it| it.records_of(kind).map(without_say).collect::<Vec<_>>());
        assert_eq!(ours, theirs);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn events_match() {
    for (name, replay) in VECTORS.replays(".events.jsonl") {
        let ours = GAME.open(&replay).unwrap().events_file();
        let theirs = VECTORS.text(&format!("{name}.events.jsonl"));
        assert_eq!(ours.lines().count(), theirs.lines().count(), "{name}");
        for (ours, theirs) in ours.lines().zip(theirs.lines()) {
            // The summary has two more keys here.
            assert!(
                ours == theirs || ours.starts_with(&theirs.replace('}', ",")),
                "{ours}\n{theirs}"
            );
        }
    }
}

/// The original does not round scores.
fn round_scores(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(round_scores),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, value)| match value.as_f64() {
            Some(score) if key == "score" => *value = ((score * 100.0).round() / 100.0).into(),
            _ => round_scores(value),
        }),
        _ => {}
    }
}

#[test]
#[ignore = "needs ../shared"]
fn views_match() {
    for mut case in VECTORS.lines("views.jsonl") {
        let replay = VECTORS.replay(case["replay"].as_str().unwrap());
        let mut playback = GAME.open(&replay).unwrap();
        playback.seek(case["tick"].as_u64().unwrap() as u32);
        round_scores(&mut case["view"]);
        assert_eq!(playback.state().view(seat_in(&case["seat"])), case["view"].to_string());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_generator_and_seating_match() {
    for case in list(&VECTORS.json("rng.json")) {
        let mut rng = Rng::new(case["seed"].as_i64().unwrap());
        assert_eq!(json!(draw_seating(&mut rng.clone()).map(|side| side.index())), case["perm"]);
        for output in list(&case["outputs"]) {
            assert_eq!(format!("{:016x}", rng.next_u64()), *output);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn golden_hashes_match() {
    let golden = VECTORS.json("golden.json");
    for rom in ROMS {
        let mut json = object(golden["config"].clone());
        json.insert("rom".into(), rom.into());
        let seed = json["seed"].as_i64().unwrap();
        let mut live = episode(json.into(), seed, [BULWARK; 4], Options::default());
        for hash in list(&golden["hashes"][rom]) {
            (0..golden["every"].as_u64().unwrap()).for_each(|_| live.step());
            assert_eq!(format!("{:016x}", live.state().hash()), *hash, "{rom}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn baseline_totals_match() {
    const LOBBY_AND_HOLD: f64 = 72.0;
    for run in list(&VECTORS.json("baselines.json")["runs"]) {
        let baselines =
            [0, 1, 2, 3].map(|it| INFO.baseline(run["seats"][it].as_str().unwrap()).unwrap());
        let mut totals = [0; 4];
        for seed in 1..=300 {
            let mut live =
                episode(json!({ "rom": run["rom"] }), seed, baselines, Options::default());
            live.advance();
            let results = parse(&live.state().results());
            let sum =
                |key: &str| list(&results[key]).iter().map(|it| it.as_f64().unwrap()).sum::<f64>();
            let ticks = f64::from(live.state().tick()) - LOBBY_AND_HOLD;
            let counts = [sum("scores") * 1e6, sum("saves"), sum("concedes"), ticks];
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count.round() as i64);
        }
        let [score, saves, concedes, ticks] = totals;
        let ours = json!({ "scoreMicro": score, "saves": saves, "concedes": concedes, "playTicks": ticks });
        assert_eq!(ours, run["exactTotals"], "{} {}", run["rom"], run["seats"]);
    }
}
