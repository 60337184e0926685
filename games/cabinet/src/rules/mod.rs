//! An episode's state, and its passage from the lobby through play to the end.

mod board;
mod command;
mod contact;
mod journal;
mod play;
mod rng;

pub use board::*;
use cogcade_engine::{BySeat, EndRule, Events, Info, Limits, Phase, Rules};
pub use command::{Command, DRIVE_LEVELS, DRIVE_STEP, FULL_DRIVE, Grip, Input};
pub use contact::bar_depth;
pub use journal::{Happening, Journal};
pub use rng::Rng;

use crate::config::Config;
use crate::geometry::{BySide, Side};
use crate::order::Given;
use crate::pilot::Pilot;

pub const LAST_STANDING: EndRule = EndRule::Named("last_standing");

/// One episode of THE CABINET.
#[derive(Clone, Debug)]
pub struct Cabinet {
    pub(crate) config: Config,
    pub(crate) board: Board,
    pub(crate) rng: Rng,
    /// The side that each seat defends.
    pub(crate) seating: BySeat<Side>,
    pub(crate) lobby: Lobby,
    pub(crate) start_tick: Option<u32>,
    /// The tick of the turn that is due now, or else of the next.
    pub(crate) turn_tick: Option<u32>,
    pub(crate) ending: Option<Ending>,
    pub(crate) orders: BySide<Option<Given>>,
    /// Absent until the first turn is adopted, so that verifying a replay makes no forecasts.
    pub(crate) pilot: Option<Pilot>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Lobby {
    pub joined: u32,
    pub ticks: u32,
    /// Ticks until play starts, once enough seats have joined.
    pub countdown: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Ending {
    pub rule: EndRule,
    pub winner: Side,
    pub placements: BySide<u32>,
    /// The first tick on which the game was over.
    pub tick: u32,
    /// Ticks for which the final board has yet to be shown.
    pub hold: u32,
}

/// Shuffles the seats over the sides.
pub fn draw_seating(rng: &mut Rng) -> BySeat<Side> {
    let mut sides = Side::ALL;
    for last in (1..sides.len()).rev() {
        sides.swap(last, rng.draw(last + 1));
    }
    BySeat(sides)
}

impl Cabinet {
    /// Ticks since play started.
    pub(crate) fn elapsed(&self) -> u32 {
        self.start_tick.map_or(0, |start| self.board.tick - start)
    }

    /// The same, but standing still once the game is over.
    pub(crate) fn ticks_played(&self) -> u32 {
        let last = self.ending.map_or(self.board.tick, |ending| ending.tick);
        self.start_tick.map_or(0, |start| last - start)
    }

    pub(crate) fn ticks_left(&self) -> u32 {
        self.config.max_ticks - self.ticks_played()
    }

    pub(crate) fn turn_number(&self) -> u32 {
        self.ticks_played() / self.config.turn_ticks
    }

    /// In millionths of a point. Nothing is scored before the first tick of play.
    #[inline(always)]
    pub(crate) fn score(&self, side: Side) -> i64 {
        match &self.ending {
            Some(ending) if ending.winner == side => self.board.defenders[side].score + CROWN_SCORE,
            None if self.elapsed() == 0 => 0,
            _ => self.board.defenders[side].score,
        }
    }

    /// 0 until the end.
    pub(crate) fn placement(&self, side: Side) -> u32 {
        self.ending.as_ref().map_or(0, |ending| ending.placements[side])
    }

    pub(crate) fn has_quorum(&self) -> bool {
        i64::from(self.lobby.joined) >= self.config.min_players
    }

    fn countdown_ticks(&self) -> u32 {
        self.config.start_wait_ticks.max(1).cast_unsigned()
    }

    #[inline(never)]
    fn wait_in_lobby(&mut self, events: &mut Events) {
        self.lobby.ticks += 1;
        let starts = if self.has_quorum() {
            if self.lobby.countdown == 0 {
                self.lobby.countdown = self.countdown_ticks();
            }
            self.lobby.countdown -= 1;
            self.lobby.countdown == 0
        } else {
            (1..=self.lobby.ticks.into()).contains(&self.config.lobby_join_timeout_ticks)
        };
        if starts {
            self.start_tick = Some(self.board.tick + 1);
            self.turn_tick = self.start_tick;
            self.report_start(events);
        }
        self.board.tick += 1;
    }

    #[inline(always)]
    fn play(&mut self, input: &Input, events: &mut Events) {
        let mut commands = BySide::default();
        for (seat, &side) in self.seating.iter() {
            commands[side] = input.0[seat];
        }
        if events.wanted() {
            self.play_reporting(&commands, events);
        } else {
            self.board.play(&commands, &mut self.rng, &mut Journal::default());
        }
        if self.board.is_faulty {
            return self.end(EndRule::SimFault, events);
        }
        if let Some(rule) = self.due_end() {
            self.end(rule, events);
        }
        if self.turn_tick == Some(self.board.tick) {
            self.turn_tick = Some(self.board.tick + self.config.turn_ticks);
        }
        self.board.tick += 1;
        if let Some(pilot) = &mut self.pilot {
            pilot.watch(&self.board);
        }
    }

    /// The rule by which the tick that is being played is the last.
    pub(crate) fn due_end(&self) -> Option<EndRule> {
        if self.board.survivors() <= 1 {
            return Some(LAST_STANDING);
        }
        (self.elapsed() + 1 >= self.config.max_ticks).then_some(EndRule::FullTime)
    }

    /// Ends the game for lack of time, and shows the final board for one tick.
    pub(crate) fn stop_the_clock(&mut self, events: &mut Events) {
        self.end(EndRule::WallClock, events);
        self.step(&Input::default(), events);
    }

    #[cold]
    fn play_reporting(&mut self, commands: &BySide<u8>, events: &mut Events) {
        let mut journal = Journal::kept();
        self.board.play(commands, &mut self.rng, &mut journal);
        self.report_play(&journal, events);
    }

    #[cold]
    pub(crate) fn end(&mut self, rule: EndRule, events: &mut Events) {
        if let Some(ending) = &mut self.ending {
            ending.rule = rule;
            return;
        }
        let placements = self.board.placements();
        let winner = Side::ALL.into_iter().min_by_key(|&side| placements[side]);
        let ending = Ending {
            rule,
            winner: winner.unwrap_or(Side::Red),
            placements,
            tick: self.board.tick + u32::from(rule.is_complete()),
            hold: self.config.game_over_ticks.max(1).cast_unsigned(),
        };
        self.ending = Some(ending);
        self.report_end(&ending, events);
    }
}

impl Rules for Cabinet {
    const INFO: &'static Info = crate::INFO;
    type Config = Config;
    type Input = Input;

    fn new(config: &Config, seed: i64) -> Cabinet {
        let mut rng = Rng::new(seed);
        Cabinet {
            config: config.clone(),
            board: Board::new(config.physics()),
            seating: draw_seating(&mut rng),
            rng,
            lobby: Lobby::default(),
            start_tick: None,
            turn_tick: None,
            ending: None,
            orders: BySide::default(),
            pilot: None,
        }
    }

    fn limits(config: &Config) -> Limits {
        Limits { turns: config.turns(), ticks: config.max_ticks, scores: config.score_range() }
    }

    fn version(config: &Config) -> u32 {
        config.version()
    }

    #[inline]
    fn tick(&self) -> u32 {
        self.board.tick
    }

    #[inline]
    fn phase(&self) -> Phase {
        match (&self.ending, self.start_tick) {
            (Some(_), _) => Phase::GameOver,
            (None, Some(_)) => Phase::Playing,
            (None, None) => Phase::Lobby,
        }
    }

    #[inline]
    fn ending(&self) -> Option<EndRule> {
        let is_done = |ending: &&Ending| ending.hold == 0 || !ending.rule.is_complete();
        self.ending.as_ref().filter(is_done).map(|ending| ending.rule)
    }

    #[inline(always)]
    fn step(&mut self, input: &Input, events: &mut Events) {
        if let Some(ending) = &mut self.ending {
            ending.hold = ending.hold.saturating_sub(1);
            self.board.tick += 1;
        } else if self.start_tick.is_some() {
            self.play(input, events);
        } else {
            self.wait_in_lobby(events);
        }
    }

    #[inline]
    fn hash(&self) -> u64 {
        crate::hash::of(self)
    }

    fn scores(&self) -> BySeat<f64> {
        self.seating.map(|&side| in_points(self.score(side)))
    }

    fn wins(&self) -> BySeat<bool> {
        self.seating.map(|&side| self.placement(side) == 1)
    }

    fn redraw(&mut self, seed: i64) {
        self.rng.reseed(seed);
    }
}
