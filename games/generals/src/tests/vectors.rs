//! Agreement with data from the original game.

use super::plan_input;
use cogcade_engine::seat::seat_or_none;
use cogcade_engine::{Events, Options, Rules, Seat, Value, object};
use cogcade_testkit::{EVERYTHING, Vectors, parse, seat_in};
use serde_json::json;

use super::{GAME, HASH_RECORD, PLAN_RECORD, new_game, payloads, play, variant};
use crate::board::Kind;
use crate::pilot::Move;
use crate::rules::{Sight, World};
use crate::view;

pub const VECTORS: Vectors = Vectors("generals");
const SCRIPTED: [(&str, &str); 6] = [
    ("ties", "sscc"),
    ("ffa-sprawl", "ssss"),
    ("certification", "scsc"),
    ("ffa-conquest", "sscc"),
    ("blitz-mixed", "cscs"),
    ("citadels-crown", "cccs"),
];
const OTHERS: [&str; 11] = [
    "ffa-random",
    "blitz-random-conquest",
    "citadels-random",
    "rocky",
    "walled-target",
    "stale-memory",
    "tiny",
    "huge",
    "every-turn",
    "short-missions",
    "fallbacks-wall-clock",
];

fn header(replay: &[u8]) -> Value {
    GAME.open(replay).unwrap().outline().config.clone().into()
}

#[test]
#[ignore = "needs ../shared"]
fn every_replay_verifies_with_equal_results() {
    let sound =
        SCRIPTED.map(|(name, _)| name).into_iter().chain(OTHERS).chain(["quirks/broken-utf8"]);
    let quirky = [("quirks/stale-target", Some("left-over target"))];
    for (name, quirk) in sound.map(|name| (name, None)).chain(quirky) {
        let verdict = GAME.verify(&VECTORS.replay(name)).unwrap();
        assert_eq!((verdict.problem, verdict.quirk), (None, quirk), "{name}");
        assert_eq!(
            verdict.results.as_bytes(),
            VECTORS.bytes(&format!("{name}.results.json")),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn scripted_replays_are_reproduced_byte_for_byte() {
    for (name, seats) in SCRIPTED {
        let original = VECTORS.replay(name);
        let names =
            std::array::from_fn(|seat| if &seats[seat..=seat] == "s" { "sprawl" } else { "crown" });
        let config = header(&original);
        let episode = play(&config, config["seed"].as_i64().unwrap(), names, EVERYTHING);
        assert!(episode.replay() == Some(&original), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_changed_hash_or_plan_is_reported_at_its_turn() {
    let original = VECTORS.replay("ffa-sprawl");
    for turn in [0, 57] {
        let mut changed = original.clone();
        changed[payloads(&original, HASH_RECORD)[turn].end - 1] ^= 1;
        assert_eq!(GAME.verify(&changed).unwrap().mismatch, Some(turn as u32));
    }
    let (mut changed, plan) = (original.clone(), payloads(&original, PLAN_RECORD)[8].clone());
    let text =
        String::from_utf8_lossy(&original[plan.clone()]).replace(r#"scouts":1"#, r#"scouts":2"#);
    changed[plan].copy_from_slice(text.as_bytes());
    assert_eq!(GAME.verify(&changed).unwrap().mismatch, Some(17));
}

fn traced_move(world: &World, Move { from, to, amount }: Move) -> Value {
    let side = world.board.grid.sides(from).iter().position(|&it| it == Some(to)).unwrap();
    json!({ "from": from, "dir": &"NWES"[side..=side], "amount": amount })
}

fn check_traced_seat(world: &World, seat: Seat, traced: &Value) {
    let sight: Sight = world.sight(seat);
    let layer = |mark: fn(Kind, Option<Seat>) -> String| -> String {
        let marks = sight.grid().cells().map(|cell| sight.sighting(cell));
        marks.map(|seen| seen.map_or("?".into(), |seen| mark(seen.kind, seen.owner))).collect()
    };
    assert_eq!(traced["seenKind"], layer(|kind, _| (kind as u8).to_string()));
    assert_eq!(
        traced["seenOwner"],
        layer(|_, owner| owner.map_or(".".into(), |it| it.to_string()))
    );
    let mission = world.missions[seat].map(|it| {
        let errand = format!("{:?}", it.errand).to_lowercase();
        json!({ "type": errand, "at": it.at, "goal": it.goal, "left": it.steps_left })
    });
    assert_eq!(traced["mission"], json!(mission), "turn {}", world.turn);
}

#[test]
#[ignore = "needs ../shared"]
fn moves_missions_and_memory_follow_the_traces() {
    for name in ["ffa-sprawl", "ffa-random", "blitz-random-conquest"] {
        let (replay, events) = (VECTORS.replay(name), &mut Events::default());
        let plans = payloads(&replay, PLAN_RECORD)
            .into_iter()
            .map(|it| str::from_utf8(&replay[it]).unwrap());
        let mut plans = plans.peekable();
        let mut game = new_game(header(&replay));
        for line in VECTORS.lines(&format!("{name}.trace.jsonl.gz")) {
            if line["turn"] != 0 {
                let due = || plans.next_if(|plan| parse(plan)["turn"] == game.tick());
                let input = plan_input(&game, std::iter::from_fn(due));
                game.step(&input, events);
                let moves =
                    game.world.realms.map(|it| it.last_move.map(|it| traced_move(&game.world, it)));
                assert_eq!(line["moves"], json!(moves), "{name} turn {}", game.tick());
            }
            let tiles = game.world.board.tiles().iter();
            assert_eq!(
                line["owner"],
                tiles.clone().map(|it| seat_or_none(it.owner)).collect::<Value>()
            );
            assert_eq!(line["army"], tiles.map(|it| it.army).collect::<Value>());
            assert_eq!(line["hash"], game.hash());
            for seat in Seat::ALL {
                check_traced_seat(&game.world, seat, &line["seats"][seat.index()]);
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn boards_match() {
    for case in VECTORS.lines("boards.jsonl") {
        let board = new_game(case.clone()).world.board;
        let rows = board.tiles().chunks(board.grid.width);
        let rows =
            rows.map(|row| row.iter().map(|tile| view::symbol(tile.kind)).collect::<String>());
        assert_eq!(rows.collect::<Value>(), case["rows"], "{case}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn views_and_the_original_baselines_match() {
    for case in VECTORS.lines("views.jsonl") {
        let mut playback = GAME.open(&VECTORS.bytes(case["replay"].as_str().unwrap())).unwrap();
        playback.seek(case["turn"].as_u64().unwrap() as u32);
        let (state, seat) = (playback.state(), seat_in(&case["seat"]));
        let mut view = object(parse(&state.view(seat)));
        view["board"].as_object_mut().unwrap().shift_remove("legend");
        view.shift_remove("smaller_armies");
        let told = view.shift_remove("how_it_went").unwrap();
        assert_eq!(Value::from(view).to_string(), case["view"].to_string());
        for (key, change) in object(case["since"].clone()) {
            let words = format!("{key} {:+}", change.as_i64().unwrap());
            assert!(told.as_str().unwrap().contains(&words), "{told} lacks {words}");
        }
        assert_eq!(GAME.baseline_order(0, &parse(&state.view(seat))).unwrap(), case["sprawl"]);
        assert_eq!(GAME.baseline_order(1, &parse(&state.view(seat))).unwrap(), case["crown"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn events_match_but_for_phases_and_chart_keys() {
    for name in ["ffa-random", "fallbacks-wall-clock"] {
        let file = GAME.open(&VECTORS.replay(name)).unwrap().events_file();
        let rows = file.lines().map(|line| object(parse(line)));
        let mut rows: Vec<_> = rows.filter(|row| row["type"] != "phase").collect();
        let mut original: Vec<_> =
            VECTORS.lines(&format!("{name}.events.jsonl")).into_iter().map(object).collect();
        assert_eq!(rows.pop().unwrap()["ticks"], original.pop().unwrap()["ticks"]);
        assert_eq!(rows.len(), original.len());
        for (mut row, original) in rows.into_iter().zip(original) {
            assert_eq!(row.shift_remove("tick").as_ref(), original.get("t"));
            assert_eq!(row.shift_remove("kind").as_ref(), original.get("type"));
            assert_eq!(json!(row).to_string(), json!(original).to_string());
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn baseline_totals_are_exact() {
    for case in VECTORS.json("baselines.json").as_array().unwrap() {
        let config = variant(case["variant"].as_str().unwrap());
        let names = std::array::from_fn(|seat| case["seats"][seat].as_str().unwrap());
        let (mut turns, mut hashes) = (0, 0);
        for seed in 1..=300 {
            let episode = play(&config, seed, names, Options::default());
            turns += episode.state().tick();
            hashes ^= episode.state().hash();
        }
        assert_eq!((&json!(turns), &json!(hashes)), (&case["totalTurns"], &case["finalHashXor"]));
    }
}
