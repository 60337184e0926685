use serde_json::json;

use super::*;
use crate::Value;

const EXAMPLE: &str = r#"{"intent":"attack","note":"example"}"#;

/// The object chosen for a game like gen-generals-io, in which BLUE is another seat.
fn chosen(reply: &str) -> Result<(Value, Vec<String>), String> {
    let schema = json!({ "properties": {
        "note": { "type": "string", "maxLength": 9 }, "intent": { "enum": [] }, "target": {},
        "reserve": {}, "cities": { "enum": [] },
    }});
    let (keys, mut repairs) = (OrderKeys::new(&schema, &[]), Repairs::default());
    let (others, briefing) = (|| vec!["BLUE".into()], || format!("Rules.\n{EXAMPLE}"));
    let object = Chooser::new(&keys, &others, &briefing).choose(&scan(reply), &mut repairs)?;
    Ok((object.into(), repairs.lines))
}

/// RAID is the answer and DEFEND is not.
fn filled(pattern: &str) -> String {
    let (raid, defend) = (r#"{"intent":"raid"}"#, r#"{"intent":"defend"}"#);
    pattern.replace("RAID", raid).replace("DEFEND", defend).replace("EXAMPLE", EXAMPLE)
}

fn assert_raid(patterns: &[&str]) {
    for reply in patterns.iter().map(|pattern| filled(pattern)) {
        let (order, repairs) = chosen(&reply).unwrap_or_else(|why| panic!("{why}: {reply}"));
        assert_eq!(order, json!({ "intent": "raid" }), "{reply}");
        assert!(!repairs.is_empty(), "{reply}");
    }
}

#[test]
fn one_object_bare_or_fenced_needs_no_repair() {
    for reply in
        ["RAID", " RAID\r\n", "```\nRAID\n```", "```json\r\nRAID\r\n```\n", "```JSON RAID```"]
    {
        assert_eq!(chosen(&filled(reply)), Ok((json!({ "intent": "raid" }), vec![])), "{reply}");
    }
}

#[test]
fn the_last_order_wins_unless_it_is_an_aside() {
    assert_raid(&[
        "Not DEFEND. Final: RAID",
        "DEFEND RAID",
        "[DEFEND, RAID]",
        "The format is EXAMPLE so:\n```json\nRAID\n```",
        "RAID\nThat follows EXAMPLE",
        "RAID, not DEFEND",
        "RAID\nNext turn: DEFEND",
        "RAID rather than `DEFEND`.",
        "RAID\nMy last plan was DEFEND",
        "RAID\n**Alternative:**\n```json\nDEFEND\n```",
        "DEFEND is not good enough, so: RAID",
        "DEFEND, ready or not RAID",
        "DEFEND. Final draft: RAID",
        "DEFEND. Better, for example: RAID",
        "DEFEND. Based on the previous turn: RAID",
        r#"RAID as in {"intent":"expand|raid"} or {"intent": ...} or {"intent": <word>}"#,
        r#"RAID {"note":"done"} {}"#,
        r#"{"intent":defend} Sorry: RAID"#,
    ]);
}

#[test]
fn commentary_on_an_answer_does_not_replace_it_but_a_change_of_mind_does() {
    assert_raid(&[
        "Final answer: RAID\nIf attacked, I will switch to DEFEND.",
        "Final answer: RAID\nThat beats DEFEND here.",
        "<answer>RAID</answer> Explanation: unlike DEFEND, it wins.",
        "```json\nRAID\n```\nI avoided DEFEND because it is slow.",
        "RAID\nNext turn I might play DEFEND",
        "RAID\nDEFEND would be too slow.",
        "RAID\nI will not use DEFEND.",
        "RAID\nNote: use {\"reserve\":20} here.",
        "Answer: DEFEND\nActually, I will go with RAID.",
        "Answer: DEFEND\nThat loses.\nRAID",
        "One way:\nDEFEND\nBut the enemy is weak, so I will play RAID to take cities.",
        "DEFEND? If I do that I lose. I would rather play RAID",
        "DEFEND. Why not play RAID",
    ]);
}

#[test]
fn a_setting_that_is_quoted_afterwards_is_no_new_order() {
    let (order, _) = chosen(r#"{"intent":"raid","reserve":5} `{"reserve":5}` is safe"#).unwrap();
    assert_eq!(order, json!({ "intent": "raid", "reserve": 5 }));
}

#[test]
fn quoted_views_are_no_orders() {
    for view in [
        r#"{"turn":3,"your_last_plan":DEFEND}"#,
        r#"{"lastOrder":DEFEND}"#,
        r#"{"turn":3, ..., "last_order": DEFEND}"#,
        "your_last_plan = DEFEND",
        r#"{"standing":[{"who":"RED","land":5,"cities":1}]}"#,
        r#"{"type":"object","properties":{"intent":{"type":"string"}}}"#,
    ] {
        assert_raid(&[&format!("I see {view}. RAID"), &format!("RAID since {view}")]);
        assert!(chosen(&filled(view)).is_err(), "{view}");
    }
}

#[test]
fn reasoning_of_every_family_is_passed_over() {
    for (open, close) in [
        ("<think>", "</think>"),
        ("<Thinking>", "</THINKING>"),
        ("<think>", "</thinking>"),
        ("[THINK]", "[/THINK]"),
        ("<reasoning effort=\"low\">", "</reasoning>"),
        ("<scratchpad><reflection>x</reflection>", "</scratchpad>"),
        ("<seed:think>", "</seed:think>"),
        ("◁think▷", "◁/think▷"),
        ("<|begin_of_thought|>", "<|end_of_thought|>"),
        ("<|START_THINKING|>", "<|END_THINKING|>"),
        ("<|channel|>analysis<|message|>", "<|end|><|channel|>final<|message|>"),
        ("<|channel>thought\n", "<channel|>"),
    ] {
        let block = format!("{open}a 5\" gap {{ DEFEND hmm{close}");
        assert_raid(&[&format!("{block}RAID"), &format!("DEFEND{close}RAID")]);
        assert_raid(&[&format!("RAID{block}"), &format!("RAID{open}DEFEND")]);
        for unanswered in [block, format!("{open}DEFEND"), format!("DEFEND{close}I cannot")] {
            assert!(chosen(&filled(&unanswered)).is_err(), "{unanswered}");
        }
    }
    assert_raid(&[
        "<thinking>DEFEND <answer>RAID</answer>",
        "[Analysis] DEFEND [Answer] RAID",
        "No `<think>` this time. RAID",
    ]);
    assert!(chosen(&filled("<think>I will say <answer>DEFEND</answer> but wait")).is_err());
    let quoting = json!({ "intent": "raid", "note": "</think> <think> ```" });
    assert_eq!(chosen(&quoting.to_string()), Ok((quoting, vec![])));
}

#[test]
fn wrappers_are_taken_off() {
    assert_raid(&[
        r#"{"action":RAID}"#,
        r#"{"intent":RAID}"#,
        r#"{"response":{"orders":[DEFEND,RAID]},"confidence":1}"#,
        r#"{"order":RAID,"previous":DEFEND,"alternatives":[DEFEND]}"#,
        r#"{"RED":RAID,"BLUE":DEFEND}"#,
        r#"[RAID,{"id":"blue","intent":"defend"}]"#,
        r#"<tool_call>{"name":"order","arguments":RAID}</tool_call>"#,
        r#"{"tool_calls":[{"function":{"name":"order","arguments":"{\"intent\":\"raid\"}"}}]}"#,
        r#""{\"intent\":\"raid\"}""#,
        r#"{"why":"he said "go" twice","order":RAID}"#,
        r#"{"intent":"raid","otherwise":DEFEND}"#,
    ]);
    let whole = json!({ "intent": "raid", "reserve": 2 });
    for reply in [r#"{"reserve":2,"order":RAID}"#, r#"{"intent":"raid","params":{"reserve":2}}"#] {
        assert_eq!(chosen(&filled(reply)).unwrap().0, whole, "{reply}");
    }
}

#[test]
fn stray_quotes_and_braces_hide_nothing() {
    assert_raid(&[
        "a 5\" gap RAID }",
        "} { RAID",
        "{RAID}",
        "use {braces} or {\" like RAID",
        "RAID and a stray {\" or {",
        "\u{FEFF}RAID",
        "```json\nRAID",
        "x < 3 [1] ◁ RAID",
    ]);
}

#[test]
fn a_repair_names_the_key() {
    for (reply, key, order) in [
        (r#"{"Intent":"raid"}"#, "Intent", json!({ "intent": "raid" })),
        (r#"{"reserv":20}"#, "reserv", json!({ "reserve": 20 })),
        (r#"{"intent":"raid","mood":1}"#, "mood", json!({ "intent": "raid" })),
        (r#"{"intent":"raid","INTENT":"x"}"#, "INTENT", json!({ "intent": "raid" })),
        (r#"{"intent":"x","intent":"raid"}"#, "intent", json!({ "intent": "raid" })),
    ] {
        let (found, repairs) = chosen(reply).unwrap();
        assert_eq!((found, repairs.len()), (order, 1), "{reply}");
        assert!(repairs[0].contains(&format!("\"{key}\"")), "{repairs:?}");
    }
}

#[test]
fn sloppy_json_is_read_as_a_repair() {
    let reply = r#"{"target":[007,.5,2.,1e999,], /* c */ "note":"\q\'\ud83d\ude00\ud83d", // d
        }"#;
    let (order, repairs) = chosen(reply).unwrap();
    assert_eq!(order, json!({ "target": [7, 0.5, 2.0, "1e999"], "note": "\\q'😀\u{FFFD}" }));
    assert_eq!(repairs.len(), 1);
}

#[test]
fn what_holds_no_order_is_refused() {
    for reply in [
        "",
        "}{",
        "Not DEFEND",
        "My last plan was DEFEND and I am unsure",
        "Draft: DEFEND <think>But",
        r#"{"error":"I cannot help"}"#,
        r#"{"error":"I cannot help","note":"sorry","intent":null}"#,
        r#"{"message":"I will not send {\"intent\":\"raid\"}"}"#,
        r#"{"a":1} {}"#,
        r#"DEFEND No: {"intent":"ra"#,
        r#"DEFEND No: {'intent':'raid'}"#,
        r#"DEFEND No: {intent: "raid"}"#,
        r#"EXAMPLE {"intent":"raid" "params":{"reserve":1}}"#,
        r#"{"action":RAID"#,
        r#"{"reserve":NaN}"#,
    ] {
        assert!(chosen(&filled(reply)).is_err(), "{reply}");
    }
    assert_eq!(chosen("{}"), Ok((json!({}), vec![])));
}

/// Each would take minutes if any of it were read again from every brace or tag.
#[test]
fn the_longest_tangles_are_refused() {
    for unit in [
        "{", "{\"", "{\"a\":", "{\"a\":[", "{/*", "{\"a\"/*", "{\"\\", "{}", "<think>", "<", "[",
        "{1-",
    ] {
        assert!(chosen(&unit.repeat(MAX_REPLY_BYTES / unit.len())).is_err(), "{unit}");
    }
}

#[test]
fn only_a_finished_first_object_is_an_opening_answer() {
    for text in [
        "RAID",
        " ```json\nRAID\n``` Because",
        "<think>DEFEND</think>\nRAID as",
        "DEFEND[/THINK]RAID",
    ] {
        assert!(opens_with_answer(&filled(text)), "{text}");
    }
    for text in
        ["", "Maybe RAID", "RAID or {", "RAID RAID", "<think>RAID", "RAID<think>no", "{\"a\":RAID"]
    {
        assert!(!opens_with_answer(&filled(text)), "{text}");
    }
    for text in ["RAID is one option, but", "RAID\nWait, the"] {
        assert!(!opens_with_answer(&filled(text)), "{text}");
    }
}
