//! Turns: what a seat is asked, what it answers, and how the answer reaches the autopilot.

mod read;
mod stance;
mod strict;

use std::borrow::Cow;

use cogcade_engine::{
    BySeat, Controls, Decisions, Events, Object, Orders, Repairs, Rules, Seat, Source, Turn,
};
pub use read::{legalise, read};
use serde::Serialize;
pub use stance::{Bearing, FULL_AGGRESSION, LONGEST_LEAD, Mode, Order, SAY_RUNES, Stance};

use crate::baselines::{self, Outlook};
use crate::geometry::Side;
use crate::pilot::{Forecasts, Pilot};
use crate::rules::Cabinet;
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
    type Order = Order;

    const OTHER_KEYS: &[&str] = &["intent"];

    #[inline]
    fn turn(&self) -> Option<Turn> {
        let is_due = self.turn_tick == Some(self.board.tick) && self.ending.is_none();
        is_due.then(|| Turn { wave: None, number: self.turn_number() })
    }

    fn most_turns(&self) -> u32 {
        self.config.turns()
    }

    fn is_active(&self, seat: Seat) -> bool {
        !self.board.is_out(self.seating[seat])
    }

    fn view(&self, seat: Seat) -> impl Serialize {
        View::new(self, self.seating[seat])
    }

    fn outside_view(&self, seat: Seat) -> impl Serialize {
        View::for_outsider(self, self.seating[seat])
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

    fn strict_refusal(&self, seat: Seat, reply: &Object, _: &Repairs) -> Option<String> {
        strict::refusal(reply, &self.board, self.seating[seat])
    }

    fn baseline(&self, baseline: usize, seat: Seat) -> Order {
        let outlook = Outlook {
            board: &self.board,
            forecasts: &self.forecasts(),
            turn: self.turn_number(),
            turn_ticks: self.config.turn_ticks,
            ticks_left: self.ticks_left(),
        };
        baselines::order(baseline, &outlook, self.seating[seat])
    }

    fn idle_order(&self, _seat: Seat) -> Option<Order> {
        Some(baselines::OUT_STANCE.into())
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
    fn pilot(&mut self) -> Controls {
        match &mut self.pilot {
            Some(pilot) if self.ending.is_none() => {
                let commands = pilot.commands(&self.board);
                self.seating.map(|&side| commands[side])
            }
            _ => BySeat([Self::INFO.neutral_control; 4]),
        }
    }
}
