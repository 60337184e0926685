//! The config as a replay header holds it.

use std::sync::LazyLock;

use cogcade_engine::config::Common;
use cogcade_engine::{Object, SEATS, Value, object};
use serde_json::json;

use crate::arena::shapes::map_spec;
use crate::config::{Config, Slot, Tuning};
use crate::hash::RESPAWN_TICKS;
use crate::rules::heroes::{
    ACCELERATION, BOUNCE_PERCENT, FRICTION, MAX_SPEED, STOP_SPEED, TURN_RATE,
};

/// Every key up to `roles`, in the original's order. `null` stands for the config's value. Most of
/// the rest belong to the capture-the-flag game that the original grew out of.
static TEMPLATE: LazyLock<Object> = LazyLock::new(|| {
    let physics = json!({
        "motionScale": 256, "accel": ACCELERATION, "frictionNum": FRICTION, "frictionDen": 256,
        "maxSpeed": MAX_SPEED, "stopThreshold": STOP_SPEED, "playerBouncePct": BOUNCE_PERCENT,
        "seed": null, "speed": 1, "lives": null, "hitPoints": null, "respawnTicks": RESPAWN_TICKS,
        "gunRange": 1050, "fireCooldownTicks": 12, "fireWindupTicks": 5, "carrierSpeedPct": 70,
        "aimTurnRate": TURN_RATE, "visionConeDeg": 60, "visionBubble": 90,
    });
    let arena = json!({
        "minPlayers": null, "startWaitTicks": null, "lobbyJoinTimeoutTicks": null,
        "gameOverTicks": null, "maxTicks": null, "maxGameTicks": null, "maxGames": null,
        "mapPath": "arena", "mapSeed": -1, "mapSize": "", "mapSymmetry": "", "mapColumns": 0,
        "mapWindows": -1, "mapPits": -1, "mapPitDensity": -1, "mapCenterFeature": "",
        "mapLayout": "", "mapEndzone": "", "mapEndzoneRadius": 0, "mapBaseDepth": 0,
    });
    let seating = json!({
        "closedRoster": false, "showPlayerLabels": null, "fastMode": null, "teams": 2,
        "scoring": "classic", "tokens": vec![""; SEATS], "slots": null, "players": null,
        "num_agents": null, "cogsPerTeam": 4, "loadout": "ctf", "floorPaint": false,
        "paintBuff": false, "hill": false, "paintTile": 34, "hillRadiusTiles": 2,
        "hillOwnPermille": 800, "hillDecisiveTicks": 720, "paintSpeedOwnPct": 125,
        "paintSpeedEnemyPct": 85, "paintHealTicks": 48,
    });
    let turns = json!({
        "turnTicks": null, "turnBudgetMs": null, "attempt1Ms": null, "retryMs": null,
        "turnSpacingMs": null, "wallClockBudgetSeconds": null, "maxOutputTokens": null,
        "regimes": ["resident"], "model": null, "fogOfWar": null, "roles": null,
    });
    [physics, arena, seating, turns].into_iter().flat_map(object).collect()
});

static MAP_SPEC: LazyLock<Value> = LazyLock::new(map_spec);

/// Keys of the template whose value the original's simulation reads, and this one takes as given.
const FIXED_KEYS: [&str; 12] = [
    "motionScale",
    "accel",
    "frictionNum",
    "frictionDen",
    "maxSpeed",
    "stopThreshold",
    "playerBouncePct",
    "respawnTicks",
    "aimTurnRate",
    "teams",
    "scoring",
    "floorPaint",
];

pub(super) fn write(config: &Config, common: &Common) -> String {
    let (tuning, settings) = (&config.scenario.tuning, &*config.settings);
    let mut slots = settings.slots.clone();
    slots.resize(SEATS, Slot::default());

    let mut header = TEMPLATE.clone();
    header.extend(common.to_object());
    header.extend(object(json!(tuning)));
    header.extend(object(json!(settings)));
    header.extend(object(json!({
        "maxGameTicks": tuning.max_ticks, "slots": slots, "sprayDamage": 3,
        "mapSpec": *MAP_SPEC,
    })));
    if tuning.version() == 1 {
        header.retain(|key, _| !Tuning::VERSION_2_KEYS.contains(&key.as_str()));
    }
    if common.model.is_empty() {
        header.shift_remove("model");
    }
    if common.players.is_empty() {
        header.shift_remove("players");
    }
    Value::Object(header).to_string()
}

/// Refuses a header from a different game of the original's family.
pub(super) fn check_supported(header: &Object) -> Result<(), String> {
    let fixed = FIXED_KEYS.map(|key| (key, &TEMPLATE[key]));
    let others = [("mapSpec", &*MAP_SPEC), ("handicaps", &Value::Null), ("perks", &Value::Null)];
    let differs = |&(key, wanted): &(&str, &Value)| header.get(key).is_some_and(|it| it != wanted);
    match fixed.into_iter().chain(others).find(differs) {
        Some((key, _)) => Err(format!("a replay with this value of {key} is not supported")),
        None => Ok(()),
    }
}

/// What the original assumes for a key that a header leaves out, where a live config differs.
pub(super) fn original_defaults() -> Object {
    object(json!({
        "lives": 3, "hitPoints": 3, "maxTicks": 7200, "turnTicks": 108, "gameOverTicks": 360,
    }))
}
