//! The `cogcade` command, for any catalogue of games.
//!
//! A game in its own repository depends on this crate without its default features, implements the
//! traits of [`engine::game`], and calls [`run`] from its `main`.

mod args;
mod browser;
mod commands;
mod exit;
mod interrupt;
mod measuring;
mod scoreboard;
mod terminal;

use cogcade_engine::Catalog;
use std::ffi::OsString;
use std::path::Path;

use clap::{CommandFactory, Parser};
pub use cogcade_engine as engine;
pub use cogcade_sprite as sprite;

/// Three Coworld games on one runtime: host them, watch them, and develop policies for them.
#[derive(Parser)]
#[command(name = "cogcade", bin_name = "cogcade", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const EXAMPLES: &str = "\
Examples:
  cogcade play cabinet --watch
  cogcade play generals --seat prompt:mine.txt --out runs
  cogcade eval generals --policy prompt:old.txt --policy prompt:new.txt

Exit status: 0 success, 1 a failed check or run, 2 a wrong call or unusable input.";

/// Runs a command line, whose first item is the program's name, and returns its exit status.
pub fn run(catalog: Catalog, args: impl IntoIterator<Item = OsString>) -> u8 {
    match Cli::try_parse_from(with_implied_command(catalog, args.into_iter().collect())) {
        Ok(cli) => {
            let status = exit::report(cli.command.run(catalog));
            cogcade_seats::wait_for_programs();
            interrupt::end_if_signalled();
            status
        }
        Err(usage) => {
            // A closed pipe is the reader's choice, and changes nothing.
            let _ = usage.print();
            usage.exit_code() as u8
        }
    }
}

/// Under an original game's program name, the binary is that program, unless it is given a command.
fn with_implied_command(catalog: Catalog, mut args: Vec<OsString>) -> Vec<OsString> {
    let called_as =
        args.first().and_then(|it| Path::new(it).file_stem()?.to_str()).unwrap_or_default();
    let implied =
        catalog.games.iter().find_map(|game| match called_as.strip_prefix(game.info().name)? {
            "" => Some(vec!["serve", game.info().name]),
            "-player" => Some(vec!["player"]),
            _ => None,
        });
    let is_command = |word| Cli::command().find_subcommand(word).is_some();
    if let Some(implied) = implied.filter(|_| !args.get(1).is_some_and(is_command)) {
        args.splice(1..1, implied.into_iter().map(OsString::from));
    }
    args
}
