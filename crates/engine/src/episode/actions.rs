//! A live episode as numbers.

use super::live::Live;
use super::{Actions, Episode};
use crate::compatibility::Game;
use crate::events::Events;
use crate::game::{Learning, RawControl};
use crate::ledger::{Decision, Decisions, Source};
use crate::seat::Seat;
use crate::spaces::Layout;

fn learning<G: Game>(layout: Layout) -> &'static Learning<G> {
    Learning::of(layout).expect("the game has spaces")
}

impl<G: Game> Live<G> {
    /// `None` for a seat that gives orders.
    fn raw_control(&self, seat: Seat) -> Option<&'static RawControl<G>> {
        self.raw_actions[seat].as_ref().and(learning(Layout::LATEST).raw.as_ref())
    }
}

impl<G: Game> Actions for Live<G> {
    fn submit_action(&mut self, seat: Seat, layout: Layout, action: &[u32]) {
        if self.owes(seat) {
            let Learning { action_order, legalise, .. } = learning::<G>(layout);
            let order = legalise(&self.state.game, seat, action_order(action));
            self.decide(seat, order, Source::Own, 0);
        }
    }

    fn set_control(&mut self, seat: Seat, action: &[u32]) {
        if let Some(latest) = &mut self.raw_actions[seat] {
            latest.clear();
            latest.extend(action.iter().copied());
        }
    }

    fn baseline_action(&self, baseline: usize, seat: Seat, layout: Layout) -> Vec<u32> {
        let order = self.baseline(baseline, seat);
        let Some(raw) = self.raw_control(seat) else {
            return (learning(layout).order_action)(&self.state.game, seat, &order);
        };
        let (mut game, mut decisions) = (self.state.game.clone(), Decisions::default());
        decisions.orders[seat] = Some(Decision { order, source: Source::Scripted, latency_ms: 0 });
        game.adopt(&decisions, &mut Events::default());
        let mut orders = self.state.orders.clone();
        orders[seat] = decisions.orders[seat].take();
        let input = game.pilot(&orders);
        (raw.input_action)(game, &input, seat)
    }

    fn action_mask(&self, seat: Seat, layout: Layout, out: &mut [bool]) {
        let mask = self.raw_control(seat).map_or(learning(layout).mask, |raw| raw.mask);
        out.fill(true);
        mask(&self.state.game, seat, out);
    }
}
