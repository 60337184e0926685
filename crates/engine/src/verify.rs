//! Checking a replay against the rules.

use serde_json::Value;

use crate::compatibility::Game;
use crate::json::{Object, object, to_json, to_value};
use crate::replay::Replay;
use crate::replayer::Replayer;
use crate::state::State;

/// What re-simulating a whole replay found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    pub ticks: u32,
    /// The first tick whose recorded hash is wrong.
    pub mismatch: Option<u32>,
    /// Why the replay fails, if it does.
    pub problem: Option<String>,
    /// The known fault of an original game without which the replay would fail.
    pub quirk: Option<&'static str>,
    /// The results as simulated, in compact JSON.
    pub results: String,
}

pub(crate) fn verify<G: Game>(replay: &Replay) -> Result<Verdict, String> {
    let start = Replayer::<G>::new(replay, false)?;
    let verdict = judge(start, replay, None)?;
    if verdict.mismatch.is_some() {
        let mut start = Replayer::<G>::new(replay, false)?;
        if let Some(quirk) = start.state.game.enable_quirk() {
            let second = judge(start, replay, Some(quirk))?;
            // The reading that holds for longer is the one that the replay was written under.
            if second.mismatch.is_none_or(|tick| Some(tick) > verdict.mismatch) {
                return Ok(second);
            }
        }
    }
    Ok(verdict)
}

fn judge<G: Game>(
    mut replayer: Replayer<G>,
    replay: &Replay,
    quirk: Option<&'static str>,
) -> Result<Verdict, String> {
    replayer.play_through(replay)?;
    Ok(Verdict { quirk, ..conclude(&replayer, replay) })
}

/// The verdict on a replayer that has reached its end.
pub(crate) fn conclude<G: Game>(replayer: &Replayer<G>, replay: &Replay) -> Verdict {
    let (state, ticks) = (&replayer.state, replayer.tick());
    let results = object(to_value(&state.typed_results()));
    let problem = match (replayer.mismatch, &replay.results) {
        (Some(tick), _) => Some(format!("the hash of tick {tick} does not match")),
        _ if !state.is_finished() => {
            Some(format!("it is cut off at tick {ticks}, before the game's end"))
        }
        (_, None) => Some("it is cut off before its results".into()),
        (_, Some(recorded)) => first_difference(recorded, &results).map(|key| {
            format!("its results have another value of {key} than the one that its play gives")
        }),
    };
    Verdict { ticks, mismatch: replayer.mismatch, problem, quirk: None, results: to_json(&results) }
}

/// The keys of a results document that tell of the host and its players, and not of the play.
const HOSTS_KEYS: [&str; 3] = ["policyKinds", "llmTurns", "fallbackTurns"];

fn first_difference<'a>(recorded: &Object, simulated: &'a Object) -> Option<&'a String> {
    let mut played = simulated.iter().filter(|(key, _)| !HOSTS_KEYS.contains(&key.as_str()));
    let is_recorded = |key: &str, value| recorded.get(key).is_some_and(|it| is_same(it, value));
    played.find(|(key, value)| !is_recorded(key, value)).map(|(key, _)| key)
}

/// Writers differ on whether one is 1 or 1.0.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b))
        }
        _ if one.is_f64() || other.is_f64() => one.as_f64() == other.as_f64(),
        _ => one == other,
    }
}
