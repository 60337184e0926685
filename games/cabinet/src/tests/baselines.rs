//! The baselines' strength.

use cogcade_engine::{Entrant, Options, Orders, Phase, Rules, Seat, object, to_value};
use cogcade_testkit::{baseline, commanders};
use serde_json::json;

use super::{BULWARK, CHAMPION, GAME, RED, SPINNER, random_config, read, started, step, step_as};
use crate::INFO;
use crate::rules::Rng;

#[test]
fn the_champion_gives_orders_that_need_no_repair() {
    let rng = &mut Rng::new(4);
    for _ in 0..5 {
        let mut game = started(random_config(rng));
        (0..rng.draw(300)).for_each(|_| step_as(&mut game, SPINNER));
        while game.phase() == Phase::Playing && game.turn().is_none() {
            step(&mut game);
        }
        let order = baseline(&game, CHAMPION, RED);
        assert_eq!(read(&game, RED, to_value(&order)), (order, Vec::new()));
    }
}

/// Chance would give 3 wins in 12.
#[test]
fn the_champion_beats_bulwarks_and_plain_guards_in_every_variant() {
    let guard = r#"{"stance":"guard","lead_ticks":1}"#;
    for variant in INFO.variants {
        let setup = GAME.configure(&object(json!({ "rom": variant.id }))).unwrap();
        let wins = (0..12).filter(|&seed| {
            let mut entrants = commanders();
            entrants[RED] = Entrant::scripted(INFO, CHAMPION);
            let mut live = setup.start(seed, &entrants, Options::default());
            live.advance();
            while !live.state().is_finished() {
                for seat in Seat::ALL.into_iter().filter(|&it| live.owes(it)).collect::<Vec<_>>() {
                    let bulwark = live.baseline_order(BULWARK, seat).to_string();
                    live.submit(seat, if seed % 2 == 0 { guard } else { &bulwark }, 0).unwrap();
                }
                live.advance();
            }
            live.state().wins()[RED]
        });
        let wins = wins.count();
        assert!(wins >= 6, "{wins} wins in 12 of {}", variant.id);
    }
}
