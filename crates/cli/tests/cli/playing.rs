//! `play`, with each kind of policy.

use serde_json::{Value, json};

use crate::support::web::Scripted;
use crate::support::{GAMES, Sandbox, project, run};

const SHORT: &str = "play generals --seed 1 --set maxTurns=16 --json --out runs --force";

fn causes(sandbox: &Sandbox) -> Vec<Value> {
    let failures = sandbox.run("replay show runs/1.replay --json").json()[0]["failures"].take();
    failures.as_array().unwrap().iter().map(|it| it["cause"].clone()).collect()
}

#[test]
fn many_episodes_come_in_seed_order_whatever_the_jobs() {
    let sandbox = Sandbox::new();
    for game in GAMES {
        let one =
            sandbox.run(&format!("play {game} --seed -2 --episodes 6 --jobs 1 --json")).json();
        assert_eq!(
            sandbox
                .run(&format!("play {game} --seed -2 --episodes 6 --jobs 3 --json --out {game}"))
                .json(),
            one
        );
        assert_eq!(one.iter().map(|it| &it["seed"]).collect::<Vec<_>>(), [-2, -1, 0, 1, 2, 3]);
        assert_eq!(
            sandbox.read(&format!("{game}/0.results.json")),
            format!("{}\n", one[2]).as_bytes()
        );
        assert_eq!(sandbox.run(&format!("replay verify {game}")).ok().lines().count(), 6);
    }
}

#[test]
fn a_wrong_call_is_refused_in_one_line() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", "win");
    sandbox.write("empty.txt", " \n");
    sandbox.write("broken.json", "{\"seed\": }");
    sandbox.write("huge.json", " ".repeat(2 << 20));
    for (call, cause) in [
        ("chess", "no game"),
        ("cabinet --variant pong", "quadrapong"),
        ("cabinet --set maxTick=120", "did you mean \"maxTicks\""),
        ("cabinet --set ballCount=two", "ballCount"),
        ("cabinet --config broken.json", "line 1"),
        ("cabinet --config huge.json", "over the limit"),
        ("cabinet --seat sprawl", "bulwark"),
        ("cabinet --seat prompt:mine.txt", "ANTHROPIC_API_KEY"),
        ("cabinet --seat prompt:empty.txt", "empty"),
        ("cabinet --seat human", "--watch"),
        ("cabinet --seed 9223372036854775807 --episodes 2", "too large"),
    ] {
        sandbox.run(&format!("play {call}")).refused(2, cause);
    }
    sandbox.run("play cabinet --out mine.txt/runs").refused(1, "cannot write");
    sandbox.run("play cabinet --seat exec:./no-such-program").refused(1, "cannot start");
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let sandbox = Sandbox::new();
    let call = "prompt generals --config config.json --policy prompt:mine.txt --json";
    let files = [("config.json", "{\n\"boardW\": 8\n}\n"), ("mine.txt", "Атакуй 🐎\nearly\n")];
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let read = forms.map(|save| {
        files.iter().for_each(|(name, text)| sandbox.write(name, save(text)));
        sandbox.run(call).json()[0]["user"].take()
    });
    assert!(
        read[0].as_str().unwrap().contains("Атакуй 🐎\nearly\n\n{")
            && read.iter().all(|it| *it == read[0])
    );
}

#[test]
fn each_provider_is_spoken_to_in_its_own_way() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", "win");
    sandbox.write("key", "from-a-file\n");
    for (base, key, path, (header, value)) in [
        (
            "ANTHROPIC_BASE_URL",
            ("ANTHROPIC_API_KEY_URI", "key"),
            "/v1/messages",
            ("x-api-key", "from-a-file"),
        ),
        (
            "OPENAI_BASE_URL",
            ("OPENAI_API_KEY", "k"),
            "/chat/completions",
            ("authorization", "Bearer k"),
        ),
        (
            "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
            ("AWS_BEARER_TOKEN_BEDROCK", "t"),
            "/model/small/invoke",
            ("authorization", "Bearer t"),
        ),
    ] {
        let (model, proxy) = (Scripted::model(), Scripted::start(|_, _| (502, String::new())));
        let mut command = sandbox.command(&format!("{SHORT} --seat prompt@small=mine.txt"));
        let results =
            run(command.envs([(base, &*model.url), key, ("HTTP_PROXY", &proxy.url)])).json();
        assert_eq!(results[0]["llmTurns"], json!([2, 0, 0, 0]));
        let request = &model.requests()[0];
        assert_eq!(
            (&*request.url, request.header(header), proxy.requests().len()),
            (path, Some(value), 0)
        );
        assert_eq!(
            request.user(),
            sandbox.run("prompt generals --set maxTurns=16 --policy prompt:mine.txt --json").json()
                [0]["user"]
        );
    }
}

#[test]
fn a_rate_limit_is_waited_out_and_a_bad_reply_retried_once() {
    let model = Scripted::start(|request, count| match count {
        0..3 => (429, String::new()),
        3 => request.reply("Let me think\u{1b}[2J"),
        4 => request.reply(r#"{"intent":"scout","scouts":9}"#),
        5 => (500, "SECRET".into()),
        _ => request.reply("Pass."),
    });
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", "my private plan");
    let ran = run(sandbox
        .command(&format!("{SHORT} --seat prompt:mine.txt"))
        .env("OPENAI_BASE_URL", &model.url));
    assert!(ran.err.contains("seat 0 fell back"));
    assert_eq!(ran.json()[0]["fallbackTurns"], json!([1, 0, 0, 0]));
    assert_eq!(causes(&sandbox), ["parse_error"; 3]);
    assert!(model.requests()[4].user().contains("could not be used"));

    let shown = sandbox.run("replay show runs/1.replay --turn 0 --seat 0").ok();
    assert!(
        ["my private plan", "Let me think [2J", "--- repairs ---\nscouts", r#""scouts":3"#]
            .iter()
            .all(|it| shown.contains(it)),
        "{shown}"
    );
    assert!(sandbox.run("replay show runs/1.replay").ok().contains("1 of 2: 1 parse_error"));
    let replay = String::from_utf8_lossy(&sandbox.read("runs/1.replay")).into_owned();
    assert!(!replay.contains("private plan") && !replay.contains("SECRET"));
}

#[test]
fn a_broken_program_falls_back_with_its_cause() {
    let sandbox = Sandbox::new();
    for (script, cause) in [
        ("exit 3", "disconnected"),
        ("while read line; do echo nonsense; done", "parse_error"),
        ("head -c 9000000 /dev/zero", "disconnected"),
    ] {
        let results =
            run(sandbox.command(SHORT).args(["--seat", &format!("exec:sh -c '{script}'")])).json();
        assert_eq!(results[0]["fallbackTurns"], json!([2, 0, 0, 0]));
        assert!(causes(&sandbox).iter().all(|it| it == cause), "{script}");
    }
}

#[test]
fn a_program_that_hangs_does_not_outlive_the_command() {
    let sandbox = Sandbox::new();
    let script =
        "exec:sh -c 'while read line; do echo nonsense; done; sleep 9 2>&-; echo outlived >&2'";
    // The program shares the command's standard error, so this returns only when both have gone.
    let ran = run(sandbox.command(SHORT).args(["--seat", script]));
    assert!(ran.status == 0 && !ran.err.contains("outlived"), "{}", ran.err);
}

#[test]
fn every_file_is_written_although_the_reader_has_gone() {
    let (sandbox, (_, closed)) = (Sandbox::new(), std::io::pipe().unwrap());
    run(sandbox.command(&format!("{SHORT} --episodes 200")).stdout(closed)).ok();
    assert!(sandbox.path("runs/200.replay").exists());
}

#[test]
fn a_prompt_is_shown_for_the_configured_seed() {
    let shown = |seed| Sandbox::new().run(&format!("prompt generals {seed}")).ok();
    assert!(shown("--set seed=7") == shown("--seed 7") && shown("--seed 7") != shown(""));
}

#[test]
fn the_shipped_manifests_are_current() {
    let sandbox = Sandbox::new();
    for game in sandbox.run("games --json").json() {
        let name = game["name"].as_str().unwrap();
        let shipped = std::fs::read_to_string(project(&format!(
            "coworld/{name}/coworld_manifest_template.json"
        )));
        assert!(
            shipped.unwrap_or_default() == sandbox.run(&format!("manifest {name}")).ok(),
            "make sure that coworld/{name} exists, and run tools/write_manifests.sh"
        );
    }
}
