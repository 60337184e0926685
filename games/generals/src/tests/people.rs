//! What people are told.

use cogcade_engine::Presentation;

use super::{BLUE, RED, new_game, staged, staged_skirmish, variant};
use crate::board::Kind::Plain;
use crate::people::{fate, outcome};
use crate::rules::{CONQUEST, Fall};

#[test]
fn the_outcome_names_the_count_that_decided() {
    let (red, blue) = (([1, 0], Plain, Some(RED), 1), ([6, 0], Plain, Some(BLUE), 5));
    let mut fallen_leader = staged_skirmish(&[blue]);
    fallen_leader.realms[RED].tally.points = 900;
    fallen_leader.realms[RED].fall = Some(Fall { turn: 200, by: BLUE });
    for (world, words) in [
        (staged(&[red]), "RED-alpha holds the most land: 2 against BLUE-alpha's 1"),
        (staged(&[red, blue]), "BLUE-alpha is level on land and has the larger army: 6 against"),
        (staged(&[]), "level on every count"),
        (fallen_leader.clone(), "RED-alpha, though it lost its crown, earned the most points"),
    ] {
        let told = outcome(&world);
        assert!(told.contains(words), "{told}");
    }
    assert_eq!(fate(&fallen_leader, RED).unwrap(), "Lost its crown to BLUE-alpha on turn 200");
    assert_eq!(fate(&fallen_leader, BLUE), None);

    let mut conquered = fallen_leader;
    conquered.ending = Some(CONQUEST);
    BLUE.others().for_each(|seat| conquered.realms[seat].fall = Some(Fall { turn: 200, by: BLUE }));
    assert!(outcome(&conquered).starts_with("BLUE-alpha has the last crown"));
}

#[test]
fn the_form_offers_moves_only_where_they_are_played() {
    let hidden = |id| new_game(variant(id)).form(RED).hidden;
    assert_eq!([hidden("ffa"), hidden("skirmish")], [vec!["moves"], vec![]]);
}
