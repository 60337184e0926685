//! A summary in sentences and tables, the same for a terminal and a page.

use crate::schedule::Schedule;
use crate::stats::{Estimate, Method};
use crate::summary::{Comparison, Loss, Performance, Summary, Verdict};

/// Cells of plain text, under headings.
pub struct TextTable {
    pub headings: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}

fn interval(Estimate { low, high, .. }: Estimate) -> String {
    format!("{low:.3} to {high:.3}")
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn causes(performance: &Performance) -> String {
    let causes = performance.fallbacks.iter().map(|(cause, count)| format!("{cause} {count}"));
    causes.collect::<Vec<_>>().join(", ")
}

impl Summary {
    pub fn headline(&self) -> String {
        let company = match (&self.field, self.schedule) {
            (Some(field), _) => format!("with three {} at the table", field.name),
            (None, Schedule::League) => "as a league".into(),
            (None, _) => "in all four seats".into(),
        };
        let seeds = counted(self.seeds as u64, "seed");
        let episodes = counted(self.episodes as u64, "episode");
        let method = if self.method == Method::Sequential { ", sequential intervals" } else { "" };
        format!("{} {}, {company}: {seeds}, {episodes}{method}", self.game, self.variant)
    }

    /// The policies, and the field if it is not a baseline, each with the name to show.
    pub fn everyone(&self) -> impl Iterator<Item = (String, &Performance)> {
        let field = self.field.iter().filter(|field| field.asked > 0);
        let policies = self.policies.iter().map(|it| (it.name.clone(), it));
        policies.chain(field.map(|it| (format!("{} (field)", it.name), it)))
    }

    /// An error if a policy's score is only that of the baseline that stood in for it.
    pub fn check(&self) -> Result<(), String> {
        let absent = self.everyone().find(|(_, it)| it.fallback_rate == 1.0);
        absent.map_or(Ok(()), |(name, it)| {
            Err(format!("{name} never played: every turn fell back ({})", causes(it)))
        })
    }

    /// A sentence on the scores that lay outside the range, if any did.
    pub fn clipping(&self) -> Option<String> {
        let clipped = self.everyone().filter(|(_, it)| it.clipped > 0);
        let clipped: Vec<_> =
            clipped.map(|(name, it)| format!("{} of {name}", it.clipped)).collect();
        let [least, most] = self.score_range;
        (!clipped.is_empty()).then(|| {
            format!(
                "Scores outside the range of {least} to {most} were clipped to it: {}.",
                clipped.join(", ")
            )
        })
    }

    pub fn scores(&self) -> TextTable {
        let rows = self.everyone().zip(1..).map(|((name, it), place)| {
            let fallbacks = match causes(it) {
                none if none.is_empty() => "none".into(),
                causes => format!("{} FELL BACK: {causes}", percent(it.fallback_rate)),
            };
            let is_ranked = self.schedule == Schedule::League;
            let name = if is_ranked { format!("{place}. {name}") } else { name };
            let (mean, wins) = (format!("{:.3}", it.score.mean), percent(it.win_rate));
            vec![
                name,
                mean,
                interval(it.score),
                wins,
                it.episodes.to_string(),
                it.repairs.to_string(),
                fallbacks,
            ]
        });
        let headings =
            &["policy", "mean", "95% interval", "wins", "episodes", "repairs", "fallbacks"];
        TextTable { headings, rows: rows.collect() }
    }

    /// Empty in a game without roles.
    pub fn roles(&self) -> TextTable {
        let rows = self.policies.iter().flat_map(|it| it.roles.iter().map(move |role| (it, role)));
        let rows = rows.map(|(it, (role, &score))| {
            let comparison = self.comparisons.iter().find(|other| other.policy == it.name);
            let adds = comparison.and_then(|it| Some((&it.against, *it.roles.get(role)?)));
            let adds = adds.map_or_else(String::new, |(against, gain)| {
                format!("{:+.3} ({}) over {against}", gain.mean, interval(gain))
            });
            vec![it.name.clone(), role.clone(), format!("{:.3}", score.mean), interval(score), adds]
        });
        let headings: &[&str] = &["policy", "role", "mean", "95% interval", "adds to the team"];
        let shown = headings.len() - usize::from(self.comparisons.is_empty());
        TextTable {
            headings: &headings[..shown],
            rows: rows.map(|row| row[..shown].to_vec()).collect(),
        }
    }

    /// Empty if no model was asked.
    pub fn costs(&self) -> TextTable {
        let rows = self.everyone().filter_map(|(name, it)| {
            let usage = it.usage;
            let latency_ms = usage.latency_ms / (usage.calls + usage.cached).max(1);
            let (read, written) = (usage.input_tokens, usage.output_tokens);
            let counts = [usage.calls, usage.cached, read, written, latency_ms];
            Some(
                [name, it.model.clone()?]
                    .into_iter()
                    .chain(counts.map(|it| it.to_string()))
                    .collect(),
            )
        });
        let headings =
            &["policy", "model", "calls", "cached", "tokens in", "tokens out", "ms a reply"];
        TextTable { headings, rows: rows.collect() }
    }
}

impl Comparison {
    /// The verdict, in a few words.
    pub fn conclusion(&self) -> String {
        let Comparison { policy, against, .. } = self;
        match self.verdict {
            Verdict::Better => format!("{policy} is better than {against}."),
            Verdict::Worse => format!("{policy} is worse than {against}."),
            Verdict::Undecided if self.withheld => {
                format!("No verdict on {policy} against {against}.")
            }
            Verdict::Undecided => {
                format!("Not yet known whether {policy} is better than {against}.")
            }
        }
    }

    /// The difference, and what to do next.
    pub fn grounds(&self) -> String {
        let (difference, margin) = (self.difference, self.fallback_margin);
        let next = match (self.verdict, self.more_seeds) {
            (Verdict::Better | Verdict::Worse, _) => String::new(),
            _ if self.withheld => {
                format!(" Fallbacks could explain up to {margin:.3}; fix them first.")
            }
            (_, Some(more)) => format!(" It would take about {}.", counted(more, "more seed")),
            _ if self.by_seed.len() < 2 => " Play more seeds.".into(),
            _ => " So far there is no sign of any.".into(),
        };
        format!(
            "The paired difference is {:+.3} ({}).{next}",
            difference.mean,
            interval(difference)
        )
    }
}

impl Loss {
    /// The command that shows it, if its replay was kept.
    pub fn command(&self) -> Option<String> {
        let path = self.replay.as_deref()?;
        let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
        Some(format!("cogcade replay show {} --seat {}", shlex::try_quote(&path).ok()?, self.seat))
    }
}
