//! `cogcade league`

use cogcade_engine::Catalog;
use cogcade_lab::Seating;

use crate::args::{GameArgs, POLICY_HELP};
use crate::exit::Outcome;
use crate::measuring::{EvaluationArgs, SamplingArgs};

#[derive(clap::Args)]
#[command(after_help = POLICY_HELP)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Two or more policies, each as POLICY or LABEL=POLICY
    #[arg(value_name = "POLICY", required = true)]
    policies: Vec<String>,
    #[command(flatten)]
    evaluation: EvaluationArgs,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    args.evaluation.run(
        &args.game.choose(catalog)?,
        &args.policies,
        Seating::League,
        &SamplingArgs::default(),
    )
}
