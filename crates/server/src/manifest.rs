//! The Coworld manifest template, made from a game's own types.

use cogcade_engine::info::Original;
use cogcade_engine::{AnyGame, Info, Object, SEATS, Value, object};
use reqwest::Url;
use serde_json::json;

use crate::contract::{CONNECT_TIMEOUT_KEY, LONGEST_CONNECT_TIMEOUT_SECONDS, fewest_seats};

const PROTOCOL: &str = include_str!("../PROTOCOL.md");
/// The runner's own time for pods to be scheduled and their images pulled.
const CONNECT_SECONDS: u64 = 180;

/// The image that a game is published in.
#[derive(Clone, Debug)]
pub struct Distribution {
    /// The name of the program, of its image and of its Compose service.
    pub program: String,
    /// Without one, the platform shows a replay by starting the game in replay mode.
    pub has_static_viewer: bool,
}

impl Distribution {
    pub fn program_path(&self) -> String {
        format!("/bin/{}", self.program)
    }
}

impl Default for Distribution {
    fn default() -> Distribution {
        Distribution { program: "cogcade".into(), has_static_viewer: true }
    }
}

/// What the one who uploads a game decides.
#[derive(Clone, Debug, Default)]
pub struct Publisher {
    /// The game's name on the platform, if it is not to be its own.
    pub name: Option<String>,
    pub owner: Option<String>,
    pub source_url: Option<String>,
    pub distribution: Distribution,
}

impl Publisher {
    fn runnable(&self, role: &str, arguments: &[&str]) -> Object {
        // `coworld build` fills it in from the Compose service of this name.
        let service = self.distribution.program.to_uppercase().replace('-', "_");
        let mut run = vec![self.distribution.program_path()];
        run.extend(arguments.iter().map(|&it| it.to_owned()));
        let mut runnable = object(
            json!({ "type": role, "image": format!("{{{{{service}_IMAGE}}}}"), "run": run }),
        );
        runnable.extend(self.source_url.clone().map(|url| ("source_url".into(), url.into())));
        runnable
    }
}

/// An address that a manifest may publish.
pub fn parse_source_url(text: &str) -> Result<String, String> {
    match Url::parse(text) {
        Ok(url) if !url.username().is_empty() || url.password().is_some() => {
            Err("a manifest is public, so its source address must hold no credentials".into())
        }
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(text.to_owned()),
        _ => Err("the source address must be an http or https URL".into()),
    }
}

/// The platform shows a page without the repository around it, so only such a link's words are kept.
fn without_local_links(page: &str) -> String {
    let mut parts = page.split("](../");
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let Some(at) = kept.rfind('[') {
            kept.remove(at);
        }
        kept += part.split_once(')').map_or(part, |(_, rest)| rest);
    }
    kept
}

pub fn manifest(game: AnyGame, publisher: &Publisher) -> Value {
    let info = game.info();
    let text = |value: &str| json!({ "type": "text", "value": without_local_links(value) });
    let section = |title: &str| {
        let found = PROTOCOL.split("\n## ").find(|section| section.starts_with(title));
        text(&format!("## {}", found.expect("the protocol's page has this section")))
    };
    let variants = info.variants.iter().map(|it| {
        let config = game_config(it.config);
        json!({ "id": it.id, "name": it.name, "description": it.description, "game_config": config })
    });
    let mut manifest = json!({
        "tags": info.tags,
        "episode_timeout_minutes": 20,
        "game": {
            "name": publisher.name.as_deref().unwrap_or(info.name),
            "description": info.description,
            "owner": publisher.owner.as_ref().unwrap_or(&publisher.distribution.program),
            "runnable": publisher.runnable("game", &["serve", info.name]),
            "config_schema": config_schema(game),
            "results_schema": results_schema(game),
            "protocols": { "player": section("Seats"), "global": section("Spectators") },
            "docs": { "readme": text(info.manual) },
            "log": log_hints(info),
        },
        "player": bundled_players(info, publisher),
        "variants": variants.collect::<Value>(),
        "certification": {
            "game_config": certification_config(game),
            "players": info.certification().players.map(|(id, _)| json!({ "player_id": id })),
        },
    });
    if publisher.distribution.has_static_viewer {
        manifest["game"]["replay_viewer"] = json!({ "bundle": "static-replay-viewer" });
    }
    manifest
}

fn log_hints(info: &Info) -> Value {
    let mut hints = json!({ "objective": info.description });
    if let Some(Original { event_log, .. }) = &info.original {
        let panel = |(title, kinds): &(_, _)| json!({ "title": title, "kinds": kinds });
        hints["agent_label_field"] = event_log.agent_key.into();
        hints["panels"] = event_log.panels.iter().map(panel).collect();
    }
    hints
}

fn results_schema(game: AnyGame) -> Value {
    let mut schema = game.results_schema();
    for (key, label, higher_is_better) in
        [("scores", "Score", true), ("fallbackTurns", "Turns played by the fallback", false)]
    {
        schema["properties"][key]["x-display"] =
            json!({ "label": label, "per_seat": true, "higher_is_better": higher_is_better });
    }
    schema
}

fn bundled_players(info: &Info, publisher: &Publisher) -> Vec<Object> {
    let mut players = info.certification().players.to_vec();
    players.sort_unstable();
    players.dedup();
    let describe = |(id, baseline)| {
        let baseline =
            &info.baselines[info.baseline(baseline).expect("a bundled player is a baseline")];
        let mut player = publisher.runnable("player", &["player"]);
        player.extend(object(json!({
            "id": id, "name": baseline.name, "description": baseline.description,
            "env": { "PLAYER_SCRIPTED": baseline.name },
        })));
        player
    };
    players.into_iter().map(describe).collect()
}

/// The runner reads the time-out too, so it is spelled out for both to agree on.
fn game_config(config: &str) -> Object {
    let mut config: Object =
        serde_json::from_str(config).expect("a shipped config is a JSON object");
    config.entry(CONNECT_TIMEOUT_KEY).or_insert(CONNECT_SECONDS.into());
    config
}

/// The lobby counts against an episode's time, and a fixture's own has no room for it.
fn certification_config(game: AnyGame) -> Object {
    let mut config = game_config(game.info().certification().config);
    let budget = config.get_mut("wallClockBudgetSeconds");
    if let Some((seconds, budget)) = budget.and_then(|it| it.as_u64().zip(Some(it))) {
        *budget = (seconds + CONNECT_SECONDS)
            .min(game.info().timing.wall_clock_budget_seconds.into())
            .into();
    }
    config
}

fn config_schema(game: AnyGame) -> Value {
    let mut schema = game.config_schema();
    schema["additionalProperties"] = false.into();
    schema["required"] = json!(["tokens", "players"]);
    schema["properties"]["tokens"] = json!({
        "description": "One secret for each seat, added by the runner.",
        "type": "array", "items": { "type": "string", "minLength": 1 },
        "minItems": fewest_seats(game), "maxItems": SEATS,
    });
    schema["properties"][CONNECT_TIMEOUT_KEY] = json!({
        "description": "How long the lobby waits for seats. It overrides lobbyJoinTimeoutTicks.",
        "type": "number", "minimum": 0, "maximum": LONGEST_CONNECT_TIMEOUT_SECONDS,
    });
    schema
}
