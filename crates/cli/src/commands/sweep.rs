//! `cogcade sweep`

use std::sync::Arc;

use cogcade_engine::{Catalog, text, to_json, to_value};
use cogcade_lab::parallel::available_threads;
use cogcade_lab::sweep::{Contest, FEWEST_EPISODES, Found, MOST_EPISODES, Sweep};
use cogcade_lab::{Evaluation, Seeds, Settings, Summary};

use crate::args::GameArgs;
use crate::commands::report::print_summary;
use crate::exit::{Exit, Outcome};
use crate::interrupt;
use crate::measuring::SeatingArgs;
use crate::terminal::{print, print_data, progress};

const HELP: &str = r#"A TEMPLATE is an order: or exec: policy with blanks: <a|b|c> is a choice, <0..48> a whole number,
and <0.0..1.0> a fraction. Without one, every constant order of the game is a candidate.

  cogcade sweep generals --field champion
  cogcade sweep knights --team
  cogcade sweep cabinet --policy 'order:{"stance":"<guard|aim>","lead_ticks":<0..48>}'
  cogcade sweep generals --policy 'exec:python3 bot.py --reserve <0..40>'"#;

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The policy to tune, with blanks [default: any constant order]
    #[arg(long, value_name = "TEMPLATE")]
    policy: Option<String>,
    #[command(flatten)]
    seating: SeatingArgs,
    /// Put each candidate in three seats, and find the field that this policy does worst in
    #[arg(long, value_name = "POLICY", conflicts_with_all = ["field", "team"])]
    against: Option<String>,
    /// Judge candidates by their wins, not by their scores
    #[arg(long)]
    wins: bool,
    /// About how many episodes to search with [default: 20000, or 2000 for a program]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(FEWEST_EPISODES..=MOST_EPISODES))]
    episodes: Option<u64>,
    /// The seeds that the winner is scored on; the search plays none of them
    #[arg(long, value_name = "A..B", default_value = "1..200", allow_hyphen_values = true)]
    seeds: Seeds,
    /// Another number gives another search
    #[arg(long, value_name = "N", default_value_t = 0)]
    search_seed: u32,
    /// How many episodes to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = crate::args::job_count())]
    jobs: Option<usize>,
    /// Print the winner and its summary as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let chosen = args.game.choose(catalog)?;
    let sweep = Sweep {
        setup: chosen.setup.clone(),
        variant: chosen.variant,
        template: args.policy.clone(),
        contest: match &args.against {
            Some(spec) => Contest::Against(chosen.policy(spec)?),
            None => Contest::Measured(args.seating.choose(&chosen)?),
        },
        by_wins: args.wins,
        episodes: args.episodes,
        held_out: args.seeds,
        search_seed: args.search_seed,
        threads: args.jobs.unwrap_or_else(available_threads),
    };
    interrupt::listen();
    let bar = progress(sweep.budget(), "episodes");
    let found = sweep.search(&|| bar.inc(1));
    bar.finish_and_clear();
    let found = found?;
    if let Some(why) = &found.first_rejection {
        let (count, why) = (found.rejected, text::printable(why));
        tracing::warn!("{count} of the candidates could not play, and were dropped; first, {why}");
    }
    if !args.json {
        print(&announcement(&found))?;
    }
    let summary = score(&sweep, &found)?;
    if args.json {
        let mut json = to_value(&found);
        json["summary"] = to_value(&summary);
        print_data(&to_json(&json))?;
    } else {
        print_summary(&summary, false, None)?;
    }
    summary.check().map_err(Exit::Failed)
}

fn announcement(found: &Found) -> String {
    let Found { candidates, episodes, .. } = found;
    format!(
        "The best of {candidates} candidates, after {episodes} episodes:\n\n  {}\n\n\
         On seeds that took no part in the choice:\n",
        found.shell_word()
    )
}

fn score(sweep: &Sweep, found: &Found) -> Outcome<Summary> {
    let experiment = Arc::new(sweep.experiment(&found.winner)?);
    let settings = Settings {
        seeds: sweep.held_out,
        until_decided: false,
        one_seat: false,
        equal_within: None,
        out: None,
        threads: sweep.threads,
    };
    let mut evaluation = Evaluation::open(experiment, settings)?;
    let episodes = evaluation.pending_episodes();
    let bar = progress(episodes as u64, "episodes");
    let played = evaluation.run(|_| bar.inc(1));
    bar.finish_and_clear();
    played?;
    Ok(evaluation.finish(0)?)
}
