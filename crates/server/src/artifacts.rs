//! What an episode leaves behind, and the order in which it is written.

use bytes::Bytes;
use cogcade_engine::{Episode, Seat};
use cogcade_io::file;
use cogcade_io::http::Transport;
use cogcade_io::uri::Uri;
use reqwest::Method;
use serde_json::json;

#[derive(Clone, Debug)]
pub struct Artifacts {
    pub events: Bytes,
    pub metrics: Bytes,
    pub replay: Bytes,
    pub results: Bytes,
    /// The report on seats that never registered.
    pub player_failure: Option<Bytes>,
}

#[derive(Clone)]
pub struct Destination {
    pub uri: Uri,
    pub method: Method,
}

/// An artifact with no destination is skipped.
#[derive(Clone, Default)]
pub struct Destinations {
    pub events: Option<Destination>,
    pub metrics: Option<Destination>,
    pub replay: Option<Destination>,
    pub results: Option<Destination>,
    pub player_failure: Option<Destination>,
}

/// A seat that had not registered when the lobby ended.
pub(crate) struct NoShow {
    pub seat: Seat,
    pub had_connected: bool,
}

impl NoShow {
    fn describe(&self) -> String {
        let fault = if self.had_connected { "did not register in time" } else { "never connected" };
        format!("the player in slot {} {fault}, so the baseline took its seat", self.seat)
    }
}

impl Artifacts {
    pub(crate) fn of(episode: &dyn Episode, no_shows: &[NoShow]) -> Artifacts {
        let report = |lowest: &NoShow| {
            let message = no_shows.iter().map(NoShow::describe).collect::<Vec<_>>().join("; ");
            format!("{}\n", json!({ "message": message, "failed_policy_index": lowest.seat }))
                .into()
        };
        Artifacts {
            events: episode.events_file().into(),
            metrics: format!("{}\n", episode.metrics()).into(),
            replay: Bytes::copy_from_slice(episode.replay().unwrap_or_default()),
            results: (episode.state().results() + "\n").into(),
            player_failure: no_shows.first().map(report),
        }
    }

    /// The platform stops the game once the replay and results both exist, and throws the episode
    /// away if it finds a no-show's report first. Only the loss of those two is an error.
    /// `before_results` is told whether the replay was kept, and is the seats' last chance of news.
    pub async fn write(
        &self,
        to: &Destinations,
        transport: &dyn Transport,
        before_results: impl AsyncFnOnce(bool),
    ) -> Result<(), String> {
        const JSON: &str = "application/json";
        let write = async |to: &Option<Destination>, bytes: &Bytes, content_type| match to {
            Some(Destination { uri, method }) => {
                uri.write(transport, bytes.clone(), method.clone(), content_type).await
            }
            None => Ok(()),
        };
        let warn = |why| tracing::warn!("{why}");
        write(&to.events, &self.events, JSON).await.unwrap_or_else(warn);
        write(&to.metrics, &self.metrics, JSON).await.unwrap_or_else(warn);
        let replay = write(&to.replay, &self.replay, "application/octet-stream").await;
        before_results(replay.is_ok()).await;
        let results = write(&to.results, &self.results, JSON).await;
        replay.and(results)?;
        if let Some(report) = &self.player_failure {
            write(&to.player_failure, report, JSON).await.unwrap_or_else(warn);
        }
        Ok(())
    }
}

impl Destinations {
    /// Finds out before an episode is played that it could not be kept.
    pub(crate) fn prepare(&self) -> Result<(), String> {
        if self.replay.is_none() && self.results.is_none() {
            tracing::warn!("without COGAME_RESULTS_URI or COGAME_SAVE_REPLAY_URI, nothing is kept");
        }
        [&self.replay, &self.results].into_iter().flatten().try_for_each(|to| match &to.uri {
            Uri::File(path) => file::prepare_file(path),
            Uri::Http(_) => Ok(()),
        })
    }
}
