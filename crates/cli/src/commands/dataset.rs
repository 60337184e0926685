//! `cogcade dataset`

use std::collections::HashSet;
use std::path::PathBuf;

use cogcade_engine::{Seat, to_json};
use cogcade_lab::dataset::{Dataset, Examples, FILES};
use cogcade_seats::read_transcript;

use crate::args::{GameArgs, POLICY_HELP};
use crate::commands::replay;
use crate::exit::{Exit, Outcome};
use crate::measuring::{CompanyArgs, PlayingArgs};
use crate::terminal::{print, print_data, progress};

#[derive(clap::Args)]
#[command(after_help = POLICY_HELP, mut_arg("game", |game| game.required(false).required_unless_present("replays")))]
pub struct Args {
    #[command(flatten)]
    game: Option<GameArgs>,
    /// A policy whose orders to keep; it plays each seed from every seat
    #[arg(long = "policy", value_name = "POLICY", required_unless_present = "replays")]
    policies: Vec<String>,
    /// Take the orders from these replays or folders instead, with their transcripts where they have them
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["GameArgs", "policies", "CompanyArgs", "PlayingArgs"])]
    replays: Vec<PathBuf>,
    /// Take only this seat's orders from the replays
    #[arg(long, value_name = "S", conflicts_with = "policies")]
    seat: Option<Seat>,
    /// Write train.jsonl and validation.jsonl here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The share of seeds to hold out for validation
    #[arg(long, value_name = "SHARE", default_value_t = 0.1)]
    validation: f64,
    /// Print the counts as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    company: CompanyArgs,
    #[command(flatten)]
    playing: PlayingArgs,
}

pub fn run(args: &Args) -> Outcome {
    match &args.game {
        Some(game) => args.play(game),
        None => args.read_replays(),
    }
}

impl Args {
    fn create(&self) -> Outcome<Dataset> {
        Dataset::create(&self.out, self.validation).map_err(Exit::Unusable)
    }

    fn play(&self, game: &GameArgs) -> Outcome {
        let (chosen, playing) = (game.choose()?, &self.playing);
        let plan = playing.plan(&chosen, &self.policies, self.company.choose(&chosen)?)?;
        let mut dataset = self.create()?;
        let bar = progress(playing.announce(&plan, playing.seeds.iter().count()), "episodes");
        let played = dataset.play(&plan, playing.seeds, playing.threads(&plan), || bar.inc(1));
        bar.finish_and_clear();
        let finished = self.finish(dataset);
        played.map_err(|why| Exit::Failed(format!("stopped early: {why}"))).and(finished)
    }

    fn read_replays(&self) -> Outcome {
        let (mut dataset, mut seen) = (self.create()?, HashSet::new());
        for path in replay::expand(&self.replays)?.iter().filter(|&path| seen.insert(path)) {
            let (mut playback, name) = (replay::read(path)?.0, path.display().to_string());
            if let Some(problem) = &playback.outline().verdict.problem {
                return Err(Exit::Unusable(format!("{name} does not verify: {problem}")));
            }
            let transcript = read_transcript(path).map_err(Exit::Unusable)?;
            let is_wanted = |seat| self.seat.is_none_or(|only| only == seat);
            let examples =
                Examples::from_replay(&mut *playback, &transcript, Some(&name), is_wanted);
            dataset.add(&examples).map_err(Exit::Failed)?;
        }
        self.finish(dataset)
    }

    fn finish(&self, dataset: Dataset) -> Outcome {
        let counts = dataset.finish().map_err(Exit::Failed)?;
        if counts.validation == 0 && self.validation > 0.0 {
            tracing::warn!(
                "no seed fell in the validation share; use more seeds, or a larger share"
            );
        }
        if self.json {
            return print_data(&to_json(&counts));
        }
        let [train, validation] = FILES.map(|name| self.out.join(name).display().to_string());
        print(&format!(
            "{train}: {} examples\n{validation}: {} examples\nEpisodes: {}. Fallbacks left out: {}.",
            counts.train, counts.validation, counts.episodes, counts.fallbacks_left_out
        ))
    }
}
