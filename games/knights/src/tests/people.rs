//! What people are told, and how they steer.

use cogcade_engine::config::Origin;
use cogcade_engine::{Compatibility, EndRule, Events, Hand, Phase, Presentation, Rules, Seat};
use cogcade_testkit::{new_game, step};
use serde_json::json;

use crate::Knights;
use crate::geometry::point;
use crate::rules::{BREACH, Input, Wave, Zombie};

const KNIGHT: Seat = Seat::ALL[0];

fn in_first_wave() -> Knights {
    let mut game = new_game::<Knights>(json!({ "seed": 1, "startWaitTicks": 0 }), Origin::Live);
    Seat::ALL.into_iter().for_each(|seat| game.join(seat, &seat.to_string()).unwrap());
    step(&mut game);
    game
}

#[test]
fn the_outcome_tells_of_every_wave_and_of_the_points() {
    let mut game = in_first_wave();
    let held = Wave {
        ticks: 2304,
        end_rule: EndRule::FullTime,
        kills: 60,
        closest_call: 0,
        casualty: None,
    };
    game.waves = vec![held, Wave { ticks: 480, end_rule: BREACH, kills: 9, ..held }];
    game.battle.tallies[KNIGHT].kills = 69;
    assert_eq!(
        game.outcome().unwrap(),
        "Wave 1 was held, with 60 slain. Wave 2 was lost when the gate was breached at 20 s, with 9 \
         slain. Points: 89 (69 for kills, 20 for holding out), which is too few; a win takes 90."
    );
    game.battle.tallies[KNIGHT].kills += 1;
    assert!(game.outcome().unwrap().contains("which is enough"));
}

#[test]
fn the_end_of_a_wave_is_announced_until_the_next_lobby() {
    let mut game = in_first_wave();
    assert_eq!(game.announcement(), None);
    let biter = Zombie::new(game.scenario(), 0, game.battle.heroes[KNIGHT].at - point(10, 0));
    game.battle.horde.zombies.push(biter);
    game.step(&Input::default(), &mut Events::default());
    let expected = "Wave 1 was lost when KNIGHT-alpha fell at 0 s, with 0 slain.";
    assert_eq!(game.announcement().unwrap(), expected);
    assert_eq!(game.fate(KNIGHT).unwrap(), "Bitten in wave 1");
    while game.phase == Phase::GameOver {
        step(&mut game);
    }
    assert_eq!((game.announcement(), game.fate(KNIGHT)), (None, None));
}

#[test]
fn a_hand_walks_and_attacks_and_the_pilot_aims() {
    let mut game = in_first_wave();
    let action = |game: &Knights, held: &[&str], pointer| {
        let held = held.iter().map(|&button| button.into()).collect();
        game.hand_action(KNIGHT, &mut Hand { held, pointer, ..Hand::default() })
    };
    assert_eq!(action(&game, &["Attack"], None), [0, 0, 0, 0]);
    assert_eq!(action(&game, &["Left", "Down"], None), [1, 2, 0, 0]);
    assert_eq!(action(&game, &[], Some([186, -5000]))[1..], [1, 0, 0]);

    let near = Zombie::new(game.scenario(), 0, game.battle.heroes[KNIGHT].at + point(45, -30));
    game.battle.horde.zombies.push(near);
    game.battle.horde.survey(&game.battle.hero_points());
    assert_eq!(action(&game, &[], None), [0, 0, 2, 0]);
    assert_eq!(action(&game, &["Attack"], None), [0, 0, 2, 1]);
}
