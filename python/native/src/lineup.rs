//! Who sits where, and an episode as its learners see it: actions in, rewards out.

use std::sync::Arc;

use cogcade_engine::config::unknown_name;
use cogcade_engine::spaces::Head;
use cogcade_engine::{
    BySeat, Ending, Entrant, Episode, Options, Phase, PolicyKind, SEATS, Seat, Setup,
};
use pyo3::prelude::*;

use crate::game::Game;
use crate::invalid;

const LABEL: &str = "python";

#[pyclass(frozen)]
pub struct Lineup {
    setup: Arc<dyn Setup>,
    entrants: BySeat<Entrant>,
    /// The seats that no baseline holds.
    pub learners: Vec<Seat>,
    pub heads: Vec<Head>,
    pub feature_count: usize,
    is_raw: bool,
}

#[pymethods]
impl Lineup {
    #[new]
    fn new(game: &Game, baselines: [Option<String>; SEATS], control: &str) -> PyResult<Lineup> {
        let (info, spaces) = (game.setup.game().info(), &game.spaces);
        let kind = if control == "text" { PolicyKind::Llm } else { PolicyKind::External };
        let is_raw = control == "raw";
        let heads = if is_raw { &spaces.raw_heads } else { &spaces.heads };
        if heads.is_empty() {
            return Err(invalid(format!("{} has no raw controls", info.short_name)));
        }
        let mut entrants = BySeat::from_fn(|_| Entrant::deciding(kind, LABEL));
        let mut learners = Vec::new();
        for (seat, baseline) in BySeat(baselines).iter() {
            let Some(name) = baseline else {
                learners.push(seat);
                continue;
            };
            let known = info.baselines.iter().map(|it| it.name);
            let unknown = || invalid(unknown_name("baseline", name, known));
            entrants[seat] = Entrant::scripted(info, info.baseline(name).ok_or_else(unknown)?);
        }
        if learners.is_empty() {
            return Err(invalid("the opponents leave no seat to play"));
        }
        let (setup, feature_count) = (game.setup.clone(), spaces.feature_count());
        Ok(Lineup { setup, entrants, learners, heads: heads.clone(), feature_count, is_raw })
    }

    #[getter]
    fn seats(&self) -> Vec<usize> {
        self.learners.iter().map(|seat| seat.index()).collect()
    }

    #[getter]
    fn choices(&self) -> Vec<u32> {
        self.heads.iter().map(|head| head.choices).collect()
    }

    #[getter(feature_count)]
    fn count_features(&self) -> usize {
        self.feature_count
    }
}

/// An episode that always rests where its learners must act, or at its end.
pub struct Run {
    pub episode: Box<dyn Episode>,
    /// The part of each score that rewards have handed out.
    paid: BySeat<f64>,
}

/// What one step meant for one seat.
#[derive(Clone, Copy, Default, IntoPyObject)]
pub struct Feedback {
    pub reward: f64,
    pub score: f64,
    pub terminated: bool,
    pub truncated: bool,
    pub active: bool,
}

impl Run {
    pub fn start(lineup: &Lineup, seed: i64, replay: bool) -> Run {
        let raw = BySeat::from_fn(|seat| lineup.is_raw && lineup.learners.contains(&seat));
        let options = Options { replay, raw, ..Options::default() };
        let episode = lineup.setup.start(seed, &lineup.entrants, options);
        let mut run = Run { episode, paid: BySeat::default() };
        run.settle(lineup);
        run
    }

    /// `actions` holds a checked action for each learner. That of a seat that is out is ignored.
    pub fn step(&mut self, lineup: &Lineup, actions: &[u32]) {
        for (&seat, action) in lineup.learners.iter().zip(actions.chunks(lineup.heads.len())) {
            if lineup.is_raw {
                self.episode.set_control(seat, action);
            } else {
                self.episode.submit_action(seat, action);
            }
        }
        if lineup.is_raw {
            self.episode.step();
        }
        self.settle(lineup);
    }

    /// Plays on to the next moment at which a learner's choice matters.
    pub fn settle(&mut self, lineup: &Lineup) {
        if !lineup.is_raw {
            return self.episode.advance();
        }
        loop {
            let state = self.episode.state();
            let is_steered = || lineup.learners.iter().any(|&seat| state.is_active(seat));
            if (state.phase() == Phase::Playing && is_steered()) || state.is_finished() {
                return;
            }
            self.episode.step();
        }
    }

    pub fn observe(&self, lineup: &Lineup, out: &mut [f32]) {
        let state = self.episode.state();
        for (&seat, out) in lineup.learners.iter().zip(out.chunks_mut(lineup.feature_count)) {
            state.features(seat, out);
        }
    }

    /// Hands out what the scores have gained. The error is a fault of the game.
    pub fn feedback(&mut self) -> Result<BySeat<Feedback>, String> {
        let state = self.episode.state();
        let is_over = state.is_finished();
        let ran_out_of_time = is_over && self.ran_out_of_time()?;
        let scores = state.scores();
        let paid = std::mem::replace(&mut self.paid, scores);
        Ok(BySeat::from_fn(|seat| {
            let is_in = state.is_active(seat);
            let truncated = ran_out_of_time && is_in;
            Feedback {
                reward: scores[seat] - paid[seat],
                score: scores[seat],
                terminated: is_over && !truncated,
                truncated,
                active: is_in && !is_over,
            }
        }))
    }

    #[cold]
    fn ran_out_of_time(&self) -> Result<bool, String> {
        let state = self.episode.state();
        let ending = Ending::of(state);
        if ending.is_fault() {
            let (seed, rule, detail) = (state.seed(), ending.end_rule, &state.ledger().stop_detail);
            return Err(format!("the episode of seed {seed} ended in a {rule} {detail}"));
        }
        Ok(ending.is_full_time())
    }
}
