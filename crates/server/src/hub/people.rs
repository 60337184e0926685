//! Seats that people hold: their order forms, and direct control in a local game.

use std::time::Duration;

use cogcade_engine::person::{self, Person};
use cogcade_engine::{BySeat, Episode, Seat, State};
use cogcade_seats::Exchange;

use super::Hub;

impl Hub {
    /// Lets whoever takes an open seat steer it directly, which a league does not allow.
    pub(crate) fn allow_steering(&self, state: &dyn State) {
        for seat in self.open_seats() {
            self.seats().slots[seat].person = Some(Person::new(state, seat));
        }
        self.viewers().names_awaited = true;
    }

    /// Waits until everybody who steers is ready, and sets their input for the next tick. Returns
    /// how long that tick should last.
    pub(crate) async fn steer(&self, episode: &mut dyn Episode) -> Duration {
        let state = episode.state();
        let nobody_holds_play = || {
            let holds = |it: &Person| it.holds_play(state);
            let holding = self.seats().slots.map(|slot| slot.person.as_ref().is_some_and(holds));
            let is_held = holding.0.contains(&true);
            if is_held {
                self.viewers().show(state);
            }
            self.viewers().await_seats(holding);
            (!is_held).then_some(())
        };
        self.wait_for(nobody_holds_play).await;
        let mut seats = self.seats();
        for (_, slot) in seats.slots.iter_mut() {
            slot.person.iter_mut().for_each(|person| person.steer(episode));
            slot.send_news();
        }
        let people: Vec<_> = seats.slots.values().flat_map(|slot| &slot.person).collect();
        person::tick_time(episode.state(), &people)
    }

    /// Shows the moment at which the episode waits, and gives each person their form.
    pub(crate) fn open_turn(&self, episode: &dyn Episode) {
        let owing = BySeat::from_fn(|seat| episode.owes(seat));
        self.viewers().show(episode.state());
        self.viewers().await_seats(owing);
        for (seat, slot) in self.seats().slots.iter_mut() {
            if owing[seat] && slot.registration.as_ref().is_some_and(|it| it.wants_broadcast) {
                let form = person::form_message(episode, seat);
                slot.form = Some(form.clone());
                slot.send_text(form);
            }
        }
    }

    /// The seat has its order for the turn, so that a page which comes back is not asked again.
    pub(crate) fn settle(&self, seat: Seat, exchanges: &[Exchange]) {
        self.viewers().stop_awaiting(seat);
        let slot = &mut self.seats().slots[seat];
        slot.decision = None;
        let taken = exchanges.last().filter(|it| it.order.is_some());
        if let (Some(_), Some(exchange)) = (slot.form.take(), taken) {
            slot.send_text(person::taken_message(&exchange.repairs));
        }
    }
}
