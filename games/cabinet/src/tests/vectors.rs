//! Agreement with data from the original game.

use std::path::PathBuf;

use cogcade_engine::{
    BySeat, Events, Options, Orders, Records, Rules, Seat, Value, object, reply, to_value,
};
use serde_json::json;

use super::tape::{self, Entry};
use super::{BULWARK, GAME, ROMS, adopt, config, episode, parse, started};
use crate::geometry::Side;
use crate::order::{Order, Stance};
use crate::rules::{BallState, Rng, draw_seating};
use crate::{Cabinet, INFO};

fn folder() -> PathBuf {
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/vectors/cabinet").into()
}

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(folder().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn text(name: &str) -> String {
    String::from_utf8(bytes(name)).unwrap()
}

fn lines(name: &str) -> Vec<Value> {
    text(name).lines().map(parse).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn seat(value: &Value) -> Seat {
    value.as_u64().unwrap().try_into().unwrap()
}

/// Each name that has a file with this ending, and the replay of that name.
fn replays(ending: &str) -> Vec<(String, Vec<u8>)> {
    let files =
        folder().read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let names = files.filter_map(|file| Some(file.strip_suffix(ending)?.to_owned()));
    let found: Vec<_> =
        names.map(|name| (name.clone(), bytes(&format!("{name}.replay")))).collect();
    assert!(!found.is_empty());
    found
}

#[test]
#[ignore = "needs ../shared"]
fn every_replay_verifies_with_equal_results() {
    for (name, replay) in replays(".replay") {
        let verdict = GAME.verify(&replay).unwrap();
        assert_eq!(verdict.problem, None, "{name}");
        assert_eq!(verdict.results + "\n", text(&format!("{name}.results.json")), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_changed_hash_or_input_is_reported_at_its_tick() {
    let replay = bytes("warlords-bulwark.replay");
    let entries = tape::read(&replay).entries;
    let from_hash = entries.iter().skip_while(|it| !matches!(it.0, Entry::Hash { tick: 1000 }));
    let from_input = from_hash.clone().skip_while(|it| !matches!(it.0, Entry::Input { .. }));
    for changed in [from_hash.collect::<Vec<_>>(), from_input.collect()] {
        let tick = changed.iter().find_map(|it| match it.0 {
            Entry::Hash { tick } => Some(tick),
            _ => None,
        });
        let mut damaged = replay.clone();
        damaged[changed[0].1] ^= 1;
        assert_eq!(GAME.verify(&damaged).unwrap().mismatch, tick);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_autopilot_and_baselines_give_the_recorded_bytes_and_stances() {
    let (mut bytes_checked, mut stances_checked) = (0, 0);
    for (name, replay) in replays(".replay") {
        let tape = tape::read(&replay);
        let mut game = Cabinet::new(&config(tape.config.clone()).unwrap());
        let mut controls = BySeat([INFO.neutral_control; 4]);
        let mut baselines = BySeat([BULWARK; 4]);
        for it in tape.records("register") {
            baselines[seat(&it["seat"])] = INFO.baseline(it["baseline"].as_str().unwrap()).unwrap();
        }
        // The last step of a stopped game is not one that its autopilot took.
        let last_hash = tape.entries.iter().rposition(|it| matches!(it.0, Entry::Hash { .. }));
        for (entry, _) in &tape.entries[..last_hash.unwrap()] {
            let place = format!("{name}, tick {}", game.tick());
            match entry {
                Entry::Join { seat, name, .. } => game.join(*seat, name).unwrap(),
                Entry::Input { seat, byte } => controls[*seat] = *byte,
                Entry::Chat(record) if record["k"] == "stance" => {
                    let order = game.recorded_order(record.as_object().unwrap()).unwrap();
                    let speaker = seat(&record["seat"]);
                    if record["source"] != "llm" {
                        let baseline = if record["source"] == "scripted" {
                            baselines[speaker]
                        } else {
                            BULWARK
                        };
                        assert_eq!(
                            game.baseline(baseline, speaker).stance,
                            order.stance,
                            "{place}"
                        );
                        stances_checked += 1;
                    }
                    adopt(&mut game, BySeat::from_fn(|it| (it == speaker).then(|| order.clone())));
                }
                Entry::Chat(_) => {}
                Entry::Hash { .. } => {
                    for (seat, byte) in game.pilot().iter() {
                        if game.stance(game.seating[seat]).is_some() {
                            assert_eq!(*byte, controls[seat], "{place}, seat {seat}");
                            bytes_checked += 1;
                        }
                    }
                    game.step(controls, &mut Events::default());
                }
            }
        }
    }
    assert!(bytes_checked > 80_000 && stances_checked > 400, "{bytes_checked}, {stances_checked}");
}

#[test]
#[ignore = "needs ../shared"]
fn headers_are_written_as_the_original_writes_them() {
    for (name, replay) in replays(".replay") {
        let mut original = tape::read(&replay).config;
        let header = crate::records::header(&config(original.clone()).unwrap());
        original["tokens"] = json!(["", "", "", ""]);
        assert_eq!(header, original.to_string(), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_live_game_writes_the_original_records() {
    let original = tape::read(&bytes("warlords-bulwark.replay"));
    let (json, options) = (original.config.clone(), Options { replay: true, ..Options::default() });
    let mut live = episode(json, original.config["seed"].as_i64().unwrap(), [BULWARK; 4], options);
    live.advance();
    let ours = tape::read(live.replay().unwrap());
    for kind in ["register", "stance"] {
        let without_say =
            |record: &Value| record.to_string().split("\"say\"").next().unwrap().to_owned();
        let [ours, theirs] =
            [&ours, &original].map(|it| it.records(kind).map(without_say).collect::<Vec<_>>());
        assert_eq!(ours, theirs);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn events_match() {
    for (name, replay) in replays(".events.jsonl") {
        let ours = GAME.open(&replay).unwrap().events_file();
        let theirs = text(&format!("{name}.events.jsonl"));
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
    for mut case in lines("views.jsonl") {
        let replay = bytes(&format!("{}.replay", case["replay"].as_str().unwrap()));
        let mut playback = GAME.open(&replay).unwrap();
        playback.seek(case["tick"].as_u64().unwrap() as u32);
        round_scores(&mut case["view"]);
        assert_eq!(playback.state().view(seat(&case["seat"])), case["view"].to_string());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn replies_are_read_alike() {
    for case in lines("orders.jsonl").iter().filter(|case| case["may_differ"] == false) {
        let live = list(&case["live"]);
        let mut game =
            started(json!({ "ballCount": live.len(), "catchEnabled": case["catch_enabled"] }));
        game.seating = BySeat(Side::ALL);
        for (defender, _) in
            game.board.defenders.0.iter_mut().zip(list(&case["out"])).filter(|it| *it.1 == true)
        {
            defender.lives = 0;
        }
        for (ball, _) in game.board.balls.iter_mut().zip(live).filter(|it| *it.1 == true) {
            ball.state = BallState::Live;
        }
        if let Some(post) = case["previous"]["post_uu"].as_i64() {
            let mode = serde_json::from_value(case["previous"]["stance"].clone()).unwrap();
            let previous = Stance { mode, post: post as i32, ..Stance::DEFAULT };
            adopt(&mut game, BySeat::from_fn(|_| Some(previous.into())));
        }
        let found = reply::find_object(case["reply"].as_str().unwrap());
        let order =
            found.and_then(|it| game.read_order(seat(&case["cabinet"]), &it, &mut Vec::new()));
        let read = order.ok().map(|Order { stance, note, say, .. }| {
            json!({
                "stance": stance.mode, "target_ball": stance.target_name(),
                "aim_at": stance.aim_name(), "post_uu": stance.post, "lead_ticks": stance.lead_ticks,
                "aggression_255": stance.aggression, "note": note, "say": say,
            })
        });
        assert_eq!(to_value(&read), case["expect"], "{}", case["reply"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_generator_and_seating_match() {
    for case in list(&parse(&text("rng.json"))) {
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
    let golden = parse(&text("golden.json"));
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
    for run in list(&parse(&text("baselines.json"))["runs"]) {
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
