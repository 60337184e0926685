//! Agreement with data from the original game.

use crate::rules::{Input, Shouts};
use cogcade_engine::config::Origin;
use cogcade_engine::{
    BySeat, Compatibility, Decision, Decisions, Events, Orders, Phase, Rules, Source, Value,
    object, to_value,
};
use cogcade_testkit::{Record, TimedFile, Vectors, baseline, new_game, parse, seat_in};
use serde_json::json;

use super::{GAME, play, squad, start};
use crate::{INFO, Knights};

pub const VECTORS: Vectors = Vectors("knights-archers");
/// Those whose masks came from the pilot.
const PILOTED: [&str; 8] = [
    "cert-phalanx",
    "default-phalanx",
    "short-stand",
    "hard-mixed",
    "tough-phalanx",
    "default-directives",
    "default-retreat",
    "noshow-sparse",
];
const OTHERS: [&str; 4] = ["masks-random", "masks-diamonds", "masks-tuned", "irregular/deadline"];

#[test]
#[ignore = "needs ../shared"]
fn every_replay_verifies_with_equal_results() {
    for name in PILOTED.into_iter().chain(OTHERS) {
        VECTORS.assert_verifies(GAME, name);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_changed_hash_or_input_is_reported_at_its_tick() {
    let file = TimedFile::read(INFO, &VECTORS.replay("default-phalanx"));
    assert_eq!(GAME.verify(&file.with_wrong_hash(777).bytes()).unwrap().mismatch, Some(777));
    let (changed, tick) = file.with_wrong_input(500, 64);
    assert_eq!(GAME.verify(&changed.bytes()).unwrap().mismatch, Some(tick + 1));
}

#[test]
#[ignore = "needs ../shared"]
fn the_pilot_and_the_baselines_explain_the_recorded_play() {
    for name in PILOTED {
        let (file, events) = (TimedFile::read(INFO, &VECTORS.replay(name)), &mut Events::default());
        let mut game = new_game::<Knights>(file.config.into(), Origin::Replay);
        let (mut masks, mut baselines) = (BySeat::default(), BySeat([0; 4]));
        let (mut decisions, mut shouts) = (Decisions::default(), Shouts::new());
        for (tick, record) in file.records {
            match record {
                Record::Join(seat, name) => game.join(seat, &name).unwrap(),
                Record::Input(seat, mask) => masks[seat] = mask,
                Record::Chat(seat, chat) if chat.starts_with('{') => {
                    let record = parse(&chat);
                    if record["k"] == "register" {
                        baselines[seat] =
                            INFO.baseline(record["baseline"].as_str().unwrap()).unwrap();
                    } else if record["k"] == "directive" {
                        let order = game.recorded_order(record.as_object().unwrap()).unwrap();
                        if record["source"] != "llm" {
                            assert_eq!(
                                order,
                                baseline(&game, baselines[seat], seat),
                                "{name} {tick}"
                            );
                        }
                        let decision = Decision { order, source: Source::Own, latency_ms: 0 };
                        decisions.orders[seat] = Some(decision);
                    }
                }
                Record::Chat(seat, shout) => game.add_shout(&mut shouts, seat, &shout),
                Record::Hash(hash) => {
                    assert_eq!(
                        game.turn().is_some(),
                        decisions.iter().count() == 4,
                        "{name} {tick}"
                    );
                    if game.turn().is_some() {
                        game.adopt(&std::mem::take(&mut decisions), events);
                    }
                    if game.phase() == Phase::Playing {
                        let Input { buttons, shouts: piloted } = game.pilot(&BySeat::default());
                        assert_eq!(
                            (buttons.map(|it| it.held), &piloted),
                            (masks, &shouts),
                            "{name} {tick}"
                        );
                    }
                    game.step(&Input { shouts: shouts.take(), ..Input::holding(masks) }, events);
                    assert_eq!(game.hash(), hash, "{name} {tick}");
                }
                Record::Leave(_) => unreachable!(),
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn our_replay_is_the_originals_but_for_tokens_date_and_map() {
    for (name, baseline) in [("tough-phalanx", "phalanx"), ("short-stand", "stand")] {
        let mut original = TimedFile::read(INFO, &VECTORS.replay(name));
        let changes = ["maxGames", "zombieHp"].map(|key| (key, original.config[key].clone()));
        let changes = Value::from_iter(changes);
        let mut episode =
            start(changes, original.config["seed"].as_i64().unwrap(), &squad(baseline));
        episode.advance();
        let ours = TimedFile::read(INFO, episode.replay().unwrap());

        original.config["tokens"] = json!(["", "", "", ""]);
        original.config.insert("mapSpec".into(), VECTORS.json("arena.mapspec.json"));
        assert_eq!(json!(ours.config).to_string(), json!(original.config).to_string());
        ours.records.iter().zip(&original.records).for_each(|(a, b)| assert_eq!(a, b, "{name}"));
        assert_eq!(ours.records.len(), original.records.len());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn views_match() {
    for case in VECTORS.lines("views.jsonl") {
        let mut playback = GAME.open(&VECTORS.bytes(case["replay"].as_str().unwrap())).unwrap();
        playback.seek(case["tick"].as_u64().unwrap() as u32);
        assert_eq!(playback.state().view(seat_in(&case["seat"])), case["view"].to_string());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn baselines_reach_the_originals_totals_on_every_seed() {
    for case in VECTORS.json("baselines.json").as_array().unwrap() {
        let (by_seed, name) = (&case["bySeed"], |key: &str| case[key].as_str().unwrap());
        for (index, seed) in by_seed["seed"].as_array().unwrap().iter().enumerate() {
            let episode = play(name("variant"), name("policy"), seed.as_i64().unwrap());
            let mut ours = object(parse(&episode.state().results()));
            ours.insert("finalHash".into(), format!("{:016x}", episode.state().hash()).into());
            for (key, expected) in by_seed.as_object().unwrap() {
                assert_eq!(ours[key], expected[index], "{key} of {} {seed}", name("variant"));
            }
        }
    }
}

/// The traces hold no events, but show on which ticks each kind is due.
#[test]
#[ignore = "needs ../shared"]
fn events_follow_the_traces() {
    for name in ["cert-phalanx", "masks-diamonds"] {
        let mut playback = GAME.open(&VECTORS.replay(name)).unwrap();
        let mut before = json!({ "phase": 0 });
        for after in VECTORS.lines(&format!("{name}.trace.jsonl.gz")) {
            let events = playback.play(1).into_iter().map(|event| to_value(&event));
            let events: Vec<Value> = events.collect();
            let has = |kind: &str| events.iter().any(|event| event["k"] == kind);
            let changed = |key: &str| after[key] != before[key];
            assert_eq!(has("phase"), changed("phase"));
            assert_eq!(has("wavestart"), changed("phase") && after["phase"] == 1);
            assert_eq!(has("waveover"), changed("phase") && after["phase"] == 2);
            assert_eq!(has("closecall"), after["lastCloseCallTick"] == after["tick"]);
            assert_eq!(has("kill"), before["phase"] == 1 && changed("kills"));
            assert_eq!(has("swing") || has("shot"), before["phase"] == 1 && changed("shots"));
            assert!(before["phase"] == 1 || !has("lunge") && !has("spawn"));
            before = after;
        }
        assert!(playback.is_at_end());
    }
}
