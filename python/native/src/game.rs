//! A game with a checked config.

use std::sync::Arc;

use cogcade_engine::spaces::{Head, Spaces, check_action};
use cogcade_engine::{Setup, to_json};
use numpy::PyArray1;
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::invalid;

#[pyclass(frozen)]
pub struct Game {
    pub setup: Arc<dyn Setup>,
    pub variant: &'static str,
    pub spaces: Spaces,
}

#[pymethods]
impl Game {
    #[new]
    fn new(name: &str, variant: Option<&str>, changes: &str) -> PyResult<Game> {
        let game = cogcade_catalog::CATALOG.by_name(name).map_err(invalid)?;
        let changes = serde_json::from_str(changes).map_err(invalid)?;
        let config = game.variant_config(variant, &changes).map_err(invalid)?;
        let setup = game.configure(&config).map_err(invalid)?;
        let variant = game.info().variant(variant).map_err(invalid)?.id;
        Ok(Game { spaces: setup.spaces().map_err(invalid)?, setup, variant })
    }

    #[getter(name)]
    fn short_name(&self) -> &'static str {
        self.setup.game().info().short_name
    }

    #[getter]
    fn ticks_per_second(&self) -> u32 {
        self.setup.game().info().ticks_per_second
    }

    #[getter]
    fn default_baseline(&self) -> &'static str {
        self.setup.game().info().baselines[0].name
    }

    fn spaces(&self) -> String {
        to_json(&self.spaces)
    }

    fn order(&self, action: Vec<i64>) -> PyResult<String> {
        let action = checked(&self.spaces.heads, &action).map_err(invalid)?;
        Ok(self.setup.game().action_order(&action).map_err(invalid)?.to_string())
    }
}

/// An action with one valid choice for each head.
pub fn checked(heads: &[Head], action: &[i64]) -> Result<Vec<u32>, String> {
    let narrow = |&choice| u32::try_from(choice).map_err(|_| format!("no head takes {choice}"));
    let action = action.iter().map(narrow).collect::<Result<Vec<_>, _>>()?;
    check_action(heads, &action).map(|()| action)
}

#[pyfunction]
pub fn catalog() -> String {
    let games = cogcade_catalog::CATALOG.games.iter().map(|game| {
        let info = game.info();
        json!({
            "name": info.short_name,
            "description": info.description,
            "variants": info.variants.iter().map(|it| it.id).collect::<Vec<_>>(),
            "baselines": info.baselines.iter().map(|it| it.name).collect::<Vec<_>>(),
            "cooperative": info.cooperative,
        })
    });
    to_json(&games.collect::<Vec<_>>())
}

#[pyfunction]
pub fn view_features<'py>(
    py: Python<'py>,
    game: &str,
    view: &str,
) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let view = serde_json::from_str(view).map_err(|why| invalid(format!("not a view: {why}")))?;
    let features =
        cogcade_catalog::CATALOG.by_name(game).and_then(|game| game.view_features(&view));
    Ok(PyArray1::from_vec(py, features.map_err(invalid)?))
}
