//! What `eval`, `league` and `dataset` share: their arguments, and running an evaluation.

use std::path::PathBuf;
use std::sync::Arc;

use cogcade_engine::text;
use cogcade_lab::{Evaluation, Experiment, REPORT, Seating, Seeds, Settings};
use cogcade_seats::{Conditions, Policy};

use crate::args::{Chosen, ConditionArgs, ModelArgs};
use crate::commands::report::print_summary;
use crate::exit::{Exit, Outcome};
use crate::interrupt;
use crate::terminal::{print, progress, tell, tell_calls};

#[derive(clap::Args)]
pub struct SeatingArgs {
    /// The policy in the other three seats; give it again for a mix, from which each seat draws [default: the game's default baseline]
    #[arg(long, value_name = "POLICY")]
    field: Vec<String>,
    /// Put the policy in all four seats, in a game whose score is shared
    #[arg(long, conflicts_with = "field")]
    team: bool,
}

impl SeatingArgs {
    pub fn choose(&self, chosen: &Chosen) -> Outcome<Seating> {
        Ok(match &self.field[..] {
            [] if self.team => Seating::Team,
            [] => Seating::Field(vec![Policy::Baseline(0).into()]),
            specs => Seating::Field(chosen.entries(specs)?),
        })
    }
}

#[derive(clap::Args)]
pub struct PlayingArgs {
    /// The seeds to play, both ends included [default: 1..50, or 1..200 from one seat each]
    #[arg(long, value_name = "A..B", allow_hyphen_values = true)]
    seeds: Option<Seeds>,
    /// How many episodes to play at once [default: one for each core, or 16 with a prompt]
    #[arg(long, value_name = "N", value_parser = crate::args::job_count())]
    jobs: Option<usize>,
}

impl PlayingArgs {
    pub fn seeds(&self, one_seat: bool) -> Seeds {
        self.seeds.unwrap_or(Seeds::usual(one_seat))
    }

    /// From now on, Ctrl-C interrupts it.
    pub fn experiment(
        &self,
        chosen: &Chosen,
        specs: &[String],
        seating: Seating,
        models: &ModelArgs,
        conditions: Conditions,
    ) -> Outcome<Arc<Experiment>> {
        let (setup, entries) = (chosen.setup.clone(), chosen.entries(specs)?);
        let experiment =
            Experiment::new(setup, chosen.variant, entries, seating, &models.options());
        let experiment = Arc::new(experiment?.under(conditions));
        let interrupted = experiment.clone();
        interrupt::wind_up_with(move || interrupted.interrupt());
        Ok(experiment)
    }

    pub fn threads(&self, experiment: &Experiment) -> usize {
        self.jobs.unwrap_or_else(|| experiment.default_threads())
    }
}

#[derive(clap::Args)]
pub struct EvaluationArgs {
    /// Keep the episodes and a report here; a later run resumes or extends them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    /// Call policies equal once their difference is surely less than this much score
    #[arg(long, value_name = "X")]
    equal_within: Option<f64>,
    /// Say how many episodes and model calls it would take, and play none
    #[arg(long, conflicts_with = "json")]
    dry_run: bool,
    #[command(flatten)]
    playing: PlayingArgs,
    #[command(flatten)]
    conditions: ConditionArgs,
    #[command(flatten)]
    models: ModelArgs,
}

#[derive(clap::Args, Default)]
pub struct SamplingArgs {
    /// Stop as soon as there is a verdict, or else at the last of the seeds; it implies --one-seat
    #[arg(long)]
    until_decided: bool,
    /// Play each seed from one seat, drawn at random, rather than from all four
    #[arg(long)]
    one_seat: bool,
}

impl EvaluationArgs {
    pub fn run(
        &self,
        chosen: &Chosen,
        specs: &[String],
        seating: Seating,
        &SamplingArgs { until_decided, one_seat }: &SamplingArgs,
    ) -> Outcome {
        let has_field = matches!(seating, Seating::Field(_));
        let (playing, conditions) = (&self.playing, self.conditions.read()?);
        let experiment = playing.experiment(chosen, specs, seating, &self.models, conditions)?;
        let settings = Settings {
            seeds: playing.seeds(has_field && (one_seat || until_decided)),
            until_decided,
            one_seat,
            equal_within: self.equal_within,
            out: self.out.as_deref(),
            threads: playing.threads(&experiment),
        };
        if self.dry_run {
            return print(&Evaluation::foretell(experiment, settings)?);
        }
        let mut evaluation = Evaluation::open(experiment.clone(), settings)?;
        tell(evaluation.announcement());
        let episodes = evaluation.pending_episodes();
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
        tell_calls(experiment.calls(), experiment.dollars());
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
