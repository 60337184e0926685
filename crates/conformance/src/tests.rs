//! The suite passes a sound game, and can fail.

use std::panic::catch_unwind;

use cogcade_engine::{AnyGame, object};
use cogcade_testkit::{Flaw, Toy};
use serde_json::json;

use crate::support::Subject;
use crate::{CHECKS, replays, secrets};

fn toy(flaw: Flaw) -> Subject {
    Subject { game: AnyGame::of::<Toy>(), changes: object(json!({ "flaw": flaw })) }
}

#[test]
fn a_game_with_only_the_required_parts_passes() {
    CHECKS.iter().for_each(|(_, check)| check(&toy(Flaw::None)));
}

#[test]
fn each_cheat_is_caught() {
    let foresight = secrets::chance_that_is_still_to_come_changes_nothing_that_is_shown;
    let cheats = [
        (
            Flaw::BaselinePeeks,
            secrets::every_baseline_orders_the_same_from_its_view_alone as fn(&Subject),
        ),
        (Flaw::BaselinePeeks, foresight),
        (Flaw::ViewShowsTheDie, foresight),
        (Flaw::PictureShowsTheDie, foresight),
        (Flaw::AdoptingScores, replays::a_seed_always_gives_the_same_bytes_and_they_verify),
    ];
    for (flaw, check) in cheats {
        check(&toy(Flaw::None));
        assert!(catch_unwind(|| check(&toy(flaw))).is_err(), "{flaw:?} went unnoticed");
    }
}
