//! The config as a replay header holds it.

use cogcade_engine::config::Player;
use cogcade_engine::{BySeat, Config as _, SEATS, object, to_json, to_value};
use serde_json::json;

use super::Config;
use crate::geometry::{
    ARENA, BALL_HALF, BAR_HALF_THICKNESS, BRICK_COLUMNS, BRICK_HALF_WIDTH, BRICK_PITCH, BRICK_ROWS,
    CU, FAR_DEPTH, NEAR_DEPTH, Side, TRAVEL, WIDEST_LEAN,
};
use crate::rules::{
    ALL_LIVES_SCORE, CHIP_SCORE, CROWN_SCORE, DRIVE_STEP, FULL_DRIVE, KNOCKOUT_SCORE, Rng,
    SAVE_SCORE, draw_seating,
};
use crate::scene::{BOARD_PIXELS, PIXEL};

/// It always lists four players, so that the original admits all four joins.
pub(super) fn write(config: &Config) -> String {
    let mut header = object(to_value(&**config));
    header["seed"] = config.seed.into();
    header.retain(|key, _| !["slots", "model", "players"].contains(&key.as_str()));
    let slots = Side::ALL.map(|side| {
        let given = config.slots.get(side.index()).filter(|slot| !slot.alias.is_empty());
        json!({ "alias": given.map_or(side.alias(), |slot| &slot.alias) })
    });
    // Playback ignores `perm`, `geometry` and `rewards`: they are there for other tools.
    header.extend(object(json!({
        "perm": draw_seating(&mut Rng::new(config.seed)).map(|side| side.index()),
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
    if !config.model.is_empty() {
        header.insert("model".into(), config.model.as_str().into());
    }
    header.insert("players".into(), to_value(&config.names().0.map(|name| Player { name })));
    to_json(&header)
}
