//! The routes and sockets, from the other end.

use std::sync::{Arc, Barrier};

use serde_json::{Value, json};

use crate::support::hosted::{Hosted, NAMES, Process, token};
use crate::support::web::Scripted;
use crate::support::{GAMES, Sandbox, run};

fn outside() -> Value {
    json!({ "type": "register", "kind": "external", "policy": "bot" })
}

fn example(decision: &Value) -> Value {
    crate::support::parsed(decision["system"].as_str().unwrap().trim_end().lines().last().unwrap())
}

#[test]
fn routes_check_credentials_before_the_upgrade() {
    let hosted = Hosted::start("generals", json!({}), &[]);
    let own = token(0);
    for query in [
        "",
        "slot=0",
        "slot=0&token=bad",
        &format!("slot=1&token={own}"),
        &format!("slot=4&token={own}"),
        &format!("slot=x&token={own}"),
    ] {
        assert_eq!(hosted.socket(&format!("/player?{query}")).err(), Some(403), "{query}");
        assert_eq!(hosted.get(&format!("/client/player?{query}")).0, 403);
    }
    for page in ["/client/global", "/client/replay", &format!("/client/player?slot=0&token={own}")]
    {
        let (status, body) = hosted.get(page);
        assert!(
            status == 200 && body.to_ascii_lowercase().starts_with(b"<!doctype html>"),
            "{page}"
        );
    }
    let seat = hosted.socket("/player?slot=0&token=secret%2Dtoken%2D0").unwrap();
    assert_eq!(hosted.seat(0).err(), Some(409));
    assert_eq!(hosted.socket("/player?slot=0&token=bad").err(), Some(403));
    drop(seat);
    assert!((0..10_000).any(|_| hosted.seat(0).is_ok()));

    for query in ["slot=0", &format!("token={own}")] {
        assert_eq!(hosted.socket(&format!("/global?{query}")).err(), Some(403));
    }
    assert_eq!(hosted.get("/reward"), (200, br#"{"reward":0.0}"#.to_vec()));
    for missing in ["/replay-data", "/client/nothing.js", "/client/..%2Fpackage.json"] {
        assert_eq!(hosted.get(missing).0, 404);
    }
}

#[test]
fn a_json_seat_is_welcomed_told_each_turn_and_given_the_results() {
    let mut hosted = Hosted::start("generals", json!({}), &[]);
    let mut seat = hosted.seat(1).unwrap();
    seat.send(json!({ "type": "register", "scripted": " CROWN " }).to_string());
    let _others = [0, 2, 3].map(|seat| hosted.player(seat, &[]));
    let messages: Vec<_> = std::iter::from_fn(|| seat.text()).collect();
    assert_eq!(
        (&messages[0]["type"], &messages[0]["alias"]),
        (&json!("welcome"), &json!("BLUE-alpha"))
    );
    assert!(
        messages[1..25]
            .iter()
            .zip(1..)
            .all(|(message, turn)| message["turn"] == turn && message["alive"] == true)
    );
    assert_eq!(messages[25..], [json!({ "done": true, "result": hosted.finish().0 })]);
}

#[test]
fn junk_inputs_and_drops_change_nothing_and_frames_hold_no_secret() {
    for (game, label) in [("cabinet", "paddle GREEN"), ("knights", "walkability map")] {
        let mut hosted = Hosted::start(game, json!({}), &[]);
        let mut noisy = hosted.seat(2).unwrap();
        for junk in
            [&[0x84, 0x2F][..], &[0x81, 0xFF], &[0x00], &[], &[0x86, 0xFF, 0xFF, 0xFF, 0xFF]]
        {
            noisy.send(junk.to_vec());
        }
        noisy.chat("hello everyone");
        noisy.send("{\"type\":");
        noisy.chat(json!({ "type": "register", "prompt": 7, "scripted": "no such baseline" }));
        hosted.seat(3).unwrap().chat(json!({ "type": "register" }));
        let mut oversized = hosted.seat(1).unwrap();
        oversized.chat(json!({ "type": "register" }));
        let _cut_off = oversized.socket.send(vec![0x85; 5 << 20].into());
        let _player = hosted.player(0, &[]);

        let mut frames = 0;
        while noisy.next().is_some() {
            frames += 1;
            noisy.send(vec![0x84, 0x0F, 0x85]);
            let is_secret = |it: &str| {
                ["Real", "Réal", "ray ", "AIM->", "48151623"]
                    .iter()
                    .any(|secret| it.contains(secret))
            };
            assert!(noisy.screen.chrome().is_none() && !noisy.screen.labels().any(is_secret));
        }
        assert!(noisy.screen.labels().any(|it| it == label), "{game}");
        let (results, _) = hosted.finish();
        assert!(frames >= results["finalTick"].as_u64().unwrap());
        assert!(!String::from_utf8_lossy(&hosted.sandbox.read("out/replay")).contains("hello"));
        assert_eq!(
            hosted.sandbox.run(&format!("play {game} --config config.json --json")).json(),
            [results]
        );
    }
}

#[test]
fn pings_are_answered_and_viewers_served_while_a_model_thinks() {
    let pause = Arc::new(Barrier::new(2));
    let model = Scripted::start({
        let pause = pause.clone();
        move |request, count| {
            if count == 1 {
                pause.wait();
                pause.wait();
            }
            request.reply(&request.example())
        }
    });
    let mut hosted = Hosted::start("generals", json!({}), &[("OPENAI_BASE_URL", &model.url)]);
    let mut seat = hosted.seat(0).unwrap();
    seat.chat(json!({ "type": "register", "prompt": "think" }));
    let _others = [1, 2, 3].map(|seat| hosted.player(seat, &[]));
    pause.wait();
    let mut viewer = hosted.socket("/replay").unwrap();
    let chrome = viewer.chrome(|_| true);
    assert_eq!((&chrome["turn"], chrome["cells"].as_array().unwrap().len()), (&json!(8), 160));
    assert_eq!(chrome["roster"][2]["name"], NAMES[2]);
    seat.ping();
    viewer.ping();
    pause.wait();
    assert_eq!(viewer.chrome(|it| it["ph"] == "gameover")["turn"], 24);
    assert_eq!(hosted.finish().0["llmTurns"][0], 3);
}

#[test]
fn a_deciding_seat_learns_nothing_hidden_from_the_side_doors() {
    for game in GAMES {
        let mut hosted = Hosted::start(game, json!({}), &[("COGCADE_SPECTATOR_TOKEN", "operator")]);
        let mut early = hosted.socket("/global").unwrap();
        assert_eq!(early.chrome(|_| true)["seats"], json!([]));
        assert_eq!(early.screen.objects().count(), 0);
        let (mut seat, mut rewards) = (hosted.seat(0).unwrap(), hosted.socket("/reward").unwrap());
        seat.chat(outside());
        let _others = [1, 2, 3].map(|seat| hosted.player(seat, &[]));
        let first = seat.decision().unwrap();
        seat.send(
            json!({ "type": "action", "id": first["id"], "action": example(&first) }).to_string(),
        );
        let mut decision = seat.decision();

        let mut trusted = hosted.socket("/global?spectator=operator").unwrap();
        let whole = trusted.chrome(|_| true);
        assert_eq!(whole["roster"][1]["name"], NAMES[1]);
        assert_eq!(hosted.socket("/global?spectator=guess").err(), Some(403));
        for mut door in [early, hosted.socket("/replay").unwrap()] {
            let chrome = door.chrome(|it| it["t"] == whole["t"]);
            assert_eq!(chrome["roster"], json!([]));
            // An event keeps only what anyone at the table sees: its caption, and no fields.
            for event in chrome["events"].as_array().unwrap() {
                let open = ["t", "k", "text", "flag", "actor", "loser"];
                assert!(
                    event.as_object().unwrap().keys().all(|it| open.contains(&&**it)),
                    "{event}"
                );
                assert!(!event.to_string().contains("Real"), "{event}");
            }
            assert!(
                ["cells", "gen", "plan", "stances", "cab", "directives"]
                    .iter()
                    .all(|key| chrome.get(key).is_none())
            );
            let is_secret = |it: &str| {
                ["Real", "\"order\"", "ray ", "crown-", "city-", "digit-"]
                    .iter()
                    .any(|secret| it.contains(secret))
            };
            assert!(!door.screen.labels().any(is_secret), "{game}");
        }
        assert_eq!(hosted.get("/replay-data").0, 404);
        let lines = rewards.next().unwrap().into_text().unwrap();
        assert!(
            lines.lines().all(|line| line.starts_with("reward ") && line.split(' ').count() == 3)
        );
        assert!(lines.lines().count() == 4 && !lines.contains("Real"));

        while let Some(open) = decision {
            seat.send(
                json!({ "type": "orders", "turn": open["turn"], "action": example(&open) })
                    .to_string(),
            );
            decision = seat.decision();
        }
        assert_eq!(hosted.finish().0["fallbackTurns"][0], 0);
    }
}

#[test]
fn a_bad_answer_gets_a_second_try_and_a_lost_socket_its_cause() {
    let mut hosted = Hosted::start("cabinet", json!({}), &[]);
    let mut seat = hosted.seat(0).unwrap();
    seat.chat(outside());
    let _others = [1, 2, 3].map(|seat| hosted.player(seat, &[]));
    let first = seat.decision().unwrap();
    assert_eq!(
        (&first["protocol"], &first["deadline_ms"]),
        (&json!("atari-cabinet.player.v2"), &json!(16000))
    );
    assert!(first["view"]["balls"][0].get("arrive_in_ticks_for_you").is_some());
    seat.chat("good luck");
    seat.send(json!({ "type": "orders", "turn": 9, "action": example(&first) }).to_string());
    seat.send(json!({ "type": "orders", "turn": 0, "action": {} }).to_string());
    let retry = seat.decision().unwrap();
    assert!(retry["attempt"] == 2 && retry["error"].is_string());
    seat.send(
        json!({ "type": "action", "id": retry["id"], "action": "I pick {\"stance\":\"camp\"}" })
            .to_string(),
    );
    seat.decision().unwrap();
    drop(seat);

    let (results, _) = hosted.finish();
    assert_eq!(
        [&results["policyKinds"][0], &results["llmTurns"][0], &results["fallbackTurns"][0]],
        [&json!("external"), &json!(1), &json!(2)]
    );
    let failures = hosted.sandbox.run("replay show out/replay --json").json()[0]["failures"].take();
    let causes: Vec<_> = failures.as_array().unwrap().iter().map(|it| &it["cause"]).collect();
    assert_eq!(causes, ["parse_error", "disconnected", "disconnected"]);
}

#[test]
fn a_hosted_program_hears_of_its_nonsense_and_has_time_to_leave() {
    let mut hosted = Hosted::start("generals", json!({}), &[]);
    let script = "exec:sh -c 'while read line; do echo nonsense; done; sleep 0.1; touch left'";
    let _others = [1, 2, 3].map(|seat| hosted.player(seat, &[]));
    run(hosted.player_command(0).args(["--policy", script])).ok();
    assert!(hosted.sandbox.path("left").exists());
    let log = hosted.finish().1;
    assert!(log.contains("attempt 2: parse_error") && !log.contains("timeout"), "{log}");
}

#[test]
fn a_deciding_seat_that_comes_back_plays_on() {
    let mut hosted = Hosted::start("generals", json!({}), &[]);
    let [mut flaky, mut steady] = [0, 1].map(|seat| hosted.seat(seat).unwrap());
    flaky.chat(outside());
    steady.chat(outside());
    let _others = [2, 3].map(|seat| hosted.player(seat, &[]));
    flaky.decision().unwrap();
    drop(flaky);
    // The turn stays open meanwhile, because the steady seat has not answered.
    let back = (0..10_000).find_map(|_| hosted.seat(0).ok()).unwrap();
    std::thread::scope(|scope| {
        for mut seat in [back, steady] {
            scope.spawn(move || {
                while let Some(open) = seat.decision() {
                    seat.chat(
                        json!({ "type": "action", "id": open["id"], "action": example(&open) }),
                    );
                }
            });
        }
    });
    assert!(hosted.finish().0["llmTurns"][0].as_u64() >= Some(2));
}

#[test]
fn a_waiting_seat_gets_frames_and_rewards_come_once_a_tick() {
    let mut hosted = Hosted::start("knights", json!({}), &[]);
    let (mut seat, mut rewards) = (hosted.seat(0).unwrap(), hosted.socket("/reward").unwrap());
    assert!((0..3).all(|_| seat.next().unwrap().is_binary()));
    rewards.ping();
    seat.chat(json!({ "type": "register" }));
    seat.ping();
    drop(seat);
    let _others = [1, 2, 3].map(|seat| hosted.player(seat, &[]));
    let messages: Vec<_> = std::iter::from_fn(|| rewards.next()).collect();
    let (results, _) = hosted.finish();
    assert!(messages.len() as u64 > results["finalTick"].as_u64().unwrap());
    let line = |seat: usize| {
        let thousandths = (results["scores"][seat].as_f64().unwrap() * 1000.0).round();
        format!("reward {} {thousandths}\n", NAMES[seat].replace(' ', "_"))
    };
    assert_eq!(messages.last().unwrap().to_text().unwrap(), [0, 1, 2, 3].map(line).concat());
}

#[test]
fn a_prompts_only_league_seats_a_program_as_the_baseline() {
    let mut hosted = Hosted::start("generals", json!({}), &[("COGCADE_OUTSIDE_SEATS", "deny")]);
    let mut seat = hosted.seat(0).unwrap();
    seat.chat(outside());
    let _others = [1, 2, 3].map(|seat| hosted.player(seat, &[]));
    assert_eq!(seat.decision(), None);
    let (results, log) = hosted.finish();
    assert!(results["policyKinds"][0] == "scripted" && log.contains("denied"));
}

#[test]
fn in_replay_mode_each_viewer_has_a_playhead() {
    let sandbox = Sandbox::new();
    sandbox.run("play knights --seed 1 --out .").ok();
    let path = sandbox.path("1.replay");
    let mut hosted =
        Hosted::start("knights", json!({}), &[("COGAME_LOAD_REPLAY_URI", path.to_str().unwrap())]);
    let (mut seeker, mut watcher) =
        (hosted.socket("/replay").unwrap(), hosted.socket("/global").unwrap());
    assert!(seeker.chrome(|_| true)["beats"].is_array());
    seeker.chat("s:1500");
    assert_eq!(seeker.chrome(|it| it["pl"] == false)["t"], 1500);
    assert_eq!(watcher.chrome(|it| it["t"].as_u64() > it["st"].as_u64())["pl"], true);
    assert_eq!(
        (hosted.get("/replay-data").1, hosted.seat(0).err()),
        (sandbox.read("1.replay"), Some(404))
    );
    hosted.signal("TERM");
    assert_eq!(hosted.process.status(), Some(0));
}

#[test]
fn the_player_repeats_its_registration_in_ascii_and_redials_six_times() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("player");
    command.env("COGAMES_ENGINE_WS_URL", format!("ws://{}/player", listener.local_addr().unwrap()));
    let mut player = Process(command.env("PLAYER_PROMPT", "😀".repeat(9000)).spawn().unwrap());
    let accept = || tungstenite::accept(listener.accept().unwrap().0).unwrap();

    drop(listener.accept());
    let mut first = accept();
    let registration = first.read().unwrap().into_data();
    assert!(registration[0] == 0x81 && registration[3..].is_ascii());
    assert_eq!(
        serde_json::from_slice::<Value>(&registration[3..]).unwrap()["prompt"],
        "😀".repeat(4000)
    );
    assert_eq!(first.read().unwrap().into_data(), registration);
    drop(first);
    for _ in 0..6 {
        assert_eq!(accept().read().unwrap().into_data(), registration);
    }
    assert_eq!(player.status(), Some(0));
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err(), "it dialled a seventh time");
}

#[test]
fn the_latest_registration_counts_and_is_recorded_once() {
    let mut hosted = Hosted::start("generals", json!({}), &[]);
    let mut seat = hosted.seat(0).unwrap();
    for baseline in ["sprawl", "crown", "crown"] {
        seat.chat(json!({ "type": "register", "scripted": baseline }));
    }
    let _others = [1, 2, 3].map(|seat| hosted.player(seat, &[]));
    hosted.finish();
    let replay = String::from_utf8_lossy(&hosted.sandbox.read("out/replay")).into_owned();
    let count = |text| replay.matches(text).count();
    assert_eq!((count(r#""k":"register""#), count(r#""baseline":"crown""#)), (4, 1));
}
