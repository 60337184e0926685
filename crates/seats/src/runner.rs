//! Playing episodes in process, as fast as their commanders answer.

use std::sync::{Arc, LazyLock};

use cogcade_engine::{BySeat, Ending, Episode, Options, Setup};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;

use crate::commander::{Commander, Commanders, Usage};
use crate::error::RunError;
use crate::external::ExternalSeat;
use crate::model::{
    Client, ModelId, ModelOptions, ModelSeat, NO_PROVIDER_HELP, Provider, Throttling,
};
use crate::policy::Policy;
use crate::program::{Program, programs_ended};
use crate::recording::Recording;
use crate::transcript::Exchange;
use crate::turn::take_turn;

/// Drives sockets, pipes and timers. Games run on the threads that call [`Runner::play`].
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

/// Plays local episodes. Share one between threads to play many at once.
#[derive(Default)]
pub struct Runner {
    /// Needed only by prompts.
    client: Option<Arc<Client>>,
    /// The config's choice of model.
    configured_model: String,
    status: watch::Sender<Status>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Running,
    Stopping,
    Interrupted,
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
    pub fn check(&self) -> Result<(), RunError> {
        let state = self.episode.state();
        let (ending, detail) = (Ending::of(state), &state.ledger().stop_detail);
        if detail.is_empty() && !ending.is_fault() {
            return Ok(());
        }
        let detail = if detail.is_empty() { ending.end_rule.to_string() } else { detail.clone() };
        Err(RunError::GameFault { seed: state.seed(), detail })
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

impl Runner {
    /// A runner for these policies. If any is a prompt, the environment must name a provider.
    pub fn new<'a>(
        setup: &dyn Setup,
        policies: impl IntoIterator<Item = &'a Policy>,
        options: &ModelOptions,
    ) -> Result<Runner, RunError> {
        if !policies.into_iter().any(|policy| matches!(policy, Policy::Prompt { .. })) {
            return Ok(Runner::default());
        }
        let provider = RUNTIME.block_on(Provider::from_env()).map_err(RunError::BadInput)?;
        let mut client = Client::new(provider.ok_or_else(no_provider)?);
        client.cache = options.cache.clone().map(crate::model::Cache);
        let minute = std::time::Duration::from_mins(1);
        client.call_spacing =
            options.calls_per_minute.and_then(|it| minute.checked_div(it)).unwrap_or_default();
        client.most_calls = options.most_calls;
        client.logs_a_complaint = true.into();
        let configured_model = setup.hosting().model;
        Ok(Runner { client: Some(Arc::new(client)), configured_model, ..Runner::default() })
    }

    pub fn uses_models(&self) -> bool {
        self.client.is_some()
    }

    /// Where prompts will be sent, to be shown before the first call.
    pub fn announcement(&self) -> Option<String> {
        self.client.as_ref().map(|it| format!("Prompts go to {}.", it.provider.describe()))
    }

    /// The model that answers a prompt.
    pub fn model_of(&self, policy: &Policy) -> Option<ModelId> {
        let Policy::Prompt { model, .. } = policy else { return None };
        let provider = &self.client.as_ref()?.provider;
        let name = provider.model_name(model.as_deref(), &self.configured_model);
        Some(ModelId {
            is_unnamed: provider.identify(&name) != name,
            name,
            endpoint: provider.endpoint(),
            effort: None,
        })
    }

    /// Every request sent to a model so far: failed ones too, and those of unfinished episodes.
    pub fn calls(&self) -> u64 {
        self.client.as_ref().map_or(0, |client| client.calls())
    }

    /// Starts no more turns or calls. Calls in flight are paid for, so they finish and are cached.
    pub fn stop(&self) {
        self.wind_down(Status::Stopping);
    }

    /// Stops without waiting for models or programs.
    pub fn interrupt(&self) {
        self.wind_down(Status::Interrupted);
    }

    fn wind_down(&self, to: Status) {
        self.status.send_modify(|status| *status = to.max(*status));
    }

    /// Plays a whole episode, blocking this thread. Never call it from async code.
    pub fn play(&self, game: Match, options: Options) -> Result<Played, RunError> {
        let entrants = game.policies.map(|policy| policy.entrant(game.setup.game().info()));
        self.play_on(game.setup.start(game.seed, &entrants, options), game)
    }

    /// Plays out an episode that has begun with these policies' entrants.
    pub fn play_on(&self, mut episode: Box<dyn Episode>, game: Match) -> Result<Played, RunError> {
        let unattended = game.policies.values().try_for_each(|policy| policy.check_unattended());
        unattended.map_err(RunError::BadInput)?;
        episode.advance();
        if episode.state().is_finished() {
            return Ok(Played { episode, transcript: Vec::new() });
        }
        let mut status = self.status.subscribe();
        let transcript = RUNTIME.block_on(async {
            tokio::select! {
                biased;
                _ = status.wait_for(|&it| it == Status::Interrupted) => Err(RunError::Interrupted),
                transcript = self.take_turns(&mut *episode, game) => transcript,
            }
        })?;
        Ok(Played { episode, transcript })
    }

    async fn take_turns(
        &self,
        episode: &mut dyn Episode,
        game: Match<'_>,
    ) -> Result<Vec<Exchange>, RunError> {
        let (mut commanders, mut transcript) = (self.commanders(game)?, Vec::new());
        while !episode.state().is_finished() {
            if *self.status.borrow() != Status::Running {
                return Err(RunError::Interrupted);
            }
            transcript.extend(take_turn(game.setup.game(), episode, &mut commanders).await?);
            episode.advance();
        }
        Ok(transcript)
    }

    /// Starts each seat's commander, but for people. It needs a Tokio runtime.
    pub fn commanders(&self, game: Match) -> Result<Commanders, RunError> {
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
    ) -> Result<Option<Box<dyn Commander>>, RunError> {
        let hosting = game.setup.hosting();
        Ok(Some(match policy {
            Policy::Baseline(_) | Policy::Human => return Ok(None),
            Policy::Prompt { text, model, .. } => {
                let client = self.client.clone().ok_or_else(no_provider)?;
                let seat = ModelSeat::new(Some(client), text, hosting, Throttling::WaitOut);
                Box::new(seat.with_model(model.clone()).sampled_as(game.seed, game.sample))
            }
            Policy::Program { command, .. } => {
                let program = Program::start(command).map_err(RunError::BrokenPolicy)?;
                Box::new(ExternalSeat::new(program, Some(hosting.turn_budget)))
            }
            Policy::Function { decide, .. } => Box::new(decide.clone()),
        }))
    }
}

fn no_provider() -> RunError {
    RunError::BadInput(NO_PROVIDER_HELP.into())
}
