//! The spectator stream, as the platform's own pages would read and steer it.

use cogcade_sprite::{CHROME_SPRITE, Message};
use serde_json::{Value, json};

use crate::support::hosted::{Hosted, Socket};
use crate::support::web::Scripted;
use crate::support::{Sandbox, parsed};

fn replay_mode(game: &str) -> (Hosted, Socket) {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("play {game} --seed 1 --out .")).ok();
    let path = sandbox.path("1.replay");
    let hosted =
        Hosted::start(game, json!({}), &[("COGAME_LOAD_REPLAY_URI", path.to_str().unwrap())]);
    let viewer = hosted.socket("/replay").unwrap();
    (hosted, viewer)
}

fn tick(chrome: &Value) -> i64 {
    chrome["t"].as_i64().unwrap()
}

#[test]
fn a_first_frame_has_a_map_layer_sound_sprites_and_its_games_chrome() {
    for (game, keys, beat_kinds) in [
        ("cabinet", "cab stances", None),
        (
            "generals",
            "turn turns growthIn growthEvery w h cells gen alive stand out outBy plan",
            Some("citytaken generalspotted generalcaptured end"),
        ),
        ("knights", "horde heroes", Some("wavestart closecall casualty breach waveover")),
    ] {
        let ((hosted, mut viewer), mut frame) = (replay_mode(game), Vec::new());
        while viewer.screen.chrome().is_none() {
            frame.extend(viewer.next().unwrap().into_data());
        }
        let mut unread = &frame[..];
        let messages: Vec<_> = std::iter::from_fn(|| Message::read(&mut unread).ok()).collect();
        let label = viewer.screen.chrome().unwrap();
        assert_eq!(messages[0], Message::Layer { layer: 0, kind: 0, flags: 1 });
        assert!(matches!(messages[1], Message::Viewport { layer: 0, width: 1.., height: 1.. }));
        assert_eq!(messages.last(), Some(&Message::chrome(label)));
        for (object, label, image) in viewer.screen.objects() {
            assert!(object.layer == 0 && object.sprite != CHROME_SPRITE, "{game}: {label}");
            assert!(!image.rgba().unwrap().is_empty(), "{game}: {label}");
        }
        let is_backdrop = |id, z| (40..=99).contains(&id) && z == i16::MIN;
        assert!(viewer.screen.objects().any(|(it, ..)| is_backdrop(it.id, it.z)), "{game}");

        let chrome = parsed(label);
        keys.split(' ').for_each(|key| assert!(chrome.get(key).is_some(), "{game}: {key}"));
        let opening =
            json!([chrome["sp"], chrome["lp"], chrome["sk"], chrome["en"], chrome["pov"]]);
        assert_eq!(opening, json!([1, true, true, true, -1]));
        viewer.chat("v:2");
        viewer.chat("P");
        let followed = viewer.chrome(|it| it["pl"] == false)["pov"].take();
        assert_eq!(followed, if game == "knights" { 2 } else { -1 });
        assert_eq!(hosted.socket("/global?slot=0&token=t").err(), Some(403));
        for beat in chrome["beats"].as_array().unwrap() {
            let is_listed = |kinds: &str| kinds.split(' ').any(|kind| beat["k"] == kind);
            assert!(beat_kinds.is_none_or(is_listed), "{beat}");
        }
    }
}

#[test]
fn keys_steer_a_replay_and_end_its_hold() {
    let (_hosted, mut viewer) = replay_mode("cabinet");
    let first = viewer.chrome(|_| true);
    let (start, end) = (tick(&first), first["mx"].as_i64().unwrap());
    let near_the_end = format!("s:{}", end - 1);
    // Each step changes its key, so no earlier frame can satisfy it.
    for (command, key, expected) in [
        (" ", "pl", json!(false)),
        ("2", "sp", json!(2)),
        ("=", "sp", json!(3)),
        ("8", "sp", json!(8)),
        ("-", "sp", json!(4)),
        ("6+", "sp", json!(16)),
        ("3_", "sp", json!(2)),
        ("1", "sp", json!(1)),
        ("<>", "t", json!(start + 120)),
        ("s:9999999", "t", json!(end)),
        (&near_the_end, "t", json!(end - 1)),
        (" ", "hold", json!(10)),
    ] {
        viewer.chat(command);
        viewer.chrome(|it| it[key] == expected);
    }
    viewer.chat(&near_the_end);
    assert_eq!(viewer.chrome(|it| tick(it) < end).get("hold"), None);
    viewer.chat("p");
    viewer.chrome(|it| it["hold"] == 10);
    viewer.chat("p");
    let after_hold = viewer.chrome(|it| it["hold"].as_u64().is_none_or(|seconds| seconds == 1));
    assert!(after_hold["pl"] == true && tick(&after_hold) < start + 24, "{after_hold}");
}

#[test]
fn a_lull_is_skipped_eight_times_as_fast_up_to_a_limit() {
    let (_hosted, mut viewer) = replay_mode("cabinet");
    let lull = viewer.chrome(|_| true)["lulls"][0][0].as_i64().unwrap();
    for (keys, ticks, is_skipping) in [("2p", 16, true), ("6p", 64, true), ("f2p", 2, false)] {
        viewer.chat(format!("s:{lull}"));
        viewer.chrome(|it| it["pl"] == false);
        viewer.chat(keys);
        let next = viewer.chrome(|it| it["pl"] == true);
        assert_eq!((tick(&next) - lull, &next["ff"]), (ticks, &json!(is_skipping)), "{keys}");
    }
}

#[test]
fn a_live_episode_ignores_commands_and_takes_the_longest_chat() {
    let changes =
        json!({ "player_connect_timeout_seconds": 0, "fastMode": false, "maxTicks": 2880 });
    let hosted = Hosted::start("cabinet", changes, &[]);
    let (mut viewer, mut seat) = (hosted.socket("/global").unwrap(), hosted.seat(0).unwrap());
    for socket in [&mut viewer, &mut seat] {
        socket.chat("6P".repeat(32_767) + "e");
        socket.ping();
    }
    let now = tick(&viewer.chrome(|_| true));
    let later = viewer.chrome(|it| tick(it) > now + 2);
    assert_eq!(json!([later["pl"], later["sp"], later["en"]]), json!([true, 1, false]));
}

#[test]
fn a_replay_is_loaded_over_http_and_served_back_as_bytes() {
    let sandbox = Sandbox::new();
    sandbox.run("play generals --seed 1 --out .").ok();
    let replay = sandbox.read("1.replay");
    let store = Scripted::serving(replay.clone());
    let uri = format!("{}/1?signature", store.url);
    let hosted = Hosted::start("generals", json!({}), &[("COGAME_LOAD_REPLAY_URI", &uri)]);
    assert_eq!(hosted.get("/replay-data"), (200, replay));
    for (path, content_type) in [
        ("/replay-data", "application/octet-stream"),
        ("/client/replay", "text/html"),
        ("/healthz", "application/json"),
    ] {
        assert!(hosted.headers(path).contains(&format!("content-type: {content_type}")), "{path}");
    }
    assert!(!hosted.sandbox.path("out").exists());
}
