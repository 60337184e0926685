//! The Coworld manifest template, made from a game's own types.

use cogcade_engine::{AnyGame, Object, SEATS, Value};
use serde_json::json;

use crate::contract::{CONNECT_TIMEOUT_KEY, LONGEST_CONNECT_TIMEOUT_SECONDS, fewest_seats};

const PROTOCOL: &str = include_str!("../PROTOCOL.md");
/// Filled in by `coworld build`, from the Compose service of this name.
const IMAGE: &str = "{{COGCADE_IMAGE}}";
const PROGRAM: &str = "/bin/cogcade";

pub fn manifest(game: AnyGame) -> Value {
    let info = game.info();
    let text = |value: &str| json!({ "type": "text", "value": value });
    let section = |title: &str| {
        let found = PROTOCOL.split("\n## ").find(|section| section.starts_with(title));
        text(&format!("## {}", found.expect("the protocol's page has this section")))
    };
    let variants = info.variants.iter().map(|it| {
        let config = game_config(game, it.config);
        json!({ "id": it.id, "name": it.name, "description": it.description, "game_config": config })
    });
    json!({
        "tags": info.tags,
        "episode_timeout_minutes": 20,
        "game": {
            "name": info.name,
            "description": info.description,
            "owner": "cogcade",
            "runnable": {
                "type": "game",
                "image": IMAGE,
                "run": [PROGRAM, "serve", info.name],
                "env": { "ANTHROPIC_API_KEY_URI": format!("secret://coworld/{}/anthropic_api_key", info.name) },
            },
            "config_schema": config_schema(game),
            "results_schema": game.results_schema(),
            "protocols": { "player": section("Seats"), "global": section("Spectators") },
            "docs": { "readme": text(info.manual) },
            "replay_viewer": { "bundle": "static-replay-viewer" },
        },
        "player": bundled_players(game),
        "variants": variants.collect::<Value>(),
        "certification": {
            "game_config": game_config(game, info.certification().config),
            "players": info.certification().players.map(|(id, _)| json!({ "player_id": id })),
        },
    })
}

fn bundled_players(game: AnyGame) -> Vec<Value> {
    let info = game.info();
    let mut players = info.certification().players.to_vec();
    players.sort_unstable();
    players.dedup();
    let describe = |(id, baseline)| {
        let baseline =
            &info.baselines[info.baseline(baseline).expect("a bundled player is a baseline")];
        json!({
            "type": "player", "id": id, "name": baseline.name, "description": baseline.description,
            "image": IMAGE, "run": [PROGRAM, "player"], "env": { "PLAYER_SCRIPTED": baseline.name },
        })
    };
    players.into_iter().map(describe).collect()
}

/// The runner reads the time-out too, so it is spelled out for both to agree on.
fn game_config(game: AnyGame, config: &str) -> Object {
    let mut config: Object =
        serde_json::from_str(config).expect("a shipped config is a JSON object");
    let lobby =
        game.configure(&config).expect("a shipped config is usable").hosting().lobby_timeout;
    config.extend(lobby.map(|it| (CONNECT_TIMEOUT_KEY.into(), it.as_secs().into())));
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
