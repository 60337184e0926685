//! What a seat may not know never reaches it, its baseline or the public.

use cogcade_engine::broadcast::{Broadcast, Transport};
use cogcade_engine::{
    Audience, BySeat, Copying, Entrant, Episode, Options, PolicyKind, Seat, State, Value,
};
use cogcade_sprite::Screen;
use cogcade_testkit::parse;
use fastrand::Rng;

use crate::support::{Case, Subject};

const ME: Seat = Seat::ALL[0];

fn screen(state: &dyn State, audience: Audience) -> Screen {
    let (mut screen, transport) = (Screen::default(), Transport::live(state, None));
    screen.apply(&Broadcast::new(audience).frame(state, transport, &[]).concat()).unwrap();
    screen
}

/// All that can reach a seat or the public, or be decided for the seat.
#[derive(PartialEq)]
struct Disclosed {
    texts: [String; 4],
    features: Vec<f32>,
    baseline_orders: Vec<Value>,
    own: Screen,
    public: Screen,
}

fn disclosed(case: &Case, episode: &dyn Episode) -> Disclosed {
    let (state, baselines) = (episode.state(), 0..case.game.info().baselines.len());
    let messages = format!("{:?} {:?}", state.seat_messages(ME), state.form(ME));
    let mut features = Vec::new();
    if let Ok(spaces) = case.setup.spaces() {
        features.resize(spaces.feature_count(), 0.0);
        state.features(ME, &mut features);
    }
    Disclosed {
        texts: [state.view(ME), state.decision_view(ME), state.briefing(ME), messages],
        features,
        baseline_orders: baselines.map(|baseline| episode.baseline_order(baseline, ME)).collect(),
        own: screen(state, Audience::Seat(ME)),
        public: screen(state, Audience::Public),
    }
}

pub fn chance_that_is_still_to_come_changes_nothing_that_is_shown(subject: &Subject) {
    for case in subject.cases(0) {
        for tick in [0, 3, 500] {
            let mut episode = case.play_until(tick, Options::default(), |_| {});
            episode.advance();
            let redrawn = episode.duplicate(Copying::Redrawn(case.seed + 1));
            assert!(disclosed(&case, &*episode) == disclosed(&case, &*redrawn), "{tick}: {case}");
        }
    }
}

pub fn every_baseline_orders_the_same_from_its_view_alone(subject: &Subject) {
    for case in subject.cases(1) {
        let mut turns_seen = 0u32;
        case.play(Options::default(), |episode| {
            turns_seen += u32::from(episode.state().turn().is_some());
            // Some baselines think for a while, so the early turns and a few later ones must do.
            let is_sampled = turns_seen < 40 && (turns_seen < 3 || turns_seen.is_multiple_of(3));
            let seat = Seat::ALL[turns_seen as usize % 4];
            if episode.state().turn().is_some() && is_sampled && episode.state().is_active(seat) {
                let view = parse(&episode.state().decision_view(seat));
                for baseline in 0..case.game.info().baselines.len() {
                    let in_process = episode.baseline_order(baseline, seat);
                    assert_eq!(case.game.baseline_order(baseline, &view), Ok(in_process), "{case}");
                }
            }
        });
    }
}

pub fn names_labels_and_the_seed_are_never_shown(subject: &Subject) {
    for case in subject.cases(0) {
        let mut episode = case.play_until(200, Options::default(), |_| {});
        episode.advance();
        let Disclosed { texts, own, public, .. } = disclosed(&case, &*episode);
        let text = texts.concat() + &own.labels().chain(public.labels()).collect::<String>();
        for secret in ["Réal", "PrivateLabel", &case.seed.to_string()] {
            assert!(!text.contains(secret), "{secret}: {case}");
        }
        let spectator = screen(episode.state(), Audience::Spectator);
        assert!(spectator.chrome().unwrap().contains("Réal<2>"), "{case}");
        let rows = parse(public.chrome().unwrap())["seats"].take();
        assert!(rows.as_array().unwrap().iter().all(|row| row.get("seat").is_none()), "{case}");
    }
}

/// Four deciding seats, so that only `rival_text` tells two episodes apart.
fn with_rivals_saying(case: &Case, rival_text: &str, rivals: PolicyKind) -> Box<dyn Episode> {
    let entrants = BySeat::from_fn(|seat| {
        Entrant::deciding(if seat == ME { PolicyKind::Llm } else { rivals }, "")
    });
    let (mut episode, mut rng) =
        (case.setup.start(case.seed, &entrants, Options::default()), Rng::with_seed(1));
    for _ in 0..3 {
        episode.advance();
        for seat in Seat::ALL {
            let reply =
                case.random_reply(&mut rng, |_, _| if seat == ME { "" } else { rival_text }.into());
            episode.submit(seat, &reply, 0).unwrap();
        }
    }
    episode.step();
    episode
}

pub fn what_rivals_say_and_are_changes_nothing_that_is_shown(subject: &Subject) {
    for case in subject.cases(0).into_iter().filter(|case| !case.game.info().cooperative) {
        let quiet = with_rivals_saying(&case, "", PolicyKind::Llm);
        let loud = with_rivals_saying(&case, "my plan", PolicyKind::External);
        assert!(disclosed(&case, &*quiet) == disclosed(&case, &*loud), "{case}");
    }
}

pub fn this_turns_other_orders_change_nothing_that_is_shown(subject: &Subject) {
    for case in subject.cases(0) {
        let mut episode = case.start(Options::default());
        episode.advance();
        let before = disclosed(&case, &*episode);
        let reply = case.random_reply(&mut Rng::with_seed(1), |_, _| "early".into());
        episode.submit(Seat::ALL[1], &reply, 0).unwrap();
        assert!(disclosed(&case, &*episode) == before, "{case}");
    }
}
