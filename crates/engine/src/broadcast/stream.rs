//! Frames, each as its difference from the last.

use cogcade_sprite::{Frame, Message, Scene};

use super::chrome::{self, Extras, Transport};
use crate::events::Event;
use crate::info::Info;
use crate::json::to_json;
use crate::seat::Seat;
use crate::spectator::Audience;
use crate::state::State;

/// The chrome restates what it otherwise sends as changes this often, in frames.
const KEYFRAME_EVERY: u32 = 120;

/// One stream of frames. Any number of viewers with the same rights can share it.
pub struct Broadcast {
    audience: Audience,
    /// The seat whose picture a spectator has asked for.
    eyes: Option<Seat>,
    scene: Scene,
    /// The viewer still has a picture that another scene drew.
    must_clear: bool,
    shown: Option<(Box<dyn State>, Transport)>,
    frames: u32,
}

impl Broadcast {
    pub fn new(audience: Audience) -> Broadcast {
        let scene = Scene::default();
        Broadcast { audience, eyes: None, scene, must_clear: false, shown: None, frames: 0 }
    }

    /// Goes on for another audience. Only a spectator may borrow a seat's eyes.
    pub fn turn_to(&mut self, audience: Audience, eyes: Option<Seat>) {
        let eyes = eyes.filter(|_| audience == Audience::Spectator);
        if (audience, eyes) != (self.audience, self.eyes) {
            *self = Broadcast { eyes, must_clear: true, ..Broadcast::new(audience) };
        }
    }

    /// The next frame, as its difference from the last. The first is whole. Of the events, each
    /// audience is told what it may know.
    pub fn frame(&mut self, state: &dyn State, transport: Transport, events: &[Event]) -> Frame {
        self.frame_with(state, transport, Extras { events, ..Extras::default() })
    }

    pub(super) fn frame_with(
        &mut self,
        state: &dyn State,
        transport: Transport,
        extras: Extras,
    ) -> Frame {
        state.draw(self.eyes.map_or(self.audience, Audience::Seat), &mut self.scene);
        let mut frame = self.scene.finish();
        if std::mem::take(&mut self.must_clear) {
            frame = self.scene.snapshot();
        }
        let shown = self.shown.as_ref().filter(|_| !self.frames.is_multiple_of(KEYFRAME_EVERY));
        let extras = Extras { shown: shown.map(|it| &*it.0), eyes: self.eyes, ..extras };
        frame.push(&Message::chrome(&chrome::write(state, self.audience, transport, extras)));
        (self.shown, self.frames) = (Some((state.snapshot(), transport)), self.frames + 1);
        frame
    }

    /// The last frame whole, for a viewer who is new or has fallen behind. `None` before the first.
    /// `story` is what is worth telling of the episode so far.
    pub fn snapshot(&self, story: &[Event]) -> Option<Frame> {
        self.restate(self.scene.snapshot(), Extras { story, ..Extras::default() })
    }

    /// A frame that changes nothing, and tells a viewer who had fallen behind what it missed.
    pub fn recap(&self, events: &[Event]) -> Option<Frame> {
        let has_news = self.audience == Audience::Spectator && !events.is_empty();
        has_news.then(|| self.restate(Frame::default(), Extras { events, ..Extras::default() }))?
    }

    fn restate(&self, mut frame: Frame, extras: Extras) -> Option<Frame> {
        let ((state, transport), eyes) = (self.shown.as_ref()?, self.eyes);
        let chrome = chrome::write(&**state, self.audience, *transport, Extras { eyes, ..extras });
        frame.push(&Message::chrome(&chrome));
        Some(frame)
    }
}

/// The frame for a lobby whose policies are not yet fixed: no board, seating or name.
pub fn waiting_frame(info: &Info) -> Frame {
    let mut frame = Scene::default().snapshot();
    frame.push(&Message::chrome(&to_json(&chrome::waiting(info))));
    frame
}
