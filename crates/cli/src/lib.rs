//! The `cogcade` command.

mod args;
mod browser;
mod commands;
mod exit;
mod interrupt;
mod measuring;
mod scoreboard;
mod terminal;

use std::ffi::OsString;
use std::path::Path;

use clap::Parser;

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
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    match Cli::try_parse_from(with_implied_command(args.into_iter().collect())) {
        Ok(cli) => {
            let status = exit::report(cli.command.run());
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

/// Under an original game's program name, the binary is that program.
fn with_implied_command(mut args: Vec<OsString>) -> Vec<OsString> {
    let called_as =
        args.first().and_then(|it| Path::new(it).file_stem()?.to_str()).unwrap_or_default();
    let implied = cogcade_catalog::GAMES.iter().find_map(|game| {
        match called_as.strip_prefix(game.info().name)? {
            "" => Some(vec!["serve", game.info().name]),
            "-player" => Some(vec!["player"]),
            _ => None,
        }
    });
    if let Some(implied) = implied {
        args.splice(1..1, implied.into_iter().map(OsString::from));
    }
    args
}
