//! Features and actions, in a game that has them.

use cogcade_engine::spaces::{Head, Layout, Spaces, check_action};
use cogcade_engine::{BySeat, Options, Phase, SEATS, Seat};
use cogcade_testkit::{EVERYTHING, parse};
use fastrand::Rng;

use crate::support::{Case, Subject};

/// Each case that has spaces, in each layout.
fn learnable(subject: &Subject, altered: usize) -> impl Iterator<Item = (Case, Layout, Spaces)> {
    let cases = subject.cases(altered).into_iter();
    let cases = cases.flat_map(|case| Layout::ALL.map(|layout| (case.clone(), layout)));
    cases.filter_map(|(case, it)| Some((case.clone(), it, case.setup.spaces_in(it).ok()?)))
}

fn random_action(heads: &[Head], rng: &mut Rng) -> Vec<u32> {
    heads.iter().map(|head| rng.u32(..head.choices)).collect()
}

pub fn features_are_a_function_of_the_view(subject: &Subject) {
    for (case, layout, spaces) in learnable(subject, 2) {
        let mut of_all = vec![f32::NAN; SEATS * spaces.feature_count()];
        case.play(Options::default(), |episode| {
            let state = episode.state();
            let seat = Seat::ALL[state.tick() as usize / 7 % 4];
            if state.tick() % 97 == 0 || state.turn().is_some_and(|turn| turn.number % 5 == 0) {
                state.features_in(layout, &Seat::ALL, &mut of_all);
                let features = of_all.chunks(spaces.feature_count()).nth(seat.index()).unwrap();
                let of_view = case.game.view_features_in(layout, &parse(&state.view(seat)));
                assert_eq!(of_view.as_deref(), Ok(features), "{case}");
                assert!(of_all.iter().all(|value| (-1.0..=1.0).contains(value)), "{case}");
                of_all.fill(f32::NAN);
            }
        });
        assert!(case.game.view_features(&parse("{}")).is_err());
    }
}

pub fn an_action_plays_as_its_order_would(subject: &Subject) {
    let mut rng = Rng::with_seed(5);
    for (case, layout, spaces) in learnable(subject, 1) {
        let (mut by_action, mut by_text) =
            (case.start(Options::default()), case.start(Options::default()));
        for _ in 0..30 {
            by_action.advance();
            by_text.advance();
            for seat in Seat::ALL {
                let orders = [&by_action, &by_text].map(|it| it.state().standing_order(seat));
                assert_eq!(orders[0], orders[1], "{case}");
                if by_text.owes(seat) {
                    let action = random_action(&spaces.heads, &mut rng);
                    let view = parse(&by_text.state().view(seat));
                    let order = case.game.seat_order(layout, &action, Some(&view)).unwrap();
                    by_action.submit_action(seat, layout, &action);
                    by_text.submit(seat, &order.to_string(), 0).unwrap();
                }
            }
        }
        assert_eq!(by_action.state().hash(), by_text.state().hash(), "{case}");
    }
}

pub fn a_baselines_action_is_one_that_the_mask_allows(subject: &Subject) {
    for (case, layout, spaces) in learnable(subject, 1) {
        let raw = BySeat([!spaces.raw_heads.is_empty(), false, false, false]);
        case.play(Options { raw, ..Options::default() }, |episode| {
            let (state, before) = (episode.state(), episode.state().hash());
            let is_sampled = state.phase() == Phase::Playing && state.tick() % 48 == 0;
            for seat in Seat::ALL.into_iter().filter(|&it| is_sampled && state.is_active(it)) {
                let heads = if raw[seat] { &spaces.raw_heads } else { &spaces.heads };
                let action = episode.baseline_action(0, seat, layout);
                assert_eq!(check_action(heads, &action), Ok(()), "{case}");
                let mut mask = vec![false; heads.iter().map(|it| it.choices as usize).sum()];
                episode.action_mask(seat, layout, &mut mask);
                let mut rest = &mask[..];
                for (head, choice) in heads.iter().zip(action) {
                    let allowed = rest.split_off(..head.choices as usize).unwrap();
                    assert!(allowed[choice as usize], "{} {choice}: {case}", head.name);
                }
            }
            assert_eq!(state.hash(), before, "{case}");
        });
    }
}

pub fn raw_control_makes_replays_that_verify(subject: &Subject) {
    let mut rng = Rng::with_seed(6);
    for (case, layout, Spaces { raw_heads: heads, .. }) in learnable(subject, 1) {
        if heads.is_empty() || layout != Layout::LATEST {
            continue;
        }
        let episode = case.play(
            Options { raw: BySeat([true, false, true, false]), ..EVERYTHING },
            |episode| {
                let action = random_action(&heads, &mut rng);
                episode.set_control(Seat::ALL[rng.usize(..4)], &action);
            },
        );
        assert_eq!(case.game.verify(episode.replay().unwrap()).unwrap().problem, None, "{case}");
    }
}
