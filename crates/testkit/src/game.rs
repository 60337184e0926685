//! Driving a game by hand, with its type.

use cogcade_engine::config::{Common, Origin};
use cogcade_engine::{BySeat, Events, Game, Seat, Value, object};

/// The two halves of a config.
pub fn config<G: Game>(json: Value, origin: Origin) -> Result<(G::Config, Common), String> {
    let json = object(json);
    let common = Common::read(&json, &G::INFO.timing)?;
    Ok((G::read_config(&json, &common, origin)?, common))
}

/// A game at tick 0, with the config's seed.
pub fn new_game<G: Game>(json: Value, origin: Origin) -> G {
    let (config, common) = config::<G>(json, origin).unwrap();
    G::new(&config, common.seed)
}

/// Plays one tick under the orders that the game has adopted.
pub fn step(game: &mut impl Game) {
    let input = game.pilot(&BySeat::default());
    game.step(&input, &mut Events::default());
}

/// A baseline's order, from the seat's view.
pub fn baseline<G: Game>(game: &G, baseline: usize, seat: Seat) -> G::Order {
    G::baseline(baseline, &game.view(seat))
}
