//! The game's own keys in a spectator's chrome. Lengths are cabinet units, with y running up.

use cogcade_engine::{EndRule, Ledger, Object, Seat, Value, object};
use serde_json::json;

use crate::geometry::{ARENA, BRICK_COLUMNS, CU, FAR_DEPTH, NEAR_DEPTH, Side, in_cu};
use crate::order::{Given, Order};
use crate::rules::{Ball, BallId, Cabinet, Ending, in_points};
use crate::scene::BOARD_PIXELS;
use crate::view::{ShownState, shown_place, shown_velocity};

pub fn of(game: &Cabinet, ledger: &Ledger) -> Object {
    let (config, board) = (&game.config, &game.board);
    let mut seats = Seat::ALL;
    seats.sort_by_key(|&seat| game.seating[seat]);
    let teams = seats.map(|seat| (game.seating[seat].team().to_owned(), team(game, ledger, seat)));
    let bubbles = game.taunts().map(|(side, given, until)| {
        json!({ "cabinet": side.index(), "say": given.order.say, "until": until })
    });
    let mut chrome = object(json!({
        // Elsewhere this key is the board's scale; this game's viewers expect its ball count.
        "bs": config.ball_count,
        "pov": -1,
        "boardW": BOARD_PIXELS, "boardH": BOARD_PIXELS,
        "turn": game.turn_number(), "turns": config.turns(), "turnTicks": config.turn_ticks,
        "cab": {
            "rom": config.rom,
            "arena": {
                "side": ARENA / CU, "goalHalf": in_cu(board.physics.mouth_half),
                "paddleDepth": in_cu(NEAR_DEPTH),
                "farPaddleDepth": config.far_paddle.then(|| in_cu(FAR_DEPTH)),
                "paddleHalf": in_cu(board.physics.near_half), "brickRows": config.brick_rows,
                "bricksPerRow": BRICK_COLUMNS, "catchEnabled": config.catch_enabled,
            },
            "bubbles": bubbles.collect::<Value>(),
        },
    }));
    // Assigned rather than nested in the macro, which would copy each of them.
    chrome["cab"]["cabinets"] = Side::ALL.into_iter().map(|side| cabinet(game, side)).collect();
    chrome["cab"]["balls"] = board.each_ball().map(ball).collect();
    chrome.insert("teams".into(), teams.into_iter().collect());
    let roster = Seat::ALL.into_iter().map(|seat| roster_entry(game, ledger, seat));
    chrome.insert("roster".into(), roster.collect());
    let stances = Seat::ALL.into_iter().filter_map(|seat| stance(game, seat));
    chrome.insert("stances".into(), stances.collect());
    chrome.extend(game.ending.map(|ending| ("over".into(), over(game, &ending))));
    chrome
}

fn team(game: &Cabinet, ledger: &Ledger, seat: Seat) -> Value {
    let side = game.seating[seat];
    let it = &game.board.defenders[side];
    json!({
        "score": in_points(game.score(side)), "lives": it.lives,
        "startingLives": game.config.starting_lives, "bricks": it.bricks.count(),
        "knockouts": it.knockouts, "chips": it.chips, "saves": it.saves, "catches": it.catches,
        "out": it.is_out(), "policies": [ledger.seats[seat].name],
    })
}

fn roster_entry(game: &Cabinet, ledger: &Ledger, seat: Seat) -> Value {
    let (side, account) = (game.seating[seat], &ledger.seats[seat]);
    let it = &game.board.defenders[side];
    let spare_lives = it.lives.saturating_sub(1);
    json!({
        "s": seat, "name": account.name, "pol": account.name, "team": side.team(), "alias": side,
        "cabinet": side.index(), "kind": account.entrant.kind, "alive": !it.is_out(),
        "lives": spare_lives, "knockouts": it.knockouts, "saves": it.saves, "chips": it.chips,
        "catches": it.catches, "llmTurns": account.own_turns,
        "fallbackTurns": account.fallback_turns, "placement": game.placement(side),
    })
}

fn cabinet(game: &Cabinet, side: Side) -> Value {
    let (it, stance) = (&game.board.defenders[side], game.stance(side));
    json!({
        "k": side.index(), "team": side.team(), "alias": side, "side": side.compass(),
        "lives": it.lives, "out": it.is_out(),
        "paddle": in_cu(it.near.along), "paddleVel": in_cu(it.near.velocity),
        "far": game.config.far_paddle.then(|| in_cu(it.far.along)),
        "held": it.holding, "mouthOpen": !it.is_out(), "bricks": it.bricks.columns(),
        "stance": stance.map_or("", |stance| stance.mode.name()),
        "aimAt": stance.and_then(|stance| stance.aim_at),
    })
}

fn ball((id, ball): (BallId, &Ball)) -> Value {
    json!({
        "id": id, "p": shown_place(ball.at), "v": shown_velocity(ball),
        "speed": in_cu(ball.speed), "dir": ball.direction.index(),
        "state": ShownState::from(ball.state),
        "lastTouch": ball.last_touch.map(Side::index), "heldBy": ball.holder().map(Side::index),
        "trail": ball.trail.newest_first().map(shown_place).collect::<Vec<_>>(),
    })
}

fn stance(game: &Cabinet, seat: Seat) -> Option<Value> {
    let side = game.seating[seat];
    let Given { order: Order { stance, note, say, .. }, source, turn, .. } =
        game.orders[side].as_ref()?;
    Some(json!({
        "turn": turn, "seat": seat, "alias": side, "cabinet": side.index(), "source": source,
        "stance": stance.mode, "targetBall": stance.target_name(), "aimAt": stance.aim_at,
        "post": in_cu(stance.post), "leadTicks": stance.lead_ticks,
        "aggression": stance.aggression_share(), "note": note, "say": say,
    }))
}

fn over(game: &Cabinet, ending: &Ending) -> Value {
    let teams = Side::ALL.into_iter().map(|side| {
        let (score, lives) = (in_points(game.score(side)), game.board.defenders[side].lives);
        (
            side.team(),
            json!({ "placement": ending.placements[side], "score": score, "lives": lives }),
        )
    });
    json!({
        "winner": ending.winner.team(), "draw": false,
        "timeLimit": ending.rule == EndRule::FullTime, "endRule": ending.rule,
        "reason": ending.rule.reason(), "ticks": game.board.tick, "rom": game.config.rom,
        "teams": teams.collect::<Value>(),
    })
}
