//! What `eval`, `league` and `dataset` share: their arguments, and running an evaluation.

use std::path::PathBuf;
use std::sync::Arc;

use cogcade_engine::{text, to_json};
use cogcade_lab::{Company, Evaluation, Plan, REPORT, Seeds, Summary, Table};
use cogcade_seats::{ModelOptions, Policy, Runner};

use crate::args::Chosen;
use crate::exit::{Exit, Outcome};
use crate::terminal::{print, print_data, progress, table};

#[derive(clap::Args)]
pub struct CompanyArgs {
    /// The policy in the other three seats [default: the game's default baseline]
    #[arg(long, value_name = "POLICY")]
    field: Option<String>,
    /// Put the policy in all four seats, in a game whose score is shared
    #[arg(long, conflicts_with = "field")]
    team: bool,
}

impl CompanyArgs {
    pub fn choose(&self, chosen: &Chosen) -> Outcome<Company> {
        Ok(match &self.field {
            Some(spec) => Company::Field(chosen.policy(spec)?),
            None if self.team => Company::Team,
            None => Company::Field(Policy::Baseline(0)),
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
    pub fn plan(&self, chosen: &Chosen, specs: &[String], company: Company) -> Outcome<Plan> {
        let policies = specs.iter().map(|spec| chosen.policy(spec)).collect::<Outcome<Vec<_>>>()?;
        let field = if let Company::Field(field) = &company { Some(field) } else { None };
        let options = ModelOptions {
            cache: self
                .cache
                .clone()
                .or_else(ModelOptions::default_cache)
                .filter(|_| !self.no_cache),
            calls_per_minute: self.rate,
            most_calls: self.max_calls,
            effort: None,
        };
        let runner = Runner::new(&*chosen.setup, policies.iter().chain(field), &options)?;
        Plan::new(chosen.setup.clone(), chosen.variant, policies, company, runner)
            .map_err(Exit::Unusable)
    }

    pub fn threads(&self, plan: &Plan) -> usize {
        // A small budget spread over many episodes at once would finish no seed.
        let seeds_afforded =
            self.max_calls.and_then(|it| it.checked_div(plan.most_calls_per_seed()));
        let afforded = seeds_afforded.map_or(usize::MAX, |seeds| seeds.max(1) as usize);
        self.jobs.map_or_else(|| plan.default_threads().min(afforded), usize::from)
    }

    /// Says what playing this many seeds may cost, and returns their number of episodes.
    pub fn announce(&self, plan: &Plan, seeds: usize) -> u64 {
        let episodes = (seeds * plan.episodes_per_seed()) as u64;
        let calls = plan.most_calls_per_seed() * seeds as u64;
        match self.max_calls {
            _ if calls == 0 => {}
            Some(most) if most < calls => eprintln!(
                "{episodes} episodes may need up to {calls} model calls; the run stops after {most}."
            ),
            _ => eprintln!(
                "{episodes} episodes may make up to {calls} model calls: half as many with no retry, and none for cached replies. --max-calls sets a limit."
            ),
        }
        episodes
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
    pub playing: PlayingArgs,
}

impl EvaluationArgs {
    pub fn run(&self, plan: Plan, until_decided: bool) -> Outcome {
        let (plan, playing) = (Arc::new(plan), &self.playing);
        let opened =
            Evaluation::open(plan.clone(), playing.seeds, until_decided, self.out.as_deref());
        let mut evaluation = opened.map_err(Exit::Unusable)?;
        let (kept, pending) = (evaluation.counted(), evaluation.pending().len());
        if kept > 0 {
            eprintln!("Seeds already in the folder: {kept}. Left to play: {pending}.");
        }
        let (bar, mut warned) =
            (progress(playing.announce(&plan, pending), "episodes"), [false; 2]);
        let played = evaluation.run(playing.threads(&plan), |finding| {
            for (trouble, warned) in [&finding.fallback, &finding.repair].iter().zip(&mut warned) {
                if let Some(trouble) = trouble.as_ref().filter(|_| !*warned) {
                    bar.suspend(|| tracing::warn!("{}", text::printable(trouble)));
                    *warned = true;
                }
            }
            bar.inc(1);
            Ok(())
        });
        bar.finish_and_clear();
        if evaluation.counted() == 0 {
            return played.map_err(Exit::Failed);
        }
        let summary = evaluation.finish().map_err(Exit::Failed)?;
        if self.json {
            print_data(&to_json(&summary))?
        } else {
            print(&self.describe(&summary))?
        }
        played.map_err(|why| Exit::Failed(format!("stopped early: {why}")))?;
        summary.check().map_err(Exit::Failed)
    }

    fn describe(&self, summary: &Summary) -> String {
        let mut parts = vec![summary.headline()];
        let tables = [summary.scores(), summary.roles(), summary.costs()].into_iter();
        let tables = tables.filter(|it| !it.rows.is_empty());
        parts.extend(tables.map(|Table { headings, rows }| table(headings, rows)));
        let verdicts = summary.comparisons.iter();
        parts.extend(verdicts.map(|it| format!("{}\n{}", it.conclusion(), it.grounds())));
        if let Some(out) = &self.out {
            let worst = summary.policies.iter().filter_map(|policy| {
                let loss = summary.losses.iter().find(|loss| loss.policy == policy.name)?;
                Some(format!("Worst loss of {}: {}\n", policy.name, loss.command()?))
            });
            parts.push(format!(
                "{}Report: {}",
                worst.collect::<String>(),
                out.join(REPORT).display()
            ));
        }
        parts.join("\n\n")
    }
}
