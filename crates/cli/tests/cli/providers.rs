//! Reaching a model: proxies, pacing, outages and the cache.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::hosted::Hosted;
use crate::support::web::Scripted;
use crate::support::{Ran, Sandbox, run};

/// One turn.
const PLAY: &str = "play generals --set maxTurns=8 --seed 1 --seat prompt:mine.txt --json";
/// Four episodes of one turn for each seed.
const EVAL: &str = "eval generals --set maxTurns=8 --policy prompt:mine.txt --json";

/// Runs the command against this model, with little patience for an outage.
fn ask(sandbox: &Sandbox, model: &Scripted, words: &str) -> Ran {
    sandbox.write("mine.txt", "win");
    let variables = [("OPENAI_BASE_URL", &*model.url), ("COGCADE_OUTAGE_SECONDS", "1")];
    run(sandbox.command(words).envs(variables))
}

#[test]
fn an_outage_leaves_no_trace_in_a_folder_and_the_same_command_resumes() {
    let null_content = r#"{"choices":[{"message":{"content":null},"finish_reason":"error"}]}"#;
    for (status, body, cause) in [
        (529, r#"{"error":{"message":"overloaded"}}"#, "HTTP 529: overloaded"),
        (200, null_content, "broke off the reply"),
        (429, r#"{"error":{"code":"insufficient_quota"}}"#, "out of credit"),
        (403, r#"{"message":"no access"}"#, "no access"),
    ] {
        let (sandbox, is_down) = (Sandbox::new(), Arc::new(AtomicBool::new(true)));
        let model = Scripted::start({
            let is_down = is_down.clone();
            move |request, count| match count >= 10 && is_down.load(Ordering::Relaxed) {
                true => (status, body.into()),
                false => request.reply(&request.example()),
            }
        });
        let words = format!("{EVAL} --seeds 1..12 --out run");
        let stopped = ask(&sandbox, &model, &words);
        assert!(stopped.status == 1 && stopped.err.contains(cause), "{}", stopped.err);
        let requests = model.requests().len();
        assert!(requests < 40, "{requests}");

        is_down.store(false, Ordering::Relaxed);
        let summary = ask(&sandbox, &model, &words).json().remove(0);
        assert_eq!(summary["policies"][0]["fallbackRate"], 0.0, "{summary}");
        assert_eq!(model.requests().len() - requests, 4 * 12 - 10);
    }
}

#[test]
fn a_watched_episode_is_not_kept_when_its_key_is_refused() {
    let (sandbox, model) = (Sandbox::new(), Scripted::start(|_, _| (401, String::new())));
    sandbox.write("mine.txt", "win");
    let mut command = sandbox.command(&format!("{PLAY} --watch --no-open --out runs"));
    command.env("OPENAI_BASE_URL", &model.url).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut game, mut page) = (command.spawn().unwrap(), String::new());
    BufReader::new(game.stdout.take().unwrap()).read_line(&mut page).unwrap();
    let socket = page.trim().replace("http", "ws").replace("/client", "");
    let _viewer = tungstenite::connect(socket).unwrap();
    let ended = game.wait_with_output().unwrap();
    let log = String::from_utf8_lossy(&ended.stderr);
    assert!(ended.status.code() == Some(1) && log.contains("key was refused"), "{log}");
    assert!(!sandbox.path("runs/1.replay").exists());
}

#[test]
fn trouble_that_passes_changes_no_result() {
    let (sandbox, healthy) = (Sandbox::new(), Scripted::model());
    let flaky = Scripted::start(|request, count| match count {
        0 => (529, String::new()),
        1 => (200, "<html>".into()),
        2 => (200, r#"{"error":{"message":"busy"}}"#.into()),
        _ => request.reply(&request.example()),
    });
    assert_eq!(ask(&sandbox, &flaky, PLAY).json(), ask(&sandbox, &healthy, PLAY).json());
}

#[test]
fn a_cached_reply_belongs_to_one_server_one_model_and_one_effort() {
    let (sandbox, first, second) = (Sandbox::new(), Scripted::model(), Scripted::model());
    let calls = |model: &Scripted, name, effort| {
        model.load(name);
        let before = model.requests().len();
        sandbox.write("mine.txt", "win");
        let variables = [("OPENAI_BASE_URL", &*model.url), ("COGCADE_EFFORT", effort)];
        run(sandbox.command(&format!("{EVAL} --seeds 1..1")).envs(variables)).ok();
        assert!(model.requests()[before..].iter().all(|it| it.json()["model"] == name));
        model.requests().len() - before
    };
    assert_eq!([calls(&first, "a", ""), calls(&first, "a", "")], [4, 0]);
    assert_eq!(
        [calls(&second, "a", ""), calls(&first, "b", ""), calls(&first, "a", "low")],
        [4; 3]
    );
}

#[test]
fn a_slow_reply_is_a_time_out_under_any_limit_that_it_misses_cached_or_not() {
    let model = Scripted::start(|request, _| {
        std::thread::sleep(Duration::from_millis(1050));
        request.reply(&request.example())
    });
    let sandbox = Sandbox::new();
    let fallback_rate = |limit| {
        let words = format!("{EVAL} --seeds 1..1 --set attempt1Ms={limit} --set retryMs=1000");
        crate::support::parsed(&ask(&sandbox, &model, &words).out)["policies"][0]["fallbackRate"]
            .take()
    };
    assert_eq!([fallback_rate(7000), fallback_rate(1000)], [0.0, 1.0]);
    // The second run asked only for the retries.
    assert_eq!(model.requests().len(), 8);
}

#[test]
fn a_reply_that_was_cut_off_is_played_only_if_it_began_with_its_order() {
    for (text, complaint) in [
        (r#"{"intent":"raid"} I chose this bec"#, None),
        (r#"Perhaps {"intent":"raid"}, but then ag"#, Some("did not reach its final order")),
        ("", Some("all thinking")),
    ] {
        let model = Scripted::start(move |request, _| {
            (200, request.reply(text).1.replace(r#""stop""#, r#""length""#))
        });
        let ran = ask(&Sandbox::new(), &model, PLAY);
        assert!(complaint.is_none_or(|it| ran.err.contains(it)), "{}", ran.err);
        assert_eq!(ran.json()[0]["fallbackTurns"][0], u8::from(complaint.is_some()));
    }
}

#[test]
fn with_two_providers_the_models_name_decides_and_no_name_is_refused() {
    let (sandbox, anthropic, local) = (Sandbox::new(), Scripted::model(), Scripted::model());
    sandbox.write("mine.txt", "win");
    let play = |policy| {
        let mut command = sandbox.command(&PLAY.replace("prompt:", policy));
        command.envs([("ANTHROPIC_API_KEY", "k"), ("ANTHROPIC_BASE_URL", &anthropic.url)]);
        let ran = run(command.env("OPENAI_BASE_URL", &local.url));
        (ran.status, anthropic.requests().len(), local.requests().len())
    };
    assert_eq!(play("prompt:"), (2, 0, 0));
    assert_eq!(play("prompt@gpt-6-luna="), (0, 0, 1));
    assert_eq!(play("prompt@claude-haiku-5-5="), (0, 1, 1));
}

#[test]
fn https_proxy_carries_outside_calls_but_not_those_to_this_machine() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", "win");
    let hangs_up = TcpListener::bind("127.0.0.1:0").unwrap();
    let local = hangs_up.local_addr().unwrap().to_string();
    std::thread::spawn(move || hangs_up.incoming().for_each(drop));
    for (host, tunnels) in [("model.invalid", &["CONNECT model.invalid:443"][..]), (&local, &[])] {
        let proxy = Scripted::start(|_, _| (502, String::new()));
        let mut command = sandbox.command("play generals --set maxTurns=8 --seat prompt:mine.txt");
        command.env("OPENAI_BASE_URL", format!("https://{host}/v1"));
        command.envs([("COGCADE_MODEL", "small"), ("COGCADE_OUTAGE_SECONDS", "0")]);
        let ran = run(command.env("HTTPS_PROXY", &proxy.url));
        let seen: Vec<_> =
            proxy.requests().iter().map(|it| format!("{} {}", it.method, it.url)).collect();
        assert!(seen.iter().all(|it| it == tunnels[0]) && seen.is_empty() == tunnels.is_empty());
        assert!(ran.status == 1 && ran.err.contains("cannot be reached"), "{}", ran.err);
    }
}

#[test]
fn rate_spaces_the_calls_of_all_episodes() {
    let (sandbox, model) = (Sandbox::new(), Scripted::model());
    sandbox.write("mine.txt", "win");
    let words = "eval generals --policy prompt:mine.txt --seeds 1..1 --set maxTurns=8 --rate 240";
    let started = Instant::now();
    run(sandbox.command(words).env("OPENAI_BASE_URL", &model.url)).ok();
    assert!(started.elapsed() >= 3 * Duration::from_millis(250));
    assert_eq!(model.requests().len(), 4);
}

#[test]
fn the_platforms_error_category_decides_what_each_seat_does_next() {
    let model = Scripted::start(|request, _| {
        let error =
            |category| json!({ "softmax_error": { "category": category, "call_id": "c-17" } });
        match request.header("x-coworld-player-slot").unwrap() {
            "0" => (429, error("spend_limit").to_string()),
            "1" => (403, error("model_denied").to_string()),
            "2" => (503, error("provider_unavailable").to_string()),
            _ => (200, request.reply(&request.example()).1.replace("end_turn", "max_tokens")),
        }
    });
    let variables = [("COWORLD_LLM_ENDPOINT", &*model.url), ("COWORLD_LLM_MODEL", "the/leagues")];
    let mut hosted = Hosted::start("generals", json!({}), &variables);
    let _players = [0, 1, 2, 3].map(|seat| hosted.player(seat, &[("PLAYER_PROMPT", "win")]));
    let (results, log) = hosted.finish();
    let requests = model.requests();
    let calls = ["0", "1", "2", "3"].map(|slot| {
        requests.iter().filter(|it| it.header("x-coworld-player-slot") == Some(slot)).count()
    });
    assert_eq!((calls, &results["llmTurns"]), ([1, 3, 6, 3], &json!([0, 0, 0, 3])));
    assert!(log.contains("model_denied c-17"), "{log}");
    assert_eq!(requests[0].json()["model"], "the/leagues");
}

#[test]
fn a_key_is_fetched_through_a_redirect_but_never_sent_through_one() {
    let (vault, elsewhere) = (Scripted::serving(b"the-key\n".into()), Scripted::model());
    let redirect_to = |url: String| Scripted::start(move |_, _| (307, url.clone()));
    let (door, model) = (redirect_to(vault.url.clone()), redirect_to(elsewhere.url.clone()));
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", "win");
    let mut command = sandbox.command("play generals --set maxTurns=8 --seat prompt:mine.txt");
    command.env("ANTHROPIC_API_KEY_URI", format!("{}/?signature", door.url));
    assert_eq!(run(command.env("ANTHROPIC_BASE_URL", &model.url)).status, 1);
    assert_eq!(model.requests()[0].header("x-api-key"), Some("the-key"));
    assert!(elsewhere.requests().is_empty() && vault.requests()[0].header("referer").is_none());
}
