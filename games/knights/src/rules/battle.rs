//! Everything on the field, and one tick of fighting. It holds no name, seed or order.

use std::sync::Arc;

use cogcade_engine::{BySeat, EndRule, Seat};

use super::buttons::Buttons;
use super::combat::Arrow;
use super::heroes::Hero;
use super::horde::Horde;
use super::rng::Rng;
use crate::arena::Walls;
use crate::config::Scenario;
use crate::geometry::{Point, Points};

#[derive(Clone)]
pub struct Battle {
    pub scenario: Arc<Scenario>,
    pub heroes: BySeat<Hero>,
    pub horde: Horde,
    /// Oldest first.
    pub arrows: Vec<Arrow>,
    /// The first hero to fall in this wave.
    pub casualty: Option<Seat>,
    /// Over the whole episode.
    pub tallies: BySeat<Tally>,
    /// What happened on the latest tick.
    pub incidents: Vec<Incident>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub kills: u32,
    pub hits: u32,
    /// Swings and arrows.
    pub shots: u32,
}

/// `zombie` is an id.
#[derive(Clone, Copy, Debug)]
pub enum Incident {
    Attack {
        by: Seat,
    },
    /// One tick of a swing.
    Sweep {
        by: Seat,
        aim: u8,
    },
    Hit {
        by: Seat,
        zombie: u32,
        at: Point,
        damage: i32,
        hp: i32,
    },
    Death {
        hero: Seat,
        zombie: u32,
    },
    CloseCall {
        zombie: u32,
        at: Point,
    },
    Breach {
        zombie: u32,
        at: Point,
    },
}

/// The ways in which a wave is lost.
pub const BREACH: EndRule = EndRule::Named("breach");
pub const CASUALTY: EndRule = EndRule::Named("casualty");

/// When a tick of fighting takes place.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub tick: u32,
    /// Ticks since the wave began.
    pub elapsed: u32,
}

impl Battle {
    pub fn new(scenario: Arc<Scenario>) -> Battle {
        Battle {
            heroes: BySeat::from_fn(|seat| Hero::joining(&scenario, seat)),
            horde: Horde::new(&scenario),
            arrows: Vec::new(),
            casualty: None,
            tallies: BySeat::default(),
            incidents: Vec::new(),
            scenario,
        }
    }

    /// Clears the field and lines the heroes up.
    pub fn begin_wave(&mut self, tick: u32, rng: &mut Rng) {
        self.horde = Horde::new(&self.scenario);
        self.arrows.clear();
        self.casualty = None;
        let (tuning, walls) = (&self.scenario.tuning, Walls::at(tick));
        for (seat, hero) in self.heroes.iter_mut() {
            hero.at = walls.snap(Hero::starting_point(tuning, seat));
        }
        if tuning.has_packs() {
            self.horde.announce_packs(tuning, 0, rng);
        }
    }

    /// Plays one tick of a wave, in which every hero is alive. Says why if it was the last.
    pub fn fight(
        &mut self,
        now: Moment,
        buttons: BySeat<Buttons>,
        rng: &mut Rng,
    ) -> Option<EndRule> {
        let walls = Walls::at(now.tick);
        self.incidents.clear();
        self.free_heroes(now.tick);
        self.free_zombies(now.tick, &walls);
        self.move_heroes(&buttons, &walls);
        if buttons.values().any(|buttons| buttons.attacks()) {
            self.begin_attacks(&buttons);
        }
        if self.heroes.values().any(|hero| hero.swing.is_some()) {
            self.sweep_maces(&walls);
        }
        if !self.arrows.is_empty() {
            self.fly_arrows(&walls);
        }
        let ending = self.advance_horde(now, &walls, rng);
        let limit = self.scenario.tuning.max_ticks as u32;
        ending.or((limit > 0 && now.elapsed >= limit).then_some(EndRule::FullTime))
    }

    #[inline]
    pub fn hero_points(&self) -> Points {
        // With `map` the points go through memory, in pieces that stall the load.
        let [a, b, c, d] = &self.heroes.0;
        Points::new(BySeat([a.at, b.at, c.at, d.at]))
    }

    pub fn team_kills(&self) -> u32 {
        self.tallies.values().map(|tally| tally.kills).sum()
    }
}
