//! Whole hosted episodes, with real processes.

use std::net::TcpListener;
use std::sync::Barrier;

use serde_json::{Value, json};

use crate::support::hosted::{Hosted, NAMES, Process, config, serve_command};
use crate::support::web::Scripted;
use crate::support::{GAMES, Sandbox, example_bot, parsed, run};

const PROMPT: &str = "秘密 SECRET-STRATEGY";

fn baselines(game: &str) -> Value {
    Sandbox::new().run(&format!("games {game} --json")).json()[0]["baselines"].take()
}

#[test]
fn two_prompts_and_two_baselines_play_a_whole_episode() {
    for game in GAMES {
        // Neither call is answered until both have come, so they must be concurrent.
        let both_calls = Barrier::new(2);
        let model = Scripted::start(move |request, _| {
            both_calls.wait();
            request.reply(&format!("Here it is:\n```json\n{}\n```", request.example()))
        });
        let variables = [("COWORLD_LLM_ENDPOINT", &*model.url), ("ANTHROPIC_API_KEY", "sidecar")];
        let mut hosted = Hosted::start(game, json!({}), &variables);
        let baselines = baselines(game);
        let baseline = |index: usize| baselines[index].as_str().unwrap();
        let mut players = [
            hosted.player(3, &[("PLAYER_SCRIPTED", baseline(1))]),
            hosted.player(2, &[("PLAYER_PROMPT", PROMPT), ("PLAYER_POLICY_LABEL", "bold")]),
            hosted.player(1, &[("PLAYER_SCRIPTED", baseline(0))]),
            hosted.player(0, &[("PLAYER_PROMPT", PROMPT), ("PLAYER_SCRIPTED", baseline(1))]),
        ];
        let (results, log) = hosted.finish();
        assert!(players.iter_mut().all(|player| player.status() == Some(0)));

        let requests = model.requests();
        let turns = requests.len() / 2;
        assert_eq!((&results["names"], &results["reason"]), (&json!(NAMES), &json!("complete")));
        assert_eq!(
            (&results["llmTurns"], &results["fallbackTurns"]),
            (&json!([turns, 0, turns, 0]), &json!([0, 0, 0, 0]))
        );
        for request in &requests {
            assert!(matches!(request.header("x-coworld-player-slot"), Some("0" | "2")));
            assert!(
                request.user().starts_with("GUIDANCE FROM YOUR OPERATOR")
                    && request.user().contains(PROMPT)
            );
            let sent = String::from_utf8_lossy(&request.body);
            assert!(
                ["Real", "Réal", "48151623", "secret-token", "bold"]
                    .iter()
                    .all(|it| !sent.contains(it))
            );
        }
        let files = ["replay", "results.json", "events.json", "metrics.json"]
            .map(|it| hosted.sandbox.read(&format!("out/{it}")));
        let published = String::from_utf8_lossy(&files.concat()).into_owned() + &log;
        assert!(
            ["SECRET-STRATEGY", "secret-token", "falling back"]
                .iter()
                .all(|it| !published.contains(it))
        );
        assert!(published.contains(r#""policy":"bold""#));
        assert_eq!(hosted.sandbox.run("replay events out/replay").ok().as_bytes(), files[2]);
        assert_eq!(
            parsed(str::from_utf8(&files[3]).unwrap()).is_object(),
            !hosted.sandbox.path("out/failure.json").exists()
        );
    }
}

#[test]
fn a_hosted_result_is_the_local_result() {
    for game in GAMES {
        let mut hosted = Hosted::start(game, json!({}), &[]);
        let second = baselines(game)[1].as_str().unwrap().to_owned();
        let field = |seat, policy: &str| {
            Process(hosted.player_command(seat).args(["--policy", policy]).spawn().unwrap())
        };
        let mut players = [
            field(0, &second),
            field(1, &example_bot()),
            hosted.player(2, &[]),
            hosted.player(3, &[]),
        ];
        let (results, _) = hosted.finish();
        assert!(players.iter_mut().all(|player| player.status() == Some(0)));
        assert!(results["llmTurns"][1].as_u64() > Some(0) && results["fallbackTurns"][1] == 0);

        let mut local = hosted
            .sandbox
            .command(&format!("play {game} --config config.json --json --seat {second}"));
        assert_eq!(run(local.args(["--seat", &example_bot()])).json(), [results]);
    }
}

#[test]
fn without_a_provider_prompts_fall_back_and_say_so() {
    let mut hosted =
        Hosted::start("cabinet", json!({}), &[("ANTHROPIC_API_KEY_URI", "secret://coworld/x/key")]);
    let _players = [0, 1, 2, 3].map(|seat| hosted.player(seat, &[("PLAYER_PROMPT", PROMPT)]));
    let (results, log) = hosted.finish();
    assert_eq!(results["fallbackTurns"], json!([3, 3, 3, 3]));
    assert!(log.contains("LLM provider is unavailable") && log.contains("falling back"));
    assert_eq!(
        hosted.sandbox.run("replay show out/replay --json").json()[0]["failures"][0]["cause"],
        "no_credentials"
    );
}

#[test]
fn a_no_show_costs_only_its_own_seat_and_is_reported() {
    for game in GAMES {
        let mut hosted = Hosted::start(game, json!({ "player_connect_timeout_seconds": 1 }), &[]);
        let second = baselines(game)[1].take();
        for seat in [3, 2, 0] {
            hosted.seat(seat).unwrap().chat(json!({ "type": "register", "scripted": second }));
        }
        let (results, _) = hosted.finish();
        let failure = parsed(str::from_utf8(&hosted.sandbox.read("out/failure.json")).unwrap());
        assert_eq!(
            (&failure["failed_policy_index"], failure.as_object().unwrap().len()),
            (&json!(1), 2)
        );
        let (first, second) = (baselines(game)[0].take(), second.as_str().unwrap());
        let seats = format!(
            "--seat {second} --seat {} --seat {second} --seat {second}",
            first.as_str().unwrap()
        );
        let local =
            hosted.sandbox.run(&format!("play {game} --config config.json --json {seats}")).json();
        assert_eq!(local[0]["scores"], results["scores"]);
    }
}

#[test]
fn artifacts_are_uploaded_in_order_and_retried() {
    let served = config("generals", json!({ "player_connect_timeout_seconds": 0 })).to_string();
    let store = Scripted::start(move |_, count| {
        [(200, served.clone()), (503, String::new())][usize::from(count == 3)].clone()
    });
    let sandbox = Sandbox::new();
    let mut command = serve_command(&sandbox, "generals", &json!({}));
    for stem in ["CONFIG", "RESULTS", "SAVE_REPLAY", "EVENTS", "METRICS", "PLAYER_FAILURE"] {
        command.env(format!("COGAME_{stem}_URI"), format!("{}/{stem}?sig=a%2Fb", store.url));
    }
    let ran = run(command.env("COGAME_RESULTS_METHOD", "POST"));
    assert!(ran.status == 0 && !ran.err.contains("sig="), "{}", ran.err);
    let requests = store.requests();
    let calls: Vec<_> = requests
        .iter()
        .map(|it| format!("{} {}", it.method, it.url.strip_suffix("?sig=a%2Fb").unwrap()))
        .collect();
    let expected = [
        "GET /CONFIG",
        "PUT /EVENTS",
        "PUT /METRICS",
        "PUT /SAVE_REPLAY",
        "PUT /SAVE_REPLAY",
        "POST /RESULTS",
        "PUT /PLAYER_FAILURE",
    ];
    assert_eq!(calls, expected);
    assert_eq!(requests[4].header("content-type"), Some("application/octet-stream"));
    assert_eq!(requests[5].header("content-type"), Some("application/json"));
    assert!(
        requests[4].body.starts_with(b"COWLDGEN") && requests[4].header("user-agent").is_some()
    );
}

#[test]
fn what_cannot_be_hosted_is_refused_in_one_line() {
    let sandbox = Sandbox::new();
    let serve = |changes| serve_command(&sandbox, "cabinet", &config("cabinet", changes));
    run(&mut serve(json!({ "ballCount": 9 }))).refused(2, "ballCount");
    run(&mut serve(json!({ "tokens": ["a", "a", "b", "c"] }))).refused(2, "tokens");
    run(&mut serve(json!({ "tokens": null }))).refused(2, "tokens");
    run(serve(json!({})).env("COGAME_CONFIG_URI", "")).refused(2, "COGAME_CONFIG_URI");
    run(serve(json!({})).env("COGAME_LOAD_REPLAY_URI", "config.json")).refused(2, "not a replay");
    run(serve(json!({})).env("COGAME_RESULTS_URI", "config.json/results"))
        .refused(1, "cannot write");
    let busy = TcpListener::bind("127.0.0.1:0").unwrap();
    run(serve(json!({})).env("COGAME_PORT", busy.local_addr().unwrap().port().to_string()))
        .refused(1, "cannot listen");
    sandbox.run("player").refused(1, "COWORLD_PLAYER_WS_URL");
}

#[test]
fn the_grace_answers_until_sigterm() {
    let changes = json!({ "player_connect_timeout_seconds": 0, "seed": 679961, "colour": "mauve" });
    let mut hosted = Hosted::start("cabinet", changes, &[("COGCADE_GRACE_SECONDS", "600")]);
    hosted.await_log("artifacts are written");
    assert_eq!(hosted.get("/healthz").0, 200);
    assert_eq!(hosted.get("/replay-data"), (200, hosted.sandbox.read("out/replay")));
    assert_eq!(hosted.socket("/global").unwrap().chrome(|_| true)["ph"], "gameover");
    assert_eq!(hosted.player(0, &[]).status(), Some(0));
    hosted.socket("/global").unwrap().ping();
    hosted.signal("TERM");
    let (results, log) = hosted.finish();
    assert!(results["seed"] != 679961 && log.contains("colour"));
}

#[test]
fn a_kill_leaves_each_artifact_whole_or_absent() {
    for delay_ms in (0..60).step_by(4) {
        let mut hosted = Hosted::start(
            "generals",
            json!({ "player_connect_timeout_seconds": 0, "maxTurns": 240 }),
            &[],
        );
        std::thread::sleep(std::time::Duration::from_millis(delay_ms));
        hosted.process.0.kill().unwrap();
        hosted.process.status();
        let exists = |name| hosted.sandbox.path(name).exists();
        if exists("out/replay") {
            hosted.sandbox.run("replay verify out/replay").ok();
        }
        if exists("out/results.json") {
            assert!(
                exists("out/replay") && hosted.sandbox.read("out/results.json").ends_with(b"}\n")
            );
        }
        assert!(exists("out/results.json") || !exists("out/failure.json"));
    }
}

#[cfg(unix)]
#[test]
fn the_originals_program_names_work() {
    let sandbox = Sandbox::new();
    for (name, complaint) in [
        ("knights-archers", "COGAME_CONFIG_URI"),
        ("atari-cabinet-player", "COWORLD_PLAYER_WS_URL"),
    ] {
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_cogcade"), sandbox.path(name)).unwrap();
        assert!(
            run(std::process::Command::new(sandbox.path(name)).env_clear()).err.contains(complaint)
        );
    }
}
