//! The viewers of a live episode, and what each may see.

use std::fmt::Write;
use std::time::Duration;

use cogcade_engine::broadcast::{Broadcast, Transport, waiting_frame};
use cogcade_engine::{Audience, BySeat, Event, Info, Phase, Seat, State};
use tokio::time::Instant;

use super::Refusal;
use super::event_log::EventLog;
use super::outbox::{ConnectionId, Outbox, Packet, packets};

pub const MAX_VIEWERS: usize = 512;
/// A shorter wait for a seat is not worth a frame.
const NOTICEABLE_WAIT: Duration = Duration::from_millis(400);

/// What a connection has come to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewerKind {
    /// The broadcast, for somebody who may be a player.
    Anyone,
    /// The broadcast, for the holder of the spectator token.
    Trusted,
    /// One seat's own picture, with chrome.
    Seat(Seat),
    /// A line of text for each seat on each tick.
    Rewards,
}

struct Viewer {
    kind: ViewerKind,
    outbox: Outbox,
    /// The seat whose picture it has asked for, should it be a spectator.
    eyes: Option<Seat>,
    /// The channel whose every frame this viewer has had since its last whole one.
    following: Option<Outlook>,
    /// How many events had happened by its last frame.
    heard: usize,
}

/// An audience, and the seat through whose eyes it looks.
type Outlook = (Audience, Option<Seat>);

/// Frames for one outlook, made once however many watch.
struct Channel {
    outlook: Outlook,
    broadcast: Broadcast,
    /// The number of the moment that it last drew.
    moment: u64,
    changes: Vec<Packet>,
    whole: Option<Vec<Packet>>,
}

pub(crate) struct Viewers {
    info: &'static Info,
    viewers: Vec<Viewer>,
    channels: Vec<Channel>,
    /// A seat decides for itself, so anything shown to all could reach it.
    pub guarded: bool,
    /// Tell everybody which seats the episode waits for, and not only how many.
    pub names_awaited: bool,
    awaited: BySeat<bool>,
    awaited_since: Instant,
    /// As the latest frame has it.
    shown_awaited: BySeat<bool>,
    /// What is on show, and since when. `None` until policies are frozen.
    shown: Option<(Box<dyn State>, Instant)>,
    moment: u64,
    first_tick: Option<u32>,
    log: EventLog,
}

impl Viewers {
    pub fn new(info: &'static Info) -> Viewers {
        let (viewers, channels, log) = Default::default();
        Viewers {
            info,
            viewers,
            channels,
            guarded: true,
            names_awaited: false,
            awaited: BySeat::default(),
            awaited_since: Instant::now(),
            shown_awaited: BySeat::default(),
            shown: None,
            moment: 0,
            first_tick: None,
            log,
        }
    }

    pub fn has_viewers(&self) -> bool {
        self.viewers.iter().any(|viewer| !viewer.outbox.is_closed())
    }

    pub fn admit(&mut self, kind: ViewerKind, outbox: Outbox) -> Result<(), Refusal> {
        self.viewers.retain(|viewer| !viewer.outbox.is_closed());
        // A crowd must not keep out a seat or the operator.
        let reserved = matches!(kind, ViewerKind::Seat(_) | ViewerKind::Trusted);
        if self.viewers.len() >= MAX_VIEWERS * if reserved { 2 } else { 1 } {
            return Err(Refusal::Full);
        }
        if self.shown.is_none() && kind != ViewerKind::Rewards {
            outbox.send_all(&packets(waiting_frame(self.info)));
        }
        self.viewers.push(Viewer {
            kind,
            outbox,
            eyes: None,
            following: None,
            heard: self.log.shown,
        });
        self.send_frame(self.viewers.len() - 1);
        Ok(())
    }

    /// Takes note of a tick. A fast episode has more of them than viewers get frames.
    pub fn note_tick(&mut self, state: &dyn State, events: Vec<Event>) {
        if state.phase() == Phase::Playing {
            self.first_tick.get_or_insert(state.tick());
        }
        self.log.add(events);
        self.send_rewards(state);
        // A little under a frame's time, so that jitter does not cost a paced episode frames.
        let least_gap = Duration::from_millis(750) / self.info.ticks_per_second;
        if self.shown.as_ref().is_none_or(|(_, since)| since.elapsed() >= least_gap) {
            self.show(state);
        }
    }

    /// Sends a frame now, because the episode is about to wait or has ended.
    pub fn show(&mut self, state: &dyn State) {
        let is_shown =
            |it: &dyn State| (it.tick(), it.is_finished()) == (state.tick(), state.is_finished());
        if self.shown.as_ref().is_some_and(|(shown, _)| is_shown(&**shown)) {
            return;
        }
        self.viewers.retain(|viewer| !viewer.outbox.is_closed());
        self.shown = Some((state.snapshot(), Instant::now()));
        self.shown_awaited = BySeat::default();
        self.begin_moment();
    }

    pub fn await_seats(&mut self, seats: BySeat<bool>) {
        if self.awaited == BySeat::default() && seats != self.awaited {
            self.awaited_since = Instant::now();
        }
        self.awaited = seats;
    }

    pub fn stop_awaiting(&mut self, seat: Seat) {
        self.awaited[seat] = false;
    }

    /// Changes a spectator's picture to a seat's, or back, from its next frame on.
    pub fn lend_eyes(&mut self, id: ConnectionId, eyes: Option<Seat>) {
        if let Some(viewer) = self.viewers.iter_mut().find(|it| it.outbox.id == id) {
            (viewer.eyes, viewer.following) = (eyes, None);
        }
    }

    fn begin_moment(&mut self) {
        self.moment += 1;
        self.log.begin_frame();
        (0..self.viewers.len()).for_each(|viewer| self.send_frame(viewer));
    }

    /// Sends the present frame to viewers who were too slow for it, and can take it now. Tells
    /// everybody whom the episode is waiting for.
    pub fn catch_up(&mut self) {
        if self.awaited != self.shown_awaited && self.awaited_since.elapsed() >= NOTICEABLE_WAIT {
            self.shown_awaited = self.awaited;
            self.begin_moment();
        }
        for viewer in 0..self.viewers.len() {
            if self.viewers[viewer].following.is_none() {
                self.send_frame(viewer);
            }
        }
    }

    /// Lets go of the seats' sockets, so that they can close.
    pub fn dismiss_seats(&mut self) {
        self.viewers.retain(|viewer| !matches!(viewer.kind, ViewerKind::Seat(_)));
    }

    pub fn dismiss(&mut self, id: ConnectionId) {
        self.viewers.retain(|viewer| viewer.outbox.id != id);
    }

    pub fn dismiss_everyone(&mut self) {
        self.viewers.clear();
    }

    fn send_frame(&mut self, viewer: usize) {
        let (Some((state, _)), viewer) = (&self.shown, &mut self.viewers[viewer]) else { return };
        let audience = match viewer.kind {
            ViewerKind::Rewards => return,
            ViewerKind::Seat(seat) if !state.is_finished() => Audience::Seat(seat),
            ViewerKind::Anyone if self.guarded && !state.is_finished() => Audience::Public,
            _ => Audience::Spectator,
        };
        let outlook = (audience, viewer.eyes.filter(|_| audience == Audience::Spectator));
        let followed = viewer.following.take();
        // Only a reader that has fallen behind must drain its queue first.
        if !viewer.outbox.has_room(followed.is_some() || self.moment == 1 || viewer.is_seat()) {
            return;
        }
        let known = self.channels.iter().position(|channel| channel.outlook == outlook);
        let index = known.unwrap_or_else(|| {
            let mut broadcast = Broadcast::new(audience);
            broadcast.turn_to(audience, outlook.1);
            self.channels.push(Channel {
                outlook,
                broadcast,
                moment: 0,
                changes: Vec::new(),
                whole: None,
            });
            self.channels.len() - 1
        });
        let channel = &mut self.channels[index];
        if channel.moment != self.moment {
            let transport = Transport {
                awaited: self.shown_awaited,
                names_awaited: self.names_awaited,
                ..Transport::live(&**state, self.first_tick)
            };
            let events = self.log.since(self.log.shown_before);
            channel.changes = packets(channel.broadcast.frame(&**state, transport, events));
            (channel.moment, channel.whole) = (self.moment, None);
        }
        let heard = std::mem::replace(&mut viewer.heard, self.log.shown);
        let is_sent = if followed == Some(outlook) {
            viewer.outbox.send_all(&channel.changes)
        } else {
            let Channel { broadcast, whole, .. } = channel;
            let whole = whole.get_or_insert_with(|| {
                broadcast.snapshot(&self.log.story()).map_or(vec![], packets)
            });
            let recap = broadcast.recap(self.log.since(heard)).map_or(vec![], packets);
            viewer.outbox.send_all(whole) && viewer.outbox.send_all(&recap)
        };
        viewer.following = is_sent.then_some(outlook);
    }

    fn send_rewards(&self, state: &dyn State) {
        let mut readers =
            self.viewers.iter().filter(|it| it.kind == ViewerKind::Rewards).peekable();
        if readers.peek().is_none() {
            return;
        }
        let mut seats = Seat::ALL.map(|seat| (seat, state.standing(seat)));
        let anonymous = self.guarded && !state.is_finished();
        if anonymous {
            seats.sort_by_key(|(_, standing)| standing.place);
        }
        let mut lines = String::new();
        for (seat, standing) in seats {
            let name = if anonymous { &standing.alias } else { &state.ledger().seats[seat].name };
            let name = name.replace(|rune: char| rune.is_whitespace() || rune.is_control(), "_");
            let thousandths = (state.scores()[seat] * 1000.0).round();
            writeln!(lines, "reward {name} {thousandths}")
                .expect("writing to a string cannot fail");
        }
        for reader in readers.filter(|it| it.outbox.has_room(true)) {
            reader.outbox.send(Packet::Text(lines.clone()));
        }
    }
}

impl Viewer {
    /// A seat's queue also holds its decisions, so it may never be empty.
    fn is_seat(&self) -> bool {
        matches!(self.kind, ViewerKind::Seat(_))
    }
}

#[cfg(test)]
mod tests {
    use cogcade_engine::{BySeat, Entrant, Object, Options, Value};
    use cogcade_sprite::Screen;

    use super::super::outbox::channel;
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_viewer_who_misses_frames_still_hears_each_event_once() {
        let game = cogcade_catalog::CATALOG.by_name("knights").unwrap();
        let entrants = BySeat::from_fn(|_| Entrant::scripted(game.info(), 0));
        let options = Options { broadcast: true, ..Options::default() };
        let mut episode = game.configure(&Object::new()).unwrap().start(1, &entrants, options);
        let (mut viewers, (outbox, mut outgoing)) = (Viewers::new(game.info()), channel());
        viewers.admit(ViewerKind::Trusted, outbox).unwrap();
        let (mut screen, mut frames, mut happened, mut heard) = (Screen::default(), 0, 0, 0);
        for tick in 1..=600 {
            episode.step();
            let events = episode.take_events();
            happened += events.len();
            viewers.note_tick(episode.state(), events);
            viewers.show(episode.state());
            while tick >= 500 && !outgoing.is_empty() {
                let Some(Packet::Binary(frame)) = outgoing.next().await else { panic!() };
                screen.apply(&frame).unwrap();
                let chrome: Value = screen.chrome().unwrap().parse().unwrap();
                (frames, heard) = (frames + 1, heard + chrome["events"].as_array().unwrap().len());
            }
        }
        assert!(frames < 200 && happened > 5, "{frames} {happened}");
        assert_eq!(heard, happened);
    }
}
