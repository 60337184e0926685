//! What a seat is told, and what it is not.

use cogcade_engine::{Audience, Episode, Seat, Value};
use cogcade_knights::INFO;
use cogcade_sprite::Scene;
use serde_json::json;

use crate::{GAME, commanders, squad, start, step_to};

fn features(episode: &dyn Episode, seat: Seat) -> Vec<f32> {
    let setup = GAME.configure(&GAME.variant_config(None, &Default::default()).unwrap()).unwrap();
    let mut features = vec![f32::NAN; setup.spaces().feature_count()];
    episode.state().features(seat, &mut features);
    features
}

/// Everything that reaches a seat or is decided for it.
fn knowledge(episode: &dyn Episode, seat: Seat) -> (String, Vec<f32>, Vec<u8>, Vec<Value>) {
    let (state, mut scene) = (episode.state(), Scene::default());
    state.draw(Audience::Seat(seat), &mut scene);
    let orders = (0..INFO.baselines.len()).map(|baseline| state.baseline_order(baseline, seat));
    let text = state.briefing(seat) + &state.view(seat);
    (text, features(episode, seat), scene.finish().concat(), orders.collect())
}

#[test]
fn the_spawns_to_come_and_the_real_names_are_secret() {
    // About one seed in 627 spawns its first zombie where seed 1 does. Its second comes elsewhere.
    let at_tick = |seed, tick, names: [&str; 4]| {
        let players = names.map(|name| json!({ "name": name }));
        let changes = json!({ "startWaitTicks": 0, "players": players});
        let mut episode = start(changes, seed, &squad("stand"));
        step_to(&mut *episode, tick);
        episode
    };
    let view = |seed, tick| at_tick(seed, tick, ["a", "b", "c", "d"]).state().view(Seat::ALL[0]);
    let first = view(1, 97);
    let twin = (2..).find(|&seed| view(seed, 97) == first).unwrap();
    assert_ne!(view(1, 193), view(twin, 193));

    let (one, other) =
        (at_tick(1, 97, ["a", "b", "c", "d"]), at_tick(twin, 97, ["w", "x", "y", "z"]));
    assert!(Seat::ALL.into_iter().all(|seat| knowledge(&*one, seat) == knowledge(&*other, seat)));
}

#[test]
fn other_seats_targets_and_pending_orders_are_secret() {
    let [one, other] = [190, 195].map(|x| {
        let mut episode = start(json!({}), 1, &commanders());
        for note in ["given", &format!("pending {x}")] {
            episode.advance();
            // Both targets are so near that the hero does not move.
            let order = json!({ "intent": "hold", "target": [x, 329], "note": note });
            episode.submit(Seat::ALL[1], &order.to_string(), 0).unwrap();
            if note == "given" {
                step_to(&mut *episode, 121 + 95);
            }
        }
        episode
    });
    assert!(knowledge(&*one, Seat::ALL[0]) == knowledge(&*other, Seat::ALL[0]));
}

#[test]
fn features_are_bounded_and_follow_from_the_view() {
    let crowd = json!({ "spawnStartPerMille": 300, "spawnMaxPerMille": 300, "spawnCapAlive": 64 });
    let mut episode = start(crowd, 1, &squad("phalanx"));
    for seat in Seat::ALL.into_iter().cycle() {
        let features = features(&*episode, seat);
        assert!(features.iter().all(|value| value.abs() <= 1.0));
        assert_eq!(GAME.view_features(&crate::json(&episode.state().view(seat))), Ok(features));
        if episode.state().is_finished() {
            break;
        }
        (0..17).for_each(|_| episode.step());
    }
}

#[test]
fn the_briefing_follows_the_config_and_its_example_needs_no_repair() {
    let changes =
        json!({ "zombieHp": 5, "gateX": 64, "turnTicks": 60, "arrowRange": 333, "maxGames": 3 });
    let (mut episode, seat) = (start(changes, 1, &commanders()), Seat::ALL[3]);
    episode.advance();
    let briefing = episode.state().briefing(seat);
    for fact in [
        "command ARCHER-beta",
        "5 hp",
        "3 swing",
        "5 arrow",
        "x = 64",
        "Every 2.5 s",
        "333 px",
        "270 points",
    ] {
        assert!(briefing.contains(fact), "{fact}");
    }
    let accepted = episode.submit(seat, briefing.lines().last().unwrap(), 0).unwrap();
    assert_eq!((&accepted.order["intent"], accepted.repairs.len()), (&json!("hold"), 0));
}

#[test]
fn each_repair_is_reported_and_the_order_reads_back_unchanged() {
    let mut episode = start(json!({}), 1, &commanders());
    episode.advance();
    let sloppy = json!({
        "note": "n".repeat(161), "intent": "retreat", "target": [-5, 9], "face": "east",
        "say": "{go}",
    });
    let repaired = episode.submit(Seat::ALL[0], &sloppy.to_string(), 0).unwrap();
    let keys = repaired.repairs.iter().map(|repair| repair.split(' ').next().unwrap());
    assert_eq!(keys.collect::<Vec<_>>(), ["note", "intent", "target", "face", "say"]);
    let again = episode.submit(Seat::ALL[1], &repaired.order.to_string(), 0).unwrap();
    assert_eq!((again.order, again.repairs.len()), (repaired.order, 0));
}
