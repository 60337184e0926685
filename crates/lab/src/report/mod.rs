//! The report: one page, with no script and nothing to fetch.

mod diagnosis;
mod episodes;
mod plot;
mod words;

use cogcade_engine::{text, to_value};
use episodes::Links;
use plot::Dot;
pub use words::TextTable;

use crate::archive::Archive;
use crate::error::Error;
use crate::schedule::Schedule;
use crate::stats::Estimate;
use crate::summary::{Comparison, Summary};

const STYLE: &str = include_str!("style.css");
/// More histograms than this would bury the rest.
const MOST_PLOTTED: usize = 8;

/// The whole report, as HTML. It gives the command that opens each episode that it names.
pub fn page(summary: &Summary) -> String {
    document(summary, Links::Commands(summary), String::new())
}

/// The report with a link to `episodes/SEED/EPISODE/client/replay` for each episode. Their list is
/// cut into parts, which it links to as `?part=N`, from 0.
pub fn served_page(archive: &Archive, summary: &Summary, part: usize) -> Result<String, Error> {
    Ok(document(summary, Links::Viewer, episodes::list(archive, summary, part)?))
}

fn document(summary: &Summary, links: Links, episodes: String) -> String {
    let headline = escape(&summary.headline());
    let is_league = summary.schedule == Schedule::League;
    let title = if is_league { "League" } else { "Evaluation" };
    let remarks = escape(&summary.remarks().join(" "));
    let sections = [
        summary.comparisons.iter().filter(|_| !is_league).map(verdict).collect(),
        section(
            "Scores",
            &format!("The mean over seeds, with its 95% interval. {remarks}"),
            &scores(summary),
        ),
        section(
            "Every pair",
            "The chance that any of these verdicts is wrong is at most 5%.",
            &table(&summary.pairs()),
        ),
        section(
            "Differences",
            "Both policies played the same seeds. In a row A − B, right of zero favours A; the bars count seeds.",
            &differences(summary),
        ),
        section(
            "Worst seeds",
            &format!(
                "Where a policy fell furthest behind the one that it is compared with. {}",
                links.advice()
            ),
            &episodes::worst_seeds(summary, links),
        ),
        section(
            "Orders",
            "What each policy ordered, turn by turn. A column is shorter where its games had ended or it was out.",
            &diagnosis::orders(summary),
        ),
        section(
            "Endings",
            "How each policy's games ended, and at what tick on average.",
            &table(&summary.endings()),
        ),
        section(
            "Prompts",
            "Each later prompt is also shown as a change to the first.",
            &diagnosis::prompts(summary),
        ),
        section(
            "Strict leagues",
            "A strict league repairs nothing: the first reply that it refuses ends the episode unscored.",
            &diagnosis::refusals(summary, links),
        ),
        section(
            "Roles",
            "The team's score with the policy in each role.",
            &table(&summary.roles()),
        ),
        section("Seats", "The mean score from each seat.", &seats(summary)),
        section(
            "Fallbacks",
            "The share of turns on which a policy gave no usable order, and the default baseline played for it.",
            &fallbacks(summary),
        ),
        section("Models", "Cached replies count at their first cost.", &table(&summary.costs())),
        section(
            "Worst losses",
            "Each policy's lowest scores without a win.",
            &episodes::losses(summary, links),
        ),
        section("Policies", "What each name stands for.", &table(&summary.legend())),
        section("Episodes", "Each score opens its episode. A win is in bold.", &episodes),
    ];
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{headline}</title>
<style>{STYLE}</style>
<main>
<header><h1>{title}</h1><p>{headline}</p></header>
{}
</main>
</html>
"#,
        sections.join("\n")
    )
}

fn escape(words: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;")];
    entities.iter().fold(text::printable(words), |words, (rune, name)| words.replace(rune, name))
}

/// Nothing, if there is no body.
fn section(title: &str, caption: &str, body: &str) -> String {
    if body.is_empty() {
        return String::new();
    }
    format!("<section><h2>{title}</h2><p>{caption}</p>{body}</section>")
}

fn table(TextTable { headings, rows }: &TextTable) -> String {
    grid(headings, rows.iter().map(|row| row.iter().map(|cell| escape(cell)).collect()))
}

/// A table whose cells are HTML already. Nothing, if it has no rows.
fn grid(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let head: String = headings.iter().map(|it| format!("<th>{}</th>", escape(it))).collect();
    let cells =
        |row: Vec<String>| -> String { row.iter().map(|it| format!("<td>{it}</td>")).collect() };
    match rows.into_iter().map(|row| format!("<tr>{}</tr>", cells(row))).collect::<String>() {
        none if none.is_empty() => none,
        body => format!(r#"<div class="table"><table><tr>{head}</tr>{body}</table></div>"#),
    }
}

/// The comparisons that get plots and lists of their own: in a league, only neighbours.
fn featured(summary: &Summary) -> &[Comparison] {
    &summary.comparisons[..summary.policies.len() - 1]
}

fn verdict(comparison: &Comparison) -> String {
    let class = to_value(&comparison.verdict);
    format!(
        r#"<div class="verdict {}"><strong>{}</strong><p>{}</p></div>"#,
        class.as_str().unwrap_or_default(),
        escape(&comparison.conclusion()),
        escape(&comparison.grounds())
    )
}

fn scores(summary: &Summary) -> String {
    let dots = summary.everyone().zip(0..);
    let dots = dots.map(|((label, it), series)| Dot { label, estimate: it.score, series });
    plot::dots(&dots.collect::<Vec<_>>(), None) + &table(&summary.scores())
}

fn differences(summary: &Summary) -> String {
    if summary.comparisons.is_empty() {
        return String::new();
    }
    let label = |it: &Comparison| format!("{} − {}", it.policy, it.against);
    let dots = featured(summary).iter().map(|it| Dot {
        label: label(it),
        estimate: it.difference,
        series: summary.policies.iter().take_while(|policy| policy.name != it.policy).count(),
    });
    let by_seed = |it| plot::histogram(&format!("{}, by seed", label(it)), &it.by_seed);
    plot::dots(&dots.collect::<Vec<_>>(), Some(0.0))
        + &featured(summary).iter().take(MOST_PLOTTED).map(by_seed).collect::<String>()
}

fn seats(summary: &Summary) -> String {
    let dots = summary.policies.iter().enumerate().flat_map(|(series, policy)| {
        let held = policy.seats.iter().filter_map(|(seat, &mean)| Some((seat, mean?)));
        held.map(move |(seat, mean)| Dot {
            label: format!("{}, seat {seat}", policy.name),
            estimate: Estimate { mean, low: mean, high: mean },
            series,
        })
    });
    plot::dots(&dots.collect::<Vec<_>>(), Some(0.0))
}

fn fallbacks(summary: &Summary) -> String {
    if summary.everyone().all(|(_, it)| it.asked == 0) {
        return String::new();
    }
    plot::shares(summary.everyone().flat_map(|(name, it)| {
        let causes = it.fallbacks.iter();
        let mut bars: Vec<_> = causes
            .map(|(cause, &count)| (format!("{name}: {cause}"), count as f64 / it.asked as f64))
            .collect();
        bars.extend(bars.is_empty().then_some((name, 0.0)));
        bars
    }))
}
