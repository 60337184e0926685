//! The least game there can be, with flaws that a config can switch on. Each seat guesses a hidden die.

use cogcade_engine::hash::WordHash;
use cogcade_engine::info::{Baseline, Variant};
use cogcade_engine::{
    Audience, BySeat, Decision, Decisions, EndRule, Events, Info, Limits, Object, Orders,
    Presentation, Repairs, Rules, Seat, Settings, Standing, Turn, config,
};
use cogcade_sprite::{Canvas, Colour, Scene};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The tick on which the flaws that panic do so.
pub const BREAKING_TICK: u32 = 4;
const TICKS: u32 = 10;
const TEAMS: [&str; 4] = ["red", "blue", "green", "yellow"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Flaw {
    #[default]
    None,
    PanicsInStep,
    PanicsInView,
    PanicsInDraw,
    BaselinePeeks,
    ViewShowsTheDie,
    PictureShowsTheDie,
    AdoptingScores,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Config {
    flaw: Flaw,
}

impl Settings for Config {}

#[derive(Serialize, Deserialize)]
pub struct View {
    round: u32,
    hint: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Order {
    guess: u8,
}

#[derive(Clone)]
pub struct Toy {
    flaw: Flaw,
    seed: i64,
    tick: u32,
    rolls: WordHash,
    points: BySeat<u8>,
}

impl Toy {
    fn die(&self) -> u8 {
        (WordHash::default().word(self.seed).word(self.tick).finish() % 251) as u8
    }

    fn break_at(&self, place: Flaw) {
        assert!((self.flaw, self.tick) != (place, BREAKING_TICK), "the toy broke");
    }
}

impl Rules for Toy {
    const INFO: &Info = &Info {
        name: "toy",
        short_name: "toy",
        variants: &[Variant { id: "usual", name: "Usual", description: "", config: "{}" }],
        baselines: &[
            Baseline { name: "low", aliases: &[], description: "" },
            Baseline { name: "high", aliases: &[], description: "" },
        ],
        ..Info::USUAL
    };
    type Config = Config;
    type Input = BySeat<u8>;

    fn new(&Config { flaw }: &Config, seed: i64) -> Toy {
        Toy { flaw, seed, tick: 0, rolls: WordHash::default(), points: BySeat::default() }
    }

    fn limits(_: &Config) -> Limits {
        Limits { turns: TICKS, ticks: TICKS, scores: 0.0..=TICKS.into() }
    }

    fn tick(&self) -> u32 {
        self.tick
    }

    fn step(&mut self, guesses: &BySeat<u8>, _: &mut Events) {
        let die = self.die();
        self.rolls.word(die);
        self.points.iter_mut().for_each(|(seat, it)| *it += u8::from(guesses[seat] % 2 == die % 2));
        self.break_at(Flaw::PanicsInStep);
        self.tick += 1;
    }

    fn ending(&self) -> Option<EndRule> {
        (self.tick == TICKS).then_some(EndRule::FullTime)
    }

    fn hash(&self) -> u64 {
        self.rolls.clone().word(u32::from_le_bytes(self.points.0)).finish()
    }

    fn scores(&self) -> BySeat<f64> {
        self.points.map(|&points| points.into())
    }

    fn redraw(&mut self, seed: i64) {
        self.seed = seed;
    }
}

impl Orders for Toy {
    type View = View;
    type Order = Order;

    fn turn(&self) -> Option<Turn> {
        Some(Turn { wave: None, number: self.tick })
    }

    fn view(&self, _: Seat) -> View {
        self.break_at(Flaw::PanicsInView);
        View { round: self.tick, hint: (self.flaw == Flaw::ViewShowsTheDie).then(|| self.die()) }
    }

    fn briefing(&self, _: Seat) -> String {
        "Guess whether the die is odd or even.\n{\"guess\":7}".into()
    }

    fn read_order(&self, _: Seat, reply: &Object, _: &mut Repairs) -> Result<Order, String> {
        config::parse(reply)
    }

    fn baseline(baseline: usize, view: &View) -> Order {
        Order { guess: baseline as u8 + view.round as u8 % 4 }
    }

    fn baseline_shortcut(&self, _: usize, _: Seat) -> Option<Order> {
        (self.flaw == Flaw::BaselinePeeks).then(|| Order { guess: self.die() })
    }

    fn adopt(&mut self, _: &Decisions<Order>, _: &mut Events) {
        self.points.0[0] += u8::from(self.flaw == Flaw::AdoptingScores);
    }

    fn pilot(&mut self, orders: &BySeat<Option<Decision<Order>>>) -> BySeat<u8> {
        orders.map(|it| it.as_ref().map_or(0, |it| it.order.guess))
    }
}

impl Presentation for Toy {
    fn draw(&self, _: Audience, scene: &mut Scene) {
        scene.viewport(256, 16);
        let token = scene
            .sprite(1, "token", || Canvas::new(8, 8).disc((4.0, 4.0), 4.0, Colour::WHITE).image());
        let x = if self.flaw == Flaw::PictureShowsTheDie { self.die().into() } else { self.tick };
        scene.place(1, token, x as i32, 4, 0);
        self.break_at(Flaw::PanicsInDraw);
    }

    fn standing(&self, seat: Seat) -> Standing {
        let (place, team) = (seat.index(), TEAMS[seat.index()]);
        Standing {
            place,
            alias: team.into(),
            team,
            role: "",
            colour: [255; 3],
            alive: true,
            stats: vec![("points", self.points[seat].into())],
        }
    }
}
