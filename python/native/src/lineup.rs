//! Who sits where.

use cogcade_engine::{BySeat, SEATS};
use cogcade_learning::Control;
use pyo3::prelude::*;

use crate::errors::invalid;
use crate::game::Game;

const LABEL: &str = "python";

#[pyclass(frozen)]
pub struct Lineup(pub cogcade_learning::Lineup);

#[pymethods]
impl Lineup {
    #[new]
    fn new(game: &Game, baselines: [Option<String>; SEATS], control: &str) -> PyResult<Lineup> {
        let control = match control {
            "raw" => Control::Raw,
            "text" => Control::Text,
            _ => Control::Orders,
        };
        let (setup, baselines) = (game.setup.clone(), BySeat(baselines));
        cogcade_learning::Lineup::new(setup, &baselines, control, LABEL)
            .map(Lineup)
            .map_err(invalid)
    }

    #[getter]
    fn seats(&self) -> Vec<usize> {
        self.0.learners.iter().map(|seat| seat.index()).collect()
    }

    #[getter]
    fn choices(&self) -> Vec<u32> {
        self.0.heads.iter().map(|head| head.choices).collect()
    }

    #[getter]
    fn feature_count(&self) -> usize {
        self.0.feature_count
    }
}
