//! The contract that a game implements.
//!
//! One type holds the state of one episode and implements three traits: [`Rules`], [`Orders`] and
//! [`Presentation`]. Its config implements [`crate::Settings`]. No method may do I/O, read a clock
//! or depend on anything but its arguments.
//!
//! For each tick, a live episode calls [`Orders::adopt`] if a turn is due, then [`Orders::pilot`] for
//! the input, and [`Rules::step`] with it. Playback takes the input from the replay instead of the
//! pilot, and skips `adopt` when it only verifies. So `step` alone may change the simulation.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use cogcade_sprite::Scene;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::controls::{Controls, Hand};
use crate::ending::EndRule;
use crate::events::Events;
use crate::form::Form;
use crate::info::Info;
use crate::json::{Object, to_json};
use crate::ledger::{Decision, Decisions, Ledger};
use crate::repairs::Repairs;
use crate::seat::{BySeat, Seat};
use crate::spaces::{Layout, Spaces};
use crate::spectator::{Audience, Standing, Timeline};
use crate::turn::{Phase, Turn};

/// What is known of an episode before it is played.
#[derive(Clone, Debug, PartialEq)]
pub struct Limits {
    /// The most turns that it can have.
    pub turns: u32,
    /// The most ticks of play; of one round, in a game that has rounds.
    pub ticks: u32,
    /// The scores that statistics may count on. Where the true ceiling is far above real play this
    /// is a practical one, and a score beyond it is clipped.
    pub scores: RangeInclusive<f64>,
}

/// The deterministic simulation.
pub trait Rules: Clone + Send + Sync + 'static {
    const INFO: &'static Info;

    /// The game's own settings. The seed, the players and the host's timing are the engine's.
    type Config: Send + Sync;

    /// All that the four seats put into one tick. It is what a replay records, and its default is
    /// a tick on which nobody does anything.
    type Input: Clone + Default + Send + Sync;

    /// The state at tick 0. All chance must follow from the seed, and use all of its bits.
    fn new(config: &Self::Config, seed: i64) -> Self;

    fn limits(config: &Self::Config) -> Limits;

    /// The version of the rules that this config plays by. A setting that brings new rules raises
    /// it, so that an older program refuses the replay rather than misplay it.
    fn version(_config: &Self::Config) -> u32 {
        1
    }

    fn tick(&self) -> u32;

    /// Plays one tick. It raises [`Rules::tick`] by one, unless a fault ends the game instead.
    fn step(&mut self, input: &Self::Input, events: &mut Events);

    /// Why the game is over, once it needs no further step. Nothing steps a game that is over.
    fn ending(&self) -> Option<EndRule>;

    /// For a game with a countdown before play, or a pause after it.
    fn phase(&self) -> Phase {
        Phase::Playing
    }

    /// A digest of the simulation. A replay holds one for each tick.
    fn hash(&self) -> u64;

    /// The scores so far; the final ones once the game is over.
    fn scores(&self) -> BySeat<f64>;

    /// By default, every seat with the best score wins.
    fn wins(&self) -> BySeat<bool> {
        let scores = self.scores();
        scores.map(|score| scores.values().all(|other| other <= score))
    }

    /// Draws the chance events that are still to come from another seed, and changes nothing that a
    /// seat has seen. A game that has none after its first tick can leave this out.
    fn redraw(&mut self, _seed: i64) {}
}

/// What a commander sees and says, and how that becomes input.
pub trait Orders: Rules {
    /// All that a seat may know.
    type View: Serialize + DeserializeOwned;

    /// Serialises to a reply that [`Orders::read_order`] accepts. Its schema builds a person's
    /// controls: `"x-point": N` marks an `[x, y]` picked on the board, N pixels to a unit.
    type Order: Clone + PartialEq + Debug + Send + Sync + Serialize + JsonSchema;

    /// Features and actions, for a game that is offered to reinforcement learning.
    const LEARNING: Option<Learning<Self>> = None;

    /// The turn that is due before the next step, if any.
    fn turn(&self) -> Option<Turn>;

    /// False for a seat that is out of the game for good. It is not asked for orders.
    fn is_active(&self, _seat: Seat) -> bool {
        true
    }

    /// It is asked for before the turn's orders are adopted, and between turns as well.
    fn view(&self, seat: Seat) -> Self::View;

    /// Refuses a view from outside that has the right types, but that a baseline or the features
    /// could not use.
    fn check_view(_view: &Self::View) -> Result<(), String> {
        Ok(())
    }

    /// The rules as a model is told them. Its last line is an example reply.
    fn briefing(&self, seat: Seat) -> String;

    /// Reads the object found in a reply, adding a line to `repairs` for each value that had to be
    /// interpreted. Its keys are the order's own, spelt exactly. The error says why nothing in it is
    /// usable.
    fn read_order(
        &self,
        seat: Seat,
        reply: &Object,
        repairs: &mut Repairs,
    ) -> Result<Self::Order, String>;

    /// The order of `INFO.baselines[baseline]`. It is given the view and nothing else, so it cannot
    /// cheat, and plays the same over a socket.
    fn baseline(baseline: usize, view: &Self::View) -> Self::Order;

    /// The same order, where it can be had much faster than by making a view. The conformance suite
    /// checks that the two agree.
    fn baseline_shortcut(&self, _baseline: usize, _seat: Seat) -> Option<Self::Order> {
        None
    }

    /// Takes note of a turn's orders for the pilot, later views and spectators. It must not change
    /// the hash or what [`Rules::step`] does.
    fn adopt(&mut self, _decisions: &Decisions<Self::Order>, _events: &mut Events) {}

    /// The input that each seat's latest order calls for now. Like `adopt`, it must leave the
    /// simulation as it is.
    fn pilot(&mut self, orders: &BySeat<Option<Decision<Self::Order>>>) -> Self::Input;
}

/// What seats and spectators are shown.
pub trait Presentation: Orders {
    /// Places every object that the audience sees now. The scene remembers sprites between frames.
    fn draw(&self, audience: Audience, scene: &mut Scene);

    /// The seat's line on a scoreboard. It holds nothing that any seat may not know, since it is
    /// shown to the public in `place` order.
    fn standing(&self, seat: Seat) -> Standing;

    /// How to win, in two short sentences for a person who has never seen the game.
    fn goal(&self) -> String {
        Self::INFO.description.into()
    }

    /// Why a game that ran its course came out as it did, in a sentence or two for the end card.
    /// Like the next two, it calls seats by their aliases, and anybody may read it.
    fn outcome(&self) -> Option<String> {
        None
    }

    /// How a seat that is not alive came to be so, and by whom: "Knocked out by RED".
    fn fate(&self, _seat: Seat) -> Option<String> {
        None
    }

    /// A line to lay over the board for now, such as how a wave has just ended.
    fn announcement(&self) -> Option<String> {
        None
    }

    /// Each seat's final rank, from 1. By default the winners lead, and then the scores decide.
    fn placements(&self) -> BySeat<u32> {
        let (wins, scores) = (self.wins(), self.scores());
        let merits = BySeat::from_fn(|seat| (wins[seat], scores[seat]));
        merits.map(|merit| 1 + merits.values().filter(|&other| other > merit).count() as u32)
    }

    /// What a person in this seat may order on the open turn. It holds only what the view does.
    fn form(&self, _seat: Seat) -> Form {
        Form::default()
    }

    /// How a person steers this seat directly, under a config that has raw heads.
    fn controls(&self, _seat: Seat) -> Option<Controls> {
        None
    }

    /// The raw action that a person's hand means on this tick; empty for doing nothing.
    fn hand_action(&self, _seat: Seat, _hand: &mut Hand) -> Vec<u32> {
        Vec::new()
    }

    /// `plain` suits a game whose every tick is one of play.
    fn timeline(&self, plain: Timeline) -> Timeline {
        plain
    }

    /// The pixel of the scene at which a point of a seat's view lies, for drawing a reply's marks.
    fn pixel_of(point: [f32; 2]) -> [f32; 2] {
        point
    }

    /// An order in a few words, and the note that came with it.
    fn describe(order: &Self::Order) -> (String, String) {
        (to_json(order), String::new())
    }

    /// The values of the lead graph, none negative: one for each of `INFO.lead_series`, or else for
    /// each seat.
    fn lead(&self) -> Vec<i64> {
        self.scores().values().map(|&score| score.max(0.0) as i64).collect()
    }

    /// Keys to add to a spectator's chrome, or to put in place of the plain `teams`, `roster` and
    /// `over`. `shown` is the state in this viewer's previous frame, or `None` on a keyframe.
    fn chrome(&self, _ledger: &Ledger, _shown: Option<&Self>) -> Object {
        Object::new()
    }
}

/// A game as numbers. An action is one choice for each head of its [`Spaces`], and has been checked
/// against them.
pub struct Learning<G: Orders> {
    pub spaces: fn(&G::Config) -> Spaces,
    /// Writes every feature of each seat's view, one seat after another. It runs on every tick of
    /// training, so it should not allocate.
    pub features: fn(&G, &[Seat], &mut [f32]),
    /// Bit for bit the same features, from a view.
    pub view_features: fn(&G::View) -> Vec<f32>,
    /// The order that an action names.
    pub action_order: fn(&[u32]) -> G::Order,
    /// Where actions name places in the seat's own frame, this turns them into the board's.
    pub orient: Option<Orient<G>>,
    /// What `orient` and [`Orders::read_order`] would make of this order now, without the trip
    /// through a view and JSON.
    pub legalise: fn(&G, Seat, G::Order) -> G::Order,
    /// The action that comes nearest to a seat's order.
    pub order_action: fn(&G, Seat, &G::Order) -> Vec<u32>,
    pub mask: Mask<G>,
    /// For a game in which a learner can take the place of the pilot.
    pub raw: Option<RawControl<G>>,
    /// What [`Layout::First`] means, in a game whose layout has changed since.
    pub first_layout: Option<&'static Learning<G>>,
}

pub type Orient<G> = fn(&<G as Orders>::View, <G as Orders>::Order) -> <G as Orders>::Order;

/// Given a set flag for each choice of each head, it clears those that the seat cannot play now. It
/// goes by what the seat may know, and leaves every head a choice.
pub type Mask<G> = fn(&G, Seat, &mut [bool]);

/// Steering a seat tick by tick. It is used only under a config that has raw heads.
pub struct RawControl<G: Orders> {
    /// Replaces a seat's part of a tick's input with a raw action, or with doing nothing if the
    /// action is empty.
    pub steer: fn(&G, &mut G::Input, Seat, &[u32]),
    /// The raw action that does what this input would have the seat do. The game is a spare copy.
    pub input_action: fn(G, &G::Input, Seat) -> Vec<u32>,
    pub mask: Mask<G>,
}

impl<G: Orders> Learning<G> {
    /// `None` for a game that is not offered to learners.
    #[inline]
    pub(crate) fn of(layout: Layout) -> Option<&'static Learning<G>> {
        let latest = const { &G::LEARNING }.as_ref()?;
        Some(latest.first_layout.filter(|_| layout == Layout::First).unwrap_or(latest))
    }
}
