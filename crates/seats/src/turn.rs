//! One turn: every seat that owes an order is asked at once.

use std::sync::{Mutex, MutexGuard, PoisonError};

use cogcade_engine::reply::opens_with_answer;
use cogcade_engine::{Accepted, Cause, Entry, Episode, Seat, Turn};
use futures_util::future::join_all;

use crate::commander::{Commander, Commanders, Question, Reply};
use crate::error::{AskError, FailedAttempt, Retry, RunError};
use crate::transcript::Exchange;

const ATTEMPTS: u8 = 2;

/// Settles the open turn: afterwards no seat with a commander owes an order. Each gets one retry,
/// and then the default baseline's order. The error says why the episode must be abandoned.
pub async fn take_turn(
    game: Entry,
    episode: &mut dyn Episode,
    commanders: &mut Commanders,
) -> Result<Vec<Exchange>, RunError> {
    let Some(turn) = episode.state().turn() else { return Ok(Vec::new()) };
    let seated = commanders.iter_mut().filter_map(|(seat, it)| Some((seat, it.as_deref_mut()?)));
    let owing: Vec<_> = seated.filter(|(seat, _)| episode.owes(*seat)).collect();
    let open = OpenTurn { game, turn, episode: Mutex::new(episode) };
    let mut calls = Vec::new();
    for (seat, commander) in owing {
        calls.push(open.settle(seat, commander));
    }
    // One seat's error does not cancel the others' calls, which are paid for and can be cached.
    let settled: Result<Vec<_>, _> = join_all(calls).await.into_iter().collect();
    Ok(settled?.into_iter().flatten().collect())
}

struct OpenTurn<'a> {
    game: Entry,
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
        let (game, turn) = (self.game, self.turn);
        let (seed, briefing, view) = {
            let episode = self.episode();
            (
                episode.state().seed(),
                episode.state().briefing(seat),
                commander.view(episode.state(), seat),
            )
        };
        let (mut exchanges, mut complaint) = (Vec::new(), None::<String>);
        for attempt in 1..=ATTEMPTS {
            let (briefing, view) = (briefing.as_str(), view.as_str());
            let question = Question {
                game,
                seat,
                turn,
                attempt,
                briefing,
                view,
                complaint: complaint.as_deref(),
            };
            let reply = match commander.ask(&question).await {
                Ok(reply) => Ok(reply),
                Err(AskError::Failed(failed)) => Err(failed),
                Err(AskError::Fatal(error)) => return Err(error),
            };
            let outcome = reply
                .as_ref()
                .map_err(FailedAttempt::clone)
                .and_then(|reply| self.submit(seat, reply));
            exchanges.push(Exchange {
                seed,
                wave: turn.wave,
                turn: turn.number,
                seat,
                attempt,
                messages: commander.messages(&question),
                reply: reply.ok(),
                order: outcome.as_ref().ok().map(|it| it.order.clone()),
                repairs: outcome.as_ref().map(|it| it.repairs.clone()).unwrap_or_default(),
                failure: outcome.as_ref().err().map(|it| (it.cause, it.detail.clone())),
            });
            let Err(FailedAttempt { cause, detail, retry }) = outcome else { return Ok(exchanges) };
            self.episode().note_failure(seat, attempt, cause, &detail);
            match retry {
                Retry::After(wait) if attempt < ATTEMPTS => tokio::time::sleep(wait).await,
                _ => break,
            }
            complaint = (cause == Cause::ParseError).then_some(detail);
        }
        self.episode().fall_back(seat);
        Ok(exchanges)
    }

    fn submit(&self, seat: Seat, reply: &Reply) -> Result<Accepted, FailedAttempt> {
        if reply.refused {
            return Err(FailedAttempt::new(
                Cause::Refusal,
                "the model declined to answer",
                Retry::NOW,
            ));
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
        self.episode().submit(seat, &reply.text, reply.latency_ms).map_err(unusable)
    }
}
