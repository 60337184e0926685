//! Reaching a model: proxies, pacing and the platform's errors.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::hosted::Hosted;
use crate::support::web::Scripted;
use crate::support::{Sandbox, run};

#[test]
fn https_proxy_carries_outside_calls_but_not_those_to_this_machine() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", "win");
    let hangs_up = TcpListener::bind("127.0.0.1:0").unwrap();
    let local = hangs_up.local_addr().unwrap().to_string();
    std::thread::spawn(move || hangs_up.incoming().for_each(drop));
    for (host, tunnels) in [("model.invalid", &["CONNECT model.invalid:443"; 2][..]), (&local, &[])]
    {
        let proxy = Scripted::start(|_, _| (502, String::new()));
        let mut command = sandbox.command("play generals --set maxTurns=8 --seat prompt:mine.txt");
        command.env("OPENAI_BASE_URL", format!("https://{host}/v1"));
        let ran = run(command.env("HTTPS_PROXY", &proxy.url));
        let seen: Vec<_> =
            proxy.requests().iter().map(|it| format!("{} {}", it.method, it.url)).collect();
        assert_eq!(seen, tunnels);
        assert!(ran.err.contains("transport_error"), "{}", ran.err);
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
    run(command.env("ANTHROPIC_BASE_URL", &model.url)).ok();
    assert_eq!(model.requests()[0].header("x-api-key"), Some("the-key"));
    assert!(elsewhere.requests().is_empty() && vault.requests()[0].header("referer").is_none());
}
