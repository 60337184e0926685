//! `cogcade dataset`

use cogcade_engine::Catalog;
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::path::PathBuf;

use cogcade_engine::replay::inflate;
use cogcade_engine::{Seat, to_json};
use cogcade_lab::Error;
use cogcade_lab::dataset::{Counts, Dataset, Examples, FILES, Format, Longest};
use cogcade_seats::{RunError, read_transcript};

use crate::args::{ForceArgs, GameArgs, ModelArgs, POLICY_HELP};
use crate::commands::replay;
use crate::exit::{Exit, Outcome};
use crate::interrupt;
use crate::measuring::{PlayingArgs, SeatingArgs};
use crate::terminal::{print, print_data, progress, tell, tell_calls};

#[derive(clap::Args)]
#[command(after_help = POLICY_HELP, mut_arg("game", |game| game.required(false).required_unless_present("replays")))]
pub struct Args {
    #[command(flatten)]
    game: Option<GameArgs>,
    /// A policy whose orders to keep; it plays each seed from every seat
    #[arg(long = "policy", value_name = "POLICY", required_unless_present = "replays")]
    policies: Vec<String>,
    /// Take the orders from these replays or folders instead, with their transcripts where they have them
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["GameArgs", "policies", "SeatingArgs", "PlayingArgs", "ModelArgs"])]
    replays: Vec<PathBuf>,
    /// Take only this seat's orders from the replays
    #[arg(long, value_name = "S", conflicts_with = "policies")]
    seat: Option<Seat>,
    /// Write train.jsonl and validation.jsonl here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write each example as a prompt and a completion, so that a trainer learns only the answer
    #[arg(long)]
    completions: bool,
    /// The share of seeds to hold out for validation
    #[arg(long, value_name = "SHARE", default_value_t = 0.1)]
    validation: f64,
    /// Print the counts as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    seating: SeatingArgs,
    #[command(flatten)]
    playing: PlayingArgs,
    #[command(flatten)]
    models: ModelArgs,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    match &args.game {
        Some(game) => args.play(catalog, game),
        None => args.read_replays(catalog),
    }
}

impl Args {
    fn format(&self) -> Format {
        if self.completions { Format::PromptCompletion } else { Format::Messages }
    }

    fn create(&self, source: &impl serde::Serialize) -> Outcome<Dataset> {
        Ok(Dataset::create(
            &self.out,
            self.format(),
            self.validation,
            source,
            self.force.existing(),
        )?)
    }

    fn play(&self, catalog: Catalog, game: &GameArgs) -> Outcome {
        let (chosen, playing, seeds) =
            (game.choose(catalog)?, &self.playing, self.playing.seeds(false));
        let seating = self.seating.choose(&chosen)?;
        let experiment = playing.experiment(
            &chosen,
            &self.policies,
            seating,
            &self.models,
            Default::default(),
        )?;
        let mut dataset = self.create(&(experiment.identity(), seeds))?;
        tell(experiment.announcement(seeds.iter().count()));
        let episodes = seeds.iter().count() * experiment.identity().episodes_per_seed();
        let bar = progress(episodes as u64, "episodes");
        let played = dataset.play(&experiment, seeds, playing.threads(&experiment), || bar.inc(1));
        bar.finish_and_clear();
        tell_calls(experiment.calls(), experiment.dollars());
        self.finish(dataset, played)
    }

    fn read_replays(&self, catalog: Catalog) -> Outcome {
        let paths = replay::expand(&self.replays)?;
        let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        interrupt::wind_up_with(|| {});
        let (mut dataset, mut seen) = (self.create(&(&names, self.seat))?, HashSet::new());
        for (path, name) in paths.iter().zip(&names) {
            if interrupt::has_come() {
                return self.finish(dataset, Err(RunError::Interrupted.into()));
            }
            let replay::ReplayFile { game, mut playback, bytes } = replay::read(catalog, path)?;
            if let Some(problem) = &playback.outline().verdict.problem {
                return Err(Exit::Unusable(format!("{name} does not verify: {problem}")));
            }
            let transcript = read_transcript(path).map_err(Exit::Unusable)?;
            // An episode may be named twice, or lie beside its own compressed copy.
            let episode = (inflate(&bytes), transcript.first().map(to_json));
            if seen.insert(seen.hasher().hash_one(episode)) {
                let is_wanted = |seat| self.seat.is_none_or(|only| only == seat);
                dataset.add(&Examples::from_replay(
                    game,
                    &mut *playback,
                    &transcript,
                    Some(name),
                    self.format(),
                    is_wanted,
                ))?;
            }
        }
        self.finish(dataset, Ok(()))
    }

    fn finish(&self, dataset: Dataset, filled: Result<(), Error>) -> Outcome {
        let finished = dataset.finish(filled.is_ok());
        let were_kept = finished.is_ok();
        let shown = finished.map_err(Exit::from).and_then(|counts| self.show(counts));
        filled.map_err(|error| Exit::stopped_early(error, were_kept)).and(shown)
    }

    fn show(&self, counts: Counts) -> Outcome {
        if counts.validation == 0 && self.validation > 0.0 {
            tracing::warn!(
                "no seed fell in the validation share; use more seeds, or a larger share"
            );
        }
        if self.json {
            return print_data(&to_json(&counts));
        }
        let [train, validation] = FILES.map(|name| self.out.join(name).display().to_string());
        let others = [
            ("Misread replies", counts.misread_left_out),
            ("Episodes that ended in a fault", counts.faults_left_out),
        ];
        let others = others.iter().filter(|(_, count)| *count > 0);
        let others: String =
            others.map(|(what, count)| format!(" {what} left out: {count}.")).collect();
        let Longest { prompt_bytes, answer_bytes, max_length } = counts.longest;
        print(&format!(
            "{train}: {} examples\n{validation}: {} examples\n\
             Episodes: {}. Fallbacks left out: {}.{others}\n\
             The longest prompt has {prompt_bytes} bytes, and the longest answer {answer_bytes}.\n\
             A trainer that cuts long examples loses their answers. With TRL, whose limit is 1024 \
             tokens, set SFTConfig(max_length={max_length}).",
            counts.train, counts.validation, counts.episodes, counts.fallbacks_left_out
        ))
    }
}
