//! `cogcade report`

use cogcade_engine::Catalog;
use std::path::{Path, PathBuf};

use cogcade_engine::to_json;
use cogcade_io::draft;
use cogcade_lab::{Summary, TextTable};

use crate::args::ForceArgs;
use crate::exit::{Exit, Outcome};
use crate::interrupt;
use crate::terminal::{print, print_data, table};

#[derive(clap::Args)]
pub struct Args {
    /// A folder that `eval` or `league` wrote; it is only read
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write the report as a page here
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    interrupt::listen();
    let summary = cogcade_lab::summarise(&args.folder, catalog)?;
    if let Some(out) = &args.out {
        draft::save(&[(out, cogcade_lab::page(&summary).as_bytes())], args.force.existing())?;
    }
    print_summary(&summary, args.json, args.out.as_deref())?;
    summary.check().map_err(Exit::Failed)
}

pub fn print_summary(summary: &Summary, json: bool, page: Option<&Path>) -> Outcome {
    if json {
        return print_data(&to_json(summary));
    }
    let mut parts = vec![summary.headline()];
    let tables = [summary.scores(), summary.roles(), summary.costs()].into_iter();
    let tables = tables.filter(|it| !it.rows.is_empty());
    parts.extend(tables.map(|TextTable { headings, rows }| table(headings, rows)));
    parts.extend(summary.clipping());
    let verdicts = summary.comparisons.iter();
    parts.extend(verdicts.map(|it| format!("{}\n{}", it.conclusion(), it.grounds())));
    let worst = summary.policies.iter().filter_map(|policy| {
        let mut losses = summary.losses.iter().filter(|loss| loss.policy == policy.name);
        Some(format!("Worst loss of {}: {}", policy.name, losses.next()?.command()?))
    });
    let page = page.map(|path| format!("Report: {}", path.display()));
    parts.extend(worst.chain(page).reduce(|lines, line| lines + "\n" + &line));
    print(&parts.join("\n\n"))
}
