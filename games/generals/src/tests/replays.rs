//! Replays that no honest writer made.

use super::{new_game, plan_input};
use cogcade_engine::{BySeat, Events, Options, Rules, Seat, object};
use cogcade_testkit::{EVERYTHING, commanders};
use serde_json::json;

use super::{GAME, PLAN_RECORD, RED, payloads, play, stay_home};
use crate::board::Cell;
use crate::order::{CityPolicy, Intent, Plan};
use crate::rules::Rng;

#[test]
fn a_plan_input_inherits_nothing_and_tolerates_wrong_types() {
    let mut game = new_game(json!({}));
    let mut plan_after = |input: &str| {
        game.step(&plan_input(&game, [input]), &mut Events::default());
        game.world.realms[RED].plan
    };
    let blank = Plan { cities: CityPolicy::Cheap, ..Plan::only(Intent::Expand) };
    let extreme = r#"{"seat":0,"intent":"raid","target":[99,"y",0],"reserve":5000,"scouts":-1}"#;
    let clamped = Plan { intent: Intent::Raid, target: Some(Cell::new(15)), reserve: 999, ..blank };
    assert_eq!(plan_after(extreme), clamped);
    assert_eq!(plan_after(r#"{"seat":4,"intent":"gather"}"#), clamped);
    assert_eq!(plan_after(r#"{"seat":0,"intent":7,"target":[1],"reserve":2.5,"note":{}}"#), blank);
}

#[test]
fn damaged_replays_are_judged_without_a_panic() {
    let episode =
        play(&json!({ "maxTurns": 40 }), 1, ["sprawl", "crown", "rush", "sprawl"], EVERYTHING);
    let (sound, mut rng, mut refused) = (episode.replay().unwrap(), Rng::new(1), 0);
    let first_plans_end = payloads(sound, PLAN_RECORD)[4].end;
    for _ in 0..1500 {
        let mut damaged = sound.to_vec();
        damaged[rng.below(first_plans_end)] = b"0369-\"{[\xFF"[rng.below(9)];
        refused += usize::from(GAME.verify(&damaged).map_or(true, |it| it.problem.is_some()));
    }
    assert!(refused > 500);
}

#[test]
fn an_episode_that_outgrows_a_replay_ends_as_a_fault_that_can_be_read() {
    let setup = GAME.configure(&object(json!({ "maxTurns": 1_000_000, "directiveEvery": 1 })));
    let mut episode =
        setup.unwrap().start(1, &commanders(), Options { replay: true, ..Options::default() });
    let wordy = BySeat::from_fn(|seat| {
        let mut order = stay_home(&*episode, seat);
        order["note"] = "😀".repeat(160).into();
        order.to_string()
    });
    while !episode.state().is_finished() {
        for seat in Seat::ALL {
            episode.submit(seat, &wordy[seat], 0).unwrap();
        }
        episode.advance();
    }
    assert!(episode.state().ledger().stop_detail.contains("limit of 64 MiB"));
    assert_eq!(GAME.verify(episode.replay().unwrap()).unwrap().problem, None);
}

#[test]
fn a_flood_of_tiny_records_or_one_huge_one_is_refused() {
    let episode = play(&json!({ "maxTurns": 1 }), 1, ["sprawl"; 4], EVERYTHING);
    let chat = |text: &[u8]| [&[3][..], &(text.len() as u32).to_be_bytes(), text].concat();
    for extra in [chat(b"x").repeat(1_100_000), chat(&[b' '; 70_000])] {
        let error = GAME.verify(&[episode.replay().unwrap(), &extra].concat()).unwrap_err();
        assert!(error.contains("over"), "{error}");
    }
}
