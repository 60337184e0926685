//! One hosted episode on this machine, over real sockets, to see a player play.

use std::time::Duration;

use cogcade_engine::{AnyGame, BySeat, Catalog, Failure, Object, Value, object};
use futures_util::future::try_join_all;
use serde_json::json;
use tokio::time::Instant;
use tracing::Dispatch;

use crate::error::ServeError;
use crate::host::{HostSettings, host};
use crate::hub::Hub;
use crate::local::new_token;
use crate::player::{self, PlayerPolicy};
use crate::serve::find_model;
use crate::{block_on, web};

const TIME_TO_CONNECT: Duration = Duration::from_secs(60);

/// How the player fared, over all the seats that it took.
#[derive(Debug)]
pub struct Trial {
    pub seats: usize,
    pub own_turns: u32,
    pub fallback_turns: u32,
    pub first_failure: Option<Failure>,
    /// It is a prompt, and no provider is named.
    pub lacked_model: bool,
    pub is_prompt: bool,
}

impl Trial {
    /// A model may lapse now and then, and a program must not.
    pub fn has_passed(&self) -> bool {
        self.fallback_turns == 0 || self.lacked_model || self.is_prompt && self.own_turns > 0
    }
}

pub(super) fn play(
    catalog: Catalog,
    game: AnyGame,
    config: &Object,
    policy: &PlayerPolicy,
) -> Result<Trial, ServeError> {
    let mut config = config.clone();
    config.extend(object(json!({ "turnSpacingMs": 0, "fastMode": true })));
    // The host's log would repeat on every turn what the trial says once.
    tracing::dispatcher::with_default(&Dispatch::none(), || {
        block_on(host_it(catalog, game, &config, policy))
    })
}

async fn host_it(
    catalog: Catalog,
    game: AnyGame,
    config: &Object,
    policy: &PlayerPolicy,
) -> Result<Trial, ServeError> {
    let setup = game.configure(config).map_err(ServeError::BadInput)?;
    let (is_prompt, model) = match policy {
        PlayerPolicy::Hosted { baseline: None, model, .. } => {
            let found = find_model(model.as_deref(), &setup.hosting().model).await;
            (true, found.map_err(ServeError::BadInput)?)
        }
        _ => (false, None),
    };
    // Seats differ, so the policy takes them all, unless each costs money.
    let tokens = BySeat::from_fn(|seat| (!is_prompt || seat.index() == 0).then(new_token));
    let hub = Hub::new(&*setup, tokens.clone(), None);
    let address = web::listen("127.0.0.1", 0, web::live(hub.clone())).await;
    let address = address.map_err(ServeError::Failed)?;
    let urls = tokens.iter().filter_map(|(seat, token)| {
        Some(format!("ws://{address}/player?slot={seat}&token={}", token.as_ref()?))
    });
    let urls: Vec<_> = urls.collect();
    let lacked_model = is_prompt && model.is_none();
    let settings = HostSettings {
        setup,
        seed: config.get("seed").and_then(Value::as_i64).unwrap_or(1),
        connect_timeout: Some(TIME_TO_CONNECT),
        allows_outside_seats: true,
        wants_events: false,
        model,
        started: Instant::now(),
    };
    let hosted = async {
        let artifacts = host(&hub, &settings).await.map_err(ServeError::BadInput)?;
        hub.seats().close();
        Ok(artifacts)
    };
    let players = urls.iter().map(|url| player::play(catalog, url, policy.clone(), None));
    let players = async { try_join_all(players).await.map_err(ServeError::Failed) };
    let (artifacts, _) = tokio::try_join!(hosted, players)?;

    let mut playback = game.open(&artifacts.replay).map_err(ServeError::Failed)?;
    playback.seek(u32::MAX);
    let accounts = || playback.state().ledger().seats.values();
    Ok(Trial {
        seats: urls.len(),
        own_turns: accounts().map(|it| it.own_turns).sum(),
        fallback_turns: accounts().map(|it| it.fallback_turns).sum(),
        first_failure: playback.outline().failures.first().cloned(),
        lacked_model,
        is_prompt,
    })
}
