//! Playing in the browser: a [`SoloGame`] as exports. Only the module that is loaded on demand
//! has them.

use std::cell::RefCell;

use cogcade_catalog::CATALOG;
use cogcade_engine::solo::{Output, SoloGame};
use cogcade_engine::{BySeat, Seat, Value};
use serde::Deserialize;
use serde_json::json;

use crate::{VIEWER, exchange};

thread_local! {
    static SOLO_GAME: RefCell<Option<SoloGame>> = const { RefCell::new(None) };
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Seating {
    Deal {
        game: String,
        variant: String,
        seed: i64,
        seat: Seat,
        baselines: BySeat<String>,
    },
    /// In the replay that is open.
    TakeOver {
        seat: Seat,
        tick: u32,
    },
}

/// Answers with the game's output. Each message is a byte that is 1 for text, a little-endian
/// `u32` length, and its bytes.
fn with_game(call: impl FnOnce(&mut SoloGame, &str)) -> bool {
    exchange(|argument| {
        SOLO_GAME.with_borrow_mut(|solo| {
            let solo = solo.as_mut().ok_or("no game is being played")?;
            call(solo, &String::from_utf8_lossy(argument));
            let mut answer = Vec::new();
            for output in solo.take_output() {
                let (is_text, bytes) = match output {
                    Output::Text(text) => (true, text.into_bytes()),
                    Output::Binary(bytes) => (false, bytes),
                };
                answer.push(is_text.into());
                answer.extend((bytes.len() as u32).to_le_bytes());
                answer.extend(bytes);
            }
            Ok(answer)
        })
    })
}

/// Answers with the games that can be played, as JSON.
#[unsafe(no_mangle)]
pub extern "C" fn catalog() -> bool {
    let games = CATALOG.games.iter().map(|game| {
        let info = game.info();
        let variants = info.variants.iter().map(|it| {
            let config: Value = it.config.parse().expect("a variant's config is JSON");
            json!({ "id": it.id, "name": it.name, "description": it.description, "seats": config["players"] })
        });
        let baselines = info.baselines.iter().map(|it| json!({ "id": it.name, "description": it.description }));
        json!({
            "id": info.short_name, "name": info.title, "description": info.description,
            "cooperative": info.cooperative, "variants": variants.collect::<Value>(),
            "baselines": baselines.collect::<Value>(),
        })
    });
    exchange(|_| Ok(games.collect::<Value>().to_string().into_bytes()))
}

/// Takes a [`Seating`] as JSON, and starts that game.
#[unsafe(no_mangle)]
pub extern "C" fn sit() -> bool {
    exchange(|request| {
        let solo = match serde_json::from_slice(request).map_err(|error| error.to_string())? {
            Seating::Deal { game, variant, seed, seat, baselines } => {
                SoloGame::deal(CATALOG.by_name(&game)?, &variant, seed, seat, &baselines)
            }
            Seating::TakeOver { seat, tick } => VIEWER.with_borrow(|viewer| {
                SoloGame::take_over(
                    viewer.as_ref().ok_or("no replay is open")?.playback(),
                    tick,
                    seat,
                )
            }),
        };
        SOLO_GAME.set(Some(solo?));
        Ok(Vec::new())
    })
}

/// Takes a message from the page.
#[unsafe(no_mangle)]
pub extern "C" fn tell() -> bool {
    with_game(SoloGame::hear)
}

#[unsafe(no_mangle)]
pub extern "C" fn play() -> bool {
    with_game(|solo, _| solo.play())
}

/// How long to wait before the next call of [`play`].
#[unsafe(no_mangle)]
pub extern "C" fn tick_milliseconds() -> f64 {
    SOLO_GAME.with_borrow(|solo| solo.as_ref().map_or(0.0, |it| it.tick_time().as_secs_f64() * 1e3))
}
