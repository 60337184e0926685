//! The config as a replay header holds it.

use cogcade_engine::config::{Common, Origin, Player, keys_in_order};
use cogcade_engine::{BySeat, SEATS, object, to_json, to_value};
use serde_json::json;

use crate::config::{Config, Settings};
use crate::geometry::{
    ARENA, BALL_HALF, BAR_HALF_THICKNESS, BRICK_COLUMNS, BRICK_HALF_WIDTH, BRICK_PITCH, BRICK_ROWS,
    CU, FAR_DEPTH, NEAR_DEPTH, Side, TRAVEL, WIDEST_LEAN,
};
use crate::rules::{
    ALL_LIVES_SCORE, CHIP_SCORE, CROWN_SCORE, DRIVE_STEP, FULL_DRIVE, KNOCKOUT_SCORE, Rng,
    SAVE_SCORE, draw_seating,
};
use crate::scene::{BOARD_PIXELS, PIXEL};

/// The original puts these first, and the game's other keys after them.
#[rustfmt::skip]
const LEADING_KEYS: [&str; 19] = [
    "seed", "speed", "num_agents", "minPlayers", "maxTicks", "maxGames", "startWaitTicks",
    "gameOverTicks", "lobbyJoinTimeoutTicks", "fastMode", "showPlayerLabels", "closedRoster",
    "turnTicks", "turnBudgetMs", "attempt1Ms", "retryMs", "turnSpacingMs", "wallClockBudgetSeconds",
    "maxOutputTokens",
];

/// It always lists four players, so that the original admits all four joins.
pub(super) fn write(config: &Config, common: &Common) -> String {
    let mut header = keys_in_order(&LEADING_KEYS);
    header.extend(common.to_object().into_iter().chain(object(to_value(&**config))));
    header.retain(|key, _| !["slots", "model", "players"].contains(&key.as_str()));
    if config.version() == 1 {
        header.retain(|key, _| !Settings::VERSION_2_KEYS.contains(&key.as_str()));
    }
    let slots = Side::ALL.map(|side| {
        let given = config.slots.get(side.index()).filter(|slot| !slot.alias.is_empty());
        json!({ "alias": given.map_or(side.alias(), |slot| &slot.alias) })
    });
    // Playback ignores `perm`, `geometry` and `rewards`: they are there for other tools.
    header.extend(object(json!({
        "perm": draw_seating(&mut Rng::new(common.seed)).map(|side| side.index()),
        "geometry": {
            "arenaSideUu": ARENA, "uuPerCu": CU, "ballHalfUu": BALL_HALF,
            "paddleDepthUu": NEAR_DEPTH, "paddleThickHalfUu": BAR_HALF_THICKNESS,
            "farPaddleDepthUu": FAR_DEPTH, "paddleTravelHalfUu": TRAVEL,
            "paddleStepSpeedUu": DRIVE_STEP, "paddleMaxSpeedUu": FULL_DRIVE * DRIVE_STEP,
            "brickRowDepthLoUu": BRICK_ROWS[0].low, "brickRowDepthHiUu": BRICK_ROWS[0].high,
            "brickRow2DepthLoUu": BRICK_ROWS[1].low, "brickRow2DepthHiUu": BRICK_ROWS[1].high,
            "bricksPerRow": BRICK_COLUMNS, "brickHalfWidthUu": BRICK_HALF_WIDTH,
            "brickColumnStepCu": BRICK_PITCH / CU, "outfanAngles": 2 * WIDEST_LEAN + 1,
            "boardUuPerPixel": PIXEL, "mapWidth": BOARD_PIXELS, "mapHeight": BOARD_PIXELS,
        },
        "rewards": {
            "perLifeKeptMicro": ALL_LIVES_SCORE, "crownMicro": CROWN_SCORE,
            "knockoutMicro": KNOCKOUT_SCORE, "chipMicro": CHIP_SCORE, "saveMicro": SAVE_SCORE,
        },
        "tokens": BySeat([""; SEATS]),
        "slots": slots,
    })));
    if !common.model.is_empty() {
        header.insert("model".into(), common.model.as_str().into());
    }
    header.insert(
        "players".into(),
        to_value(&names(common, config.origin).0.map(|name| Player { name })),
    );
    to_json(&header)
}

/// Never empty and never repeated, since the original refuses a replay with such joins.
pub(super) fn names(common: &Common, origin: Origin) -> BySeat<String> {
    let mut names = BySeat::<String>::default();
    for index in 0..SEATS {
        let given = common.players.get(index).map(|it| &it.name).filter(|it| !it.trim().is_empty());
        let wanted = given.cloned().unwrap_or_else(|| match origin {
            Origin::Live => format!("Player{}", index + 1),
            // A seat that joined goes by the name in its join.
            Origin::Replay => format!("Baseline ({})", index + 1),
        });
        let (mut name, mut copy) = (wanted.clone(), 1);
        while names.0.contains(&name) {
            copy += 1;
            name = format!("{wanted} ({copy})");
        }
        names.0[index] = name;
    }
    names
}
