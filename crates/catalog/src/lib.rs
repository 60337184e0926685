//! The one list of games. To add a game, add its entry to [`GAMES`].

use cogcade_engine::{Entry, Playback, entry, replay, text};

pub static GAMES: &[Entry] = &[
    entry::<cogcade_cabinet::Cabinet>(),
    entry::<cogcade_generals::Generals>(),
    entry::<cogcade_knights::Knights>(),
];

/// The game with this short or full name, in any letter case.
pub fn by_name(name: &str) -> Result<Entry, String> {
    let is_named = |game: &&Entry| {
        [game.info().short_name, game.info().name].iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    GAMES.iter().find(is_named).copied().ok_or_else(|| {
        let known: Vec<_> = GAMES.iter().map(|game| game.info().short_name).collect();
        format!("there is no game {:?}; the games are {}", text::cut(name, 64), known.join(", "))
    })
}

/// The game that wrote a replay that has been inflated.
pub fn by_magic(raw: &[u8]) -> Result<Entry, String> {
    let game = GAMES.iter().find(|game| raw.starts_with(game.info().magic));
    game.copied().ok_or_else(|| "this is not a replay of any known game".into())
}

/// Opens a replay of any game, compressed or not.
pub fn open(bytes: &[u8]) -> Result<Box<dyn Playback>, String> {
    let raw = replay::inflate(bytes)?;
    by_magic(&raw)?.open(&raw)
}
