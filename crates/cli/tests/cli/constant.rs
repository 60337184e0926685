//! The policy that repeats one order.

use serde_json::Value;

use crate::support::{Sandbox, run};

const ORDERS: [(&str, &str); 3] = [
    ("cabinet --set maxTicks=720", r#"{"stance":"aim","aim_at":"RED","target_ball":"B2"}"#),
    ("generals --set maxTurns=80", r#"{"intent":"attack","cities":"always"}"#),
    ("knights --set maxTicks=480", r#"{"intent":"hold","target":[400,300],"say":"here"}"#),
];

#[test]
fn a_constant_order_plays_as_a_program_that_always_sends_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "same.py",
        "import json, sys\nfor line in sys.stdin:\n    \
         print(json.dumps({'type': 'action', 'id': json.loads(line)['id'], 'action': sys.argv[1]}))",
    );
    for (game, order) in ORDERS {
        let results = |policy: String| -> Vec<Value> {
            let mut command = sandbox.command(&format!("play {game} --seed 3 --json"));
            run(command.args(["--seat", &policy, "--seat", &policy])).json()
        };
        let native = results(format!("order:{order}"));
        assert_eq!(native, results(format!("exec:python3 same.py '{order}'")), "{game}");
    }
}

#[test]
fn an_order_that_cannot_be_read_is_refused_before_play() {
    let sandbox = Sandbox::new();
    for (words, cause) in [
        ("play generals --seat order:{intent:attack}", "needs JSON"),
        ("play generals --seat order:[{},{}]", "a list of 4"),
        (r#"play generals --seat order:{"intent":"atack"}"#, "is not an intent"),
        (r#"play cabinet --seat order:{"stance":"aim","victim":"RED"}"#, "victim"),
        (r#"eval knights --policy stand --field order:{"intent":"hold"}"#, "target"),
    ] {
        sandbox.run(words).refused(2, cause);
    }
}
