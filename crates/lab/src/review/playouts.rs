//! Playing a turn out to the end, with the order that was given and with the expert's.

use std::ops::{ControlFlow, Range};

use cogcade_engine::{BySeat, Copying, Entrant, Episode, Seat};
use cogcade_seats::Played;

use super::position::Position;
use crate::error::Error;
use crate::identity::draw;
use crate::parallel::in_order;

/// A turn on which the reviewed seat gave an order, and what playing it out has shown.
pub(super) struct Choice<'a> {
    pub position: &'a Position,
    /// The order as a reply. `None` if the expert would have given the same.
    pub own_order: Option<String>,
    /// The decisions that the expert may have to make, in any seat, in a playout from here.
    pub playout_cost: u64,
    /// The score in each future, with the expert in the seat from this turn on.
    pub scores: Vec<f64>,
    /// In each future, how much lower it is if the expert takes over only after the given order.
    pub drops: Vec<f64>,
}

impl Choice<'_> {
    pub fn cost_of_a_future(&self) -> u64 {
        self.playout_cost * (1 + u64::from(self.own_order.is_some()))
    }
}

pub(super) struct Playouts<'a> {
    pub seat: Seat,
    /// The expert in the reviewed seat, and whoever plays on in the others.
    pub entrants: BySeat<Entrant>,
    pub threads: usize,
    pub on_future: &'a (dyn Fn(u64) + Sync),
}

impl Playouts<'_> {
    fn play(&self, choice: &Choice, future: u64, order: Option<&str>) -> Result<Played, Error> {
        // Each turn has futures of its own, so that one lucky draw does not tilt the whole curve.
        let seed = draw(&(choice.position.tick, future)) as i64;
        let mut episode = choice.position.episode.duplicate(Copying::Redrawn(seed));
        if let Some(order) = order {
            let unreadable = |why| Error::BadInput(format!("a recorded order is unusable: {why}"));
            episode.submit(self.seat, order, 0).map_err(unreadable)?;
        }
        self.seat_everyone(&mut *episode);
        episode.advance();
        let played = Played { episode, transcript: Vec::new() };
        played.check()?;
        Ok(played)
    }

    pub fn seat_everyone(&self, episode: &mut dyn Episode) {
        self.entrants.iter().for_each(|(seat, it)| episode.hand_over(seat, it.clone()));
    }

    /// False if redrawing changes nothing, so that one future is all that there is.
    pub fn has_chance(&self, first: &Choice) -> Result<bool, Error> {
        let ending =
            |future| Ok::<_, Error>(self.play(first, future, None)?.episode.state().hash());
        let one = ending(0)?;
        Ok(ending(1)? != one || ending(2)? != one)
    }

    /// Adds these futures to each choice. Both orders meet the same chance events in a future.
    pub fn add(&self, choices: &mut [&mut Choice], futures: Range<u64>) -> Result<(), Error> {
        let (each, mut outcomes) = (futures.end - futures.start, Vec::new());
        let work = |job: u64| -> Result<(f64, f64), Error> {
            let (choice, future) = (&*choices[(job / each) as usize], futures.start + job % each);
            let score = |order| -> Result<f64, Error> {
                Ok(self.play(choice, future, order)?.episode.state().scores()[self.seat])
            };
            let best = score(None)?;
            let own = choice.own_order.as_deref().map_or(Ok(best), |order| score(Some(order)))?;
            (self.on_future)(choice.cost_of_a_future());
            Ok((best, best - own))
        };
        let flow = in_order(choices.len() as u64 * each, self.threads, work, |_, outcome| {
            outcome.map_or_else(ControlFlow::Break, |it| {
                outcomes.push(it);
                ControlFlow::Continue(())
            })
        });
        flow.break_value().map_or(Ok(()), Err)?;
        for (job, (score, drop)) in outcomes.into_iter().enumerate() {
            let choice = &mut choices[job / each as usize];
            choice.scores.push(score);
            choice.drops.push(drop);
        }
        Ok(())
    }
}
