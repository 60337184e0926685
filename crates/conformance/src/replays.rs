//! Determinism, replays, seeking, forks and copies.

use std::collections::BTreeMap;
use std::io::Write;

use cogcade_engine::config::LARGEST_DRAWN_SEED;
use cogcade_engine::{BySeat, Copying, EndRule, Entrant, Episode, Options, Seat, State};
use cogcade_testkit::{EVERYTHING, parse};
use fastrand::Rng;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

use crate::support::{Case, Subject, assert_fits, views};

fn assert_verifies(case: &Case, episode: &dyn Episode) {
    let verdict =
        case.game.verify(episode.replay().unwrap()).unwrap_or_else(|why| panic!("{why}: {case}"));
    assert_eq!((verdict.problem, verdict.quirk), (None, None), "{case}");
    assert_eq!(verdict.results, episode.state().results(), "{case}");
    assert_fits(&case.game.results_schema(), &parse(&verdict.results));
    assert_eq!(
        parse(&verdict.results)["scores"],
        serde_json::json!(episode.state().scores()),
        "{case}"
    );
}

pub fn a_seed_always_gives_the_same_bytes_and_they_verify(subject: &Subject) {
    for case in subject.cases(6) {
        let episode = case.play(EVERYTHING, |_| {});
        let again = case.play(Options { replay: true, ..Options::default() }, |_| {});
        assert!(episode.replay() == again.replay(), "{case}");
        assert_eq!(
            case.play(Options::default(), |_| {}).state().results(),
            episode.state().results(),
            "{case}"
        );
        assert_verifies(&case, &*episode);
    }
}

pub fn an_episode_stopped_at_any_moment_verifies(subject: &Subject) {
    let mut rng = Rng::with_seed(1);
    for case in subject.cases(1) {
        let length = case.play(Options::default(), |_| {}).state().tick();
        for tick in [0, 1, rng.u32(..length), rng.u32(..length), length - 1] {
            let mut late = case.play_until(tick, EVERYTHING, |_| {});
            late.stop_for_deadline();
            assert_verifies(&case, &*late);
            let mut broken = case.play_until(tick, EVERYTHING, |_| {});
            broken.stop_for_fault("the host broke");
            assert_verifies(&case, &*broken);
        }
    }
}

pub fn the_results_tell_a_deadline_from_a_fault(subject: &Subject) {
    for case in subject.cases(0) {
        let [mut late, mut broken] = [(); 2].map(|()| case.play_until(1, EVERYTHING, |_| {}));
        late.stop_for_deadline();
        broken.stop_for_fault("the host broke");
        let endings = [&late, &broken].map(|it| it.state().ending().unwrap());
        assert_eq!(endings, [EndRule::WallClock, EndRule::HostError], "{case}");
        let end_rules = [late, broken].map(|it| parse(&it.state().results())["endRule"].take());
        assert_eq!(end_rules, ["wall_clock", "host_error"], "{case}");
    }
}

pub fn seeking_equals_stepping_equals_live_play(subject: &Subject) {
    let mut rng = Rng::with_seed(2);
    for case in subject.cases(1) {
        let (mut live, mut live_events) = (Vec::new(), Vec::new());
        let mut episode = case.play(EVERYTHING, |episode| {
            let state = episode.state();
            live.push((state.hash(), state.turn().map(|_| views(state))));
            live_events.extend(episode.take_events());
        });
        live_events.extend(episode.take_events());
        let mut playback = case.game.open(episode.replay().unwrap()).unwrap();
        assert_eq!(playback.events_file(), episode.events_file(), "{case}");
        assert_eq!(playback.play(u32::MAX), live_events, "{case}");

        let mut ticks: Vec<_> =
            playback.outline().turns.iter().map(|&(tick, _)| tick).take(40).collect();
        // At tick 0 a live episode has its joins, which playback has yet to apply.
        ticks.extend((0..20).filter_map(|_| rng.choice(1..live.len() as u32)));
        rng.shuffle(&mut ticks);
        for tick in ticks {
            playback.seek(tick);
            let state = playback.state();
            assert_eq!(
                (state.hash(), state.turn().map(|_| views(state))),
                live[tick as usize],
                "{tick}: {case}"
            );
        }
    }
}

pub fn a_fork_with_the_same_policies_is_the_same_episode(subject: &Subject) {
    for case in subject.cases(0) {
        let entrants = case.entrants().map(|_| Entrant::scripted(case.game.info(), 0));
        let mut episode = case.setup.start(case.seed, &entrants, EVERYTHING);
        episode.advance();
        let mut playback = case.game.open(episode.replay().unwrap()).unwrap();
        let turns = playback.outline().turns.clone();
        for (tick, _) in [turns[0], turns[turns.len() / 2], turns[turns.len() - 1]] {
            playback.seek(tick);
            let mut same = playback.fork(&entrants, Options::default()).unwrap();
            same.advance();
            assert!(same.replay() == episode.replay(), "{tick}: {case}");

            let mut other = playback.fork(&case.entrants(), Options::default()).unwrap();
            while !other.state().is_finished() {
                case.answer(&mut *other, &mut Rng::with_seed(tick.into()));
                other.advance();
            }
            assert_verifies(&case, &*other);
            let forked_at = case.game.open(other.replay().unwrap()).unwrap().outline().forked_at;
            assert_eq!(forked_at, (case.entrants() != entrants).then_some(tick), "{case}");
        }
    }
}

pub fn a_copy_plays_on_as_the_episode_does(subject: &Subject) {
    for case in subject.cases(0) {
        let mut episode = case.play_until(3, EVERYTHING, |_| {});
        episode.advance();
        episode
            .submit(Seat::ALL[0], &case.random_order(&mut Rng::with_seed(1)).to_string(), 0)
            .unwrap();
        let kinds = [Copying::WithRecording, Copying::WithoutRecording, Copying::Redrawn(1)];
        let [mut whole, mut bare, mut redrawn] = kinds.map(|copying| episode.duplicate(copying));
        assert_eq!(redrawn.state().hash(), episode.state().hash(), "{case}");
        for copy in [&mut episode, &mut whole, &mut bare, &mut redrawn] {
            while !copy.state().is_finished() {
                copy.step();
            }
        }
        assert!(whole.replay() == episode.replay() && whole.events_file() == episode.events_file());
        assert_eq!(bare.state().results(), episode.state().results(), "{case}");
        assert!(bare.replay().is_none() && redrawn.replay().is_none(), "{case}");
    }
}

pub fn recorded_orders_are_those_that_were_given(subject: &Subject) {
    for case in subject.cases(0) {
        let episode = case.play(EVERYTHING, |_| {});
        let playback = case.game.open(episode.replay().unwrap()).unwrap();
        let verdict = case.game.verify(episode.replay().unwrap()).unwrap();
        assert_eq!(playback.outline().verdict, verdict, "{case}");
        for seat in Seat::ALL {
            let orders = playback.orders().into_iter().filter(|order| order.seat == seat);
            let mut causes = BTreeMap::new();
            for cause in orders.filter_map(|order| order.given.cause) {
                *causes.entry(cause).or_default() += 1;
            }
            assert_eq!(causes, episode.state().ledger().seats[seat].fallback_causes, "{case}");
        }
        assert!(playback.outline().turns.len() as u32 <= episode.state().limits().turns, "{case}");
    }
}

pub fn compressed_replays_are_read_and_bombs_are_not(subject: &Subject) {
    let gzip = |bytes: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
    };
    let case = &subject.cases(0)[0];
    let episode = case.play(EVERYTHING, |_| {});
    let raw = episode.replay().unwrap();
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    zlib.write_all(raw).unwrap();
    for packed in [gzip(raw), zlib.finish().unwrap()] {
        assert_eq!(case.game.verify(&packed), case.game.verify(raw));
    }
    let bomb = gzip(&vec![0; 1 << 20]).repeat(4096);
    assert!(case.game.verify(&bomb).unwrap_err().contains("over the limit"));
}

pub fn a_cut_replay_never_verifies_and_a_changed_byte_never_changes_the_outcome_unnoticed(
    subject: &Subject,
) {
    let mut rng = Rng::with_seed(3);
    let outcome = |it: &dyn State| (it.tick(), it.hash(), it.scores(), it.wins(), it.ending());
    for case in subject.cases(0) {
        let mut episode = case.play_until(300, EVERYTHING, |_| {});
        episode.stop_for_deadline();
        let bytes = episode.replay().unwrap();
        for _ in 0..60 {
            let cut = &bytes[..rng.usize(..bytes.len())];
            assert!(
                case.game.verify(cut).map_or(true, |it| it.problem.is_some()),
                "{}: {case}",
                cut.len()
            );
            let mut changed = bytes.to_vec();
            changed[rng.usize(..bytes.len())] = rng.u8(..);
            if let Ok(mut playback) = case.game.open(&changed) {
                playback.seek(u32::MAX);
                assert!(playback.is_at_end());
                if playback.outline().verdict.problem.is_none() {
                    assert_eq!(outcome(playback.state()), outcome(episode.state()), "{case}");
                }
            }
        }
    }
}

pub fn an_edit_to_any_result_of_the_play_is_reported_by_its_key(subject: &Subject) {
    let tells_of_the_host = [
        "policyKinds",
        "llmTurns",
        "fallbackTurns",
        "directivesRejected",
        "deadSeats",
        "stopDetail",
    ];
    for case in subject.cases(0) {
        let episode = case.play(EVERYTHING, |_| {});
        let (bytes, results) = (episode.replay().unwrap(), episode.state().results());
        let start = bytes.len() - results.len() - 1;
        let keys = cogcade_engine::object(parse(&results));
        for key in keys.keys().filter(|key| !tells_of_the_host.contains(&key.as_str())) {
            let label = format!("\"{key}\":");
            let found = bytes[start..].windows(label.len()).position(|it| it == label.as_bytes());
            let value = start + found.unwrap() + label.len();
            let mut edited = bytes.to_vec();
            let first = edited[value..].iter().position(u8::is_ascii_alphanumeric).unwrap();
            // Each edit keeps the record's length, and keeps it JSON.
            match &mut edited[value + first..] {
                word @ ([b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..]) => {
                    word[..4].copy_from_slice(b"1234");
                }
                word @ [b'f', b'a', b'l', b's', b'e', ..] => word[..5].copy_from_slice(b"true "),
                [digit @ b'0'..=b'9', ..] => *digit = if *digit == b'7' { b'8' } else { b'7' },
                word => word[0] = b'Z',
            }
            let problem = case.game.verify(&edited).unwrap().problem;
            assert!(
                problem.is_some_and(|it| it.contains(key) || key == "endRule"),
                "{key}: {case}"
            );
        }
    }
}

pub fn scores_lie_in_the_declared_range(subject: &Subject) {
    for case in subject.cases(0) {
        let scores = case.play(Options::default(), |_| {}).state().scores();
        assert!(scores.values().all(|it| case.setup.limits().scores.contains(it)), "{case}");
    }
}

pub fn every_bit_of_a_drawn_seed_changes_the_play(subject: &Subject) {
    for case in subject.cases(0) {
        let play = |seed| {
            let entrants = BySeat::from_fn(|_| Entrant::scripted(case.game.info(), 0));
            let mut episode = case.setup.start(seed, &entrants, Options::default());
            (0..600).for_each(|_| episode.step());
            episode.state().hash()
        };
        let usual = play(case.seed);
        for bit in 0..LARGEST_DRAWN_SEED.count_ones() {
            assert_ne!(play(case.seed ^ 1 << bit), usual, "bit {bit}: {case}");
        }
    }
}
