//! Orders, and the turns on which they are given.

mod read;
pub mod strict;

use std::borrow::Cow;

use cogcade_engine::text::NOTE_RUNES;
use cogcade_engine::{
    BySeat, Decision, Decisions, Events, Learning, Object, Orders, Phase, Repairs, Seat, Turn,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arena::{HEIGHT, WIDTH};
use crate::baselines;
use crate::config::Tuning;
use crate::geometry::Point;
use crate::rules::roster::SHOUT_LENGTH;
use crate::rules::{Input, Knights, Shouts};
use crate::view::{Progress, View};
pub use read::{read, read_record};

/// What one hero is to do until the next turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Order {
    /// Shown to spectators, and to the squad on the next turn.
    #[schemars(length(max = NOTE_RUNES))]
    pub note: Cow<'static, str>,
    pub intent: Intent,
    /// Where to stand, or which zombie to go for.
    #[schemars(with = "MapPoint")]
    pub target: Point,
    /// Where to look while no zombie is in sight.
    #[schemars(with = "Option<MapPoint>")]
    pub face: Option<Point>,
    /// A shout, in ASCII.
    #[schemars(length(max = SHOUT_LENGTH))]
    pub say: Cow<'static, str>,
}

#[derive(JsonSchema)]
#[schemars(extend("x-point" = 1))]
#[expect(dead_code, reason = "it exists for its schema")]
struct MapPoint(#[schemars(range(max = WIDTH - 1))] u16, #[schemars(range(max = HEIGHT - 1))] u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    Intercept,
    Hold,
    Screen,
    Focus,
    FallBack,
    Regroup,
}

impl Intent {
    pub const ALL: [Intent; 6] = {
        use Intent::*;
        [Intercept, Hold, Screen, Focus, FallBack, Regroup]
    };

    fn name(self) -> &'static str {
        ["intercept", "hold", "screen", "focus", "fall_back", "regroup"][self as usize]
    }
}

/// The part of an order that the pilot follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    pub intent: Intent,
    pub target: Point,
    pub face: Option<Point>,
}

impl Order {
    pub(crate) fn new(intent: Intent, target: Point) -> Order {
        Order { note: "".into(), intent, target, face: None, say: "".into() }
    }

    pub(crate) fn saying(self, say: &'static str) -> Order {
        Order { say: say.into(), ..self }
    }

    pub(crate) fn noting(self, note: &'static str) -> Order {
        Order { note: note.into(), ..self }
    }

    pub(crate) fn task(&self) -> Task {
        Task { intent: self.intent, target: self.target, face: self.face }
    }
}

/// An order, and when it was given.
#[derive(Clone, Debug)]
pub struct Directive {
    pub wave: u32,
    pub turn: u32,
    pub decision: Decision<Order>,
}

/// What the seats have ordered.
#[derive(Clone, Debug)]
pub struct Directives {
    pub tasks: BySeat<Task>,
    pub latest: BySeat<Option<Directive>>,
    pub earlier: BySeat<Option<Directive>>,
    /// The counters as they stood on the latest turn.
    pub progress: BySeat<Progress>,
    /// Those of the latest turn, until the pilot hands them to the rules.
    pub shouts: Shouts,
}

impl Directives {
    pub fn new(tuning: &Tuning) -> Directives {
        Directives {
            tasks: BySeat([Order::new(Intent::Intercept, tuning.gate()).task(); 4]),
            latest: BySeat::default(),
            earlier: BySeat::default(),
            progress: BySeat::default(),
            shouts: Shouts::new(),
        }
    }

    pub fn order(&self, seat: Seat) -> Option<&Order> {
        self.latest[seat].as_ref().map(|directive| &directive.decision.order)
    }
}

impl Knights {
    pub(crate) fn turn_number(&self) -> u32 {
        self.elapsed() / self.tuning().turn_ticks as u32
    }

    pub(crate) fn directive(&self, decision: &Decision<Order>) -> Directive {
        Directive { wave: self.wave_number, turn: self.turn_number(), decision: decision.clone() }
    }
}

impl Orders for Knights {
    type View = View;
    type Order = Order;

    const LEARNING: Option<Learning<Knights>> = Some(crate::features::LEARNING);

    #[inline]
    fn turn(&self) -> Option<Turn> {
        let is_due = self.phase == Phase::Playing
            && self.halted.is_none()
            && self.elapsed().is_multiple_of(self.tuning().turn_ticks as u32);
        is_due.then(|| Turn { wave: Some(self.wave_number), number: self.turn_number() })
    }

    fn view(&self, seat: Seat) -> View {
        let mut view = self.view_of(seat);
        view.you.choke_post = Some(baselines::choke_post(view.you.id, self.tick));
        view.you.panic_px = Some(self.tuning().archer_panic_px.max(1));
        view
    }

    fn check_view(view: &View) -> Result<(), String> {
        view.check()
    }

    fn briefing(&self, seat: Seat) -> String {
        crate::briefing::write(self.scenario(), seat)
    }

    fn read_order(
        &self,
        seat: Seat,
        reply: &Object,
        repairs: &mut Repairs,
    ) -> Result<Order, String> {
        read(reply, self.scenario().cast[seat].alias, self.tuning().gate(), repairs)
    }

    fn baseline(baseline: usize, view: &View) -> Order {
        baselines::POLICIES[baseline](view)
    }

    fn adopt(&mut self, decisions: &Decisions<Order>, events: &mut Events) {
        self.directives.progress = BySeat::from_fn(|seat| Progress::of(&self.battle, seat));
        let mut shouts = Shouts::new();
        for (seat, decision) in decisions.iter() {
            self.add_shout(&mut shouts, seat, &decision.order.say);
            let directive = self.directive(decision);
            self.directives.tasks[seat] = decision.order.task();
            self.directives.earlier[seat] = self.directives.latest[seat].replace(directive);
            self.announce_order(seat, decision, events);
        }
        self.directives.shouts = shouts;
    }

    #[inline]
    fn pilot(&mut self, _: &BySeat<Option<Decision<Order>>>) -> Input {
        let masks = match self.phase {
            Phase::Playing => self.pilot.controls(&self.battle, self.tick, &self.directives.tasks),
            // The original's replays let go of the buttons only once the next lobby is full.
            Phase::GameOver => self.buttons.map(|buttons| buttons.held),
            Phase::Lobby => BySeat::default(),
        };
        Input { shouts: self.directives.shouts.take(), ..Input::holding(masks) }
    }
}
