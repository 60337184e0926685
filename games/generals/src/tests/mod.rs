//! Tests of the whole game. They are inside the crate so that they can set up any state.

mod baselines;
mod config;
mod features;
mod order_vectors;
mod orders;
mod own_moves;
mod people;
mod pilot;
mod replays;
mod rules;
mod scene;
mod secrets;
mod skirmish;
pub mod vectors;

use crate::features::LEARNING;
use cogcade_engine::config::Origin;
use cogcade_engine::replay::Record;
use cogcade_engine::{
    AnyGame, Compatibility, Episode, Events, Options, Orders, Rules, Seat, Value, object,
};
use cogcade_testkit::scripted;

use crate::board::{Board, Cell, Grid, Kind, Point, Tile};
use crate::config::Config;
use crate::order::{Intent, Order, Plan};
use crate::rules::{Input, Rng, World};
use crate::{Generals, INFO};

const RED: Seat = Seat::ALL[0];
const BLUE: Seat = Seat::ALL[1];
const GAME: AnyGame = AnyGame::of::<Generals>();

fn new_game(json: Value) -> Generals {
    cogcade_testkit::new_game(json, Origin::Live)
}

/// The input that some plan records give.
fn plan_input<'a>(game: &Generals, records: impl IntoIterator<Item = &'a str>) -> Input {
    let mut input = Input::default();
    for record in records {
        game.read_record(&mut input, &Record::Plan(record.into())).unwrap();
    }
    input
}

/// Makes an order the seat's plan, and plays no turn.
fn install(game: &mut Generals, seat: Seat, order: &Order) {
    let mut input = Input::default();
    input.add_order(seat, order, &game.world.board.grid);
    game.take_input(&input);
}

fn variant(id: &str) -> Value {
    serde_json::from_str(INFO.variant(Some(id)).unwrap().config).unwrap()
}

/// A finished episode between baselines.
fn play(config: &Value, seed: i64, names: [&str; 4], options: Options) -> Box<dyn Episode> {
    let mut episode = GAME.configure(&object(config.clone())).unwrap().start(
        seed,
        &scripted(INFO, names),
        options,
    );
    episode.advance();
    episode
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

/// Red's move under a plan: from, to and amount.
fn red_move(world: &mut World, plan: Plan) -> Option<(Point, Point, u32)> {
    world.install(RED, plan);
    next_red_move(world)
}

fn next_red_move(world: &mut World) -> Option<(Point, Point, u32)> {
    world.play_turn(&mut Events::default());
    let grid = &world.board.grid;
    world.realms[RED].last_move.map(|it| (grid.point(it.from), grid.point(it.to), it.amount.get()))
}

/// A staged world under the rules of `skirmish`.
fn staged_skirmish(cells: &[([usize; 2], Kind, Option<Seat>, u32)]) -> World {
    let mut world = staged(cells);
    world.terms.rules = new_game(variant("skirmish")).world.terms.rules;
    RED.others().for_each(|rival| world.install(rival, Plan::only(Intent::Defend)));
    world
}

fn random_order(config: &Config, rng: &mut Rng) -> Order {
    let heads = (LEARNING.spaces)(config).heads;
    let mut action: Vec<_> =
        heads.iter().map(|head| rng.below(head.choices as usize) as u32).collect();
    // Large reserves only make a seat pass.
    action[4] /= 4;
    (LEARNING.action_order)(&action)
}

/// Games of random orders on boards of each size and in both versions, stopped at several points.
fn positions() -> impl Iterator<Item = Generals> {
    let sizes = [[16, 10], [12, 8], [6, 6], [20, 14], [32, 6], [8, 16]];
    (0..36).map(move |seed| {
        let [width, height] = sizes[seed % sizes.len()];
        let mut config = variant(if seed % 5 == 2 { "skirmish" } else { "ffa" });
        (config["seed"], config["boardW"], config["boardH"]) =
            (seed.into(), width.into(), height.into());
        let mut game = new_game(config);
        let (config, mut rng) = (game.config.clone(), Rng::new(seed as i64));
        while game.ending().is_none() && (game.tick() as usize) < seed * 5 {
            if game.turn().is_some() {
                Seat::ALL
                    .into_iter()
                    .for_each(|seat| install(&mut game, seat, &random_order(&config, &mut rng)));
            }
            game.step(&Input::default(), &mut Events::default());
        }
        game
    })
}

const PLAN_RECORD: u8 = 2;
const HASH_RECORD: u8 = 4;

/// Where each record of one kind has its payload.
fn payloads(replay: &[u8], kind: u8) -> Vec<std::ops::Range<usize>> {
    const CONFIG_LENGTH_AT: usize = 30;
    let run = |at: usize| {
        at + 4..at + 4 + u32::from_be_bytes(replay[at..at + 4].try_into().unwrap()) as usize
    };
    let next = |last: &std::ops::Range<usize>| (last.end < replay.len()).then(|| run(last.end + 1));
    let records = std::iter::successors(Some(run(CONFIG_LENGTH_AT)), next).skip(1);
    records.filter(|payload| replay[payload.start - 5] == kind).collect()
}

/// An order under which a seat passes for ever.
fn stay_home(episode: &dyn Episode, seat: Seat) -> Value {
    let home = cogcade_testkit::parse(&episode.state().view(seat))["your_general"]["cell"].take();
    serde_json::json!({ "intent": "attack", "target": home, "scouts": 0, "cities": "never" })
}
