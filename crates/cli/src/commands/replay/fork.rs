//! `cogcade replay fork`

use cogcade_engine::Catalog;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cogcade_engine::Seat;
use cogcade_io::file;
use cogcade_lab::fork::Fork;
use cogcade_seats::{Forecast, Policy, Recording, Runner, transcript_path};

use crate::args::{ForceArgs, ModelArgs, POLICY_HELP, TurnArgs};
use crate::commands::play::explain_fallbacks;
use crate::exit::{Exit, Outcome};
use crate::terminal::{print, print_data, tell, tell_calls};
use crate::{interrupt, scoreboard};

#[derive(clap::Args)]
#[command(after_help = POLICY_HELP, mut_arg("turn", |turn| turn.required(true)))]
pub struct Args {
    /// A replay of any game
    file: PathBuf,
    #[command(flatten)]
    moment: TurnArgs,
    /// Give a seat another policy. Other baselines play on, and other seats repeat their recorded orders
    #[arg(long = "seat", value_name = "S=POLICY")]
    seats: Vec<String>,
    /// The new replay [default: X.fork.replay, for X.replay]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the new results document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    models: ModelArgs,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let super::ReplayFile { game, mut playback, .. } = super::load(catalog, &args.file)?;
    let tick = playback.outline().turn_tick(args.moment.wave, args.moment.turn.unwrap_or(0));
    playback.seek(tick.map_err(Exit::Unusable)?);
    let mut fork = Fork::new(game, &*playback)?;
    for change in &args.seats {
        let parse = || {
            let (seat, spec) =
                change.split_once('=').ok_or(format!("--seat takes S=POLICY, not {change:?}"))?;
            Ok((seat.parse::<Seat>()?, Policy::parse(playback.state().info(), spec)?))
        };
        let (seat, policy) = parse().map_err(Exit::Unusable)?;
        fork.give(seat, policy)?;
    }
    let out = args.out.clone().unwrap_or_else(|| args.file.with_extension("fork.replay"));
    for (old, new) in
        [(args.file.clone(), out.clone()), (transcript_path(&args.file), transcript_path(&out))]
    {
        if resolve(&old).is_some_and(|old| Some(old) == resolve(&new)) {
            return Err(Exit::Unusable(format!("--out would replace {}", old.display())));
        }
    }
    let (policies, existing) = (fork.policies(), args.force.existing());
    let runner = Arc::new(Runner::new(fork.setup(), policies.values(), &args.models.options())?);
    file::prepare_file(&out).map_err(Exit::Failed)?;
    if policies.values().any(|it| matches!(it, Policy::Prompt { .. } | Policy::Program { .. })) {
        Recording::check_vacant(&out, existing)?;
    }

    tell(runner.announcement());
    tell(runner.uses_models().then(|| fork.forecast(&runner)).transpose()?.map(Forecast::sentence));
    let interrupted = runner.clone();
    interrupt::wind_up_with(move || interrupted.interrupt());
    let played = fork.play(&runner);
    tell_calls(runner.calls(), runner.dollars());
    let played = played?;
    played.recording().save(&out, &[], existing)?;
    played.check()?;
    explain_fallbacks(&played);
    let forked = played.episode.state();
    if args.json {
        return print_data(&forked.results());
    }
    playback.seek(u32::MAX);
    let before = playback.state().scores().map(|score| format!("{score:.3}")).0.join(", ");
    print(&format!(
        "{}\n\nWithout the fork the scores were {before}. Wrote {}",
        scoreboard::episode(forked),
        out.display()
    ))
}

/// Where a file is, or would be, once links are followed.
fn resolve(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let in_its_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_its_folder)
}
