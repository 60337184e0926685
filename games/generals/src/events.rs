//! The twelve kinds of event. Each goes to the chrome and to the events file alike.

use cogcade_engine::events::Flag;
use cogcade_engine::seat::seat_or_none;
use cogcade_engine::{EndRule, Event, Events, Failure, Phase, Seat, Value, object};
use serde_json::json;

use crate::board::{Cell, Kind, Tile};
use crate::results;
use crate::rules::{Generals, World};
use crate::team::alias;

/// A failed attack with fewer than this is not worth telling.
const LEAST_CLASH: u32 = 10;
/// Only so many fallen cities mark the scrubber.
const CITY_BEATS: u32 = 16;

/// Something that has just happened in a turn. A `target` is the cell as it was before.
#[derive(Clone, Copy)]
pub enum Happening {
    Taken { seat: Seat, cell: Cell, target: Tile },
    Repelled { seat: Seat, cell: Cell, sent: u32, target: Tile },
    Captured { seat: Seat, victim: Seat, land: u32, army: u32 },
    Growth,
    Spotted { seat: Seat, cell: Cell },
}

#[inline(always)]
pub fn report(world: &World, happening: Happening, events: &mut Events) {
    if events.wanted() {
        tell(world, happening, events);
    }
}

fn emit(events: &mut Events, event: Event) {
    events.log(|| {
        let mut row = object(json!({ "type": event.kind, "t": event.tick }));
        row.extend(event.fields.clone());
        row.extend(object(json!({ "tick": event.tick, "kind": event.kind })));
        row.into()
    });
    events.show(|| event);
}

#[cold]
fn tell(world: &World, happening: Happening, events: &mut Events) {
    let (turn, held) = (world.turn, &world.board.holdings);
    match happening {
        Happening::Taken { seat, cell, target } => tell_taken(world, seat, cell, target, events),
        Happening::Repelled { sent: ..LEAST_CLASH, .. } => {}
        Happening::Repelled { seat, cell, sent, target } => {
            let fields = json!({
                "cell": cell, "attacker": seat, "defender": seat_or_none(target.owner),
                "attackerArmy": sent, "defenderArmy": target.army, "held": true,
            });
            let defender = target.owner.map_or("A neutral city", alias);
            let caption =
                format!("{defender} holds with {} against {}'s {sent}", target.army, alias(seat));
            let event = Event::new(turn, "stackclash", fields).caption(caption);
            emit(events, between(event, seat, target.owner));
        }
        Happening::Captured { seat, victim, land, army } => {
            let fields = json!({
                "seat": seat, "victim": victim, "cell": world.realms[victim].home,
                "landGained": land, "armyGained": army,
            });
            let caption =
                format!("{} takes {}'s crown, and puts it out", alias(seat), alias(victim));
            let event = mid_turn(turn, "generalcaptured", fields).beat(caption).flag(Flag::Out);
            emit(events, between(event, seat, Some(victim)).public());
            let fields = json!({ "seat": victim, "turn": turn, "by": seat });
            emit(events, Event::new(turn, "eliminated", fields));
        }
        Happening::Growth => {
            let fields = json!({ "turn": turn, "land": held.map(|it| it.land), "army": held.map(|it| it.army) });
            let event = Event::new(turn, "growth", fields).caption("All land grows");
            emit(events, event.notable().public());
        }
        Happening::Spotted { seat, cell } => {
            if let Some(victim) = world.board[cell].owner {
                let fields = json!({ "seat": seat, "victim": victim, "cell": cell });
                let caption = format!("{} spots {}'s crown", alias(seat), alias(victim));
                let event = Event::new(turn, "generalspotted", fields).beat(caption);
                let (finder, found) = (seat.index(), victim.index());
                emit(events, event.flag(Flag::Warning).by(finder).against(found).told_to(finder));
            }
        }
    }
}

fn tell_taken(world: &World, seat: Seat, cell: Cell, target: Tile, events: &mut Events) {
    let (turn, held) = (world.turn, world.board.holdings[seat]);
    if let Some(loser) = target.owner {
        let fields = json!({ "seat": loser, "to": seat, "cell": cell, "count": 1 });
        emit(events, Event::new(turn, "tilelost", fields));
    } else if target.kind == Kind::Plain {
        let fields = json!({ "seat": seat, "cell": cell, "land": held.land });
        emit(events, Event::new(turn, "claim", fields));
    }
    if target.kind == Kind::City {
        let fields = json!({
            "seat": seat, "cell": cell, "from": seat_or_none(target.owner), "cost": target.army,
            "cities": held.cities,
        });
        let caption = match target.owner {
            Some(loser) => format!("{} takes a city from {}", alias(seat), alias(loser)),
            None => format!("{} takes a city", alias(seat)),
        };
        let event = between(mid_turn(turn, "citytaken", fields), seat, target.owner);
        let is_beat = world.cities_taken <= CITY_BEATS;
        emit(events, if is_beat { event.beat(caption) } else { event.caption(caption).notable() });
    }
}

/// A fight, which only its two sides are told of.
fn between(event: Event, attacker: Seat, defender: Option<Seat>) -> Event {
    let (attacker, defender) = (attacker.index(), defender.map(Seat::index));
    defender
        .into_iter()
        .fold(event.by(attacker).against(defender).told_to(attacker), Event::told_to)
}

/// A move is dated by the turn it is made in, and first seen on the next.
fn mid_turn(turn: u32, kind: &'static str, fields: Value) -> Event {
    Event { lag: 1, ..Event::new(turn, kind, fields) }
}

fn phase(turn: u32, phase: Phase) -> Event {
    Event::new(turn, "phase", json!({ "phase": phase }))
}

pub fn fallback(failure: &Failure, events: &mut Events) {
    if events.wanted() {
        emit(events, Event::new(failure.turn, "fallback", json!(failure)));
    }
}

/// Tells what precedes a turn's moves.
pub fn open_turn(game: &Generals, events: &mut Events) {
    let turn = game.world.turn;
    if turn == 0 {
        emit(events, phase(turn, Phase::Playing));
    }
    for (seat, last_order) in
        game.last_orders.iter().filter(|(_, last_order)| last_order.ordered_on == Some(turn))
    {
        let intent = game.world.realms[seat].plan.intent;
        let fields = json!({ "seat": seat, "intent": intent, "note": last_order.note });
        emit(events, Event::new(turn, "plan", fields));
    }
}

pub fn close_game(world: &World, events: &mut Events) {
    if !events.wanted() {
        return;
    }
    let ((reason, ending), winner) = (results::ending(world), results::winner(world));
    let fields = json!({
        "reason": reason, "endRule": ending, "land": world.board.holdings.map(|held| held.land),
        "rank": results::ranks(world), "winner": winner,
    });
    let how = match ending {
        EndRule::Named(_) => "by conquest",
        EndRule::FullTime => "at full time",
        EndRule::WallClock => "as the clock runs out",
        EndRule::SimFault | EndRule::HostError => "after a fault",
    };
    let caption = match winner {
        Some(seat) => format!("{} wins {how}", alias(seat)),
        None => format!("A draw {how}"),
    };
    emit(events, phase(world.turn, Phase::GameOver));
    let event = Event::new(world.turn, "end", fields).beat(caption).flag(Flag::End);
    emit(events, event.by(winner.map(Seat::index)).public());
}
