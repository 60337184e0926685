use cogcade_engine::broadcast::{Broadcast, Transport};
use cogcade_engine::{Audience, BySeat, Entrant, Episode, Options, PolicyKind, Seat, State};
use cogcade_sprite::Screen;
use cogcade_testkit::parse;
use fastrand::Rng;

use crate::support::{Case, cases};

const ME: Seat = Seat::ALL[0];

fn screen(state: &dyn State, audience: Audience) -> Screen {
    let (mut screen, transport) = (Screen::default(), Transport::live(state, None));
    screen.apply(&Broadcast::new(audience).frame(state, transport, &[]).concat()).unwrap();
    screen
}

/// All that can reach a seat or the public, as one value.
fn disclosed(state: &dyn State) -> (String, String, String, Screen, Screen) {
    let messages = format!("{:?}", state.seat_messages(ME));
    (
        state.view(ME),
        state.briefing(ME),
        messages,
        screen(state, Audience::Seat(ME)),
        screen(state, Audience::Public),
    )
}

#[test]
fn names_labels_and_the_seed_are_never_shown() {
    for case in cases(0) {
        let mut episode = case.play_until(200, Options::default(), |_| {});
        episode.advance();
        let (view, briefing, messages, own, public) = disclosed(episode.state());
        let text =
            [view, briefing, messages, own.labels().chain(public.labels()).collect()].concat();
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

#[test]
fn what_rivals_say_and_are_changes_nothing_that_is_shown() {
    for case in cases(0).into_iter().filter(|case| !case.game.info().cooperative) {
        let quiet = with_rivals_saying(&case, "", PolicyKind::Llm);
        let loud = with_rivals_saying(&case, "my plan", PolicyKind::External);
        assert!(disclosed(quiet.state()) == disclosed(loud.state()), "{case}");
    }
}

#[test]
fn this_turns_other_orders_change_nothing_that_is_shown() {
    for case in cases(0) {
        let mut episode = case.start(Options::default());
        episode.advance();
        let before = disclosed(episode.state());
        let reply = case.random_reply(&mut Rng::with_seed(1), |_, _| "early".into());
        episode.submit(Seat::ALL[1], &reply, 0).unwrap();
        assert!(disclosed(episode.state()) == before, "{case}");
    }
}
