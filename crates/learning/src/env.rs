//! One episode, from one choice to the next.

use std::sync::{Arc, Mutex, PoisonError};

use arrayvec::ArrayVec;
use cogcade_engine::{
    Accepted, BySeat, Copying, Entrant, Episode, Info, Options, Phase, PolicyKind, SEATS, Seat,
    Setup, State, Status,
};
use cogcade_seats::prompt::{self, Messages};
use cogcade_seats::{
    AskError, Attempts, Commanders, Exchange, Match, Played, Policy, Reply, RunError, Runner,
};

use crate::batched::Batched;
use crate::steering::{Control, Steering};

/// A learner's label in a replay.
const LABEL: &str = "python";

#[derive(Clone)]
pub enum Player {
    /// The caller chooses for it, a step at a time.
    Learner(Arc<Steering>),
    Batched(Arc<Batched>),
    Policy(Arc<Policy>),
}

impl Player {
    pub(crate) fn steering(&self) -> Option<&Steering> {
        match self {
            Player::Learner(steering) => Some(steering),
            Player::Batched(batched) => Some(&batched.steering),
            Player::Policy(_) => None,
        }
    }

    pub(crate) fn policy(&self) -> Option<&Policy> {
        if let Player::Policy(policy) = self { Some(policy) } else { None }
    }

    /// The policy, or one that has only its name and must never be asked.
    pub fn as_policy(&self) -> Policy {
        let label = match self {
            Player::Policy(policy) => return Policy::clone(policy),
            Player::Batched(batched) => batched.label.clone(),
            Player::Learner(_) => LABEL.into(),
        };
        let refusal = RunError::BrokenPolicy(format!("{label} takes features, not views"));
        Policy::Function { label, decide: Arc::new(move |_| Err(AskError::Fatal(refusal.clone()))) }
    }

    fn entrant(&self, info: &Info) -> Entrant {
        match self {
            Player::Learner(it) if it.control == Control::Text => {
                Entrant::deciding(PolicyKind::Llm, LABEL)
            }
            Player::Learner(_) => Entrant::deciding(PolicyKind::External, LABEL),
            Player::Batched(it) => Entrant::deciding(PolicyKind::External, &it.label),
            Player::Policy(policy) => policy.entrant(info),
        }
    }
}

/// Who plays one episode.
pub struct Table {
    pub setup: Arc<dyn Setup>,
    /// It was made for the table's policies.
    pub runner: Arc<dyn AsRef<Runner> + Send + Sync>,
    pub players: BySeat<Player>,
    /// Where each seat of the lineup has been moved to.
    pub seating: BySeat<Seat>,
    /// As in a [`Match`].
    pub sample: u64,
}

pub struct Env {
    pub(crate) table: Arc<Table>,
    episode: Box<dyn Episode>,
    /// That of the episode's latest tick.
    status: Status,
    hands: BySeat<Hand>,
    learners: ArrayVec<Seat, SEATS>,
    /// The score from which each seat's next reward is counted.
    paid: BySeat<f64>,
    /// What each seat is taken to have until the first tick of play.
    opening_score: Option<f64>,
    attempts: BySeat<Attempts>,
    /// They start when they are first asked, so that a copy has programs of its own.
    commanders: Mutex<Option<Commanders>>,
    transcript: Vec<Exchange>,
}

/// How a seat takes part in the stepping.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hand {
    /// Whoever plays it gives orders when they are owed.
    Orders,
    /// It chooses again when no ticks are left.
    Raw { ticks_left: u32 },
}

/// What an episode is waiting for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wait {
    Learners,
    BatchedPolicies,
    /// It is finished.
    Nothing,
}

/// What one step meant for one learner.
#[derive(Clone, Copy, Default)]
pub(crate) struct Feedback {
    pub reward: f64,
    pub score: f64,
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
    pub fn start(table: Table, seed: i64, replay: bool) -> Env {
        let Table { setup, players, seating, .. } = &table;
        let raw = players.map(|player| {
            player.steering().is_some_and(|it| matches!(it.control, Control::Raw { .. }))
        });
        let entrants = players.map(|player| player.entrant(setup.game().info()));
        let episode = setup.start(seed, &entrants, Options { replay, raw, ..Options::default() });
        let is_learners = |seat: &Seat| matches!(players[*seat], Player::Learner(_));
        Env {
            learners: seating.values().copied().filter(is_learners).collect(),
            hands: raw
                .map(|&is_raw| if is_raw { Hand::Raw { ticks_left: 0 } } else { Hand::Orders }),
            status: episode.state().status(),
            paid: BySeat::default(),
            opening_score: None,
            episode,
            table: Arc::new(table),
            attempts: BySeat::default(),
            commanders: Mutex::default(),
            transcript: Vec::new(),
        }
    }

    /// Counts rewards from this score, which the game hands out for nothing.
    pub(crate) fn opening_with(self, score: f64) -> Env {
        Env { paid: BySeat([score; SEATS]), opening_score: Some(score), ..self }
    }

    pub fn duplicate(&self, copying: Copying) -> Env {
        Env {
            table: self.table.clone(),
            episode: self.episode.duplicate(copying),
            learners: self.learners.clone(),
            attempts: self.attempts.clone(),
            commanders: Mutex::default(),
            transcript: Vec::new(),
            ..*self
        }
    }

    pub fn episode(&self) -> &dyn Episode {
        &*self.episode
    }

    pub fn state(&self) -> &dyn State {
        self.episode.state()
    }

    pub fn into_played(self) -> Played {
        Played { episode: self.episode, transcript: self.transcript }
    }

    /// The seat of each learner in this episode.
    pub fn learners(&self) -> &[Seat] {
        &self.learners
    }

    pub fn is_finished(&self) -> bool {
        self.status.ending.is_some()
    }

    /// Whether the seat's actions still count.
    pub(crate) fn is_active(&self, seat: Seat) -> bool {
        self.status.active[seat] && !self.is_finished()
    }

    /// Whether the game waits for the seat's choice.
    #[inline]
    pub fn is_due(&self, seat: Seat) -> bool {
        match self.hands[seat] {
            Hand::Orders => self.status.is_turn && self.episode.owes(seat),
            Hand::Raw { ticks_left } => {
                ticks_left == 0 && self.status.phase == Phase::Playing && self.status.active[seat]
            }
        }
    }

    /// Plays a checked action. That of a seat that is out is ignored.
    #[inline]
    pub(crate) fn act(&mut self, seat: Seat, steering: &Steering, action: &[u32]) {
        match steering.control {
            Control::Orders => self.episode.submit_action(seat, steering.layout, action),
            Control::Raw { frame_skip } => {
                self.episode.set_control(seat, action);
                self.hands[seat] = Hand::Raw { ticks_left: frame_skip };
            }
            Control::Text => {}
        }
    }

    /// Plays on to the next choice that the episode cannot make by itself.
    #[inline]
    pub(crate) fn play_on(&mut self) -> Result<Wait, RunError> {
        while !self.is_finished() {
            if self.learners.iter().any(|&seat| self.is_due(seat)) {
                return Ok(Wait::Learners);
            }
            if self.learners.len() < SEATS {
                if self.due_batched().next().is_some() {
                    return Ok(Wait::BatchedPolicies);
                }
                if self.status.is_turn && Seat::ALL.into_iter().any(|it| self.episode.owes(it)) {
                    self.ask_commanders()?;
                }
            }
            self.move_on();
        }
        self.check_ending().map(|()| Wait::Nothing)
    }

    /// Plays one tick while any seat steers, and otherwise up to the next order that is owed.
    #[inline]
    fn move_on(&mut self) {
        let mut is_steered = false;
        for (seat, hand) in self.hands.iter_mut() {
            if let Hand::Raw { ticks_left } = hand {
                is_steered |= self.status.active[seat];
                *ticks_left = ticks_left.saturating_sub(1);
            }
        }
        if self.status.phase == Phase::Playing {
            self.opening_score = None;
        }
        if is_steered {
            self.episode.step();
        } else {
            self.episode.advance();
        }
        self.status = self.episode.state().status();
    }

    #[inline]
    pub(crate) fn due_batched(&self) -> impl Iterator<Item = (Seat, &Arc<Batched>)> {
        self.table.players.iter().filter_map(|(seat, player)| match player {
            Player::Batched(batched) if self.is_due(seat) => Some((seat, batched)),
            _ => None,
        })
    }

    #[cold]
    fn ask_commanders(&mut self) -> Result<(), RunError> {
        let Table { setup, runner, players, sample, .. } = &*self.table;
        let unasked = Policy::Baseline(0);
        let policies = players.map(|player| player.policy().unwrap_or(&unasked));
        let game = Match { setup: &**setup, seed: self.state().seed(), sample: *sample, policies };
        let commanders = self.commanders.get_mut().unwrap_or_else(PoisonError::into_inner);
        let runner: &Runner = (**runner).as_ref();
        self.transcript.extend(runner.play_turn(&mut *self.episode, game, commanders)?);
        Ok(())
    }

    #[cold]
    fn check_ending(&mut self) -> Result<(), RunError> {
        self.commanders = Mutex::default();
        // Under strict conditions a seat can end the episode, which is then a result like any other.
        let is_forfeit = || self.transcript.iter().any(|exchange| exchange.forfeits);
        let fault = self.status.ending.filter(|it| it.is_fault() && !is_forfeit());
        let Some(rule) = fault else { return Ok(()) };
        let detail = format!("{rule} {}", self.state().ledger().stop_detail);
        Err(RunError::GameFault { seed: self.state().seed(), detail })
    }

    /// Hands out what the scores have gained, for each learner in turn.
    #[inline]
    pub(crate) fn pay(&mut self, feedback: &mut [Feedback]) {
        let scores =
            self.opening_score.map_or_else(|| self.state().scores(), |it| BySeat([it; SEATS]));
        for (&seat, it) in self.learners.iter().zip(feedback) {
            *it = Feedback { reward: scores[seat] - self.paid[seat], score: scores[seat] };
        }
        self.paid = scores;
    }

    /// What a hosted model would be sent now.
    pub fn messages(&self, seat: Seat, guidance: &str) -> Messages {
        let (state, complaint) = (self.state(), self.attempts[seat].complaint());
        let (briefing, view) = (state.briefing(seat), state.view(seat));
        prompt::messages(&briefing, &prompt::clean(guidance), &view, complaint)
    }

    /// Reads a model's text as the seat's order, as a host would. If it is unusable, `penalty` comes
    /// off the seat's next reward.
    pub fn reply(&mut self, seat: Seat, text: &str, may_retry: bool, penalty: f64) -> ReplyOutcome {
        let reply = Ok(Reply { text: text.to_owned(), ..Reply::default() });
        match self.attempts[seat].answer(&mut *self.episode, seat, &reply, may_retry) {
            Ok(accepted) => ReplyOutcome::Accepted(accepted),
            Err(failed) => {
                self.paid[seat] += penalty;
                ReplyOutcome::Unusable { why: failed.detail, fell_back: !self.episode.owes(seat) }
            }
        }
    }
}
