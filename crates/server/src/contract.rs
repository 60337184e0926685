//! What the platform tells a game container: its variables and its config.

use std::sync::Arc;
use std::time::Duration;

use cogcade_engine::{AnyGame, BySeat, Object, SEATS, Setup, Value};
use cogcade_io::env::Environment;
use cogcade_io::uri::Uri;
use reqwest::Method;

use crate::artifacts::{Destination, Destinations};

pub(crate) const CONNECT_TIMEOUT_KEY: &str = "player_connect_timeout_seconds";
pub(crate) const LONGEST_CONNECT_TIMEOUT_SECONDS: u32 = 86_400;
const DEFAULT_GRACE: Duration = Duration::from_secs(20);

/// The `COGAME_*` and `COGCADE_*` variables.
pub(crate) struct Variables {
    pub host: String,
    pub port: u16,
    pub config: Option<Uri>,
    pub replay_to_load: Option<Uri>,
    pub destinations: Destinations,
    pub spectator_token: Option<String>,
    pub allows_outside_seats: bool,
    pub grace: Duration,
}

fn destination(env: &Environment, stem: &str) -> Result<Option<Destination>, String> {
    let method = |name: &str| match name.to_ascii_uppercase().as_str() {
        "PUT" => Ok(Method::PUT),
        "POST" => Ok(Method::POST),
        _ => Err(format!("give PUT or POST, not {name:?}")),
    };
    let method = env.parse(&format!("COGAME_{stem}_METHOD"), method)?;
    let uri = env.parse(&format!("COGAME_{stem}_URI"), Uri::parse)?;
    Ok(uri.map(|uri| Destination { uri, method: method.unwrap_or(Method::PUT) }))
}

impl Variables {
    pub fn read(env: &Environment) -> Result<Variables, String> {
        let port = |text: &str| text.parse().map_err(|_| format!("{text:?} is not a port number"));
        let seconds = |text: &str| {
            let seconds = text.parse().ok().and_then(|it| Duration::try_from_secs_f32(it).ok());
            seconds.ok_or_else(|| format!("{text:?} is not a number of seconds"))
        };
        let permission = |text: &str| match text.to_ascii_lowercase().as_str() {
            "allow" => Ok(true),
            "deny" => Ok(false),
            _ => Err(format!("give allow or deny, not {text:?}")),
        };
        Ok(Variables {
            host: env.get("COGAME_HOST").unwrap_or_else(|| "0.0.0.0".into()),
            port: env.parse("COGAME_PORT", port)?.unwrap_or(8080),
            config: env.parse("COGAME_CONFIG_URI", Uri::parse)?,
            replay_to_load: env.parse("COGAME_LOAD_REPLAY_URI", Uri::parse)?,
            destinations: Destinations {
                events: destination(env, "EVENTS")?,
                metrics: destination(env, "METRICS")?,
                replay: destination(env, "SAVE_REPLAY")?,
                results: destination(env, "RESULTS")?,
                player_failure: destination(env, "PLAYER_FAILURE")?,
            },
            spectator_token: env.get("COGCADE_SPECTATOR_TOKEN"),
            allows_outside_seats: env.parse("COGCADE_OUTSIDE_SEATS", permission)?.unwrap_or(true),
            grace: env.parse("COGCADE_GRACE_SECONDS", seconds)?.unwrap_or(DEFAULT_GRACE),
        })
    }
}

/// A config from the platform, checked.
pub struct HostedConfig {
    pub setup: Arc<dyn Setup>,
    pub seed: i64,
    pub tokens: BySeat<Option<String>>,
    pub connect_timeout: Option<Duration>,
}

impl HostedConfig {
    /// Unknown keys are only logged, since the platform has checked the schema.
    pub fn read(game: AnyGame, config: &Object) -> Result<HostedConfig, String> {
        let setup = game.configure(config)?;
        let tokens = tokens(config, fewest_seats(game))?;
        let seconds = |value: &Value| {
            let seconds = value
                .as_f64()
                .filter(|it| (0.0..=LONGEST_CONNECT_TIMEOUT_SECONDS.into()).contains(it));
            let wanted = || {
                format!("{CONNECT_TIMEOUT_KEY} must be from 0 to {LONGEST_CONNECT_TIMEOUT_SECONDS}")
            };
            seconds.map(Duration::from_secs_f64).ok_or_else(wanted)
        };
        let connect_timeout = config.get(CONNECT_TIMEOUT_KEY).map(seconds).transpose()?;
        game.unknown_keys(config)
            .iter()
            .for_each(|unknown| tracing::warn!("ignoring an {unknown}"));
        let seed = config
            .get("seed")
            .and_then(Value::as_i64)
            .filter(|&it| Some(it) != game.info().draw_seed());
        Ok(HostedConfig {
            setup,
            seed: seed.unwrap_or_else(cogcade_seats::draw_seed),
            tokens,
            connect_timeout,
        })
    }
}

/// The fewest players that the game's schema allows.
pub(crate) fn fewest_seats(game: AnyGame) -> usize {
    game.config_schema()["properties"]["players"]["minItems"]
        .as_u64()
        .map_or(SEATS, |it| it as usize)
}

fn tokens(config: &Object, fewest: usize) -> Result<BySeat<Option<String>>, String> {
    let list = |key| config.get(key).and_then(Value::as_array).into_iter().flatten();
    let mut given: Vec<_> = list("slots").map_while(|slot| slot.get("token")).collect();
    given.splice(..given.len().min(list("tokens").count()), list("tokens"));
    let tokens: Option<Vec<_>> =
        given.iter().map(|it| it.as_str().filter(|it| !it.is_empty())).collect();
    let tokens = tokens.filter(|it| (fewest..=SEATS).contains(&it.len()));
    let tokens = tokens.ok_or("tokens must be a list with one non-empty string for each seat")?;
    if tokens.iter().enumerate().any(|(seat, token)| tokens[..seat].contains(token)) {
        return Err("tokens must all be different".into());
    }
    Ok(BySeat::from_fn(|seat| tokens.get(seat.index()).map(|&token| token.to_owned())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unset_and_empty_variables_give_the_platforms_defaults() {
        for env in [Environment(&|_| None), Environment(&|_| Some(String::new()))] {
            let it = Variables::read(&env).unwrap();
            assert_eq!((&*it.host, it.port), ("0.0.0.0", 8080));
            assert!(it.replay_to_load.is_none() && it.destinations.results.is_none());
        }
    }
}
