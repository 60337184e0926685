//! Playing episodes in process, as fast as their commanders answer.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock};

use cogcade_engine::{BySeat, Episode, Options, Setup};
use cogcade_io::env::Environment;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;

use crate::commander::{Commander, Commanders, Reply, Usage};
use crate::conditions::Conditions;
use crate::error::RunError;
use crate::external::ExternalSeat;
use crate::forecast::Forecast;
use crate::model::{Client, Model, ModelId, ModelOptions, ModelSeat, NO_PROVIDER_HELP, Providers};
use crate::policy::Policy;
use crate::program::programs_ended;
use crate::program_seat::{Bench, ProgramSeat};
use crate::prompt::Messages;
use crate::recording::Recording;
use crate::transcript::Exchange;
use crate::turn::take_turn_under;

/// Mixed into the sample, so that strict runs share no cached reply with others.
const STRICT_SAMPLE: u64 = u64::from_le_bytes(*b"strictly");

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
    /// By the name that a policy gives, if it gives one.
    models: HashMap<Option<String>, Arc<Model>>,
    conditions: Conditions,
    status: watch::Sender<Status>,
    bench: Arc<Bench>,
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

impl Match<'_> {
    fn start(self, options: Options) -> Box<dyn Episode> {
        let entrants = self.policies.map(|policy| policy.entrant(self.setup.game().info()));
        self.setup.start(self.seed, &entrants, options)
    }
}

pub struct Played {
    pub episode: Box<dyn Episode>,
    pub transcript: Vec<Exchange>,
}

impl Played {
    /// True if a seat ended it under strict conditions.
    pub fn is_unscored(&self) -> bool {
        self.transcript.iter().any(|exchange| exchange.forfeits)
    }

    /// An error if the episode is unscored, or ended because the game or its host broke down.
    pub fn check(&self) -> Result<(), RunError> {
        let state = self.episode.state();
        let (fault, detail) =
            (state.ending().filter(|it| it.is_fault()), &state.ledger().stop_detail);
        let detail = match fault {
            _ if !detail.is_empty() => detail.clone(),
            Some(rule) => rule.to_string(),
            None => return Ok(()),
        };
        let seed = state.seed();
        Err(if self.is_unscored() {
            RunError::Unscored { seed, detail }
        } else {
            RunError::GameFault { seed, detail }
        })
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

impl AsRef<Runner> for Runner {
    fn as_ref(&self) -> &Runner {
        self
    }
}

impl Runner {
    /// A runner for these policies. If any is a prompt, the environment must name a provider.
    pub fn new<'a>(
        setup: &dyn Setup,
        policies: impl IntoIterator<Item = &'a Policy>,
        options: &ModelOptions,
    ) -> Result<Runner, RunError> {
        let policies = Vec::from_iter(policies);
        policies.iter().try_for_each(|it| it.check_playable(setup)).map_err(RunError::BadInput)?;
        let named = |policy: &'a Policy| match policy {
            Policy::Prompt { model, .. } => Some(model),
            _ => None,
        };
        let names: Vec<_> = policies.into_iter().filter_map(named).collect();
        if names.is_empty() {
            return Ok(Runner::default());
        }
        setup.hosting().wording.check_briefing().map_err(RunError::BadInput)?;
        let (client, by_config) = (Arc::new(Client::local(options)), setup.hosting().model);
        let mut models = HashMap::<_, Arc<Model>>::new();
        let find_models = async {
            let providers =
                Providers::find(&Environment::PROCESS).await?.ok_or(NO_PROVIDER_HELP)?;
            for name in names {
                if !models.contains_key(name) {
                    let model =
                        Model::find(client.clone(), &providers, name.as_deref(), &by_config)
                            .await?;
                    // Two names for one model must share its backing off.
                    let twin = models.values().find(|it| it.id() == model.id()).cloned();
                    models.insert(name.clone(), twin.unwrap_or_else(|| Arc::new(model)));
                }
            }
            Ok(())
        };
        RUNTIME.block_on(find_models).map_err(RunError::BadInput)?;
        check_prices(&models, options).map_err(RunError::BadInput)?;
        Ok(Runner { client: Some(client), models, ..Runner::default() })
    }

    pub fn under(self, conditions: Conditions) -> Runner {
        Runner { conditions, ..self }
    }

    pub fn conditions(&self) -> &Conditions {
        &self.conditions
    }

    /// What an episode is likely to cost if none of its replies is cached. It calls nothing.
    pub fn forecast(&self, game: Match) -> Forecast {
        self.forecast_on(game.start(Options::default()), game)
    }

    /// The same for episodes on consecutive seeds, judged by the first few.
    pub fn forecast_series(&self, first: Match, episodes: u32) -> Forecast {
        let sampled = episodes.min(Forecast::SAMPLED_EPISODES as u32);
        let seeds = (0..sampled).map(|index| first.seed + i64::from(index));
        let costs = seeds.map(|seed| self.forecast(Match { seed, ..first }));
        costs.sum::<Forecast>().times(f64::from(episodes) / f64::from(sampled))
    }

    /// The same for the rest of an episode.
    pub fn forecast_on(&self, episode: Box<dyn Episode>, game: Match) -> Forecast {
        let prices = game.policies.map(|policy| self.answerer(policy)?.price());
        Forecast::of(episode, game.policies, &self.conditions, prices)
    }

    pub fn uses_models(&self) -> bool {
        self.client.is_some()
    }

    /// Where prompts will be sent, to be shown before the first call.
    pub fn announcement(&self) -> Option<String> {
        let models: BTreeSet<_> = self.models.values().map(|model| model.describe()).collect();
        let models = Vec::from_iter(models).join(", and to ");
        self.uses_models().then(|| format!("Prompts go to {models}."))
    }

    /// The model that answers a prompt.
    pub fn model_of(&self, policy: &Policy) -> Option<ModelId> {
        self.answerer(policy).map(|it| it.id().clone())
    }

    fn answerer(&self, policy: &Policy) -> Option<&Arc<Model>> {
        let Policy::Prompt { model, .. } = policy else { return None };
        self.models.get(model)
    }

    /// What the calls so far have cost, if every model has a price.
    pub fn dollars(&self) -> Option<f64> {
        let is_priced = self.models.values().all(|model| model.price().is_some());
        self.client.as_ref().filter(|_| is_priced).map(|client| client.dollars())
    }

    /// Sends other messages than a turn's to the model that answers a prompt, and blocks this thread.
    pub fn ask(&self, policy: &Policy, messages: &Messages) -> Result<Reply, RunError> {
        let unknown = || RunError::BadInput("this runner was made for other prompts".into());
        RUNTIME.block_on(self.answerer(policy).ok_or_else(unknown)?.write(messages))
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
        if let Some(client) = &self.client {
            client.halt(RunError::Interrupted);
        }
    }

    /// Plays a whole episode, blocking this thread. Never call it from async code.
    pub fn play(&self, game: Match, options: Options) -> Result<Played, RunError> {
        self.play_on(game.start(options), game)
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
            let turn = take_turn_under(
                &self.conditions,
                game.setup.game(),
                episode,
                &mut commanders,
                |_, _| {},
            );
            transcript.extend(turn.await?);
            episode.advance();
        }
        Ok(transcript)
    }

    /// Settles the open turn, for a caller that steps the episode itself. It keeps `commanders`
    /// from turn to turn, and they start on the first. Never call it from async code.
    pub fn play_turn(
        &self,
        episode: &mut dyn Episode,
        game: Match,
        commanders: &mut Option<Commanders>,
    ) -> Result<Vec<Exchange>, RunError> {
        RUNTIME.block_on(async {
            let commanders = match commanders {
                Some(started) => started,
                None => commanders.insert(self.commanders(game)?),
            };
            take_turn_under(&self.conditions, game.setup.game(), episode, commanders, |_, _| {})
                .await
        })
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
        let (mut hosting, mut sample) = (game.setup.hosting(), game.sample);
        if self.conditions.strict {
            // The one attempt has the whole turn.
            (hosting.first_attempt, sample) = (hosting.turn_budget, sample ^ STRICT_SAMPLE);
        }
        Ok(Some(match policy {
            Policy::Baseline(_) | Policy::Order { .. } | Policy::Human => return Ok(None),
            Policy::Prompt { text, .. } => {
                let unknown =
                    || RunError::BadInput("this runner was made for other prompts".into());
                let model = self.answerer(policy).ok_or_else(unknown)?.clone();
                Box::new(ModelSeat::new(Some(model), text, hosting).sampled_as(game.seed, sample))
            }
            Policy::Program { command, .. } => {
                let seat = |program| {
                    ExternalSeat::new(program, Some(hosting.turn_budget)).worded(hosting.wording)
                };
                Box::new(ProgramSeat::new(&self.bench, command, game.seed, seat)?)
            }
            Policy::Function { decide, .. } => Box::new(decide.clone()),
        }))
    }
}

/// A price that went unused, or a model without one, would let a run spend more than was meant.
fn check_prices(
    models: &HashMap<Option<String>, Arc<Model>>,
    options: &ModelOptions,
) -> Result<(), String> {
    let names: BTreeSet<_> = models.values().map(|model| model.id().name.as_str()).collect();
    let mut priced = options.prices.iter().filter_map(|price| price.model.as_deref());
    if let Some(stray) = priced.find(|name| !names.contains(name)) {
        let names = Vec::from_iter(names).join(", ");
        return Err(format!("there is a price for {stray}, but this run asks only {names}"));
    }
    match models.values().find(|model| model.price().is_none()) {
        Some(model) if options.most_dollars.is_some() => Err(format!(
            "a limit on cost needs the price of {}, in dollars for a million tokens in and out",
            model.id().name
        )),
        _ => Ok(()),
    }
}
