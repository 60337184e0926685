//! What tools assume of a game, and of a catalogue.

use std::collections::HashSet;

use cogcade_engine::Catalog;

use crate::support::Subject;

pub fn no_two_games_share_a_name(catalog: Catalog) {
    let mut seen = HashSet::new();
    for info in catalog.games.iter().map(|game| game.info()) {
        for name in HashSet::from([info.name, info.short_name]) {
            assert!(!name.is_empty() && seen.insert(name), "the name {name:?} is empty or taken");
        }
    }
}

pub fn it_has_the_results_and_baselines_that_tools_rely_on(subject: &Subject) {
    let (info, keys) = (subject.game.info(), subject.game.results_schema()["properties"].take());
    for key in ["names", "scores", "win", "reason", "endRule", "llmTurns", "fallbackTurns"] {
        assert!(keys.get(key).is_some(), "the results lack {key}");
    }
    assert!(info.baselines.len() > 1, "it needs two baselines, to compare");
}
