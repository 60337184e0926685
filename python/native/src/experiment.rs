//! Policies and their schedule, from which any seed can be played anywhere.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};

use cogcade_engine::{BySeat, Seat, Setup, to_json};
use cogcade_lab::{EpisodeResult, Error, LabelledPolicy, Planned, Seating};
use cogcade_learning::{Env, Player, Table, play_out};
use cogcade_seats::{Conditions, ModelOptions, Policy, RunError, parse_dollars};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::{exception, invalid};
use crate::game::Game;
use crate::policy::{FirstRaised, PolicyArgument, SIGNAL_PERIOD, signals};

/// How many episodes are played side by side for batched policies, unless the user says. Programs
/// and prompts are asked one at a time, and each program is a process.
const SIDE_BY_SIDE: usize = 256;
const SIDE_BY_SIDE_WITH_PROGRAMS: usize = 8;

/// A policy as the lab knows it, and as it plays beside a batched one.
fn enter(
    policy: PolicyArgument,
    game: &Game,
    raised: &FirstRaised,
) -> PyResult<(LabelledPolicy, Player)> {
    if let PolicyArgument::Named(name) = &policy {
        let entry = LabelledPolicy::parse(game.setup.game().info(), name).map_err(invalid)?;
        let player = Player::Policy(Arc::new(entry.policy.clone()));
        return Ok((entry, player));
    }
    let player = policy.player(&*game.setup, Some(raised))?;
    Ok((player.as_policy().into(), player))
}

#[derive(FromPyObject)]
enum CacheArgument {
    Usual(bool),
    Folder(PathBuf),
}

/// The attributes of a recipe that concern how seats are asked.
#[derive(FromPyObject)]
struct Models {
    cache: CacheArgument,
    rate: Option<u32>,
    max_calls: Option<u64>,
    effort: Option<String>,
    /// Each as `--price` takes it.
    prices: Vec<String>,
    max_cost: Option<f64>,
    strict: bool,
    briefing: Option<PathBuf>,
}

impl Models {
    fn options(self) -> PyResult<ModelOptions> {
        let prices = self.prices.iter().map(|price| price.parse());
        let most_dollars = self.max_cost.map(|dollars| parse_dollars(&dollars.to_string()));
        Ok(ModelOptions {
            cache: match self.cache {
                CacheArgument::Usual(is_used) => ModelOptions::default_cache().filter(|_| is_used),
                CacheArgument::Folder(folder) => Some(folder),
            },
            calls_per_minute: self.rate,
            most_calls: self.max_calls,
            prices: prices.collect::<Result<_, _>>().map_err(invalid)?,
            most_dollars: most_dollars.transpose().map_err(invalid)?,
            effort: self.effort.map(|it| it.parse()).transpose().map_err(invalid)?,
        })
    }
}

#[pyclass(frozen)]
pub struct Experiment {
    pub inner: Arc<cogcade_lab::Experiment>,
    setup: Arc<dyn Setup>,
    /// Those that are measured, and then the field.
    players: Vec<Player>,
    raised: FirstRaised,
}

#[pymethods]
impl Experiment {
    #[new]
    fn new(
        py: Python,
        game: &Game,
        policies: Vec<PolicyArgument>,
        schedule: &str,
        field: Vec<PolicyArgument>,
        models: Models,
    ) -> PyResult<Experiment> {
        let (raised, mut players) = (FirstRaised::default(), Vec::new());
        let mut enter = |policies: Vec<PolicyArgument>| -> PyResult<Vec<LabelledPolicy>> {
            let entered = policies.into_iter().map(|it| enter(it, game, &raised));
            let (entries, entered): (_, Vec<_>) = entered.collect::<PyResult<_>>()?;
            players.extend(entered);
            Ok(entries)
        };
        let conditions =
            Conditions::read(models.strict, models.briefing.as_deref()).map_err(invalid)?;
        let (policies, models) = (enter(policies)?, models.options()?);
        let seating = match schedule {
            "field" => Seating::Field(enter(field)?),
            "team" => Seating::Team,
            "league" => Seating::League,
            _ => {
                return Err(invalid(format!(
                    "schedule is field, team or league, not {schedule:?}"
                )));
            }
        };
        let (setup, variant) = (game.setup.clone(), game.variant);
        let made =
            py.detach(|| cogcade_lab::Experiment::new(setup, variant, policies, seating, &models));
        let inner = Arc::new(made.map_err(exception)?.under(conditions));
        Ok(Experiment { inner, setup: game.setup.clone(), players, raised })
    }

    #[getter]
    fn identity(&self) -> String {
        to_json(self.inner.identity())
    }

    #[getter]
    fn calls(&self) -> u64 {
        self.inner.calls()
    }

    /// Refuses an experiment that differs from the one that was made on another machine.
    fn expect(&self, identity: &str) -> PyResult<()> {
        let expected = serde_json::from_str(identity).map_err(invalid)?;
        self.inner.identity().change_from(&expected).map_or(Ok(()), |change| {
            Err(PyRuntimeError::new_err(format!(
                "a worker would play another evaluation: {change}"
            )))
        })
    }

    /// The results of one seed, as JSON.
    fn play_seed(&self, py: Python, seed: i64, record: bool, one_seat: bool) -> PyResult<String> {
        let played = py.detach(|| match self.side_by_side() {
            Some(_) => self.play_side_by_side(&self.inner.identity().plan(seed, one_seat), record),
            None => self.inner.play_seed(seed, record, one_seat),
        });
        self.or_raise(py, played.map(|it| to_json(&it)).map_err(Error::from))
    }
}

impl Experiment {
    /// How many episodes to play side by side by default, if any policy is batched.
    pub fn side_by_side(&self) -> Option<usize> {
        let is_slow =
            |it: &Player| matches!(it.as_policy(), Policy::Program { .. } | Policy::Prompt { .. });
        let has_slow = self.players.iter().any(is_slow);
        let has_batched = self.players.iter().any(|it| matches!(it, Player::Batched(_)));
        has_batched.then_some(if has_slow { SIDE_BY_SIDE_WITH_PROGRAMS } else { SIDE_BY_SIDE })
    }

    /// Plays on this thread. Call it detached.
    pub fn play_side_by_side(
        &self,
        episodes: &[Planned],
        record: bool,
    ) -> Result<Vec<EpisodeResult>, RunError> {
        let start = |planned: &Planned| {
            let game = self.inner.planned_game(planned);
            let table = Table {
                setup: self.setup.clone(),
                runner: self.inner.clone(),
                players: planned.seats.map(|&policy| self.players[policy].clone()),
                seating: BySeat(Seat::ALL),
                sample: game.sample,
            };
            // The lab plays an episode of native policies again when it wants its replay.
            Env::start(table, game.seed, record && !game.policies.values().all(|it| it.is_native()))
        };
        let mut envs: Vec<_> = episodes.iter().map(start).collect();
        play_out(&mut envs, &mut signals())?;
        let result = |(planned, env): (_, Env)| self.inner.result_of(planned, &env.into_played());
        Ok(episodes.iter().zip(envs).map(result).collect())
    }

    /// A policy's own exception, or Ctrl-C, takes the place of the error that it led to.
    pub fn or_raise<T>(&self, py: Python, outcome: Result<T, Error>) -> PyResult<T> {
        match self.raised.get() {
            Some(raised) => Err(raised.clone_ref(py)),
            None => outcome.map_err(exception),
        }
    }

    /// Runs Python's signal handlers, and interrupts the experiment if one raises.
    pub fn check_signals(&self) -> bool {
        let Err(error) = Python::attach(|py| py.check_signals()) else { return false };
        self.raised.get_or_init(|| error);
        self.inner.interrupt();
        true
    }

    /// Does work on another thread, since only this one can see Ctrl-C. Call it detached.
    pub fn interruptibly<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let (sender, outcome) = mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(move || sender.send(work()).is_ok());
            loop {
                match outcome.recv_timeout(SIGNAL_PERIOD) {
                    Err(RecvTimeoutError::Timeout) => _ = self.check_signals(),
                    done => return done.expect("the work does not panic"),
                }
            }
        })
    }
}
