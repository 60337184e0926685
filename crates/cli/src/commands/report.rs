//! `cogcade report`

use std::path::{Path, PathBuf};

use cogcade_engine::{Catalog, to_json};
use cogcade_io::draft;
use cogcade_lab::{Archive, Opened, Schedule, Summary, TextTable, replay_name};
use cogcade_server::{ReportedEpisode, ServedReport};

use crate::args::ForceArgs;
use crate::browser::BrowserArgs;
use crate::exit::{Exit, Outcome};
use crate::interrupt;
use crate::terminal::{print, print_data, table};

#[derive(clap::Args)]
#[command(mut_group("BrowserArgs", |group| group.requires("serve")))]
pub struct Args {
    /// A folder that `eval` or `league` wrote; it is only read
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Show the report in a browser, with each episode a click away
    #[arg(long, conflicts_with_all = ["out", "json", "seed"])]
    serve: bool,
    /// Write the episode of the row with this seed as a replay, with its transcript
    #[arg(long, value_name = "N", requires = "episode", conflicts_with_all = ["json", "equal_within"], allow_negative_numbers = true)]
    seed: Option<i64>,
    /// That row's `episode`
    #[arg(long, value_name = "N", requires = "seed")]
    episode: Option<usize>,
    /// Write the report as a page here, or the replay [default for a replay: seedN-N.replay]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// Call policies equal if their difference is surely less than this [default: as in the last run]
    #[arg(long, value_name = "X")]
    equal_within: Option<f64>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let archive = Archive::open(&args.folder, catalog)?;
    if args.serve {
        let report = Report { summary: archive.summary(args.equal_within)?, archive };
        return args.browser.show(async |pages| cogcade_server::browse(report, pages).await);
    }
    interrupt::listen();
    if let Some((seed, episode)) = args.seed.zip(args.episode) {
        let out = args.out.clone().unwrap_or_else(|| replay_name(seed, episode).into());
        archive.episode(seed, episode)?.recording().save(&out, &[], args.force.existing())?;
        return print(&format!("Wrote {}", out.display()));
    }
    let summary = archive.summary(args.equal_within)?;
    if let Some(out) = &args.out {
        draft::save(&[(out, cogcade_lab::page(&summary).as_bytes())], args.force.existing())?;
    }
    print_summary(&summary, args.json, args.out.as_deref())?;
    summary.check().map_err(Exit::Failed)
}

struct Report {
    archive: Archive,
    summary: Summary,
}

impl ServedReport for Report {
    fn page(&self, part: usize) -> Result<String, String> {
        cogcade_lab::served_page(&self.archive, &self.summary, part).map_err(|it| it.to_string())
    }

    fn open(&self, seed: i64, episode: usize) -> Result<ReportedEpisode, String> {
        let opened = self.archive.episode(seed, episode).map_err(|it| it.to_string())?;
        let (replies, Opened { playback, replay: file, .. }) = (opened.replies(), opened);
        Ok(ReportedEpisode { playback, file, replies })
    }
}

pub fn print_summary(summary: &Summary, json: bool, page: Option<&Path>) -> Outcome {
    if json {
        return print_data(&to_json(summary));
    }
    let lined_up = |TextTable { headings, rows }| (!rows.is_empty()).then(|| table(headings, rows));
    let mut parts = vec![summary.headline()];
    let tables =
        [summary.legend(), summary.scores(), summary.roles(), summary.costs(), summary.refusals()];
    parts.extend(tables.into_iter().filter_map(lined_up));
    parts.extend(
        summary.first_refusals().map(|(first, words)| format!("{words}\n  {}", first.reply.text)),
    );
    parts.extend(summary.remarks());
    parts.extend(lined_up(summary.pairs()));
    let verdicts = summary.comparisons.iter().filter(|_| summary.schedule != Schedule::League);
    parts.extend(verdicts.map(|it| format!("{}\n{}", it.conclusion(), it.grounds())));
    let worst = summary.policies.iter().filter_map(|policy| {
        let mut losses = summary.losses.iter().filter(|loss| loss.policy == policy.name);
        Some(format!("Worst loss of {}: {}", policy.name, losses.next()?.command()?))
    });
    let page = page.map(|path| format!("Report: {}", path.display()));
    let serve = summary.serve_command().map(|command| format!("To watch any episode: {command}"));
    parts.extend(worst.chain(page).chain(serve).reduce(|lines, line| lines + "\n" + &line));
    print(&parts.join("\n\n"))
}
