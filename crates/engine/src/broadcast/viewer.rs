//! One viewer's playhead on a replay, steered by playback commands.

use cogcade_sprite::Frame;

use super::chrome::{Extras, Transport};
use super::stream::Broadcast;
use crate::events::Event;
use crate::playback::Playback;
use crate::spectator::Audience;

const SPEEDS: [f32; 8] = [0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 8.0, 16.0];
const LULL_SPEED_UP: f32 = 8.0;
const FASTEST: f32 = 64.0;
const HOLD_SECONDS: u32 = 10;
const JUMP_SECONDS: u32 = 5;

/// Ask it for a frame at the game's tick rate. It opens playing, looping and skipping lulls.
pub struct Viewer {
    playback: Box<dyn Playback>,
    broadcast: Broadcast,
    transport: Transport,
    offset: u32,
    ticks_per_second: u32,
    /// The part of a tick that slow motion has built up.
    owed_ticks: f32,
    held_frames: u32,
    outline_sent: bool,
}

impl Viewer {
    pub fn new(mut playback: Box<dyn Playback>) -> Viewer {
        playback.seek(playback.outline().first_tick);
        let (state, outline) = (playback.state(), playback.outline());
        let timeline = state.timeline();
        let transport = Transport {
            last_tick: outline.verdict.ticks + timeline.offset,
            looping: true,
            skips_lulls: true,
            has_controls: true,
            mismatch: outline.verdict.mismatch.map(|tick| tick + timeline.offset),
            ..Transport::live(state, Some(outline.first_tick))
        };
        Viewer {
            ticks_per_second: state.info().ticks_per_second,
            playback,
            broadcast: Broadcast::new(Audience::Spectator),
            transport,
            offset: timeline.offset,
            owed_ticks: 0.0,
            held_frames: 0,
            outline_sent: false,
        }
    }

    pub fn playback(&self) -> &dyn Playback {
        &*self.playback
    }

    pub fn is_playing(&self) -> bool {
        self.transport.playing
    }

    /// Moves on by a frame's worth of ticks, unless this is the first frame, and encodes it.
    pub fn frame(&mut self) -> Frame {
        let events =
            if self.outline_sent && self.transport.playing { self.roll() } else { Vec::new() };
        self.frame_of(&events)
    }

    /// A frame that does not move on, to show at once what a command did.
    pub fn still_frame(&mut self) -> Frame {
        self.frame_of(&[])
    }

    fn frame_of(&mut self, events: &[Event]) -> Frame {
        let outline = (!self.outline_sent).then(|| self.playback.outline());
        self.outline_sent = true;
        let state = self.playback.state();
        // A turn's tick shows that turn's orders, as `replay show` does.
        let ahead = state.turn().map(|_| {
            let mut ahead = self.playback.duplicate();
            ahead.seek(state.tick() + 1);
            ahead
        });
        let ahead = ahead.as_ref().map(|it| it.state());
        let extras = Extras { events, outline, ahead, ..Extras::default() };
        self.broadcast.frame_with(state, self.transport, extras)
    }

    /// Obeys the text of a chat message. Unknown commands are ignored.
    pub fn command(&mut self, text: &str) {
        let before = self.transport.tick;
        if let Some(tick) = text.strip_prefix("s:") {
            tick.trim().parse().into_iter().for_each(|tick| self.pause_at(tick));
        } else if let Some(seat) = text.strip_prefix("v:") {
            self.transport.followed = seat.trim().parse().ok();
        } else if let Some(seat) = text.strip_prefix("a:") {
            self.broadcast.turn_to(Audience::Spectator, seat.trim().parse().ok());
        } else {
            text.chars().for_each(|key| self.press(key));
        }
        // However many keys there were, only the last position is simulated.
        if self.transport.tick != before {
            self.playback.seek(self.transport.tick - self.offset);
        }
    }

    fn press(&mut self, key: char) {
        let Transport { tick, speed, playing, .. } = self.transport;
        let (tick, jump) = (i64::from(tick), i64::from(JUMP_SECONDS * self.ticks_per_second));
        match key {
            ' ' if playing => self.press('P'),
            ' ' | 'p' => {
                if self.transport.tick == self.transport.last_tick {
                    self.pause_at(0);
                }
                self.transport.playing = true;
            }
            'P' => self.pause_at(tick),
            '1'..='4' | '8' => self.transport.speed = f32::from(key as u8 - b'0'),
            '5' => self.transport.speed = 0.5,
            '7' => self.transport.speed = 0.25,
            '6' => self.transport.speed = 16.0,
            '+' | '=' => {
                self.transport.speed = SPEEDS.into_iter().find(|it| *it > speed).unwrap_or(speed)
            }
            '-' | '_' => {
                self.transport.speed = SPEEDS.into_iter().rfind(|it| *it < speed).unwrap_or(speed)
            }
            ',' | '<' => self.pause_at(0),
            'b' => self.pause_at(tick - 1),
            'n' => self.pause_at(tick + 1),
            'B' => self.pause_at(tick - jump),
            '.' | '>' => self.pause_at(tick + jump),
            '[' => self.pause_at(self.beat_ticks().filter(|&it| it < tick).max().unwrap_or(0)),
            ']' => {
                self.pause_at(self.beat_ticks().filter(|&it| it > tick).min().unwrap_or(i64::MAX))
            }
            'e' => self.pause_at(i64::MAX),
            'r' => self.transport.looping ^= true,
            'f' => self.transport.skips_lulls ^= true,
            _ => {}
        }
    }

    fn beat_ticks(&self) -> impl Iterator<Item = i64> {
        self.playback.outline().beats.iter().map(|beat| i64::from(beat.tick + self.offset))
    }

    fn pause_at(&mut self, tick: i64) {
        let transport = &mut self.transport;
        transport.tick = tick.clamp(transport.first_tick.into(), transport.last_tick.into()) as u32;
        (transport.playing, transport.skipping, transport.hold_seconds) = (false, false, None);
        self.held_frames = 0;
    }

    fn roll(&mut self) -> Vec<Event> {
        let transport = &mut self.transport;
        if transport.tick == transport.last_tick {
            self.hold();
            return Vec::new();
        }
        let tick = transport.tick - self.offset;
        let lull = self
            .playback
            .outline()
            .lulls
            .iter()
            .find(|(first, last)| (*first..=*last).contains(&tick));
        transport.skipping = transport.skips_lulls && lull.is_some();
        let boost = if transport.skipping { LULL_SPEED_UP } else { 1.0 };
        self.owed_ticks += (transport.speed * boost).min(FASTEST);
        let ticks = (self.owed_ticks as u32).min(transport.last_tick - transport.tick);
        self.owed_ticks = self.owed_ticks.fract();
        transport.tick += ticks;
        self.playback.play(ticks)
    }

    fn hold(&mut self) {
        self.held_frames += 1;
        let frames_left = (HOLD_SECONDS * self.ticks_per_second).saturating_sub(self.held_frames);
        match (self.transport.looping, frames_left) {
            (false, _) => self.command("P"),
            (true, 0) => self.command("p"),
            (true, _) => {
                self.transport.hold_seconds = Some(frames_left.div_ceil(self.ticks_per_second))
            }
        }
    }
}
