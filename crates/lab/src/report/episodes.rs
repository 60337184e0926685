//! The parts of the report that lead to episodes.

use cogcade_engine::Seat;

use super::{escape, featured, grid};
use crate::archive::Archive;
use crate::error::Error;
use crate::row::Row;
use crate::schedule::Schedule;
use crate::summary::{Place, Summary};

/// About how many episodes one part of the list has.
const LISTED_EPISODES: usize = 800;

/// How a reader gets from the page to an episode.
#[derive(Clone, Copy)]
pub enum Links<'a> {
    /// The page is a file.
    Commands(&'a Summary),
    /// The page is served beside the viewer.
    Viewer,
}

impl Links<'_> {
    pub fn advice(self) -> String {
        let Links::Commands(summary) = self else { return "Each score opens its episode.".into() };
        let advice = |it: String| format!("To watch any episode, run <code>{}</code>", escape(&it));
        summary.serve_command().map(advice).unwrap_or_default()
    }

    pub fn to(self, place: Place) -> String {
        match self {
            Links::Commands(summary) => code(summary.open_command(place)),
            Links::Viewer => link(place, "Watch"),
        }
    }
}

fn code(command: Option<String>) -> String {
    command.map(|it| format!("<code>{}</code>", escape(&it))).unwrap_or_default()
}

fn link(Place { seed, episode, seat }: Place, html: &str) -> String {
    format!(r#"<a href="episodes/{seed}/{episode}/client/replay?replies=1#seat={seat}">{html}</a>"#)
}

pub fn worst_seeds(summary: &Summary, links: Links) -> String {
    let tables = featured(summary).iter().map(|comparison| {
        let rows = comparison.worst_seeds.iter().map(|worst| {
            let (place, other) =
                (worst.place, Place { episode: worst.against_episode, ..worst.place });
            let score = |place, score: f64| match links {
                Links::Viewer => link(place, &format!("{score:.3}")),
                Links::Commands(_) => format!("{score:.3}"),
            };
            vec![
                place.seed.to_string(),
                place.seat.to_string(),
                score(place, worst.score),
                score(other, worst.against_score),
                format!("{:+.3}", worst.score - worst.against_score),
                links.to(place),
            ]
        });
        let (policy, against) = (&comparison.policy, &comparison.against);
        grid(&["seed", "worst seat", policy, against, "difference", ""], rows)
    });
    tables.collect()
}

pub fn losses(summary: &Summary, links: Links) -> String {
    let rows = summary.losses.iter().map(|loss| {
        let Place { seed, seat, .. } = loss.place;
        let way = match links {
            Links::Commands(_) => code(loss.command()),
            Links::Viewer => links.to(loss.place),
        };
        let score = format!("{:.3}", loss.score);
        vec![escape(&loss.policy), seed.to_string(), seat.to_string(), score, way]
    });
    grid(&["policy", "seed", "seat", "score", ""], rows)
}

/// A line for each seed, with each policy's scores on it.
pub fn list(archive: &Archive, summary: &Summary, part: usize) -> Result<String, Error> {
    let per_part = (LISTED_EPISODES * summary.seeds).div_ceil(summary.episodes);
    let names = || summary.policies.iter().map(|it| it.name.as_str());
    let seeds = archive.seeds(part.saturating_mul(per_part), per_part)?;
    let rows = seeds.iter().map(|rows| {
        let scores =
            names().map(|name| rows.iter().flat_map(|row| scores_of(name, row, summary)).collect());
        [rows[0].seed.to_string()].into_iter().chain(scores).collect()
    });
    let headings: Vec<_> = ["seed"].into_iter().chain(names()).collect();
    let parts = summary.seeds.div_ceil(per_part);
    let neighbours = [(part.checked_sub(1), "Earlier seeds"), (part.checked_add(1), "Later seeds")];
    let neighbours = neighbours.into_iter().filter_map(|(part, words)| {
        Some(format!(r#"<a href="?part={}#list">{words}</a>"#, part.filter(|&it| it < parts)?))
    });
    Ok(format!(
        r#"<nav id="list">{}</nav>{}"#,
        neighbours.collect::<String>(),
        grid(&headings, rows)
    ))
}

fn scores_of(name: &str, row: &Row, summary: &Summary) -> Vec<String> {
    let holds = |seat: &Seat| match summary.schedule {
        Schedule::League => row.seats[*seat].policy == name,
        _ => row.policy.as_deref() == Some(name) && seat.index() == row.rotation,
    };
    let links = Seat::ALL.into_iter().filter(holds).map(|seat| {
        let score = match row.score.unwrap_or(row.seats[seat].score) {
            _ if row.is_unscored() => "unscored".into(),
            score if row.seats[seat].win => format!("<b>{score:.2}</b>"),
            score => format!("{score:.2}"),
        };
        link(Place { seed: row.seed, episode: row.episode, seat }, &score)
    });
    links.collect()
}
