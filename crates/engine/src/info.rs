//! The fixed facts about a game.

use crate::replay::Container;

/// The rate of every lobby, of a timed replay's clock, and of the games that run in real time.
pub const TICKS_PER_SECOND: u32 = 24;
/// The seed that the originals' variants carry, which asks the server to draw one.
pub const DRAW_SEED: i64 = 679_961;

#[derive(Debug)]
pub struct Info {
    /// The platform's name for the game, also written into replays.
    pub name: &'static str,
    /// The name on the command line.
    pub short_name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    /// The game's manual, as Markdown.
    pub manual: &'static str,
    pub tags: &'static [&'static str],
    /// Replays of another version are refused.
    pub version: &'static str,
    /// The first is the default.
    pub variants: &'static [Variant],
    pub certification: Certification,
    /// The first is the default, and the fallback for a seat that gives no order.
    pub baselines: &'static [Baseline],
    /// True if the seats share one score rather than compete.
    pub cooperative: bool,
    /// The seed that means "draw one" in a config from the platform.
    pub draw_seed: Option<i64>,
    pub magic: &'static [u8; 8],
    pub container: Container,
    /// The `k` of the record that holds an order.
    pub order_record: &'static str,
    /// The `protocol` of a `decision` message.
    pub decision_protocol: &'static str,
    /// The control byte of a seat before its first input.
    pub neutral_control: u8,
    /// Ticks in a second of broadcast.
    pub ticks_per_second: u32,
    /// The names of the lead graph's lines. Those that are team keys take the team's colour.
    pub lead_series: &'static [&'static str],
    pub lulls: Lulls,
}

#[derive(Debug)]
pub struct Variant {
    pub id: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    /// The `game_config`, as JSON: with `players`, without `tokens` or a seed.
    pub config: &'static str,
}

/// The short episode that the platform's certifier plays.
#[derive(Debug)]
pub struct Certification {
    /// A whole `game_config`, as JSON.
    pub config: &'static str,
    /// Each seat's bundled player: its id in the manifest, and the baseline that it plays.
    pub players: [(&'static str, &'static str); 4],
}

#[derive(Debug)]
pub struct Baseline {
    pub name: &'static str,
    /// Other names that a registration may use.
    pub aliases: &'static [&'static str],
    pub description: &'static str,
}

/// A lull is a span of at least `shortest` ticks that lies over `margin` ticks from any notable
/// event.
#[derive(Debug)]
pub struct Lulls {
    pub margin: u32,
    pub shortest: u32,
}

impl Info {
    /// The index of the baseline with this name or alias, in any letter case.
    pub fn baseline(&self, name: &str) -> Option<usize> {
        let is_named = |known: &&str| known.eq_ignore_ascii_case(name.trim());
        self.baselines.iter().position(|it| is_named(&it.name) || it.aliases.iter().any(is_named))
    }

    /// The named variant, or the default one.
    pub fn variant(&self, id: Option<&str>) -> Result<&'static Variant, String> {
        let Some(id) = id else { return Ok(&self.variants[0]) };
        self.variants.iter().find(|it| it.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
            let known: Vec<_> = self.variants.iter().map(|it| it.id).collect();
            format!("{} has no variant {id:?}; it has {}", self.short_name, known.join(", "))
        })
    }
}
