//! Frames, each as its difference from the last.

use cogcade_sprite::{Frame, Message, Scene};

use super::chrome::{self, Transport};
use crate::events::Event;
use crate::info::Info;
use crate::json::to_json;
use crate::playback::Outline;
use crate::spectator::Audience;
use crate::state::State;

/// The chrome restates what it otherwise sends as changes this often, in frames.
const KEYFRAME_EVERY: u32 = 120;

/// One stream of frames. Any number of viewers with the same rights can share it.
pub struct Broadcast {
    audience: Audience,
    scene: Scene,
    shown: Option<(Box<dyn State>, Transport)>,
    frames: u32,
}

impl Broadcast {
    pub fn new(audience: Audience) -> Broadcast {
        Broadcast { audience, scene: Scene::default(), shown: None, frames: 0 }
    }

    /// The next frame, as its difference from the last. The first is whole. Only a spectator is
    /// told the events.
    pub fn frame(&mut self, state: &dyn State, transport: Transport, events: &[Event]) -> Frame {
        self.frame_with(state, transport, events, None)
    }

    pub(super) fn frame_with(
        &mut self,
        state: &dyn State,
        transport: Transport,
        events: &[Event],
        outline: Option<&Outline>,
    ) -> Frame {
        state.draw(self.audience, &mut self.scene);
        let mut frame = self.scene.finish();
        let shown = self.shown.as_ref().filter(|_| !self.frames.is_multiple_of(KEYFRAME_EVERY));
        let mut chrome = chrome::restate(state, self.audience, transport, shown.map(|it| &*it.0));
        let events = if self.audience == Audience::Spectator { events } else { &[] };
        frame.push(&Message::chrome(&chrome::encode(&mut chrome, state, events, outline)));
        (self.shown, self.frames) = (Some((state.snapshot(), transport)), self.frames + 1);
        frame
    }

    /// The last frame whole, for a viewer who is new or has fallen behind. `None` before the first.
    pub fn snapshot(&self) -> Option<Frame> {
        self.restate(self.scene.snapshot(), &[])
    }

    /// A frame that changes nothing, and tells a viewer who had fallen behind what it missed.
    pub fn recap(&self, events: &[Event]) -> Option<Frame> {
        let has_news = self.audience == Audience::Spectator && !events.is_empty();
        has_news.then(|| self.restate(Frame::default(), events))?
    }

    fn restate(&self, mut frame: Frame, events: &[Event]) -> Option<Frame> {
        let (state, transport) = self.shown.as_ref()?;
        let mut chrome = chrome::restate(&**state, self.audience, *transport, None);
        frame.push(&Message::chrome(&chrome::encode(&mut chrome, &**state, events, None)));
        Some(frame)
    }
}

/// The frame for a lobby whose policies are not yet fixed: no board, seating or name.
pub fn waiting_frame(info: &Info) -> Frame {
    let mut frame = Scene::default().snapshot();
    frame.push(&Message::chrome(&to_json(&chrome::waiting(info))));
    frame
}
