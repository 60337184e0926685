//! The fixed facts about a game.

pub use crate::hosting::TICKS_PER_SECOND;
use crate::hosting::Timing;

/// The seed that the originals' variants carry, which asks the server to draw one.
pub const DRAW_SEED: i64 = 679_961;

/// Give the first seven fields, and take the rest from [`Info::USUAL`].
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
    /// The first is the default.
    pub variants: &'static [Variant],
    /// The first is the default, and the fallback for a seat that gives no order.
    pub baselines: &'static [Baseline],

    pub tags: &'static [&'static str],
    /// True if the seats share one score rather than compete.
    pub cooperative: bool,
    /// The host's deadlines, where a config gives none.
    pub timing: Timing,
    /// Ticks in a second of broadcast.
    pub ticks_per_second: u32,
    /// The speed at which people first watch it, where the broadcast's is too fast to follow.
    pub watch_speed: f32,
    /// What the lead graph measures.
    pub lead_title: &'static str,
    /// The names of the lead graph's lines, if they are not the seats' teams. Those that are team
    /// keys take the team's colour.
    pub lead_series: &'static [&'static str],
    pub lulls: Lulls,
    /// Only for a port of another program.
    pub original: Option<Original>,
}

/// The wire values of the program that a game stands in for.
#[derive(Debug)]
pub struct Original {
    pub magic: &'static [u8; 8],
    pub container: Container,
    /// The `k` of the record that holds an order.
    pub order_record: &'static str,
    /// The `protocol` of a `decision` message.
    pub decision_protocol: &'static str,
    /// The seed that means "draw one" in a config from the platform.
    pub draw_seed: Option<i64>,
    pub certification: Certification,
    /// How many of the game's baselines, from the first, the original has too.
    pub baselines: usize,
    pub seats: SeatHabits,
    pub event_log: EventLog,
}

/// How an original treats the seats that decide for themselves.
#[derive(Clone, Copy, Debug)]
pub struct SeatHabits {
    /// Those with a model write their own rules text, rather than hand it a decision's `system`.
    pub write_their_rules: bool,
    /// Their turns are spaced even if the config gives no `turnSpacingMs`.
    pub are_spaced: bool,
    /// They are sent `final` at the end.
    pub get_final: bool,
}

impl SeatHabits {
    pub const PLAIN: SeatHabits =
        SeatHabits { write_their_rules: false, are_spaced: false, get_final: false };
}

/// How the platform's log page should show the events file.
#[derive(Clone, Copy, Debug)]
pub struct EventLog {
    /// The key that says whom an event is about.
    pub agent_key: &'static str,
    /// A title, with the kinds of event to show under it.
    pub panels: &'static [(&'static str, &'static [&'static str])],
}

/// How a replay's records are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// Little-endian binary records stamped with a time: controls, chat and 64-bit hashes.
    Timed,
    /// Big-endian frames of JSON: plans, chat and 32-bit hashes, from tick 0.
    Framed,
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
#[derive(Clone, Copy, Debug)]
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
    pub const USUAL: Info = Info {
        name: "",
        short_name: "",
        title: "",
        description: "",
        manual: "",
        variants: &[],
        baselines: &[],
        tags: &[],
        cooperative: false,
        timing: Timing::USUAL,
        ticks_per_second: TICKS_PER_SECOND,
        watch_speed: 1.0,
        lead_title: "Score",
        lead_series: &[],
        lulls: Lulls { margin: 48, shortest: 144 },
        original: None,
    };

    /// The first bytes of a replay. The games that have no original share theirs.
    pub fn magic(&self) -> &'static [u8; 8] {
        self.original.as_ref().map_or(b"COGCADE1", |it| it.magic)
    }

    pub fn container(&self) -> Container {
        self.original.as_ref().map_or(Container::Timed, |it| it.container)
    }

    pub fn order_record(&self) -> &'static str {
        self.original.as_ref().map_or("order", |it| it.order_record)
    }

    pub fn decision_protocol(&self) -> &'static str {
        self.original.as_ref().map_or("cogcade.player.v1", |it| it.decision_protocol)
    }

    pub fn seat_habits(&self) -> SeatHabits {
        self.original.as_ref().map_or(SeatHabits::PLAIN, |it| it.seats)
    }

    pub fn draw_seed(&self) -> Option<i64> {
        self.original.as_ref()?.draw_seed
    }

    /// Without an original, it is the default variant between default baselines.
    pub fn certification(&self) -> Certification {
        let (config, baseline) = (self.variants[0].config, self.baselines[0].name);
        let usual = Certification { config, players: [(baseline, baseline); 4] };
        self.original.as_ref().map_or(usual, |it| it.certification)
    }

    /// The index of the baseline with this name or alias, in any letter case.
    pub fn baseline(&self, name: &str) -> Option<usize> {
        let is_named = |known: &&str| known.eq_ignore_ascii_case(name.trim());
        self.baselines.iter().position(|it| is_named(&it.name) || it.aliases.iter().any(is_named))
    }

    /// The baseline that stands for good play: the `champion`, or failing that the default one.
    pub fn expert(&self) -> usize {
        self.baseline("champion").unwrap_or(0)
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
