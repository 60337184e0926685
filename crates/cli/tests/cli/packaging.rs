//! Packaging a policy, and a manifest of one's own.

use serde_json::{Value, json};

use crate::support::hosted::{Hosted, Process};
use crate::support::web::Scripted;
use crate::support::{GAMES, Ran, Sandbox, example_bot, parsed, run};

const BOT: &str = r#"import json, sys
from helpers.orders import choose
for line in sys.stdin:
    order = choose(sys.argv[1].removeprefix("--plan="))
    print(json.dumps({"type": "action", "id": json.loads(line)["id"], "action": order}))
"#;

fn package(sandbox: &Sandbox, words: &str, policy: &str) -> Ran {
    run(sandbox.command(&format!("package {words}")).args(["--policy", policy]))
}

fn dockerfile(sandbox: &Sandbox, folder: &str) -> String {
    String::from_utf8(sandbox.read(&format!("{folder}/Dockerfile"))).unwrap()
}

#[test]
fn the_example_bot_is_packaged_for_every_game() {
    let sandbox = Sandbox::new();
    for game in GAMES {
        let said = package(&sandbox, game, &example_bot()).ok();
        let name = format!("{game}-bot");
        assert!(said.contains(&format!("coworld upload-policy {name}:local --name {name}\n")));
        assert!(said.contains(&format!("coworld submit {name} --league ")));
        assert!(dockerfile(&sandbox, &name).contains("\nFROM python:3."));
    }
}

#[test]
fn a_bot_is_tried_with_only_its_own_files_and_plays_from_them() {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.path("src/helpers")).unwrap();
    sandbox.write("src/my bot.py", BOT);
    sandbox.write("src/helpers/orders.py", "def choose(path):\n    return open(path).read()\n");
    sandbox.write("src/helpers/.env", "KEY=secret");
    sandbox.write("plan.json", r#"{"intent":"expand"}"#);
    let policy = "exec:python3 'src/my bot.py' --plan=plan.json";
    let lacking = package(&sandbox, "generals --out out", policy);
    assert!(
        lacking.status == 1 && lacking.err.contains("No module named 'helpers'"),
        "{}",
        lacking.err
    );
    assert!(!sandbox.path("out").exists());

    package(&sandbox, "generals --out out --include src/helpers", policy).ok();
    assert!(!sandbox.path("out/policy/helpers/.env").exists());
    let dockerfile = dockerfile(&sandbox, "out");
    let command = parsed(dockerfile.split("CMD ").nth(1).unwrap());
    let mut hosted = Hosted::start("generals", json!({}), &[]);
    let mut player = hosted.player_command(0);
    player.args(command.as_array().unwrap()[2..].iter().filter_map(Value::as_str));
    let _player = Process(player.current_dir(sandbox.path("out/policy")).spawn().unwrap());
    let _others = [1, 2, 3].map(|seat| hosted.player(seat, &[]));
    assert_eq!(hosted.finish().0["llmTurns"][0], 3);
}

#[test]
fn a_folder_that_a_bot_is_given_must_be_in_its_image() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("model")).unwrap();
    sandbox.write("model/weights", "1");
    let bot = crate::support::example_bot();
    let policy = format!("{bot} --model '{}'", sandbox.path("model").display());
    package(&sandbox, "generals --out model/out", &policy).refused(2, "--include");
    for _ in 0..2 {
        package(&sandbox, "generals --out model/out --include model", &policy).ok();
    }
    assert!(dockerfile(&sandbox, "model/out").contains("bot.py --model model\""));
    package(&sandbox, "generals", &format!("{bot} --api-key hunter2")).refused(2, "a secret");
}

#[test]
fn a_prompt_is_tried_on_its_model_and_asks_for_the_proxy() {
    let sandbox = Sandbox::new();
    sandbox.write("Mine.txt", "\u{FEFF}Be bold.\r\n");
    let with = |model: &Scripted| {
        let words = "package cabinet --set maxTicks=360 --policy prompt@claude-haiku-4-5=Mine.txt --name mine";
        run(sandbox.command(words).env("COWORLD_LLM_ENDPOINT", &model.url))
    };
    let useless = with(&Scripted::start(|request, _| request.reply("No.")));
    assert!(useless.status == 1 && useless.err.contains("parse_error"), "{}", useless.err);
    let model = Scripted::model();
    assert!(with(&model).ok().contains("--use-llm --llm-model anthropic/claude-haiku-4.5\n"));
    assert_eq!(
        (model.requests().len(), sandbox.read("mine/policy/prompt.txt")),
        (3, b"Be bold.\n".into())
    );
    assert!(package(&sandbox, "cabinet", "prompt:Mine.txt").ok().contains("untried"));
}

#[test]
fn other_work_is_kept_and_what_cannot_be_packaged_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", "Win.");
    let order = r#"order:{"stance":"camp","say":"it's $HOME"}"#;
    package(&sandbox, "cabinet --out out", order).ok();
    package(&sandbox, "cabinet --out out", order).ok();
    assert!(dockerfile(&sandbox, "out").contains(&json!(order).to_string()));
    package(&sandbox, "cabinet --out out", "spinner").refused(2, "--force");
    package(&sandbox, "cabinet --out out --force", "prompt:mine.txt").ok();
    package(&sandbox, "cabinet --out out --force", "spinner").refused(1, "prompt.txt");
    package(&sandbox, "cabinet", "exec:sh bot.sh").refused(2, "Python");
    package(&sandbox, "cabinet", "exec:python3 absent.py").refused(2, "absent.py");
    package(&sandbox, "cabinet --name My/Bot", "spinner").refused(2, "lower-case");
    package(&sandbox, "cabinet --include mine.txt", "spinner").refused(2, "only a bot");
    package(&sandbox, "cabinet", "human").refused(2, "packaged");
}

#[test]
fn a_manifest_takes_its_publishers_names_and_needs_no_secret() {
    let sandbox = Sandbox::new();
    for game in GAMES {
        let words =
            format!("manifest {game} --name mine --owner me --source-url https://example.org/mine");
        let text = sandbox.run(&words).ok();
        let (manifest, fixture) = (parsed(&text), &parsed(&text)["certification"]["game_config"]);
        assert_eq!([&manifest["game"]["name"], &manifest["game"]["owner"]], ["mine", "me"]);
        assert_eq!(manifest["player"][0]["source_url"], "https://example.org/mine");
        sandbox
            .run(&format!("games {}", manifest["game"]["runnable"]["run"][2].as_str().unwrap()))
            .ok();
        assert!(!text.contains("secret://") && fixture["player_connect_timeout_seconds"] == 180);
        assert!(fixture["wallClockBudgetSeconds"].as_u64() >= Some(360));
    }
    let leaky = sandbox.run("manifest cabinet --source-url https://me:hunter2@example.org/mine");
    assert!(!leaky.err.contains("hunter2"));
    leaky.refused(2, "credentials");
}
