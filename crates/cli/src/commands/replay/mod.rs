//! `cogcade replay`

mod fork;
mod gif;
mod review;
mod show;
mod verify;

use cogcade_engine::{AnyGame, Catalog};
use std::path::{Path, PathBuf};

use cogcade_engine::replay::MAX_REPLAY_BYTES;
use cogcade_engine::{Playback, to_json};
use cogcade_io::file;

use crate::browser::BrowserArgs;
use crate::exit::{Exit, Outcome};
use crate::terminal::print_data;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Re-simulate replays and compare every hash
    Verify(verify::Args),
    /// Print the result and the orders, or what one seat was asked and answered on a turn
    Show(show::Args),
    /// Find the orders that cost a seat most, by playing each turn out with the champion
    Review(review::Args),
    /// Print the events file, as JSON lines
    Events {
        /// A replay of any game
        file: PathBuf,
        /// Print the events that spectators are shown instead
        #[arg(long)]
        broadcast: bool,
    },
    /// Watch a replay in a browser
    View {
        /// A replay of any game
        file: PathBuf,
        #[command(flatten)]
        browser: BrowserArgs,
    },
    /// Write an animation of some ticks, or a PNG of one
    Gif(gif::Args),
    /// Play on from a turn with other policies, and write the new replay
    Fork(fork::Args),
}

impl Command {
    pub fn run(self, catalog: Catalog) -> Outcome {
        match self {
            Command::Verify(args) => verify::run(&args, catalog),
            Command::Show(args) => show::run(&args, catalog),
            Command::Review(args) => review::run(&args, catalog),
            Command::Events { file, broadcast: false } => {
                print_data(open(catalog, &file)?.events_file().trim_end())
            }
            Command::Events { file, broadcast: true } => open(catalog, &file)?
                .play(u32::MAX)
                .iter()
                .try_for_each(|event| print_data(&to_json(event))),
            Command::View { file, browser } => {
                let ReplayFile { playback, bytes, .. } = load(catalog, &file)?;
                browser.show(async |showing| {
                    cogcade_server::view(playback, bytes.into(), showing).await
                })
            }
            Command::Gif(args) => gif::run(&args, catalog),
            Command::Fork(args) => fork::run(&args, catalog),
        }
    }
}

pub struct ReplayFile {
    pub game: AnyGame,
    pub playback: Box<dyn Playback>,
    pub bytes: Vec<u8>,
}

/// Opens a replay of any game.
pub fn read(catalog: Catalog, path: &Path) -> Outcome<ReplayFile> {
    let bytes = file::read(path, MAX_REPLAY_BYTES).map_err(Exit::Unusable)?;
    let (game, playback) =
        catalog.open(&bytes).map_err(|why| Exit::Unusable(format!("{}: {why}", path.display())))?;
    Ok(ReplayFile { game, playback, bytes })
}

/// Opens a replay, and warns if what it shows cannot be trusted.
fn load(catalog: Catalog, path: &Path) -> Outcome<ReplayFile> {
    let file = read(catalog, path)?;
    if let Some(problem) = &file.playback.outline().verdict.problem {
        tracing::warn!("{} does not verify: {problem}", path.display());
    }
    Ok(file)
}

fn open(catalog: Catalog, path: &Path) -> Outcome<Box<dyn Playback>> {
    load(catalog, path).map(|file| file.playback)
}

/// The files, with each folder replaced by its replays.
pub fn expand(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    Ok(paths.iter().map(|path| replays_at(path)).collect::<Outcome<Vec<_>>>()?.concat())
}

fn replays_at(path: &Path) -> Outcome<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let listed =
        path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = listed
        .map_err(|error| Exit::Unusable(format!("cannot read {}: {error}", path.display())))?;
    files.retain(|file| cogcade_seats::is_replay_path(file));
    files.sort();
    if files.is_empty() {
        return Err(Exit::Unusable(format!(
            "{} holds no .replay or .replay.gz file",
            path.display()
        )));
    }
    Ok(files)
}
