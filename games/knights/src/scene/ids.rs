//! Where each family of sprites and objects lies among the ids, and how they are stacked.

/// The first id of each family of sprites. Sprite 4090 belongs to the chrome.
pub mod sprite {
    pub const MAP: u16 = 1;
    pub const WALKABILITY: u16 = 2;
    pub const BREACH: u16 = 3;
    pub const GATE: u16 = 4;
    /// The map under another label, for a seat between waves.
    pub const IDLE_MAP: u16 = 6;
    pub const LANE: u16 = 7;
    pub const MARKER: u16 = 10;
    pub const SPINNER: u16 = 20;
    pub const STAIN: u16 = 40;
    pub const POST: u16 = 50;
    pub const HEALTH: u16 = 60;
    pub const NAME_TAG: u16 = 70;
    pub const SHOUT: u16 = 80;
    pub const SPARK: u16 = 100;
    pub const ZOMBIE: u16 = 200;
    pub const ARROW: u16 = 400;
    pub const SWING: u16 = 700;
    pub const WEAPON: u16 = 1000;
    pub const HERO: u16 = 2000;
    pub const PACK: u16 = 3000;
}

/// The first id of each family of objects.
pub mod object {
    /// Programs look for the map here, and take its presence to mean that a wave is on.
    pub const SEAT_MAP: u16 = 1;
    /// Viewers cache objects 40 to 99 as a fixed background.
    pub const BACKGROUND: u16 = 40;
    pub const BREACH: u16 = 41;
    pub const GATE: u16 = 100;
    pub const MARKER: u16 = 110;
    pub const SPINNER: u16 = 120;
    pub const POST: u16 = 130;
    pub const HERO: u16 = 140;
    pub const WEAPON: u16 = 150;
    pub const SWING: u16 = 160;
    pub const HEALTH: u16 = 170;
    pub const NAME_TAG: u16 = 180;
    pub const SHOUT: u16 = 190;
    /// One of each for each gap.
    pub const LANE: u16 = 200;
    pub const PACK: u16 = 210;
    /// One for each place in a cycle of [`CYCLE`].
    pub const STAIN: u16 = 2000;
    pub const SPARK: u16 = 6000;
    pub const ZOMBIE: u16 = 10000;
    /// One cycle for each seat.
    pub const ARROW: u16 = 14000;

    /// Things that come and go take their ids in turn from this many, so that a viewer never
    /// mistakes a new one for an old one that has moved.
    pub const CYCLE: u16 = 4000;
}

/// From the bottom up.
#[derive(Clone, Copy)]
pub enum Depth {
    Background = i16::MIN as isize,
    Stain = 0,
    Fixture,
    Post,
    Swing,
    Zombie,
    Hero,
    Weapon,
    Arrow,
    Spark,
    Tag,
    Shout,
}
