//! Auction: the smallest whole game, as a pattern for adding one. It is not in the catalogue.

use cogcade_engine::config::{self, Origin, Player};
use cogcade_engine::hosting::Hosting;
use cogcade_engine::info::{Baseline, Certification, Lulls, Variant};
use cogcade_engine::spaces::{Feature, Head, Spaces};
use cogcade_engine::*;
use cogcade_sprite::{Canvas, Colour, Scene};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

const LOTS: u32 = 10;
const MOST_MONEY: u8 = 250;
const TEAMS: [&str; 4] = ["red", "blue", "green", "yellow"];
const COLOURS: [[u8; 3]; 4] = [[220, 80, 60], [60, 120, 200], [70, 170, 90], [220, 200, 50]];
const RULES: &str = "Bid for ten lots. Every bid is paid, and each highest bid takes the prize.";
const PLAYERS: &str = r#"{"players":[{"name":"A"},{"name":"B"},{"name":"C"},{"name":"D"}]}"#;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Settings {
    /// Chooses the prizes.
    seed: i64,
    /// The name in each seat.
    players: BySeat<Player>,
    /// The money that each seat starts with.
    #[schemars(range(min = 10, max = MOST_MONEY))]
    purse: u8,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { seed: 0, players: BySeat::default(), purse: 100 }
    }
}

impl Config for Settings {
    fn schema() -> Value {
        config::schema_of::<Settings>()
    }
    fn resolve(json: &Object, _: Origin) -> Result<Self, String> {
        config::within_schema(&Self::schema(), json)?;
        config::parse(json)
    }
    fn seed(&self) -> i64 {
        self.seed
    }
    fn set_seed(&mut self, seed: i64) {
        self.seed = seed;
    }
    fn names(&self) -> BySeat<String> {
        self.players.map(|player| player.name.clone())
    }
    fn hosting(&self) -> Hosting {
        Hosting::default()
    }
    fn score_range(&self) -> std::ops::RangeInclusive<f64> {
        0.0..=200.0
    }
    fn header(&self) -> String {
        to_json(self)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Order {
    bid: u8,
}

#[derive(Serialize, Deserialize)]
struct View {
    prize: u8,
    purse: u8,
}

#[derive(Clone, Default)]
pub struct Auction {
    settings: Settings,
    lot: u32,
    halted: Option<Halt>,
    spent: BySeat<u8>,
    points: BySeat<u8>,
    bids: BySeat<u8>,
}

impl Auction {
    fn prize(&self) -> u8 {
        1 + (hash::WordHash::default().word(self.settings.seed).word(self.lot).finish() % 19) as u8
    }
    fn sight(&self, seat: Seat) -> View {
        View { prize: self.prize(), purse: self.settings.purse - self.spent[seat] }
    }
}

impl Rules for Auction {
    const INFO: &Info = &Info {
        name: "auction",
        short_name: "auction",
        title: "Auction",
        description: RULES,
        manual: RULES,
        tags: &["example", "bidding", "free-for-all"],
        version: "1",
        variants: &[Variant { id: "usual", name: "Usual", description: RULES, config: PLAYERS }],
        certification: Certification { config: PLAYERS, players: [("fair", "fair"); 4] },
        baselines: &[
            Baseline { name: "fair", aliases: &[], description: "Bids the prize." },
            Baseline { name: "keen", aliases: &[], description: "Bids one more." },
        ],
        cooperative: false,
        draw_seed: None,
        magic: b"COWLDAUC",
        container: Container::Timed,
        order_record: "bid",
        decision_protocol: "auction.player.v1",
        neutral_control: 0,
        ticks_per_second: 1,
        lead_series: &TEAMS,
        lulls: Lulls { margin: LOTS, shortest: LOTS },
    };
    type Config = Settings;
    type Results = PlainResults;

    fn new(settings: &Settings) -> Self {
        Auction { settings: settings.clone(), ..Auction::default() }
    }
    fn config(&self) -> &Settings {
        &self.settings
    }
    fn tick(&self) -> u32 {
        self.lot
    }
    fn phase(&self) -> Phase {
        if self.halted.is_some() || self.lot == LOTS { Phase::GameOver } else { Phase::Playing }
    }
    fn step(&mut self, bids: Controls, events: &mut Events) {
        let paid = BySeat::from_fn(|seat| bids[seat].min(self.sight(seat).purse));
        for (seat, bid) in paid.iter() {
            self.spent[seat] += bid;
            self.points[seat] += if Some(bid) == paid.values().max() { self.prize() } else { 0 };
        }
        let (tick, prize) = (self.lot + 1, self.prize());
        events.log(|| json!({ "tick": tick, "kind": "sold", "prize": prize, "bids": paid }));
        events
            .show(|| Event::new(tick, "sold", json!({})).beat(format!("{prize} points are sold")));
        self.lot = tick;
    }
    fn halt(&mut self, halt: Halt, _: &mut Events) {
        self.halted = Some(halt);
    }
    fn hash(&self) -> u64 {
        let [spent, points] = [self.spent.0, self.points.0].map(u32::from_le_bytes);
        hash::WordHash::default().word(self.lot).word(spent).word(points).finish()
    }
    fn scores(&self) -> BySeat<f64> {
        self.points.map(|&points| points.into())
    }
    fn results(&self, ledger: &Ledger) -> PlainResults {
        PlainResults::new(ledger, self.scores(), self.halted)
    }
}

impl Orders for Auction {
    type Order = Order;

    fn turn(&self) -> Option<Turn> {
        Some(Turn { wave: None, number: self.lot })
    }
    fn most_turns(&self) -> u32 {
        LOTS
    }
    fn view(&self, seat: Seat) -> impl Serialize {
        self.sight(seat)
    }
    fn briefing(&self, _: Seat) -> String {
        format!("{RULES} Reply with JSON alone:\n{{\"bid\":7}}")
    }
    fn read_order(&self, _: Seat, reply: &Object, _: &mut Repairs) -> Result<Order, String> {
        config::parse(reply)
    }
    fn baseline(&self, baseline: usize, _: Seat) -> Order {
        Order { bid: self.prize() + baseline as u8 }
    }
    fn adopt(&mut self, decisions: &Decisions<Order>, _: &mut Events) {
        decisions.iter().for_each(|(seat, decision)| self.bids[seat] = decision.order.bid);
    }
    fn pilot(&mut self) -> Controls {
        self.bids
    }
}

impl Records for Auction {}

impl Spectacle for Auction {
    fn draw(&self, _: Audience, scene: &mut Scene) {
        scene.viewport(256, 160);
        let prize = format!("PRIZE {}", self.prize());
        let paint =
            || Canvas::new(96, 16).text(&prize, (2.0, 3.0), 10.0, 1.5, Colour::WHITE).image();
        let sign = scene.sprite(9, &prize, paint);
        scene.place(9, sign, 156, 2, 0);
        for (id, (seat, &points)) in (1..).zip(self.points.iter()) {
            let colour = Colour::rgb(COLOURS[seat.index()]);
            let paint = || Canvas::new(32, 32).disc((16.0, 16.0), 15.0, colour).image();
            let token = scene.sprite(id, TEAMS[seat.index()], paint);
            scene.centre(id, token, 20 + i32::from(points), 32 * i32::from(id), 0);
        }
    }
    fn timeline(&self) -> Timeline {
        Timeline { play_ticks: LOTS, ticks_left: LOTS - self.lot, ..Timeline::default() }
    }
    fn standing(&self, seat: Seat) -> Standing {
        let (place, stats) = (seat.index(), vec![("purse", self.sight(seat).purse.into())]);
        let (team, colour) = (TEAMS[place], COLOURS[place]);
        Standing { place, alias: team.to_uppercase(), team, role: "", colour, alive: true, stats }
    }
    fn describe(order: &Order) -> (String, String) {
        (format!("bid {}", order.bid), String::new())
    }
}

impl Learning for Auction {
    fn spaces(_: &Settings) -> Spaces {
        Spaces {
            features: vec![Feature { name: "money", len: 2, meaning: "The prize and the purse" }],
            heads: vec![Head { name: "bid", choices: 31, meaning: "The amount" }],
            raw_heads: Vec::new(),
        }
    }
    fn features(&self, seat: Seat, out: &mut [f32]) {
        out.copy_from_slice(&features(self.sight(seat)));
    }
    fn view_features(view: &Value) -> Result<Vec<f32>, String> {
        game::from_view(view).map(|view| features(view).to_vec())
    }
    fn action_order(action: &[u32]) -> Order {
        Order { bid: action[0] as u8 }
    }
}

fn features(View { prize, purse }: View) -> [f32; 2] {
    [prize, purse].map(|money| f32::from(money) / f32::from(MOST_MONEY))
}
