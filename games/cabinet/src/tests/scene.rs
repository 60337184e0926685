//! Pictures, chrome and events.

use cogcade_engine::{Audience, BySeat, Options, Seat};
use cogcade_sprite::{Scene, Screen};
use cogcade_testkit::screen;
use serde_json::json;

use super::{SPINNER, adopt, episode, random_config, started, step};
use crate::geometry::Side;
use crate::order::{Mode, Order, Stance};
use crate::rules::Rng;

/// The id and box of the first object with this label.
fn find(screen: &Screen, label: &str) -> Option<(u16, [i16; 2], (u16, u16))> {
    let (object, _, image) =
        screen.objects().filter(|it| it.1 == label).min_by_key(|it| it.0.id)?;
    Some((object.id, [object.x, object.y], image.size()))
}

#[test]
fn objects_have_their_labels_ids_and_boxes() {
    let mut game = started(json!({ "farPaddle": true }));
    game.seating = BySeat(Side::ALL);
    step(&mut game);
    game.board.defenders[Side::Green].lives = 0;
    let stance = Stance { mode: Mode::Aim, aim_at: Some(Side::Blue), ..Stance::DEFAULT };
    let order = Order { say: "mine".into(), ..stance.into() };
    adopt(&mut game, BySeat([Some(order), None, None, None]));
    let [seat, spectator] =
        [Audience::Seat(Seat::ALL[0]), Audience::Spectator].map(|audience| screen(&game, audience));

    for (label, expected) in [
        ("board band 9", (49, [0, 900], (1000, 100))),
        ("mouth RED", (130, [320, 974], (360, 26))),
        ("welded GREEN", (132, [320, 0], (360, 26))),
        ("brick BLUE", (227, [895, 642], (25, 36))),
        ("paddle RED", (400, [430, 852], (140, 16))),
        ("paddle YELLOW far", (407, [332, 450], (16, 100))),
        ("ball", (500, [488, 488], (24, 24))),
    ] {
        assert_eq!([find(&seat, label), find(&spectator, label)], [Some(expected); 2], "{label}");
    }
    assert!(find(&seat, "tag B1").is_some() && find(&spectator, "tag B2").is_some());
    assert_eq!(find(&seat, "paddle GREEN"), None);
    assert_eq!(find(&seat, "WARLORDS").unwrap().0, 1300);
    for (label, id) in [("ray RED", 700), ("AIM->BLUE", 1100), ("RED: mine", 1200)] {
        assert_eq!((find(&seat, label), find(&spectator, label).unwrap().0), (None, id));
    }
}

#[test]
fn every_tick_can_be_drawn_and_the_end_is_announced() {
    let rng = &mut Rng::new(6);
    for seed in 0..6 {
        let options = Options { broadcast: true, ..Options::default() };
        let mut live = episode(random_config(rng), seed, [SPINNER; 4], options);
        let (mut scene, mut screen) = (Scene::default(), Screen::default());
        while !live.state().is_finished() {
            live.step();
            live.state().draw(Audience::Spectator, &mut scene);
            screen.apply(&scene.finish().concat()).unwrap();
        }
        let winner = Seat::ALL.into_iter().find(|&seat| live.state().wins()[seat]).unwrap();
        let standing = live.state().standing(winner);
        assert!(find(&screen, &format!("{} WINS", standing.alias)).is_some());
        assert_eq!(live.state().chrome(None)["over"]["winner"], standing.team);
        assert_eq!(live.take_events().pop().unwrap().fields["winner"], standing.team);
    }
}
