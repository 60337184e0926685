//! `cogcade replay gif`

use cogcade_engine::Catalog;
use std::path::PathBuf;

use cogcade_io::draft;

use crate::args::ForceArgs;
use crate::exit::{Exit, Outcome};
use crate::interrupt;
use crate::terminal::{print, progress};

const ANIMATION_WIDTH: u16 = 480;

#[derive(clap::Args)]
pub struct Args {
    /// A replay of any game
    file: PathBuf,
    /// A .gif or .png file [default: beside the replay]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// The first tick [default: the start of play]
    #[arg(long, value_name = "TICK")]
    from: Option<u32>,
    /// The last tick [default: the end]
    #[arg(long, value_name = "TICK")]
    to: Option<u32>,
    /// Take this tick alone, as a PNG
    #[arg(long, value_name = "TICK", conflicts_with_all = ["from", "to", "speed"])]
    tick: Option<u32>,
    /// How many times faster than the broadcast [default: enough to fit about 25 seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    speed: Option<u32>,
    /// The most pixels across [default: 480 for an animation, the board's own for a PNG]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u16).range(16..))]
    width: Option<u16>,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let playback = super::open(catalog, &args.file)?;
    let (start, end) = (playback.outline().first_tick, playback.outline().verdict.ticks);
    let last = args.tick.or(args.to).unwrap_or(end);
    let first = args.tick.or(args.from).unwrap_or(start.min(last));
    if first.max(last) > end {
        return Err(Exit::Unusable(format!("the replay's last tick is {end}")));
    }
    if first > last {
        return Err(Exit::Unusable("the ticks must run forwards".into()));
    }
    let default_kind = if args.tick.is_some() { "png" } else { "gif" };
    let out = args.out.clone().unwrap_or_else(|| args.file.with_extension(default_kind));
    let kind = out.extension().unwrap_or_default().to_ascii_lowercase();
    let bytes = if kind == "png" {
        cogcade_film::png(
            playback,
            args.to.or(args.from).unwrap_or(last),
            args.width.unwrap_or(u16::MAX).into(),
        )
    } else if args.tick.is_some() {
        Err("--tick makes a picture, so --out must end in .png".into())
    } else if kind == "gif" {
        let (bar, width) = (progress(0, "frames"), args.width.unwrap_or(ANIMATION_WIDTH));
        cogcade_film::gif(playback, first..=last, args.speed, width.into(), |done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        })
    } else {
        Err("--out must end in .gif or .png".into())
    };
    interrupt::listen();
    draft::save(&[(&out, &bytes.map_err(Exit::Unusable)?)], args.force.existing())?;
    print(&out.to_string_lossy())
}
