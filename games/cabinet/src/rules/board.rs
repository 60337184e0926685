//! Everything on the screen. Any seat may know all of it: it holds no seed, seating or order.

use std::cmp::Reverse;
use std::fmt;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::geometry::{BRICK_COLUMNS, BRICK_ROWS, BySide, Direction, Point, Side};

pub const MOST_BALLS: usize = 3;
pub const MOST_LIVES: usize = 12;
pub const FULL_CHARGE: u32 = 6;
pub const TRAIL_LENGTH: usize = 6;

/// Scores are kept in millionths of a point.
pub const POINT: i64 = 1_000_000;
/// What a cabinet's starting lives are worth together.
pub const ALL_LIVES_SCORE: i64 = 60 * POINT;
pub const CROWN_SCORE: i64 = 15 * POINT;
pub const KNOCKOUT_SCORE: i64 = 2 * POINT;
pub const CHIP_SCORE: i64 = POINT / 2;
pub const SAVE_SCORE: i64 = POINT / 4;

pub fn in_points(score: i64) -> f64 {
    score as f64 / POINT as f64
}

/// The part of a config that the balls and bars obey, in micro-units and ticks.
#[derive(Clone, Copy, Debug)]
pub struct Physics {
    pub starting_lives: u32,
    pub ball_count: usize,
    pub brick_rows: usize,
    pub can_catch: bool,
    pub has_far_bar: bool,
    pub mouth_half: i32,
    pub near_half: i32,
    pub far_half: i32,
    pub serve_speed: i32,
    pub speed_gain: i32,
    pub top_speed: i32,
    pub longest_hold: u32,
    pub serve_delay: u32,
    pub has_single_save: bool,
    pub has_sure_catch: bool,
    /// What each charge adds to a throw.
    pub charge_speed: i32,
    pub steals_lives: bool,
}

impl Physics {
    pub fn has_charges(&self) -> bool {
        self.charge_speed > 0
    }

    pub fn throw_speed(&self, charge: u32) -> i32 {
        self.serve_speed + self.charge_speed * charge.cast_signed()
    }
}

#[derive(Clone, Debug)]
pub struct Board {
    pub physics: Physics,
    /// Counts the lobby too.
    pub tick: u32,
    pub defenders: BySide<Defender>,
    pub balls: ArrayVec<Ball, MOST_BALLS>,
    /// Serves for which no legal direction was drawn.
    pub failed_serves: u32,
    /// A guard has tripped, and the game must end as a fault.
    pub is_faulty: bool,
}

/// One cabinet's bars, wall and tallies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Defender {
    pub lives: u32,
    /// The tick on which it last lost a life.
    pub conceded_at: Option<u32>,
    /// Who last touched the ball that took that life.
    pub conceded_to: Option<Side>,
    pub near: Bar,
    pub far: Bar,
    pub holding: Option<BallId>,
    pub bricks: Bricks,
    pub saves: u32,
    pub chips: u32,
    pub knockouts: u32,
    pub catches: u32,
    /// Saves since its last throw, up to [`FULL_CHARGE`], where the rules have charges.
    pub charge: u32,
    /// Lives won back with fireballs.
    pub steals: u32,
    /// Without the crown.
    pub score: i64,
}

impl Defender {
    pub fn is_out(&self) -> bool {
        self.lives == 0
    }

    /// Brings the score up to date with the tallies.
    pub(super) fn rescore(&mut self, starting_lives: u32) {
        self.score = ALL_LIVES_SCORE * i64::from(self.lives) / i64::from(starting_lives)
            + KNOCKOUT_SCORE * i64::from(self.knockouts)
            + CHIP_SCORE * i64::from(self.chips)
            + SAVE_SCORE * i64::from(self.saves);
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Bar {
    pub along: i32,
    /// How far it moved on the latest tick.
    pub velocity: i32,
}

/// For each row, a bit for each column in which a brick stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bricks(pub [u16; BRICK_ROWS.len()]);

impl Bricks {
    fn full(rows: usize) -> Bricks {
        Bricks(std::array::from_fn(|row| if row < rows { (1 << BRICK_COLUMNS) - 1 } else { 0 }))
    }

    pub fn stands(self, row: usize, column: usize) -> bool {
        self.0[row] & (1 << column) != 0
    }

    pub fn remove(&mut self, row: usize, column: usize) {
        self.0[row] &= !(1 << column);
    }

    pub fn count(self) -> u32 {
        self.0.iter().fold(0, |all, &row| all << u16::BITS | u64::from(row)).count_ones()
    }

    /// Whether any brick stands in each column.
    pub fn columns(self) -> [bool; BRICK_COLUMNS] {
        let any_row = self.0.iter().fold(0, |any, row| any | row);
        std::array::from_fn(|column| any_row & (1 << column) != 0)
    }
}

/// A ball's place in [`Board::balls`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BallId {
    B1,
    B2,
    B3,
}

impl BallId {
    pub const ALL: [BallId; MOST_BALLS] = [BallId::B1, BallId::B2, BallId::B3];

    pub const fn index(self) -> usize {
        self as usize
    }

    pub const fn name(self) -> &'static str {
        ["B1", "B2", "B3"][self.index()]
    }
}

impl fmt::Display for BallId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BallState {
    Serving { wait: u32 },
    Live,
    Held { by: Side, ticks: u32 },
}

#[derive(Clone, Copy, Debug)]
pub struct Ball {
    pub state: BallState,
    pub at: Point,
    pub direction: Direction,
    pub speed: i32,
    pub last_touch: Option<Side>,
    /// Thrown with a full charge where that steals lives, and untouched since.
    pub is_fireball: bool,
    /// The tick since which nothing has changed where the ball is bound.
    pub on_course_since: u32,
    pub trail: Trail,
    pub(super) coast: Coast,
}

/// A stretch of a live ball's path on which it is known to meet nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Coast {
    pub step: Point,
    pub ticks: u32,
}

impl Ball {
    pub fn waiting(physics: &Physics, wait: u32, direction: Direction) -> Ball {
        Ball {
            state: BallState::Serving { wait },
            at: Point::CENTRE,
            direction,
            speed: physics.serve_speed,
            last_touch: None,
            is_fireball: false,
            on_course_since: 0,
            trail: Trail::default(),
            coast: Coast::default(),
        }
    }

    pub fn is_live(&self) -> bool {
        self.state == BallState::Live
    }

    pub fn holder(&self) -> Option<Side> {
        match self.state {
            BallState::Held { by, .. } => Some(by),
            _ => None,
        }
    }

    pub fn step(&self) -> Point {
        self.direction.step(self.speed)
    }
}

/// Where a ball has been since it was served.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trail {
    ring: [Point; TRAIL_LENGTH.next_power_of_two()],
    pushed: usize,
}

impl Trail {
    pub fn push(&mut self, at: Point) {
        self.ring[self.pushed % self.ring.len()] = at;
        self.pushed += 1;
    }

    pub fn newest_first(&self) -> impl Iterator<Item = Point> {
        (0..self.pushed).rev().take(TRAIL_LENGTH).map(|nth| self.ring[nth % self.ring.len()])
    }
}

impl Board {
    pub fn new(physics: Physics) -> Board {
        let defender = Defender {
            lives: physics.starting_lives,
            bricks: Bricks::full(physics.brick_rows),
            score: ALL_LIVES_SCORE,
            ..Defender::default()
        };
        let ball = Ball::waiting(&physics, 0, Direction::default());
        Board {
            physics,
            tick: 0,
            defenders: BySide([defender; 4]),
            balls: std::iter::repeat_n(ball, physics.ball_count).collect(),
            failed_serves: 0,
            is_faulty: false,
        }
    }

    pub fn ball(&self, id: BallId) -> &Ball {
        &self.balls[id.index()]
    }

    pub fn each_ball(&self) -> impl Iterator<Item = (BallId, &Ball)> {
        BallId::ALL.into_iter().zip(&self.balls)
    }

    pub fn is_out(&self, side: Side) -> bool {
        self.defenders[side].is_out()
    }

    /// Whether a ball at this `along` would go into the side's mouth rather than hit its wall.
    pub fn is_in_gap(&self, side: Side, along: i32) -> bool {
        (along.abs() < self.physics.mouth_half) & !self.is_out(side)
    }

    pub fn survivors(&self) -> usize {
        self.defenders.0.iter().filter(|defender| !defender.is_out()).count()
    }

    pub fn concedes(&self, side: Side) -> u32 {
        let it = &self.defenders[side];
        self.physics.starting_lives + it.steals - it.lives
    }

    /// Each cabinet's place, from 1, if the game were to end now.
    pub fn placements(&self) -> BySide<u32> {
        let merits = BySide::from_fn(|side| {
            let it = &self.defenders[side];
            let tie_breaks = match it.conceded_at.filter(|_| it.is_out()) {
                Some(tick) => (tick, it.knockouts),
                None => (it.bricks.count(), it.saves),
            };
            (it.lives, tie_breaks, Reverse(side))
        });
        BySide::from_fn(|side| merits.0.iter().filter(|&&it| it >= merits[side]).count() as u32)
    }
}
