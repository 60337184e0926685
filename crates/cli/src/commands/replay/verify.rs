//! `cogcade replay verify`

use cogcade_engine::Catalog;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use cogcade_engine::replay::{MAX_REPLAY_BYTES, inflate};
use cogcade_engine::{Verdict, text, to_json};
use cogcade_io::file;
use cogcade_lab::parallel;
use serde_json::value::RawValue;

use crate::exit::{Exit, FAILED, Outcome, UNUSABLE, complain};
use crate::terminal::{print_above, progress};

#[derive(clap::Args)]
pub struct Args {
    /// Replays of any game, or folders of *.replay and *.replay.gz files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How many to verify at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = crate::args::job_count())]
    jobs: Option<usize>,
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
}

type Checked = Result<(&'static str, Verdict), String>;

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let files = super::expand(&args.files)?;
    let (bar, mut status) = (progress(files.len() as u64, "replays"), 0);
    let threads = args.jobs.unwrap_or_else(parallel::available_threads);
    let take = |index: u64, checked: Checked| {
        let path = &files[index as usize];
        bar.inc(1);
        status = status.max(match &checked {
            Ok((_, verdict)) => verdict.problem.as_ref().map_or(0, |_| FAILED),
            Err(why) => {
                bar.suspend(|| complain(why));
                UNUSABLE
            }
        });
        let line = if args.json {
            Some(as_json(path, &checked))
        } else {
            checked.ok().map(|it| describe(path, &it))
        };
        line.map_or(Ok(()), |line| print_above(&bar, &line))
            .map_or_else(ControlFlow::Break, ControlFlow::Continue)
    };
    let flow = parallel::in_order(
        files.len() as u64,
        threads,
        |index| check(catalog, &files[index as usize]),
        take,
    );
    bar.finish_and_clear();
    match flow.break_value() {
        // Files that were never looked at must not count as passed.
        Some(Exit::Quiet(_)) => Err(Exit::Quiet(status.max(FAILED))),
        Some(exit) => Err(exit),
        None => Err(Exit::Quiet(status)),
    }
}

fn check(catalog: Catalog, path: &Path) -> Checked {
    let bytes = file::read(path, MAX_REPLAY_BYTES)?;
    let verify = || {
        let raw = inflate(&bytes)?;
        let game = catalog.of_replay(&raw)?;
        Ok((game.info().name, game.verify(&raw)?))
    };
    verify().map_err(|why: String| format!("{}: {why}", path.display()))
}

fn describe(path: &Path, (game, verdict): &(&str, Verdict)) -> String {
    text::printable(&match (&verdict.problem, verdict.quirk) {
        (Some(problem), _) => format!("FAILED  {}: {problem}", path.display()),
        (None, None) => format!("ok      {} ({game}, {} ticks)", path.display(), verdict.ticks),
        (None, Some(quirk)) => {
            format!(
                "ok      {} ({game}, {} ticks; only with the original's fault: {quirk})",
                path.display(),
                verdict.ticks
            )
        }
    })
}

fn as_json(path: &Path, checked: &Checked) -> String {
    #[derive(serde::Serialize)]
    struct Line<'a> {
        file: &'a str,
        ok: bool,
        game: Option<&'a str>,
        ticks: Option<u32>,
        mismatch: Option<u32>,
        results: Option<&'a RawValue>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<&'a String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        quirk: Option<&'a str>,
    }

    let (game, verdict) = checked.as_ref().ok().map(|(game, verdict)| (*game, verdict)).unzip();
    let error = checked.as_ref().map_or_else(Some, |(_, verdict)| verdict.problem.as_ref());
    to_json(&Line {
        file: &path.to_string_lossy(),
        ok: error.is_none(),
        game,
        ticks: verdict.map(|it| it.ticks),
        mismatch: verdict.and_then(|it| it.mismatch),
        results: verdict.map(|it| serde_json::from_str(&it.results).expect("results are JSON")),
        error,
        quirk: verdict.and_then(|it| it.quirk),
    })
}
