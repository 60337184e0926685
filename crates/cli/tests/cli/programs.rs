//! No process that a program starts outlives its episode.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::hosted::Hosted;
use crate::support::{Sandbox, run};

/// A child that ignores polite signals. It shares the command's standard error, which therefore
/// ends only once the child has gone.
const CHILD: &str = "(trap '' INT TERM; echo started >&2; sleep 20; echo outlived >&2) &";

fn play(sandbox: &Sandbox, rest_of_program: &str) -> Command {
    sandbox.write("bot.sh", format!("{CHILD}\n{rest_of_program}"));
    let mut command = sandbox.command("play generals --set maxTurns=8 --seat");
    command.arg("exec:sh bot.sh");
    command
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
    assert_child_ends_on("TERM", hosted.player_command(0).args(["--policy", "exec:sh bot.sh"]));
}
