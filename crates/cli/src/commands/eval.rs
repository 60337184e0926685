//! `cogcade eval`

use crate::args::{GameArgs, POLICY_HELP};
use crate::exit::Outcome;
use crate::measuring::{EvaluationArgs, SamplingArgs, SeatingArgs};
use cogcade_engine::Catalog;

#[derive(clap::Args)]
#[command(after_help = POLICY_HELP, override_usage = "cogcade eval <GAME> --policy <POLICY>... [OPTIONS]")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// A policy to measure, as POLICY or LABEL=POLICY; each after the first is compared with the first
    #[arg(long = "policy", value_name = "POLICY", required = true, num_args = 1..)]
    policies: Vec<String>,
    #[command(flatten)]
    seating: SeatingArgs,
    #[command(flatten)]
    sampling: SamplingArgs,
    #[command(flatten)]
    evaluation: EvaluationArgs,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let chosen = args.game.choose(catalog)?;
    args.evaluation.run(&chosen, &args.policies, args.seating.choose(&chosen)?, &args.sampling)
}
