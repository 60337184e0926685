//! An episode in which the game broke down is never evidence.

use cogcade_engine::{AnyGame, BySeat, Entrant, Options, Rules, object};
use cogcade_io::draft::Existing;
use cogcade_lab::dataset::{Dataset, Examples, Format};
use cogcade_lab::{Error, Evaluation, Settings};
use cogcade_seats::RunError;
use cogcade_testkit::Toy;
use serde_json::json;

use crate::{experiment, field, settings};

#[test]
fn a_fault_stops_an_evaluation_and_is_neither_counted_nor_stored() {
    let folder = tempfile::tempdir().unwrap();
    let broken = experiment(json!({ "flaw": "PanicsInStep" }), &[1], field());
    let settings = Settings { out: Some(folder.path()), ..settings(3, 9) };
    let mut evaluation = Evaluation::open(broken, settings).unwrap();
    let stopped = evaluation.run(|result| panic!("{result:?} was counted"));
    let Err(Error::Run(RunError::GameFault { seed: 3, detail })) = stopped else {
        panic!("{stopped:?}")
    };
    assert!(detail.contains("the toy broke"), "{detail}");
    assert!(matches!(evaluation.finish(0), Err(Error::NoResult(_))));
    assert!(std::fs::read(folder.path().join("episodes.jsonl")).unwrap().is_empty());
}

#[test]
fn a_dataset_leaves_out_an_episode_that_ended_in_a_fault() {
    let (folder, game) = (tempfile::tempdir().unwrap(), AnyGame::of::<Toy>());
    let mut dataset =
        Dataset::create(folder.path(), Format::Messages, 0.0, &(), Existing::Keep).unwrap();
    for flaw in ["PanicsInStep", "None"] {
        let setup = game.configure(&object(json!({ "flaw": flaw }))).unwrap();
        let entrants = BySeat::from_fn(|_| Entrant::scripted(Toy::INFO, 0));
        let mut episode = setup.start(1, &entrants, Options { replay: true, ..Options::default() });
        episode.advance();
        let mut playback = game.open(episode.replay().unwrap()).unwrap();
        assert!(!playback.orders().is_empty());
        dataset
            .add(&Examples::from_replay(game, &mut *playback, &[], None, Format::Messages, |_| {
                true
            }))
            .unwrap();
    }
    let counts = dataset.finish(true).unwrap();
    // Ten turns of four seats.
    assert_eq!((counts.episodes, counts.faults_left_out, counts.train), (1, 1, 40));
}
