//! Features and actions, in a game that has them.

use cogcade_engine::spaces::Spaces;
use cogcade_engine::{BySeat, Options, Seat};
use cogcade_testkit::{EVERYTHING, parse};
use fastrand::Rng;

use crate::support::{Case, Subject};

fn learnable(subject: &Subject, altered: usize) -> impl Iterator<Item = (Case, Spaces)> {
    subject
        .cases(altered)
        .into_iter()
        .filter_map(|case| Some((case.clone(), case.setup.spaces().ok()?)))
}

pub fn features_are_a_function_of_the_view(subject: &Subject) {
    for (case, spaces) in learnable(subject, 2) {
        let mut features = vec![f32::NAN; spaces.feature_count()];
        case.play(Options::default(), |episode| {
            let state = episode.state();
            let seat = Seat::ALL[state.tick() as usize / 7 % 4];
            if state.tick() % 97 == 0 || state.turn().is_some_and(|turn| turn.number % 5 == 0) {
                state.features(seat, &mut features);
                assert_eq!(
                    case.game.view_features(&parse(&state.view(seat))).as_ref(),
                    Ok(&features),
                    "{case}"
                );
                assert!(features.iter().all(|value| (-1.0..=1.0).contains(value)), "{case}");
                features.fill(f32::NAN);
            }
        });
        assert!(case.game.view_features(&parse("{}")).is_err());
    }
}

pub fn an_action_plays_as_its_order_would(subject: &Subject) {
    let mut rng = Rng::with_seed(5);
    for (case, _) in learnable(subject, 1) {
        let (mut by_action, mut by_text) =
            (case.start(Options::default()), case.start(Options::default()));
        for _ in 0..30 {
            by_action.advance();
            by_text.advance();
            for seat in Seat::ALL {
                let orders = [&by_action, &by_text].map(|it| it.state().standing_order(seat));
                assert_eq!(orders[0], orders[1], "{case}");
                if by_text.owes(seat) {
                    let action = case.random_action(&mut rng);
                    by_action.submit_action(seat, &action);
                    by_text
                        .submit(seat, &case.game.action_order(&action).unwrap().to_string(), 0)
                        .unwrap();
                }
            }
        }
        assert_eq!(by_action.state().hash(), by_text.state().hash(), "{case}");
    }
}

pub fn raw_control_makes_replays_that_verify(subject: &Subject) {
    let mut rng = Rng::with_seed(6);
    for (case, spaces) in learnable(subject, 1).filter(|(_, it)| !it.raw_heads.is_empty()) {
        let heads = spaces.raw_heads;
        let episode = case.play(
            Options { raw: BySeat([true, false, true, false]), ..EVERYTHING },
            |episode| {
                let action: Vec<_> = heads.iter().map(|head| rng.u32(..head.choices)).collect();
                episode.set_control(Seat::ALL[rng.usize(..4)], &action);
            },
        );
        assert_eq!(case.game.verify(episode.replay().unwrap()).unwrap().problem, None, "{case}");
    }
}
