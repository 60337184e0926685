//! Game version 1 never changes. The files beside this one were written by release 0.1.0 (commit
//! f473a72), and are never written again: a rule that differs from them needs a new game version.

use std::path::{Path, PathBuf};

use cogcade_catalog::CATALOG;
use cogcade_engine::{Object, Options, object};
use cogcade_testkit::{Vectors, parse, scripted};
use serde_json::json;

fn beside(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version_1").join(name)
}

#[test]
fn the_original_baselines_play_the_pinned_episodes() {
    let pinned = std::fs::read_to_string(beside("episodes.jsonl")).unwrap();
    assert_eq!(pinned.lines().count(), 60);
    for case in pinned.lines().map(parse) {
        let game = CATALOG.by_name(case["game"].as_str().unwrap()).unwrap();
        let config = game.variant_config(case["variant"].as_str(), &Object::new()).unwrap();
        let seats =
            scripted(game.info(), [0, 1, 2, 3].map(|it| case["seats"][it].as_str().unwrap()));
        let options = Options { replay: true, ..Options::default() };
        let seed = case["seed"].as_i64().unwrap();
        let mut episode = game.configure(&config).unwrap().start(seed, &seats, options);
        episode.advance();

        let mut checksum = flate2::Crc::new();
        checksum.update(episode.replay().unwrap());
        assert_eq!(episode.state().results(), case["results"].to_string());
        assert_eq!(format!("{:016x}", episode.state().hash()), case["finalHash"], "{case}");
        assert_eq!(checksum.sum(), case["replayCrc32"], "{case}");
    }
}

#[test]
fn stored_replays_open_whole() {
    for name in ["cabinet", "generals", "generals-fault", "generals-fork", "knights"] {
        let replay = std::fs::read(beside(&format!("{name}.replay.gz"))).unwrap();
        let expected = std::fs::read_to_string(beside(&format!("{name}.results.json"))).unwrap();
        let (_, playback) = CATALOG.open(&replay).unwrap();
        let verdict = &playback.outline().verdict;
        assert_eq!(
            (&verdict.problem, verdict.results.as_str()),
            (&None, expected.trim()),
            "{name}"
        );
        assert!(playback.orders().len() >= playback.outline().turns.len(), "{name}");
    }
}

/// The hosted lobby was 69 ticks longer than ours, and two of its seats fell back on every turn.
#[test]
#[ignore = "needs ../shared"]
fn a_real_hosted_episode_is_reproduced() {
    let mut hosted = object(Vectors("hosted").json("knights.results.json"));
    let game = CATALOG.by_name("knights").unwrap();
    let lobby = object(json!({ "startWaitTicks": 189, "gameOverTicks": 3 }));
    let setup = game.configure(&game.variant_config(None, &lobby).unwrap()).unwrap();
    let seats = scripted(game.info(), ["phalanx", "phalanx", "phalanx", "stand"]);
    let mut episode = setup.start(hosted["seed"].as_i64().unwrap(), &seats, Options::default());
    episode.advance();

    let mut ours = object(parse(&episode.state().results()));
    for results in [&mut hosted, &mut ours] {
        results.retain(|key, _| !["names", "fallbackTurns"].contains(&key.as_str()));
    }
    assert_eq!(ours, hosted);
}
