//! Finding the first thing that a ball meets during one tick.

use std::cmp::Ordering;

use super::board::{Ball, Bar, Board, Coast};
use crate::geometry::{
    ARENA, Axis, BALL_HALF, BAR_HALF_THICKNESS, BRICK_COLUMNS, BRICK_ROWS, FACE_DEPTH, FAR_DEPTH,
    Local, NEAR_DEPTH, Point, Side, Span, brick_column,
};

/// An exact fraction of a tick.
#[derive(Clone, Copy, Debug)]
pub struct Time {
    part: i32,
    /// Always positive.
    whole: i32,
}

impl Time {
    const START: Time = Time { part: 0, whole: 1 };
    const END: Time = Time { part: 1, whole: 1 };

    pub fn rest(self) -> Time {
        Time { part: self.whole - self.part, whole: self.whole }
    }

    /// This share of one tick's movement, rounded toward zero. The time must lie within the tick.
    pub fn share_of(self, step: Point) -> Point {
        Point { x: step.x * self.part / self.whole, y: step.y * self.part / self.whole }
    }
}

impl Ord for Time {
    fn cmp(&self, other: &Time) -> Ordering {
        let scaled = |a: &Time, b: &Time| i64::from(a.part) * i64::from(b.whole);
        scaled(self, other).cmp(&scaled(other, self))
    }
}

impl PartialOrd for Time {
    fn partial_cmp(&self, other: &Time) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Time {
    fn eq(&self, other: &Time) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Time {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    NearBar,
    FarBar,
    Brick { row: u8, column: u8, struck: Axis },
    Mouth,
    Wall,
}

impl Obstacle {
    /// Of two contacts at the same instant, the lower rank is taken.
    fn rank(self) -> u8 {
        match self {
            Obstacle::NearBar | Obstacle::FarBar => 0,
            Obstacle::Brick { .. } => 1,
            Obstacle::Mouth => 2,
            Obstacle::Wall => 3,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub time: Time,
    pub side: Side,
    pub obstacle: Obstacle,
}

/// One tick of a ball's path, as one side sees it.
pub struct Sweep {
    side: Side,
    from: Local,
    by: Local,
}

impl Sweep {
    #[inline(always)]
    pub fn new(side: Side, from: Point, by: Point) -> Sweep {
        Sweep { side, from: side.local(from), by: side.movement(by) }
    }

    /// When the centre comes down to this depth, and its `along` at that time.
    pub fn crossing(&self, depth: i32) -> Option<(Time, i32)> {
        let time = Time { part: self.from.depth - depth, whole: -self.by.depth };
        (0 < time.part && time.part <= time.whole)
            .then(|| (time, self.from.along + self.by.along * time.part / time.whole))
    }

    fn least_depth(&self) -> i32 {
        self.from.depth + self.by.depth.min(0)
    }

    #[inline(always)]
    fn strike_bar(&self, bar: Bar, half: i32, line: i32) -> Option<Time> {
        let depth = Some(bar_depth(line)).filter(|&depth| self.reaches(depth))?;
        Some(self.strike(Span::around(bar.along, half), depth)?.0)
    }

    /// Whether the ball's body reaches into these depths at all.
    fn reaches(&self, depth: Span) -> bool {
        Span::between(self.from.depth, self.from.depth + self.by.depth)
            .meets(depth.grown(BALL_HALF))
    }

    /// When the ball meets a box whose depths it reaches, and on which axis. A ball that already
    /// touches the box meets it at once, even if it is moving away.
    #[inline(always)]
    fn strike(&self, along: Span, depth: Span) -> Option<(Time, Axis)> {
        let (along, depth) = (along.grown(BALL_HALF), depth.grown(BALL_HALF));
        if !Span::between(self.from.along, self.from.along + self.by.along).meets(along) {
            return None;
        }
        let along = time_within(along, self.from.along, self.by.along);
        let depth = time_within(depth, self.from.depth, self.by.depth);
        let (x, y) =
            if self.side.depth_axis() == Axis::Y { (along, depth) } else { (depth, along) };
        let (enter, axis) = if x.0 >= y.0 { (x.0, Axis::X) } else { (y.0, Axis::Y) };
        (enter <= x.1.min(y.1)).then(|| (enter.max(Time::START), axis))
    }
}

/// When a coordinate enters and leaves a span that it is within at some time of the tick.
fn time_within(span: Span, from: i32, by: i32) -> (Time, Time) {
    let time = |part| Time { part, whole: by.abs() };
    match by.signum() {
        1 => (time(span.low - from), time(span.high - from)),
        -1 => (time(from - span.high), time(from - span.low)),
        _ => (Time::START, Time::END),
    }
}

impl Board {
    /// How far a live ball can go before it is level with a bar or beyond one.
    pub(super) fn coast(&self, ball: &Ball) -> Coast {
        const FAR_BAND: Span = bar_depth(FAR_DEPTH).grown(BALL_HALF);
        let on_axis = |at: i32, step: i32| {
            // Depth is from the side that lies ahead, so the bands come in falling order.
            let depth = if step < 0 { at } else { ARENA - at };
            let is_past = |band: Span| !self.physics.has_far_bar | (depth < band.low);
            let next_band = if depth >= ARENA - FACE_DEPTH {
                ARENA
            } else if !is_past(FAR_BAND.mirrored()) {
                FAR_BAND.mirrored().high
            } else if !is_past(FAR_BAND) {
                FAR_BAND.high
            } else {
                FACE_DEPTH
            };
            (depth - next_band - 1).max(0).cast_unsigned() / step.unsigned_abs().max(1)
        };
        let step = ball.step();
        Coast { step, ticks: on_axis(ball.at.x, step.x).min(on_axis(ball.at.y, step.y)) }
    }

    pub(super) fn first_contact(&self, ball: &Ball) -> Option<Contact> {
        let (step, mut first) = (ball.step(), None::<Contact>);
        for side in Side::ALL {
            let sweep = Sweep::new(side, ball.at, step);
            let is_at_far_bar = self.physics.has_far_bar && sweep.reaches(bar_depth(FAR_DEPTH));
            if !is_at_far_bar && sweep.least_depth() > FACE_DEPTH {
                continue;
            }
            self.each_contact(&sweep, |time, obstacle| {
                if first.is_none_or(|it| (time, obstacle.rank()) < (it.time, it.obstacle.rank())) {
                    first = Some(Contact { time, side, obstacle });
                }
            });
        }
        first
    }

    /// Reports everything of one side that lies on the path, in the order that breaks ties.
    #[inline]
    fn each_contact(&self, sweep: &Sweep, mut report: impl FnMut(Time, Obstacle)) {
        let (physics, defender) = (&self.physics, &self.defenders[sweep.side]);
        let passes_bars = physics.has_single_save && sweep.by.depth >= 0;
        if !defender.is_out() && !passes_bars {
            if let Some(time) = sweep.strike_bar(defender.near, physics.near_half, NEAR_DEPTH) {
                report(time, Obstacle::NearBar);
            }
            if physics.has_far_bar
                && let Some(time) = sweep.strike_bar(defender.far, physics.far_half, FAR_DEPTH)
            {
                report(time, Obstacle::FarBar);
            }
        }
        if sweep.least_depth() > BRICK_ROWS[0].high + BALL_HALF {
            return;
        }

        let wall_width = Span::new(brick_column(0).low, brick_column(BRICK_COLUMNS - 1).high);
        let is_before_wall =
            Span::around(sweep.from.along, BALL_HALF + sweep.by.along.abs()).meets(wall_width);
        for (row, &depth) in BRICK_ROWS.iter().enumerate().take(physics.brick_rows) {
            if !(is_before_wall & sweep.reaches(depth)) {
                continue;
            }
            for column in (0..BRICK_COLUMNS).filter(|&it| defender.bricks.stands(row, it)) {
                if let Some((time, struck)) = sweep.strike(brick_column(column), depth) {
                    report(time, Obstacle::Brick { row: row as u8, column: column as u8, struck });
                }
            }
        }

        if sweep.least_depth() > BALL_HALF {
            return;
        }
        for (obstacle, depth) in [(Obstacle::Mouth, 0), (Obstacle::Wall, BALL_HALF)] {
            if let Some((time, along)) = sweep.crossing(depth)
                && self.is_in_gap(sweep.side, along) == (obstacle == Obstacle::Mouth)
            {
                report(time, obstacle);
            }
        }
    }
}

/// The depths that a bar on this line fills.
pub const fn bar_depth(line: i32) -> Span {
    Span::around(line, BAR_HALF_THICKNESS)
}
