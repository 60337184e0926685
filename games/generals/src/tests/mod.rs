//! Tests of the whole game. They sit inside the crate because many look beneath the fog.

mod captain;
mod inputs;
mod secrets;
mod spectators;
mod strength;
mod turns;
pub mod vectors;

use cogcade_engine::config::{Config as _, Origin};
use cogcade_engine::{
    BySeat, Entrant, Entry, Episode, Events, Learning, Options, Orders, Rules, Seat, Value, entry,
    object,
};

use crate::board::{Board, Cell, Grid, Kind, Pcg, Tile};
use crate::rules::World;
use crate::{Config, Generals, INFO, Order};

const RED: Seat = Seat::ALL[0];
const BLUE: Seat = Seat::ALL[1];
const RECORDING: Options =
    Options { replay: true, analysis: true, broadcast: true, raw: BySeat([false; 4]) };
const GAME: Entry = entry::<Generals>();

fn config(json: Value) -> Config {
    Config::resolve(&object(json), Origin::Live).unwrap()
}

fn variant(id: &str) -> Value {
    serde_json::from_str(INFO.variant(Some(id)).unwrap().config).unwrap()
}

/// A finished episode between baselines.
fn play(config: &Value, seed: i64, names: [&str; 4], options: Options) -> Box<dyn Episode> {
    let entrants = BySeat(names.map(|name| Entrant::scripted(&INFO, INFO.baseline(name).unwrap())));
    let mut episode =
        GAME.configure(&object(config.clone())).unwrap().start(seed, &entrants, options);
    episode.advance();
    episode
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// A world at turn 1 on an open 8 by 8 board, with a crown of 1 in each corner and then these cells.
fn staged(cells: &[([usize; 2], Kind, Option<Seat>, u32)]) -> World {
    let grid = Grid::new(8, 8);
    let homes = grid.mirrors(Cell::new(0), RED);
    let mut tiles = vec![Tile::default(); grid.area()];
    for (seat, home) in homes.iter() {
        tiles[home.index()] = Tile { kind: Kind::Crown, owner: Some(seat), army: 1 };
    }
    for &(point, kind, owner, army) in cells {
        tiles[grid.cell(point).index()] = Tile { kind, owner, army };
    }
    World::new(Config::default().terms(), Board::new(grid, &tiles), homes, 1)
}

fn random_order(config: &Config, rng: &mut Pcg) -> Order {
    let heads = Generals::spaces(config).heads;
    let mut action: Vec<_> =
        heads.iter().map(|head| rng.below(head.choices as usize) as u32).collect();
    // Large reserves only make a seat pass.
    action[4] /= 4;
    Generals::action_order(&action)
}

/// Games of random orders on boards of each size, stopped at several points.
fn positions() -> impl Iterator<Item = Generals> {
    let sizes = [[16, 10], [12, 8], [6, 6], [20, 14], [32, 6], [8, 16]];
    (0..36).map(move |seed| {
        let [width, height] = sizes[seed % sizes.len()];
        let config = config(serde_json::json!({ "seed": seed, "boardW": width, "boardH": height }));
        let (mut game, mut rng) = (Generals::new(&config), Pcg::new(config.seed));
        while !game.is_finished() && (game.tick() as usize) < seed * 5 {
            if game.turn().is_some() {
                Seat::ALL
                    .into_iter()
                    .for_each(|seat| game.install(seat, &random_order(&config, &mut rng)));
            }
            game.step(BySeat::default(), &mut Events::default());
        }
        game
    })
}
