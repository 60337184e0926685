//! Playing a replay through once, so that it can be outlined and sought, and nothing can fail later.

use super::outline::Outline;
use crate::compatibility::Game;
use crate::events::Events;
use crate::hosting::without_host_keys;
use crate::replay::{ChatKind, Record, Replay};
use crate::replayer::Replayer;
use crate::turn::Phase;
use crate::verify::{conclude, verify};

/// A seek re-simulates at most this many ticks, unless the replay is very long.
const KEYFRAME_TICKS: u32 = 128;
const MOST_KEYFRAMES: u32 = 1024;

pub(super) struct Index<G: Game> {
    pub outline: Outline,
    /// The state at tick 0, before its hash is compared.
    pub start: Replayer<G>,
    pub keyframes: Vec<Replayer<G>>,
}

impl<G: Game> Index<G> {
    pub fn of(replay: &Replay) -> Result<Self, String> {
        let mut index = Index::starting_at(Replayer::<G>::new(replay, true)?, replay)?;
        if index.outline.verdict.mismatch.is_some()
            && let quirk @ Some(_) = verify::<G>(replay)?.quirk
        {
            index.start.state.game.enable_quirk();
            index = Index::starting_at(index.start, replay)?;
            index.outline.verdict.quirk = quirk;
        }
        Ok(index)
    }

    fn starting_at(start: Replayer<G>, replay: &Replay) -> Result<Self, String> {
        let failures = replay.records.iter().filter_map(|(_, record)| match record {
            Record::Chat(_, _, ChatKind::Failure(failure)) => Some(failure.as_ref().clone()),
            _ => None,
        });
        let mut outline = Outline {
            config: without_host_keys(replay.config.clone()),
            first_tick: u32::MAX,
            forked_at: replay.forked_at,
            failures: failures.collect(),
            ..Outline::default()
        };
        let spacing = KEYFRAME_TICKS.max(replay.last_tick() / MOST_KEYFRAMES);
        let (mut events, mut notable_ticks) = (Events::new(true, false), Vec::new());
        let mut replayer = start.clone();
        replayer.settle(replay, &mut events)?;
        let mut keyframes = vec![replayer.clone()];
        loop {
            let (tick, game) = (replayer.tick(), &replayer.state.game);
            outline.mark(events.take_broadcast(), &mut notable_ticks);
            if replayer.at_end || game.phase() == Phase::Playing {
                outline.first_tick = outline.first_tick.min(tick);
            }
            let lead = game.lead();
            if replayer.at_end || outline.lead.last().is_none_or(|(_, last)| *last != lead) {
                outline.lead.push((tick, lead));
            }
            if replayer.at_end {
                outline.verdict = conclude(&replayer, replay);
                outline.find_lulls(notable_ticks, &G::INFO.lulls);
                return Ok(Index { outline, start, keyframes });
            }
            outline.turns.extend(game.turn().map(|turn| (tick, turn)));
            if tick > 0 && tick.is_multiple_of(spacing) {
                keyframes.push(replayer.clone());
            }
            replayer.run_to(tick + 1, replay, &mut events)?;
        }
    }
}
