//! The strongest baseline: a plan for the whole squad, checked by rehearsal.
//!
//! On each turn it rebuilds the battle from its view and plays the squad's orders forward against
//! made-up spawns. If that goes badly, it tries other orders. It uses only what all four views have
//! in common, so champions in one squad arrive at the same plan.

mod posts;
mod rebuild;
mod rehearsal;
mod siege;

use cogcade_engine::{BySeat, Seat};

use crate::order::{Intent, Order, Task};
use crate::view::View;

/// Champions know each other by these notes. The second also carries, from turn to turn, the memory
/// that some zombie had more hit points than usual.
const NOTE: &str = "hold the line";
const TOUGH_NOTE: &str = "hold the line; they are tough";

/// Whom a champion can count on.
struct Squad {
    /// What each hero that is no champion is taken to go on doing.
    strangers: BySeat<Option<Task>>,
}

impl Squad {
    fn champions(&self) -> impl Iterator<Item = Seat> + Clone {
        Seat::ALL.into_iter().filter(|&seat| self.strangers[seat].is_none())
    }
}

pub fn order(view: &View) -> Order {
    let (own, tasks, is_tough) = plan(view);
    let Task { intent, target, face } = tasks[own];
    Order { face, ..Order::new(intent, target).noting(if is_tough { TOUGH_NOTE } else { NOTE }) }
}

/// The seat's own place in the plan, the plan, and whether the zombies are tough.
fn plan(view: &View) -> (Seat, BySeat<Task>, bool) {
    let notes = view.squad.iter().map(|ally| &ally.last_note).chain([&view.your_last_directive]);
    let was_tough = notes.flatten().any(|note| note == TOUGH_NOTE);
    let battle = rebuild::battle(view, was_tough);
    let (cast, tuning) = (battle.scenario.cast, &battle.scenario.tuning);
    let seat_of = |alias| Seat::ALL.into_iter().find(|&seat| cast[seat].alias == alias);
    let seat_of = |alias| seat_of(alias).expect("the cast is made of the view's aliases");

    let mut squad = Squad { strangers: BySeat::default() };
    for ally in &view.squad {
        if !matches!(ally.last_note.as_deref(), Some(NOTE | TOUGH_NOTE)) {
            let carry_on = |intent: Intent| Task { intent, target: ally.pos, face: None };
            squad.strangers[seat_of(ally.id)] = ally.last_intent.map(carry_on);
        }
    }

    let (is_tough, now) = (posts::is_tough(tuning), rebuild::moment(view, tuning));
    let tasks = if tuning.has_packs() {
        siege::plan(&battle, now, &squad)
    } else {
        posts::plan(&battle, now, &squad)
    };
    (seat_of(view.you.id), tasks, is_tough)
}
