//! Checking a replay against the rules.

use super::reel::Reel;
use crate::events::Events;
use crate::game::Game;
use crate::replay::Replay;
use crate::state::{State, Table};
use crate::{Value, to_value};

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
    let start = Reel::<G>::new(replay, false)?;
    let verdict = judge(start, replay, None)?;
    if verdict.mismatch.is_some() {
        let mut start = Reel::<G>::new(replay, false)?;
        if let Some(quirk) = start.table.game.enable_quirk() {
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
    mut reel: Reel<G>,
    replay: &Replay,
    quirk: Option<&'static str>,
) -> Result<Verdict, String> {
    play_through(&mut reel, replay)?;
    Ok(Verdict { quirk, ..conclude(&reel, replay) })
}

/// The verdict on a reel that has reached its end.
pub(super) fn conclude<G: Game>(reel: &Reel<G>, replay: &Replay) -> Verdict {
    let (table, ticks) = (&reel.table, reel.tick());
    let problem = match (reel.mismatch, &replay.results) {
        (Some(tick), _) => Some(format!("the hash of tick {tick} does not match")),
        _ if !table.is_finished() => {
            Some(format!("it is cut off at tick {ticks}, before the game's end"))
        }
        (_, None) => Some("it is cut off before its results".into()),
        (_, Some(recorded)) => (!same_numbers(recorded.get("scores"), &to_value(&table.scores())))
            .then(|| "its recorded scores are not the ones that its play gives".into()),
    };
    Verdict { ticks, mismatch: reel.mismatch, problem, quirk: None, results: table.results() }
}

fn same_numbers(recorded: Option<&Value>, simulated: &Value) -> bool {
    let numbers =
        |list: &Value| Some(list.as_array()?.iter().map(Value::as_f64).collect::<Vec<_>>());
    recorded.and_then(numbers) == numbers(simulated)
}

fn play_through<G: Game>(reel: &mut Reel<G>, replay: &Replay) -> Result<(), String> {
    let events = &mut Events::default();
    reel.settle(replay, events)?;
    reel.run_to(u32::MAX, replay, events)
}

/// The state that an unfinished replay leads to.
pub(crate) fn last_state<G: Game>(bytes: &[u8]) -> Option<Table<G>> {
    let replay = Replay::read(G::INFO, bytes).ok()?;
    let mut reel = Reel::new(&replay, true).ok()?;
    play_through(&mut reel, &replay).ok()?;
    Some(reel.table)
}
