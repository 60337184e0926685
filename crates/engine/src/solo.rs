//! One person's own game against baselines, from its start or from a turn of a replay.
//!
//! It speaks to a page as a server's seat does, but has no socket or clock. Pass on what the page
//! says, call [`SoloGame::play`] once in each [`SoloGame::tick_time`], and deliver the output.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::any_game::AnyGame;
use crate::broadcast::{Broadcast, Transport};
use crate::episode::{Copying, Episode, Options};
use crate::info::Info;
use crate::json::Object;
use crate::ledger::{Entrant, PolicyKind};
use crate::person::{self, Person};
use crate::playback::Playback;
use crate::seat::{BySeat, Seat};
use crate::spectator::Audience;
use crate::turn::Phase;

/// One message for the page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    Text(String),
    /// A part of a frame, or else the file that a `replay` message has just announced.
    Binary(Vec<u8>),
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Request {
    Action { id: u32, action: Value },
    Save,
}

pub struct SoloGame {
    episode: Box<dyn Episode>,
    seat: Seat,
    person: Person,
    broadcast: Broadcast,
    first_tick: Option<u32>,
    /// The page has been asked for the order that the seat owes.
    has_asked: bool,
    output: Vec<Output>,
}

fn human() -> Entrant {
    Entrant::deciding(PolicyKind::External, "human")
}

fn options() -> Options {
    Options { replay: true, broadcast: true, ..Options::default() }
}

impl SoloGame {
    /// A new game. `baselines` names a baseline for each seat, the person's being ignored.
    pub fn deal(
        game: AnyGame,
        variant: &str,
        seed: i64,
        seat: Seat,
        baselines: &BySeat<String>,
    ) -> Result<SoloGame, String> {
        let setup = game.configure(&game.variant_config(Some(variant), &Object::new())?)?;
        let mut entrants = BySeat::from_fn(|_| human());
        for rival in seat.others() {
            let (info, name) = (game.info(), &baselines[rival]);
            let baseline = info.baseline(name).ok_or_else(|| format!("no baseline is {name:?}"))?;
            entrants[rival] = Entrant::scripted(info, baseline);
        }
        Ok(SoloGame::new(setup.start(seed, &entrants, options()), seat, None))
    }

    /// Plays a replay on from the turn in which a tick lies. Baselines keep their seats, and the
    /// `champion`, or failing that the default baseline, stands in for any other policy.
    pub fn take_over(replay: &dyn Playback, tick: u32, seat: Seat) -> Result<SoloGame, String> {
        let turns = &replay.outline().turns;
        let turn = turns.iter().rfind(|(start, _)| *start <= tick).or(turns.first());
        let mut playhead = replay.duplicate();
        playhead.seek(turn.ok_or("the replay has no turns")?.0);
        let state = playhead.state();
        if !state.is_active(seat) {
            return Err(format!("{} is already out by then", state.standing(seat).alias));
        }
        let mut entrants = state.ledger().seats.map(|it| stand_in(state.info(), &it.entrant));
        entrants[seat] = human();
        let first_tick = Some(replay.outline().first_tick);
        Ok(SoloGame::new(playhead.fork(&entrants, options())?, seat, first_tick))
    }

    fn new(episode: Box<dyn Episode>, seat: Seat, first_tick: Option<u32>) -> SoloGame {
        let mut solo = SoloGame {
            person: Person::new(episode.state(), seat),
            episode,
            seat,
            broadcast: Broadcast::new(Audience::Seat(seat)),
            first_tick,
            has_asked: false,
            output: Vec::new(),
        };
        solo.show();
        solo
    }

    pub fn tick_time(&self) -> Duration {
        person::tick_time(self.episode.state(), &[&self.person])
    }

    /// Plays a tick, unless the game is over or waits for the person.
    pub fn play(&mut self) {
        let state = self.episode.state();
        if state.is_finished() || self.has_asked || self.person.holds_play(state) {
            return;
        }
        self.person.steer(&mut *self.episode);
        if self.episode.owes(self.seat) {
            self.ask(None);
        } else {
            self.episode.step();
            self.show();
        }
    }

    /// Obeys a message from the page. Any that it does not know is ignored.
    pub fn hear(&mut self, message: &str) {
        match serde_json::from_str(message) {
            Ok(Request::Action { id, action }) => {
                if self.has_asked && id == self.episode.state().tick() {
                    self.answer(&action);
                }
            }
            Ok(Request::Save) => self.save(),
            Err(_) => drop(self.person.hear(message)),
        }
    }

    pub fn take_output(&mut self) -> Vec<Output> {
        self.output.extend(self.person.take_news().map(Output::Text));
        std::mem::take(&mut self.output)
    }

    fn ask(&mut self, error: Option<String>) {
        let state = self.episode.state();
        let decision = json!({
            "type": "decision", "id": state.tick(), "turn": state.turn().map(|it| it.number),
            "deadline_ms": 0, "error": error,
        });
        let form = person::form_message(&*self.episode, self.seat);
        self.output.extend([form, decision.to_string()].map(Output::Text));
        self.has_asked = true;
    }

    fn answer(&mut self, action: &Value) {
        match self.episode.submit(self.seat, &action.to_string(), 0) {
            Ok(accepted) => {
                self.output.push(Output::Text(person::taken_message(&accepted.repairs)));
                self.has_asked = false;
            }
            Err(why) => self.ask(Some(why)),
        }
    }

    /// A game that is still going is saved as one that its host stopped, which is a whole replay.
    fn save(&mut self) {
        let mut copy = self.episode.duplicate(Copying::WithRecording);
        copy.stop_for_deadline();
        let name = format!("{}-{}.replay", copy.state().info().short_name, copy.state().seed());
        self.output.push(Output::Text(json!({ "type": "replay", "name": name }).to_string()));
        self.output.push(Output::Binary(copy.replay().unwrap_or_default().to_vec()));
    }

    fn show(&mut self) {
        let events = self.episode.take_events();
        let state = self.episode.state();
        if state.phase() == Phase::Playing {
            self.first_tick.get_or_insert(state.tick());
        }
        // Once the only person is out, no secret can help anybody.
        if state.is_finished() || !state.is_active(self.seat) {
            self.broadcast.turn_to(Audience::Spectator, None);
        }
        let frame = self.broadcast.frame(state, Transport::live(state, self.first_tick), &events);
        self.output.extend(frame.into_parts().into_iter().map(Output::Binary));
    }
}

fn stand_in(info: &Info, recorded: &Entrant) -> Entrant {
    let is_baseline = recorded.kind == PolicyKind::Scripted;
    Entrant::scripted(info, if is_baseline { recorded.baseline } else { info.expert() })
}
