//! The training examples in one episode.

use std::collections::HashMap;

use cogcade_engine::playback::RecordedOrder;
use cogcade_engine::{AnyGame, Cause, Playback, PolicyKind, Seat, Source, State};
use cogcade_seats::Exchange;
use cogcade_seats::prompt::{Messages, messages};
use serde_json::json;

use super::rereading::{Reading, Rereader};
use super::rows::{Format, Longest};

/// The lines that one episode gives.
#[derive(Default)]
pub struct Examples {
    pub(super) seed: i64,
    pub(super) lines: String,
    pub(super) count: u64,
    pub(super) longest: Longest,
    pub(super) fallbacks: u64,
    pub(super) last_cause: Option<Cause>,
    pub(super) misread: u64,
    pub(super) is_fault: bool,
}

impl Examples {
    /// One example for each order that a wanted seat chose itself. `file` is the replay's name.
    pub fn from_replay(
        game: AnyGame,
        playback: &mut dyn Playback,
        transcript: &[Exchange],
        file: Option<&str>,
        format: Format,
        is_wanted: impl Fn(Seat) -> bool,
    ) -> Examples {
        playback.seek(u32::MAX);
        let end = playback.state().snapshot();
        let mut examples = Examples { seed: end.seed(), ..Examples::default() };
        if end.ending().is_some_and(|it| it.is_fault()) {
            return Examples { is_fault: true, ..examples };
        }
        let mut attempts = HashMap::<_, Vec<_>>::new();
        for it in transcript.iter().filter(|it| it.seed == end.seed()) {
            attempts.entry((it.wave, it.turn, it.seat.index())).or_default().push(it);
        }
        // Before a fork, other policies may have held the seats.
        let first_tick = playback.outline().forked_at.unwrap_or(0);
        let mut rereader = Rereader::default();
        let is_read = |it: &&RecordedOrder| is_wanted(it.seat) || !transcript.is_empty();
        for order in playback.orders().iter().filter(|it| it.tick >= first_tick).filter(is_read) {
            playback.seek(order.tick);
            let (seat, entrant) = (order.seat, &end.ledger().seats[order.seat].entrant);
            let attempts =
                attempts.remove(&(order.wave, order.turn, seat.index())).unwrap_or_default();
            let reading = rereader.read(playback, order, &attempts);
            if !is_wanted(seat) || !playback.state().is_active(seat) {
                continue;
            }
            // A baseline also stands in for a seat that never came, or whose model was switched off.
            let is_own = match order.given.source {
                Source::Own => true,
                Source::Scripted => entrant.registered && entrant.kind == PolicyKind::Scripted,
                Source::Fallback => false,
            };
            if !is_own {
                examples.fallbacks += 1;
                examples.last_cause = order.given.cause;
                continue;
            }
            let answer = match reading {
                Reading::Clean(reply) => reply,
                Reading::OrderOnly => written_out(game, playback.state(), order),
                Reading::Misread => {
                    examples.misread += 1;
                    continue;
                }
            };
            let asked = question(playback.state(), seat, &attempts);
            let mut example = format.row(&asked, &answer);
            example["outcome"] = json!({ "score": end.scores()[seat], "win": end.wins()[seat] });
            // Nothing is null, since a loader takes each column's type from its first file.
            example["origin"] = json!({
                "game": end.info().short_name, "gameVersion": end.version().to_string(),
                "seed": end.seed(), "seat": seat, "wave": order.wave.unwrap_or(0),
                "turn": order.turn, "policy": entrant.label, "kind": entrant.kind,
                "replay": file.unwrap_or_default(),
            });
            examples.longest = examples.longest.max(Longest::of(&asked, &answer));
            examples.lines += &format!("{example}\n");
            examples.count += 1;
        }
        examples
    }
}

/// An order as the strictest reader would take it.
fn written_out(game: AnyGame, state: &dyn State, order: &RecordedOrder) -> String {
    let view = serde_json::from_str(&state.view(order.seat)).expect("a view is JSON");
    game.strict_form(order.given.order.clone(), &view).to_string()
}

/// The turn's first question.
fn question(state: &dyn State, seat: Seat, attempts: &[&Exchange]) -> Messages {
    let is_model = state.ledger().seats[seat].entrant.kind == PolicyKind::Llm;
    let asked = attempts.first().filter(|_| is_model).map(|it| it.messages.clone());
    asked.unwrap_or_else(|| messages(&state.briefing(seat), "", &state.view(seat), None))
}
