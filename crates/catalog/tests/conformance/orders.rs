use cogcade_engine::text::NOTE_RUNES;
use cogcade_engine::{Cause, Entrant, Options, Seat, Value};
use cogcade_testkit::EVERYTHING;
use fastrand::Rng;
use serde_json::json;

use crate::support::{assert_fits, cases, games, hostile_text};

#[test]
fn the_briefings_example_is_an_order() {
    for case in cases(2) {
        let mut episode = case.start(Options::default());
        episode.advance();
        let seat = Seat::ALL[0];
        let briefing = episode.state().briefing(seat);
        let accepted = episode.submit(seat, briefing.trim_end().lines().last().unwrap(), 0);
        assert_fits(
            &case.game.order_schema(),
            &accepted.unwrap_or_else(|why| panic!("{why}: {case}")).order,
        );
    }
}

#[test]
fn any_text_is_recorded_within_its_limit() {
    for case in cases(0) {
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

#[test]
fn the_detail_of_a_failure_is_cut_to_200_runes() {
    for case in cases(0) {
        let mut episode = case.start(EVERYTHING);
        episode.advance();
        episode.note_failure(Seat::ALL[0], 1, Cause::ParseError, &"é".repeat(300));
        episode.step();
        episode.stop_for_deadline();
        let playback = case.game.open(episode.replay().unwrap()).unwrap();
        assert_eq!(playback.outline().failures[0].detail, "é".repeat(200), "{case}");
    }
}

#[test]
fn values_of_any_type_are_repaired_or_refused() {
    let mut rng = Rng::with_seed(4);
    let odd = json!([null, true, -1, 1e300, i64::MIN, i64::MAX, "inf", "nan", "", [], [1e9, -1e9], {"x": "1"}]);
    for case in cases(0) {
        let mut episode = case.start(EVERYTHING);
        while {
            episode.advance();
            !episode.state().is_finished()
        } {
            for seat in Seat::ALL {
                let mut order = case.game.action_order(&case.random_action(&mut rng));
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

#[test]
fn every_baseline_gives_ordinary_orders() {
    for case in cases(1) {
        for baseline in 0..case.game.info().baselines.len() {
            let mut entrants = case.entrants();
            entrants[Seat::ALL[3]] = Entrant::scripted(case.game.info(), baseline);
            let mut episode = case.setup.start(case.seed, &entrants, Options::default());
            for _ in 0..4 {
                episode.advance();
                for seat in
                    Seat::ALL.into_iter().filter(|&seat| episode.owes(seat)).collect::<Vec<_>>()
                {
                    let order = episode.state().baseline_order(baseline, seat);
                    let accepted = episode.submit(seat, &order.to_string(), 0).unwrap();
                    assert_eq!(accepted.order, order, "{case}");
                }
            }
            assert_eq!(episode.state().ledger().stop_detail, "", "{case}");
        }
    }
}

#[test]
fn a_wrong_config_names_its_key() {
    for game in games() {
        let changes = |json: Value| cogcade_engine::object(json);
        let misspelt = game.variant_config(None, &changes(json!({ "Seeed": 1 }))).unwrap_err();
        assert_eq!(misspelt, r#"unknown config key "Seeed"; did you mean "seed"?"#);
        for (key, _) in game.config_schema()["properties"].as_object().unwrap() {
            let config =
                game.variant_config(None, &changes(json!({ key: { "wrong": 1.5 } }))).unwrap();
            let error = game
                .configure(&config)
                .err()
                .unwrap_or_else(|| panic!("{key} of {}", game.info().name));
            assert!(error.contains(key), "{key}: {error}");
        }
    }
}

#[test]
fn no_schema_promises_a_default_seed() {
    for game in games() {
        let seed = &game.config_schema()["properties"]["seed"];
        assert!(seed.is_object() && seed.get("default").is_none(), "{}", game.info().name);
    }
}

#[test]
fn extreme_config_values_are_refused_or_played() {
    for game in games() {
        for (key, _) in game.config_schema()["properties"].as_object().unwrap() {
            for value in [i64::MIN, i32::MIN.into(), -1, 0, i32::MAX.into(), i64::MAX] {
                let config = game
                    .variant_config(None, &cogcade_engine::object(json!({ key: value })))
                    .unwrap();
                let Ok(setup) = game.configure(&config) else { continue };
                let hosting = setup.hosting();
                assert!(
                    hosting.turn_budget.max(hosting.wall_clock_budget).as_secs() < 1 << 32,
                    "{key}"
                );
                let case = crate::support::Case { game, config, setup, seed: value };
                let mut episode = case.play_until(150, EVERYTHING, |_| {});
                episode.stop_for_deadline();
                assert_eq!(game.verify(episode.replay().unwrap()).unwrap().problem, None, "{case}");
            }
        }
    }
}
