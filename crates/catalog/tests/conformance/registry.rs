use std::collections::HashSet;

use cogcade_engine::Info;

use crate::support::games;

#[test]
fn no_two_games_share_a_name_or_a_magic() {
    let marks: [fn(&Info) -> &[u8]; 4] = [
        |info| info.name.as_bytes(),
        |info| info.short_name.as_bytes(),
        |info| info.decision_protocol.as_bytes(),
        |info| info.magic,
    ];
    for mark in marks {
        let mut seen = HashSet::new();
        for info in games().map(|game| game.info()) {
            assert!(seen.insert(mark(info)), "{} is taken", mark(info).escape_ascii());
        }
    }
}

#[test]
fn every_game_has_the_results_and_baselines_that_tools_rely_on() {
    for game in games() {
        let (name, keys) = (game.info().name, game.results_schema()["properties"].take());
        for key in ["names", "scores", "reason", "endRule", "llmTurns", "fallbackTurns"] {
            assert!(keys.get(key).is_some(), "the results of {name} lack {key}");
        }
        assert!(game.info().baselines.len() > 1, "{name} needs two baselines, to compare");
    }
}
