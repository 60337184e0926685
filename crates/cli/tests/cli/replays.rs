//! The `replay` commands and the summary tool.

use std::process::Command;

use serde_json::json;

use crate::support::{GAMES, Ran, Sandbox, example_bot, parsed, project, run};

fn summarise(path: &std::path::Path) -> Ran {
    run(Command::new("python3")
        .arg(project("tools/replay_summary.py"))
        .arg(path)
        .env("LC_ALL", "C"))
}

#[test]
fn verify_tells_a_wrong_hash_from_an_unusable_file() {
    let sandbox = Sandbox::new();
    sandbox.run("play generals --seed 1 --out .").ok();
    let mut bytes = sandbox.read("1.replay");
    sandbox.write("cut.replay", &bytes[..bytes.len() - 9]);
    let hash_of_turn_5 =
        bytes.windows(9).position(|it| it == [4, 0, 0, 0, 8, 0, 0, 0, 5]).unwrap() + 9;
    bytes[hash_of_turn_5] ^= 1;
    sandbox.write("changed.replay", bytes);

    let ran = sandbox.run("replay verify 1.replay changed.replay --json");
    let lines: Vec<_> = ran
        .out
        .lines()
        .map(parsed)
        .map(|it| json!([it["ok"], it["mismatch"], it["ticks"]]))
        .collect();
    assert_eq!((ran.status, lines), (1, vec![json!([true, null, 240]), json!([false, 5, 240])]));
    for (file, cause) in
        [("cut.replay", "cut off"), ("1.results.json", "not a replay"), ("none", "none")]
    {
        sandbox.run(&format!("replay verify {file}")).refused(2, cause);
        sandbox.run(&format!("replay show {file}")).refused(2, cause);
        summarise(&sandbox.path(file)).refused(2, cause);
    }
}

#[test]
fn a_fork_shares_the_past_and_verifies() {
    let sandbox = Sandbox::new();
    for (game, turn, policy) in [
        ("cabinet", "9", "spinner"),
        ("generals", "40", "crown"),
        ("knights", "3 --wave 2", "stand"),
    ] {
        let before = run(sandbox
            .command(&format!("play {game} --seed 5 --out . --json --force"))
            .args(["--seat", &example_bot()]))
        .json();
        let unchanged =
            sandbox.run(&format!("replay fork 5.replay --turn {turn} --json --force")).json();
        assert_eq!(unchanged[0]["scores"], before[0]["scores"]);

        let after = sandbox
            .run(&format!("replay fork 5.replay --turn {turn} --seat 1={policy} --json --force"))
            .json();
        assert_eq!(
            sandbox.run("replay verify 5.fork.replay --json").json()[0]["results"],
            after[0]
        );
        let at_fork = |file| {
            sandbox
                .run(&format!("replay show {file} --turn {turn} --seat 1 --json"))
                .json()
                .remove(0)
        };
        let (old, new) = (at_fork("5.replay"), at_fork("5.fork.replay"));
        assert!(old["view"] == new["view"] && old["order"] != new["order"], "{game}");
    }
    sandbox.run("replay fork 5.replay --turn 999").refused(2, "nearest");
    sandbox.run("replay fork 5.replay --turn 1 --out 5.replay").refused(2, "would replace");
    sandbox.run("replay fork 5.replay --turn 1 --out ./5.whatif").refused(2, "5.transcript.jsonl");
    sandbox.run("replay fork 5.replay --turn 1 --seat 0=human").refused(2, "play --watch");
}

#[test]
fn every_game_can_be_filmed_and_summarised() {
    let sandbox = Sandbox::new();
    for game in GAMES {
        let players =
            json!([{ "name": "Zoë ✅" }, { "name": "b" }, { "name": "c" }, { "name": "d" }])
                .to_string();
        let mut play = sandbox.command(&format!("play {game} --seed 1 --out . --json --force"));
        let results = run(play.args(["--set", &format!("players={players}")])).json();
        let summary = summarise(&sandbox.path("1.replay")).json().remove(0);
        assert_eq!((&summary["results"], &summary["names"][0]), (&results[0], &json!("Zoë ✅")));

        sandbox.run("replay gif 1.replay --from 200 --to 208 --width 96 --force").ok();
        assert!(sandbox.read("1.gif").starts_with(b"GIF89a\x60\0"));
        let [early, late] = [150, 220].map(|tick| {
            sandbox.run(&format!("replay gif 1.replay --tick {tick} --width 96 --force")).ok();
            sandbox.read("1.png")
        });
        assert!(early.starts_with(b"\x89PNG") && early != late);
    }
    sandbox.run("replay gif 1.replay --from 9 --to 3").refused(2, "forwards");
    sandbox.run("replay gif 1.replay --tick 9 --out a.gif").refused(2, ".png");
}

#[test]
#[ignore = "needs ../shared"]
fn the_originals_replays_verify_fork_and_summarise() {
    let sandbox = Sandbox::new();
    for folder in
        ["cabinet", "generals", "generals/quirks", "knights-archers", "knights-archers/irregular"]
    {
        for line in run(sandbox
            .command("replay verify --json")
            .arg(project("../shared/vectors").join(folder)))
        .json()
        {
            let path = std::path::Path::new(line["file"].as_str().unwrap());
            let expected =
                parsed(&std::fs::read_to_string(path.with_extension("results.json")).unwrap());
            assert_eq!(
                [&line["results"], &summarise(path).json()[0]["results"]],
                [&expected; 2],
                "{path:?}"
            );

            let orders =
                run(sandbox.command("replay show --json").arg(path)).json()[0]["orders"].take();
            let turn = orders[orders.as_array().unwrap().len() / 2]["turn"].as_u64().unwrap_or(0);
            run(sandbox
                .command(&format!("replay fork --turn {turn} --out fork.replay --force"))
                .arg(path))
            .ok();
            sandbox.run("replay verify fork.replay").ok();
        }
    }
}
