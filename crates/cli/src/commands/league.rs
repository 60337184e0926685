//! `cogcade league`

use cogcade_engine::Catalog;
use cogcade_lab::Seating;

use crate::args::{GameArgs, POLICY_HELP};
use crate::exit::Outcome;
use crate::measuring::EvaluationArgs;

#[derive(clap::Args)]
#[command(after_help = POLICY_HELP)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Two or more policies
    #[arg(value_name = "POLICY", required = true)]
    policies: Vec<String>,
    #[command(flatten)]
    evaluation: EvaluationArgs,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    args.evaluation.run(&args.game.choose(catalog)?, &args.policies, Seating::League, false)
}
