//! Where balls will go if nothing but the walls is in their way.
//!
//! A path is followed a whole straight leg at a time, and a forecast is kept for as long as its
//! ball stays on course.

use crate::geometry::{
    ARENA, Axis, BALL_HALF, BySide, Direction, FACE_DEPTH, FAR_DEPTH, NEAR_DEPTH, Point, Side,
    WIDEST_LEAN,
};
use crate::rules::{Ball, BallId, Board, FULL_DRIVE, MOST_BALLS};

/// How many ticks ahead the autopilot sees.
pub const SIGHT_TICKS: u32 = 240;
/// A forecast ends on this bounce.
const FORECAST_BOUNCES: usize = 5;
/// A shot is given up on this bounce.
const SHOT_BOUNCES: u32 = 3;

/// A ball that only walls and mouths can stop.
struct Flight {
    at: Point,
    step: Point,
}

impl Flight {
    /// The ticks, one at least, until it is in a wall or a mouth.
    fn leg_ticks(&self) -> u32 {
        let on_axis = |at: i32, step: i32| {
            let ahead = if step < 0 { at } else { ARENA - at } - BALL_HALF;
            ahead.unsigned_abs().checked_div(step.unsigned_abs()).map_or(u32::MAX, |it| it + 1)
        };
        if (self.at + self.step).least_depth() < BALL_HALF {
            return 1;
        }
        on_axis(self.at.x, self.step.x).min(on_axis(self.at.y, self.step.y))
    }

    /// Flies a leg, and counts the walls that it bounces off. The error is the mouth that took it.
    fn fly(&mut self, ticks: u32, board: &Board) -> Result<u32, Side> {
        let end = self.at + self.step.times(ticks.cast_signed());
        let inside = |it: i32| it.clamp(BALL_HALF, ARENA - BALL_HALF);
        self.at = Point { x: inside(end.x), y: inside(end.y) };
        let (hits_x, hits_y) = (self.at.x != end.x, self.at.y != end.y);
        // In a corner the choice does not matter: no mouth reaches that far.
        let side = side_toward(if hits_x { Axis::X } else { Axis::Y }, end - Point::CENTRE);
        if board.is_in_gap(side, side.local(end).along) {
            return Err(side);
        }
        self.step.x *= if hits_x { -1 } else { 1 };
        self.step.y *= if hits_y { -1 } else { 1 };
        Ok(u32::from(hits_x) + u32::from(hits_y))
    }

    /// The mouth in which it ends and the ticks until then, if that is within sight and few bounces away.
    #[inline]
    fn mouth(mut self, board: &Board) -> Option<(Side, u32)> {
        let (mut flown, mut bounces) = (0, 0);
        while bounces < SHOT_BOUNCES {
            let ticks = self.leg_ticks();
            flown += ticks;
            match self.fly(ticks, board) {
                _ if flown > SIGHT_TICKS => break,
                Ok(walls) => bounces += walls,
                Err(mouth) => return Some((mouth, flown)),
            }
        }
        None
    }
}

/// The side that a movement leads toward on one axis.
fn side_toward(axis: Axis, movement: Point) -> Side {
    match axis {
        Axis::X if movement.x > 0 => Side::Blue,
        Axis::X => Side::Yellow,
        Axis::Y if movement.y > 0 => Side::Red,
        Axis::Y => Side::Green,
    }
}

/// A ball coming down to the line on which a bar runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrival {
    pub tick: u32,
    pub along: i32,
}

impl Arrival {
    const NEVER: Arrival = Arrival { tick: u32::MAX, along: 0 };

    /// The first tick on which the autopilot sees it.
    fn sighted_at(self) -> u32 {
        self.tick.saturating_sub(SIGHT_TICKS)
    }

    fn seen(self, now: u32) -> Option<Arrival> {
        (self.tick - now <= SIGHT_TICKS).then_some(self)
    }
}

/// One ball's next arrival on each line. It holds some that are still out of sight.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    near: BySide<Arrival>,
    far: BySide<Arrival>,
    /// The side with the earliest near arrival.
    first: Side,
    made_at: u32,
    /// The tick from which it no longer holds, even if the ball stays on course.
    expires_at: u32,
}

impl Forecast {
    const EMPTY: Forecast = Forecast {
        near: BySide([Arrival::NEVER; 4]),
        far: BySide([Arrival::NEVER; 4]),
        first: Side::Red,
        made_at: 0,
        expires_at: u32::MAX,
    };

    #[inline(never)]
    fn new(board: &Board, ball: &Ball) -> Forecast {
        let mut forecast = Forecast { made_at: board.tick, ..Forecast::EMPTY };
        if !ball.is_live() {
            return forecast;
        }
        let mut flight = Flight { at: ball.at, step: ball.step() };
        let mut start = board.tick;
        for _ in 0..FORECAST_BOUNCES {
            let ticks = flight.leg_ticks();
            for axis in [Axis::X, Axis::Y] {
                let side = side_toward(axis, flight.step);
                let (from, by) = (side.local(flight.at), side.movement(flight.step));
                let cross = |line: i32, known: &mut Arrival| {
                    let is_crossed =
                        (from.depth > line) & (from.depth + by.depth * ticks.cast_signed() <= line);
                    if is_crossed & (known.tick == Arrival::NEVER.tick) {
                        let steps = (from.depth - line - 1) / -by.depth + 1;
                        let along = from.along + by.along * steps;
                        *known = Arrival { tick: start + steps.cast_unsigned(), along };
                        return known.tick;
                    }
                    u32::MAX
                };
                let mut soonest = cross(NEAR_DEPTH, &mut forecast.near[side]);
                if board.physics.has_far_bar {
                    soonest = soonest.min(cross(FAR_DEPTH, &mut forecast.far[side]));
                }
                forecast.expires_at = forecast.expires_at.min(soonest);
            }
            start += ticks;
            forecast.expires_at = forecast.expires_at.min(start);
            if start >= forecast.expires_at + SIGHT_TICKS || flight.fly(ticks, board).is_err() {
                break;
            }
        }
        let first = Side::ALL.into_iter().min_by_key(|&side| forecast.near[side].tick);
        Forecast { first: first.unwrap_or(Side::Red), ..forecast }
    }

    fn holds(&self, ball: &Ball, now: u32) -> bool {
        (self.made_at >= ball.on_course_since) & (now < self.expires_at)
    }

    pub fn near(&self, side: Side, now: u32) -> Option<Arrival> {
        self.near[side].seen(now)
    }

    pub fn far(&self, side: Side, now: u32) -> Option<Arrival> {
        self.far[side].seen(now)
    }

    /// The earliest arrival on anyone's near line.
    pub fn first(&self, now: u32) -> Option<(Side, Arrival)> {
        Some((self.first, self.near(self.first, now)?))
    }

    /// The next tick on which an arrival that matters to this side comes into sight.
    pub fn next_sighting(&self, side: Side, now: u32) -> u32 {
        let ticks =
            [self.near[side], self.far[side], self.near[self.first]].map(Arrival::sighted_at);
        ticks.into_iter().fold(u32::MAX, |next, it| if it > now { next.min(it) } else { next })
    }
}

/// A forecast for each ball. It follows from the board alone, so any seat may know it.
#[derive(Clone, Copy, Debug)]
pub struct Forecasts([Forecast; MOST_BALLS]);

impl Forecasts {
    pub fn new(board: &Board) -> Forecasts {
        Forecasts(std::array::from_fn(|index| {
            board.balls.get(index).map_or(Forecast::EMPTY, |ball| Forecast::new(board, ball))
        }))
    }

    /// Brings every forecast up to date, and says whether any was not.
    #[inline]
    pub fn refresh(&mut self, board: &Board) -> bool {
        let mut has_changed = false;
        for (forecast, ball) in self.0.iter_mut().zip(&board.balls) {
            if !forecast.holds(ball, board.tick) {
                *forecast = Forecast::new(board, ball);
                has_changed = true;
            }
        }
        has_changed
    }

    pub fn of(&self, ball: BallId) -> &Forecast {
        &self.0[ball.index()]
    }

    /// The ball whose arrival is the earliest, and the lowest of them on a tie.
    #[inline]
    pub fn earliest(
        &self,
        arrival: impl Fn(BallId, &Forecast) -> Option<Arrival>,
    ) -> Option<(BallId, Arrival)> {
        let arrivals =
            BallId::ALL.into_iter().filter_map(|id| Some((id, arrival(id, self.of(id))?)));
        arrivals.min_by_key(|(_, arrival)| arrival.tick)
    }
}

/// The ticks in which a shot from `along` on a side's bar reaches the target's mouth, if it does.
#[inline]
fn shot(board: &Board, side: Side, along: i32, lean: i32, target: Side) -> Option<u32> {
    let step = Direction::fan(side, lean).step(board.physics.top_speed / 2);
    let (mouth, ticks) = Flight { at: side.world(along, FACE_DEPTH), step }.mouth(board)?;
    (mouth == target).then_some(ticks)
}

/// The straightest lean that sends a ball from `along` on a side's bar into the target's mouth.
pub fn aim(board: &Board, side: Side, along: i32, target: Side) -> i32 {
    let mut leans = (0..=WIDEST_LEAN).flat_map(|lean| [lean, -lean]).skip(1);
    let lean = leans.find(|&lean| shot(board, side, along, lean, target).is_some());
    lean.unwrap_or(widest_lean_toward(side, target))
}

/// Of the leans that a throw can have, the one that gets there soonest.
pub fn quickest_throw(board: &Board, side: Side, along: i32, target: Side) -> i32 {
    let shots = (-FULL_DRIVE..=FULL_DRIVE)
        .filter_map(|lean| Some((shot(board, side, along, lean, target)?, lean)));
    shots.min().map_or(widest_lean_toward(side, target), |(_, lean)| lean)
}

/// The mouth that a ball will soon enter, if no bar or brick touches it.
pub fn bound_for(board: &Board, ball: &Ball) -> Option<Side> {
    let flight = ball.is_live().then(|| Flight { at: ball.at, step: ball.step() })?;
    Some(flight.mouth(board)?.0)
}

pub fn widest_lean_toward(side: Side, target: Side) -> i32 {
    if target == side.previous() { -WIDEST_LEAN } else { WIDEST_LEAN }
}
