//! Playing on from a turn of a replay, with other policies in some seats.

use cogcade_engine::{AnyGame, Setup};
use std::collections::HashMap;
use std::sync::Arc;

use cogcade_engine::{
    BySeat, Cause, Entrant, Episode, Options, Playback, PolicyKind, Seat, Source,
};
use cogcade_seats::{AskError, Forecast, Match, Played, Policy, Question, Retry, Runner};

use crate::error::Error;
use crate::experiment::sample_for;

/// Until a seat is given another policy, a baseline plays on and any other repeats its orders.
pub struct Fork<'a> {
    playback: &'a dyn Playback,
    setup: Arc<dyn Setup>,
    entrants: BySeat<Entrant>,
    policies: BySeat<Policy>,
}

impl<'a> Fork<'a> {
    /// It branches at the playhead.
    pub fn new(game: AnyGame, playback: &'a dyn Playback) -> Result<Fork<'a>, Error> {
        let setup = game.setup_of(playback).map_err(Error::BadInput)?;
        let entrants = playback.state().ledger().seats.map(|account| account.entrant.clone());
        let policies = BySeat::from_fn(|seat| match &entrants[seat] {
            entrant if entrant.kind == PolicyKind::Scripted => Policy::Baseline(entrant.baseline),
            _ => recorded_orders(playback, seat),
        });
        Ok(Fork { playback, setup, entrants, policies })
    }

    pub fn setup(&self) -> &dyn Setup {
        &*self.setup
    }

    pub fn give(&mut self, seat: Seat, policy: Policy) -> Result<(), Error> {
        let state = self.playback.state();
        if !state.is_active(seat) {
            return Err(Error::BadInput(format!(
                "seat {seat} is out by then; fork an earlier turn"
            )));
        }
        policy.check_unattended().map_err(Error::BadInput)?;
        (self.entrants[seat], self.policies[seat]) = (policy.entrant(state.info()), policy);
        Ok(())
    }

    pub fn policies(&self) -> &BySeat<Policy> {
        &self.policies
    }

    pub fn play(&self, runner: &Runner) -> Result<Played, Error> {
        Ok(runner.play_on(self.branch()?, self.game(runner))?)
    }

    pub fn forecast(&self, runner: &Runner) -> Result<Forecast, Error> {
        Ok(runner.forecast_on(self.branch()?, self.game(runner)))
    }

    fn branch(&self) -> Result<Box<dyn Episode>, Error> {
        self.playback.fork(&self.entrants, Options::default()).map_err(Error::BadInput)
    }

    fn game(&self, runner: &Runner) -> Match<'_> {
        Match {
            setup: self.setup(),
            seed: self.playback.state().seed(),
            sample: sample_for(self.setup(), &self.policies, runner),
            policies: self.policies.map(|policy| policy),
        }
    }
}

/// A seat that says what it said before, and falls back where it did or where the record ends.
pub fn recorded_orders(playback: &dyn Playback, seat: Seat) -> Policy {
    let own = playback.orders().into_iter().filter(|it| it.seat == seat);
    let orders: HashMap<_, _> = own.map(|it| ((it.wave, it.turn), it.given)).collect();
    let decide =
        move |question: &Question| match orders.get(&(question.turn.wave, question.turn.number)) {
            Some(given) if given.source == Source::Own => Ok(given.order.to_string()),
            given => Err(AskError::failed(
                given.and_then(|it| it.cause).unwrap_or(Cause::Unknown),
                "the forked replay has no order of the seat's own for this turn",
                Retry::NotThisTurn,
            )),
        };
    Policy::Function { label: String::new(), decide: Arc::new(decide) }
}
