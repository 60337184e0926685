//! Playing episodes in process, as fast as their commanders answer.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use cogcade_engine::{BySeat, Episode, Options, Setup};
use tokio::runtime::{Builder, Runtime};

use crate::commander::{Commander, Commanders, Usage};
use crate::model::{Client, ModelSeat, NO_PROVIDER_HELP, Provider, Throttling};
use crate::outsider::Outsider;
use crate::policy::Policy;
use crate::program::{Program, programs_ended};
use crate::recording::Recording;
use crate::transcript::Exchange;
use crate::turn::take_turn;

/// Drives sockets, pipes and timers. Games run on the threads that call [`Arena::play`].
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build();
    runtime.expect("the system can start a thread")
});

/// Call it before the process ends, or a program that hangs would be left running.
pub fn wait_for_programs() {
    if let Some(ended) = programs_ended() {
        RUNTIME.block_on(ended);
    }
}

/// Where local episodes are played. Share one between threads to play many at once.
#[derive(Default)]
pub struct Arena {
    /// Needed only by prompts.
    pub client: Option<Arc<Client>>,
    is_closed: AtomicBool,
}

/// One episode to play.
#[derive(Clone, Copy)]
pub struct Match<'a> {
    pub setup: &'a dyn Setup,
    pub seed: i64,
    /// Tells apart episodes that share a seed, so that they never share a cached reply.
    pub sample: u64,
    pub policies: BySeat<&'a Policy>,
}

pub struct Played {
    pub episode: Box<dyn Episode>,
    pub transcript: Vec<Exchange>,
}

impl Played {
    /// An error if the episode ended because the game or its host broke down.
    pub fn check(&self) -> Result<(), String> {
        let state = self.episode.state();
        match &state.ledger().stop_detail[..] {
            "" => Ok(()),
            detail => Err(format!("the episode with seed {} broke down: {detail}", state.seed())),
        }
    }

    pub fn recording(&self) -> Recording {
        Recording::new(self.episode.replay().unwrap_or_default(), &self.transcript)
    }

    pub fn usage(&self) -> BySeat<Usage> {
        let mut usage = BySeat::<Usage>::default();
        for exchange in &self.transcript {
            usage[exchange.seat] += exchange.reply.as_ref().map(|it| it.usage).unwrap_or_default();
        }
        usage
    }
}

impl Arena {
    /// An arena for these policies. If any is a prompt, the environment must name a provider, whose
    /// client `tune` may give a cache or limits.
    pub fn for_policies<'a>(
        policies: impl IntoIterator<Item = &'a Policy>,
        tune: impl FnOnce(Client) -> Client,
    ) -> Result<Arena, String> {
        if !policies.into_iter().any(|policy| matches!(policy, Policy::Prompt { .. })) {
            return Ok(Arena::default());
        }
        let provider = RUNTIME.block_on(Provider::from_env())?.ok_or(NO_PROVIDER_HELP)?;
        let mut client = tune(Client::new(provider));
        client.logs_a_complaint = true.into();
        Ok(Arena { client: Some(Arc::new(client)), ..Arena::default() })
    }

    /// Abandons each episode at its next turn, so that no call is paid for once it is not wanted.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
    }

    /// Plays a whole episode, blocking this thread. Never call it from async code.
    pub fn play(&self, game: Match, options: Options) -> Result<Played, String> {
        let entrants = game.policies.map(|policy| policy.entrant(game.setup.game().info()));
        self.play_on(game.setup.start(game.seed, &entrants, options), game)
    }

    /// Plays out an episode that has begun with these policies' entrants.
    pub fn play_on(&self, mut episode: Box<dyn Episode>, game: Match) -> Result<Played, String> {
        game.policies.values().try_for_each(|policy| policy.check_unattended())?;
        let mut transcript = Vec::new();
        episode.advance();
        if !episode.state().is_finished() {
            RUNTIME.block_on(async {
                let mut commanders = self.commanders(game)?;
                while !episode.state().is_finished() {
                    if self.is_closed.load(Ordering::Relaxed) {
                        return Err("the run has stopped".into());
                    }
                    transcript.extend(
                        take_turn(game.setup.game(), &mut *episode, &mut commanders).await?,
                    );
                    episode.advance();
                }
                Ok::<_, String>(())
            })?;
        }
        Ok(Played { episode, transcript })
    }

    /// Starts each seat's commander, but for people. It needs a Tokio runtime.
    pub fn commanders(&self, game: Match) -> Result<Commanders, String> {
        let mut commanders = Commanders::default();
        for (seat, policy) in game.policies.iter() {
            commanders[seat] = self.commander(policy, game)?;
        }
        Ok(commanders)
    }

    fn commander(
        &self,
        policy: &Policy,
        game: Match,
    ) -> Result<Option<Box<dyn Commander>>, String> {
        let hosting = game.setup.hosting();
        Ok(Some(match policy {
            Policy::Baseline(_) | Policy::Human => return Ok(None),
            Policy::Prompt { text, model, .. } => {
                let client = self.client.clone().ok_or(NO_PROVIDER_HELP)?;
                let seat = ModelSeat::new(Some(client), text, hosting, Throttling::WaitOut);
                Box::new(seat.with_model(model.clone()).sampled_as(game.seed, game.sample))
            }
            Policy::Program { command, .. } => {
                Box::new(Outsider::new(Program::start(command)?, Some(hosting.turn_budget)))
            }
            Policy::Function { decide, .. } => Box::new(decide.clone()),
        }))
    }
}
