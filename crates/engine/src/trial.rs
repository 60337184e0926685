//! Trying a constant order out before it is played.

use crate::any_game::Setup;
use crate::constant::ConstantOrder;
use crate::episode::Options;
use crate::json::{Object, to_json};
use crate::ledger::{Entrant, PolicyKind};
use crate::seat::{BySeat, Seat};
use crate::text;

const TRIAL_SEED: i64 = 1;
const TRIAL_TURNS: usize = 16;

impl ConstantOrder {
    /// An error unless the game takes each order as it is written. A slip that a model's reply would
    /// be forgiven would here spoil every turn of every episode.
    pub fn check(&self, setup: &dyn Setup) -> Result<(), String> {
        match self.shared() {
            Some(order) => try_out(order, setup),
            None => Seat::ALL.into_iter().try_for_each(|seat| try_out(self.of(seat), setup)),
        }
    }
}

/// One seat and turn will do, since an order may name a rival, or a thing that comes into play later.
fn try_out(order: &Object, setup: &dyn Setup) -> Result<(), String> {
    let (reply, mut complaint) = (to_json(order), None);
    let entrants = BySeat::from_fn(|_| Entrant::deciding(PolicyKind::External, ""));
    let mut episode = setup.start(TRIAL_SEED, &entrants, Options::default());
    for _ in 0..TRIAL_TURNS {
        episode.advance();
        for seat in Seat::ALL {
            if !episode.owes(seat) {
                continue;
            }
            let why = match episode.submit(seat, &reply, 0) {
                Ok(accepted) if accepted.repairs.is_empty() => return Ok(()),
                Ok(accepted) => accepted.repairs.join("; "),
                Err(why) => why,
            };
            complaint.get_or_insert(why);
            episode.fall_back(seat);
        }
    }
    let shown = text::cut(&reply, 200);
    complaint.map_or(Ok(()), |why| Err(format!("{shown} cannot be played as written: {why}")))
}
