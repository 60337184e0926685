//! Arguments that several commands share.

use std::path::PathBuf;
use std::sync::Arc;

use cogcade_engine::{Entry, Object, Setup, Value};
use cogcade_io::file;
use cogcade_seats::Policy;
use cogcade_server::Showing;

use crate::exit::{Exit, Outcome};

pub const POLICY_HELP: &str = "\
A POLICY is a baseline's name (see `cogcade games`), prompt:FILE, prompt@MODEL=FILE, exec:COMMAND or human.
A prompt needs ANTHROPIC_API_KEY, OPENAI_API_KEY, or OPENAI_BASE_URL for a local server.";

pub fn game(name: &str) -> Outcome<Entry> {
    cogcade_catalog::by_name(name).map_err(Exit::Unusable)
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
    pub game: Entry,
    pub variant: &'static str,
    /// The variant's config with the user's changes.
    pub config: Object,
    pub setup: Arc<dyn Setup>,
}

impl GameArgs {
    pub fn choose(&self) -> Outcome<Chosen> {
        let game = game(&self.game)?;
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

    /// The seed that was asked for, else the config's, else one drawn from the system.
    pub fn seed(&self, asked: Option<i64>) -> i64 {
        asked
            .or_else(|| self.config.get("seed")?.as_i64())
            .unwrap_or_else(cogcade_server::draw_seed)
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

#[derive(clap::Args)]
#[command(next_help_heading = "Browser")]
pub struct BrowserArgs {
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on; 0 takes a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// Print the page's address without opening a browser
    #[arg(long)]
    no_open: bool,
}

impl BrowserArgs {
    /// Runs a server for a browser on this thread.
    pub fn show<T>(&self, serve: impl AsyncFnOnce(Showing) -> Result<T, String>) -> Outcome<T> {
        let announce = |page: &str| {
            // The game goes on whether or not anybody reads the address.
            let _ = crate::terminal::print_data(page);
            if self.no_open || open::that_detached(page).is_err() {
                eprintln!("Open that address in a browser. Ctrl-C stops.");
            }
        };
        let showing = Showing { host: &self.host, port: self.port, announce: &announce };
        block_on(serve(showing)).map_err(Exit::Failed)
    }
}

/// One thread is fastest here: a hosted tick is a few small messages, each awaited by the next.
pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.expect("the system can poll sockets").block_on(work)
}
