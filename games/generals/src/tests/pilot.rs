//! The captain's quirks, on staged boards.

use cogcade_engine::Events;

use super::{BLUE, RED, positions, red_move, staged};
use crate::board::Cell;
use crate::board::Kind::{City, Crown, Mountain, Plain};
use crate::order::{CityPolicy, Intent, Plan};
use crate::pilot::Errand;

#[test]
fn only_a_party_from_the_field_is_limited() {
    let scout = Plan::only(Intent::Scout);
    assert_eq!(red_move(&mut staged(&[([0, 0], Crown, Some(RED), 30)]), scout).unwrap().2, 29);
    assert_eq!(red_move(&mut staged(&[([3, 3], Plain, Some(RED), 30)]), scout).unwrap().2, 8);
}

#[test]
fn a_reserve_on_the_largest_stack_idles_the_others() {
    let world = staged(&[([0, 0], Crown, Some(RED), 30), ([3, 3], Plain, Some(RED), 9)]);
    let keeping = |reserve| Plan { reserve, ..Plan::only(Intent::Expand) };
    assert_eq!(red_move(&mut world.clone(), keeping(29)), None);
    assert_eq!(red_move(&mut world.clone(), keeping(28)), Some(([0, 0], [1, 0], 1)));
}

#[test]
fn attacking_the_main_stacks_own_cell_is_a_pass() {
    let mut world = staged(&[([0, 0], Crown, Some(RED), 30)]);
    assert_eq!(red_move(&mut world, Plan::attack(Cell::new(0))), None);
    assert_eq!(world.realms[RED].tally.passes, 1);
}

#[test]
fn a_threat_sends_nothing_home() {
    let mut world = staged(&[([3, 3], Plain, Some(RED), 30), ([1, 1], Plain, Some(BLUE), 1)]);
    assert!(world.sight::<2>(RED).is_threatened());
    assert_eq!(red_move(&mut world, Plan::attack(Cell::new(63))), Some(([3, 3], [4, 3], 29)));
}

#[test]
fn a_raid_with_no_crown_in_mind_becomes_a_scouting_mission() {
    let mut world = staged(&[([3, 3], Plain, Some(RED), 30)]);
    assert_eq!(red_move(&mut world, Plan::only(Intent::Raid)).unwrap().2, 8);
    assert_eq!(world.missions[RED].unwrap().errand, Errand::Scout);
}

#[test]
fn a_scout_with_no_fog_in_reach_expands_in_full_strength() {
    let wall = [[4, 3], [4, 4], [3, 5], [2, 3], [2, 4], [3, 2]].map(|at| (at, Mountain, None, 0));
    let mut world = staged(&[&wall[..], &[([3, 3], Plain, Some(RED), 30)]].concat());
    world.remind(RED, world.board.mountains);
    assert_eq!(red_move(&mut world, Plan::only(Intent::Scout)), Some(([3, 3], [3, 4], 29)));
}

#[test]
fn only_the_nearest_city_is_considered() {
    let cities = |near, far| {
        staged(&[
            ([3, 3], Plain, Some(RED), 12),
            ([4, 3], City, None, near),
            ([2, 4], City, None, far),
        ])
    };
    let plan = Plan { cities: CityPolicy::Always, ..Plan::attack(Cell::new(3)) };
    assert_eq!(red_move(&mut cities(10, 40), plan).unwrap().1, [4, 3]);
    assert_eq!(red_move(&mut cities(11, 1), plan).unwrap().1, [3, 2]);
}

#[test]
fn a_kept_route_is_the_one_that_routing_afresh_gives() {
    for game in positions() {
        let (mut kept, mut fresh) = (game.world.clone(), game.world);
        while kept.ending.is_none() {
            fresh.missions.0.iter_mut().flatten().for_each(|mission| mission.forget_route());
            kept.play_turn(&mut Events::default());
            fresh.play_turn(&mut Events::default());
            assert_eq!(kept.realms.map(|it| it.last_move), fresh.realms.map(|it| it.last_move));
        }
    }
}
