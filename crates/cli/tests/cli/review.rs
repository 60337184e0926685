//! Finding the orders that cost a seat most.

use crate::support::{Sandbox, run};

/// It gives one order throughout, but for a turn on which it never leaves its crown.
const BOT: &str = r#"import json, sys
for line in sys.stdin:
    d = json.loads(line)
    order = {"intent": "expand", "reserve": 999 if d["turn"] == 16 else 0}
    print(json.dumps({"type": "action", "id": d["id"], "action": order}))
"#;

#[test]
fn the_commands_of_a_review_show_the_difference_that_it_names() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", BOT);
    let mut play = sandbox.command("play generals --set maxTurns=64 --seed 2 --out out");
    run(play.args(["--seat", "exec:python3 bot.py", "--seat", "exec:python3 bot.py"])).ok();
    let review = sandbox.run("replay review out/2.replay --seat 1 --json").json().remove(0);
    assert_eq!(
        (&review["futures"], &review["standIns"][0]["likeness"]),
        (&1.into(), &0.875.into())
    );

    let shown = sandbox.run("replay review out/2.replay --seat 1").ok();
    assert!(shown.contains("stands in for python3 bot.py"), "{shown}");
    let commands: Vec<_> = shown.lines().filter_map(|it| it.split_once(": cogcade ")).collect();
    let score = |command: &str| {
        let results = sandbox.run(&format!("{} --json", command.replace('\'', ""))).json();
        results[0]["scores"][1].as_f64().unwrap()
    };
    let point = review["points"].as_array().unwrap().iter();
    let point = point.clone().find(|it| it["tick"] == review["worst"][0]["tick"]).unwrap();
    assert!((score(commands[0].1) - point["expected"].as_f64().unwrap()).abs() < 1e-3, "{shown}");
}

#[test]
fn a_review_is_the_same_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.run("play knights --set maxTicks=480 --seed 1 --out out").ok();
    let review =
        |more| sandbox.run(&format!("replay review out/1.replay --seat 2 --effort 300 {more}"));
    let shown = review("--jobs 1").ok();
    assert!(shown.contains("futures") && shown == review("--jobs 3").ok(), "{shown}");
    review("--expert champ").refused(2, "champion");
}
