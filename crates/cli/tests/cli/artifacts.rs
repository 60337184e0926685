//! What a hosted episode leaves behind, and its exit status.

use serde_json::{Value, json};

use crate::support::hosted::{Hosted, config, serve_command};
use crate::support::web::Scripted;
use crate::support::{Sandbox, parsed, run};

fn no_lobby() -> Value {
    json!({ "player_connect_timeout_seconds": 0 })
}

fn keys(object: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

#[test]
fn each_artifact_has_the_shape_that_the_platform_reads() {
    for (game, result_keys, metrics) in [
        ("cabinet", 22, &["endRule", "reason", "ticks", "turns"][..]),
        ("generals", 29, &["endRule", "events", "reason", "turns"]),
        ("knights", 22, &["ticks", "turns"]),
    ] {
        let mut hosted = Hosted::start(game, no_lobby(), &[]);
        let (results, log) = hosted.finish();
        assert!(log.contains("seat 0 never registered"), "{log}");
        let manifest = parsed(&hosted.sandbox.run(&format!("manifest {game}")).ok());
        let mut declared = keys(&manifest["game"]["results_schema"]["properties"]);
        // Only version 2 of generals scores by points.
        declared.retain(|key| *key != "points");
        assert_eq!(keys(&results), declared);
        assert_eq!(
            (keys(&results).len(), results["scores"].as_array().unwrap().len()),
            (result_keys, 4)
        );

        let text = |name| String::from_utf8(hosted.sandbox.read(name)).unwrap();
        assert_eq!(keys(&parsed(&text("out/metrics.json"))), metrics);
        let failure = parsed(&text("out/failure.json"));
        assert_eq!(keys(&failure), ["failed_policy_index", "message"]);
        assert!((1..=2000).contains(&failure["message"].as_str().unwrap().len()));

        let rows: Vec<_> = text("out/events.json").lines().map(parsed).collect();
        assert!(rows.iter().all(|row| row["tick"].is_u64() && row["kind"].is_string()), "{game}");
        let (summary, events) = rows.split_last().unwrap();
        let ticks = results.get("finalTick").unwrap_or(&results["turnsPlayed"]);
        let expected = json!({
            "type": "summary", "kind": "summary", "tick": ticks, "ticks": ticks,
            "events": events.len(), "gameVersion": "1",
        });
        assert_eq!(summary, &expected);
    }
}

#[test]
fn only_a_lost_replay_or_lost_results_fail_the_episode() {
    let store = Scripted::start(|_, _| (403, String::new()));
    for (stem, status) in
        [("EVENTS", 0), ("METRICS", 0), ("PLAYER_FAILURE", 0), ("SAVE_REPLAY", 1), ("RESULTS", 1)]
    {
        let sandbox = Sandbox::new();
        let mut command = serve_command(&sandbox, "generals", &config("generals", no_lobby()));
        command.env(format!("COGAME_{stem}_URI"), format!("{}/?signature", store.url));
        let ran = run(command.env("COGCADE_GRACE_SECONDS", "0"));
        assert_eq!((ran.status, ran.err.matches("cannot write").count()), (status, 1), "{stem}");
        assert!(!ran.err.contains("signature"));
        assert_eq!(sandbox.path("out/failure.json").exists(), matches!(stem, "EVENTS" | "METRICS"));
    }
}

#[test]
fn an_upload_that_a_redirect_would_empty_is_a_failure() {
    let store = Scripted::start(|_, count| (if count == 0 { 303 } else { 200 }, "/done".into()));
    let sandbox = Sandbox::new();
    let mut command = serve_command(&sandbox, "generals", &config("generals", no_lobby()));
    let ran = run(command.env("COGAME_RESULTS_URI", &store.url).env("COGCADE_GRACE_SECONDS", "0"));
    assert!(ran.status == 1 && ran.err.contains("303"), "{}", ran.err);
}

#[test]
fn a_deadline_still_exits_with_zero() {
    let changes = json!({ "wallClockBudgetSeconds": 1 });
    assert_eq!(Hosted::start("generals", changes, &[]).finish().0["reason"], "deadline");
}

#[test]
fn sigterm_in_the_lobby_fails_and_leaves_nothing() {
    let mut hosted = Hosted::start("cabinet", json!({}), &[]);
    hosted.signal("TERM");
    hosted.await_log("stopped by a signal");
    assert_eq!(hosted.process.status(), Some(1));
    assert_eq!(hosted.sandbox.path("out").read_dir().unwrap().count(), 0);
}
