//! One episode, a step at a time.

use cogcade_engine::{Accepted, BySeat, EndRule, Episode, Options, Phase, Seat};
use cogcade_seats::prompt::{self, Messages};
use cogcade_seats::{Attempts, Reply, RunError};

use crate::lineup::{Control, Lineup};

/// An episode that always rests where its learners must act, or at its end.
pub struct Env {
    pub episode: Box<dyn Episode>,
    /// The part of each score that rewards have handed out.
    paid: BySeat<f64>,
    attempts: BySeat<Attempts>,
}

/// What one step meant for one seat.
#[derive(Clone, Copy, Default)]
pub struct Feedback {
    pub reward: f64,
    pub score: f64,
    pub terminated: bool,
    pub truncated: bool,
    pub active: bool,
}

/// What became of a reply.
pub enum ReplyOutcome {
    Accepted(Accepted),
    /// Unless it fell back, the seat owes another.
    Unusable {
        why: String,
        fell_back: bool,
    },
}

impl Env {
    pub fn start(lineup: &Lineup, seed: i64, replay: bool) -> Env {
        let is_raw = lineup.control == Control::Raw;
        let raw = BySeat::from_fn(|seat| is_raw && lineup.learners.contains(&seat));
        let options = Options { replay, raw, ..Options::default() };
        let episode = lineup.setup.start(seed, &lineup.entrants, options);
        let mut env = Env { episode, paid: BySeat::default(), attempts: BySeat::default() };
        env.settle(lineup);
        env
    }

    /// `actions` holds a checked action for each learner. That of a seat that is out is ignored.
    #[inline]
    pub fn step(&mut self, lineup: &Lineup, actions: &[u32]) {
        let is_raw = lineup.control == Control::Raw;
        for (&seat, action) in lineup.learners.iter().zip(actions.chunks(lineup.heads.len())) {
            if is_raw {
                self.episode.set_control(seat, action);
            } else {
                self.episode.submit_action(seat, cogcade_engine::spaces::Layout::LATEST, action);
            }
        }
        if is_raw {
            self.episode.step();
        }
        self.settle(lineup);
    }

    /// Plays on to the next moment at which a learner's choice matters.
    #[inline]
    pub fn settle(&mut self, lineup: &Lineup) {
        if lineup.control != Control::Raw {
            return self.episode.advance();
        }
        loop {
            let state = self.episode.state();
            let is_steered = || lineup.learners.iter().any(|&seat| state.is_active(seat));
            if (state.phase() == Phase::Playing && is_steered()) || state.is_finished() {
                return;
            }
            self.episode.step();
        }
    }

    #[inline]
    pub fn observe(&self, lineup: &Lineup, out: &mut [f32]) {
        let state = self.episode.state();
        for (&seat, out) in lineup.learners.iter().zip(out.chunks_mut(lineup.feature_count)) {
            state.features(seat, out);
        }
    }

    /// What a hosted model would be sent now.
    pub fn messages(&self, seat: Seat, guidance: &str) -> Messages {
        let (state, complaint) = (self.episode.state(), self.attempts[seat].complaint());
        let (briefing, view) = (state.briefing(seat), state.view(seat));
        prompt::messages(&briefing, &prompt::clean(guidance), &view, complaint)
    }

    /// Reads a model's text as the seat's order, as a host would.
    pub fn reply(&mut self, seat: Seat, text: &str, may_retry: bool) -> ReplyOutcome {
        let reply = Ok(Reply { text: text.to_owned(), ..Reply::default() });
        match self.attempts[seat].answer(&mut *self.episode, seat, &reply, may_retry) {
            Ok(accepted) => ReplyOutcome::Accepted(accepted),
            Err(failed) => {
                ReplyOutcome::Unusable { why: failed.detail, fell_back: !self.episode.owes(seat) }
            }
        }
    }

    /// Hands out what the scores have gained. The error is a fault of the game.
    #[inline]
    pub fn feedback(&mut self) -> Result<BySeat<Feedback>, RunError> {
        let state = self.episode.state();
        let is_over = state.is_finished();
        let ran_out_of_time = is_over && self.ran_out_of_time()?;
        let scores = state.scores();
        let paid = std::mem::replace(&mut self.paid, scores);
        Ok(BySeat::from_fn(|seat| {
            let is_in = state.is_active(seat);
            let truncated = ran_out_of_time && is_in;
            Feedback {
                reward: scores[seat] - paid[seat],
                score: scores[seat],
                terminated: is_over && !truncated,
                truncated,
                active: is_in && !is_over,
            }
        }))
    }

    #[cold]
    fn ran_out_of_time(&self) -> Result<bool, RunError> {
        let state = self.episode.state();
        if let Some(rule) = state.ending().filter(|it| it.is_fault()) {
            let detail = format!("{rule} {}", state.ledger().stop_detail);
            return Err(RunError::GameFault { seed: state.seed(), detail });
        }
        Ok(state.ending() == Some(EndRule::FullTime))
    }
}
