//! The view as numbers.

use cogcade_engine::Seat;
use cogcade_testkit::parse;
use serde_json::json;

use super::{GAME, features_in, squad, start};

#[test]
fn features_are_bounded_and_follow_from_the_view() {
    let crowd = json!({ "spawnStartPerMille": 300, "spawnMaxPerMille": 300, "spawnCapAlive": 64 });
    let mut episode = start(crowd, 1, &squad("phalanx"));
    for seat in Seat::ALL.into_iter().cycle() {
        let features = features_in(&*episode, seat);
        assert!(features.iter().all(|value| value.abs() <= 1.0));
        assert_eq!(GAME.view_features(&parse(&episode.state().view(seat))), Ok(features));
        if episode.state().is_finished() {
            break;
        }
        (0..17).for_each(|_| episode.step());
    }
}
