//! What a person is offered, and the games that they play by themselves.

use cogcade_engine::solo::{Output, SoloGame};
use cogcade_engine::{BySeat, Copying, Episode, Form, Options, Seat, Value};
use cogcade_testkit::{EVERYTHING, parse};
use fastrand::Rng;
use serde_json::json;

use crate::support::Subject;

const ME: Seat = Seat::ALL[0];

/// The default baseline's order, with the first choice in each field and without the hidden ones.
fn plain_order(episode: &dyn Episode, form: &Form) -> Value {
    let mut order = episode.baseline_order(0, ME);
    for (field, choices) in &form.choices {
        choices.first().into_iter().for_each(|first| order[field] = first.value.clone());
    }
    order.as_object_mut().unwrap().retain(|field, _| !form.hidden.contains(&field.as_str()));
    order
}

pub fn whatever_the_form_offers_is_played_without_repair(subject: &Subject) {
    for case in subject.cases(0) {
        let mut turns = 0;
        case.play(Options::default(), |episode| {
            turns += u32::from(episode.owes(ME));
            if !episode.owes(ME) || turns % 4 != 1 {
                return;
            }
            let form = episode.state().form(ME);
            let choices = form.choices.iter().flat_map(|(field, choices)| {
                choices.iter().map(move |choice| json!({ *field: choice.value }))
            });
            let bounds = (form.ranges.iter())
                .flat_map(|(field, bounds)| bounds.map(|bound| json!({ *field: bound })));
            let spots = form.spots.iter().map(|spot| spot.sets.clone().into());
            for change in choices.chain(bounds).chain(spots).chain([json!({})]) {
                let mut order = plain_order(episode, &form);
                order.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
                let mut copy = episode.duplicate(Copying::WithoutRecording);
                let repairs = copy.submit(ME, &order.to_string(), 0).unwrap().repairs;
                assert!(repairs.is_empty(), "{order} needs {repairs:?}: {case}");
            }
        });
        assert!(turns > 0, "{case}");
    }
}

pub fn no_winner_is_placed_behind_a_loser(subject: &Subject) {
    for case in subject.cases(1) {
        let episode = case.play(Options::default(), |_| {});
        let (wins, placements) = (episode.state().wins(), episode.state().placements());
        assert!(placements.values().any(|&placement| placement == 1), "{case}");
        assert!(wins.iter().all(|(seat, &won)| !won || placements[seat] == 1), "{case}");
    }
}

/// Acts as a page for some ticks, by orders and by hand in turns, and saves the replay.
fn play_at(mut solo: SoloGame, rng: &mut Rng) -> Vec<u8> {
    let (mut start, mut buttons, mut orders) = (Value::Null, Vec::new(), 0);
    for round in 0..400 {
        solo.play();
        for output in solo.take_output() {
            let Output::Text(text) = output else { continue };
            let mut message = parse(&text);
            match message["type"].as_str().unwrap() {
                "form" => start = message["start"].take(),
                "taken" => orders += 1,
                "decision" => solo.hear(
                    &json!({ "type": "action", "id": message["id"], "action": start }).to_string(),
                ),
                _ => {
                    buttons = message["controls"]["buttons"].as_array().cloned().unwrap_or(buttons)
                }
            }
        }
        if orders > 0 && round % 50 == 0 {
            solo.hear(&json!({ "type": "steer", "on": round % 100 == 0 }).to_string());
        }
        let held: Vec<_> = buttons.iter().filter(|_| rng.bool()).map(|it| &it["name"]).collect();
        let pointer = rng.bool().then(|| [rng.i16(..), rng.i16(-9..999)]);
        solo.hear(&json!({ "type": "hand", "held": held, "pointer": pointer }).to_string());
        let [x, y] = [rng.i32(-1..20), [rng.i32(0..12), i32::MIN, i32::MAX][rng.usize(..3)]];
        let add = json!([{ "from": [x, y], "to": [x + 1, y] }]);
        solo.hear(&json!({ "type": "path", "undo": rng.u8(..2), "add": add }).to_string());
    }
    assert!(orders > 0);
    solo.hear(r#"{"type":"save"}"#);
    let is_binary = |output| if let Output::Binary(bytes) = output { Some(bytes) } else { None };
    solo.take_output().into_iter().rev().find_map(is_binary).unwrap()
}

pub fn a_persons_own_game_is_an_ordinary_replay(subject: &Subject) {
    let (game, mut rng) = (subject.game, Rng::with_seed(3));
    let baselines = BySeat::from_fn(|_| game.info().baselines[0].name.to_owned());
    for (variant, case) in game.info().variants.iter().zip(subject.cases(0)) {
        let original = case.play_until(400, EVERYTHING, |_| {}).replay().unwrap().to_vec();
        let original = game.open(&original).unwrap();
        let (second_turn, _) = original.outline().turns[1];
        let solo_games = [
            SoloGame::deal(game, variant.id, case.seed, ME, &baselines),
            SoloGame::take_over(&*original, second_turn, ME),
        ];
        for (solo, forked_at) in solo_games.into_iter().zip([None, Some(second_turn)]) {
            let replay = game.open(&play_at(solo.unwrap(), &mut rng)).unwrap();
            let (outline, ledger) = (replay.outline(), replay.state().ledger());
            assert_eq!((&outline.verdict.problem, outline.forked_at), (&None, forked_at), "{case}");
            assert_eq!((&*ledger.seats[ME].entrant.label, &*ledger.stop_detail), ("human", ""));
        }
    }
}
