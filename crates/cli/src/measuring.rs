//! What `eval`, `league` and `dataset` share: their arguments, and running an evaluation.

use std::path::PathBuf;
use std::sync::Arc;

use cogcade_engine::text;
use cogcade_lab::{Evaluation, Experiment, REPORT, Seating, Seeds, Settings};
use cogcade_seats::{ModelOptions, Policy};

use crate::args::{Chosen, EffortArgs};
use crate::commands::report::print_summary;
use crate::exit::{Exit, Outcome};
use crate::interrupt;
use crate::terminal::{progress, tell, tell_calls};

#[derive(clap::Args)]
pub struct SeatingArgs {
    /// The policy in the other three seats [default: the game's default baseline]
    #[arg(long, value_name = "POLICY")]
    field: Option<String>,
    /// Put the policy in all four seats, in a game whose score is shared
    #[arg(long, conflicts_with = "field")]
    team: bool,
}

impl SeatingArgs {
    pub fn choose(&self, chosen: &Chosen) -> Outcome<Seating> {
        Ok(match &self.field {
            Some(spec) => Seating::Field(chosen.policy(spec)?),
            None if self.team => Seating::Team,
            None => Seating::Field(Policy::Baseline(0)),
        })
    }
}

#[derive(clap::Args)]
pub struct PlayingArgs {
    /// The seeds to play, both ends included
    #[arg(long, value_name = "A..B", default_value = "1..50", allow_hyphen_values = true)]
    pub seeds: Seeds,
    /// How many episodes to play at once [default: one for each core, or 16 with a prompt]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// The most model calls to start in a minute
    #[arg(long, value_name = "N", help_heading = "Models", value_parser = clap::value_parser!(u32).range(1..))]
    rate: Option<u32>,
    /// Stop rather than make more model calls than this; cached replies are free
    #[arg(long, value_name = "N", help_heading = "Models")]
    max_calls: Option<u64>,
    /// Where replies are cached [default: ~/.cache/cogcade/replies]
    #[arg(long, value_name = "DIR", help_heading = "Models")]
    cache: Option<PathBuf>,
    /// Sample every reply afresh, and cache none
    #[arg(long, help_heading = "Models", conflicts_with = "cache")]
    no_cache: bool,
}

impl PlayingArgs {
    /// From now on, Ctrl-C interrupts it.
    pub fn experiment(
        &self,
        chosen: &Chosen,
        specs: &[String],
        seating: Seating,
        effort: &EffortArgs,
    ) -> Outcome<Arc<Experiment>> {
        let policies = specs.iter().map(|spec| chosen.policy(spec)).collect::<Outcome<_>>()?;
        let cache = self.cache.clone().or_else(ModelOptions::default_cache);
        let models = ModelOptions {
            cache: cache.filter(|_| !self.no_cache),
            calls_per_minute: self.rate,
            most_calls: self.max_calls,
            ..effort.options()
        };
        let setup = chosen.setup.clone();
        let experiment =
            Arc::new(Experiment::new(setup, chosen.variant, policies, seating, &models)?);
        let interrupted = experiment.clone();
        interrupt::wind_up_with(move || interrupted.interrupt());
        Ok(experiment)
    }

    pub fn threads(&self, experiment: &Experiment) -> usize {
        self.jobs.map_or_else(|| experiment.default_threads(), usize::from)
    }
}

#[derive(clap::Args)]
pub struct EvaluationArgs {
    /// Keep the rows, the worst losses and a report here; a later run resumes or extends them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    playing: PlayingArgs,
    #[command(flatten)]
    effort: EffortArgs,
}

impl EvaluationArgs {
    pub fn run(
        &self,
        chosen: &Chosen,
        specs: &[String],
        seating: Seating,
        until_decided: bool,
    ) -> Outcome {
        let experiment = self.playing.experiment(chosen, specs, seating, &self.effort)?;
        let (seeds, threads) = (self.playing.seeds, self.playing.threads(&experiment));
        let settings = Settings { seeds, until_decided, out: self.out.as_deref(), threads };
        let mut evaluation = Evaluation::open(experiment.clone(), settings)?;
        tell(evaluation.announcement());
        let episodes = evaluation.pending().len() * experiment.identity().episodes_per_seed();
        let (bar, mut warned) = (progress(episodes as u64, "episodes"), [false; 2]);
        let played = evaluation.run(|result| {
            for (trouble, warned) in [&result.fallback, &result.repair].iter().zip(&mut warned) {
                if let Some(trouble) = trouble.as_ref().filter(|_| !*warned) {
                    bar.suspend(|| tracing::warn!("{}", text::printable(trouble)));
                    *warned = true;
                }
            }
            bar.inc(1);
        });
        bar.finish_and_clear();
        tell_calls(experiment.calls());
        if evaluation.counted() == 0 {
            return Ok(played?);
        }
        let summary = evaluation.finish(0)?;
        let report = self.out.as_ref().map(|out| out.join(REPORT));
        let printed = print_summary(&summary, self.json, report.as_deref());
        played.map_err(|error| Exit::stopped_early(error, self.out.is_some()))?;
        summary.check().map_err(Exit::Failed).and(printed)
    }
}
