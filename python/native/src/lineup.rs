//! Who may sit where.

use std::sync::Arc;

use cogcade_engine::{BySeat, SEATS};
use cogcade_learning::Player;
use pyo3::prelude::*;

use crate::errors::exception;
use crate::game::Game;
use crate::policy::{PolicyArgument, SteeringArgument};

#[pyclass(frozen)]
pub struct Lineup(pub Arc<cogcade_learning::Lineup>);

#[pymethods]
impl Lineup {
    /// Each pool holds indices into `policies`, so that a batched policy in several seats is one.
    #[new]
    fn new(
        py: Python,
        game: &Game,
        steering: SteeringArgument,
        policies: Vec<PolicyArgument>,
        pools: [Option<Vec<usize>>; SEATS],
        shuffles_seats: bool,
    ) -> PyResult<Lineup> {
        let (setup, steering) = (game.setup.clone(), steering.steering(&*game.setup)?);
        let players = policies.into_iter().map(|it| it.player(&*setup, None));
        let players: Vec<Player> = players.collect::<PyResult<_>>()?;
        let pool = |pool: Vec<usize>| pool.into_iter().map(|it| players[it].clone()).collect();
        let pools = BySeat(pools.map(|it| it.map(pool)));
        let made =
            py.detach(|| cogcade_learning::Lineup::new(setup, steering, pools, shuffles_seats));
        Ok(Lineup(Arc::new(made.map_err(exception)?)))
    }

    #[getter]
    fn seats(&self) -> Vec<usize> {
        self.0.learners.iter().map(|seat| seat.index()).collect()
    }

    #[getter]
    fn choices(&self) -> Vec<u32> {
        self.0.steering.heads.iter().map(|head| head.choices).collect()
    }

    #[getter]
    fn feature_count(&self) -> usize {
        self.0.steering.feature_count
    }

    #[getter]
    fn steps_per_second(&self) -> f64 {
        self.0.steps_per_second()
    }

    #[getter]
    fn default_penalty(&self) -> f64 {
        self.0.default_penalty()
    }
}
