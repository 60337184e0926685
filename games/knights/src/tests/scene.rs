//! The labels and geometry that programs read from frames.

use cogcade_engine::{Audience, Seat, State, Value};
use cogcade_sprite::Screen;
use cogcade_testkit::{parse, screen};
use serde_json::json;

use super::{squad, start, step_to};

/// The centres of the 72 by 72 figures with a label that starts so.
fn figures(screen: &Screen, label: &str) -> Vec<Value> {
    let figures = screen.objects().filter(|it| it.1.starts_with(label) && it.2.size() == (72, 72));
    figures.map(|(object, ..)| json!([object.x + 36, object.y + 36])).collect()
}

#[test]
fn a_seats_frame_shows_what_its_view_lists() {
    let (mut episode, seat) = (start(json!({}), 1, &squad("stand")), Seat::ALL[1]);
    let lobby = screen(episode.state(), Audience::Seat(seat));
    assert_eq!(["map", "arena"].map(|label| lobby.labelled(label).count()), [0, 1]);
    step_to(&mut *episode, 510);
    let (screen, view) =
        (screen(episode.state(), Audience::Seat(seat)), parse(&episode.state().view(seat)));

    assert_eq!(
        screen.labelled("map").map(|it| (it.id, it.x, it.y)).collect::<Vec<_>>(),
        [(1, 0, 0)]
    );
    assert!(screen.labels().any(|label| label == "walkability map"));
    assert_eq!(figures(&screen, "self red "), [view["you"]["pos"].clone()]);
    assert_eq!(figures(&screen, "player red ").len(), 3);
    let (seen, listed) = (figures(&screen, "zombie"), view["zombies"].as_array().unwrap());
    assert!(seen.len() > 2 && seen.len() == listed.len());
    assert!(listed.iter().all(|zombie| seen.contains(&zombie["pos"])));
    for (label, count) in [
        ("diamond", 8),
        ("hp 1/1", 4),
        ("identity red delta gun", 1),
        ("red shout beta: choke", 1),
        ("red shout gamma: choke", 0),
        ("game teams 2 map 1235x659", 1),
        ("endzone red column 0,0 206,658", 1),
        ("endzone blue column 1029,0 1234,658", 1),
        (&format!("own aim {}", view["you"]["aim"]), 1),
        ("lives 1hp x1", 1),
        ("team score RED 0/0", 1),
        ("cog mace red", 0),
    ] {
        assert_eq!(screen.labelled(label).count(), count, "{label}");
    }
}

#[test]
fn only_spectators_see_where_heroes_were_sent() {
    let mut episode = start(json!({}), 1, &squad("stand"));
    step_to(&mut *episode, 130);
    for (audience, posts) in [(Audience::Spectator, 4), (Audience::Public, 0)] {
        let screen = screen(episode.state(), audience);
        assert_eq!(screen.labelled("post").count(), posts);
        assert_eq!(screen.labelled("cog bow red").count(), 2);
    }
}

#[test]
fn fog_hides_heroes_behind_walls() {
    let mut episode = start(json!({ "fogOfWar": true }), 1, &squad("stand"));
    let others =
        |state: &dyn State| figures(&screen(state, Audience::Seat(Seat::ALL[0])), "player").len();
    assert_eq!(others(episode.state()), 3);
    step_to(&mut *episode, 510);
    assert!(others(episode.state()) < 3);
}

#[test]
fn a_seat_sees_every_arrow_that_a_spectator_does() {
    let mut episode = start(json!({}), 1, &squad("phalanx"));
    let most = (0..600).step_by(5).map(|tick| {
        step_to(&mut *episode, tick);
        let [seen, all] = [Audience::Seat(Seat::ALL[0]), Audience::Spectator]
            .map(|audience| screen(episode.state(), audience).labelled("arrow").count());
        assert_eq!(seen, all);
        all
    });
    assert!(most.max() > Some(0));
}

#[test]
fn the_lobby_counts_down_in_whole_seconds() {
    let mut episode = start(json!({ "startWaitTicks": 26, "maxTicks": 300 }), 1, &squad("stand"));
    for (tick, seconds) in [(1, 2), (2, 1), (26, 0)] {
        step_to(&mut *episode, tick);
        let timeline = episode.state().timeline();
        assert_eq!((timeline.lobby_seconds, timeline.play_ticks), (seconds, 300));
    }
}
