//! Today's stock players, configs and replays of the originals, at our server.

use serde_json::{Value, json};

use crate::support::hosted::{Hosted, Socket};
use crate::support::strict_league::{is_directive, is_stance};
use crate::support::{Sandbox, parsed};

fn register(hosted: &Hosted, seat: usize, kind: &str) -> Socket {
    let mut socket = hosted.seat(seat).unwrap();
    socket.chat(json!({ "type": "register", "kind": kind, "policy": "stock", "scripted": null }));
    socket
}

/// Far more than is expected, and with text that only a lax writer of JSON makes.
fn send_with_evidence(socket: &mut Socket, mut message: Value) {
    message["training_attempt"] =
        json!({ "raw_response": "HALF", "token_ids": vec![123_456; 200_000] });
    socket.send(message.to_string().replace("HALF", r"\ud83d"));
}

fn example(decision: &Value) -> Value {
    parsed(decision["system"].as_str().unwrap().trim_end().lines().last().unwrap())
}

#[test]
fn the_knights_player_is_sent_all_that_it_reads() {
    let changes =
        json!({ "promptVariant": "mixed", "promptSeed": 13, "maxGames": 1, "turnBudgetMs": 6000 });
    let mut hosted = Hosted::start("knights", changes, &[]);
    let mut seat = register(&hosted, 0, "prompt");
    let _others = [1, 2, 3].map(|seat| hosted.player(seat, &[]));
    let mut turns = 0;
    let last = loop {
        let message = seat.text().unwrap();
        if message["type"] != "decision" {
            break message;
        }
        assert_eq!(
            message["prompt_configuration"],
            json!({ "promptVariant": "mixed", "promptSeed": 13 })
        );
        assert_eq!(
            [&message["id"], &message["slot"], &message["timeout_ms"]],
            [100_000 + 10 * turns, 0, 6000]
        );
        let you = &message["view"]["you"];
        assert!(
            you["role"] == "knight" && you["choke_post"][1].is_u64() && you["panic_px"].is_u64()
        );
        assert!(is_directive(&example(&message), &message["view"]));
        let mut answer = json!({ "protocol": "kaz.player.v2", "id": message["id"] });
        for kind in ["attempt_started", "attempt_response", "action"] {
            answer["type"] = kind.into();
            if kind == "action" {
                (answer["source"], answer["action"]) = ("llm".into(), example(&message));
            }
            send_with_evidence(&mut seat, answer.clone());
        }
        turns += 1;
    };
    assert_eq!(last, json!({ "type": "final", "status": "complete" }));
    assert!(hosted.sandbox.path("out/replay").exists());
    drop(seat);
    let (results, _) = hosted.finish();
    assert!(turns > 0 && results["llmTurns"][0] == turns && results["fallbackTurns"][0] == 0);
    assert!(!String::from_utf8_lossy(&hosted.sandbox.read("out/replay")).contains("promptSeed"));
}

#[test]
fn the_cabinet_players_failures_end_its_wait_and_keep_their_cause() {
    let mut hosted = Hosted::start("cabinet", json!({}), &[]);
    let mut seat = register(&hosted, 0, "prompt");
    let _others = [1, 2, 3].map(|seat| hosted.player(seat, &[]));
    for (turn, failure) in
        [Some("player_error"), Some("episode_inconclusive"), None].into_iter().enumerate()
    {
        let decision = seat.text().unwrap();
        assert!(decision["protocol"] == "atari-cabinet.player.v2" && decision["turn"] == turn);
        assert!(
            decision["deadline_ms"] == 16000 && is_stance(&example(&decision), &decision["view"])
        );
        send_with_evidence(&mut seat, json!({ "type": "attempt_started", "turn": turn }));
        send_with_evidence(
            &mut seat,
            json!({ "type": "orders_failed", "turn": 9, "kind": "player_error" }),
        );
        let answer = match failure {
            Some(kind) => {
                json!({ "type": "orders_failed", "turn": turn, "kind": kind, "reason": "sk-SECRET" })
            }
            None => {
                json!({ "type": "orders", "turn": turn, "source": "model", "action": example(&decision) })
            }
        };
        send_with_evidence(&mut seat, answer);
    }
    assert_eq!(seat.text(), None);
    let (results, log) = hosted.finish();
    assert!(results["llmTurns"][0] == 1 && !log.contains("SECRET"));
    let failures = hosted.sandbox.run("replay show out/replay --json").json()[0]["failures"].take();
    let causes: Vec<_> = failures.as_array().unwrap().iter().map(|it| &it["cause"]).collect();
    assert_eq!(causes, ["parse_error", "provider_error"]);
}

#[test]
fn a_wording_that_we_lack_is_refused_only_where_we_would_have_to_supply_it() {
    for (game, registration) in [
        ("cabinet", json!({ "type": "register", "kind": "prompt" })),
        ("knights", json!({ "type": "register", "prompt": "Win." })),
    ] {
        let mut hosted = Hosted::start(game, json!({ "promptVariant": "plain" }), &[]);
        let mut seat = hosted.seat(3).unwrap();
        seat.chat(registration);
        let _others = [0, 1, 2].map(|seat| hosted.player(seat, &[]));
        assert!(hosted.await_log("promptVariant").contains("seat 3"));
        assert_eq!(hosted.process.status(), Some(2));
    }
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", "Win.");
    let mixed = "--set promptVariant=mixed";
    sandbox
        .run("play cabinet --seat prompt:mine.txt --set promptVariant=plain")
        .refused(2, "plain");
    sandbox.run(&format!("prompt cabinet {mixed} --set promptSeed=7")).refused(2, "numbered");
    sandbox.run(&format!("prompt cabinet {mixed} --set promptSeed=10")).ok();
    sandbox.run(&format!("play cabinet {mixed}")).refused(2, "promptSeed");
    sandbox.run("play cabinet --set promptVariant=odd").refused(2, "promptVariant");
    sandbox.run("play cabinet --set promptVariant=heldout-briefing --set turnBudgetMs=1000").ok();
}

/// Rewrites a piece of a replay in place. JSON's white space makes up the length.
fn rewrite(replay: &mut [u8], old: &str, new: &str) {
    let (new, mut found) = (format!("{new:0$}", old.len()), 0);
    for at in 0..=replay.len() - old.len() {
        if replay[at..].starts_with(old.as_bytes()) {
            replay[at..at + old.len()].copy_from_slice(new.as_bytes());
            found += 1;
        }
    }
    assert!(found > 0, "{old}");
}

#[test]
fn a_replay_in_todays_form_verifies() {
    let sandbox = Sandbox::new();
    for game in ["cabinet", "knights"] {
        let words = "--seed 3 --set turnBudgetMs=2000 --set attempt1Ms=1111 --set retryMs=1111";
        let results =
            sandbox.run(&format!("play {game} {words} --json --out {game}")).json().remove(0);
        let mut replay = sandbox.read(&format!("{game}/3.replay"));
        rewrite(&mut replay, r#""attempt1Ms":1111,"retryMs":1111,"#, "");
        if game == "cabinet" {
            rewrite(&mut replay, r#""turnSpacingMs":12000,"#, "");
            rewrite(&mut replay, r#""maxOutputTokens":900,"#, "");
            rewrite(&mut replay, r#""source":"scripted""#, r#""source":"external""#);
            rewrite(&mut replay, r#""baseline":"bulwark""#, r#""baseline":"""#);
            rewrite(
                &mut replay,
                r#""policyKinds":["scripted","scripted","scripted","scripted"]"#,
                r#""policyKinds":["prompt","external","fallback","scripted"]"#,
            );
            rewrite(
                &mut replay,
                r#""llmTurns":[0,0,0,0],"fallbackTurns":[0,0,0,0]"#,
                r#""externalTurns":[24,24,24,24]"#,
            );
        }
        sandbox.write("today.replay", replay);
        let verified = sandbox.run("replay verify today.replay --json").json();
        assert_eq!(verified[0]["results"]["scores"], results["scores"]);
    }
}
