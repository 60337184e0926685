//! `cogcade replay review`

use std::path::PathBuf;

use cogcade_engine::{Catalog, Seat, to_json};
use cogcade_lab::parallel::available_threads;
use cogcade_lab::review::{Mistake, Review, Reviewer, USUAL_EFFORT};

use super::show::turn_name;
use crate::browser::BrowserArgs;
use crate::exit::Outcome;
use crate::terminal::{print, print_data, progress, table};

const BAR_WIDTH: f64 = 30.0;

#[derive(clap::Args)]
pub struct Args {
    /// A replay of any game
    file: PathBuf,
    /// The seat whose orders are reviewed
    #[arg(long, value_name = "S")]
    seat: Seat,
    /// The baseline to compare them with [default: champion]
    #[arg(long, value_name = "BASELINE")]
    expert: Option<String>,
    /// How many decisions the champion may make in all; four times as many halve the errors
    #[arg(long, value_name = "N", default_value_t = USUAL_EFFORT, value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    effort: u64,
    /// How many futures to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = crate::args::job_count())]
    jobs: Option<usize>,
    /// Print the review as one JSON object
    #[arg(long)]
    json: bool,
    /// Then watch the replay in a browser, with the review's curve
    #[arg(long)]
    view: bool,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub fn run(args: &Args, catalog: Catalog) -> Outcome {
    let super::ReplayFile { game, playback, bytes } = super::load(catalog, &args.file)?;
    let reviewer = Reviewer {
        seat: args.seat,
        expert: args.expert.as_deref(),
        effort: args.effort,
        threads: args.jobs.unwrap_or_else(available_threads),
    };
    let bar = progress(args.effort, "decisions");
    let review = reviewer.review(game, &*playback, &|spent| bar.inc(spent));
    bar.finish_and_clear();
    let (review, file) = (review?, args.file.to_string_lossy());
    if args.json {
        print_data(&to_json(&review.json(&file)))?;
    } else {
        print(&describe(&review, &file))?;
    }
    if !args.view {
        return Ok(());
    }
    let documents = vec![("review", to_json(&review))];
    args.browser.show(async |showing| {
        cogcade_server::view_with(playback, bytes.into(), documents, showing).await
    })
}

fn describe(review: &Review, file: &str) -> String {
    let Review { seat, alias, policy, expert, score, futures, .. } = review;
    let grounds = match futures {
        1 => "The game has no chance, so one playout gives it exactly.".into(),
        _ => format!("It is the mean of {futures} futures, with its standard error."),
    };
    let mut opening = format!(
        "Seat {seat} ({alias}, {policy}) scored {score:.3}.\n\
         The expected score is what it would get if {expert} took over on that turn.\n{grounds}"
    );
    for it in &review.stand_ins {
        opening += &format!(
            "\nIn seat {}, {} stands in for {}, and would have given {:.0}% of its orders.",
            it.seat,
            it.policy,
            it.rival,
            it.likeness * 100.0
        );
    }
    let mut parts = vec![opening, curve(review)];
    parts.extend(review.worst.iter().map(|it| describe_mistake(it, review, file)));
    if review.worst.is_empty() {
        parts.push(format!("No order was found to do worse than {expert}'s."));
    }
    parts.join("\n\n")
}

fn curve(review: &Review) -> String {
    let values = || review.points.iter().map(|it| it.expected);
    let (least, most) = (values().fold(0.0, f64::min), values().fold(f64::MIN_POSITIVE, f64::max));
    let rows = review.points.iter().map(|it| {
        let length = (it.expected - least) / (most - least) * BAR_WIDTH;
        let mistake = review.worst.iter().find(|mistake| mistake.at == it.at);
        vec![
            turn_name(it.at.wave, it.at.turn),
            format!("{:.3}", it.expected),
            format!("{:.3}", it.error),
            "#".repeat(length.round() as usize),
            mistake.map(|it| format!("the order lost {:.3}", it.drop)).unwrap_or_default(),
        ]
    });
    table(&["turn", "expected", "error", "", ""], rows)
}

fn describe_mistake(mistake: &Mistake, review: &Review, file: &str) -> String {
    let Mistake { at, drop, error, given, better, .. } = mistake;
    let error = if review.futures > 1 { format!(" ± {error:.3}") } else { String::new() };
    let doubt = if mistake.clear { "" } else { ", which chance could explain" };
    let whose = if mistake.fell_back { "fallback" } else { "given" };
    let mut lines = vec![
        format!("Turn {}: the order lost {drop:.3}{error}{doubt}", turn_name(at.wave, at.turn)),
        format!("  {whose}: {given}"),
        format!("  {}: {better}", review.expert),
        format!("  to see {}'s order: {}", review.expert, review.fork_command(file, *at)),
    ];
    let after = mistake.next.map(|next| review.fork_command(file, next));
    lines.extend(after.map(|command| format!("  to see the order given: {command}")));
    lines.join("\n")
}
