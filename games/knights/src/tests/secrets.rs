//! What a seat may not know must not reach it.

use cogcade_engine::{Audience, Episode, Seat, Value};
use cogcade_testkit::{commanders, frame};
use serde_json::json;

use super::{features_in, squad, start, step_to};
use crate::INFO;

/// Everything that reaches a seat or is decided for it.
fn knowledge(episode: &dyn Episode, seat: Seat) -> (String, Vec<f32>, Vec<u8>, Vec<Value>) {
    let state = episode.state();
    let orders = (0..INFO.baselines.len()).map(|baseline| episode.baseline_order(baseline, seat));
    let text = state.briefing(seat) + &state.decision_view(seat);
    (text, features_in(episode, seat), frame(state, Audience::Seat(seat)), orders.collect())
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
