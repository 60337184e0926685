//! The rules of version 2, but for a seat's own moves.

use std::collections::BTreeSet;

use cogcade_engine::{BySeat, Events, Orders, Rules, Seat, object};
use cogcade_testkit::{EVERYTHING, parse};
use serde_json::json;

use super::{
    BLUE, GAME, RED, install, new_game, next_red_move, play, random_order, red_move,
    staged_skirmish, variant,
};
use crate::board::Kind::{Crown, Plain};
use crate::board::{Board, Cell, Frame, Tile, crown_sites};
use crate::order::{Intent, Plan};
use crate::results::scores;
use crate::rules::{Input, Rng, World};
use crate::{Generals, INFO, baselines};

const GREEN: Seat = Seat::ALL[2];
const KEYS: [&str; 5] = ["fairTies", "hiddenCrowns", "crownGuard", "landPoints", "ownMoves"];

fn skirmish(seed: i64) -> Generals {
    let mut config = variant("skirmish");
    config["seed"] = seed.into();
    new_game(config)
}

/// Once released, these change only with a new game version.
#[test]
fn the_pinned_episodes_keep_their_hashes() {
    let by_baselines = [1, 2, 3].map(|seed| {
        let seats = ["sprawl", "crown", "sprawl", "crown"];
        play(&variant("skirmish"), seed, seats, EVERYTHING).state().hash()
    });
    let by_chance = [4, 5, 6].map(|seed| {
        let (mut game, mut rng) = (skirmish(seed), Rng::new(seed));
        while game.ending().is_none() {
            for seat in Seat::ALL.into_iter().filter(|_| game.turn().is_some()).collect::<Vec<_>>()
            {
                let order = super::own_moves::wandering(&game, seat, &mut rng);
                install(&mut game, seat, &order);
            }
            game.step(&Input::default(), &mut Events::default());
        }
        game.hash()
    });
    assert_eq!(by_baselines, [3_302_591_407, 4_253_543_922, 484_778_114]);
    assert_eq!(by_chance, [309_151_564, 4_291_202_668, 492_162_028]);
}

#[test]
fn each_key_alone_is_version_2_and_version_1_writes_none() {
    let players = ["champion", "rush", "crown", "sprawl"];
    let holds = |replay: &[u8], key: &str| replay.windows(key.len()).any(|it| it == key.as_bytes());
    for key in KEYS {
        for (is_on, version) in [(false, 1), (true, 2)] {
            let episode = play(&json!({ key: is_on, "maxTurns": 60 }), 1, players, EVERYTHING);
            let (state, replay) = (episode.state(), episode.replay().unwrap());
            assert_eq!((state.version(), holds(replay, key)), (version, is_on), "{key}");
            assert_eq!(parse(&state.view(RED)).get("rules").is_some(), is_on, "{key}");
            assert_eq!(parse(&state.results())["reason"], "complete", "{key}");
            assert_eq!(GAME.verify(replay).unwrap().problem, None, "{key}");
            for (word, rule) in [("\"moves\"", "ownMoves"), ("\"points\"", "landPoints")] {
                assert_eq!(holds(replay, word), is_on && key == rule, "{word} with {key}");
            }
        }
    }
}

/// The same world, mirrored so that each seat is where `image` is to red.
fn mirrored(world: &World, image: Seat) -> World {
    let (grid, frame) = (&world.board.grid, Frame::of(image));
    let twin = |seat: Seat| Seat::ALL[seat.index() ^ image.index()];
    let tiles = grid.cells().map(|cell| world.board[frame.cell(grid, cell)]);
    let tiles: Vec<_> = tiles.map(|tile| Tile { owner: tile.owner.map(twin), ..tile }).collect();
    let homes = BySeat::from_fn(|seat| frame.cell(grid, world.realms[twin(seat)].home));
    let mut other = World::new(world.terms, Board::new(grid.clone(), &tiles), homes, world.turn);
    other.rota = world.rota ^ image.index();
    other
}

#[test]
fn a_mirrored_game_is_played_as_its_mirror_image() {
    for seed in 0..15 {
        let (mut game, mut rng) = (skirmish(seed), Rng::new(seed));
        let (mut twin, image) = (game.clone(), Seat::ALL[1 + seed as usize % 3]);
        twin.world = mirrored(&game.world, image);
        let grid = game.world.board.grid.clone();
        while game.ending().is_none() {
            let is_due = game.turn().is_some();
            for seat in Seat::ALL.into_iter().filter(|_| is_due) {
                let (twin_seat, policy) =
                    (Seat::ALL[seat.index() ^ image.index()], seed as usize % 5);
                let orders = if policy < INFO.baselines.len() {
                    [(&game, seat), (&twin, twin_seat)]
                        .map(|(it, seat)| baselines::order(policy, &it.world, seat))
                } else {
                    let plan = random_order(&game.config, &mut rng).plan(&grid);
                    let target = plan.target.map(|cell| Frame::of(image).cell(&grid, cell));
                    [plan, Plan { target, ..plan }].map(|plan| plan.order(&grid))
                };
                install(&mut game, seat, &orders[0]);
                install(&mut twin, twin_seat, &orders[1]);
            }
            game.step(&Input::default(), &mut Events::default());
            twin.step(&Input::default(), &mut Events::default());
        }
        let expected = mirrored(&game.world, image);
        assert!(expected.board.tiles() == twin.world.board.tiles(), "seed {seed}");
    }
}

#[test]
fn hidden_crowns_stand_where_the_briefing_says_and_mirror_no_other() {
    for seed in 0..200 {
        let World { board, realms, .. } = skirmish(seed).world;
        let mut sites = BTreeSet::new();
        for (seat, realm) in realms.iter() {
            assert!(crown_sites(&board.grid, seat).any(|site| site == realm.home), "seed {seed}");
            sites.insert(Frame::of(seat).cell(&board.grid, realm.home));
        }
        assert_eq!((sites.len(), board.crowns.len()), (4, 4), "seed {seed}");
    }
    assert!(skirmish(1).briefing(RED).contains("YELLOW-alpha at x 10 to 15, y 8 to 11"));
}

#[test]
fn a_captain_on_guard_saves_the_crown_that_he_would_otherwise_lose() {
    let survives = |crown_guard| {
        let mut world = staged_skirmish(&[
            ([1, 0], Plain, Some(RED), 1),
            ([3, 1], Plain, Some(RED), 1),
            ([0, 1], Plain, Some(RED), 1),
            ([0, 2], Plain, Some(RED), 25),
            ([5, 6], Plain, Some(RED), 40),
            ([4, 0], Plain, Some(BLUE), 25),
        ]);
        world.terms.rules.crown_guard = crown_guard;
        world.install(RED, Plan::only(Intent::Defend));
        world.install(BLUE, Plan::attack(Cell::new(0)));
        (0..5).for_each(|_| world.play_turn(&mut Events::default()));
        world.realms[RED].is_alive()
    };
    assert_eq!([true, false].map(survives), [true, false]);
}

#[test]
fn a_captain_on_guard_takes_nothing_off_the_crown() {
    let mut world = staged_skirmish(&[([0, 0], Crown, Some(RED), 30)]);
    world.install(RED, Plan { scouts: 3, ..Plan::only(Intent::Defend) });
    assert!((0..8).all(|_| next_red_move(&mut world).is_none()));
}

#[test]
fn a_reserve_idles_no_other_stack() {
    let world = staged_skirmish(&[([0, 0], Crown, Some(RED), 30), ([3, 3], Plain, Some(RED), 9)]);
    let source = |reserve| {
        red_move(&mut world.clone(), Plan { reserve, ..Plan::only(Intent::Expand) }).map(|it| it.0)
    };
    assert_eq!([0, 25, 999].map(source), [Some([0, 0]), Some([3, 3]), Some([3, 3])]);
}

#[test]
fn a_seat_that_hides_comes_after_those_that_fell() {
    let mut world =
        staged_skirmish(&[([6, 0], Plain, Some(BLUE), 1), ([5, 0], Plain, Some(GREEN), 40)]);
    world.install(RED, Plan::HOLD);
    world.install(GREEN, Plan::attack(world.realms[BLUE].home));
    world.terms.max_turns = 3;
    let mut points = BySeat([0; 4]);
    world.realms[BLUE].tally.points = 5;
    points[BLUE] = 5;
    while world.ending.is_none() {
        world.play_turn(&mut Events::default());
        points.iter_mut().for_each(|(seat, it)| *it += world.board.holdings[seat].land);
    }
    assert_eq!(world.realms.map(|it| it.tally.points), points);
    assert!(world.realms[RED].is_alive() && !world.realms[BLUE].is_alive());
    assert!(scores(&world)[RED] < scores(&world)[BLUE]);
}

#[test]
fn a_view_has_the_seats_last_note_and_tells_of_falls() {
    let setup = GAME.configure(&object(variant("skirmish"))).unwrap();
    let mut entrants = cogcade_testkit::scripted(INFO, ["sprawl", "rush", "sprawl", "sprawl"]);
    entrants[RED] = cogcade_testkit::commanders()[RED].clone();
    let (mut episode, mut note) = (setup.start(3, &entrants, EVERYTHING), String::new());
    let mut told = 0;
    while episode.owes(RED) {
        let view = parse(&episode.state().view(RED));
        assert_eq!(view["your_last_note"], note);
        told += view["how_it_went"].as_str().unwrap().matches("took its crown").count();
        let fallen = view["standing"].as_array().unwrap().iter().filter(|it| it["alive"] == false);
        assert_eq!(told, fallen.count());
        note = format!("turn {}", view["turn"]);
        episode.submit(RED, &json!({ "reserve": 999, "note": note }).to_string(), 0).unwrap();
        episode.advance();
    }
    assert!(told > 0);
}
