//! The game container.

use std::sync::Arc;
use std::time::Duration;

use cogcade_engine::AnyGame;
use cogcade_engine::replay::MAX_REPLAY_BYTES;
use cogcade_io::env::Environment;
use cogcade_io::file;
use cogcade_io::http::Network;
use cogcade_io::uri::Uri;
use cogcade_seats::model::{Client, Model, Providers};
use tokio::time::{Instant, sleep};

use crate::contract::{HostedConfig, Variables};
use crate::episode_loop::look_after_viewers;
use crate::error::ServeError;
use crate::host::{HostSettings, host};
use crate::hub::Hub;
use crate::web::{self, LoadedReplay};

/// Long enough for the last messages and close frames to leave.
const FLUSH_TIME: Duration = Duration::from_millis(100);

/// Hosts one episode as the environment's variables say, or plays a replay until stopped.
pub async fn serve(game: AnyGame) -> Result<(), ServeError> {
    let stopped = web::stop_signal();
    let variables = Variables::read(&Environment::PROCESS).map_err(ServeError::BadInput)?;
    tokio::pin!(stopped);
    if let Some(uri) = &variables.replay_to_load {
        return tokio::select! {
            error = play_replay(game, uri, &variables) => error,
            () = stopped => Ok(()),
        };
    }
    let hub = tokio::select! {
        hub = host_episode(game, &variables) => hub?,
        () = &mut stopped => return Err(ServeError::Failed("stopped by a signal before the results were written".into())),
    };
    linger(&hub, variables.grace, stopped).await;
    Ok(())
}

/// Sends the seats away, and serves viewers for the grace: the runner may not have looked yet.
async fn linger(hub: &Hub, grace: Duration, stopped: impl Future<Output = ()>) {
    hub.seats().close();
    hub.viewers().dismiss_seats();
    tokio::select! {
        () = sleep(grace) => {}
        () = stopped => {}
        never = look_after_viewers(hub) => never,
    }
    hub.viewers().dismiss_everyone();
    sleep(FLUSH_TIME).await;
}

async fn host_episode(game: AnyGame, variables: &Variables) -> Result<Arc<Hub>, ServeError> {
    let started = Instant::now();
    let missing = "COGAME_CONFIG_URI is not set; to play without the platform, use `cogcade play`";
    let uri = variables.config.as_ref().ok_or_else(|| ServeError::BadInput(missing.into()))?;
    let bytes = uri.read(file::MAX_TEXT_BYTES).await.map_err(ServeError::BadInput)?;
    let HostedConfig { setup, seed, tokens, connect_timeout } = file::parse_config(&bytes)
        .and_then(|config| HostedConfig::read(game, &config))
        .map_err(|why| ServeError::BadInput(format!("the config at {uri} is unusable: {why}")))?;
    variables.destinations.prepare().map_err(ServeError::Failed)?;

    let hub = Hub::new(&*setup, tokens, variables.spectator_token.clone());
    let address = web::listen(&variables.host, variables.port, web::live(hub.clone())).await;
    tracing::info!("{} is listening on {}", game.info().name, address.map_err(ServeError::Failed)?);
    // After the listener is up, because the key may have to be fetched.
    let model = find_model(None, &setup.hosting().model).await.map_err(ServeError::BadInput)?;
    let settings = HostSettings {
        setup,
        seed,
        connect_timeout,
        allows_outside_seats: variables.allows_outside_seats,
        wants_events: variables.destinations.events.is_some()
            || variables.destinations.metrics.is_some(),
        model,
        started,
    };
    let artifacts = host(&hub, &settings).await.map_err(ServeError::BadInput)?;
    let say_final = async |is_scored| {
        if game.info().seat_habits().get_final {
            hub.seats().announce_final(is_scored);
            // The sockets write it now, ahead of the results.
            tokio::task::yield_now().await;
        }
    };
    artifacts
        .write(&variables.destinations, &Network, say_final)
        .await
        .map_err(ServeError::Failed)?;
    tracing::info!("the episode is over and its artifacts are written");
    Ok(hub)
}

/// The model for prompts that cannot wait out its troubles. `None` if no provider is named.
pub(crate) async fn find_model(
    by_policy: Option<&str>,
    by_config: &str,
) -> Result<Option<Arc<Model>>, String> {
    let Some(providers) = Providers::find(&Environment::PROCESS).await? else { return Ok(None) };
    let model = Model::find(Arc::new(Client::hosted()), &providers, by_policy, by_config).await?;
    tracing::info!("prompts go to {}", model.describe());
    Ok(Some(Arc::new(model)))
}

async fn play_replay(game: AnyGame, uri: &Uri, variables: &Variables) -> Result<(), ServeError> {
    let bytes = uri.read(MAX_REPLAY_BYTES).await.map_err(ServeError::BadInput)?;
    let playback =
        game.open(&bytes).map_err(|why| ServeError::BadInput(format!("{uri}: {why}")))?;
    if let Some(problem) = &playback.outline().verdict.problem {
        tracing::warn!("{uri} does not verify: {problem}");
    }
    let routes = web::replay(LoadedReplay::new(playback, bytes.into()));
    let address =
        web::listen(&variables.host, variables.port, routes).await.map_err(ServeError::Failed)?;
    tracing::info!("{} is listening on {address}, with a replay", game.info().name);
    std::future::pending().await
}

#[cfg(test)]
mod tests {
    use cogcade_engine::{BySeat, Object, Seat};

    use super::*;
    use crate::hub::{Outgoing, ViewerKind};

    #[tokio::test(start_paused = true)]
    async fn seats_are_closed_at_once_and_viewers_after_twenty_seconds() {
        let grace = Variables::read(&Environment(&|_| None)).unwrap().grace;
        let setup = cogcade_catalog::CATALOG.games[0].configure(&Object::new()).unwrap();
        let hub = Hub::new(&*setup, BySeat::default(), None);
        let (_connection, seat) = hub.sit(Seat::ALL[0]).unwrap();
        let (viewer, started) = (hub.admit(ViewerKind::Anyone).unwrap(), Instant::now());
        let closing_second = async |mut outgoing: Outgoing| {
            while outgoing.next().await.is_some() {}
            started.elapsed().as_secs()
        };
        let lingering = linger(&hub, grace, std::future::pending());
        let closed = tokio::join!(lingering, closing_second(seat), closing_second(viewer));
        assert_eq!(closed, ((), 0, 20));
    }
}
