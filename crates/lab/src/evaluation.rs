//! The one driver: it takes seeds in order, wherever they were played, and says when to stop.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use crate::folder::{Folder, loss_path};
use crate::parallel::in_order;
use crate::plan::Plan;
use crate::report;
use crate::row::Finding;
use crate::seeds::Seeds;
use crate::stats::Method;
use crate::summary::{Judge, Summary};
use crate::tally::Tally;

/// Either call [`Evaluation::run`], or play each of [`Evaluation::pending`] with
/// [`Plan::play_seed`] anywhere and [`Evaluation::accept`] the findings in that order until
/// [`Evaluation::is_done`]. Then call [`Evaluation::finish`].
pub struct Evaluation {
    plan: Arc<Plan>,
    tally: Tally,
    folder: Option<Folder>,
    until_decided: bool,
    pending: Vec<i64>,
    accepted: usize,
}

impl Evaluation {
    /// Every seed that `out` already holds is counted, whether or not it is among `seeds`.
    pub fn open(
        plan: Arc<Plan>,
        seeds: Seeds,
        until_decided: bool,
        out: Option<&Path>,
    ) -> Result<Evaluation, String> {
        if until_decided && plan.measured() < 2 {
            return Err("stopping when decided needs two policies to compare".into());
        }
        let mut tally = Tally::new(&plan);
        let folder =
            out.map(|out| Folder::open(out, plan.identity(), until_decided)).transpose()?;
        if let Some(folder) = &folder {
            folder.read_seeds(plan.episodes_per_seed(), |rows| tally.add(&plan, rows))?;
        }
        let pending = seeds.iter().filter(|seed| !tally.seeds.contains(seed)).collect();
        Ok(Evaluation { plan, tally, folder, until_decided, pending, accepted: 0 })
    }

    /// The seeds that may still be needed, in the order in which they must be accepted.
    pub fn pending(&self) -> &[i64] {
        if self.until_decided && self.tally.is_decided() {
            return &[];
        }
        &self.pending[self.accepted..]
    }

    pub fn is_done(&self) -> bool {
        self.pending().is_empty()
    }

    /// How many seeds have been counted.
    pub fn counted(&self) -> usize {
        self.tally.seeds.len()
    }

    /// Counts and saves the next pending seed.
    pub fn accept(&mut self, findings: Vec<Finding>) -> Result<(), String> {
        let (rows, recordings): (Vec<_>, Vec<_>) =
            findings.into_iter().map(|it| (it.row, it.recording)).unzip();
        let due = *self.pending.get(self.accepted).ok_or("every seed has been counted")?;
        if let Some(row) = rows.first().filter(|row| row.seed != due) {
            return Err(format!("seed {due} is due next, not seed {}", row.seed));
        }
        let were_worst = self.tally.worst_episodes();
        self.tally.add(&self.plan, &rows)?;
        self.accepted += 1;
        let Some(folder) = &mut self.folder else { return Ok(()) };
        // In this order, so that whenever the run is killed the rows' worst losses are on disk.
        let worst = self.tally.worst_episodes();
        for &(seed, episode) in worst.iter().filter(|(seed, _)| *seed == due) {
            // A file of this name can only be left from rows that are gone.
            folder.drop_loss((seed, episode));
            if let Some(recording) = &recordings[episode] {
                folder.keep_loss((seed, episode), recording)?;
            }
        }
        folder.append(&rows)?;
        were_worst.into_iter().filter(|it| !worst.contains(it)).for_each(|it| folder.drop_loss(it));
        Ok(())
    }

    /// Plays the pending seeds here. `on_episode` is told of each in order, and an error from it
    /// stops the run. After any error, the seeds that were finished still count.
    pub fn run(
        &mut self,
        threads: usize,
        mut on_episode: impl FnMut(&Finding) -> Result<(), String> + Send,
    ) -> Result<(), String> {
        let (plan, seeds) = (self.plan.clone(), self.pending().to_vec());
        let (per_seed, record) = (plan.episodes_per_seed(), self.folder.is_some());
        let play = |job: u64| {
            plan.play_episode(seeds[job as usize / per_seed], job as usize % per_seed, record)
        };
        let mut findings = Vec::new();
        let mut take = |finding: Result<Finding, String>| {
            let finding = finding?;
            on_episode(&finding)?;
            findings.push(finding);
            if findings.len() < per_seed {
                return Ok(false);
            }
            self.accept(std::mem::take(&mut findings)).map(|()| self.is_done())
        };
        let jobs = (seeds.len() * per_seed) as u64;
        let flow = in_order(jobs, threads, play, |_, finding| match take(finding) {
            Ok(false) => ControlFlow::Continue(()),
            outcome => {
                plan.close();
                ControlFlow::Break(outcome.map(drop))
            }
        });
        flow.break_value().unwrap_or(Ok(()))
    }

    /// Sums up the seeds that were counted, and writes the folder's losses, summary and report.
    pub fn finish(self) -> Result<Summary, String> {
        if self.counted() == 0 {
            return Err("no seed was finished".into());
        }
        let sequential = self.folder.as_ref().map_or(self.until_decided, |it| it.sequential);
        let method = if sequential { Method::Sequential } else { Method::Fixed };
        let judge = Judge { plan: &self.plan, tally: &self.tally, method };
        let Some(folder) = &self.folder else { return Ok(judge.summary(None)) };
        for (seed, episode) in self.tally.worst_episodes() {
            if !loss_path(&folder.path, (seed, episode)).exists()
                && let Some(recording) = self.plan.record_again(seed, episode)?
            {
                folder.keep_loss((seed, episode), &recording)?;
            }
        }
        let summary = judge.summary(Some(&folder.path));
        folder.conclude(&summary, &report::page(&summary))?;
        Ok(summary)
    }
}

impl Drop for Evaluation {
    fn drop(&mut self) {
        self.plan.close();
    }
}
