//! Playing a replay through once, so that it can be outlined and sought, and nothing can fail later.

use super::Outline;
use super::reel::Reel;
use super::verify::{conclude, verify};
use crate::events::Events;
use crate::game::{Game, Phase};
use crate::hosting::without_host_keys;
use crate::replay::{Gist, Record, Replay};

/// A seek re-simulates at most this many ticks, unless the replay is very long.
const KEYFRAME_TICKS: u32 = 128;
const MOST_KEYFRAMES: u32 = 1024;

pub(super) struct Survey<G: Game> {
    pub outline: Outline,
    /// The state at tick 0, before its hash is compared.
    pub start: Reel<G>,
    pub keyframes: Vec<Reel<G>>,
}

impl<G: Game> Survey<G> {
    pub fn of(replay: &Replay) -> Result<Self, String> {
        let mut survey = Survey::starting_at(Reel::<G>::new(replay, true)?, replay)?;
        if survey.outline.verdict.mismatch.is_some()
            && let quirk @ Some(_) = verify::<G>(replay)?.quirk
        {
            survey.start.table.game.enable_quirk();
            survey = Survey::starting_at(survey.start, replay)?;
            survey.outline.verdict.quirk = quirk;
        }
        Ok(survey)
    }

    fn starting_at(start: Reel<G>, replay: &Replay) -> Result<Self, String> {
        let failures = replay.records.iter().filter_map(|(_, record)| match record {
            Record::Chat(_, _, Gist::Failure(failure)) => Some(failure.as_ref().clone()),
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
        let mut reel = start.clone();
        reel.settle(replay, &mut events)?;
        let mut keyframes = vec![reel.clone()];
        loop {
            let (tick, game) = (reel.tick(), &reel.table.game);
            outline.mark(events.take_broadcast(), &mut notable_ticks);
            if reel.at_end || game.phase() == Phase::Playing {
                outline.first_tick = outline.first_tick.min(tick);
            }
            let lead = game.lead();
            if reel.at_end || outline.lead.last().is_none_or(|(_, last)| *last != lead) {
                outline.lead.push((tick, lead));
            }
            if reel.at_end {
                outline.verdict = conclude(&reel, replay);
                outline.find_lulls(notable_ticks, &G::INFO.lulls);
                return Ok(Survey { outline, start, keyframes });
            }
            outline.turns.extend(game.turn().map(|turn| (tick, turn)));
            if tick > 0 && tick.is_multiple_of(spacing) {
                keyframes.push(reel.clone());
            }
            reel.run_to(tick + 1, replay, &mut events)?;
        }
    }
}
