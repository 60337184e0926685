//! A reply's marks reach their author, and no rival.

use cogcade_catalog::CATALOG;
use cogcade_engine::broadcast::{Broadcast, Transport};
use cogcade_engine::{
    AnyGame, Audience, BySeat, Copying, Entrant, Episode, Object, Options, PolicyKind, Seat,
    object, to_json,
};

const AUTHOR: Seat = Seat::ALL[1];
const SECRET: &str = "my secret";

fn tells(bytes: &[u8]) -> bool {
    bytes.windows(SECRET.len()).any(|it| it == SECRET.as_bytes())
}

/// An episode one tick after an order with marks.
fn marked(game: AnyGame, published: bool) -> Box<dyn Episode> {
    let setup = game.configure(&game.variant_config(None, &Object::new()).unwrap()).unwrap();
    let entrants = BySeat::from_fn(|_| Entrant::deciding(PolicyKind::External, "bot"));
    let options = Options { replay: true, published, ..Options::default() };
    let mut episode = setup.start(1, &entrants, options);
    episode.advance();
    let mut order = object(episode.baseline_order(0, AUTHOR));
    let plain = episode.duplicate(Copying::WithoutRecording).submit(AUTHOR, &to_json(&order), 0);
    let marks = format!(r#"[{{"at":[1,2],"text":"{SECRET}"}}]"#);
    order.insert("marks".into(), marks.parse().unwrap());
    let (plain, read) = (plain.unwrap(), episode.submit(AUTHOR, &to_json(&order), 0).unwrap());
    assert_eq!(
        (plain.order, plain.repairs, plain.strict_refusal),
        (read.order, read.repairs, read.strict_refusal)
    );
    episode.step();
    episode
}

#[test]
fn marks_are_shown_to_their_author_until_its_next_order_and_to_no_rival() {
    for &game in CATALOG.games {
        let mut episode = marked(game, false);
        let state = episode.state();
        let is_shown = |audience| {
            let frame = Broadcast::new(audience).frame(state, Transport::live(state, None), &[]);
            tells(&frame.concat())
        };
        assert!(is_shown(Audience::Seat(AUTHOR)) && !is_shown(Audience::Public));
        for rival in AUTHOR.others() {
            assert!(
                !is_shown(Audience::Seat(rival)) && !state.decision_view(rival).contains(SECRET)
            );
        }
        assert!(tells(episode.replay().unwrap()) && !tells(marked(game, true).replay().unwrap()));
        episode.advance();
        episode.step();
        assert_eq!(episode.state().marks(AUTHOR), []);
    }
}
