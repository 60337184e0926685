//! Why it lost: the report's findings, and opening any row.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::Value;

use crate::support::web::Scripted;
use crate::support::{GAMES, Sandbox, example_bot, parsed, run};

fn lines(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    String::from_utf8(sandbox.read(name)).unwrap().lines().map(parsed).collect()
}

/// Two prompts, and a model that does as each one's last word says.
fn compared() -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    sandbox.write("old.txt", "Whatever <b> happens, expand");
    sandbox.write("new.txt", "Whatever <b> happens, defend");
    let model = Scripted::start(|request, _| {
        let intent = if request.user().contains("happens, defend") { "defend" } else { "expand" };
        request.reply(&format!(r#"Hm. {{"intent":"{intent}"}}"#))
    });
    let words = "eval generals --set maxTurns=48 --policy prompt:old.txt prompt:new.txt --seeds 1..2 --out run --json";
    let summary = run(sandbox.command(words).env("OPENAI_BASE_URL", &model.url)).json().remove(0);
    (sandbox, summary)
}

#[test]
fn the_report_shows_orders_endings_prompts_and_the_worst_seeds() {
    let (sandbox, summary) = compared();
    let new = &summary["policies"][1];
    assert_eq!(new["orders"]["turns"][0]["kinds"], serde_json::json!({ "defend": 8 }));
    let ended =
        new["endings"].as_array().unwrap().iter().map(|it| it["episodes"].as_u64().unwrap());
    assert!(ended.sum::<u64>() == 8 && new["endings"][0]["rule"] == "full_time", "{new}");
    let worst = &summary["comparisons"][0]["worstSeeds"][0];
    assert!(worst["score"].as_f64() < worst["againstScore"].as_f64(), "{worst}");
    std::fs::remove_file(sandbox.path("new.txt")).unwrap();
    sandbox.run("report run --out page.html").ok();
    let page = String::from_utf8(sandbox.read("page.html")).unwrap();
    assert!(page.contains("Whatever &lt;b&gt; happens, <del>expand</del><ins>defend</ins>"));
}

#[test]
fn a_policy_that_is_knocked_out_is_told_when_and_orders_no_more() {
    let words = "eval generals --policy sprawl --field champion --seeds 1..2 --out run --json";
    let found = Sandbox::new().run(words).json().remove(0)["policies"][0].take();
    let (ending, turns) = (&found["endings"][0], found["orders"]["turns"].as_array().unwrap());
    assert_eq!(ending["fate"], "knocked_out");
    let [out, over] = ["meanOutTick", "meanTicks"].map(|key| ending[key].as_f64().unwrap());
    assert!(0.0 < out && out < over, "{ending}");
    let last = turns.last().unwrap()["kinds"].as_object().unwrap().values();
    assert!(last.map(|count| count.as_u64().unwrap()).sum::<u64>() < 8);
}

#[test]
fn every_row_opens_as_it_was_played_without_its_policy() {
    for game in GAMES {
        let (sandbox, model) = (Sandbox::new(), Scripted::model());
        sandbox.write("plan.txt", "Hold on.");
        sandbox.write("flaky.sh", "read line; echo junk; read line; echo junk");
        let short = if game == "generals" { "maxTurns=24" } else { "maxTicks=360" };
        let order = match game {
            "cabinet" => r#"{"stance":"camp"}"#,
            "generals" => r#"{"intent":"raid"}"#,
            _ => r#"{"intent":"hold","target":[400,300]}"#,
        };
        let words = format!(
            "eval {game} --set {short} --seeds -1..-1 --one-seat --out run --policy x=champion prompt:plan.txt order:{order}"
        );
        let mut command = sandbox.command(&words);
        run(command.args([&example_bot(), "exec:sh flaky.sh"]).env("OPENAI_BASE_URL", &model.url));
        drop(model);
        std::fs::remove_dir_all(sandbox.path("run/losses")).ok();
        let rows = lines(&sandbox, "run/episodes.jsonl");
        assert_eq!(rows.len(), 5);
        for row in rows {
            let (episode, seat) = (&row["episode"], row["rotation"].as_u64().unwrap() as usize);
            sandbox
                .run(&format!("report run --seed -1 --episode {episode} --out it.replay --force"))
                .ok();
            let shown = sandbox.run("replay verify it.replay --json").json().remove(0);
            assert_eq!(shown["ticks"], row["ticks"], "{shown}");
            if row["seats"][seat]["replies"].is_object() {
                let first = &lines(&sandbox, "it.transcript.jsonl")[0];
                assert!(first["messages"]["user"].as_str().unwrap().contains("turn"), "{first}");
            }
        }
        sandbox.run("report run --seed 5 --episode 0").refused(2, "no such seed");
    }
}

fn fetch(address: &str) -> String {
    let (host, path) = address.trim_start_matches("http://").split_once('/').unwrap();
    let (mut stream, mut response) = (TcpStream::connect(host).unwrap(), Vec::new());
    write!(stream, "GET /{path} HTTP/1.0\r\n\r\n").unwrap();
    stream.read_to_end(&mut response).unwrap();
    String::from_utf8_lossy(&response).into_owned()
}

#[test]
fn the_served_report_leads_to_each_episode_with_its_replies() {
    let (sandbox, _) = compared();
    let mut command = sandbox.command("report run --serve --no-open");
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let address = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let episode = address.replace("/report", "/episodes/2/7");
    let pages = ["client/replay", "client/main.js", "replies"].map(|it| format!("{episode}/{it}"));
    let (report, pages) = (fetch(&address), pages.map(|it| fetch(&it)));
    let missing = fetch(&address.replace("/report", "/episodes/3/0/replies"));
    let frame =
        tungstenite::connect(episode.replace("http", "ws") + "/replay").map(|mut it| it.0.read());
    server.kill().and_then(|()| server.wait()).unwrap();

    for (seed, episode) in (1..=2).flat_map(|seed| (0..8).map(move |it| (seed, it))) {
        assert!(report.contains(&format!(r#"href="episodes/{seed}/{episode}/client/replay"#)));
    }
    assert!(pages.iter().all(|it| it.contains(" 200 OK")), "{pages:?}");
    let replies = parsed(pages[2].split_once("\r\n\r\n").unwrap().1);
    assert!(replies[1]["seat"] == 3 && replies[1]["text"] == r#"Hm. {"intent":"defend"}"#);
    assert!(missing.contains(" 404 ") && missing.contains("no such seed"), "{missing}");
    assert!(frame.unwrap().unwrap().is_binary());
}
