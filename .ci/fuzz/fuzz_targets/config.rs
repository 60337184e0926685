#![no_main]

use cogcade_engine::{BySeat, Entrant, Object, Options, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let config = text::decode(bytes).ok().and_then(|it| serde_json::from_str::<Object>(&it).ok());
    let Some(config) = config else { return };
    for game in cogcade_catalog::CATALOG.games {
        let Ok(setup) = game.configure(&config) else { continue };
        setup.hosting();
        let entrants = BySeat::from_fn(|_| Entrant::scripted(game.info(), 0));
        let mut episode = setup.start(1, &entrants, Options { replay: true, ..Options::default() });
        (0..40).for_each(|_| episode.step());
        episode.stop_for_deadline();
        assert_eq!(episode.state().ledger().stop_detail, "");
        assert_eq!(game.verify(episode.replay().unwrap()).unwrap().problem, None);
    }
});
