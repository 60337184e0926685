//! What only replays can tell: what each policy ordered as its games went on, which shows whether a
//! model obeyed its prompt, and when it was knocked out.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use cogcade_engine::{BySeat, Playback, Seat, Source, StandingOrder, Value};

use crate::archive::Archive;
use crate::parallel::{available_threads, in_order};
use crate::row::Row;
use crate::summary::{Fate, OrderMix, Performance, TurnMix};
use crate::tally::Mean;

pub(crate) const FALLBACK: &str = "fallback";

type Turn = (Option<u32>, u32);

/// What the replays of one policy's episodes show.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    episodes: u64,
    kinds: BTreeMap<Turn, BTreeMap<String, u64>>,
    /// The ticks at which it was knocked out, by the rule that ended the episode.
    out_ticks: BTreeMap<String, Mean>,
}

impl Findings {
    pub fn add_to(self, Performance { endings, orders, .. }: &mut Performance) {
        for ending in endings.iter_mut().filter(|it| it.fate == Fate::KnockedOut) {
            ending.mean_out_tick = self.out_ticks.get(&ending.rule).and_then(|it| it.get());
        }
        let turns =
            self.kinds.into_iter().map(|((wave, turn), kinds)| TurnMix { wave, turn, kinds });
        let mix = OrderMix { episodes: self.episodes, turns: turns.collect() };
        *orders = (!mix.turns.is_empty()).then_some(mix);
    }
}

/// What one seat did in an episode.
struct Conduct {
    kinds: Vec<(Turn, String)>,
    out_tick: Option<u32>,
}

/// The findings for each measured policy. An episode that cannot be opened is left out.
pub(crate) fn study(archive: &Archive, rows: &[Row]) -> Vec<Findings> {
    let identity = &archive.manifest.identity;
    let key = kind_key(&archive.setup.game().order_schema());
    let mut findings = vec![Findings::default(); identity.measured()];
    let read = |index: u64| {
        let mut playback = archive.episode_of(&rows[index as usize]).ok()?.playback;
        Some(conduct(&mut *playback, key.as_deref()))
    };
    let _ = in_order(rows.len() as u64, available_threads(), read, |index, seats| {
        let (row, mut counted) = (&rows[index as usize], BTreeSet::new());
        let holders = identity.lineup(row.seed, row.episode).seats;
        for (seat, conduct) in seats.iter().flat_map(BySeat::iter) {
            let Some(found) = findings.get_mut(holders[seat]) else { continue };
            // In a league, each seat that a policy held counts as an episode.
            found.episodes += u64::from(counted.insert(holders[seat]) || row.policy.is_none());
            for (turn, kind) in &conduct.kinds {
                *found.kinds.entry(*turn).or_default().entry(kind.clone()).or_default() += 1;
            }
            if let Some(tick) = conduct.out_tick {
                found.out_ticks.entry(row.ending.to_string()).or_default().add(tick.into());
            }
        }
        ControlFlow::<()>::Continue(())
    });
    findings
}

fn conduct(playback: &mut dyn Playback, key: Option<&str>) -> BySeat<Conduct> {
    let orders = playback.orders();
    BySeat::from_fn(|seat| {
        let out_tick = out_tick(playback, seat);
        // A replay may go on recording orders for a seat that is out.
        let own =
            orders.iter().filter(|it| it.seat == seat && out_tick.is_none_or(|out| it.tick < out));
        Conduct {
            kinds: own.map(|it| ((it.wave, it.turn), kind(&it.given, key))).collect(),
            out_tick,
        }
    })
}

/// A seat that is out stays out, so the tick can be found by halving.
fn out_tick(playback: &mut dyn Playback, seat: Seat) -> Option<u32> {
    let ticks: Vec<_> = (0..=playback.outline().verdict.ticks).collect();
    let mut is_in = |&tick: &u32| {
        playback.seek(tick);
        playback.state().is_active(seat)
    };
    (!is_in(&u32::MAX)).then(|| ticks.partition_point(is_in) as u32)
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
