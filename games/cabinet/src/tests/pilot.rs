//! The autopilot's shortcuts, which must not change its commands.

use cogcade_engine::{BySeat, Orders, Phase, Rules};

use super::{adopt, random_action, random_config, started, step};
use crate::geometry::{BySide, Side};
use crate::pilot::Pilot;
use crate::rules::Rng;

#[test]
fn what_the_autopilot_remembers_never_changes_its_commands() {
    let rng = &mut Rng::new(1);
    for _ in 0..150 {
        let mut game = started(random_config(rng));
        while game.phase() == Phase::Playing {
            if game.turn().is_some() {
                let orders = BySeat::from_fn(|seat| Some(random_action(&game, seat, rng)));
                adopt(&mut game, orders);
            }
            let mut fresh = Pilot::new(&game.board);
            let stances = BySide::from_fn(|side| *game.stance(side).unwrap());
            Side::ALL.into_iter().for_each(|side| fresh.set_stance(side, stances[side]));
            let commands = fresh.commands(&game.board);
            assert_eq!(game.pilot(&BySeat::default()).0, game.seating.map(|&side| commands[side]));
            step(&mut game);
        }
    }
}
