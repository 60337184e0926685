//! The games that cogcade ships.

use cogcade_engine::{AnyGame, Catalog};

pub static CATALOG: Catalog = Catalog {
    games: &[
        AnyGame::of::<cogcade_cabinet::Cabinet>(),
        AnyGame::of::<cogcade_generals::Generals>(),
        AnyGame::of::<cogcade_knights::Knights>(),
    ],
};
