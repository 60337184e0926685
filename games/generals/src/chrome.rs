//! The game's own keys in a spectator's chrome.

use cogcade_engine::seat::seat_or_none;
use cogcade_engine::{BySeat, Ledger, Object, Seat, Value, object};
use serde_json::json;

use crate::board::Board;
use crate::results;
use crate::rules::Generals;
use crate::team::{alias, team};

pub fn of(game: &Generals, ledger: &Ledger, shown: Option<&Generals>) -> Object {
    let world = &game.world;
    let (board, held) = (&world.board, &world.board.holdings);
    let alive = world.realms.map(|realm| realm.is_alive());
    let (out, out_by) = results::falls(world);
    let teams = ledger.seats.iter().map(|(seat, account)| {
        let entry = json!({
            "land": held[seat].land, "army": held[seat].army, "cities": held[seat].cities,
            "alive": alive[seat], "out": out[seat], "fallbacks": account.fallback_turns,
            "lives": u8::from(alive[seat]), "policies": [account.name],
        });
        (team(seat).key.to_owned(), entry)
    });
    let roster = BySeat::from_fn(|seat| {
        let (account, key) = (&ledger.seats[seat], team(seat).key);
        json!({
            "s": seat, "seat": seat, "team": key, "name": account.name, "pol": account.name,
            "alias": alias(seat), "col": key, "alive": alive[seat], "lives": u8::from(alive[seat]),
            "kind": account.entrant.kind,
        })
    });
    let crowns =
        world.realms.map(|realm| if realm.is_alive() { realm.home.index() as i32 } else { -1 });
    let mut chrome = object(json!({
        "teams": teams.collect::<Object>(),
        "roster": roster,
        "turn": world.turn,
        "turns": world.terms.max_turns,
        "growthIn": world.growth_in(),
        "growthEvery": world.terms.growth_period,
        "pov": -1,
        "w": board.grid.width,
        "h": board.grid.height,
        "cells": changed_cells(board, shown.map(|shown| &shown.world.board)),
        "gen": crowns,
        "alive": alive,
        "stand": {
            "land": held.map(|it| it.land), "army": held.map(|it| it.army),
            "cities": held.map(|it| it.cities),
        },
        "out": out,
        "outBy": out_by,
        "plan": Seat::ALL.into_iter().filter_map(|seat| plan(game, seat)).collect::<Value>(),
    }));
    if world.ending.is_some() {
        chrome.insert("over".into(), over(game));
    }
    chrome
}

fn changed_cells(board: &Board, shown: Option<&Board>) -> Value {
    let changed =
        board.grid.cells().filter(|&cell| shown.is_none_or(|shown| shown[cell] != board[cell]));
    let entries = changed.map(|cell| {
        let tile = board[cell];
        json!({ "i": cell, "k": tile.kind, "o": seat_or_none(tile.owner), "a": tile.army })
    });
    entries.collect()
}

fn plan(game: &Generals, seat: Seat) -> Option<Value> {
    let (realm, last_order) = (&game.world.realms[seat], &game.last_orders[seat]);
    let turn = last_order.ordered_on.filter(|_| realm.is_alive())?;
    Some(json!({
        "seat": seat, "turn": turn, "intent": realm.plan.intent, "source": last_order.source,
        "note": last_order.note,
    }))
}

fn over(Generals { world, config, .. }: &Generals) -> Value {
    let ((reason, ending), winner) = (results::ending(world), results::winner(world));
    json!({
        "winner": winner.map_or("", |seat| team(seat).key), "draw": winner.is_none(),
        "t": config.start_wait_ticks + world.turn, "reason": reason, "endRule": ending,
        "rank": results::ranks(world), "land": world.board.holdings.map(|held| held.land),
    })
}
