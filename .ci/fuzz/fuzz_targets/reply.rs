#![no_main]

use std::sync::{Arc, LazyLock};

use cogcade_engine::{BySeat, Entrant, Entry, Object, Options, PolicyKind, Seat, Setup};

static SETUPS: LazyLock<Vec<Arc<dyn Setup>>> = LazyLock::new(|| {
    let setup = |game: &Entry| game.configure(&game.variant_config(None, &Object::new())?);
    cogcade_catalog::GAMES.iter().map(setup).collect::<Result<_, _>>().unwrap()
});

libfuzzer_sys::fuzz_target!(|reply: &str| {
    let entrants = BySeat::from_fn(|_| Entrant::deciding(PolicyKind::Llm, ""));
    for setup in SETUPS.iter() {
        let mut episode = setup.start(1, &entrants, Options::default());
        episode.advance();
        if episode.submit(Seat::ALL[0], reply, 0).is_ok() {
            episode.step();
            assert_eq!(episode.state().ledger().stop_detail, "");
        }
    }
});
