//! An episode's state, and its round of lobby, wave and pause.

mod battle;
pub mod buttons;
mod combat;
pub mod heroes;
mod horde;
mod input;
pub mod packs;
mod rng;
pub mod roster;

use cogcade_engine::{BySeat, EndRule, Events, Info, Limits, Phase, Rules, Seat};

use crate::config::{Config, Scenario, Team, Tuning};
use crate::events::Chronicle;
use crate::order::Directives;
use crate::pilot::Pilot;
pub use battle::{BREACH, Battle, Incident, Moment};
use buttons::Buttons;
pub use combat::{in_wedge, wedge_reach};
pub use heroes::Hero;
pub use horde::{MOST_ZOMBIES, SPAWN_COST, Zombie, ranked};
pub use input::{Input, Shouts};
pub use rng::Rng;
use roster::{Roster, Shout};

/// One episode of knights-archers.
#[derive(Clone)]
pub struct Knights {
    config: Config,
    rng: Rng,
    pub(crate) tick: u32,
    pub(crate) phase: Phase,
    /// Ticks until the wave starts, once a full lobby has begun to count.
    pub(crate) countdown: i32,
    /// Ticks until the lobby opens, after a wave.
    pub(crate) pause: i32,
    /// The tick on which the wave began, until the next lobby opens.
    pub(crate) wave_start: Option<u32>,
    /// True once any wave has begun.
    pub(crate) has_fought: bool,
    /// It stays as a wave left it until the next begins.
    pub(crate) battle: Battle,
    pub(crate) buttons: BySeat<Buttons>,
    pub(crate) roster: Roster,
    /// The wave that is awaited, being played or just over, from 1.
    pub(crate) wave_number: u32,
    /// The waves that have ended.
    pub(crate) waves: Vec<Wave>,
    pub(crate) halted: Option<EndRule>,
    pub(crate) directives: Directives,
    pub(crate) pilot: Pilot,
    pub(crate) chronicle: Chronicle,
}

/// How a wave went.
#[derive(Clone, Copy, Debug)]
pub struct Wave {
    pub ticks: u32,
    pub end_rule: EndRule,
    pub kills: u32,
    pub closest_call: i32,
    /// The first hero to fall.
    pub casualty: Option<Seat>,
}

impl Rules for Knights {
    const INFO: &'static Info = crate::INFO;
    type Config = Config;
    type Input = Input;

    fn new(config: &Config, seed: i64) -> Knights {
        Knights {
            config: config.clone(),
            rng: Rng::new(seed),
            tick: 0,
            phase: Phase::Lobby,
            countdown: 0,
            pause: 0,
            wave_start: None,
            has_fought: false,
            battle: Battle::new(config.scenario.clone()),
            buttons: BySeat::default(),
            roster: Roster::default(),
            wave_number: 1,
            waves: Vec::new(),
            halted: None,
            directives: Directives::new(&config.scenario.tuning),
            pilot: Pilot::default(),
            chronicle: Chronicle::default(),
        }
    }

    fn limits(config: &Config) -> Limits {
        let tuning = &config.scenario.tuning;
        let (ticks, credit) = (tuning.max_ticks as u32, tuning.credit_epsilon_per_mille);
        Limits {
            turns: tuning.max_games as u32 * ticks.div_ceil(tuning.turn_ticks as u32),
            ticks,
            scores: 0.0..=1.0 + f64::from(credit) / 1000.0,
        }
    }

    fn version(config: &Config) -> u32 {
        config.scenario.tuning.version()
    }

    fn tick(&self) -> u32 {
        self.tick
    }

    fn phase(&self) -> Phase {
        if self.halted.is_some() { Phase::GameOver } else { self.phase }
    }

    #[inline]
    fn ending(&self) -> Option<EndRule> {
        let last_wave = self.waves.get(self.tuning().max_games as usize - 1);
        self.halted.or(last_wave.map(|wave| wave.end_rule))
    }

    fn step(&mut self, input: &Input, events: &mut Events) {
        for &(seat, text) in &input.shouts {
            let shout = Shout { seat, text, tick: self.tick, at: self.battle.heroes[seat].at };
            self.roster.shout(shout);
            self.announce_shout(shout, events);
        }
        self.tick += 1;
        let buttons = BySeat::from_fn(|seat| self.buttons[seat].sample(input.buttons[seat]));
        match self.phase {
            Phase::Lobby => self.wait_in_lobby(events),
            Phase::Playing => self.play(buttons, events),
            Phase::GameOver => self.wait_after_wave(events),
        }
        if self.phase == Phase::Playing {
            self.pilot.watch(&self.battle);
        }
    }

    fn hash(&self) -> u64 {
        crate::hash::of(self)
    }

    fn scores(&self) -> BySeat<f64> {
        self.seat_scores()
    }

    fn wins(&self) -> BySeat<bool> {
        BySeat([self.is_won(); 4])
    }

    fn redraw(&mut self, seed: i64) {
        self.rng = Rng::new(seed);
    }
}

impl Knights {
    #[inline]
    pub(crate) fn scenario(&self) -> &Scenario {
        &self.battle.scenario
    }

    #[inline]
    pub(crate) fn tuning(&self) -> &Tuning {
        &self.scenario().tuning
    }

    pub(crate) fn is_foggy(&self) -> bool {
        self.config.settings.fog_of_war
    }

    /// Ticks since the wave began.
    #[inline]
    pub(crate) fn elapsed(&self) -> u32 {
        self.wave_start.map_or(0, |start| self.tick - start)
    }

    /// The wave's clock, which stops when the wave does.
    pub(crate) fn fought_ticks(&self) -> u32 {
        self.ended_wave().map_or(self.elapsed(), |wave| wave.ticks)
    }

    /// How the present wave went, from its end until the next lobby opens.
    pub(crate) fn ended_wave(&self) -> Option<&Wave> {
        self.waves.get(self.wave_number as usize - 1)
    }

    /// The packs that have been announced. Those of a wave that is over will never come.
    pub(crate) fn coming_packs(&self) -> &[packs::Pack] {
        if self.phase() == Phase::Playing { &self.battle.horde.packs } else { &[] }
    }

    pub(crate) fn waves_cleared(&self) -> u32 {
        self.waves.iter().filter(|wave| wave.end_rule == EndRule::FullTime).count() as u32
    }

    /// Adds a shout to those for the next step, if it will be heard.
    pub(crate) fn add_shout(&self, shouts: &mut Shouts, seat: Seat, text: &str) {
        if self.phase == Phase::Playing && shouts.iter().all(|&(other, _)| other != seat) {
            shouts.extend(self.roster.audible(seat, text, self.tick).map(|text| (seat, text)));
        }
    }

    fn wait_in_lobby(&mut self, events: &mut Events) {
        if !self.roster.seated.is_full() {
            return;
        }
        let left =
            if self.countdown == 0 { self.tuning().start_wait_ticks } else { self.countdown };
        self.countdown = (left - 1).max(0);
        if self.countdown == 0 {
            (self.phase, self.wave_start) = (Phase::Playing, Some(self.tick));
            self.has_fought = true;
            self.battle.begin_wave(self.tick, &mut self.rng);
            self.announce_phase(events);
            self.announce_wave_start(events);
        }
    }

    #[inline]
    fn play(&mut self, buttons: BySeat<Buttons>, events: &mut Events) {
        let now = Moment { tick: self.tick, elapsed: self.elapsed() };
        let ending = self.battle.fight(now, buttons, &mut self.rng);
        self.roster.expire_shouts(self.tick);
        if let Some(end_rule) = ending {
            self.log_wave(end_rule);
            self.close_wave();
            self.announce_phase(events);
            self.announce_wave_over(end_rule, events);
        }
        self.announce_fighting(events);
    }

    pub(crate) fn log_wave(&mut self, end_rule: EndRule) {
        let (kills, closest_call) = (self.battle.horde.killed, self.battle.horde.closest_call);
        let casualty = self.battle.casualty;
        self.waves.push(Wave { ticks: self.elapsed(), end_rule, kills, closest_call, casualty });
    }

    pub(crate) fn close_wave(&mut self) {
        (self.phase, self.pause) = (Phase::GameOver, self.tuning().game_over_ticks);
        for seat in self.roster.seats() {
            // The original's two-team ancestor is always told that red won.
            self.roster
                .credit(seat, if self.scenario().cast[seat].team == Team::Red { 1 } else { -1 });
        }
    }

    fn wait_after_wave(&mut self, events: &mut Events) {
        self.battle.free_heroes(self.tick);
        self.pause -= 1;
        if self.pause == 0 {
            (self.phase, self.wave_start, self.countdown) = (Phase::Lobby, None, 0);
            self.wave_number += 1;
            self.roster.dismiss();
            self.battle.heroes = BySeat::from_fn(|seat| Hero::joining(self.scenario(), seat));
            self.announce_phase(events);
        }
    }
}
