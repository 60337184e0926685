//! What a seat may know. Baselines and features are computed from this.

use std::borrow::Cow;

use arrayvec::ArrayVec;
use cogcade_engine::Seat;
use cogcade_engine::info::TICKS_PER_SECOND;
use serde::{Deserialize, Serialize};

use crate::arena::shapes::GAPS;
use crate::arena::{WALL_X, on_map};
use crate::config::{Alias, Role};
use crate::geometry::{Heading, Point, UNITS_PER_PIXEL};
use crate::order::Intent;
use crate::rules::{Battle, Knights, MOST_ZOMBIES, SPAWN_COST};

#[derive(Serialize, Deserialize)]
pub struct View {
    pub wave: u32,
    pub of: i32,
    pub turn: u32,
    pub turns: u32,
    pub clock: Clock,
    pub you: You,
    pub gate: Gate,
    pub breach: Breach,
    /// Only in game version 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall: Option<Wall>,
    /// Soonest first, and then from north to south. Only in a game that has packs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub packs: Option<Vec<Warning>>,
    pub pressure: Pressure,
    /// Nearest to the gate first.
    pub zombies: ArrayVec<Sighting, MOST_ZOMBIES>,
    pub squad: [Ally; 3],
    pub score: Score,
    pub last_turn: Progress,
    pub your_last_directive: Option<Cow<'static, str>>,
}

#[derive(Serialize, Deserialize)]
pub struct Clock {
    pub played_s: u32,
    pub left_s: u32,
}

#[derive(Serialize, Deserialize)]
pub struct You {
    pub id: Alias,
    pub role: Role,
    pub alive: bool,
    pub pos: Point,
    /// Where the baselines wait. A prompt's view lacks this key and the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choke_post: Option<Point>,
    /// How near a zombie may come before a `phalanx` archer falls back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub panic_px: Option<i32>,
    pub aim: Heading,
    kills: u32,
    reach_px: i32,
    cooldown_ticks: i32,
    speed_px_s: i32,
    pub ready: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Gate {
    pub line_x: i32,
    pub centre: Point,
    breach_ends_wave: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Breach {
    pub line_x: i32,
}

/// The east wall.
#[derive(Serialize, Deserialize)]
pub struct Wall {
    line_x: i32,
    gaps_y: [i32; GAPS.len()],
}

/// What is still to enter of a pack that has been announced.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Warning {
    pub gap_y: i32,
    pub size: u32,
    pub enters_in_ticks: u32,
    /// How long this hero would take to walk north or south to the gap's y.
    your_walk_ticks: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Pressure {
    pub alive: usize,
    pub leader_gate_px: i32,
    pub leader_pct: i32,
    pub spawned: u32,
    pub killed: u32,
    pub closest_call_px: i32,
    pub spawn_rate_per_s: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sighting {
    pub id: u32,
    pub pos: Point,
    pub hp: i32,
    pub gate_px: i32,
    pub speed_px_s: i32,
    pub lunging_at: Option<Alias>,
}

#[derive(Serialize, Deserialize)]
pub struct Ally {
    pub id: Alias,
    pub role: Role,
    pub pos: Point,
    pub alive: bool,
    kills: u32,
    pub last_intent: Option<Intent>,
    pub last_note: Option<Cow<'static, str>>,
    last_say: Option<Cow<'static, str>>,
}

#[derive(Serialize, Deserialize)]
pub struct Score {
    pub team: f64,
    team_kills: u32,
    waves_cleared: u32,
    round_target: i32,
    clear_bonus: i32,
}

/// Counters that a view reports the growth of.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub your_kills: u32,
    pub your_hits: u32,
    pub your_shots: u32,
    pub team_kills: u32,
    pub zombies_gained: u32,
}

impl Progress {
    pub fn of(battle: &Battle, seat: Seat) -> Progress {
        let tally = battle.tallies[seat];
        Progress {
            your_kills: tally.kills,
            your_hits: tally.hits,
            your_shots: tally.shots,
            team_kills: battle.team_kills(),
            zombies_gained: battle.horde.spawned,
        }
    }

    fn since(self, earlier: Progress) -> Progress {
        Progress {
            your_kills: self.your_kills - earlier.your_kills,
            your_hits: self.your_hits - earlier.your_hits,
            your_shots: self.your_shots - earlier.your_shots,
            team_kills: self.team_kills - earlier.team_kills,
            // The count starts over with each wave.
            zombies_gained: self.zombies_gained.saturating_sub(earlier.zombies_gained),
        }
    }
}

impl View {
    /// Refuses what no battle could show.
    pub fn check(&self) -> Result<(), String> {
        let others = self.squad.iter().map(|it| it.pos).chain(self.zombies.iter().map(|it| it.pos));
        let mut places = others.chain([self.you.pos, self.gate.centre]).chain(self.you.choke_post);
        if self.packs.iter().flatten().any(|pack| !GAPS.contains(&pack.gap_y)) {
            return Err("it has a pack that is at none of the wall's gaps".into());
        }
        places
            .all(|at| on_map(at) == at)
            .then_some(())
            .ok_or_else(|| "it has a place off the map".into())
    }
}

/// A speed in units a tick, as whole pixels a second.
pub fn pixels_per_second(speed: i32) -> i32 {
    speed * TICKS_PER_SECOND as i32 / UNITS_PER_PIXEL
}

/// A spawn rate as zombies a second.
pub fn spawns_per_second(rate: i32) -> f64 {
    f64::from(rate) * f64::from(TICKS_PER_SECOND) / f64::from(SPAWN_COST)
}

impl Knights {
    #[inline]
    pub(crate) fn view_of(&self, seat: Seat) -> View {
        let (tuning, played_s) = (self.tuning(), self.elapsed() / TICKS_PER_SECOND);
        View {
            wave: self.wave_number,
            of: tuning.max_games,
            turn: self.turn_number(),
            turns: tuning.turns(),
            clock: Clock {
                played_s,
                left_s: (tuning.max_ticks as u32 / TICKS_PER_SECOND).saturating_sub(played_s),
            },
            you: self.you(seat),
            gate: Gate { line_x: tuning.gate_x, centre: tuning.gate(), breach_ends_wave: true },
            breach: Breach { line_x: tuning.zombie_spawn_x },
            wall: (tuning.version() > 1).then_some(Wall { line_x: WALL_X, gaps_y: GAPS }),
            packs: tuning.has_packs().then(|| self.warnings(seat)),
            pressure: self.pressure(),
            zombies: self.sightings(),
            squad: self.squad(seat),
            score: Score {
                team: self.team_score(),
                team_kills: self.battle.team_kills(),
                waves_cleared: self.waves_cleared(),
                round_target: tuning.round_target,
                clear_bonus: tuning.clear_bonus,
            },
            last_turn: self.last_turn(seat),
            your_last_directive: self.directives.order(seat).map(|order| order.note.clone()),
        }
    }

    pub(crate) fn pressure(&self) -> Pressure {
        let (horde, longest) = (&self.battle.horde, self.scenario().march.spawn_distance);
        let leader_gate_px = horde.leader().map_or(longest, |it| it.bearings.gate_distance);
        Pressure {
            alive: horde.zombies.len(),
            leader_gate_px,
            leader_pct: 100 - (100 * leader_gate_px / longest).min(100),
            spawned: horde.spawned,
            killed: horde.killed,
            closest_call_px: horde.closest_call,
            spawn_rate_per_s: spawns_per_second(self.tuning().spawn_rate(self.elapsed())),
        }
    }

    fn warnings(&self, seat: Seat) -> Vec<Warning> {
        let (y, speed) = (self.battle.heroes[seat].at.y, self.scenario().cast[seat].top_speed);
        let warnings = self.coming_packs().iter().map(|pack| Warning {
            gap_y: pack.gap,
            size: pack.size,
            enters_in_ticks: pack.due.saturating_sub(self.elapsed()),
            your_walk_ticks: ((pack.gap - y).abs() * UNITS_PER_PIXEL / speed) as u32,
        });
        warnings.collect()
    }

    #[inline]
    pub(crate) fn squad(&self, seat: Seat) -> [Ally; 3] {
        let mut others = seat.others();
        std::array::from_fn(|_| self.ally(others.next().unwrap_or(seat)))
    }

    #[inline]
    pub(crate) fn last_turn(&self, seat: Seat) -> Progress {
        Progress::of(&self.battle, seat).since(self.directives.progress[seat])
    }

    pub(crate) fn you(&self, seat: Seat) -> You {
        let (tuning, part, hero) =
            (self.tuning(), self.scenario().cast[seat], &self.battle.heroes[seat]);
        let (reach_px, cooldown_ticks) = match part.role() {
            Role::Knight => (tuning.knight_reach, tuning.knight_cooldown),
            Role::Archer => (tuning.arrow_range, tuning.arrow_cooldown),
        };
        You {
            id: part.alias,
            role: part.role(),
            alive: !hero.fallen,
            pos: hero.at,
            choke_post: None,
            panic_px: None,
            aim: hero.aim,
            kills: self.battle.tallies[seat].kills,
            reach_px,
            cooldown_ticks,
            speed_px_s: pixels_per_second(part.top_speed),
            ready: hero.is_ready(),
        }
    }

    #[inline]
    fn sightings(&self) -> ArrayVec<Sighting, MOST_ZOMBIES> {
        let sightings = self.battle.horde.zombies.iter().map(|zombie| Sighting {
            id: zombie.id,
            pos: zombie.at,
            hp: zombie.hp,
            gate_px: zombie.bearings.gate_distance,
            speed_px_s: pixels_per_second(self.tuning().zombie_speed_at(zombie.at)),
            lunging_at: zombie.lunging_at.map(|prey| self.scenario().cast[prey].alias),
        });
        let mut sightings: ArrayVec<_, _> = sightings.collect();
        sightings.sort_by_key(|sighting| sighting.gate_px);
        sightings
    }

    fn ally(&self, seat: Seat) -> Ally {
        let (alias, order) = (self.scenario().cast[seat].alias, self.directives.order(seat));
        Ally {
            id: alias,
            role: alias.role,
            pos: self.battle.heroes[seat].at,
            alive: !self.battle.heroes[seat].fallen,
            kills: self.battle.tallies[seat].kills,
            last_intent: order.map(|order| order.intent),
            last_note: order.map(|order| order.note.clone()),
            last_say: order.map(|order| order.say.clone()),
        }
    }
}
