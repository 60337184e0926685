//! `cogcade manifest`

use cogcade_engine::{AnyGame, Catalog};
use cogcade_server::manifest::{Distribution, Publisher, manifest, parse_source_url};

use crate::exit::{Exit, Outcome};
use crate::{args, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The game, by a name that `cogcade games` lists
    game: String,
    /// The name to upload it under, which belongs to whoever uploads it first [default: the game's]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: Option<String>,
    /// The maintainer's email address or handle
    #[arg(long)]
    owner: Option<String>,
    /// The public address of the source
    #[arg(long, value_name = "URL")]
    source_url: Option<String>,
}

pub fn run(args: Args, catalog: Catalog) -> Outcome {
    let game = args::game(catalog, &args.game)?;
    // Not as clap's parser, whose error would repeat any credentials in it.
    let source_url = args.source_url.as_deref().map(parse_source_url).transpose();
    let publisher = Publisher {
        name: args.name,
        owner: args.owner,
        source_url: source_url.map_err(Exit::Unusable)?,
        distribution: distribution(game),
    };
    terminal::print_data(&format!("{:#}", manifest(game, &publisher)))
}

/// A game from another catalogue is in the program that is running, and not in the static viewer.
pub fn distribution(game: AnyGame) -> Distribution {
    #[cfg(feature = "games")]
    if cogcade_catalog::CATALOG.by_name(game.info().name).is_ok() {
        return Distribution::default();
    }
    let running = std::env::current_exe().unwrap_or_default();
    let program = running.file_stem().and_then(|it| it.to_str()).unwrap_or(game.info().short_name);
    Distribution { program: program.into(), has_static_viewer: false }
}
