//! `cogcade eval`

use crate::args::{GameArgs, POLICY_HELP};
use crate::exit::Outcome;
use crate::measuring::{EvaluationArgs, SeatingArgs};
use cogcade_engine::Catalog;

#[derive(clap::Args)]
#[command(after_help = POLICY_HELP, override_usage = "cogcade eval <GAME> --policy <POLICY>... [OPTIONS]")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// A policy to measure; each after the first is compared with the first
    #[arg(long = "policy", value_name = "POLICY", required = true, num_args = 1..)]
    policies: Vec<String>,
    #[command(flatten)]
    seating: SeatingArgs,
    /// Stop as soon as there is a verdict, or else at the last of the seeds
    #[arg(long)]
    until_decided: bool,
    #[command(flatten)]
    evaluation: EvaluationArgs,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let chosen = args.game.choose(catalog)?;
    args.evaluation.run(&chosen, &args.policies, args.seating.choose(&chosen)?, args.until_decided)
}
