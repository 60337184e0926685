//! What a stance asks of one cabinet's bars, worked out once for as many ticks as it holds.

use super::forecast::{Arrival, Forecasts, aim, quickest_throw, widest_lean_toward};
use crate::geometry::{BALL_HALF, CU, Side, TRAVEL, WIDEST_LEAN, div_round};
use crate::order::{FULL_AGGRESSION, Mode, Stance};
use crate::rules::{BallId, BallState, Board, Command, DRIVE_STEP, FULL_DRIVE, Grip};

/// How far from its post a camper with no aggression goes for a ball. Full aggression adds
/// [`TRAVEL`].
pub const LEAST_CAMP_REACH: i32 = 8 * CU;
/// How long a caught ball is held with no aggression. Full aggression doubles it.
pub const LEAST_HOLD_TICKS: i32 = 24;
/// A held ball is let go when another one is due within this many ticks.
const THREAT_TICKS: u32 = 24;

#[derive(Clone, Copy, Debug)]
enum Goal {
    /// A place within the bar's travel.
    Spot(i32),
    /// Level with a ball, wherever that goes.
    Shadow(BallId),
}

/// Drives a bar so as to reach its goal in `lead` ticks, or by the tick `due` if that is sooner.
#[derive(Clone, Copy, Debug)]
struct Steering {
    goal: Goal,
    lead: u32,
    due: u32,
}

impl Steering {
    fn new(goal: Goal, lead: u32, arrival: Option<Arrival>) -> Steering {
        Steering { goal, lead: lead.max(1), due: arrival.map_or(u32::MAX, |it| it.tick) }
    }

    #[inline(always)]
    fn drive(&self, board: &Board, side: Side, from: i32) -> i32 {
        let goal = match self.goal {
            Goal::Spot(along) => along,
            Goal::Shadow(ball) => side.local(board.ball(ball).at).along.clamp(-TRAVEL, TRAVEL),
        };
        let half_level = DRIVE_STEP / 2 * self.lead.min(self.due - board.tick).cast_signed();
        // The nearest level, found by counting because dividing is slower.
        let reached = |level: i32| i32::from((goal - from).abs() >= (2 * level + 1) * half_level);
        let level: i32 = (0..FULL_DRIVE).map(reached).sum();
        if goal < from { -level } else { level }
    }
}

fn spot(along: i32) -> Goal {
    Goal::Spot(along.clamp(-TRAVEL, TRAVEL))
}

/// It holds until `expires_at`, or until a forecast or the stance changes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Course {
    near: Option<Steering>,
    far: Option<Steering>,
    grip: Grip,
    pub expires_at: u32,
}

impl Course {
    #[inline(never)]
    pub fn new(board: &Board, forecasts: &Forecasts, side: Side, stance: &Stance) -> Course {
        if board.is_out(side) {
            return Course { expires_at: u32::MAX, ..Course::default() };
        }
        let planner = Planner::new(board, forecasts, side, stance);
        let mut course = Course {
            near: Some(planner.near_steering()),
            far: board.physics.has_far_bar.then(|| planner.far_steering()),
            grip: planner.grip(),
            expires_at: planner.expiry(),
        };
        if course.grip == Grip::Release {
            course.near = Some(planner.throw());
        }
        course
    }

    #[inline(always)]
    pub fn command(&self, board: &Board, side: Side) -> Command {
        let mut command = Command { grip: self.grip, ..Command::NEUTRAL };
        if let Some(steering) = &self.near {
            command.near = steering.drive(board, side, board.defenders[side].near.along);
        }
        if let Some(steering) = &self.far {
            command.far = steering.drive(board, side, board.defenders[side].far.along);
        }
        command
    }
}

struct Planner<'a> {
    board: &'a Board,
    forecasts: &'a Forecasts,
    side: Side,
    stance: &'a Stance,
    /// The ball that the near bar plays.
    chosen: Option<BallId>,
    /// The chosen ball's arrival on this side's near line.
    arrival: Option<Arrival>,
}

impl<'a> Planner<'a> {
    fn new(board: &'a Board, forecasts: &'a Forecasts, side: Side, stance: &'a Stance) -> Self {
        let now = board.tick;
        let arrival_of = |ball| forecasts.of(ball).near(side, now);
        let chosen = stance.target.filter(|&ball| arrival_of(ball).is_some()).or_else(|| {
            let earliest = match stance.mode {
                Mode::Chase => forecasts.earliest(|_, it| Some(it.first(now)?.1)),
                _ => forecasts.earliest(|_, it| it.near(side, now)),
            };
            earliest.map(|(ball, _)| ball)
        });
        Planner { board, forecasts, side, stance, chosen, arrival: chosen.and_then(arrival_of) }
    }

    fn lead(&self) -> u32 {
        u32::from(self.stance.lead_ticks).max(1)
    }

    fn ticks_until(&self, arrival: Arrival) -> u32 {
        arrival.tick - self.board.tick
    }

    /// The next ball to arrive other than the chosen one.
    fn second(&self) -> Option<(BallId, Arrival)> {
        let now = self.board.tick;
        self.forecasts
            .earliest(|ball, it| it.near(self.side, now).filter(|_| Some(ball) != self.chosen))
    }

    fn near_steering(&self) -> Steering {
        let Planner { board, side, stance, .. } = *self;
        let is_camping = stance.mode == Mode::Camp;
        let Some(ball) = self.chosen else {
            return Steering::new(
                spot(if is_camping { stance.post } else { 0 }),
                self.lead(),
                None,
            );
        };
        let victim = stance.aim_at.filter(|&it| it != side && !board.is_out(it));
        let goal = match self.arrival {
            Some(arrival) if is_camping && !self.is_within_camp(arrival) => spot(stance.post),
            Some(Arrival { along, tick }) if tick - board.tick <= self.lead() => {
                let lean = match (stance.mode, victim) {
                    (Mode::Aim, Some(victim)) => aim(board, side, along, victim),
                    (Mode::Chase, Some(victim)) => widest_lean_toward(side, victim),
                    _ => 0,
                };
                spot(along - lean * board.physics.near_half / WIDEST_LEAN)
            }
            _ => Goal::Shadow(ball),
        };
        let is_chasing = stance.mode == Mode::Chase && victim.is_some();
        Steering::new(goal, if is_chasing { 1 } else { self.lead() }, self.arrival)
    }

    fn is_within_camp(&self, arrival: Arrival) -> bool {
        let extra = TRAVEL * i32::from(self.stance.aggression) / i32::from(FULL_AGGRESSION);
        (arrival.along - self.stance.post).abs() < LEAST_CAMP_REACH + extra
    }

    fn far_steering(&self) -> Steering {
        let now = self.board.tick;
        let ball = self.second().map(|(ball, _)| ball).or(self.chosen);
        let arrival = ball.map(|ball| self.forecasts.of(ball)).and_then(|forecast| {
            forecast.far(self.side, now).or_else(|| forecast.near(self.side, now))
        });
        let goal = arrival.map_or(self.stance.post / 2, |it| it.along);
        Steering::new(spot(goal), self.lead(), arrival)
    }

    /// For how many ticks this cabinet has held a ball.
    fn held_ticks(&self) -> Option<u32> {
        match self.board.ball(self.board.defenders[self.side].holding?).state {
            BallState::Held { ticks, .. } => Some(ticks),
            _ => None,
        }
    }

    fn wants_catch(&self) -> bool {
        self.stance.mode == Mode::Catch && self.board.physics.can_catch
    }

    fn lets_go(&self, held: u32) -> bool {
        let physics = &self.board.physics;
        // A ball that is let go by the rules would fly wherever the bar happened to be driven.
        if physics.has_sure_catch && held + 1 >= physics.longest_hold {
            return true;
        }
        let eagerness = LEAST_HOLD_TICKS * i32::from(self.stance.aggression);
        let patience = LEAST_HOLD_TICKS + div_round(eagerness, FULL_AGGRESSION.into());
        let is_threatened =
            self.second().is_some_and(|(_, it)| self.ticks_until(it) <= THREAT_TICKS);
        held.cast_signed() >= patience || (is_threatened && !physics.has_sure_catch)
    }

    fn grip(&self) -> Grip {
        if let Some(held) = self.held_ticks() {
            return if self.lets_go(held) { Grip::Release } else { Grip::Idle };
        }
        let is_in_hand = |arrival: Arrival| {
            let distance = (arrival.along - self.board.defenders[self.side].near.along).abs();
            self.ticks_until(arrival) == 1 && distance <= self.board.physics.near_half + BALL_HALF
        };
        // A ball meets the bar before it reaches the line, so waiting for that is nearly always late.
        let is_ready = self.board.physics.has_sure_catch || self.arrival.is_some_and(is_in_hand);
        if self.wants_catch() && is_ready { Grip::Catch } else { Grip::Idle }
    }

    /// On the tick of a release, the bar's drive is the ball's lean, even at the end of its travel.
    fn throw(&self) -> Steering {
        let along = self.board.defenders[self.side].near.along;
        let choose = if self.board.physics.has_sure_catch { quickest_throw } else { aim };
        let lean = self.stance.aim_at.map_or(0, |it| choose(self.board, self.side, along, it));
        Steering::new(Goal::Spot(along + lean * DRIVE_STEP), 1, None)
    }

    /// The next tick on which the passing of time alone can change the course.
    fn expiry(&self) -> u32 {
        let now = self.board.tick;
        if self.held_ticks().is_some() {
            return now + 1;
        }
        let commit = self.arrival.map_or(u32::MAX, |arrival| match self.ticks_until(arrival) {
            ticks if ticks > self.lead() => arrival.tick - self.lead(),
            2.. if self.wants_catch() => arrival.tick - 1,
            _ => arrival.tick,
        });
        let sightings = self
            .board
            .each_ball()
            .map(|(ball, _)| self.forecasts.of(ball).next_sighting(self.side, now));
        sightings.fold(commit, u32::min)
    }
}
