//! Turns: what a seat is asked, what it answers, and how the answer reaches the autopilot.

mod read;
mod stance;
pub mod strict;

use std::borrow::Cow;

use cogcade_engine::{
    BySeat, Decision, Decisions, Events, Learning, Object, Orders, Repairs, Seat, Source, Turn,
};
pub use read::{legalise, read};
pub use stance::{Bearing, FULL_AGGRESSION, LONGEST_LEAD, Mode, Order, SAY_RUNES, Stance};

use crate::baselines::{self, Glance};
use crate::geometry::Side;
use crate::pilot::{Forecasts, Pilot};
use crate::rules::{Cabinet, Input};
use crate::view::View;

/// A cabinet's standing order.
#[derive(Clone, Debug)]
pub struct Given {
    pub order: Order,
    pub source: Source,
    pub turn: u32,
    pub tick: u32,
}

impl Cabinet {
    pub(crate) fn stance(&self, side: Side) -> Option<&Stance> {
        self.orders[side].as_ref().map(|given| &given.order.stance)
    }

    #[inline]
    pub(crate) fn forecasts(&self) -> Cow<'_, Forecasts> {
        match &self.pilot {
            Some(pilot) if self.ending.is_none() => Cow::Borrowed(pilot.forecasts()),
            _ => Cow::Owned(Forecasts::new(&self.board)),
        }
    }
}

impl Orders for Cabinet {
    type View = View;
    type Order = Order;

    const LEARNING: Option<Learning<Cabinet>> = Some(crate::features::LEARNING);

    #[inline]
    fn turn(&self) -> Option<Turn> {
        let is_due = self.turn_tick == Some(self.board.tick) && self.ending.is_none();
        is_due.then(|| Turn { wave: None, number: self.turn_number() })
    }

    fn is_active(&self, seat: Seat) -> bool {
        !self.board.is_out(self.seating[seat])
    }

    fn view(&self, seat: Seat) -> View {
        View::new(self, self.seating[seat])
    }

    fn check_view(view: &View) -> Result<(), String> {
        view.check()
    }

    fn briefing(&self, _seat: Seat) -> String {
        crate::briefing::write(&self.config)
    }

    fn read_order(
        &self,
        seat: Seat,
        reply: &Object,
        repairs: &mut Repairs,
    ) -> Result<Order, String> {
        let side = self.seating[seat];
        let order = read(reply, self.stance(side).unwrap_or(&Stance::DEFAULT), repairs)?;
        Ok(legalise(order, &self.board, side, |repair| repairs.add(repair)))
    }

    fn baseline(baseline: usize, view: &View) -> Order {
        baselines::order(baseline, view)
    }

    #[inline]
    fn baseline_shortcut(&self, baseline: usize, seat: Seat) -> Option<Order> {
        let (side, turn) = (self.seating[seat], self.turn_number());
        baselines::at_a_glance(baseline, &Glance::new(&self.board, &self.forecasts(), side, turn))
    }

    fn adopt(&mut self, decisions: &Decisions<Order>, events: &mut Events) {
        let (turn, tick) = (self.turn_number(), self.board.tick);
        let pilot = self.pilot.get_or_insert_with(|| Pilot::new(&self.board));
        for (seat, decision) in decisions.iter() {
            let (side, order) = (self.seating[seat], decision.order.clone());
            pilot.set_stance(side, order.stance);
            self.orders[side] = Some(Given { order, source: decision.source, turn, tick });
        }
        if events.wanted() {
            self.report_turn(decisions, events);
        }
    }

    #[inline]
    fn pilot(&mut self, _: &BySeat<Option<Decision<Order>>>) -> Input {
        match &mut self.pilot {
            Some(pilot) if self.ending.is_none() => {
                let commands = pilot.commands(&self.board);
                Input(self.seating.map(|&side| commands[side]))
            }
            _ => Input::default(),
        }
    }
}
