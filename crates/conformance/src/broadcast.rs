//! What viewers are sent.

use cogcade_engine::broadcast::{Broadcast, Transport};
use cogcade_engine::events::Weight;
use cogcade_engine::{Audience, Event, Options, Value};
use cogcade_sprite::{Raster, Screen};
use cogcade_testkit::{EVERYTHING, Watcher, list, parse};
use serde_json::json;

use crate::support::{Case, Subject};

/// The keys and types that the platform's pages rely on.
fn assert_chrome(chrome: &Value, case: &Case) {
    let all = |keys: &[&str], of: &Value, is: fn(&Value) -> bool| {
        keys.iter().for_each(|&key| assert!(is(&of[key]), "{key} in {of}: {case}"));
    };
    all(&["t", "mt", "lob", "mx", "st", "mm", "bs", "pov"], chrome, Value::is_i64);
    all(&["pl", "lp", "sk", "ff", "en"], chrome, Value::is_boolean);
    all(&["sp"], chrome, Value::is_number);
    assert!(["lobby", "playing", "gameover"].contains(&chrome["ph"].as_str().unwrap()));
    assert_eq!(chrome.get("over").is_some(), chrome["ph"] == "gameover", "{case}");
    if let Some(over) = chrome.get("over") {
        all(&["winner"], over, Value::is_string);
        all(&["draw"], over, Value::is_boolean);
    }
    for team in chrome["teams"].as_object().unwrap().values() {
        all(&["lives"], team, Value::is_i64);
        all(&["policies"], team, Value::is_array);
    }
    for seat in chrome["roster"].as_array().unwrap() {
        all(&["s", "lives"], seat, Value::is_i64);
        all(&["name", "pol"], seat, Value::is_string);
        all(&["alive"], seat, Value::is_boolean);
        assert!(chrome["teams"].get(seat["team"].as_str().unwrap()).is_some(), "{case}");
    }
    for event in chrome["events"].as_array().unwrap() {
        all(&["t"], event, Value::is_u64);
        all(&["k"], event, Value::is_string);
    }
}

fn watch(case: &Case) -> Watcher {
    Watcher::of(case.game, case.play(EVERYTHING, |_| {}).replay().unwrap())
}

pub fn a_picture_that_is_kept_up_is_the_one_painted_afresh(subject: &Subject) {
    for case in subject.cases(0) {
        let (mut watcher, mut raster) = (watch(&case), Raster::default());
        for command in ["", ".", "p", "e", ","] {
            watcher.after(command);
            raster.update(&watcher.screen).unwrap();
            assert!(*raster.picture() == watcher.screen.render().unwrap(), "{command}: {case}");
        }
    }
}

pub fn a_replay_plays_to_its_end_holds_and_loops(subject: &Subject) {
    for case in subject.cases(1) {
        let mut watcher = watch(&case);
        let first = watcher.after("");
        assert_eq!(
            (&first["t"], &first["pl"], &first["mm"]),
            (&first["st"], &json!(true), &json!(-1))
        );
        let points = first["lead"]["pts"].as_array().unwrap();
        let width = first["lead"]["teams"].as_array().unwrap().len() + 1;
        assert!(
            points.iter().all(|row| row
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| it.is_u64())
                .count()
                == width)
        );
        assert!(first["beats"].is_array() && first["lulls"].is_array());
        assert!(watcher.screen.render().unwrap().rgb.iter().any(|&channel| channel > 0), "{case}");

        let mut chrome = watcher.after("6");
        while chrome.get("hold").is_none() {
            assert_chrome(&chrome, &case);
            assert!(["lead", "beats", "lulls"].iter().all(|key| chrome.get(key).is_none()));
            chrome = watcher.after("");
        }
        assert!(chrome["over"]["endRule"].is_string(), "{case}");
        assert_eq!((&chrome["t"], &chrome["finished"]), (&chrome["mx"], &json!(true)), "{case}");
        let frames = 10 * case.game.info().ticks_per_second;
        assert!((0..frames).any(|_| watcher.after("")["t"] == first["st"]), "{case}");
    }
}

pub fn a_flood_of_events_is_thinned_to_fit_and_the_lightest_go_first(subject: &Subject) {
    let episode = subject.cases(0)[0].start(Options::default());
    let sent = |every_nth_is_a_beat: u32| {
        let event = |tick: u32| {
            let is_beat = tick % every_nth_is_a_beat == every_nth_is_a_beat - 1;
            let weight = if is_beat { Weight::Beat } else { Weight::Minor };
            Event { weight, ..Event::new(tick, "flood", json!({})) }
        };
        let (state, events) = (episode.state(), (0..5000).map(event).collect::<Vec<_>>());
        let transport = Transport::live(state, None);
        let frame = Broadcast::new(Audience::Spectator).frame(state, transport, &events);
        let mut screen = Screen::default();
        screen.apply(&frame.concat()).unwrap();
        let events = parse(screen.chrome().unwrap())["events"].take();
        (list(&events).len(), list(&events).last().unwrap()["t"].clone())
    };
    let last = json!(4999 + episode.state().timeline().offset);
    assert_eq!([sent(100), sent(1)], [(50, last.clone()), (2501, last)]);
}

pub fn a_late_viewer_sees_what_an_early_one_does(subject: &Subject) {
    for case in subject.cases(0) {
        let (mut broadcast, mut early) = (Broadcast::new(Audience::Spectator), Screen::default());
        case.play_until(400, Options { broadcast: true, ..Options::default() }, |episode| {
            let (events, state) = (episode.take_events(), episode.state());
            early
                .apply(&broadcast.frame(state, Transport::live(state, None), &events).concat())
                .unwrap();
            assert_chrome(&parse(early.chrome().unwrap()), &case);
        });
        let mut late = Screen::default();
        late.apply(&broadcast.snapshot(&[]).unwrap().concat()).unwrap();
        assert!(late.objects().eq(early.objects()) && late.objects().count() > 0, "{case}");
    }
}

pub fn keys_that_are_sent_as_changes_are_whole_on_a_keyframe(subject: &Subject) {
    for case in subject.cases(0) {
        let mut watcher = watch(&case);
        let mut first = watcher.after("P");
        first
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["lead", "beats", "lulls"].contains(&&**key));
        assert_eq!((0..120).map(|_| watcher.after("")).last(), Some(first), "{case}");
    }
}
