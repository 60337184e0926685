#![no_main]

use std::sync::{Arc, LazyLock};

use cogcade_engine::{AnyGame, BySeat, Entrant, Object, Options, PolicyKind, Seat, Setup, reply};

static SETUPS: LazyLock<Vec<Arc<dyn Setup>>> = LazyLock::new(|| {
    let setup = |game: &AnyGame| game.configure(&game.variant_config(None, &Object::new())?);
    cogcade_catalog::CATALOG.games.iter().map(setup).collect::<Result<_, _>>().unwrap()
});

libfuzzer_sys::fuzz_target!(|reply: &str| {
    let entrants = BySeat::from_fn(|_| Entrant::deciding(PolicyKind::Llm, ""));
    reply::opens_with_answer(reply);
    for setup in SETUPS.iter() {
        let [mut episode, mut twin] =
            [(); 2].map(|()| setup.start(1, &entrants, Options::default()));
        let seat = Seat::ALL[0];
        episode.advance();
        let Ok(accepted) = episode.submit(seat, reply, 0) else { continue };
        episode.step();
        assert_eq!(episode.state().ledger().stop_detail, "");

        // Whatever is played can be sent to a strict league.
        twin.advance();
        let view = twin.state().view(seat).parse().unwrap();
        let strict = setup.game().strict_form(accepted.order, &view).to_string();
        let again = twin.submit(seat, &strict, 0).unwrap();
        assert_eq!((again.strict_refusal, again.repairs), (None, vec![]));
    }
});
