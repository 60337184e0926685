//! The view as numbers.

use super::{GAME, new_game};
use cogcade_engine::{Orders, Seat, to_value};
use cogcade_testkit::features;
use serde_json::json;

use super::{RED, positions};
use crate::board::Frame;
use crate::features::LEARNING;

#[test]
fn a_malformed_view_has_no_features() {
    let view = to_value(&new_game(json!({})).view(RED));
    let damage = [
        ("/you", json!("PINK-alpha")),
        ("/of", json!(0)),
        ("/board/w", json!(4000)),
        ("/board/sight/0", json!("+")),
        ("/armies/0/cell", json!([16, 0])),
    ];
    for (pointer, value) in damage {
        let mut damaged = view.clone();
        *damaged.pointer_mut(pointer).unwrap() = value;
        assert!(GAME.view_features(&damaged).is_err(), "{pointer}");
    }
}

#[test]
fn features_follow_from_the_view_and_stay_in_range() {
    let mut crowded_views = 0;
    for game in positions() {
        for seat in Seat::ALL {
            let written = features(&game, &game.config, seat);
            let view = to_value(&game.view(seat));
            assert_eq!(written, GAME.view_features(&view).unwrap());
            assert!(written.iter().all(|value| (-1.0..=1.0).contains(value)));
            crowded_views += usize::from(view["armies_omitted"] != 0);
        }
    }
    assert!(crowded_views > 0);
}

#[test]
fn each_seats_planes_are_the_board_mirrored_into_its_frame() {
    let first_layout = LEARNING.first_layout.unwrap();
    for game in positions() {
        let grid = &game.world.board.grid;
        for seat in Seat::ALL {
            let own = features(&game, &game.config, seat);
            let drawn = (first_layout.view_features)(&game.view(seat));
            for (own, drawn) in own.chunks(grid.area()).zip(drawn.chunks(grid.area())).take(4) {
                let mirrored = |cell| own[Frame::of(seat).cell(grid, cell).index()];
                assert!(grid.cells().map(mirrored).eq(drawn.iter().copied()));
            }
        }
    }
}
