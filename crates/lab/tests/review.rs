//! A review finds one ruinous order in otherwise sound play.

use cogcade_catalog::CATALOG;
use cogcade_engine::{
    BySeat, Copying, Entrant, Object, Options, PolicyKind, Seat, Setup, State, Value,
};
use cogcade_lab::parallel::available_threads;
use cogcade_lab::review::{Reviewer, USUAL_EFFORT};
use serde_json::json;

const GAMES: [&str; 3] = ["cabinet", "generals", "knights"];

/// It leaves the goal open, gives up the turn, or walks a hero into the horde with its back turned.
fn ruinous_order(state: &dyn State, seat: Seat) -> Value {
    let view: Value = serde_json::from_str(&state.view(seat)).unwrap();
    match state.info().short_name {
        "cabinet" => json!({ "stance": "camp", "post": 43, "aggression": 0, "lead_ticks": 48 }),
        "generals" => json!({ "intent": "expand", "reserve": 999, "scouts": 0, "cities": "never" }),
        _ => json!({ "intent": "fall_back", "target": view["zombies"][0]["pos"], "face": [0, 0] }),
    }
}

#[derive(Clone, Copy)]
struct Plot<'a> {
    setup: &'a dyn Setup,
    seed: i64,
    /// The baseline that gives the seat's other orders.
    author: &'a str,
    /// Whether one of the seat's orders, which the seed picks, is replaced.
    is_planted: bool,
    /// The seed of the chance events from that order on, if they are redrawn.
    future: Option<i64>,
}

impl Plot<'_> {
    fn seat(&self) -> Seat {
        Seat::ALL[self.seed as usize % 4]
    }

    /// The replay, the seat's score, and the tick of the planted order if it came to be given.
    fn play(&self) -> (Vec<u8>, f64, Option<u32>) {
        let (info, seat) = (self.setup.game().info(), self.seat());
        let mut entrants = BySeat::from_fn(|_| Entrant::scripted(info, 0));
        entrants[seat] = Entrant::deciding(PolicyKind::External, "plotted");
        let options = Options { replay: true, ..Options::default() };
        let (mut episode, mut tick) = (self.setup.start(self.seed, &entrants, options), None);
        for turn in 0.. {
            episode.advance();
            if episode.state().is_finished() {
                break;
            }
            let is_the_turn = turn == self.seed * 7 % 17 + 1;
            if let Some(future) = self.future.filter(|_| is_the_turn) {
                episode = episode.duplicate(Copying::Redrawn(future));
            }
            let order = if is_the_turn && self.is_planted {
                tick = Some(episode.state().tick());
                ruinous_order(episode.state(), seat)
            } else {
                episode.baseline_order(info.baseline(self.author).unwrap(), seat)
            };
            episode.submit(seat, &order.to_string(), 0).unwrap();
        }
        (episode.replay().unwrap_or_default().to_vec(), episode.state().scores()[seat], tick)
    }
}

/// In how many cases the planted order is named. It counts as ruinous if it takes a fifth off the
/// seat's score in the episode as it is played, and a tenth in other futures, so that it was not just
/// bad luck. `author` is the review's expert too.
fn named(game: &str, author: Option<&str>, cases: usize, effort: u64) -> usize {
    let game = CATALOG.by_name(game).unwrap();
    let setup = game.configure(&game.variant_config(None, &Object::new()).unwrap()).unwrap();
    let author = author.unwrap_or(game.info().baselines[0].name);
    let is_named = |seed: i64| {
        let sound = Plot { setup: &*setup, seed, author, is_planted: false, future: None };
        let (_, sound_score, _) = sound.play();
        let plot = Plot { is_planted: true, ..sound };
        let (replay, score, tick) = plot.play();
        let total = |plot: Plot| -> f64 {
            (0..8).map(|future| Plot { future: Some(future), ..plot }.play().1).sum()
        };
        let tick =
            tick.filter(|_| score < 0.8 * sound_score && total(plot) < 0.9 * total(sound))?;
        let (seat, threads) = (plot.seat(), available_threads());
        let reviewer = Reviewer { seat, expert: Some(author), effort, threads };
        let review = reviewer.review(game, &*game.open(&replay).unwrap(), &|_| {}).unwrap();
        Some(review.worst.iter().any(|it| it.at.tick == tick))
    };
    (1..2000).filter_map(is_named).take(cases).filter(|&it| it).count()
}

/// The default baselines are quick, and never change.
#[test]
fn a_ruinous_order_is_named() {
    let found = GAMES.map(|game| named(game, None, 5, 3000));
    assert!(found.iter().all(|&it| it >= 4), "{found:?}");
}

/// It takes minutes: `PLANTED=20 cargo test --release --test review -- --ignored --nocapture`.
#[test]
#[ignore = "it measures"]
fn how_often_a_ruinous_order_of_the_champion_is_named() {
    let Some(cases) = std::env::var("PLANTED").ok().map(|it| it.parse().unwrap()) else { return };
    let found = GAMES.map(|game| named(game, Some("champion"), cases, USUAL_EFFORT));
    println!("{GAMES:?}: {found:?} of {cases}");
    assert!(found.iter().all(|it| it * 5 >= cases * 4));
}
