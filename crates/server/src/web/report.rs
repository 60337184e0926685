//! A page that lists many episodes, with the viewer for each of them under it.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use cogcade_engine::Playback;
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;

use super::{LoadedReplay, Parameters, pages, replay};

/// Its methods may block. Their errors are shown to the reader.
pub trait ServedReport: Send + Sync + 'static {
    /// A part of the page, from 0. It links to `episodes/SEED/EPISODE/client/replay`.
    fn page(&self, part: usize) -> Result<String, String>;
    fn open(&self, seed: i64, episode: usize) -> Result<ReportedEpisode, String>;
}

pub struct ReportedEpisode {
    pub playback: Box<dyn Playback>,
    pub file: Vec<u8>,
    /// The seats' replies, as JSON.
    pub replies: String,
}

type Shared = State<Arc<dyn ServedReport>>;
type Failure = (StatusCode, String);

pub(crate) fn report_routes(report: Arc<dyn ServedReport>) -> Router {
    let client =
        async |Path((_, _, name)): Path<(i64, usize, String)>| pages::named(Path(name)).await;
    Router::new()
        .route("/report", get(page))
        .route("/episodes/{seed}/{episode}/client/{name}", get(client))
        .route("/episodes/{seed}/{episode}/{route}", get(episode))
        .with_state(report)
}

async fn page(State(report): Shared, query: Parameters) -> Result<impl IntoResponse, Failure> {
    let part = query.get("part").and_then(|it| it.parse().ok()).unwrap_or(0);
    let page = aside(move || report.page(part)).await?;
    Ok(([(header::REFERRER_POLICY, "no-referrer")], Html(page)))
}

/// Hands the request to the routes that a single replay has.
async fn episode(
    State(report): Shared,
    Path((seed, episode, route)): Path<(i64, usize, String)>,
    mut request: Request,
) -> Result<Response, Failure> {
    let inner = format!("/{route}?{}", request.uri().query().unwrap_or_default()).parse();
    *request.uri_mut() = inner.map_err(|_| (StatusCode::NOT_FOUND, String::new()))?;
    let ReportedEpisode { playback, file, replies } =
        aside(move || report.open(seed, episode)).await?;
    let routes = replay(LoadedReplay::new(playback, file.into()).with("replies", replies));
    let Ok(response) = TowerToHyperService::new(routes).call(request).await;
    Ok(response)
}

/// Does slow work without holding up the replays that are playing.
async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, String> + Send + 'static,
) -> Result<T, Failure> {
    let done = tokio::task::spawn_blocking(work).await;
    let done = done.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    done.map_err(|why| (StatusCode::NOT_FOUND, why + "\n"))
}
