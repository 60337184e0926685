//! One module for each command.

mod dataset;
mod eval;
mod games;
mod league;
mod manifest;
mod package;
mod play;
mod player;
mod prompt;
mod replay;
pub mod report;
mod sweep;

use cogcade_engine::Catalog;
use cogcade_server::block_on;
use tracing::Level;

use crate::exit::{Exit, Outcome};
use crate::{args, terminal};

const SERVE_HELP: &str = "\
Variables:
  COGAME_CONFIG_URI          the episode's config, with a token for each seat
  COGAME_RESULTS_URI, COGAME_SAVE_REPLAY_URI, COGAME_EVENTS_URI, COGAME_METRICS_URI,
  COGAME_PLAYER_FAILURE_URI  where each artifact goes; a file or an http(s) address
  COGAME_LOAD_REPLAY_URI     serve this replay instead of an episode
  COGAME_HOST, COGAME_PORT   the listener [default: 0.0.0.0:8080]
  COGCADE_SPECTATOR_TOKEN    lets /global?spectator=TOKEN see everything
  COGCADE_OUTSIDE_SEATS      allow, or deny to let the baseline play for a program [default: allow]
  COGCADE_GRACE_SECONDS      how long to go on answering after the end [default: 20]

Prompts go to the first provider that is named:
  COWORLD_LLM_ENDPOINT; AWS_ENDPOINT_URL_BEDROCK_RUNTIME or AWS_BEARER_TOKEN_BEDROCK;
  ANTHROPIC_API_KEY or ANTHROPIC_API_KEY_URI; OPENAI_API_KEY or OPENAI_BASE_URL";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play episodes in this process, at full speed or in a browser
    Play(play::Args),
    /// Measure a policy against a field, or tell whether one is better than another
    Eval(eval::Args),
    /// Rank policies by playing them against each other
    League(league::Args),
    /// Tune a policy's parameters, or find a game's best constant order
    Sweep(sweep::Args),
    /// Sum up the folder of an evaluation or a league, or open its episodes
    Report(report::Args),
    /// Write orders as chat-format training data, from a policy's play or from replays
    Dataset(dataset::Args),
    /// Verify, read, watch, film or branch a replay
    #[command(subcommand)]
    Replay(replay::Command),
    /// Print what a model would be sent
    Prompt(prompt::Args),
    /// List the games, with their variants and baselines
    Games(games::Args),
    /// Host one episode for the Coworld platform
    #[command(after_help = SERVE_HELP)]
    Serve {
        /// The game, by a name that `cogcade games` lists
        game: String,
    },
    /// Take a seat in a hosted episode
    Player(player::Args),
    /// Try a policy as a hosted player, and write a folder that builds its image for a league
    Package(package::Args),
    /// Print a game's Coworld manifest template
    Manifest(manifest::Args),
}

impl Command {
    pub fn run(self, catalog: Catalog) -> Outcome {
        let is_service = matches!(self, Command::Serve { .. } | Command::Player(_));
        terminal::start_logging(if is_service { Level::INFO } else { Level::WARN });
        match self {
            Command::Play(args) => play::run(&args, catalog),
            Command::Eval(args) => eval::run(&args, catalog),
            Command::League(args) => league::run(&args, catalog),
            Command::Sweep(args) => sweep::run(&args, catalog),
            Command::Report(args) => report::run(&args, catalog),
            Command::Dataset(args) => dataset::run(&args, catalog),
            Command::Replay(command) => command.run(catalog),
            Command::Prompt(args) => prompt::run(&args, catalog),
            Command::Games(args) => games::run(&args, catalog),
            Command::Serve { game } => {
                block_on(cogcade_server::serve(args::game(catalog, &game)?)).map_err(Exit::from)
            }
            Command::Player(args) => player::run(&args, catalog),
            Command::Package(args) => package::run(&args, catalog),
            Command::Manifest(args) => manifest::run(args, catalog),
        }
    }
}
