//! How zombies enter, walk and end a wave.

use cogcade_engine::{BySeat, EndRule, SEATS, Seat};
use wide::f32x4;

use super::battle::{BREACH, Battle, CASUALTY, Incident, Moment};
use super::packs::Pack;
use super::rng::Rng;
use crate::arena::Walls;
use crate::arena::march::Bearings;
use crate::config::Scenario;
use crate::geometry::{Point, Points, point, squared, whole};

pub const MOST_ZOMBIES: usize = 64;
/// The spawn rate is in thousandths of a zombie a tick.
pub const SPAWN_COST: i32 = 1000;
/// How long a stuck zombie walks sideways.
const VEER_TICKS: i32 = 12;
const TICKS_BETWEEN_CLOSE_CALLS: u32 = 48;
/// A squared distance beyond the map.
const NOBODY_NEAR: i32 = 1 << 24;

/// One wave's zombies.
#[derive(Clone, Debug)]
pub struct Horde {
    /// Oldest first. Between ticks, all are alive.
    pub zombies: Vec<Zombie>,
    pub spawned: u32,
    pub killed: u32,
    /// Progress toward the next spawn.
    pub spawn_credit: i32,
    /// Soonest first.
    pub packs: Vec<Pack>,
    /// The tick of the wave at which the last assault to be announced is due.
    pub announced_until: u32,
    /// The shortest walk to the gate that any zombie has had left, and when.
    pub closest_call: i32,
    pub closest_call_tick: Option<u32>,
    pub alarm_tick: Option<u32>,
    /// The index of the zombie with the shortest walk to the gate.
    leader: usize,
    /// Each hero's squared distance to its nearest zombie.
    pub nearest: BySeat<i32>,
    /// True if a zombie entered on the latest tick, perhaps inside a spinner.
    has_newcomers: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Zombie {
    pub id: u32,
    pub units: Point,
    /// The pixel of `units`, and the march's bearings there.
    pub at: Point,
    pub bearings: Bearings,
    /// The squared distance to each hero, as of the last survey.
    pub distances2: BySeat<i32>,
    pub hp: i32,
    pub lunging_at: Option<Seat>,
    pub stuck_ticks: i32,
    pub veer_ticks: i32,
    /// A bit for each knight whose latest swing has hit it.
    pub struck_by: u8,
}

/// A key that sorts zombies by some measure, and then by their index, which is its remainder.
pub fn ranked(measure: i32, index: usize) -> usize {
    measure as u32 as usize * MOST_ZOMBIES + index
}

impl Horde {
    pub fn new(scenario: &Scenario) -> Horde {
        Horde {
            zombies: Vec::new(),
            spawned: 0,
            killed: 0,
            spawn_credit: 0,
            packs: Vec::new(),
            announced_until: 0,
            closest_call: scenario.march.spawn_distance,
            closest_call_tick: None,
            alarm_tick: None,
            leader: 0,
            nearest: BySeat([NOBODY_NEAR; SEATS]),
            has_newcomers: false,
        }
    }

    /// The zombie with the shortest walk to the gate.
    #[inline]
    pub fn leader(&self) -> Option<&Zombie> {
        self.zombies.get(self.leader)
    }

    /// Measures where the zombies stand. It is due after any of them or any hero has moved.
    #[inline]
    pub fn survey(&mut self, heroes: &Points) {
        let (mut nearest, mut least) = (f32x4::splat(NOBODY_NEAR as f32), usize::MAX);
        for (index, zombie) in self.zombies.iter_mut().enumerate() {
            let distances = heroes.distances2(zombie.at);
            zombie.distances2 = whole(distances);
            nearest = nearest.fast_min(distances);
            least = least.min(ranked(zombie.bearings.gate_distance, index));
        }
        (self.nearest, self.leader) = (whole(nearest), least % MOST_ZOMBIES);
    }
}

impl Zombie {
    pub fn new(scenario: &Scenario, id: u32, at: Point) -> Zombie {
        Zombie {
            id,
            units: at.to_units(),
            at,
            bearings: scenario.march.bearings(at),
            distances2: BySeat::default(),
            hp: scenario.tuning.zombie_hp,
            lunging_at: None,
            stuck_ticks: 0,
            veer_ticks: 0,
            struck_by: 0,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.hp > 0
    }

    #[inline]
    fn place(&mut self, scenario: &Scenario, units: Point) {
        (self.units, self.at) = (units, units.pixel());
        self.bearings = scenario.march.bearings(self.at);
    }

    #[inline]
    fn walk(&mut self, scenario: &Scenario, heroes: &Points, walls: &Walls) {
        let (tuning, start) = (&scenario.tuning, self.at);
        let distances = heroes.distances2(start);
        let is_lured =
            distances.simd_le(f32x4::splat(squared(tuning.zombie_lunge_px) as f32)).any()
                && !tuning.rushes_at(start);
        self.lunging_at = is_lured.then(|| {
            let is_nearest = distances.simd_eq(f32x4::splat(distances.fast_reduce_min()));
            Seat::ALL[is_nearest.to_bitmask().trailing_zeros() as usize]
        });
        let Bearings { onward, onward_length, .. } = self.bearings;
        let speed = tuning.zombie_speed_at(start);
        let mut stride = match self.lunging_at {
            None => onward.map(|part| part * speed / onward_length),
            Some(prey) => {
                let at = point(whole(heroes.x)[prey], whole(heroes.y)[prey]);
                (at - start).scaled_to(speed)
            }
        };
        if self.veer_ticks > 0 {
            self.veer_ticks -= 1;
            stride = stride.quarter_turn();
        }

        let fits = |stride: Point| walls.fits((self.units + stride).pixel());
        if !fits(stride) {
            let halves = [point(stride.x, 0), point(0, stride.y)];
            stride =
                halves.into_iter().find(|&it| it != Point::ZERO && fits(it)).unwrap_or_default();
        }
        self.place(scenario, self.units + stride);

        self.stuck_ticks = (self.stuck_ticks + 1) * i32::from(self.at.is(start));
        if self.stuck_ticks >= tuning.zombie_stuck_ticks && self.veer_ticks == 0 {
            (self.stuck_ticks, self.veer_ticks) = (0, VEER_TICKS);
        }
    }
}

impl Battle {
    /// Moves each zombie that a spinner has turned into.
    #[inline]
    pub(super) fn free_zombies(&mut self, tick: u32, walls: &Walls) {
        if Walls::turn_on(tick) || self.horde.has_newcomers {
            for zombie in self.horde.zombies.iter_mut().filter(|zombie| !walls.fits(zombie.at)) {
                zombie.place(&self.scenario, walls.snap(zombie.at).to_units());
            }
        }
    }

    /// The zombies' half of a tick.
    #[inline]
    pub(super) fn advance_horde(
        &mut self,
        now: Moment,
        walls: &Walls,
        rng: &mut Rng,
    ) -> Option<EndRule> {
        // Those that died on this tick still count against the cap.
        let cap = MOST_ZOMBIES.min(self.scenario.tuning.spawn_cap_alive as usize);
        let room = cap.saturating_sub(self.horde.zombies.len());
        // With no incident there was no hit, and so no death.
        if !self.incidents.is_empty() {
            self.horde.zombies.retain(Zombie::is_alive);
        }
        let heroes = self.hero_points();
        for zombie in &mut self.horde.zombies {
            zombie.walk(&self.scenario, &heroes, walls);
        }
        self.spawn(now, room, rng);
        self.horde.survey(&heroes);
        self.bite();
        self.note_closest_call(now.tick);

        let gate_x = self.scenario.tuning.gate_x;
        if let Some(zombie) = self.horde.zombies.iter().find(|zombie| zombie.at.x <= gate_x) {
            self.incidents.push(Incident::Breach { zombie: zombie.id, at: zombie.at });
            return Some(BREACH);
        }
        self.casualty.map(|_| CASUALTY)
    }

    #[inline]
    fn spawn(&mut self, now: Moment, room: usize, rng: &mut Rng) {
        let (scenario, horde) = (&*self.scenario, &mut self.horde);
        if scenario.tuning.has_packs() {
            return horde.admit_packs(scenario, now.elapsed, room, rng);
        }
        let credit = horde.spawn_credit + scenario.tuning.spawn_rate(now.elapsed);
        horde.spawn_credit = credit % SPAWN_COST;
        horde.has_newcomers = credit >= SPAWN_COST;
        for _ in 0..room.min((credit / SPAWN_COST) as usize) {
            let at = rng.pick(&scenario.march.spawn_points);
            horde.zombies.push(Zombie::new(scenario, horde.spawned, at));
            horde.spawned += 1;
        }
    }

    /// Fells each hero that a zombie can reach, through walls too.
    #[inline]
    fn bite(&mut self) {
        let reach2 = squared(self.scenario.tuning.zombie_reach);
        if self.horde.nearest.values().all(|&nearest| nearest > reach2) {
            return;
        }
        for (seat, hero) in self.heroes.iter_mut() {
            if let Some(biter) = self.horde.zombies.iter().find(|it| it.distances2[seat] <= reach2)
            {
                (hero.fallen, hero.swing) = (true, None);
                hero.stop();
                self.casualty.get_or_insert(seat);
                self.incidents.push(Incident::Death { hero: seat, zombie: biter.id });
            }
        }
    }

    #[inline]
    fn note_closest_call(&mut self, tick: u32) {
        let horde = &mut self.horde;
        let Some(&Zombie { id, at, bearings, .. }) = horde.leader() else { return };
        if bearings.gate_distance >= horde.closest_call {
            return;
        }
        (horde.closest_call, horde.closest_call_tick) = (bearings.gate_distance, Some(tick));
        let is_news = horde.alarm_tick.is_none_or(|last| tick - last >= TICKS_BETWEEN_CLOSE_CALLS);
        if horde.closest_call < self.scenario.tuning.close_call_px && is_news {
            horde.alarm_tick = Some(tick);
            self.incidents.push(Incident::CloseCall { zombie: id, at });
        }
    }
}
