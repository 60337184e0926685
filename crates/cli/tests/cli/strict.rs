//! Predicting a league: what it would refuse, playing by its rule, and its own briefing.

use crate::support::web::Scripted;
use crate::support::{GAMES, Ran, Sandbox, parsed, run};

fn with_prompt() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("plan.txt", "Hold on.");
    sandbox
}

fn ask(sandbox: &Sandbox, model: &Scripted, words: &str) -> Ran {
    run(sandbox.command(words).env("OPENAI_BASE_URL", &model.url))
}

#[test]
fn a_chatty_reply_is_reported_and_under_strict_ends_its_episode() {
    for game in GAMES {
        let sandbox = with_prompt();
        let short = if game == "generals" { "maxTurns=40" } else { "maxTicks=480" };
        let eval = |more: &str| {
            let model = Scripted::start(|request, count| {
                request.reply(&format!(
                    "{}{}",
                    if count == 1 { "Sure! " } else { "" },
                    request.example()
                ))
            });
            let words = format!(
                "eval {game} --set {short} --policy prompt:plan.txt --seeds 1..1 --jobs 1 --json {more}"
            );
            ask(&sandbox, &model, &words).json().remove(0)["policies"][0].take()
        };
        let (lenient, strict) = (eval(""), eval("--strict --out run"));
        for refusals in [&lenient["refusals"], &strict["refusals"]] {
            assert!(
                refusals["refusedReplies"] == 1 && refusals["episodeRate"] == 0.25,
                "{refusals}"
            );
            assert!(refusals["first"]["text"].as_str().unwrap().starts_with("Sure! "));
        }
        assert!(lenient["unscored"] == 0 && strict["unscored"] == 1, "{strict}");
        assert!(strict["seats"][0] == 0.0 && strict["seats"][1] == lenient["seats"][1], "{strict}");
        let printed = sandbox.run("report run").ok();
        assert!(
            printed.contains("ended 1 of its 4 episodes unscored") && printed.contains("Sure!")
        );
        sandbox.run("report run --seed 1 --episode 0").ok();
        sandbox.run("replay verify seed1-0.replay").ok();
    }
}

#[test]
fn a_strict_cabinet_carries_no_post_over() {
    let sandbox = with_prompt();
    let model = Scripted::start(|request, _| {
        let is_first = request.user().contains(r#"{"turn":0,"#);
        request.reply(if is_first {
            r#"{"stance":"camp","post":30}"#
        } else {
            r#"{"stance":"camp"}"#
        })
    });
    let posts = |more: &str| -> Vec<_> {
        let words =
            "play cabinet --set maxTicks=360 --seed 1 --seat prompt:plan.txt --out . --force";
        ask(&sandbox, &model, &format!("{words} {more}")).ok();
        let transcript = String::from_utf8(sandbox.read("1.transcript.jsonl")).unwrap();
        transcript.lines().take(2).map(|it| parsed(it)["order"]["post"].as_f64().unwrap()).collect()
    };
    assert_eq!((posts(""), posts("--strict")), (vec![30.0, 30.0], vec![30.0, 0.0]));
}

#[test]
fn the_rule_and_the_briefing_belong_to_the_folder_and_the_cache() {
    let (sandbox, model) = (with_prompt(), Scripted::model());
    let eval = |more: &str| {
        let words = "eval generals --set maxTurns=16 --policy prompt:plan.txt --seeds 1..1";
        ask(&sandbox, &model, &format!("{words} {more}"))
    };
    sandbox.write("rules.txt", "\u{FEFF}The league's rules.\r\n{\"intent\":\"raid\"}\r\n");
    for (runs, more) in (1..).zip(["--out run", "--strict", "--briefing rules.txt --out briefed"]) {
        eval(more).ok();
        eval(more).ok();
        assert_eq!(model.requests().len(), runs * 8);
    }
    let sent = model.requests().pop().unwrap().json();
    assert_eq!(sent["messages"][0]["content"], "The league's rules.\n{\"intent\":\"raid\"}");
    eval("--out run --strict").refused(2, "was lenient, and is now strict");
    eval("--out run --briefing rules.txt").refused(2, "the briefing was the game's own");
    sandbox.write("rules.txt", "Other rules.");
    eval("--out briefed --briefing rules.txt").refused(2, "the briefing was");
    sandbox.write("rules.txt", " ");
    eval("--briefing rules.txt").refused(2, "is empty");
}

#[test]
fn a_policy_is_not_judged_by_episodes_that_its_field_cut_short() {
    let (sandbox, model) = (with_prompt(), Scripted::start(|request, _| request.reply("Pass.")));
    let words =
        "eval generals --policy sprawl rush --field prompt:plan.txt --strict --seeds 1..2 --json";
    let ran = ask(&sandbox, &model, words);
    assert!(ran.status == 1 && ran.err.contains("every one of its episodes"), "{}", ran.err);
    assert_eq!(parsed(&ran.out)["comparisons"][0]["withheld"], true);
}
