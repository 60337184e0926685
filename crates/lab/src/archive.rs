//! Reading an evaluation's folder: its summary, its rows, and any of its episodes as a replay.
//! Nothing here calls a model, starts a program or changes the folder.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cogcade_engine::replay::MAX_REPLAY_BYTES;
use cogcade_engine::{BySeat, Catalog, Options, Playback, Seat, Setup, Value, to_json};
use cogcade_io::file;
use cogcade_seats::{
    AskError, Conditions, Exchange, Match, Policy, Question, Recording, Retry, Runner,
    read_transcript,
};
use serde_json::json;

use crate::analysis::Analysis;
use crate::error::Error;
use crate::folder::{Manifest, episode_path, loss_path, read_seeds, read_text, visit_seeds};
use crate::identity::Identity;
use crate::row::Row;
use crate::stats::check_tolerance;
use crate::study::study;
use crate::summary::Summary;
use crate::tally::Tally;

pub struct Archive {
    pub(crate) path: PathBuf,
    pub(crate) manifest: Manifest,
    pub(crate) setup: Arc<dyn Setup>,
}

/// An episode of a folder.
pub struct Opened {
    pub replay: Vec<u8>,
    pub playback: Box<dyn Playback>,
    pub transcript: Vec<Exchange>,
}

impl Opened {
    pub fn recording(&self) -> Recording {
        Recording::new(&self.replay, &self.transcript)
    }

    /// What each seat replied and when, as the JSON that the viewer shows beside the board.
    pub fn replies(&self) -> String {
        let outline = self.playback.outline();
        let replies = self.transcript.iter().map(|it| {
            // The turn that ends an unscored episode is not in its replay.
            let tick = outline.turn_tick(it.wave, it.turn).unwrap_or(outline.verdict.ticks);
            json!({
                "tick": tick, "wave": it.wave, "turn": it.turn, "seat": it.seat,
                "attempt": it.attempt,
                "text": it.reply.as_ref().map_or("", |reply| &reply.text),
                "repairs": it.repairs,
                "failure": it.failure.as_ref().map(|(cause, detail)| format!("{cause}: {detail}")),
            })
        });
        to_json(&replies.collect::<Value>())
    }
}

impl Archive {
    pub fn open(folder: &Path, catalog: Catalog) -> Result<Archive, Error> {
        let manifest = Manifest::read(folder)?;
        let Identity { game, config, .. } = &manifest.identity;
        let setup = catalog.by_name(game).and_then(|game| game.configure(config));
        let setup = setup.map_err(|why| unusable(folder, &why))?;
        Ok(Archive { path: folder.to_owned(), manifest, setup })
    }

    /// Without `equal_within`, it takes that of the folder's last run.
    pub fn summary(&self, equal_within: Option<f64>) -> Result<Summary, Error> {
        equal_within.map(check_tolerance).transpose().map_err(Error::BadInput)?;
        let identity = &self.manifest.identity;
        let mut tally = Tally::new(identity.clone(), &*self.setup);
        read_seeds(&self.path, identity, |rows| tally.add(&rows))?;
        if tally.seeds.is_empty() {
            return Err(unusable(&self.path, "it holds no whole seed"));
        }
        Ok(self.sum_up(&tally, equal_within.or(self.manifest.equal_within)))
    }

    pub(crate) fn sum_up(&self, tally: &Tally, equal_within: Option<f64>) -> Summary {
        let design = self.manifest.design(tally.seeds.len());
        let mut summary = Analysis::new(tally, design, equal_within).summary(Some(&self.path));
        let policies = self.manifest.identity.policies.iter();
        for (policy, findings) in policies.zip(study(self, &tally.studied)) {
            if let Some(shown) = summary.policies.iter_mut().find(|it| it.name == policy.name) {
                findings.add_to(shown);
                shown.prompt = read_text(&self.path, &policy.digest);
            }
        }
        summary
    }

    /// The rows of some seeds, in the order in which they were played.
    pub fn seeds(&self, skipped: usize, most: usize) -> Result<Vec<Vec<Row>>, Error> {
        let (mut seeds, mut read) = (Vec::new(), 0);
        visit_seeds(&self.path, &self.manifest.identity, |rows| {
            seeds.extend((read >= skipped).then_some(rows));
            read += 1;
            Ok(if seeds.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(seeds)
    }

    /// `seed` and `episode` are those of its row.
    pub fn episode(&self, seed: i64, episode: usize) -> Result<Opened, Error> {
        let (identity, mut found) = (&self.manifest.identity, Vec::new());
        visit_seeds(&self.path, identity, |rows| {
            if identity.check_rows(&rows)? != seed {
                return Ok(ControlFlow::Continue(()));
            }
            found = rows;
            Ok(ControlFlow::Break(()))
        })?;
        let played = match found.iter().find(|row| row.episode == episode) {
            Some(row) => self.episode_of(row),
            None if found.is_empty() => Err("the folder has no such seed".into()),
            None => {
                let known: Vec<_> = found.iter().map(|row| row.episode.to_string()).collect();
                Err(format!("that seed has the episodes {}", known.join(", ")))
            }
        };
        played.map_err(|why| {
            Error::BadInput(format!("cannot open episode {episode} of seed {seed}: {why}"))
        })
    }

    pub(crate) fn episode_of(&self, row: &Row) -> Result<Opened, String> {
        let name = (row.seed, row.episode);
        let paths = [episode_path(&self.path, name), loss_path(&self.path, name)];
        let (replay, transcript) = match paths.iter().find(|path| path.exists()) {
            Some(path) => (file::read(path, MAX_REPLAY_BYTES)?, read_transcript(path)?),
            None => self.play_again(row, read_transcript(&paths[0])?)?,
        };
        Ok(Opened { playback: self.setup.game().open(&replay)?, replay, transcript })
    }

    /// Plays the episode from its seats' recorded answers, and fills in what they were asked.
    fn play_again(
        &self,
        row: &Row,
        mut answers: Vec<Exchange>,
    ) -> Result<(Vec<u8>, Vec<Exchange>), String> {
        let identity = &self.manifest.identity;
        let briefing = identity.briefing.as_ref().and_then(|it| read_text(&self.path, it));
        let runner = Runner::default().under(Conditions { strict: identity.strict, briefing });
        // A later version may read the words otherwise, but takes the orders as they were played.
        for as_orders in [false, true] {
            let seats = BySeat::from_fn(|seat| self.stand_in(row, seat, &answers, as_orders));
            let [Some(first), Some(second), Some(third), Some(fourth)] = &seats.0 else {
                return Err(
                    "its orders were not kept; version 0.1 kept only the worst losses".into()
                );
            };
            let policies = BySeat([first, second, third, fourth]);
            let game = Match { setup: &*self.setup, seed: row.seed, sample: 0, policies };
            let played = runner.play(game, Options { replay: true, ..Options::default() });
            let played = played.map_err(|error| error.to_string())?;
            if Row::hash_text(played.episode.state().hash()) == row.hash {
                let questions: HashMap<_, _> =
                    played.transcript.iter().map(|it| (key(it), &it.messages)).collect();
                for answer in &mut answers {
                    answer.messages =
                        questions.get(&key(answer)).copied().cloned().unwrap_or_default();
                }
                return Ok((played.episode.replay().unwrap_or_default().to_vec(), answers));
            }
        }
        Err("it does not play as it did, so a baseline or the folder has changed".into())
    }

    /// `None` for a seat that was asked, but whose answers are not there.
    fn stand_in(
        &self,
        row: &Row,
        seat: Seat,
        answers: &[Exchange],
        as_orders: bool,
    ) -> Option<Policy> {
        let identity = &self.manifest.identity;
        let policy = identity.fingerprint(identity.lineup(row.seed, row.episode).seats[seat]);
        let own = answers.iter().filter(|it| it.seat == seat);
        let own: HashMap<_, _> = own.map(|it| (key(it), it.clone())).collect();
        if own.is_empty() {
            let is_baseline = policy.spec.is_none() && row.seats[seat].asked == 0;
            let spec = policy.spec.as_deref().or(is_baseline.then_some(policy.label()))?;
            let is_read_from_a_file = spec.starts_with("prompt");
            let parsed =
                (!is_read_from_a_file).then(|| Policy::parse(self.setup.game().info(), spec));
            return parsed?.ok().filter(Policy::is_native);
        }
        let decide = move |&Question { turn, attempt, .. }: &Question| {
            let at = |attempt| own.get(&(turn.wave, turn.number, seat.index(), attempt));
            let Some(answer) = at(attempt) else {
                return Ok(String::new());
            };
            match (&answer.failure, &answer.reply) {
                (Some((cause, detail)), _) => {
                    let retry = at(attempt + 1).map_or(Retry::NotThisTurn, |_| Retry::NOW);
                    Err(AskError::failed(*cause, detail, retry))
                }
                (None, Some(reply)) if !as_orders => Ok(reply.text.clone()),
                (None, _) => Ok(to_json(&answer.order)),
            }
        };
        Some(Policy::Function { label: policy.label().into(), decide: Arc::new(decide) })
    }
}

fn key(exchange: &Exchange) -> (Option<u32>, u32, usize, u8) {
    (exchange.wave, exchange.turn, exchange.seat.index(), exchange.attempt)
}

fn unusable(folder: &Path, why: &str) -> Error {
    Error::BadInput(format!("cannot read {}: {why}", folder.display()))
}
