//! A live episode: the one state machine behind hosting, local play, evaluation and training.

mod actions;
mod live;

use serde_json::Value;

pub(crate) use self::live::{Live, Recording};
use crate::events::Event;
use crate::ledger::{Cause, Entrant};
use crate::seat::{BySeat, Seat};
use crate::spaces::Layout;
use crate::state::State;

/// What an episode makes besides its results. Each costs time, so none is made unasked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub replay: bool,
    /// The replay goes to rivals too, so it holds no marks.
    pub published: bool,
    /// The events file.
    pub analysis: bool,
    /// The chrome's events.
    pub broadcast: bool,
    /// Seats that give no orders, because [`Actions::set_control`] steers them tick by tick.
    pub raw: BySeat<bool>,
}

/// What the copy of an episode keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Copying {
    /// Everything: the replay and the events so far, and it goes on adding to them.
    WithRecording,
    /// Only the state, which is far cheaper.
    WithoutRecording,
    /// Only the state, with the chance events that are still to come drawn from this seed. No
    /// replay could hold such an episode, since its own seed no longer explains it.
    Redrawn(i64),
}

/// A reply that was taken as an order.
#[derive(Clone, Debug)]
pub struct Accepted {
    pub order: Value,
    /// A line for each thing that needed interpreting.
    pub repairs: Vec<String>,
    /// Why a league that repairs nothing would refuse the reply, if it would.
    pub strict_refusal: Option<String>,
}

/// Drive one by calling [`Episode::advance`], answering for each seat that [`Episode::owes`] an
/// order, and repeating until it is finished. Baselines and constant orders owe nothing. A panic in
/// the game's rules finishes the episode as a fault.
pub trait Episode: Actions + Send + Sync {
    fn state(&self) -> &dyn State;

    /// An episode that goes on from here by itself, with the orders given so far on an open turn.
    fn duplicate(&self, copying: Copying) -> Box<dyn Episode>;

    /// What a baseline would order in a seat now.
    fn baseline_order(&self, baseline: usize, seat: Seat) -> Value;

    /// Gives a seat to another policy, from its next order on. A replay does not tell of it, so it
    /// is for copies that keep none.
    fn hand_over(&mut self, seat: Seat, entrant: Entrant);

    /// True if a turn is open and this seat has yet to answer it.
    fn owes(&self, seat: Seat) -> bool;

    /// Reads raw text as the seat's order. After an error the seat still owes one.
    fn submit(&mut self, seat: Seat, reply: &str, latency_ms: u32) -> Result<Accepted, String>;

    /// The same by the rules of a league that repairs nothing and carries nothing over.
    fn submit_strictly(
        &mut self,
        seat: Seat,
        reply: &str,
        latency_ms: u32,
    ) -> Result<Accepted, String>;

    /// Records a failed attempt. The seat still owes an order.
    fn note_failure(&mut self, seat: Seat, attempt: u8, cause: Cause, detail: &str);

    /// Gives the seat the default baseline's order for this turn, for the last cause noted.
    fn fall_back(&mut self, seat: Seat);

    /// Records that models are switched off from the open turn on.
    fn note_budget_guard(&mut self, remaining_s: i64);

    /// Makes a seat raw from the next tick on, or hands it back to its pilot.
    fn set_raw(&mut self, seat: Seat, is_raw: bool);

    /// Plays one tick. A seat that still owes an order falls back.
    fn step(&mut self);

    /// Steps until a seat owes an order or the episode is finished.
    fn advance(&mut self);

    /// Finishes the episode because its time has run out. An open turn is dropped.
    fn stop_for_deadline(&mut self);

    /// Finishes the episode as a fault of the host, from its last sound tick.
    fn stop_for_fault(&mut self, detail: &str);

    /// The chrome's events since the last call.
    fn take_events(&mut self) -> Vec<Event>;

    /// The replay so far, if one was asked for.
    fn replay(&self) -> Option<&[u8]>;
    fn events_file(&self) -> String;
    fn metrics(&self) -> Value;
}

/// The part of an [`Episode`] that is only for a game that has spaces. An action is a choice for
/// each head, already checked against them. For a raw seat, those are the raw heads.
pub trait Actions {
    /// Gives an order, if the seat owes one.
    fn submit_action(&mut self, seat: Seat, layout: Layout, action: &[u32]);

    /// Sets a raw seat's input until further notice.
    fn set_control(&mut self, seat: Seat, action: &[u32]);

    /// The action nearest to what a baseline would order now. For a raw seat, it is what the pilot
    /// would do on this tick if it had just been given that order.
    fn baseline_action(&self, baseline: usize, seat: Seat, layout: Layout) -> Vec<u32>;

    /// Writes whether the seat can play each choice of each head now.
    fn action_mask(&self, seat: Seat, layout: Layout, out: &mut [bool]);
}
