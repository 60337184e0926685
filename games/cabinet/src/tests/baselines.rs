//! The baselines' strength.

use cogcade_engine::{Options, Orders, Phase, Rules, to_value};
use cogcade_testkit::baseline;
use serde_json::json;

use super::{
    BULWARK, CHAMPION, RED, ROMS, SPINNER, episode, random_config, read, started, step, step_as,
};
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

#[test]
fn the_champion_beats_bulwarks_where_its_view_shows_every_bar() {
    let mut wins = 0;
    for (seed, rom) in (0..9).zip(ROMS[..2].iter().cycle()) {
        let json = json!({ "rom": rom });
        let mut live =
            episode(json, seed, [CHAMPION, BULWARK, BULWARK, BULWARK], Options::default());
        live.advance();
        wins += u32::from(live.state().wins().0[0]);
    }
    assert!(wins >= 6, "{wins} wins in 9");
}
