//! Orders as chat-format JSON lines, for fine-tuning.

use std::ops::ControlFlow;
use std::path::Path;

use cogcade_engine::playback::RecordedOrder;
use cogcade_engine::{Cause, Playback, PolicyKind, Seat, Source, State, Value};
use cogcade_io::file::Draft;
use cogcade_seats::Exchange;
use cogcade_seats::prompt::messages;
use serde::Serialize;
use serde_json::json;

use crate::identity::draw;
use crate::parallel::in_order;
use crate::plan::Plan;
use crate::seeds::Seeds;

pub const FILES: [&str; 2] = ["train.jsonl", "validation.jsonl"];

/// The lines that one episode gives.
pub struct Examples {
    seed: i64,
    lines: String,
    count: u64,
    fallbacks: u64,
    last_cause: Option<Cause>,
}

impl Examples {
    /// One example for each order that a wanted seat chose itself. `file` is the replay's name.
    pub fn from_replay(
        playback: &mut dyn Playback,
        transcript: &[Exchange],
        file: Option<&str>,
        is_wanted: impl Fn(Seat) -> bool,
    ) -> Examples {
        playback.seek(u32::MAX);
        let end = playback.state().snapshot();
        let mut examples = Examples {
            seed: end.seed(),
            lines: String::new(),
            count: 0,
            fallbacks: 0,
            last_cause: None,
        };
        // Before a fork, other policies may have held the seats.
        let first_tick = playback.outline().forked_at.unwrap_or(0);
        for order in
            playback.orders().iter().filter(|it| is_wanted(it.seat) && it.tick >= first_tick)
        {
            playback.seek(order.tick);
            let (seat, entrant) = (order.seat, &end.ledger().seats[order.seat].entrant);
            if !playback.state().is_active(seat) {
                continue;
            }
            // A baseline also stands in for a seat that never came, or whose model was switched off.
            let is_own = match order.given.source {
                Source::Llm => true,
                Source::Scripted => entrant.registered && entrant.kind == PolicyKind::Scripted,
                Source::Fallback => false,
            };
            if !is_own {
                examples.fallbacks += 1;
                examples.last_cause = order.given.cause;
                continue;
            }
            let example = json!({
                "messages": chat(playback.state(), order, transcript),
                "outcome": { "score": end.scores()[seat], "win": end.wins()[seat] },
                "origin": {
                    "game": end.info().short_name, "gameVersion": end.info().version,
                    "seed": end.seed(), "seat": seat, "wave": order.wave, "turn": order.turn,
                    "policy": entrant.label, "kind": entrant.kind, "replay": file,
                },
            });
            examples.lines += &format!("{example}\n");
            examples.count += 1;
        }
        examples
    }
}

/// The turn's first question, and the reply as it was given if it needed no repair.
fn chat(state: &dyn State, order: &RecordedOrder, transcript: &[Exchange]) -> Value {
    let seat = order.seat;
    let moment = (state.seed(), order.wave, order.turn, seat);
    let attempts = || transcript.iter().filter(|it| (it.seed, it.wave, it.turn, it.seat) == moment);
    let is_model = state.ledger().seats[seat].entrant.kind == PolicyKind::Llm;
    let asked = attempts().find(|_| is_model).map(|it| it.messages.clone());
    let asked =
        asked.unwrap_or_else(|| messages(&state.briefing(seat), "", &state.view(seat), None));
    let clean = attempts().find(|it| it.order.is_some() && it.repairs.is_empty());
    let reply = clean.and_then(|it| Some(it.reply.as_ref()?.text.clone()));
    json!([
        { "role": "system", "content": asked.system },
        { "role": "user", "content": asked.user },
        { "role": "assistant", "content": reply.unwrap_or_else(|| order.given.order.to_string()) },
    ])
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub episodes: u64,
    pub train: u64,
    pub validation: u64,
    pub fallbacks_left_out: u64,
}

/// Two files, which appear only when they are finished.
pub struct Dataset {
    validation_share: f64,
    files: [Draft; 2],
    counts: Counts,
    last_cause: Option<Cause>,
}

impl Dataset {
    pub fn create(folder: &Path, validation_share: f64) -> Result<Dataset, String> {
        if !(0.0..=1.0).contains(&validation_share) {
            return Err(format!(
                "the validation share must be from 0 to 1, not {validation_share}"
            ));
        }
        let [train, validation] = FILES.map(|name| Draft::create(&folder.join(name)));
        Ok(Dataset {
            validation_share,
            files: [train?, validation?],
            counts: Counts::default(),
            last_cause: None,
        })
    }

    /// The seed alone chooses the file, so no seed is in both, even across runs.
    pub fn add(&mut self, examples: &Examples) -> Result<(), String> {
        let is_held_out = (draw(&examples.seed) as f64) < self.validation_share * u64::MAX as f64;
        let counts = &mut self.counts;
        *(if is_held_out { &mut counts.validation } else { &mut counts.train }) += examples.count;
        self.last_cause = examples.last_cause.or(self.last_cause);
        counts.episodes += 1;
        counts.fallbacks_left_out += examples.fallbacks;
        self.files[usize::from(is_held_out)].append(examples.lines.as_bytes())
    }

    /// Plays each seed through its rotations, and adds the orders of the plan's policies. After an
    /// error, the episodes before it still count.
    pub fn play(
        &mut self,
        plan: &Plan,
        seeds: Seeds,
        threads: usize,
        mut on_episode: impl FnMut() + Send,
    ) -> Result<(), String> {
        let (seeds, per_seed) = (seeds.iter().collect::<Vec<_>>(), plan.episodes_per_seed());
        let play = |job: u64| {
            let (seed, episode) = (seeds[job as usize / per_seed], job as usize % per_seed);
            let (played, holders) =
                (plan.play(seed, episode, true)?, plan.lineup(seed, episode).seats);
            let mut playback = plan.game().open(played.episode.replay().unwrap_or_default())?;
            let is_wanted = |seat| holders[seat] < plan.measured();
            Ok(Examples::from_replay(&mut *playback, &played.transcript, None, is_wanted))
        };
        let flow = in_order((seeds.len() * per_seed) as u64, threads, play, |_, examples| {
            on_episode();
            examples
                .and_then(|it| self.add(&it))
                .inspect_err(|_| plan.close())
                .map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        flow.break_value().map_or(Ok(()), Err)
    }

    /// With no example at all it is an error, and older files are left as they were.
    pub fn finish(self) -> Result<Counts, String> {
        let Dataset { files, counts, last_cause, .. } = self;
        if counts.train + counts.validation == 0 {
            let fallbacks = counts.fallbacks_left_out;
            let cause = last_cause.map(|it| format!(", the last for {it}")).unwrap_or_default();
            return Err(format!(
                "there is no order to learn from; {fallbacks} turns fell back{cause}"
            ));
        }
        // Neither is published if the other could not be written.
        files.iter().try_for_each(Draft::check)?;
        files.into_iter().try_for_each(Draft::publish).map(|()| counts)
    }
}
