//! Replay files.

use std::path::{Path, PathBuf};

use cogcade_engine::replay::MAX_REPLAY_BYTES;
use cogcade_engine::{AnyGame, Playback, Value};
use cogcade_io::draft::{self, Existing};
use cogcade_io::file;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::{exception, invalid};

pub fn save(path: &Path, replay: &[u8], force: bool) -> PyResult<()> {
    draft::save(&[(path, replay)], Existing::replace_if(force)).map_err(exception)
}

pub fn open(path: &Path) -> PyResult<(AnyGame, Box<dyn Playback>)> {
    let bytes = file::read(path, MAX_REPLAY_BYTES).map_err(PyOSError::new_err)?;
    let opened = cogcade_catalog::CATALOG.open(&bytes);
    opened.map_err(|why| invalid(format!("cannot read {}: {why}", path.display())))
}

/// Everything in a replay, as one JSON object.
#[pyfunction]
pub fn read_replay(py: Python, path: PathBuf) -> PyResult<String> {
    py.detach(|| {
        let (_, mut playback) = open(&path)?;
        playback.seek(u32::MAX);
        let (state, outline) = (playback.state(), playback.outline());
        let parsed = |json: &str| serde_json::from_str::<Value>(json).expect("the engine's JSON");
        let mut events: Vec<_> = playback.events_file().lines().map(parsed).collect();
        // The closing summary is no event.
        events.pop();
        let replay = json!({
            "game": state.info().short_name,
            "seed": state.seed(),
            "config": outline.config,
            "results": parsed(&state.results()),
            "orders": playback.orders(),
            "failures": outline.failures,
            "events": events,
            "ticks": state.tick(),
            "final_hash": state.hash(),
            "problem": outline.verdict.problem,
        });
        Ok(replay.to_string())
    })
}
