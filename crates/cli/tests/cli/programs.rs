//! Programs: how long they live, what they are sent, and what is kept of their words.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::hosted::Hosted;
use crate::support::{Sandbox, parsed, run};

/// A child that ignores polite signals. It holds the command's standard error as descriptor 3, which
/// therefore ends only once the child has gone.
const CHILD: &str = "(trap '' INT TERM; echo started >&3; sleep 20; echo outlived >&3) &";

fn sharing_standard_error(command: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", r#"exec "$@" 3>&2"#, "sh"])
        .arg(command.get_program())
        .args(command.get_args());
    shell.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.current_dir(command.get_current_dir().unwrap());
    shell
}

fn play(sandbox: &Sandbox, rest_of_program: &str) -> Command {
    sandbox.write("bot.sh", format!("{CHILD}\n{rest_of_program}"));
    let mut command = sandbox.command("play generals --set maxTurns=8 --seat");
    sharing_standard_error(command.arg("exec:sh bot.sh"))
}

#[test]
fn a_programs_children_end_with_the_episode() {
    let ran = run(&mut play(&Sandbox::new(), "while read line; do echo nonsense; done"));
    assert!(ran.status == 0 && !ran.err.contains("outlived"), "{}", ran.err);
}

/// Sends the command a signal once the child has started, and waits for both to go.
fn assert_child_ends_on(signal: &str, command: &mut Command) {
    let mut command = command.stderr(Stdio::piped()).spawn().unwrap();
    let (mut log, mut heard) = (BufReader::new(command.stderr.take().unwrap()), String::new());
    log.read_line(&mut heard).unwrap();
    assert_eq!(heard, "started\n");
    let kill = format!("kill -s {signal} {}", command.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    log.read_to_string(&mut heard).unwrap();
    assert!(!command.wait().unwrap().success() && !heard.contains("outlived"), "{heard}");
}

#[test]
fn a_programs_children_end_with_the_command_whatever_ends_it() {
    for signal in ["INT", "TERM", "KILL"] {
        assert_child_ends_on(signal, &mut play(&Sandbox::new(), "wait"));
    }
}

#[test]
fn a_hosted_programs_children_end_with_its_player() {
    let hosted = Hosted::start("generals", json!({}), &[]);
    hosted.sandbox.write("bot.sh", format!("{CHILD} wait"));
    let mut player = hosted.player_command(0);
    player.args(["--policy", "exec:sh bot.sh"]);
    assert_child_ends_on("TERM", &mut sharing_standard_error(&player));
}

/// A bot that plays many episodes, and runs `before` and `after` around each answer.
fn lasting_bot(sandbox: &Sandbox, before: &str, after: &str) -> &'static str {
    let script = format!(
        r#"import json, os, sys, time
print(json.dumps({{"type": "hello", "many_episodes": True}}))
for line in sys.stdin:
    d = json.loads(line)
    order = {{"intent": "gather"}}
    {before}
    print(json.dumps({{"type": "action", "id": d["id"], "action": order}}))
    {after}
"#
    );
    sandbox.write("bot.py", script);
    "exec:python3 bot.py"
}

/// Three episodes of three turns, one after the other.
fn play_three(sandbox: &Sandbox, bot: &str, more: &str) -> (Vec<Value>, String) {
    let words = "play generals --set maxTurns=24 --seed 1 --episodes 3 --jobs 1 --json --out out";
    let ran = run(sandbox.command(&format!("{words} {more} --seat")).arg(bot));
    (ran.out.lines().map(parsed).collect(), ran.err)
}

#[test]
fn a_program_that_plays_many_episodes_is_started_once_and_its_log_is_kept() {
    let sandbox = Sandbox::new();
    let log = r#"print(os.getpid(), d["episode"], "system" in d, file=sys.stderr)"#;
    let (_, err) = play_three(&sandbox, lasting_bot(&sandbox, log, ""), "");
    let process = err.split_once("] ").unwrap().1.split(' ').next().unwrap();
    let lines: Vec<_> = err.lines().collect();
    assert_eq!(lines[0], format!("[seed 1, seat 0, turn 0] {process} 1 True"));
    assert_eq!(lines[8], format!("[seed 3, seat 0, turn 16] {process} 3 False"));
    assert_eq!(err.matches("True").count(), 1);
    let transcript = String::from_utf8(sandbox.read("out/2.transcript.jsonl")).unwrap();
    for exchange in transcript.lines().map(parsed) {
        assert_eq!(exchange["stderr"], format!("{process} 2 False\n"));
    }
    let shown = sandbox.run("replay show out/2.replay --seat 0 --turn 8").ok();
    assert!(shown.contains(&format!("{process} 2 False")), "{shown}");
}

#[test]
fn a_program_that_crashes_or_hangs_spoils_no_other_episode() {
    let limits = "--set turnBudgetMs=3000 --set attempt1Ms=2000 --set retryMs=1000";
    let once = r#"if d["turn"] == 8 and not os.path.exists("done"): open("done", "w");"#;
    for (before, after, fallbacks) in [
        (&*format!("{once} 1 / 0"), "", [2, 0, 0]),
        (&format!("{once} time.sleep(4)"), "", [1, 0, 0]),
        ("", r#"if d["turn"] == 16: sys.exit(3)"#, [0, 0, 0]),
        ("", r#"if d["turn"] == 16 and d["episode"] == 2: time.sleep(60)"#, [0, 0, 0]),
    ] {
        let sandbox = Sandbox::new();
        let (results, err) = play_three(&sandbox, lasting_bot(&sandbox, before, after), limits);
        let counted: Vec<_> = results.iter().map(|it| it["fallbackTurns"][0].clone()).collect();
        assert_eq!(counted, fallbacks, "{before}{after}: {err}");
        assert_eq!(before.contains("1 / 0"), err.contains("turn 8] ZeroDivisionError"), "{err}");
    }
}

#[test]
fn a_crash_is_seen_though_a_child_holds_the_output_and_counts_against_a_league() {
    let sandbox = Sandbox::new();
    let crash = r#"if d["turn"] == 8: __import__("subprocess").Popen(["sleep", "100"]); 1 / 0"#;
    let words = "eval generals --set maxTurns=24 --seeds 1..1 --json --policy";
    let ran = run(sandbox.command(words).arg(lasting_bot(&sandbox, crash, "")));
    assert!(ran.err.contains("the program has ended (exit status: 1)"), "{}", ran.err);
    assert_eq!(parsed(&ran.out)["policies"][0]["refusals"]["episodeRate"], 1.0);
}

#[test]
fn marks_are_no_repair_and_change_nothing_but_their_own_records() {
    let play = |marks: &str| {
        let sandbox = Sandbox::new();
        let (results, _) = play_three(&sandbox, lasting_bot(&sandbox, marks, ""), "");
        sandbox.run("replay verify out/1.replay").ok();
        let turn =
            sandbox.run("replay show out/1.replay --seat 0 --turn 8 --json").json().remove(0);
        assert_eq!(turn["exchanges"][0]["repairs"], json!([]));
        (results, turn["marks"].clone())
    };
    let (plain, no_marks) = play("");
    let (marked, marks) = play(r#"order["marks"] = [{"at": [1, 2], "text": "here"}, {"to": 3}]"#);
    assert_eq!((plain, no_marks), (marked, json!([])));
    assert_eq!(marks[0], json!({ "at": [96.0, 160.0], "text": "here" }));
    assert!(marks[1]["text"].as_str().unwrap().starts_with("mark 2 is not"));
}
