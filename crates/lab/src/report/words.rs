//! A summary in sentences and tables, the same for a terminal and a page.

use crate::schedule::Schedule;
use crate::shell::path_word;
use crate::stats::{Estimate, Method};
use crate::summary::{Comparison, Fate, Loss, Performance, Place, Refusal, Summary, Verdict};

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

pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn causes(performance: &Performance) -> String {
    let causes = performance.fallbacks.iter().map(|(cause, count)| format!("{cause} {count}"));
    causes.collect::<Vec<_>>().join(", ")
}

impl Summary {
    pub fn headline(&self) -> String {
        let company = match (&self.field, self.schedule) {
            (Some(field), _) if self.field_policies.len() > 1 => {
                format!("with a mix of {} at the table", field.name)
            }
            (Some(field), _) => format!("with three {} at the table", field.name),
            (None, Schedule::League) => "as a league".into(),
            (None, _) => "in all four seats".into(),
        };
        let seats = match self.one_seat_seeds {
            0 => String::new(),
            all if all == self.seeds => " from one seat each".into(),
            some => format!(" ({some} from one seat)"),
        };
        let seeds = counted(self.seeds as u64, "seed") + &seats;
        let strict = if self.strict { ", strict replies" } else { "" };
        let briefing = if self.briefing.is_some() { ", another briefing" } else { "" };
        let episodes = counted(self.episodes as u64, "episode");
        let method = if self.method == Method::Sequential { ", sequential intervals" } else { "" };
        format!(
            "{} {}, {company}: {seeds}, {episodes}{strict}{briefing}{method}",
            self.game, self.variant
        )
    }

    /// The policies, and the field if it is not a baseline, each with the name to show.
    pub fn everyone(&self) -> impl Iterator<Item = (String, &Performance)> {
        let field = self.field.iter().filter(|field| field.asked + field.unscored > 0);
        let policies = self.policies.iter().map(|it| (it.name.clone(), it));
        policies.chain(field.map(|it| (format!("{} (field)", it.name), it)))
    }

    /// An error if a policy's score is only that of the baseline that stood in for it.
    pub fn check(&self) -> Result<(), String> {
        if let Some((name, _)) = self.everyone().find(|(_, it)| it.unscored == it.episodes) {
            return Err(format!("{name} ended every one of its episodes unscored"));
        }
        let absent = self.everyone().find(|(_, it)| it.fallback_rate == 1.0);
        absent.map_or(Ok(()), |(name, it)| {
            Err(format!("{name} never played: every turn fell back ({})", causes(it)))
        })
    }

    /// What a reader of the scores must know: which were clipped, and which episodes had none.
    pub fn remarks(&self) -> Vec<String> {
        let unscored = self.everyone().filter(|(_, it)| it.unscored > 0).map(|(name, it)| {
            let (ended, episodes) = (it.unscored, counted(it.episodes, "episode"));
            format!("{name} ended {ended} of its {episodes} unscored; each counts as its lowest possible score.")
        });
        self.clipping().into_iter().chain(unscored).collect()
    }

    /// What each policy is, where its name does not say.
    pub fn legend(&self) -> TextTable {
        let policies = self.policies.iter().map(|it| (it.name.clone(), &it.name, &it.spec));
        let field = self
            .field_policies
            .iter()
            .map(|it| (format!("{} (field)", it.name), &it.name, &it.spec));
        let rows = policies.chain(field).filter_map(|(shown, name, spec)| {
            Some(vec![shown, spec.clone().filter(|spec| spec != name)?])
        });
        TextTable { headings: &["policy", "is"], rows: rows.collect() }
    }

    /// Empty if no policy gave a reply.
    pub fn refusals(&self) -> TextTable {
        let rows = self.everyone().filter_map(|(name, it)| {
            let it = it.refusals.as_ref()?;
            let share = |rate, part, whole| format!("{} ({part} of {whole})", percent(rate));
            Some(vec![
                name,
                share(it.reply_rate, it.refused_replies, it.replies),
                share(it.episode_rate, it.refused_episodes, it.episodes),
            ])
        });
        let headings = &["policy", "replies that a strict league refuses", "episodes that it ends"];
        TextTable { headings, rows: rows.collect() }
    }

    /// Each policy's first refused reply: where it was, and a sentence on it.
    pub fn first_refusals(&self) -> impl Iterator<Item = (&Refusal, String)> {
        self.everyone().filter_map(|(name, it)| {
            let first = it.refusals.as_ref()?.first.as_ref()?;
            let (Place { seed, seat, .. }, reply) = (first.place, &first.reply);
            let wave = reply.wave.map(|wave| format!("wave {wave}, ")).unwrap_or_default();
            let place = format!("seed {seed}, seat {seat}, {wave}turn {}", reply.turn);
            Some((first, format!("First refusal of {name}, at {place}: {}.", reply.why)))
        })
    }

    /// A league's verdicts, from the top of its ranking down. Empty for any other schedule.
    pub fn pairs(&self) -> TextTable {
        let is_league = self.schedule == Schedule::League;
        let ranked = self.policies.iter().filter(|_| is_league);
        let pairs =
            ranked.flat_map(|it| self.comparisons.iter().filter(|pair| pair.policy == it.name));
        let rows = pairs.map(|it| {
            let verdict = match (it.verdict, it.more_seeds) {
                (Verdict::Better, _) => "better".into(),
                (Verdict::Worse, _) => "worse".into(),
                (Verdict::Equal, _) => {
                    format!("equal within {}", it.equal_within.unwrap_or_default())
                }
                _ if it.withheld => "none: fallbacks could explain it".into(),
                (_, Some(more)) => format!("not yet known: about {}", counted(more, "more seed")),
                _ => "not yet known".into(),
            };
            let difference = format!("{:+.3}", it.difference.mean);
            vec![
                it.policy.clone(),
                it.against.clone(),
                difference,
                interval(it.difference),
                verdict,
            ]
        });
        let headings = &["policy", "against", "difference", "joint interval", "verdict"];
        TextTable { headings, rows: rows.collect() }
    }

    pub(super) fn endings(&self) -> TextTable {
        let rows = self.policies.iter().flat_map(|it| it.endings.iter().map(move |end| (it, end)));
        let rows = rows.map(|(it, end)| {
            let fate = match end.fate {
                Fate::Won => "won",
                Fate::Lost => "lost",
                Fate::KnockedOut => "was knocked out",
                Fate::Forfeited => "gave no valid order",
                Fate::CutShort => "was cut short by another",
            };
            let rule = if end.rule.is_empty() { "not recorded" } else { &end.rule };
            vec![
                it.name.clone(),
                fate.into(),
                rule.replace('_', " "),
                end.episodes.to_string(),
                percent(end.episodes as f64 / it.episodes as f64),
                end.mean_out_tick.map(|tick| format!("{tick:.0}")).unwrap_or_default(),
                format!("{:.0}", end.mean_ticks),
            ]
        });
        let headings =
            &["policy", "result", "game's end", "episodes", "share", "out at tick", "over at tick"];
        TextTable { headings, rows: rows.collect() }
    }

    /// The command that serves the report with its episodes, if there is a folder.
    pub fn serve_command(&self) -> Option<String> {
        Some(format!("cogcade report {} --serve", path_word(self.folder.as_ref()?)))
    }

    /// The command that writes an episode as a replay, if there is a folder.
    pub(super) fn open_command(&self, Place { seed, episode, .. }: Place) -> Option<String> {
        let folder = path_word(self.folder.as_ref()?);
        Some(format!("cogcade report {folder} --seed {seed} --episode {episode}"))
    }

    fn clipping(&self) -> Option<String> {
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
            Verdict::Equal => {
                let tolerance = self.equal_within.unwrap_or_default();
                format!("{policy} and {against} are equal within {tolerance}.")
            }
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
            (Verdict::Better | Verdict::Worse | Verdict::Equal, _) => String::new(),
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
        let path = path_word(self.replay.as_ref()?);
        Some(format!("cogcade replay show {path} --seat {}", self.place.seat))
    }
}
