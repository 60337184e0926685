//! The seats' rows and the result, in the words that a page shows.

use serde_json::{Value, json};

use super::chrome::Transport;
use crate::ending::EndRule;
use crate::info::Info;
use crate::json::{to_json, to_value};
use crate::ledger::{Account, Cause};
use crate::seat::Seat;
use crate::spectator::Audience;
use crate::state::State;

/// In order of place. `ordered` is the state that holds the orders to show.
pub(super) fn rows(
    state: &dyn State,
    ordered: &dyn State,
    audience: Audience,
    transport: Transport,
) -> Value {
    let mut seats = Seat::ALL;
    seats.sort_by_cached_key(|&seat| state.standing(seat).place);
    let row = |seat: Seat| {
        let mut row = public_row(state, seat);
        let is_known = audience == Audience::Spectator || audience == Audience::Seat(seat);
        if transport.awaited[seat] && (is_known || transport.names_awaited) {
            row["awaited"] = true.into();
        }
        if is_known {
            row["seat"] = to_value(&seat);
            row["order"] = order(ordered, seat);
            let marks = ordered.marks(seat);
            if !marks.is_empty() {
                row["marks"] = to_value(&marks);
            }
        }
        if audience == Audience::Spectator {
            let account = &ordered.ledger().seats[seat];
            row["name"] = account.name.as_str().into();
            row["policy"] = account.entrant.label.as_ref().into();
            row["player"] = player(state.info(), account).into();
            row["kind"] = to_value(&account.entrant.kind);
            row["fallbacks"] = account.fallback_turns.into();
        }
        row
    };
    seats.into_iter().map(row).collect()
}

fn public_row(state: &dyn State, seat: Seat) -> Value {
    let standing = state.standing(seat);
    let mut row = to_value(&standing);
    row["score"] = state.scores()[seat].into();
    if !standing.alive {
        row["fate"] = state.fate(seat).unwrap_or_else(|| "Out".into()).into();
    }
    if state.is_finished() {
        row["win"] = state.wins()[seat].into();
        row["placement"] = state.placements()[seat].into();
    }
    row
}

/// Null for a seat that is steered directly, whose earlier order no longer moves it.
fn order(state: &dyn State, seat: Seat) -> Value {
    let is_followed = state.gave_order(seat) || !state.is_active(seat);
    let Some(order) = state.standing_order(seat).filter(|_| is_followed) else {
        return Value::Null;
    };
    let mut shown = to_value(&order);
    if let Some(cause) = order.cause {
        shown["excuse"] = excuse(cause).into();
    }
    shown
}

/// Who plays the seat. A variant's stock names, such as P3, would only be a second alias.
fn player(info: &Info, Account { name, entrant, .. }: &Account) -> String {
    let stock_entry = format!(r#""name":{}"#, to_json(name));
    let is_stock = info.variants[0].config.contains(&stock_entry);
    match &*entrant.label {
        "" => name.clone(),
        label if is_stock || name.is_empty() || name == label => label.into(),
        label => format!("{name} · {label}"),
    }
}

fn excuse(cause: Cause) -> &'static str {
    match cause {
        Cause::Timeout => "it did not answer in time",
        Cause::TransportError => "its model could not be reached",
        Cause::Throttled | Cause::RateGuard => "its model was being called too often",
        Cause::ParseError => "its reply held no usable order",
        Cause::NoCredentials => "there was no key for its model",
        Cause::BudgetGuard => "too little time was left to ask it",
        Cause::ProviderError => "its model's provider reported an error",
        Cause::Refusal => "its model declined to answer",
        Cause::SpendLimit => "its spending limit was reached",
        Cause::Disconnected => "it was not connected",
        Cause::Unknown => "it gave no order",
    }
}

/// The end card's two lines.
pub(super) fn result(state: &dyn State, rule: EndRule) -> Value {
    let wins = state.wins();
    let winners = Seat::ALL.into_iter().filter(|&seat| wins[seat]);
    let aliases: Vec<_> = winners.map(|seat| state.standing(seat).alias).collect();
    let headline = match &aliases[..] {
        _ if rule.is_fault() => "The game broke off".into(),
        _ if !rule.is_complete() => "The game was stopped".into(),
        [] if state.info().cooperative => "The team is beaten".into(),
        _ if state.info().cooperative => "The team wins".into(),
        [] => "Nobody wins".into(),
        [only] => format!("{only} wins"),
        [_, _, _, _] => "A draw".into(),
        [others @ .., last] => format!("{} and {last} share the win", others.join(", ")),
    };
    let why = match rule {
        EndRule::WallClock => {
            "Its host ended it early, and the seats are ranked as they stood.".into()
        }
        EndRule::SimFault => "It reached a state that its rules cannot play on from.".into(),
        EndRule::HostError => "The program that hosted it failed.".into(),
        EndRule::FullTime => state.outcome().unwrap_or_else(|| "Time is up.".into()),
        EndRule::Named(name) => {
            state.outcome().unwrap_or_else(|| format!("The end: {}.", name.replace('_', " ")))
        }
    };
    json!({ "headline": headline, "why": why })
}
