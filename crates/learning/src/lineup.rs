//! Who may sit where, and how the learners steer.

use std::sync::Arc;

use cogcade_engine::{BySeat, Entrant, Options, PolicyKind, SEATS, Seat, Setup};
use cogcade_seats::{ModelOptions, RunError, Runner};

use crate::env::{Env, Player, Table};
use crate::seeds::{Purpose, pick};
use crate::steering::{Control, Steering};

pub struct Lineup {
    pub(crate) setup: Arc<dyn Setup>,
    runner: Arc<Runner>,
    /// Each episode draws one player from each seat's pool.
    pools: BySeat<Vec<Player>>,
    shuffles_seats: bool,
    opening: Opening,
    pub steering: Arc<Steering>,
    /// The learners' seats, before any shuffle.
    pub learners: Vec<Seat>,
}

/// How the episodes of a config begin.
struct Opening {
    /// A seat's mean score after one tick of play. Some games show none before that.
    score: f64,
    turn_ticks: u32,
}

impl Opening {
    fn of(setup: &dyn Setup) -> Opening {
        let entrants = BySeat::from_fn(|_| Entrant::deciding(PolicyKind::External, ""));
        let mut episode = setup.start(0, &entrants, Options::default());
        episode.advance();
        let first_tick = episode.state().tick();
        episode.step();
        let score = episode.state().scores().values().sum::<f64>() / SEATS as f64;
        episode.advance();
        Opening { score, turn_ticks: episode.state().tick() - first_tick }
    }
}

impl Lineup {
    /// A seat with no pool of opponents is a learner's. With `shuffles_seats`, each episode moves
    /// the whole table on by a drawn number of seats.
    pub fn new(
        setup: Arc<dyn Setup>,
        steering: Steering,
        opponents: BySeat<Option<Vec<Player>>>,
        shuffles_seats: bool,
    ) -> Result<Lineup, RunError> {
        let learners: Vec<_> =
            Seat::ALL.into_iter().filter(|&it| opponents[it].is_none()).collect();
        let steering = Arc::new(steering);
        let learner = || vec![Player::Learner(steering.clone())];
        let pools = BySeat(opponents.0.map(|pool| pool.unwrap_or_else(learner)));
        if learners.is_empty() {
            return Err(RunError::BadInput("the opponents leave no seat to play".into()));
        }
        if pools.values().any(Vec::is_empty) {
            return Err(RunError::BadInput("a pool of opponents is empty".into()));
        }
        let policies = || pools.values().flatten().filter_map(Player::policy);
        policies().try_for_each(|it| it.check_unattended()).map_err(RunError::BadInput)?;
        let runner = Arc::new(Runner::new(&*setup, policies(), &ModelOptions::default())?);
        let opening = Opening::of(&*setup);
        Ok(Lineup { setup, runner, pools, shuffles_seats, opening, steering, learners })
    }

    /// The seed decides the table too, so it names the whole episode.
    pub(crate) fn start(&self, seed: i64, replay: bool) -> Env {
        let rotation = if self.shuffles_seats { pick(seed, Purpose::Rotation, SEATS) } else { 0 };
        let seating = BySeat::from_fn(|seat| Seat::ALL[(seat.index() + rotation) % SEATS]);
        let players = BySeat::from_fn(|seat| {
            let pool = &self.pools.0[(seat.index() + SEATS - rotation) % SEATS];
            pool[pick(seed, Purpose::Opponent(seat.index()), pool.len())].clone()
        });
        let (setup, runner) = (self.setup.clone(), self.runner.clone());
        Env::start(Table { setup, runner, players, seating, sample: 0 }, seed, replay)
            .opening_with(self.opening.score)
    }

    /// How many steps make a second of broadcast.
    pub fn steps_per_second(&self) -> f64 {
        let ticks = match self.steering.control {
            Control::Raw { frame_skip } => frame_skip,
            Control::Orders | Control::Text => self.opening.turn_ticks,
        };
        f64::from(self.setup.game().info().ticks_per_second) / f64::from(ticks.max(1))
    }

    /// What an unusable reply costs unless the user says: more than any play could make up.
    pub fn default_penalty(&self) -> f64 {
        let scores = &self.setup.limits().scores;
        2.0 * (scores.end() - scores.start())
    }

    /// Refuses an episode that this lineup's learners could not carry on.
    pub(crate) fn check_fits(&self, env: &Env) -> Result<(), String> {
        let (ours, theirs) = (&self.setup, &env.table.setup);
        let config = |setup: &dyn Setup| (setup.game().info().name, setup.resolved(0));
        let is_steered_alike = |seat: &Seat| {
            env.table.players[*seat].steering().is_some_and(|it| {
                (it.control, it.layout) == (self.steering.control, self.steering.layout)
            })
        };
        let difference = if !Arc::ptr_eq(ours, theirs) && config(&**ours) != config(&**theirs) {
            "game or config"
        } else if env.learners().len() != self.learners.len() {
            "number of agents"
        } else if !env.learners().iter().all(is_steered_alike) {
            "control, frame skip or layout"
        } else {
            return Ok(());
        };
        Err(format!("the snapshot is of an environment with another {difference}"))
    }
}
