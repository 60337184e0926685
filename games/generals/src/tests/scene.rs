//! Pictures, chrome, events and the seat's messages.

use super::new_game;
use std::collections::BTreeSet;

use cogcade_engine::{Audience, BySeat, Cause, Entrant, PolicyKind, Seat, Value, object};
use cogcade_testkit::{EVERYTHING, screen};
use serde_json::json;

use super::{GAME, RED, play, positions, variant};
use crate::INFO;
use crate::board::Kind;

#[test]
fn all_twelve_events_are_the_same_live_and_in_playback() {
    let mut entrants = BySeat::from_fn(|seat| Entrant::scripted(INFO, seat.index() % 2));
    entrants[RED] = Entrant::deciding(PolicyKind::Llm, "silent");
    let (setup, mut kinds) = (GAME.configure(&object(variant("ffa"))).unwrap(), BTreeSet::new());
    for seed in 1..4 {
        let mut episode = setup.start(seed, &entrants, EVERYTHING);
        while !episode.state().is_finished() {
            if episode.owes(RED) {
                episode.note_failure(RED, 1, Cause::Timeout, "too slow");
            }
            episode.step();
        }
        let (live, mut playback) =
            (episode.take_events(), GAME.open(episode.replay().unwrap()).unwrap());
        assert_eq!(playback.play(u32::MAX), live);
        assert_eq!(playback.events_file(), episode.events_file());
        assert_eq!(playback.state().chrome(None), episode.state().chrome(None));
        kinds.extend(live.iter().map(|event| event.kind));
    }
    assert_eq!(kinds.len(), 12, "{kinds:?}");
}

#[test]
fn a_captures_beat_seeks_to_the_first_picture_of_it() {
    let episode = play(&variant("ffa"), 1, ["rush", "sprawl", "sprawl", "sprawl"], EVERYTHING);
    let mut playback = GAME.open(episode.replay().unwrap()).unwrap();
    let beats = playback.outline().beats.clone();
    let capture = beats.iter().find(|beat| beat.kind == "generalcaptured").unwrap();
    for (tick, is_whole) in [(capture.tick - 1, true), (capture.tick, false)] {
        playback.seek(tick);
        assert_eq!(Seat::ALL.iter().all(|&seat| playback.state().is_active(seat)), is_whole);
    }
}

#[test]
fn cell_deltas_add_up_to_the_whole_board() {
    let episode = play(&variant("blitz"), 3, ["sprawl"; 4], EVERYTHING);
    let mut playback = GAME.open(episode.replay().unwrap()).unwrap();
    let mut cells = playback.state().chrome(None)["cells"].clone();
    while !playback.is_at_end() {
        let shown = playback.state().snapshot();
        playback.play(3);
        for changed in playback.state().chrome(Some(&*shown))["cells"].as_array().unwrap() {
            let known = &mut cells[changed["i"].as_u64().unwrap() as usize];
            assert_ne!(known, changed);
            *known = changed.clone();
        }
    }
    assert_eq!(cells, episode.state().chrome(None)["cells"]);
}

#[test]
fn the_digits_on_a_cell_spell_its_army() {
    let pixels = GAME.order_schema()["properties"]["target"]["x-point"].as_u64().unwrap() as usize;
    let game = positions().nth(30).unwrap();
    let (board, screen) = (&game.world.board, screen(&game, Audience::Spectator));
    let picture = screen.render().unwrap();
    assert_eq!(
        [picture.width, picture.height],
        [board.grid.width, board.grid.height].map(|it| it * pixels)
    );
    let mut objects: Vec<_> = screen.objects().collect();
    objects.sort_by_key(|(object, ..)| object.x);
    let mut numbers = vec![String::new(); board.grid.area()];
    for (object, label, image) in objects {
        let (width, height) = image.size();
        let centre = [object.x + width as i16 / 2, object.y + height as i16 / 2];
        let cell = board.grid.cell(centre.map(|it| it as usize / pixels));
        numbers[cell.index()] += label.strip_prefix("digit-").unwrap_or_default();
    }
    for (tile, number) in board.tiles().iter().zip(numbers) {
        let is_manned = tile.owner.is_some() || tile.kind == Kind::City;
        assert_eq!(number.parse().ok(), is_manned.then_some(tile.army));
    }
}

#[test]
fn a_seat_sees_its_own_corner_and_the_public_only_fog() {
    let game = new_game(json!({}));
    let (own, public) = (screen(&game, Audience::Seat(RED)), screen(&game, Audience::Public));
    let counts =
        ["fog-unknown", "crown-red", "crown-blue"].map(|label| own.labelled(label).count());
    assert_eq!(counts, [151, 1, 0]);
    assert_eq!(public.labelled("fog-unknown").count(), 160);
    let harmless = ["fog-unknown", "board-band-", "ruler-"];
    assert!(public.labels().all(|label| harmless.iter().any(|it| label.starts_with(it))));
}

#[test]
fn a_fallen_seat_still_gets_its_messages() {
    let episode = play(&variant("ffa"), 1, ["rush", "sprawl", "sprawl", "sprawl"], EVERYTHING);
    let state = episode.state();
    assert!(!state.is_active(Seat::ALL[2]));
    let expected: (Value, Value) = (
        json!({
            "type": "welcome", "protocol": "gen-generals-io.player.v1", "slot": 2,
            "alias": "GREEN-alpha", "turns": 240, "directive_every": 8,
        }),
        json!({ "type": "turn", "turn": state.tick(), "of": 240, "you": "GREEN-alpha", "alive": false }),
    );
    assert_eq!(state.seat_messages(Seat::ALL[2]), Some(expected));
}
