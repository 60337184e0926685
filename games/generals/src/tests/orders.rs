//! Replies and the briefing.

use cogcade_engine::{Orders, object, reply, to_value};
use cogcade_testkit::{commanders, parse};
use serde_json::json;

use super::{GAME, RED, new_game};

#[test]
fn the_briefing_follows_the_config_and_its_example_needs_no_repair() {
    let game = new_game(json!({
        "boardW": 22, "boardH": 14, "maxTurns": 333, "cityArmy": 57, "growthPeriod": 19,
        "directiveEvery": 11, "scoutArmy": 13, "missionMaxSteps": 17,
    }));
    let briefing = game.briefing(RED);
    let phrases = [
        "22 cells wide and 14",
        "after 333",
        "with 57",
        "Every 19",
        "Every 11",
        "at most 13",
        "up to 17",
    ];
    for phrase in phrases {
        assert!(briefing.contains(phrase), "{phrase}");
    }
    let example = briefing.lines().last().unwrap();
    let reading = reply::read(&game, RED, example).unwrap();
    assert_eq!((to_value(&reading.order), reading.repairs.lines), (parse(example), Vec::new()));
}

fn read(reply: &str) -> Result<reply::Reading<crate::order::Order>, String> {
    reply::read(&new_game(json!({})), RED, reply)
}

#[test]
fn the_order_that_was_meant_is_played_as_a_repair() {
    let game = new_game(json!({}));
    let (briefing, view) = (game.briefing(RED), to_value(&game.view(RED)));
    let (defend, raid) = (r#"{"intent":"defend"}"#, r#"{"intent":"raid"}"#);
    for reply in [
        format!("Not {defend}. Final: {raid}"),
        format!("{} {raid}", briefing.lines().last().unwrap()),
        format!("<thinking>{defend}</thinking>{raid}"),
        format!("[THINK]{defend}[/THINK]{raid}"),
        format!(r#"{{"action":{raid}}}"#),
        r#"{"Intent":"raid"}"#.into(),
        format!("{} {raid} {}", view["your_general"], view["standing"][0]),
    ] {
        let reading = read(&reply).unwrap();
        assert_eq!(reading.order, read(raid).unwrap().order, "{reply}");
        assert!(!reading.repairs.lines.is_empty() && reading.strict_refusal.is_some(), "{reply}");
    }
}

#[test]
fn a_reply_without_an_order_is_refused_unless_it_plainly_keeps_the_plan() {
    for reply in [r#"{"error":"I cannot help"}"#, r#"<think>Say {"intent":"raid"}, unless"#] {
        assert!(read(reply).is_err(), "{reply}");
    }
    for reply in ["{}", "```json\n{}\n```", r#"{"note":"steady"}"#] {
        assert_eq!(read(reply).unwrap().repairs.lines, [""; 0], "{reply}");
    }
}

#[test]
fn every_repair_names_its_key_and_the_results_count_only_the_originals() {
    let mut episode =
        GAME.configure(&object(json!({}))).unwrap().start(1, &commanders(), Default::default());
    episode.advance();
    let reply = r#"{"intent":"raid","reserv":20,"target":[9999,-5],"scouts":9,"cities":"NEVER"}"#;
    let accepted = episode.submit(RED, reply, 0).unwrap();
    let order = json!({
        "intent": "raid", "target": [15, 0], "reserve": 20, "cities": "never", "scouts": 3, "note": "",
    });
    assert_eq!(accepted.order, order);
    for named in ["\"reserv\"", "target: [9999,-5]", "scouts: 9", "cities: \"NEVER\""] {
        assert!(accepted.repairs.iter().any(|it| it.contains(named)), "{:?}", accepted.repairs);
    }
    assert_eq!(episode.state().ledger().seats[RED].repairs, 4);
    assert_eq!(parse(&episode.state().results())["directivesRejected"], json!([1, 0, 0, 0]));
}
