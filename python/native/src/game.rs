//! A game with a checked config.

use std::sync::Arc;

use cogcade_engine::spaces::{Layout, Spaces};
use cogcade_engine::{Setup, Value, to_json};
use cogcade_learning::checked;
use numpy::PyArray1;
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::invalid;

#[pyclass(frozen)]
pub struct Game {
    pub setup: Arc<dyn Setup>,
    pub variant: &'static str,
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
        Ok(Game { setup, variant })
    }

    #[getter(name)]
    fn short_name(&self) -> &'static str {
        self.setup.game().info().short_name
    }

    #[getter]
    fn default_baseline(&self) -> &'static str {
        self.setup.game().info().baselines[0].name
    }

    fn spaces(&self, layout: i64) -> PyResult<String> {
        Ok(to_json(&self.spaces_in(read_layout(layout)?)?))
    }

    fn order(&self, action: Vec<i64>, layout: i64, view: Option<&str>) -> PyResult<String> {
        let (layout, view) = (read_layout(layout)?, view.map(read_view).transpose()?);
        let action = checked(&self.spaces_in(layout)?.heads, &action).map_err(invalid)?;
        let order = self.setup.game().seat_order(layout, &action, view.as_ref());
        Ok(order.map_err(invalid)?.to_string())
    }
}

impl Game {
    fn spaces_in(&self, layout: Layout) -> PyResult<Spaces> {
        self.setup.spaces_in(layout).map_err(invalid)
    }
}

pub fn read_layout(number: i64) -> PyResult<Layout> {
    number.try_into().map_err(invalid)
}

fn read_view(json: &str) -> PyResult<Value> {
    serde_json::from_str(json).map_err(|why| invalid(format!("not a view: {why}")))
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
    layout: i64,
) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let game = cogcade_catalog::CATALOG.by_name(game).map_err(invalid)?;
    let features = game.view_features_in(read_layout(layout)?, &read_view(view)?);
    Ok(PyArray1::from_vec(py, features.map_err(invalid)?))
}
