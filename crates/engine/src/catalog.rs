//! The games that one program offers.

use crate::any_game::AnyGame;
use crate::playback::Playback;
use crate::{replay, text};

#[derive(Clone, Copy)]
pub struct Catalog {
    pub games: &'static [AnyGame],
}

impl Catalog {
    /// The game with this short or full name, in any letter case.
    pub fn by_name(self, name: &str) -> Result<AnyGame, String> {
        let is_named = |game: &&AnyGame| {
            [game.info().short_name, game.info().name]
                .iter()
                .any(|it| it.eq_ignore_ascii_case(name))
        };
        self.games.iter().find(is_named).copied().ok_or_else(|| {
            let known: Vec<_> = self.games.iter().map(|game| game.info().short_name).collect();
            format!(
                "there is no game {:?}; the games are {}",
                text::cut(name, 64),
                known.join(", ")
            )
        })
    }

    /// The game that wrote a replay that has been inflated.
    pub fn of_replay(self, raw: &[u8]) -> Result<AnyGame, String> {
        let game = self.games.iter().find(|game| replay::is_of(game.info(), raw));
        game.copied().ok_or_else(|| "this is not a replay of any known game".into())
    }

    /// Opens a replay of any of the games, compressed or not.
    pub fn open(self, bytes: &[u8]) -> Result<(AnyGame, Box<dyn Playback>), String> {
        let raw = replay::inflate(bytes)?;
        let game = self.of_replay(&raw)?;
        Ok((game, game.open(&raw)?))
    }
}
