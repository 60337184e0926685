//! From an episode that was played to what is kept of it.

use cogcade_engine::{BySeat, Seat, to_json};
use cogcade_seats::{Exchange, Played, Policy};

use super::Experiment;
use crate::row::{EpisodeResult, Replies, Row, SeatRow};
use crate::schedule::{Lineup, Planned};

impl Experiment {
    /// The result of an episode, wherever it was played. Check first that it was no fault. It can be
    /// opened from a folder later only if it was recorded.
    pub fn result_of(&self, planned: &Planned, played: &Played) -> EpisodeResult {
        let (seed, lineup) = (planned.seed, self.identity.lineup(planned.seed, planned.episode));
        let row = self.row(planned, lineup, played);
        let lost = self.identity.measured_seats(lineup).any(|seat| !row.seats[seat].win);
        let fallback = played.transcript.iter().find_map(|exchange| {
            let ((cause, detail), seat) = (exchange.failure.as_ref()?, &row.seats[exchange.seat]);
            let fell_back = seat.fallbacks.contains_key(cause);
            let (policy, words) = (&seat.policy, exchange.last_words());
            fell_back
                .then(|| format!("{policy} fell back on seed {seed}: {cause}: {detail}{words}"))
        });
        let repair = played.transcript.iter().find_map(|exchange| {
            let (repair, policy) = (exchange.repairs.first()?, &row.seats[exchange.seat].policy);
            Some(format!("an order of {policy} on seed {seed} was repaired: {repair}"))
        });
        let is_recorded = played.episode.replay().is_some();
        let answers = is_recorded.then(|| self.answers(lineup, played)).flatten();
        let recording = (is_recorded && (lost || answers.is_none())).then(|| played.recording());
        EpisodeResult { row, recording, answers, fallback, repair }
    }

    /// `None` if the episode needs its whole recording. A model's is kept whole since it was paid for.
    fn answers(&self, lineup: Lineup, played: &Played) -> Option<String> {
        let can_repeat = |(seat, &policy): (Seat, &usize)| match &self.policies[policy] {
            Policy::Prompt { .. } => false,
            other => other.is_native() || played.transcript.iter().any(|it| it.seat == seat),
        };
        let line = |it: &Exchange| {
            to_json(&Exchange { messages: Default::default(), ..it.clone() }) + "\n"
        };
        lineup.seats.iter().all(can_repeat).then(|| played.transcript.iter().map(line).collect())
    }

    fn row(&self, planned: &Planned, lineup: Lineup, played: &Played) -> Row {
        let state = played.episode.state();
        let (scores, wins, usage) = (state.scores(), state.wins(), played.usage());
        let is_scored = !played.is_unscored();
        let name = |policy| self.identity.fingerprint(policy).name.clone();
        let seats = BySeat::from_fn(|seat| {
            let account = &state.ledger().seats[seat];
            SeatRow {
                policy: name(lineup.seats[seat]),
                role: if state.info().cooperative { state.standing(seat).role } else { "" }.into(),
                score: scores[seat],
                win: wins[seat] && is_scored,
                out: !state.is_active(seat),
                forfeit: played.transcript.iter().any(|it| it.forfeits && it.seat == seat),
                asked: account.own_turns + account.fallback_turns,
                fallbacks: account.fallback_causes.clone(),
                repairs: account.repairs,
                replies: Replies::of(&played.transcript, seat),
                usage: usage[seat],
            }
        });
        let own_scores = || self.identity.measured_seats(lineup).map(|seat| scores[seat]);
        Row {
            seed: state.seed(),
            episode: planned.episode,
            policy: lineup.subject.map(name),
            rotation: lineup.rotation,
            one_seat: planned.one_seat,
            score: lineup
                .subject
                .filter(|_| is_scored)
                .map(|_| own_scores().sum::<f64>() / own_scores().count() as f64),
            ticks: state.tick(),
            ending: state
                .ending()
                .filter(|_| is_scored)
                .map_or("unscored", |rule| rule.name())
                .into(),
            hash: Row::hash_text(state.hash()),
            seats,
        }
    }
}
