//! Policies that choose for many seats in one call.

use std::slice;
use std::sync::Arc;

use cogcade_seats::RunError;

use crate::env::{Env, Wait};
use crate::steering::Steering;
use crate::workers::Pulse;

pub struct Batched {
    pub label: String,
    pub steering: Steering,
    pub takes_masks: bool,
    /// Gives an action for each row of the request, one after another.
    pub act: Box<dyn Fn(Request) -> Result<Vec<i64>, RunError> + Send + Sync>,
}

/// A row for each seat that must choose.
pub struct Request {
    pub rows: usize,
    pub features: Vec<f32>,
    /// Present if the policy takes them.
    pub masks: Option<Vec<bool>>,
}

impl Batched {
    /// Chooses for each of its seats that is due in these episodes.
    fn answer(self: &Arc<Self>, envs: &mut [&mut Env]) -> Result<(), RunError> {
        let steering @ Steering { layout, feature_count, heads, .. } = &self.steering;
        let mut places = Vec::new();
        for (index, env) in envs.iter().enumerate() {
            let own = env.due_batched().filter(|(_, policy)| Arc::ptr_eq(policy, self));
            places.extend(own.map(|(seat, _)| (index, seat)));
        }
        let rows = places.len();
        let mut features = vec![0.0; rows * feature_count];
        for ((index, seat), out) in places.iter().zip(features.chunks_mut(*feature_count)) {
            envs[*index].state().features_in(*layout, slice::from_ref(seat), out);
        }
        let mut masks = self.takes_masks.then(|| vec![true; rows * steering.choice_count()]);
        let mask_rows = masks.iter_mut().flat_map(|it| it.chunks_mut(steering.choice_count()));
        for (&(index, seat), out) in places.iter().zip(mask_rows) {
            envs[index].episode().action_mask(seat, *layout, out);
        }

        let (given, mut actions) = ((self.act)(Request { rows, features, masks })?, Vec::new());
        let wrong = |why| RunError::BadInput(format!("{} gave a wrong action: {why}", self.label));
        if given.len() != rows * heads.len() {
            return Err(wrong(format!("{rows} rows need {} choices each", heads.len())));
        }
        steering.read(&given, &mut actions).map_err(|(_, why)| wrong(why))?;
        for (&(index, seat), action) in places.iter().zip(actions.chunks(heads.len())) {
            envs[index].act(seat, steering, action);
        }
        Ok(())
    }
}

/// Calls once each batched policy that any of these episodes waits for.
pub(crate) fn answer_all(envs: &mut [&mut Env]) -> Result<(), RunError> {
    let first_due = |env: &&mut Env| env.due_batched().next().map(|(_, policy)| policy.clone());
    while let Some(policy) = envs.iter().find_map(first_due) {
        policy.answer(envs)?;
    }
    Ok(())
}

/// Plays episodes that have no learners to their ends, side by side.
pub fn play_out(envs: &mut [Env], pulse: Pulse) -> Result<(), RunError> {
    let mut unfinished: Vec<_> = envs.iter_mut().collect();
    while !unfinished.is_empty() {
        for env in &mut unfinished {
            assert!(env.play_on()? != Wait::Learners, "nobody would choose for a learner");
            pulse()?;
        }
        unfinished.retain(|env| !env.is_finished());
        answer_all(&mut unfinished)?;
    }
    Ok(())
}
