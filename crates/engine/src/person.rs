//! A person in a seat: what their page is told, and what their hands do. A server and a browser
//! that plays by itself both speak through this.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::controls::{Controls, Hand, Move};
use crate::episode::Episode;
use crate::seat::Seat;
use crate::state::State;

const LONGEST_PATH: usize = 256;
/// Nobody who is out for good wants to sit through the rest at the pace of play.
const SPEED_UP_WHEN_OUT: f32 = 4.0;

/// All that the order form needs for the open turn.
pub fn form_message(episode: &dyn Episode, seat: Seat) -> String {
    let state = episode.state();
    let standing = state.standing_order(seat).map(|it| it.order);
    let message = json!({
        "type": "form", "wave": state.turn().and_then(|turn| turn.wave),
        "schema": state.order_schema(), "offer": state.form(seat),
        "start": standing.unwrap_or_else(|| episode.baseline_order(0, seat)),
        "view": state.view(seat), "rules": state.briefing(seat),
    });
    message.to_string()
}

/// Tells the person that their order was taken, and what had to be changed in it.
pub fn taken_message(repairs: &[String]) -> String {
    json!({ "type": "taken", "repairs": repairs }).to_string()
}

/// How long a tick lasts for these people, or for those who only watch if there are none.
pub fn tick_time(state: &dyn State, people: &[&Person]) -> Duration {
    let usual = state.info().ticks_per_second as f32 * state.info().watch_speed;
    let steered = people.iter().filter(|person| person.is_steering);
    let rate = match steered.filter_map(|it| it.controls.as_ref()?.ticks_per_second).min() {
        _ if !people.is_empty() && people.iter().all(|it| !state.is_active(it.seat)) => {
            usual * SPEED_UP_WHEN_OUT
        }
        Some(rate) => rate as f32,
        None => usual,
    };
    Duration::from_secs_f32(rate.recip())
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Gesture {
    /// Takes direct control, or hands it back to the pilot.
    Steer {
        on: bool,
    },
    Pause {
        on: bool,
    },
    Hand {
        held: Vec<String>,
        pointer: Option<[i16; 2]>,
    },
    /// Takes moves off the end of the path, and then adds some.
    Path {
        undo: usize,
        add: Vec<Move>,
    },
}

pub struct Person {
    seat: Seat,
    controls: Option<Controls>,
    is_steering: bool,
    is_paused: bool,
    /// For the next tick. A press that is over by then still counts.
    hand: Hand,
    held_now: Vec<String>,
    pointer_now: Option<[i32; 2]>,
    has_news: bool,
}

impl Person {
    pub fn new(state: &dyn State, seat: Seat) -> Person {
        Person {
            seat,
            controls: state.controls(seat),
            is_steering: false,
            is_paused: false,
            hand: Hand::default(),
            held_now: Vec::new(),
            pointer_now: None,
            has_news: true,
        }
    }

    /// Obeys a message from the page. False if it is not about direct control.
    pub fn hear(&mut self, message: &str) -> bool {
        let (Ok(gesture), Some(controls)) = (serde_json::from_str(message), &self.controls) else {
            return false;
        };
        let was_paused = self.is_paused;
        match gesture {
            Gesture::Steer { on } => {
                self.hand.path.clear();
                self.is_steering = on;
                self.let_go();
            }
            Gesture::Pause { on: true } => self.let_go(),
            Gesture::Pause { on: false } => self.is_paused = false,
            Gesture::Hand { held, pointer } => {
                let names = controls.buttons.iter().map(|button| button.name.to_owned());
                self.held_now = names.filter(|name| held.contains(name)).collect();
                self.pointer_now = pointer.map(|at| at.map(i32::from));
                self.hand.held.retain(|name| !self.held_now.contains(name));
                self.hand.held.extend(self.held_now.iter().cloned());
                self.hand.pointer = self.pointer_now.or(self.hand.pointer);
                self.is_paused &= self.held_now.is_empty() && pointer.is_none();
            }
            Gesture::Path { undo, add } => {
                let path = &mut self.hand.path;
                path.truncate(path.len().saturating_sub(undo));
                self.is_paused &= add.is_empty();
                path.extend(add.into_iter().take(LONGEST_PATH - path.len()));
                self.has_news = true;
            }
        }
        self.has_news |= self.is_paused != was_paused;
        true
    }

    /// Releases every button and pauses, as when the page is closed.
    pub fn let_go(&mut self) {
        (self.held_now, self.pointer_now) = (Vec::new(), None);
        (self.hand.held, self.hand.pointer) = (Vec::new(), None);
        (self.is_paused, self.has_news) = (true, true);
    }

    /// Whether play must wait until the person is ready to steer.
    pub fn holds_play(&self, state: &dyn State) -> bool {
        self.is_steering && self.is_paused && state.is_active(self.seat) && !state.is_finished()
    }

    /// Sets the seat's input for the next tick. It comes before asking who owes an order.
    pub fn steer(&mut self, episode: &mut dyn Episode) {
        episode.set_raw(self.seat, self.is_steering);
        if !self.is_steering {
            return;
        }
        let waiting_moves = self.hand.path.len();
        let action = episode.state().hand_action(self.seat, &mut self.hand);
        episode.set_control(self.seat, &action);
        self.has_news |= self.hand.path.len() != waiting_moves;
        self.hand.held.clone_from(&self.held_now);
        self.hand.pointer = self.pointer_now;
    }

    /// How the controls stand, if the page has yet to hear it.
    pub fn take_news(&mut self) -> Option<String> {
        std::mem::take(&mut self.has_news).then(|| self.news().to_string())
    }

    fn news(&self) -> Value {
        json!({
            "type": "controls", "controls": self.controls, "steering": self.is_steering,
            "paused": self.is_paused, "path": self.hand.path,
        })
    }
}
