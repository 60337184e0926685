//! Replays that no honest writer made.

use cogcade_engine::{Cue, Events, Records, Rules};
use cogcade_testkit::EVERYTHING;
use serde_json::json;

use super::{GAME, PLAN_RECORD, RED, payloads, play};
use crate::Generals;
use crate::board::Cell;
use crate::config::Config;
use crate::order::{CityPolicy, Intent, Plan};
use crate::rules::Rng;

#[test]
fn a_plan_input_inherits_nothing_and_tolerates_wrong_types() {
    let mut game = Generals::new(&Config::default());
    let mut plan_after = |input: &str| {
        game.apply(Cue::Plan(input), &mut Events::default()).unwrap();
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
