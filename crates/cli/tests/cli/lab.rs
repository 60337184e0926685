//! `eval`, `league` and `dataset`.

use std::collections::HashSet;

use serde_json::Value;

use crate::support::web::Scripted;
use crate::support::{GAMES, Ran, Sandbox, parsed, run};

const PAIR: &str = "eval generals --policy sprawl --policy crown --json";
const PROMPTS: &str = "eval generals --policy prompt:old.txt --policy prompt:new.txt --json";

fn summary(ran: Ran) -> Value {
    ran.json().remove(0)
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

fn lines(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    text(sandbox, name).lines().map(parsed).collect()
}

fn with_prompts() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old.txt", "Hold on.");
    sandbox.write("new.txt", "Hold on.");
    sandbox
}

fn ask(sandbox: &Sandbox, model: &Scripted, words: &str) -> Ran {
    run(sandbox.command(words).env("OPENAI_BASE_URL", &model.url))
}

#[test]
fn rotation_cancels_the_seats_and_a_policy_never_beats_itself() {
    let same = "eval generals --policy sprawl --policy sprawl --seeds 1..12 --json";
    let same = summary(Sandbox::new().run(same));
    assert_eq!(
        (&same["verdict"], &same["policies"][1]["name"]),
        (&"undecided".into(), &"sprawl#2".into())
    );
    assert!((same["policies"][0]["mean"].as_f64().unwrap() - 0.5).abs() < 1e-3);
    assert_eq!(same["policies"][0]["episodes"], 48);
}

#[test]
fn an_early_stop_does_not_depend_on_threads_or_interruptions() {
    let sandbox = Sandbox::new();
    let decide = |more| summary(sandbox.run(&format!("{PAIR} --until-decided --seeds {more}")));
    let alone = decide("1..500 --jobs 1");
    assert!(alone["verdict"] == "better" && alone["seeds"].as_u64().unwrap() < 200, "{alone}");
    assert_eq!(decide("1..500 --jobs 7"), alone);
    assert!(decide("1..3 --out run")["comparisons"][0]["moreSeeds"].is_u64());
    for _ in 0..2 {
        assert_eq!(decide("1..500 --out run")["comparisons"], alone["comparisons"]);
    }
    assert_eq!(
        summary(sandbox.run(&format!("{PAIR} --seeds 1..1 --out run")))["method"],
        "sequential"
    );
}

#[test]
fn a_verdict_takes_few_episodes_and_counts_whole_seeds_too() {
    let sandbox = Sandbox::new();
    let mut episodes: Vec<_> = (0..5)
        .map(|range| {
            let seeds = format!("{range}001..{range}900");
            let found = summary(sandbox.run(&format!("{PAIR} --until-decided --seeds {seeds}")));
            assert_eq!(found["verdict"], "better");
            found["episodes"].as_u64().unwrap()
        })
        .collect();
    episodes.sort();
    assert!(episodes[2] <= 132, "{episodes:?}");
    sandbox.run(&format!("{PAIR} --seeds 1..2 --out run")).ok();
    let mixed = summary(sandbox.run(&format!("{PAIR} --one-seat --seeds 1..5 --out run")));
    assert!(mixed["oneSeatSeeds"] == 3 && mixed["episodes"] == 2 * 8 + 3 * 2, "{mixed}");
    assert_eq!(summary(sandbox.run("report run --json")), mixed);
}

#[test]
fn policies_that_hardly_differ_stop_as_equal() {
    let sandbox = Sandbox::new();
    let twins = "eval generals --set maxTurns=40 --policy old=crown new=crown --until-decided";
    let printed = sandbox.run(&format!("{twins} --equal-within 0.2 --out run")).ok();
    assert!(printed.contains("new and old are equal within 0.2."), "{printed}");
    let found = summary(sandbox.run("report run --json"));
    assert!(found["verdict"] == "equal" && found["seeds"].as_u64().unwrap() < 30, "{found}");
    assert_eq!(
        summary(sandbox.run("report run --json --equal-within 0.01"))["verdict"],
        "undecided"
    );
    sandbox.run(&format!("{twins} --equal-within nan")).refused(2, "above 0");
}

#[test]
fn a_folder_records_what_each_label_stood_for() {
    let sandbox = Sandbox::new();
    let eval = |second: &str| {
        let words = "eval generals --set maxTurns=16 --seeds 1..1 --out run --json --policy a=rush";
        run(sandbox.command(words).arg(second))
    };
    eval("my bot=crown").refused(2, "a label is");
    let bot = crate::support::example_bot();
    let found = summary(eval(&format!("v2={bot} --api-key hunter2 --max-tokens=3")));
    let (first, second) = (&found["policies"][0], &found["policies"][1]);
    assert!(first["name"] == "a" && first["spec"] == "rush" && second["name"] == "v2", "{found}");
    assert!(text(&sandbox, "run/eval.json").contains("bot.py --api-key ... --max-tokens=3"));
}

#[test]
fn a_dry_run_writes_nothing() {
    let sandbox = Sandbox::new();
    let eval = "eval generals --set maxTurns=16 --policy rush --policy crown --out run --seeds";
    assert!(sandbox.run(&format!("{eval} 1..2 --dry-run")).ok().starts_with("16 episodes"));
    assert!(!sandbox.path("run").exists());
    sandbox.run(&format!("{eval} 1..2")).ok();
    let described = text(&sandbox, "run/eval.json");
    let told = sandbox.run(&format!("{eval} 1..5 --dry-run --equal-within 5")).ok();
    assert!(told.contains("folder: 2. Left to play: 3."), "{told}");
    assert_eq!(text(&sandbox, "run/eval.json"), described);
}

#[test]
fn every_policy_meets_the_same_draw_of_a_mixed_field() {
    let sandbox = Sandbox::new();
    let eval = |more| sandbox.run(&format!("{PAIR} --seeds 1..4 --out run --field rush {more}"));
    assert_eq!(summary(eval("--field mild=crown"))["field"]["name"], "rush, mild");
    let tables = |policy: &str| -> Vec<_> {
        let rows = lines(&sandbox, "run/episodes.jsonl").into_iter();
        let rivals = |row: Value| {
            let seats = (0..4).filter(|&seat| row["rotation"] != seat);
            seats.map(|seat| row["seats"][seat]["policy"].to_string()).collect::<Vec<_>>()
        };
        rows.filter(|row| row["policy"] == policy).map(rivals).collect()
    };
    assert_eq!(tables("sprawl"), tables("crown"));
    assert!(tables("crown").iter().collect::<HashSet<_>>().len() > 3);
    eval("--field mild=crown").ok();
    eval("").refused(2, "policies in the field");
}

#[test]
fn a_folder_cut_off_anywhere_resumes_to_the_same_rows() {
    let sandbox = Sandbox::new();
    let finish = || summary(sandbox.run(&format!("{PAIR} --seeds 1..4 --out run")));
    let (whole, rows) = (finish(), sandbox.read("run/episodes.jsonl"));
    let first_line = rows.iter().position(|&byte| byte == b'\n').unwrap();
    for cut in [0, first_line, first_line + 1, rows.len() / 2, rows.len() - 1, rows.len()] {
        sandbox.write("run/episodes.jsonl", &rows[..cut]);
        assert_eq!((finish(), sandbox.read("run/episodes.jsonl")), (whole.clone(), rows.clone()));
    }
    assert_eq!(summary(sandbox.run(&format!("{PAIR} --seeds 3..6 --out run")))["episodes"], 48);
}

#[test]
fn a_folder_refuses_other_runs_other_formats_and_a_second_writer() {
    let sandbox = Sandbox::new();
    let again = |more| sandbox.run(&format!("{PAIR} --seeds 1..2 --out run {more}"));
    again("").ok();
    let rows = sandbox.read("run/episodes.jsonl");
    again("--field crown").refused(2, "it has sprawl where this run has crown");
    again("--set maxTurns=100").refused(2, "maxTurns");
    let writer = std::fs::File::open(sandbox.path("run/episodes.jsonl")).unwrap();
    writer.lock().unwrap();
    again("").refused(2, "another run");
    writer.unlock().unwrap();
    assert_eq!(sandbox.read("run/episodes.jsonl"), rows);
    sandbox.write("run/episodes.jsonl", [&rows[..], &rows].concat());
    again("").refused(2, "counted already");
    sandbox.write("run/eval.json", r#"{"format":2}"#);
    again("").refused(2, "format 2");
}

#[test]
fn a_league_ranks_policies_that_held_every_seat_equally() {
    let sandbox = Sandbox::new();
    let league =
        summary(sandbox.run("league generals sprawl crown rush --seeds 1..5 --out run --json"));
    let means = league["policies"].as_array().unwrap().iter().map(|it| it["mean"].as_f64());
    assert!(means.rev().is_sorted());
    let (pairs, ranked) = (league["comparisons"].as_array().unwrap(), &league["policies"]);
    assert_eq!(pairs.len(), 3);
    assert!(pairs[2]["policy"] == ranked[0]["name"] && pairs[2]["against"] == ranked[2]["name"]);
    let rows = lines(&sandbox, "run/episodes.jsonl");
    for (seat, name) in (0..4).flat_map(|seat| ["sprawl", "crown", "rush"].map(|it| (seat, it))) {
        assert_eq!(rows.iter().filter(|row| row["seats"][seat]["policy"] == name).count(), 10);
    }
    sandbox.run("league generals crown").refused(2, "from 2");
}

#[test]
fn a_shared_score_is_measured_by_role_or_as_a_team() {
    let sandbox = Sandbox::new();
    let eval = |more| {
        summary(sandbox.run(&format!("eval knights --seeds 1..2 --json --policy phalanx {more}")))
    };
    let roles = &eval("--policy phalanx")["comparisons"][0]["roles"];
    assert!(roles["knight"]["mean"] == 0.0 && roles["archer"]["mean"] == 0.0, "{roles}");
    assert_eq!(eval("--team")["episodes"], 2);
    sandbox.run("eval cabinet --policy bulwark --team").refused(2, "compete");
}

#[test]
fn replies_are_cached_for_a_rerun_but_never_shared_between_episodes() {
    let (sandbox, model) = (with_prompts(), Scripted::model());
    let eval = |more| ask(&sandbox, &model, &format!("{PROMPTS} --seeds 1..1 --jobs 1 {more}"));
    let stopped = eval("--max-calls 3 --no-cache");
    assert!(stopped.status == 1 && stopped.err.contains("budget of 3"), "{}", stopped.err);
    assert_eq!(model.requests().len(), 3);
    let first = summary(eval("--out run"));
    let (usage, calls) = (&first["policies"][1]["usage"], model.requests().len());
    assert!(usage["cached"] == 0 && usage["calls"] == (calls - 3) / 2, "{usage}");
    assert_eq!(summary(eval(""))["policies"][1]["usage"]["cached"], usage["calls"]);
    assert_eq!(model.requests().len(), calls);

    let (replay, seat) =
        (first["losses"][0]["replay"].as_str().unwrap(), &first["losses"][0]["seat"]);
    sandbox.run(&format!("replay verify {replay}")).ok();
    assert!(
        sandbox
            .run(&format!("replay show {replay} --turn 0 --seat {seat}"))
            .ok()
            .contains("Hold on.")
    );
    sandbox.write("new.txt", "Charge.");
    eval("--out run").refused(2, "the text of new, or a file that it names, has changed");
}

#[test]
fn a_model_that_never_played_gets_no_verdict_and_fails_the_run() {
    let (sandbox, model) = (Sandbox::new(), Scripted::start(|request, _| request.reply("Pass.")));
    sandbox.write("<b>.txt", "Win.");
    let ran = ask(
        &sandbox,
        &model,
        "eval generals --policy crown --policy prompt:<b>.txt --seeds 1..30 --json --out run",
    );
    let found = parsed(&ran.out);
    assert!(ran.status == 1 && ran.err.contains("never played"), "{}", ran.err);
    assert!(found["comparisons"][0]["difference"]["high"].as_f64().unwrap() < 0.0, "{found}");
    assert!(found["verdict"] == "undecided" && found["policies"][1]["fallbackRate"] == 1.0);
    assert!(text(&sandbox, "run/report.html").contains("&lt;b&gt;: parse_error"));
}

#[test]
fn a_misspelt_model_stops_the_run_with_the_providers_words() {
    let sandbox = with_prompts();
    let model = Scripted::start(|_, _| (404, r#"{"error":{"message":"no such model"}}"#.into()));
    let ran = ask(&sandbox, &model, "eval generals --policy prompt@typo=old.txt --jobs 1");
    assert!(ran.status == 1 && ran.err.contains("refused by typo"), "{}", ran.err);
    assert_eq!((ran.err.matches("no such model").count(), model.requests().len()), (1, 1));
}

#[test]
fn repairs_are_counted_told_once_and_marked_in_a_loss() {
    let sandbox = with_prompts();
    let model = Scripted::start(|request, _| request.reply(r#"{"intent":"riad"}"#));
    let ran = ask(
        &sandbox,
        &model,
        "eval generals --policy prompt:old.txt --seeds 1..1 --out run --json",
    );
    assert_eq!(ran.err.matches("riad").count(), 1, "{}", ran.err);
    let found = summary(ran);
    assert_eq!(found["policies"][0]["repairs"], model.requests().len());
    let shown = sandbox
        .run(&format!("replay show {}", found["losses"][0]["replay"].as_str().unwrap()))
        .ok();
    assert!(shown.contains("llm, REPAIRED") && shown.contains("key moment"), "{shown}");
    sandbox.run("dataset --replays run/losses --out data").ok();
}

#[test]
fn a_dataset_is_split_by_seed_and_is_the_same_from_play_or_replays() {
    let sandbox = Sandbox::new();
    sandbox.run("dataset generals --policy crown --seeds 1..8 --validation 0.5 --out data").ok();
    let [train, validation] = ["data/train.jsonl", "data/validation.jsonl"].map(|name| {
        lines(&sandbox, name).iter().map(|it| it["origin"]["seed"].as_i64()).collect::<HashSet<_>>()
    });
    assert!(!validation.is_empty() && train.is_disjoint(&validation));
    assert_eq!(train.len() + validation.len(), 8);
    for (game, baseline) in GAMES.into_iter().zip(["spinner", "crown", "phalanx"]) {
        sandbox.run(&format!("play {game} --seat {baseline} --seed 1 --out played --force")).ok();
        let chats = |source: &str| {
            sandbox.run(&format!("dataset {source} --validation 0 --out data --force")).ok();
            let rows = lines(&sandbox, "data/train.jsonl").into_iter();
            rows.filter(|it| it["origin"]["seat"] == 0)
                .map(|it| it["messages"].clone())
                .collect::<Vec<_>>()
        };
        let played = chats(&format!("{game} --policy {baseline} --seeds 1..1"));
        assert!(!played.is_empty() && played == chats("--replays played/1.replay --seat 0"));
    }
}

#[test]
fn a_dataset_of_completions_has_no_null_and_says_what_length_it_needs() {
    let sandbox = Sandbox::new();
    let line = "dataset generals --policy crown --seeds 1..1 --validation 0";
    let said = sandbox.run(&format!("{line} --out chats")).ok();
    let counts = summary(sandbox.run(&format!("{line} --completions --out pairs --json")));
    let limit = counts["longest"]["maxLength"].as_u64().unwrap() as usize;
    assert!(said.contains(&format!("max_length={limit}")), "{said}");
    let [chats, pairs] = ["chats", "pairs"].map(|it| lines(&sandbox, &format!("{it}/train.jsonl")));
    assert_eq!(chats.len(), pairs.len());
    for (chat, pair) in chats.iter().zip(&pairs) {
        let messages = chat["messages"].as_array().unwrap();
        assert_eq!(pair["prompt"].as_array().unwrap(), &messages[..2]);
        assert_eq!(pair["completion"].as_array().unwrap(), &messages[2..]);
        assert!(
            messages.iter().map(|it| it["content"].as_str().unwrap().len()).sum::<usize>() < limit
        );
        assert!(pair["origin"].as_object().unwrap().values().all(|it| !it.is_null()), "{pair}");
    }
}

#[test]
fn a_league_loss_is_an_episode_that_no_seat_of_the_policy_won() {
    let sandbox = Sandbox::new();
    let league = summary(sandbox.run("league generals sprawl rush --seeds 1..3 --out run --json"));
    let (rows, losses) = (lines(&sandbox, "run/episodes.jsonl"), league["losses"].as_array());
    assert!(!losses.unwrap().is_empty());
    for loss in losses.unwrap() {
        let is_it = |row: &&Value| {
            let name = format!("seed{}-{}.replay", row["seed"], row["episode"]);
            loss["replay"].as_str().unwrap().ends_with(&name)
        };
        let mut seats = rows.iter().find(is_it).unwrap()["seats"].as_array().unwrap().iter();
        assert!(seats.all(|it| it["policy"] != loss["policy"] || it["win"] == false), "{loss}");
    }
}

#[test]
fn a_dataset_takes_from_a_fork_only_what_was_played_after_it() {
    let sandbox = Sandbox::new();
    sandbox.run("play generals --seed 1 --out .").ok();
    sandbox.run("replay fork 1.replay --turn 24 --seat 0=crown").ok();
    sandbox.run("replay fork 1.fork.replay --turn 16 --out again.replay").ok();
    for (file, turn) in [("1.fork.replay", 24), ("again.replay", 16)] {
        sandbox.run(&format!("dataset --replays {file} --validation 0 --out data --force")).ok();
        let first = lines(&sandbox, "data/train.jsonl")[0]["origin"].take();
        assert!(first["turn"] == turn && first["policy"] == "crown", "{first}");
    }
}

#[test]
fn a_dataset_keeps_the_episodes_that_its_budget_paid_for() {
    let sandbox = with_prompts();
    let model = Scripted::start(|request, count| match count {
        0..3 => (429, String::new()),
        _ => request.reply(&request.example()),
    });
    let words = "dataset generals --policy prompt:old.txt --set maxTurns=16 --max-calls 5 --validation 0 --out data";
    let ran = ask(&sandbox, &model, words);
    assert!(ran.status == 1 && ran.err.contains("stopped early"), "{}", ran.err);
    assert_eq!((lines(&sandbox, "data/train.jsonl").len(), model.requests().len()), (4, 8));
}

#[test]
fn a_dataset_leaves_fallbacks_out() {
    let sandbox = with_prompts();
    // Of every three calls, two are one turn's failed attempts.
    let model = Scripted::start(|request, count| {
        request.reply(&if count % 3 == 0 { request.example() } else { "Pass.".into() })
    });
    let words = "dataset generals --policy prompt:old.txt --seeds 1..1 --jobs 1 --validation 0 --out data --json";
    let (counts, calls) = (summary(ask(&sandbox, &model, words)), model.requests().len());
    let rows = lines(&sandbox, "data/train.jsonl");
    assert!(rows.len() == calls.div_ceil(3) && counts["fallbacksLeftOut"] == calls / 3, "{counts}");
    assert_eq!(rows[0]["messages"][1]["content"], model.requests()[0].user());
}

#[test]
fn another_server_or_an_edited_program_is_never_pooled_with_the_old() {
    let sandbox = with_prompts();
    let eval = |more| {
        let model = Scripted::model();
        (ask(&sandbox, &model, &format!("{PROMPTS} --seeds 1..1 {more}")), model)
    };
    let ((first, old), (second, new)) = (eval("--out run"), eval(""));
    assert_eq!((first.status, second.status, new.requests().len()), (0, 0, old.requests().len()));
    eval("--out run").0.refused(2, "the model of");

    let bot = std::fs::read_to_string(crate::support::project("examples/bots/bot.py")).unwrap();
    let eval = |source: &str| {
        sandbox.write("bot.py", source);
        let mut command = sandbox.command("eval generals --seeds 1..1 --out bot --policy");
        crate::support::run(command.arg("exec:python3 -u bot.py"))
    };
    assert!(eval(&bot).ok().contains("python3 bot.py"));
    eval(&bot.replace("cheap", "never")).refused(2, "has changed");
}
