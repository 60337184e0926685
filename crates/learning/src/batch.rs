//! Many episodes, stepped together into the caller's arrays.

use std::mem;
use std::sync::Arc;

use cogcade_engine::config::unknown_name;
use cogcade_engine::{Copying, SEATS};
use cogcade_seats::{RunError, draw_seed};

use crate::batched::answer_all;
use crate::env::{Env, Feedback, Wait};
use crate::lineup::Lineup;
use crate::seeds::{Purpose, draw};
use crate::workers::{Pulse, Workers};

/// Threads take environments this many at a time.
const SHARE: usize = 16;

/// When an environment whose episode has ended starts its next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Autoreset {
    SameStep,
    /// That step ignores its actions, and pays nothing.
    NextStep,
    Never,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub size: usize,
    pub threads: usize,
    pub autoreset: Autoreset,
    pub records: bool,
}

/// What a reset does with one environment.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    Keep,
    Seed(i64),
    /// A seed that follows from the environment's last, or the first time one from the system.
    NextSeed,
    /// A copy of this episode. With a seed, each environment draws its own chance events from it.
    Copy(&'a Env, Option<i64>),
}

/// Each has an entry for each learner of each environment, but for `seeds`.
pub struct Outputs<'a> {
    pub observations: &'a mut [f32],
    pub final_observations: &'a mut [f32],
    pub rewards: &'a mut [f64],
    pub scores: &'a mut [f64],
    pub terminated: &'a mut [bool],
    pub active: &'a mut [bool],
    pub seeds: &'a mut [i64],
}

pub struct Batch {
    lineup: Arc<Lineup>,
    settings: Settings,
    workers: Workers,
    slots: Vec<Slot>,
    choices: Vec<u32>,
}

#[derive(Default)]
struct Slot {
    /// `None` before a reset, and after a reset or a step that was cut short.
    env: Option<Env>,
    /// That of the latest reset. A copy of another episode leaves it be, so that environments that
    /// were given one position go their own ways afterwards.
    last_seed: Option<i64>,
    work: Work,
    feedback: [Feedback; SEATS],
    is_terminated: bool,
    /// The replay of the latest episode to finish.
    replay: Option<Vec<u8>>,
}

/// What an environment has yet to do before the caller gets its observations.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Work {
    #[default]
    Done,
    /// Play to the learners' next choice, and pay them.
    Step,
    /// Play to their first.
    Opening,
}

impl Batch {
    pub fn new(lineup: Arc<Lineup>, settings: Settings) -> Batch {
        let workers = Workers::new(settings.threads.min(settings.size.div_ceil(SHARE)));
        let slots = (0..settings.size).map(|_| Slot::default()).collect();
        Batch { lineup, settings, workers, slots, choices: Vec::new() }
    }

    pub fn duplicate(&self) -> Batch {
        let slots = self.slots.iter().map(|slot| Slot {
            env: slot.env.as_ref().map(|env| env.duplicate(Copying::WithRecording)),
            replay: slot.replay.clone(),
            ..*slot
        });
        Batch { slots: slots.collect(), ..Batch::new(self.lineup.clone(), self.settings) }
    }

    pub fn lineup(&self) -> &Lineup {
        &self.lineup
    }

    /// Episodes that have begun keep their players.
    pub fn set_lineup(&mut self, lineup: Arc<Lineup>) -> Result<(), String> {
        if lineup.learners != self.lineup.learners {
            return Err("the new opponents must leave the agents the same seats".into());
        }
        self.lineup = lineup;
        Ok(())
    }

    /// Whether every environment has an episode. Stepping and the questions about all of them
    /// need that.
    pub fn is_ready(&self) -> bool {
        self.slots.iter().all(|slot| slot.env.is_some())
    }

    pub fn env(&self, index: usize) -> Option<&Env> {
        self.slots.get(index)?.env.as_ref()
    }

    pub fn env_mut(&mut self, index: usize) -> Option<&mut Env> {
        self.slots.get_mut(index)?.env.as_mut()
    }

    fn envs(&self) -> impl Iterator<Item = &Env> {
        self.slots.iter().filter_map(|slot| slot.env.as_ref())
    }

    /// The replay of an environment's latest finished episode.
    pub fn replay(&self, index: usize) -> Option<&[u8]> {
        let slot = self.slots.get(index)?;
        match slot.env.as_ref().filter(|env| env.is_finished()) {
            Some(env) => env.episode().replay(),
            None => slot.replay.as_deref(),
        }
    }

    /// `starts` has an entry for each environment.
    pub fn reset(&mut self, starts: &[Start], out: Outputs, pulse: Pulse) -> Result<(), RunError> {
        for (start, slot) in starts.iter().zip(&self.slots) {
            match start {
                Start::Copy(env, _) => self.lineup.check_fits(env).map_err(RunError::BadInput)?,
                Start::Keep if slot.env.is_none() => {
                    return Err(RunError::BadInput("reset every environment first".into()));
                }
                _ => {}
            }
        }
        let (lineup, records) = (self.lineup.clone(), self.settings.records);
        let begin = |index: usize, slot: &mut Slot| {
            match starts[index] {
                Start::Keep => return,
                Start::Seed(seed) => slot.start(&lineup, seed, records),
                Start::NextSeed => slot.start_next(&lineup, records),
                Start::Copy(env, redraw) => {
                    let copying = match redraw {
                        Some(seed) => Copying::Redrawn(draw(seed, Purpose::Redraw(index))),
                        None if records => Copying::WithRecording,
                        None => Copying::WithoutRecording,
                    };
                    (slot.env, slot.work) = (Some(env.duplicate(copying)), Work::Opening);
                }
            }
            slot.clear_feedback();
        };
        self.run(begin, out, pulse)
    }

    /// Takes an action for each learner of each environment. All are checked before any is played,
    /// so that a refused step changes nothing.
    pub fn step(&mut self, actions: &[i64], out: Outputs, pulse: Pulse) -> Result<(), RunError> {
        let (lineup, Settings { autoreset, records, .. }) = (self.lineup.clone(), self.settings);
        let (steering, learners) = (&*lineup.steering, lineup.learners.len());
        let (mut choices, heads) = (mem::take(&mut self.choices), steering.heads.len());
        steering.read(actions, &mut choices).map_err(|(at, why)| {
            let (index, seat) = (at / learners, lineup.learners[at % learners]);
            let place = (self.slots.len() > 1).then(|| format!("environment {index}, "));
            RunError::BadInput(format!("{}seat {seat}: {why}", place.unwrap_or_default()))
        })?;
        let begin = |index: usize, slot: &mut Slot| match &mut slot.env {
            Some(env) if env.is_finished() && autoreset != Autoreset::Never => {
                slot.start_next(&lineup, records);
                slot.clear_feedback();
            }
            Some(env) => {
                for agent in 0..learners {
                    let action = &choices[(index * learners + agent) * heads..][..heads];
                    env.act(env.learners()[agent], steering, action);
                }
                slot.work = Work::Step;
            }
            None => {}
        };
        let outcome = self.run(begin, out, pulse);
        self.choices = choices;
        outcome
    }

    /// Gives each environment its work, and does it all.
    fn run(
        &mut self,
        begin: impl Fn(usize, &mut Slot) + Sync,
        mut out: Outputs,
        pulse: Pulse,
    ) -> Result<(), RunError> {
        let mut play = || {
            self.play_round(&begin, &mut out, pulse)?;
            loop {
                let waiting = self.slots.iter_mut().filter(|slot| slot.work != Work::Done);
                let mut waiting: Vec<_> = waiting.filter_map(|slot| slot.env.as_mut()).collect();
                if waiting.is_empty() {
                    return Ok(());
                }
                answer_all(&mut waiting)?;
                self.play_round(&|_, _| {}, &mut out, pulse)?;
            }
        };
        play().inspect_err(|_| self.slots.iter_mut().for_each(|slot| slot.env = None))
    }

    /// Plays each environment until it is done or waits for a batched policy.
    fn play_round(
        &mut self,
        begin: &(impl Fn(usize, &mut Slot) + Sync),
        out: &mut Outputs,
        pulse: Pulse,
    ) -> Result<(), RunError> {
        let Batch { lineup, settings, workers, slots, .. } = self;
        let shares = slots.chunks_mut(SHARE).zip(out.split(lineup, SHARE)).enumerate();
        let play = |(share, (slots, mut out)): (usize, (&mut [Slot], Outputs))| {
            for (place, slot) in slots.iter_mut().enumerate() {
                begin(share * SHARE + place, slot);
                slot.play(lineup, settings, &mut out, place)?;
            }
            Ok(())
        };
        workers.share(shares, play, pulse)
    }

    /// Writes every seat's features for each environment, in the order of the lineup's seats.
    pub fn write_states(&self, out: &mut [f32]) {
        let steering = &self.lineup.steering;
        for (env, out) in self.envs().zip(out.chunks_mut(SEATS * steering.feature_count)) {
            env.state().features_in(steering.layout, &env.table.seating.0, out);
        }
    }

    pub fn write_masks(&self, out: &mut [bool]) {
        let steering = &self.lineup.steering;
        let seats = self.envs().flat_map(|env| env.learners().iter().map(move |&it| (env, it)));
        for ((env, seat), out) in seats.zip(out.chunks_mut(steering.choice_count().max(1))) {
            env.episode().action_mask(seat, steering.layout, out);
        }
    }

    /// Writes a baseline's action for each learner that must choose, and leaves the rest.
    pub fn write_baseline_actions(
        &mut self,
        name: &str,
        out: &mut [i64],
        pulse: Pulse,
    ) -> Result<(), RunError> {
        let Lineup { setup, steering, learners, .. } = &*self.lineup;
        let (info, heads) = (setup.game().info(), steering.heads.len().max(1));
        let unknown = || unknown_name("baseline", name, info.baselines.iter().map(|it| it.name));
        let baseline = info.baseline(name).ok_or_else(|| RunError::BadInput(unknown()))?;
        let envs = self.slots.iter().filter_map(|slot| slot.env.as_ref());
        let write = |(env, out): (&Env, &mut [i64])| {
            let rows = env.learners().iter().zip(out.chunks_mut(heads));
            for (&seat, out) in rows.filter(|(seat, _)| env.is_due(**seat)) {
                let action = env.episode().baseline_action(baseline, seat, steering.layout);
                out.iter_mut().zip(action).for_each(|(out, choice)| *out = choice.into());
            }
            Ok(())
        };
        self.workers.share(envs.zip(out.chunks_mut(learners.len() * heads)), write, pulse)
    }
}

impl Slot {
    #[cold]
    fn start(&mut self, lineup: &Lineup, seed: i64, records: bool) {
        self.env = Some(lineup.start(seed, records));
        (self.last_seed, self.work) = (Some(seed), Work::Opening);
    }

    fn start_next(&mut self, lineup: &Lineup, records: bool) {
        let seed = self.last_seed.map_or_else(draw_seed, |last| draw(last, Purpose::NextSeed));
        self.start(lineup, seed, records);
    }

    fn clear_feedback(&mut self) {
        let Some(env) = &mut self.env else { return };
        env.pay(&mut self.feedback);
        self.is_terminated = env.is_finished();
    }

    /// Its outputs are those at `place`.
    #[inline]
    fn play(
        &mut self,
        lineup: &Lineup,
        settings: &Settings,
        out: &mut Outputs,
        place: usize,
    ) -> Result<(), RunError> {
        let floats = lineup.learners.len() * lineup.steering.feature_count;
        let observe = |env: &Env, all: &mut [f32]| {
            let out = &mut all[place * floats..][..floats];
            env.state().features_in(lineup.steering.layout, env.learners(), out);
        };
        while let Some(env) = self.env.as_mut().filter(|_| self.work != Work::Done) {
            let was_finished = env.is_finished();
            if env.play_on()? == Wait::BatchedPolicies {
                break;
            }
            if self.work == Work::Step {
                env.pay(&mut self.feedback);
                self.is_terminated = env.is_finished();
                if self.is_terminated && !was_finished {
                    observe(env, out.final_observations);
                    self.replay = env.episode().replay().map(<[u8]>::to_vec);
                    if settings.autoreset == Autoreset::SameStep {
                        self.start_next(lineup, settings.records);
                        continue;
                    }
                }
            }
            observe(env, out.observations);
            out.seeds[place] = env.state().seed();
            let first = place * lineup.learners.len();
            for ((at, &seat), it) in (first..).zip(env.learners()).zip(self.feedback) {
                (out.rewards[at], out.scores[at]) = (it.reward, it.score);
                (out.terminated[at], out.active[at]) = (self.is_terminated, env.is_active(seat));
            }
            self.work = Work::Done;
        }
        Ok(())
    }
}

impl Outputs<'_> {
    /// The outputs of this many environments at a time.
    fn split(&mut self, lineup: &Lineup, envs: usize) -> impl Iterator<Item = Outputs<'_>> + Send {
        let agents = envs * lineup.learners.len();
        let floats = agents * lineup.steering.feature_count;
        let mut observations = self.observations.chunks_mut(floats);
        let mut final_observations = self.final_observations.chunks_mut(floats);
        let (mut rewards, mut scores) =
            (self.rewards.chunks_mut(agents), self.scores.chunks_mut(agents));
        let (mut terminated, mut active) =
            (self.terminated.chunks_mut(agents), self.active.chunks_mut(agents));
        self.seeds.chunks_mut(envs).map_while(move |seeds| {
            Some(Outputs {
                observations: observations.next()?,
                final_observations: final_observations.next()?,
                rewards: rewards.next()?,
                scores: scores.next()?,
                terminated: terminated.next()?,
                active: active.next()?,
                seeds,
            })
        })
    }
}
