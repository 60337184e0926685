//! `cogcade package`

use std::path::PathBuf;

use cogcade_engine::{Catalog, Failure};
use cogcade_server::package::{BotOptions, Package, Trial};

use super::manifest::distribution;
use crate::args::{ForceArgs, GameArgs};
use crate::exit::{Exit, Outcome};
use crate::terminal::{print, tell};

const EXAMPLES: &str = "\
Examples:
  cogcade package cabinet --policy prompt:mine.txt
  cogcade package knights --policy champion --name my-champion
  cogcade package generals --policy \"exec:python3 bot.py\" --include weights.npz";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// A baseline's name, order:JSON, prompt:FILE, prompt@MODEL=FILE or "exec:python3 FILE.py"
    #[arg(long, value_name = "POLICY")]
    policy: String,
    /// The name of the policy and of its image [default: from the game and the policy]
    #[arg(long)]
    name: Option<String>,
    /// The folder to write [default: the name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// What pip installs for a bot [default: the requirements.txt beside its script]
    #[arg(long, value_name = "FILE")]
    requirements: Option<PathBuf>,
    /// Another file or folder that a bot imports or reads; repeat it for more
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let chosen = args.game.choose(catalog)?;
    let policy = chosen.policy(&args.policy)?;
    policy.check_playable(&*chosen.setup).map_err(Exit::Unusable)?;
    let bot = BotOptions { requirements: args.requirements.clone(), include: args.include.clone() };
    let (game, name) = (chosen.game, args.name.as_deref());
    let package = Package::new(game, (&args.policy, policy), name, &bot, distribution(game));
    let package = package.map_err(Exit::Unusable)?;
    let folder = args.out.clone().unwrap_or_else(|| package.name().into());
    package.check_folder(&folder, args.force.existing())?;

    tell(Some(format!("Trying {} against a local server.", package.name())));
    let trial = package.try_out(catalog, &chosen.config)?;
    if !trial.has_passed() {
        let advice = if trial.is_prompt {
            ""
        } else {
            " A bot has only its script, what --include names and its requirements."
        };
        return Err(Exit::Failed(format!("{}{advice} Nothing was written.", describe(&trial))));
    }
    package.write(&folder, args.force.existing())?;
    let program = distribution(game).program;
    print(&format!(
        "{}\nWrote {}. It builds on the image {program}:latest, which this makes in a clone of {program}:\n\n  \
         docker build --platform linux/amd64 --tag {program}:latest .\n\n\
         Then, after `softmax login`, and with an id that `coworld leagues` lists:\n\n  {}",
        describe(&trial),
        folder.display(),
        package.commands(&folder).join("\n  "),
    ))
}

fn describe(trial: &Trial) -> String {
    let Trial { own_turns, fallback_turns, .. } = trial;
    let seats = if trial.seats == 1 { "one seat" } else { "every seat" };
    match &trial.first_failure {
        _ if trial.lacked_model => {
            "The player took its seat, but no model provider is set, so the prompt is untried."
                .into()
        }
        Some(Failure { turn, seat, cause, detail, .. }) => format!(
            "The player gave {own_turns} orders and missed {fallback_turns}. The first failure, in \
             seat {seat} on turn {turn}, was {cause}: {detail}."
        ),
        None => format!("The player played a whole episode in {seats}, and missed no turn."),
    }
}
