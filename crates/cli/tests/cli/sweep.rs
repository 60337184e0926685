//! Searching for a policy.

use crate::support::{Sandbox, run};

#[test]
fn the_winners_score_is_what_an_evaluation_gives_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    for (game, seating) in [
        ("cabinet --set maxTicks=720", ""),
        ("generals --set maxTurns=80", "--field crown"),
        ("knights --set maxTicks=480", "--team"),
    ] {
        let common = format!("{game} {seating} --seeds 1..5 --json");
        let sweep =
            |jobs| sandbox.run(&format!("sweep {common} --episodes 200 --jobs {jobs}")).json();
        let found = sweep(1).remove(0);
        assert_eq!(found, sweep(3)[0]);
        let mut eval = sandbox.command(&format!("eval {common} --policy"));
        let summary = run(eval.arg(found["winner"].as_str().unwrap())).json().remove(0);
        assert_eq!(found["summary"], summary);
    }
}

#[test]
fn a_program_that_fails_does_not_win_by_the_baseline_that_stands_in() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bot.sh",
        r#"[ $1 = crash ] && exit 1
           for turn in 0 8 16 24 32 40; do
             read line; echo "{\"type\":\"action\",\"turn\":$turn,\"action\":{\"reserve\":999}}"
           done"#,
    );
    let mut sweep =
        sandbox.command("sweep generals --set maxTurns=40 --episodes 100 --seeds 1..2 --json");
    let ran = run(sweep.args(["--policy", "exec:sh bot.sh <crash|idle>"]));
    assert!(ran.err.contains("exec:sh bot.sh crash"), "{}", ran.err);
    assert_eq!(ran.json()[0]["winner"], "exec:sh bot.sh idle");
}

#[test]
fn a_template_that_cannot_be_searched_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "Win.");
    for (words, cause) in [
        ("--policy rush", "nothing to vary"),
        (r#"--policy order:{"reserve":<9..1>}"#, "not a range"),
        (r#"--policy order:{"resrve":<1..9>}"#, "resrve"),
        ("--field prompt:a.txt", "no prompt"),
        ("--team", "no team"),
        (r#"--policy order:{"reserve":<1e-20..2e-20>}"#, "narrower"),
    ] {
        sandbox.run(&format!("sweep generals {words}")).refused(2, cause);
    }
}
