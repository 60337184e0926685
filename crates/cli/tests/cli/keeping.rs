//! Work is never replaced unasked, and a run that stops keeps what it finished.

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use crate::support::web::Scripted;
use crate::support::{Sandbox, run};

/// Each takes two calls an episode, and with `--jobs 1` finishes at least one seed in ten calls.
const PAID_RUNS: [&str; 3] = [
    "play generals --seat prompt:mine.txt --seed 1 --episodes 8",
    "eval generals --policy prompt:mine.txt --seeds 1..2",
    "dataset generals --policy prompt:mine.txt --seeds 1..2 --validation 0",
];

fn files(sandbox: &Sandbox, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = sandbox.path(folder).read_dir().unwrap().map(Result::unwrap);
    let files = entries.filter(|it| it.path().is_file());
    files
        .map(|it| (it.file_name().into_string().unwrap(), std::fs::read(it.path()).unwrap()))
        .collect()
}

fn paid(sandbox: &Sandbox, model: &Scripted, words: &str, out: &str) -> Command {
    sandbox.write("mine.txt", "Win.");
    let mut command = sandbox.command(&format!("{words} --set maxTurns=16 --jobs 1 --out {out}"));
    command.env("OPENAI_BASE_URL", &model.url).env("COGCADE_MODEL", "stand-in");
    command
}

#[test]
fn other_content_is_replaced_only_with_force() {
    for (first, second) in [
        ("play generals --seed 1 --out out", "play cabinet --seed 1 --out out"),
        (
            "replay fork 1.replay --turn 8 -o out/a",
            "replay fork 1.replay --turn 8 --seat 0=rush -o out/a",
        ),
        ("replay gif 1.replay --tick 9 -o out/a.png", "replay gif 1.replay --tick 99 -o out/a.png"),
        (
            "dataset generals --policy crown --seeds 1..2 --out out",
            "dataset --replays 1.replay --out out",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run("play generals --seed 1 --out .").ok();
        sandbox.run(first).ok();
        let before = files(&sandbox, "out");
        sandbox.run(first).ok();
        sandbox.run(second).refused(2, "--force");
        assert!(files(&sandbox, "out") == before, "{second}");
        sandbox.run(&format!("{second} --force")).ok();
        assert!(files(&sandbox, "out") != before, "{second}");
    }
}

#[test]
fn a_paid_transcript_is_kept_and_no_call_is_made_in_vain() {
    let (sandbox, model) = (Sandbox::new(), Scripted::model());
    let play = || run(&mut paid(&sandbox, &model, PAID_RUNS[0], "out"));
    play().ok();
    let (before, calls) = (files(&sandbox, "out"), model.requests().len());
    play().refused(2, "--force");
    sandbox.run("play generals --seed 1 --out out").refused(2, "1.transcript.jsonl");
    assert!(files(&sandbox, "out") == before && model.requests().len() == calls);
    sandbox.run("play generals --seed 1 --out out --force").ok();
    assert!(!sandbox.path("out/1.transcript.jsonl").exists());
}

#[test]
fn the_same_command_resumes_after_a_providers_refusal() {
    for words in PAID_RUNS {
        let (sandbox, is_paid_up) = (Sandbox::new(), Arc::new(AtomicBool::new(false)));
        let account = is_paid_up.clone();
        let model = Scripted::start(move |request, count| match count {
            11.. if !account.load(Ordering::Relaxed) => (402, "{}".into()),
            _ => request.reply(&request.example()),
        });
        let stopped = run(&mut paid(&sandbox, &model, words, "out"));
        let told = format!("Model calls made: {}.", model.requests().len());
        assert!(stopped.status == 1 && stopped.err.contains(&told), "{}", stopped.err);
        is_paid_up.store(true, Ordering::Relaxed);
        let calls = model.requests().len();
        run(&mut paid(&sandbox, &model, words, "out")).ok();
        assert!(model.requests().len() - calls <= 6, "{words}");
        run(&mut paid(&sandbox, &model, words, "whole")).ok();
        let (resumed, whole) = (files(&sandbox, "out"), files(&sandbox, "whole"));
        assert!(resumed.keys().eq(whole.keys()), "{:?}", resumed.keys());
        let lines = |bytes: &Vec<u8>| bytes.iter().filter(|&&byte| byte == b'\n').count();
        for (name, bytes) in resumed.iter().filter(|(name, _)| name.ends_with(".jsonl")) {
            assert_eq!(lines(bytes), lines(&whole[name]), "{name}");
        }
    }
}

#[test]
fn ctrl_c_keeps_what_is_finished_and_leaves_no_temporary_file() {
    for (words, kept) in PAID_RUNS.into_iter().zip(["5.replay", "report.html", "train.jsonl"]) {
        let (sandbox, (reached, has_reached)) = (Sandbox::new(), mpsc::channel());
        let model = Scripted::start(move |request, count| {
            if count == 11 {
                reached.send(()).unwrap();
                std::thread::sleep(std::time::Duration::from_secs(5));
            }
            request.reply(&request.example())
        });
        let mut command = paid(&sandbox, &model, words, "out");
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        has_reached.recv().unwrap();
        run(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())])).ok();
        assert_eq!(child.wait().unwrap().signal(), Some(2));
        let left = files(&sandbox, "out");
        assert!(!left[kept].is_empty() && left.keys().all(|it| !it.starts_with('.')), "{words}");
        run(&mut paid(&sandbox, &model, words, "out")).ok();
    }
}

#[test]
fn a_dataset_reads_compressed_replays_and_counts_a_copy_once() {
    let (sandbox, model) = (Sandbox::new(), Scripted::model());
    run(&mut paid(&sandbox, &model, PAID_RUNS[0], "runs")).ok();
    let dataset = |out: &str| {
        sandbox.run(&format!("dataset --replays runs --seat 0 --validation 0 --out {out}")).ok();
        String::from_utf8(sandbox.read(&format!("{out}/train.jsonl"))).unwrap()
    };
    let plain = dataset("plain");
    let gzip = "gzip 1.* 2.replay && gzip -k 3.replay";
    run(Command::new("sh").args(["-c", gzip]).current_dir(sandbox.path("runs"))).ok();
    assert!(plain.contains("Win.") && dataset("mixed").replace(".gz", "") == plain);
}
