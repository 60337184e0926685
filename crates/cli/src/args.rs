//! Arguments that several commands share.

use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::RangedU64ValueParser;
use cogcade_engine::{AnyGame, Catalog, Object, Setup, Value};
use cogcade_io::draft::Existing;
use cogcade_io::file;
use cogcade_lab::LabelledPolicy;
use cogcade_seats::{Conditions, Effort, ModelOptions, Policy, Price, parse_dollars};

use crate::exit::{Exit, Outcome};

pub const POLICY_HELP: &str = "\
A POLICY is a baseline's name (see `cogcade games`), prompt:FILE, prompt@MODEL=FILE, exec:COMMAND, or
order:JSON, which repeats one order (or a list of four, one for each seat).
A prompt needs ANTHROPIC_API_KEY, OPENAI_API_KEY, or OPENAI_BASE_URL for a local server.";

pub fn game(catalog: Catalog, name: &str) -> Outcome<AnyGame> {
    catalog.by_name(name).map_err(Exit::Unusable)
}

#[derive(clap::Args)]
pub struct GameArgs {
    /// The game, by a name that `cogcade games` lists
    pub game: String,
    /// The variant to start from [default: the game's first]
    #[arg(long, value_name = "V")]
    pub variant: Option<String>,
    /// A JSON object of config keys that replace the variant's
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Replace one config key; the value is JSON, or else text
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

/// A game with a checked config.
pub struct Chosen {
    pub game: AnyGame,
    pub variant: &'static str,
    /// The variant's config with the user's changes.
    pub config: Object,
    pub setup: Arc<dyn Setup>,
}

impl GameArgs {
    pub fn choose(&self, catalog: Catalog) -> Outcome<Chosen> {
        let game = game(catalog, &self.game)?;
        let choose = || {
            let variant = game.info().variant(self.variant.as_deref())?.id;
            let config = game.variant_config(Some(variant), &self.changes()?)?;
            let setup =
                game.configure(&config).map_err(|why| format!("the config is unusable: {why}"))?;
            Ok(Chosen { game, variant, config, setup })
        };
        choose().map_err(Exit::Unusable)
    }

    fn changes(&self) -> Result<Object, String> {
        let mut changes = Object::new();
        if let Some(path) = &self.config {
            let bytes = file::read(path, file::MAX_TEXT_BYTES)?;
            changes = file::parse_config(&bytes)
                .map_err(|why| format!("cannot read {}: {why}", path.display()))?;
        }
        for setting in &self.set {
            let (key, value) =
                setting.split_once('=').ok_or(format!("--set takes KEY=VALUE, not {setting:?}"))?;
            changes.insert(
                key.to_owned(),
                serde_json::from_str(value).unwrap_or_else(|_| Value::from(value)),
            );
        }
        Ok(changes)
    }
}

impl Chosen {
    pub fn policy(&self, spec: &str) -> Outcome<Policy> {
        Policy::parse(self.game.info(), spec).map_err(Exit::Unusable)
    }

    /// Policies that may have labels.
    pub fn entries(&self, specs: &[String]) -> Outcome<Vec<LabelledPolicy>> {
        let entries = specs.iter().map(|spec| LabelledPolicy::parse(self.game.info(), spec));
        entries.collect::<Result<_, _>>().map_err(Exit::Unusable)
    }

    /// The seed that was asked for, else the config's.
    pub fn seed(&self, asked: Option<i64>) -> Option<i64> {
        asked.or_else(|| self.config.get("seed")?.as_i64())
    }
}

#[derive(clap::Args)]
pub struct ForceArgs {
    /// Replace files that hold something else
    #[arg(long)]
    force: bool,
}

impl ForceArgs {
    pub fn existing(&self) -> Existing {
        Existing::replace_if(self.force)
    }
}

#[derive(clap::Args)]
pub struct ModelArgs {
    /// How much models may think: none, minimal, low, medium, high, xhigh, max, or their own default
    #[arg(long, value_name = "LEVEL", help_heading = "Models")]
    effort: Option<Effort>,
    /// Dollars for a million tokens in and out, such as 1,5; give MODEL=IN,OUT for each of several
    #[arg(long = "price", value_name = "IN,OUT", help_heading = "Models")]
    prices: Vec<Price>,
    /// Stop rather than spend more dollars than this; it needs --price
    #[arg(long, value_name = "DOLLARS", help_heading = "Models", value_parser = parse_dollars)]
    max_cost: Option<f64>,
    /// Stop rather than make more model calls than this; cached replies are free
    #[arg(long, value_name = "N", help_heading = "Models")]
    max_calls: Option<u64>,
    /// The most model calls to start in a minute
    #[arg(long, value_name = "N", help_heading = "Models", value_parser = clap::value_parser!(u32).range(1..))]
    rate: Option<u32>,
    /// Where replies are cached [default: ~/.cache/cogcade/replies]
    #[arg(long, value_name = "DIR", help_heading = "Models")]
    cache: Option<PathBuf>,
    /// Sample every reply afresh, and cache none
    #[arg(long, help_heading = "Models", conflicts_with = "cache")]
    no_cache: bool,
}

impl ModelArgs {
    pub fn options(&self) -> ModelOptions {
        let cache = self.cache.clone().or_else(ModelOptions::default_cache);
        ModelOptions {
            cache: cache.filter(|_| !self.no_cache),
            calls_per_minute: self.rate,
            most_calls: self.max_calls,
            prices: self.prices.clone(),
            most_dollars: self.max_cost,
            effort: self.effort,
        }
    }
}

#[derive(clap::Args)]
pub struct ConditionArgs {
    /// Play as today's leagues do: the first reply that is not strictly valid ends the episode unscored
    #[arg(long)]
    strict: bool,
    /// Give seats the rules text in this file, such as a league's own, in place of the game's
    #[arg(long, value_name = "FILE")]
    briefing: Option<PathBuf>,
}

impl ConditionArgs {
    pub fn read(&self) -> Outcome<Conditions> {
        Conditions::read(self.strict, self.briefing.as_deref()).map_err(Exit::Unusable)
    }
}

#[derive(clap::Args)]
pub struct TurnArgs {
    /// The turn, as the game's views and records number it
    #[arg(long, value_name = "T")]
    pub turn: Option<u32>,
    /// The wave, in a game whose turns start over [default: the first with that turn]
    #[arg(long, value_name = "W", requires = "turn")]
    pub wave: Option<u32>,
}

/// Reads the value of any `--jobs`.
pub fn job_count() -> RangedU64ValueParser<usize> {
    (1..=1024).into()
}
