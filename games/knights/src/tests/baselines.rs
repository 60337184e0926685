//! The champion's strength, on seeds that it was not tuned on.

use cogcade_testkit::parse;
use serde_json::json;

use super::{GAME, play, squad, start};

#[test]
fn the_champion_beats_phalanx_in_every_variant() {
    for (variant, target) in
        [("default", 0.9_f64), ("horde-hard", 0.9), ("horde-tough", 0.8), ("siege", 0.6)]
    {
        let mean = |baseline| {
            let results = (20_001..=20_004)
                .map(|seed| parse(&play(variant, baseline, seed).state().results()));
            results.map(|it| it["teamScore"].as_f64().unwrap()).sum::<f64>() / 4.0
        };
        assert!(mean("champion") > target.max(mean("phalanx")), "{variant}");
    }
}

#[test]
fn the_champion_plays_odd_configs_to_a_replay_that_verifies() {
    for changes in [
        json!({ "roles": vec!["archer"; 4], "zombieSpawnX": 565, "turnTicks": 300 }),
        json!({ "roles": vec!["knight"; 4], "zombieSpawnX": 100, "gateX": 600 }),
        json!({ "spawnStartPerMille": 1000, "spawnMaxPerMille": 1000, "zombieHp": 8 }),
        json!({ "packTicks": 24, "packsAtOnce": 6, "packWarningTicks": 960, "heroStartX": 565 }),
        json!({ "packTicks": 500, "packWarningTicks": 0, "roles": vec!["archer"; 4] }),
    ] {
        let mut episode = start(changes.clone(), 1, &squad("champion"));
        episode.advance();
        assert_eq!(parse(&episode.state().results())["reason"], "complete", "{changes}");
        assert_eq!(GAME.verify(episode.replay().unwrap()).unwrap().problem, None);
    }
}
