//! One turn: every seat that owes an order is asked at once.

use std::sync::{Mutex, MutexGuard, PoisonError};

use cogcade_engine::reply::opens_with_answer;
use cogcade_engine::{Accepted, AnyGame, Cause, Episode, Seat, Turn};
use futures_util::future::join_all;

use crate::commander::{Commander, Commanders, Question, Reply};
use crate::conditions::Conditions;
use crate::error::{AskError, FailedAttempt, Retry, RunError};
use crate::transcript::Exchange;

const ATTEMPTS: u8 = 2;

/// Settles the open turn: afterwards no seat with a commander owes an order. Each gets one retry,
/// and then the default baseline's order. The error says why the episode must be abandoned.
pub async fn take_turn(
    game: AnyGame,
    episode: &mut dyn Episode,
    commanders: &mut Commanders,
) -> Result<Vec<Exchange>, RunError> {
    take_turn_telling(game, episode, commanders, |_, _| {}).await
}

/// The same, and tells of each seat as soon as it has its order.
pub async fn take_turn_telling(
    game: AnyGame,
    episode: &mut dyn Episode,
    commanders: &mut Commanders,
    on_settled: impl Fn(Seat, &[Exchange]) + Sync,
) -> Result<Vec<Exchange>, RunError> {
    take_turn_under(&Conditions::default(), game, episode, commanders, on_settled).await
}

pub(crate) async fn take_turn_under(
    conditions: &Conditions,
    game: AnyGame,
    episode: &mut dyn Episode,
    commanders: &mut Commanders,
    on_settled: impl Fn(Seat, &[Exchange]) + Sync,
) -> Result<Vec<Exchange>, RunError> {
    let Some(turn) = episode.state().turn() else { return Ok(Vec::new()) };
    let seated = commanders.iter_mut().filter_map(|(seat, it)| Some((seat, it.as_deref_mut()?)));
    let owing: Vec<_> = seated.filter(|(seat, _)| episode.owes(*seat)).collect();
    let open = OpenTurn { conditions, game, turn, episode: Mutex::new(episode) };
    let mut calls = Vec::new();
    for (seat, commander) in owing {
        let (settled, on_settled) = (open.settle(seat, commander), &on_settled);
        calls.push(async move { settled.await.inspect(|exchanges| on_settled(seat, exchanges)) });
    }
    // One seat's error does not cancel the others' calls, which are paid for and can be cached.
    let settled: Result<Vec<_>, _> = join_all(calls).await.into_iter().collect();
    let exchanges: Vec<_> = settled?.into_iter().flatten().collect();
    let forfeit = exchanges.iter().find(|it| it.forfeits);
    if let Some(Exchange { seat, failure: Some((cause, detail)), .. }) = forfeit {
        let why = format!("seat {seat} gave no order on turn {}: {cause}: {detail}", turn.number);
        open.episode().stop_for_fault(&why);
    }
    Ok(exchanges)
}

struct OpenTurn<'a> {
    conditions: &'a Conditions,
    game: AnyGame,
    turn: Turn,
    episode: Mutex<&'a mut dyn Episode>,
}

impl<'a> OpenTurn<'a> {
    fn episode(&self) -> MutexGuard<'_, &'a mut dyn Episode> {
        self.episode.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn settle(
        &self,
        seat: Seat,
        commander: &mut dyn Commander,
    ) -> Result<Vec<Exchange>, RunError> {
        let (game, turn, strict) = (self.game, self.turn, self.conditions.strict);
        let (seed, briefing, view) = {
            let episode = self.episode();
            let (state, is_read) =
                (episode.state(), commander.is_briefed() || episode.replay().is_some());
            let briefing = is_read.then(|| self.conditions.briefing_for(state, seat));
            (state.seed(), briefing.unwrap_or_default(), commander.view(state, seat))
        };
        let (mut exchanges, mut attempts) = (Vec::new(), Attempts::default());
        loop {
            let attempt = attempts.failed + 1;
            let (briefing, view) = (briefing.as_str(), view.as_str());
            let question = Question {
                game,
                seat,
                turn,
                attempt,
                briefing,
                view,
                complaint: attempts.complaint(),
            };
            let reply = match commander.ask(&question).await {
                Ok(reply) => Ok(reply),
                Err(AskError::Failed(failed)) => Err(failed),
                Err(AskError::Fatal(error)) => return Err(error),
            };
            let messages = commander.messages(&question);
            let outcome = if strict {
                reply.clone().and_then(|it| submit(&mut **self.episode(), seat, &it, true))
            } else {
                attempts.answer(&mut **self.episode(), seat, &reply, true)
            };
            exchanges.push(Exchange {
                seed,
                wave: turn.wave,
                turn: turn.number,
                seat,
                attempt,
                messages,
                reply: reply.ok(),
                stderr: commander.take_log(),
                order: outcome.as_ref().ok().map(|it| it.order.clone()),
                repairs: outcome.as_ref().map(|it| it.repairs.clone()).unwrap_or_default(),
                failure: outcome.as_ref().err().map(|it| (it.cause, it.detail.clone())),
                strict_refusal: outcome.as_ref().ok().and_then(|it| it.strict_refusal.clone()),
                forfeits: strict && outcome.is_err(),
            });
            match outcome.map_err(|failed| failed.retry) {
                Err(Retry::After(wait)) if attempts.failed > 0 => tokio::time::sleep(wait).await,
                _ => return Ok(exchanges),
            }
        }
    }
}

/// One seat's failed attempts at the open turn. It starts afresh once the seat has an order.
#[derive(Clone, Default)]
pub struct Attempts {
    failed: u8,
    complaint: Option<String>,
}

impl Attempts {
    /// Why the last reply could not be used, which the retry is told.
    pub fn complaint(&self) -> Option<&str> {
        self.complaint.as_deref()
    }

    /// Plays the reply's order, or notes the failure. With no retry left, the seat then falls back.
    pub fn answer(
        &mut self,
        episode: &mut dyn Episode,
        seat: Seat,
        reply: &Result<Reply, FailedAttempt>,
        may_retry: bool,
    ) -> Result<Accepted, FailedAttempt> {
        let attempt = std::mem::take(self).failed + 1;
        let reply = reply.as_ref().map_err(FailedAttempt::clone);
        let outcome = reply.and_then(|reply| submit(episode, seat, reply, false));
        if let Err(FailedAttempt { cause, detail, retry }) = &outcome {
            episode.note_failure(seat, attempt, *cause, detail);
            if may_retry && attempt < ATTEMPTS && *retry != Retry::NotThisTurn {
                let complaint = (*cause == Cause::ParseError).then(|| detail.clone());
                *self = Attempts { failed: attempt, complaint };
            } else {
                episode.fall_back(seat);
            }
        }
        outcome
    }
}

fn submit(
    episode: &mut dyn Episode,
    seat: Seat,
    reply: &Reply,
    strictly: bool,
) -> Result<Accepted, FailedAttempt> {
    let submit = if strictly { Episode::submit_strictly } else { Episode::submit };
    read_reply(reply, |text| submit(episode, seat, text, reply.latency_ms))
}

/// Hands a reply's text to a reader of orders, unless its provider has shown it to hold none.
pub fn read_reply<T>(
    reply: &Reply,
    reader: impl FnOnce(&str) -> Result<T, String>,
) -> Result<T, FailedAttempt> {
    if reply.refused {
        return Err(FailedAttempt::new(Cause::Refusal, "the model declined to answer", Retry::NOW));
    }
    let unusable = |why: String| {
        let hint = if reply.cut_off { " (it was cut off at maxOutputTokens)" } else { "" };
        FailedAttempt::new(Cause::ParseError, why + hint, Retry::NOW)
    };
    if reply.all_thinking {
        return Err(unusable("the reply was all thinking, with no answer".into()));
    }
    // What it holds may be a draft that the model was about to reject.
    if reply.cut_off && !opens_with_answer(&reply.text) {
        return Err(unusable("the reply did not reach its final order".into()));
    }
    reader(&reply.text).map_err(unusable)
}
