//! Seeded random configs, orders and episodes.

use std::sync::Arc;

use cogcade_engine::{
    AnyGame, BySeat, Cause, Entrant, Episode, Object, Options, PolicyKind, Seat, Setup, State,
    Value,
};
use fastrand::Rng;
use serde_json::json;

/// Random episodes are stopped by the clock at this tick, so that the suite stays quick.
const LONGEST_EPISODE: u32 = 3200;

/// The game under test.
pub struct Subject {
    pub game: AnyGame,
    /// Keys to replace in each of its variants.
    pub changes: Object,
}

#[derive(Clone)]
pub struct Case {
    pub game: AnyGame,
    pub config: Object,
    pub setup: Arc<dyn Setup>,
    pub seed: i64,
}

impl std::fmt::Display for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} seed {} {}",
            self.game.info().name,
            self.seed,
            Value::from(self.config.clone())
        )
    }
}

impl Subject {
    /// Every variant as shipped, and then with `altered` random configs each.
    pub fn cases(&self, altered: usize) -> Vec<Case> {
        let (game, mut rng) = (self.game, Rng::with_seed(7));
        let mut cases = Vec::new();
        for variant in game.info().variants {
            let mut shipped = game.variant_config(Some(variant.id), &self.changes).unwrap();
            let players =
                Seat::ALL.iter().map(|seat| json!({ "name": format!("Réal<{seat}>") })).collect();
            shipped.insert("players".into(), players);
            let mut configs = vec![shipped.clone()];
            let usable = (0..400)
                .map(|_| alter(game, &shipped, &mut rng))
                .filter(|it| game.configure(it).is_ok());
            configs.extend(usable.take(altered));
            assert_eq!(
                configs.len(),
                altered + 1,
                "too few random configs of {} are usable",
                variant.id
            );
            for config in configs {
                let setup = game.configure(&config).unwrap();
                cases.push(Case { game, config, setup, seed: rng.i64(100_000_000..2_000_000_000) });
            }
        }
        cases
    }
}

/// Sets some keys to values that the schema allows, often at its very bounds.
fn alter(game: AnyGame, config: &Object, rng: &mut Rng) -> Object {
    let mut config = config.clone();
    for (key, schema) in game.config_schema()["properties"].as_object().unwrap() {
        let value = match (schema["minimum"].as_i64(), schema["maximum"].as_i64()) {
            _ if rng.u8(..5) > 0 || key == "seed" => continue,
            (Some(least), Some(most)) => {
                json!([least, most, rng.i64(least..=most), rng.i64(least..=most)][rng.usize(..4)])
            }
            _ if schema["type"] == "boolean" => json!(rng.bool()),
            _ => continue,
        };
        config.insert(key.clone(), value);
    }
    config
}

pub fn hostile_text(rng: &mut Rng) -> String {
    const PIECES: [&str; 12] =
        ["✅", "é", "\"", "\\", "\n", "\u{0}", "\u{1b}[2J", "<b>", "{", "😀", " ", "word"];
    let length = [0, 3, 40, 400][rng.usize(..4)];
    (0..length).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

impl Case {
    /// Seats 0 to 2 decide for themselves, and seat 3 is the default baseline.
    pub fn entrants(&self) -> BySeat<Entrant> {
        BySeat::from_fn(|seat| match seat.index() {
            3 => Entrant::scripted(self.game.info(), 0),
            2 => Entrant::deciding(PolicyKind::External, "PrivateLabel"),
            _ => Entrant::deciding(PolicyKind::Llm, "PrivateLabel"),
        })
    }

    pub fn start(&self, options: Options) -> Box<dyn Episode> {
        self.setup.start(self.seed, &self.entrants(), options)
    }

    pub fn random_action(&self, rng: &mut Rng) -> Vec<u32> {
        self.setup.spaces().unwrap().heads.iter().map(|head| rng.u32(..head.choices)).collect()
    }

    /// A random action's order, or a baseline's first order in a game that has no actions.
    pub fn random_order(&self, rng: &mut Rng) -> Value {
        if self.setup.spaces().is_ok() {
            return self.game.action_order(&self.random_action(rng)).unwrap();
        }
        let mut episode = self.start(Options::default());
        episode.advance();
        episode.baseline_order(rng.usize(..self.game.info().baselines.len()), Seat::ALL[0])
    }

    /// A valid order with `text` in each field that takes free text.
    pub fn random_reply(
        &self,
        rng: &mut Rng,
        mut text: impl FnMut(&str, &mut Rng) -> String,
    ) -> String {
        let mut order = self.random_order(rng);
        for key in ["note", "say"] {
            order[key] = text(key, rng).into();
        }
        order.to_string()
    }

    /// Answers the open turn at random, with a fallback now and then.
    pub fn answer(&self, episode: &mut dyn Episode, rng: &mut Rng) {
        for seat in Seat::ALL {
            if episode.owes(seat) && rng.u8(..8) == 0 {
                episode.note_failure(seat, 1, Cause::Timeout, &hostile_text(rng));
                episode.fall_back(seat);
            } else if episode.owes(seat) {
                let reply = self.random_reply(rng, |_, rng| hostile_text(rng));
                episode
                    .submit(seat, &reply, rng.u32(..5000))
                    .unwrap_or_else(|why| panic!("{why}: {reply}"));
            }
        }
    }

    /// Plays with random orders up to a tick or the end, showing `look` each state before its step.
    pub fn play_until(
        &self,
        tick: u32,
        options: Options,
        mut look: impl FnMut(&mut dyn Episode),
    ) -> Box<dyn Episode> {
        let (mut episode, mut rng) = (self.start(options), Rng::with_seed(self.seed as u64));
        while !episode.state().is_finished() && episode.state().tick() < tick {
            look(&mut *episode);
            self.answer(&mut *episode, &mut rng);
            episode.step();
            let detail = &episode.state().ledger().stop_detail;
            assert!(detail.is_empty(), "{detail}: {self}");
        }
        episode
    }

    pub fn play(&self, options: Options, look: impl FnMut(&mut dyn Episode)) -> Box<dyn Episode> {
        let mut episode = self.play_until(LONGEST_EPISODE, options, look);
        episode.stop_for_deadline();
        episode
    }
}

pub fn views(state: &dyn State) -> [String; 4] {
    Seat::ALL.map(|seat| state.view(seat))
}

pub fn assert_fits(schema: &Value, document: &Value) {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:schema", schema.clone()).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    schemas.validate(document, index).unwrap_or_else(|error| panic!("{error:#}\n{document}"));
}
