//! Reading replies, and what baselines and briefings give.

use cogcade_engine::text::NOTE_RUNES;
use cogcade_engine::{Cause, Entrant, Episode, Options, Seat, State, Value, object};
use cogcade_testkit::{EVERYTHING, parse};
use fastrand::Rng;
use serde_json::json;

use crate::support::{Case, Subject, assert_fits, hostile_text};

pub fn the_briefings_example_is_always_a_strictly_valid_order(subject: &Subject) {
    for case in subject.cases(2) {
        let (mut episode, schema) = (case.start(Options::default()), case.game.order_schema());
        for _ in 0..3 {
            episode.advance();
            for seat in owing(&*episode) {
                let briefing = episode.state().briefing(seat);
                let accepted = episode.submit(seat, briefing.trim_end().lines().last().unwrap(), 0);
                let accepted = accepted.unwrap_or_else(|why| panic!("{why}: {case}"));
                assert_fits(&schema, &accepted.order);
                assert_eq!((accepted.strict_refusal, accepted.repairs), (None, vec![]), "{case}");
            }
        }
    }
}

fn owing(episode: &dyn Episode) -> Vec<Seat> {
    Seat::ALL.into_iter().filter(|&seat| episode.owes(seat)).collect()
}

/// Gives an order in its strict form, which must be taken as it stands and mean the same.
fn submit_strictly(case: &Case, episode: &mut dyn Episode, seat: Seat, order: &Value) {
    let strict = case.game.strict_form(order.clone(), &parse(&episode.state().view(seat)));
    let accepted = episode.submit(seat, &strict.to_string(), 0).unwrap();
    assert_eq!((accepted.strict_refusal, accepted.repairs), (None, vec![]), "{strict}: {case}");
    assert_eq!(accepted.order, *order, "{case}");
}

/// A player that must read a reply itself makes the same order of it, and shows its model the same.
fn assert_the_view_is_enough(
    case: &Case,
    state: &dyn State,
    seat: Seat,
    reply: &str,
    order: &Value,
) {
    let (view, briefing) = (parse(&state.decision_view(seat)), state.briefing(seat));
    let read = case.game.read_from_view(&view, &briefing, reply);
    if !read.as_ref().is_err_and(|why| why.contains("only this game's server")) {
        assert_eq!(read.as_ref(), Ok(order), "{reply}: {case}");
        assert_eq!(case.game.prompt_view(view), parse(&state.view(seat)), "{case}");
    }
}

/// Ways to say ORDER. A model that says them has also seen VIEW and EXAMPLE, and weighed DRAFT.
const WORDINGS: [&str; 14] = [
    "Not DRAFT. Final: ORDER",
    "The format is EXAMPLE, so:\n```json\nORDER\n```",
    "ORDER\nThat follows EXAMPLE",
    "I see VIEW and a 5\" gap {here}. ORDER",
    "ORDER because of VIEW",
    "ORDER rather than DRAFT",
    "<Thinking>DRAFT</Thinking>ORDER",
    "[THINK]DRAFT[/THINK]ORDER<think>or DRAFT",
    "DRAFT</think>ORDER",
    r#"{"action":{"order":ORDER},"last_order":DRAFT}"#,
    "[DRAFT,ORDER]",
    r#"{"name":"give_order","arguments":QUOTED}"#,
    "QUOTED",
    "CAPITALS",
];

fn worded(wording: &str, order: &Value, draft: &Value, state: &dyn State, seat: Seat) -> String {
    let capitals = object(order.clone()).into_iter().map(|(key, it)| (key.to_uppercase(), it));
    wording
        .replace("ORDER", &order.to_string())
        .replace("DRAFT", &draft.to_string())
        .replace("QUOTED", &Value::from(order.to_string()).to_string())
        .replace("CAPITALS", &capitals.collect::<Value>().to_string())
        .replace("EXAMPLE", state.briefing(seat).trim_end().lines().last().unwrap())
        .replace("VIEW", &state.view(seat))
}

pub fn one_strategy_plays_one_episode_however_it_is_worded(subject: &Subject) {
    const TURNS: usize = 6;
    for case in subject.cases(0) {
        let mut plain = case.start(Options::default());
        let mut wordy = WORDINGS.map(|wording| (wording, case.start(Options::default())));
        let mut rng = Rng::with_seed(9);
        for _ in 0..TURNS {
            plain.advance();
            for (wording, episode) in &mut wordy {
                episode.advance();
                assert_eq!(episode.state().hash(), plain.state().hash(), "{wording}: {case}");
            }
            for seat in owing(&*plain) {
                let [order, draft] = [(); 2].map(|()| case.random_order(&mut rng));
                let mut meant = None;
                for (wording, episode) in &mut wordy {
                    let reply = worded(wording, &order, &draft, plain.state(), seat);
                    let read = episode
                        .submit(seat, &reply, 0)
                        .unwrap_or_else(|why| panic!("{why}: {reply}"));
                    assert_the_view_is_enough(&case, plain.state(), seat, &reply, &read.order);
                    assert!(!read.repairs.is_empty() && read.strict_refusal.is_some(), "{reply}");
                    assert_eq!(read.order, *meant.get_or_insert(read.order.clone()), "{reply}");
                }
                submit_strictly(&case, &mut *plain, seat, &meant.unwrap());
            }
        }
    }
}

pub fn a_reply_that_holds_no_order_is_refused(subject: &Subject) {
    for case in subject.cases(0) {
        let (mut episode, mut rng) = (case.start(Options::default()), Rng::with_seed(2));
        episode.advance();
        case.answer(&mut *episode, &mut rng);
        episode.advance();
        let (seat, order) = (owing(&*episode)[0], case.random_order(&mut rng));
        let unfinished = format!("DRAFT or rather {}", order.to_string().trim_end_matches('}'));
        for wording in [r#"{"error":"I cannot help"}"#, "<think>DRAFT, or", "VIEW", &unfinished] {
            let reply = worded(wording, &order, &order, episode.state(), seat);
            assert!(episode.submit(seat, &reply, 0).is_err(), "{reply}");
        }
    }
}

pub fn any_text_is_recorded_within_its_limit(subject: &Subject) {
    for case in subject.cases(0) {
        let episode = case.play(EVERYTHING, |_| {});
        for order in case.game.open(episode.replay().unwrap()).unwrap().orders() {
            let note = &order.given.note;
            assert!(
                note.chars().count() <= NOTE_RUNES && !note.contains('\u{FFFD}'),
                "{note:?}: {case}"
            );
            assert_fits(&case.game.order_schema(), &order.given.order);
        }
    }
}

pub fn the_detail_of_a_failure_is_cut_to_200_runes(subject: &Subject) {
    for case in subject.cases(0) {
        let mut episode = case.start(EVERYTHING);
        episode.advance();
        episode.note_failure(Seat::ALL[0], 1, Cause::ParseError, &"é".repeat(300));
        episode.step();
        episode.stop_for_deadline();
        let playback = case.game.open(episode.replay().unwrap()).unwrap();
        assert_eq!(playback.outline().failures[0].detail, "é".repeat(200), "{case}");
    }
}

pub fn values_of_any_type_are_repaired_or_refused(subject: &Subject) {
    let mut rng = Rng::with_seed(4);
    let odd = json!([null, true, -1, 1e300, i64::MIN, i64::MAX, "inf", "nan", "", [], [1e9, -1e9], {"x": "1"}]);
    for case in subject.cases(0) {
        let mut episode = case.start(EVERYTHING);
        while {
            episode.advance();
            !episode.state().is_finished()
        } {
            for seat in Seat::ALL {
                let mut order = case.random_order(&mut rng);
                for value in order.as_object_mut().unwrap().values_mut() {
                    *value = match rng.usize(..30) {
                        index @ ..12 => odd[index].clone(),
                        12 => hostile_text(&mut rng).into(),
                        _ => continue,
                    };
                }
                let owed = episode.owes(seat);
                match episode.submit(seat, &order.to_string(), 0) {
                    Ok(accepted) => assert_fits(&case.game.order_schema(), &accepted.order),
                    Err(_) => assert_eq!(episode.owes(seat), owed),
                }
                episode.fall_back(seat);
            }
        }
        assert_eq!(case.game.verify(episode.replay().unwrap()).unwrap().problem, None, "{case}");
        assert_eq!(episode.state().ledger().stop_detail, "", "{case}");
    }
}

pub fn every_baseline_gives_strictly_valid_orders(subject: &Subject) {
    for case in subject.cases(1) {
        for baseline in 0..case.game.info().baselines.len() {
            let mut entrants = case.entrants();
            entrants[Seat::ALL[3]] = Entrant::scripted(case.game.info(), baseline);
            let mut episode = case.setup.start(case.seed, &entrants, Options::default());
            for _ in 0..4 {
                episode.advance();
                for seat in owing(&*episode) {
                    let order = episode.baseline_order(baseline, seat);
                    submit_strictly(&case, &mut *episode, seat, &order);
                }
            }
            assert_eq!(episode.state().ledger().stop_detail, "", "{case}");
        }
    }
}
