//! The report: one page, with no script and nothing to fetch.

mod plot;
mod words;

use cogcade_engine::{text, to_value};
use plot::Dot;
pub use words::TextTable;

use crate::schedule::Schedule;
use crate::stats::Estimate;
use crate::summary::{Comparison, Summary};

const STYLE: &str = include_str!("style.css");

/// The whole report, as HTML.
pub fn page(summary: &Summary) -> String {
    let headline = escape(&summary.headline());
    let title = if summary.schedule == Schedule::League { "League" } else { "Evaluation" };
    let clipping = escape(&summary.clipping().unwrap_or_default());
    let sections = [
        summary.comparisons.iter().map(verdict).collect(),
        section(
            "Scores",
            &format!("The mean over seeds, with its 95% interval. {clipping}"),
            &scores(summary),
        ),
        section(
            "Differences",
            "Both policies played the same seeds. In a row A − B, right of zero favours A; the bars count seeds.",
            &differences(summary),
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
            "Add --turn T to see what the seat was asked and what it answered, or watch with cogcade replay view.",
            &losses(summary),
        ),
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
    if rows.is_empty() {
        return String::new();
    }
    let head: String = headings.iter().map(|it| format!("<th>{it}</th>")).collect();
    let cells = |row: &Vec<String>| -> String {
        row.iter().map(|it| format!("<td>{}</td>", escape(it))).collect()
    };
    let body: String = rows.iter().map(|row| format!("<tr>{}</tr>", cells(row))).collect();
    format!(r#"<div class="table"><table><tr>{head}</tr>{body}</table></div>"#)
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
    let dots = summary.comparisons.iter().map(|it| Dot {
        label: label(it),
        estimate: it.difference,
        series: summary.policies.iter().take_while(|policy| policy.name != it.policy).count(),
    });
    let by_seed = |it| plot::histogram(&format!("{}, by seed", label(it)), &it.by_seed);
    plot::dots(&dots.collect::<Vec<_>>(), Some(0.0))
        + &summary.comparisons.iter().map(by_seed).collect::<String>()
}

fn seats(summary: &Summary) -> String {
    let dots = summary.policies.iter().enumerate().flat_map(|(series, policy)| {
        policy.seats.iter().map(move |(seat, &mean)| Dot {
            label: format!("{}, seat {seat}", policy.name),
            estimate: Estimate { mean, low: mean, high: mean },
            series,
        })
    });
    plot::dots(&dots.collect::<Vec<_>>(), Some(0.0))
}

fn fallbacks(summary: &Summary) -> String {
    plot::shares(summary.everyone().flat_map(|(name, it)| {
        let causes = it.fallbacks.iter();
        let mut bars: Vec<_> = causes
            .map(|(cause, &count)| (format!("{name}: {cause}"), count as f64 / it.asked as f64))
            .collect();
        bars.extend(bars.is_empty().then_some((name, 0.0)));
        bars
    }))
}

fn losses(summary: &Summary) -> String {
    let rows = summary.losses.iter().map(|loss| {
        let (score, command) = (format!("{:.3}", loss.score), loss.command().unwrap_or_default());
        vec![loss.policy.clone(), loss.seed.to_string(), loss.seat.to_string(), score, command]
    });
    match table(&TextTable {
        headings: &["policy", "seed", "seat", "score", "command"],
        rows: rows.collect(),
    }) {
        none if none.is_empty() => none,
        table => format!(r#"<div class="commands">{table}</div>"#),
    }
}
