//! What a seat may not know must not reach it.

use cogcade_engine::{Audience, BySeat, Compatibility, Orders, Presentation, Seat, to_json};
use cogcade_testkit::{baseline, features, frame};
use serde_json::json;

use super::{BULWARK, ROMS, adopt, started, step_as};
use crate::order::{Mode, Order, Stance};
use crate::rules::Rng;
use crate::{Cabinet, INFO};

fn all_shown_to(game: &Cabinet, seat: Seat) -> impl PartialEq + use<> {
    let features = features(game, &game.config, seat);
    let texts = [to_json(&game.view(seat)), to_json(&game.prompt_view(seat)), game.briefing(seat)];
    let orders: Vec<_> = (0..INFO.baselines.len()).map(|it| baseline(game, it, seat)).collect();
    let form = to_json(&game.form(seat));
    (
        texts,
        form,
        features,
        orders,
        frame(game, Audience::Seat(seat)),
        frame(game, Audience::Public),
    )
}

#[test]
fn the_seed_the_seating_and_rivals_orders_change_nothing_that_a_seat_gets() {
    let me = Seat::ALL[0];
    for (rom, ticks) in ROMS.into_iter().chain(["frenzy"]).zip([0, 360, 1200, 600]) {
        let mut game = started(json!({ "rom": rom, "seed": 5 }));
        (0..ticks).for_each(|_| step_as(&mut game, BULWARK));

        let mut other = game.clone();
        other.rng = Rng::new(99);
        other.seating.0[1..].rotate_left(1);
        let stance =
            Stance { mode: Mode::Chase, aim_at: Some(game.seating[me]), ..Stance::DEFAULT };
        let order = Order { note: "a plot".into(), say: "a taunt".into(), ..stance.into() };
        adopt(&mut other, BySeat::from_fn(|seat| (seat != me).then(|| order.clone())));

        assert!(all_shown_to(&game, me) == all_shown_to(&other, me), "{rom}");
        assert!(frame(&game, Audience::Spectator) != frame(&other, Audience::Spectator));
    }
}
