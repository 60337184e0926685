//! Adding to an evaluation's folder, and reading one, whichever version wrote it.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::web::Scripted;
use crate::support::{GAMES, Ran, Sandbox, parsed, project, run};

const RELEASED_EVAL: &str = "eval generals --set maxTurns=24 --out eval --json --seeds 1..3";

/// A copy of the folders that version 0.1.0 wrote.
fn released() -> Sandbox {
    let (sandbox, folders) = (Sandbox::new(), project("crates/cli/tests/released/."));
    run(Command::new("cp").arg("-R").arg(folders).arg(sandbox.path("."))).ok();
    sandbox
}

fn stored(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice(&sandbox.read(name)).unwrap()
}

fn edit(sandbox: &Sandbox, name: &str, from: &str, to: &str) {
    let text = String::from_utf8(sandbox.read(name)).unwrap();
    assert!(text.contains(from), "{from} is not in {name}");
    sandbox.write(name, text.replace(from, to));
}

/// The answers in `data/train.jsonl`.
fn targets(sandbox: &Sandbox) -> Vec<String> {
    let lines = String::from_utf8(sandbox.read("data/train.jsonl")).unwrap();
    lines.lines().map(|it| parsed(it)["messages"][2]["content"].as_str().unwrap().into()).collect()
}

/// A bot whose intent is the output of `intent.sh`, which its command does not name.
fn with_bot(intent: &str) -> Sandbox {
    let sandbox = released();
    edit(&sandbox, "bot.sh", "expand", "$(. ./intent.sh)");
    sandbox.write("intent.sh", intent);
    sandbox
}

fn eval_bot(sandbox: &Sandbox, seeds: &str) -> Ran {
    let words = format!("eval generals --set maxTurns=40 --out run --seeds {seeds} --policy");
    run(sandbox.command(&words).arg("exec:sh bot.sh --weights=plan.txt"))
}

#[test]
fn released_folders_are_reported_on_without_their_policies() {
    let sandbox = released();
    std::fs::remove_file(sandbox.path("bot.sh")).unwrap();
    for folder in ["eval", "league"] {
        let files =
            || ["eval.json", "summary.json"].map(|it| sandbox.read(&format!("{folder}/{it}")));
        let (before, old) = (files(), stored(&sandbox, &format!("{folder}/summary.json")));
        let new =
            sandbox.run(&format!("report {folder} --json --out {folder}.html")).json().remove(0);
        let means = |summary: &Value| {
            let policies = summary["policies"].as_array().unwrap().iter();
            policies
                .map(|it| json!([it["name"], it["mean"], it["usage"]["calls"]]))
                .collect::<Vec<_>>()
        };
        assert_eq!((means(&new), &new["method"]), (means(&old), &old["method"]));
        assert_eq!(files(), before);
        assert!(sandbox.read(&format!("{folder}.html")).starts_with(b"<!doctype html>"));
        sandbox.run(&format!("replay verify {folder}/losses")).ok();
    }
    sandbox.run("report eval --out league.html").refused(2, "--force");
    sandbox.run("report nowhere").refused(2, "eval.json");
    let shown = sandbox.run("replay show eval/losses/seed1-8.replay --seat 0 --turn 8").ok();
    assert!(shown.contains("Grow, then scout.") && shown.contains("Final:"), "{shown}");
}

#[test]
fn released_folders_are_extended_by_a_later_version() {
    let (sandbox, model) = (released(), Scripted::model());
    let extend = || {
        let mut command = sandbox.command(RELEASED_EVAL);
        command.args(["--policy", "sprawl", "exec:sh bot.sh", "prompt@stand-in=plan.txt"]);
        run(command.env("OPENAI_BASE_URL", &model.url))
    };
    edit(&sandbox, "eval/eval.json", "0.1.0", "0.0.1");
    let (rows, ran) = (sandbox.read("eval/episodes.jsonl"), extend());
    assert!(ran.err.contains("cannot be repeated: plan@stand-in."), "{}", ran.err);
    let summary = ran.json().remove(0);
    assert_eq!(
        json!([summary["seeds"], summary["method"], summary["calls"]]),
        json!([3, "sequential", 12])
    );
    assert!(sandbox.read("eval/episodes.jsonl").starts_with(&rows));

    let league = "league cabinet bulwark spinner --set maxTicks=600 --seeds 1..3 --out";
    sandbox.run(&format!("{league} league")).ok();
    sandbox.run(&format!("{league} fresh")).ok();
    let [extended, fresh] = ["league", "fresh"].map(|folder| {
        let rows = String::from_utf8(sandbox.read(&format!("{folder}/episodes.jsonl"))).unwrap();
        rows.lines().map(|row| parsed(row)["hash"].take()).collect::<Vec<_>>()
    });
    assert_eq!(extended, fresh);
}

#[test]
fn a_released_row_opens_if_it_is_of_baselines_or_a_kept_loss() {
    let sandbox = released();
    for (folder, episode) in [("eval", 1), ("eval", 8), ("league", 0)] {
        sandbox.run(&format!("report {folder} --seed 1 --episode {episode}")).ok();
        sandbox.run(&format!("replay verify seed1-{episode}.replay")).ok();
    }
    sandbox.run("report eval --seed 1 --episode 9").refused(2, "kept only the worst losses");
}

#[test]
fn a_released_transcript_is_judged_by_todays_reader() {
    let sandbox = released();
    let words =
        "dataset --replays eval/losses/seed1-8.replay --seat 0 --validation 0 --out data --json";
    assert_eq!(sandbox.run(words).json()[0]["misreadLeftOut"], 2);
    assert_eq!(targets(&sandbox), [r#"{"intent": "expand"}"#]);
}

#[test]
fn every_game_is_reported_as_it_was_evaluated_and_extended_beside_a_model() {
    for game in GAMES {
        let (sandbox, model) = (released(), Scripted::model());
        let eval = |seeds| {
            let words =
                format!("eval {game} --policy prompt:plan.txt --out run --json --seeds {seeds}");
            run(sandbox.command(&words).env("OPENAI_BASE_URL", &model.url)).json().remove(0)
        };
        eval("1..1");
        // No call is made to check the folder, though the field is played again.
        assert_eq!(eval("1..1"), sandbox.run("report run --json").json()[0]);
    }
}

#[test]
fn a_baseline_that_plays_otherwise_is_not_pooled() {
    let sandbox = released();
    edit(&sandbox, "league/episodes.jsonl", r#""ticks":"#, r#""ticks":1"#);
    let words = "league cabinet bulwark spinner --set maxTicks=600 --out league";
    sandbox.run(words).refused(2, "bulwark or spinner has changed");
    sandbox.run("report league").ok();
}

#[test]
fn a_program_is_pooled_for_as_long_as_it_plays_the_same() {
    let sandbox = with_bot("echo expand");
    eval_bot(&sandbox, "1..2").ok();
    let files = || ["run/eval.json", "run/episodes.jsonl"].map(|it| sandbox.read(it));
    let before = files();
    let random = "[ $(($(od -An -N1 -tu1 /dev/urandom) % 2)) = 0 ] && echo raid || echo defend";
    for changed in ["echo defend", random] {
        sandbox.write("intent.sh", changed);
        eval_bot(&sandbox, "1..2").refused(2, "has changed");
        assert!(files() == before);
    }
    sandbox.write("intent.sh", "echo expand");
    edit(&sandbox, "bot.sh", "done", "done # only a comment");
    let ran = eval_bot(&sandbox, "1..3");
    assert!(!ran.err.contains("digest") && ran.ok().contains("3 seeds"));
}

#[test]
fn a_change_that_shows_in_one_episode_of_many_is_found() {
    // It defends on one position alone, which a file that no digest covers names.
    let bot = "import json, sys\n\
        for line in sys.stdin:\n    \
            asked = json.loads(line)\n    \
            view = json.dumps(asked['view'])\n    \
            print(view, file=open('seen.log', 'a'))\n    \
            order = {'intent': 'defend' if view == open('rare' + '.dat').read() else 'expand'}\n    \
            print(json.dumps({'type': 'action', 'id': asked['id'], 'action': order}))";
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", bot);
    sandbox.write("rare.dat", "");
    let eval = |seeds: &str, out: &str| {
        let words =
            format!("eval generals --set maxTurns=16 --one-seat --seeds {seeds} --out {out}");
        run(sandbox.command(&words).args(["--policy", "exec:python3 -S bot.py"]))
    };
    // Of nine seeds, every second one is in the sample.
    eval("4..4", "other").ok();
    let seen = String::from_utf8(sandbox.read("seen.log")).unwrap();
    eval("1..9", "run").ok();
    std::fs::remove_dir_all(sandbox.path("run/losses")).unwrap();
    sandbox.write("rare.dat", seen.lines().last().unwrap());
    eval("1..9", "run").refused(2, "no longer plays seed 4");
}

#[test]
fn a_program_that_plays_at_random_is_pooled_by_its_digest() {
    let random =
        "set expand defend gather scout; shift $(($(od -An -N1 -tu1 /dev/urandom) % 4)); echo $1";
    let sandbox = with_bot(random);
    eval_bot(&sandbox, "1..2").ok();
    let ran = eval_bot(&sandbox, "1..3");
    assert!(ran.status == 0 && ran.err.contains("by digest alone"), "{}", ran.err);
    sandbox.write("unrelated.sh", "echo");
    eval_bot(&sandbox, "1..3").ok();
    for (name, change) in [("intent.sh", "echo raid"), ("plan.txt", "other weights")] {
        let before = sandbox.read(name);
        sandbox.write(name, change);
        eval_bot(&sandbox, "1..4").refused(2, "a file that it names, has changed");
        sandbox.write(name, before);
    }
}

#[test]
fn a_random_programs_data_files_and_folders_are_in_its_digest() {
    let random = "cat own.txt >>bot.log; [ $(od -An -N1 -tu1 /dev/urandom) -lt 128 ] && echo raid \
                  || echo defend";
    let sandbox = with_bot(random);
    std::fs::create_dir(sandbox.path("model")).unwrap();
    let files = ["own.txt", "model/weights"];
    files.iter().for_each(|name| sandbox.write(name, "first"));
    let eval = || {
        let words = "eval generals --set maxTurns=40 --out run --seeds 1..2 --policy";
        run(sandbox.command(words).arg("exec:sh bot.sh --model model"))
    };
    eval().ok();
    for name in files {
        eval().ok();
        sandbox.write(name, "second");
        eval().refused(2, "a file that it names, has changed");
        sandbox.write(name, "first");
    }
}

#[test]
fn only_the_size_that_was_planned_gets_a_fixed_interval() {
    let sandbox = Sandbox::new();
    let eval = |seeds| {
        let words = format!("eval generals --policy sprawl crown --out run --json --seeds {seeds}");
        sandbox.run(&words).json().remove(0)["method"].take()
    };
    assert_eq!([eval("1..3"), eval("1..3"), eval("1..4")], ["fixed", "fixed", "sequential"]);
}

#[test]
fn rivals_share_a_tie() {
    let sandbox = Sandbox::new();
    let summary =
        sandbox.run("eval generals --policy rush --field rush --seeds 1..10 --json").json();
    assert!((summary[0]["policies"][0]["winRate"].as_f64().unwrap() - 0.25).abs() < 1e-9);
    let table = sandbox
        .run("play generals --seed 1 --episodes 10 --seat rush --seat rush --seat rush --seat rush")
        .ok();
    let wins = table.split_whitespace().filter_map(|it| it.strip_suffix('%')?.parse::<f64>().ok());
    assert!((wins.sum::<f64>() - 100.0).abs() < 0.3, "{table}");
}

#[test]
fn only_a_reply_that_needed_no_interpreting_is_a_target_in_every_game() {
    for game in GAMES {
        let sandbox = released();
        let model = Scripted::start(|request, count| {
            request.reply(&format!(
                "{}{} ",
                ["", "", "Sure! ", "Sure! "][count % 4],
                request.example()
            ))
        });
        let words = format!(
            "play {game} --seed 1 --seat prompt:plan.txt --seat prompt:plan.txt --out runs"
        );
        run(sandbox.command(&words).env("OPENAI_BASE_URL", &model.url)).ok();
        let counts =
            sandbox.run("dataset --replays runs --seat 0 --validation 0 --out data --json").json();
        assert_eq!(counts[0]["misreadLeftOut"], 0, "{game}");
        let targets = targets(&sandbox);
        assert!(targets[0].ends_with("} ") && targets[1].ends_with('}'), "{targets:?}");
        assert!(targets.iter().all(|it| parsed(it).is_object()));
    }
}
