//! Combat, endings and bookkeeping.

use cogcade_engine::{BySeat, EndRule, Events, Options, Seat, object};
use cogcade_testkit::{commanders, parse};
use serde_json::json;

use super::{BLUE, GAME, RED, positions, staged, stay_home};
use crate::board::Kind::{City, Crown, Plain};
use crate::board::{Board, Cell, Tile};
use crate::order::Plan;
use crate::results::scores;
use crate::rules::{ARMY_CAP, Fall, World};

/// Plays a turn in which red attacks a cell and the others stand still.
fn after_attack(mut world: World, target: usize) -> World {
    for seat in Seat::ALL {
        world.install(
            seat,
            Plan::attack(if seat == RED { Cell::new(target) } else { world.realms[seat].home }),
        );
    }
    world.play_turn(&mut Events::default());
    world
}

#[test]
fn an_even_fight_leaves_the_cell_to_its_owner() {
    let world = staged(&[([0, 0], Crown, Some(RED), 2), ([1, 0], Plain, Some(BLUE), 1)]);
    assert_eq!(
        after_attack(world, 1).board[Cell::new(1)],
        Tile { kind: Plain, owner: Some(BLUE), army: 0 }
    );
}

#[test]
fn a_capture_razes_the_crown_and_halves_the_rest() {
    let cells = [
        ([6, 0], Plain, Some(RED), 20),
        ([7, 0], Crown, Some(BLUE), 9),
        ([5, 5], Plain, Some(BLUE), 7),
    ];
    let world = after_attack(staged(&cells), 7);
    assert_eq!(world.board[Cell::new(7)], Tile { kind: City, owner: Some(RED), army: 11 });
    assert_eq!(world.board[Cell::new(45)], Tile { kind: Plain, owner: Some(RED), army: 3 });
    assert_eq!(world.realms[BLUE].fall, Some(Fall { turn: 1, by: RED }));
    assert_eq!(scores(&world), BySeat([1.0, 0.0, 0.5, 0.5]));
}

#[test]
fn merging_past_the_cap_is_a_fault_except_where_growth_trims_it() {
    let merged = |kind| {
        after_attack(
            staged(&[([2, 0], Plain, Some(RED), ARMY_CAP), ([3, 0], kind, Some(RED), 9)]),
            3,
        )
        .ending
    };
    assert_eq!((merged(Plain), merged(City)), (Some(EndRule::SimFault), None));
}

#[test]
fn an_oversized_army_ends_the_game_in_a_replay_that_verifies() {
    let setup = GAME
        .configure(&object(json!({ "maxTurns": 70_000, "growthPeriod": 2, "directiveEvery": 4 })));
    let mut episode =
        setup.unwrap().start(1, &commanders(), Options { replay: true, ..Options::default() });
    while !episode.state().is_finished() {
        for seat in Seat::ALL {
            let order = match episode.state().tick() {
                0 => json!({ "intent": "expand" }),
                40 => stay_home(&*episode, seat),
                60_000 => json!({ "intent": "expand" }),
                _ => json!({}),
            };
            if episode.owes(seat) {
                episode.submit(seat, &order.to_string(), 0).unwrap();
            }
        }
        episode.advance();
    }
    assert_eq!(parse(&episode.state().results())["endRule"], "sim_fault");
    let verdict = GAME.verify(episode.replay().unwrap()).unwrap();
    assert_eq!((verdict.problem, verdict.results), (None, episode.state().results()));
}

#[test]
fn sets_and_totals_always_equal_what_the_tiles_say() {
    let derived =
        |it: &Board| (it.owned, it.stacks, it.hosts, it.crowns, it.strongholds, it.holdings);
    for board in positions().map(|game| game.world.board) {
        assert_eq!(derived(&board), derived(&Board::new(board.grid.clone(), board.tiles())));
    }
}
