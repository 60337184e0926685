//! The rules' quirks.

use cogcade_engine::{BySeat, Options, Phase, Seat};
use cogcade_testkit::{commanders, parse};
use serde_json::json;

use super::{GAME, finish_with, squad, start, step_to};

#[test]
fn waves_are_separated_by_a_pause_and_a_countdown() {
    let mut episode = start(json!({ "maxTicks": 240 }), 1, &squad("stand"));
    episode.advance();
    let changes = episode.take_events().into_iter().filter(|event| event.kind == "phase");
    assert_eq!(changes.map(|event| event.tick).collect::<Vec<_>>(), [120, 360, 432, 552, 792]);
}

#[test]
fn a_wave_keeps_its_number_when_it_ends() {
    let mut episode = start(json!({ "maxTicks": 240 }), 1, &squad("stand"));
    step_to(&mut *episode, 361);
    let over = episode.take_events().into_iter().find(|event| event.kind == "waveover").unwrap();
    assert_eq!([&over.fields["wave"], &episode.state().chrome(None)["over"]["wave"]], [1, 1]);
}

#[test]
fn holding_attack_does_not_repeat_it() {
    let setup = GAME.configure(&GAME.variant_config(None, &Default::default()).unwrap()).unwrap();
    let mut episode =
        setup.start(1, &commanders(), Options { raw: BySeat([true; 4]), ..Options::default() });
    step_to(&mut *episode, 120);
    for tick in 0..44 {
        episode.set_control(Seat::ALL[0], &[0, 0, 0, 1]);
        episode.set_control(Seat::ALL[1], &[0, 0, 0, 1 - tick % 2]);
        episode.set_control(Seat::ALL[2], &[2, 1, 2, 0]);
        episode.step();
    }
    assert_eq!(parse(&episode.state().results())["shots"], json!([1, 2, 0, 0]));
    let you = &parse(&episode.state().view(Seat::ALL[2]))["you"];
    assert_eq!(you["aim"], 44 * 5);
    assert!(you["pos"][0].as_i64() > Some(186) && you["pos"][1].as_i64() < Some(449));
}

#[test]
fn an_unguarded_gate_is_breached_unless_its_line_splits_a_cell_badly() {
    let hide = json!({ "intent": "fall_back", "target": [200, 20] });
    for (gate_x, end_rule) in [(40, "breach"), (44, "full_time")] {
        let changes =
            json!({ "gateX": gate_x, "maxGames": 1, "zombieLungePx": 0, "zombieReach": 1 });
        let results = finish_with(&mut *start(changes, 1, &commanders()), &hide);
        assert_eq!(results["endRule"], end_rule);
        assert_eq!(results["shots"], json!([0, 0, 0, 0]), "falling back never attacks");
    }
}

#[test]
fn a_stop_in_any_phase_verifies_and_logs_a_wave() {
    for (tick, phase, logged) in
        [(50, Phase::Lobby, 1), (200, Phase::Playing, 1), (400, Phase::GameOver, 2)]
    {
        for is_fault in [false, true] {
            let mut episode = start(json!({ "maxTicks": 240 }), 1, &squad("stand"));
            step_to(&mut *episode, tick);
            assert_eq!(episode.state().phase(), phase);
            if is_fault {
                episode.stop_for_fault("test")
            } else {
                episode.stop_for_deadline()
            }

            let verdict = GAME.verify(episode.replay().unwrap()).unwrap();
            assert_eq!((verdict.problem, &verdict.results), (None, &episode.state().results()));
            let results = parse(&verdict.results);
            assert_eq!(results["games"], if is_fault { 1 } else { logged });
            assert_eq!(results["endRule"], if is_fault { "host_error" } else { "wall_clock" });
        }
    }
}

#[test]
fn every_kind_of_event_is_raised_and_logged() {
    let (mut shown, mut logged) = (Vec::new(), String::new());
    let charge = json!({ "intent": "intercept", "say": "go" });
    let hide = json!({ "intent": "hold", "target": [200, 20] });
    for (changes, reply) in [(json!({ "zombieHp": 3 }), charge), (json!({ "arrowRange": 1 }), hide)]
    {
        let mut episode = start(changes, 2, &commanders());
        finish_with(&mut *episode, &reply);
        shown.extend(episode.take_events().into_iter().map(|event| event.kind));
        logged += &episode.events_file();
    }
    for kind in
        "phase wavestart waveover spawn swing shot kill lunge closecall casualty breach".split(' ')
    {
        assert!(shown.contains(&kind), "{kind}");
    }
    let kinds =
        "phase directive shout swing zombie_hit zombie_kill death hero_death close_call breach";
    for kind in kinds.split(' ') {
        assert!(logged.contains(&format!(r#""kind":"{kind}""#)), "{kind}");
    }
}
