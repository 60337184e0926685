//! What each policy ordered as its games went on, which shows whether a model obeyed its prompt.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use cogcade_engine::{Source, StandingOrder, Value};

use crate::archive::Archive;
use crate::parallel::{available_threads, in_order};
use crate::row::Row;
use crate::summary::{OrderMix, TurnMix};

pub(crate) const FALLBACK: &str = "fallback";

/// The orders of one episode: the policy, the wave and the turn, and the kind.
type Orders = Vec<(usize, (Option<u32>, u32), String)>;

/// A mix for each measured policy. An episode that cannot be opened is left out.
pub(crate) fn study(archive: &Archive, rows: &[Row]) -> Vec<OrderMix> {
    let measured = archive.manifest.identity.measured();
    let key = kind_key(&archive.setup.game().order_schema());
    let (mut episodes, mut turns) = (vec![0; measured], vec![BTreeMap::new(); measured]);
    let read = |index: u64| orders_of(archive, &rows[index as usize], key.as_deref());
    let _ = in_order(rows.len() as u64, available_threads(), read, |_, orders: Orders| {
        for policy in orders.iter().map(|it| it.0).collect::<BTreeSet<_>>() {
            episodes[policy] += 1;
        }
        for (policy, turn, kind) in orders {
            let kinds: &mut BTreeMap<_, _> = turns[policy].entry(turn).or_default();
            *kinds.entry(kind).or_default() += 1;
        }
        ControlFlow::<()>::Continue(())
    });
    let mixes = episodes.into_iter().zip(turns).map(|(episodes, turns)| {
        let turns = turns.into_iter().map(|((wave, turn), kinds)| TurnMix { wave, turn, kinds });
        OrderMix { episodes, turns: turns.collect() }
    });
    mixes.collect()
}

fn orders_of(archive: &Archive, row: &Row, key: Option<&str>) -> Orders {
    let Ok(mut playback) = archive.episode_of(row).map(|it| it.playback) else { return Vec::new() };
    let identity = &archive.manifest.identity;
    let holders = identity.lineup(row.seed, row.episode).seats;
    let mut orders = playback.orders();
    orders.retain(|order| {
        // A replay may go on recording orders for a seat that is out.
        let is_in = !row.seats[order.seat].out || {
            playback.seek(order.tick);
            playback.state().is_active(order.seat)
        };
        holders[order.seat] < identity.measured() && is_in
    });
    orders.iter().map(|it| (holders[it.seat], (it.wave, it.turn), kind(&it.given, key))).collect()
}

fn kind(given: &StandingOrder, key: Option<&str>) -> String {
    if given.source == Source::Fallback {
        return FALLBACK.into();
    }
    let chosen =
        key.and_then(|key| find(&given.order, &|name, it| it.as_str().filter(|_| name == key)));
    chosen.unwrap_or(&given.summary).into()
}

/// The first key of an order that chooses among named things: its stance or its intent.
fn kind_key(schema: &Value) -> Option<String> {
    find(schema, &|name, property| property.get("enum").map(|_| name)).map(str::to_owned)
}

/// The first answer of `test` to a key and its value, at any depth.
fn find<'a>(
    json: &'a Value,
    test: &impl Fn(&'a str, &'a Value) -> Option<&'a str>,
) -> Option<&'a str> {
    match json {
        Value::Object(object) => {
            object.iter().find_map(|(key, value)| test(key, value).or_else(|| find(value, test)))
        }
        Value::Array(items) => items.iter().find_map(|item| find(item, test)),
        _ => None,
    }
}
