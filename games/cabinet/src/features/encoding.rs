//! A view as numbers. What all seats are shown alike is worked out once, and then turned to each
//! seat's frame.

use cogcade_engine::Seat;
use cogcade_engine::spaces::{Feature, by_seat, flag, put, zeroed};

use crate::geometry::{ARENA, BRICK_COLUMNS, BySide, CU, MIDDLE, Point, Side, TRAVEL};
use crate::order::Bearing;
use crate::pilot::SIGHT_TICKS;
use crate::rules::{
    ALL_LIVES_SCORE, BallId, Cabinet, DRIVE_STEP, FULL_CHARGE, FULL_DRIVE, MOST_BALLS, POINT,
};
use crate::view::{BallView, Real, ShownState, View, You};

const GAME_LEN: usize = 5;
const BARS_LEN: usize = 5;
const STANDING_LEN: usize = 3;
const RIVAL_LEN: usize = STANDING_LEN + 2;
const BALL_LEN: usize = 15;
const THREAT_LEN: usize = 3;

/// The first layout has only the first six.
pub const FEATURES: [Feature; 9] = [
    Feature {
        name: "game",
        len: GAME_LEN,
        meaning: "share of the time gone; half mouth / 50; half bar / 50; can catch; has far bars",
    },
    Feature {
        name: "bars",
        len: BARS_LEN,
        meaning: "near bar's along / 43 and velocity / 1.6; the same for the far bar; holds a ball",
    },
    Feature {
        name: "standing",
        len: STANDING_LEN,
        meaning: "share of lives left; on the last life; share of bricks left",
    },
    Feature {
        name: "bricks",
        len: BRICK_COLUMNS,
        meaning: "whether a brick stands in each column, by rising along",
    },
    Feature {
        name: "rivals",
        len: Bearing::ALL.len() * RIVAL_LEN,
        meaning: "for the plus_along, opposite and minus_along rivals: as in standing; the bar's \
                  along in its own frame / 43; its lead in points / 60",
    },
    Feature {
        name: "balls",
        len: MOST_BALLS * BALL_LEN,
        meaning: "for B1 to B3, all 0 if absent or serving: live; held; along / 50; depth / 100; \
                  both velocities / 1.6; last touched by you; arrives first at you, plus_along, \
                  opposite, minus_along; ticks until then / 240; reaches your line; where / 50; \
                  how far that is from your bar / 100",
    },
    Feature {
        name: "threat",
        len: THREAT_LEN,
        meaning: "for the ball that arrives first at you soonest, all 0 if none does: 1; ticks \
                  until then / 48, at most 1; how far that is from your bar / 10, within -1 to 1",
    },
    Feature {
        name: "charges",
        len: Side::ALL.len(),
        meaning: "where bars charge, as in frenzy: the share of a full charge that you hold, and \
                  then each rival as above",
    },
    Feature { name: "fireballs", len: MOST_BALLS, meaning: "whether each of B1 to B3 is one" },
];

/// The values of a threat that count as 1. A bar is steered on a far finer scale than the arena's.
const THREAT_TICKS: u32 = 48;
const THREAT_MISS: i32 = 10 * CU;
/// The top speed of a bar, and of a ball in any config.
const TOP_SPEED: i32 = FULL_DRIVE * DRIVE_STEP;
/// Half of the arena, as a view gives a length.
const HALF: i32 = MIDDLE / CU * Real::ONE;

/// A view's length as a share of one in micro-units.
fn share(hundredths: i32, of: i32) -> f32 {
    hundredths as f32 * ((CU / Real::ONE) as f32 / of as f32)
}

fn ratio(part: u32, whole: u32) -> f32 {
    part as f32 / whole.max(1) as f32
}

/// What everyone is shown of one cabinet.
#[derive(Clone, Copy, Default)]
struct Standing {
    shares: [f32; STANDING_LEN],
    along: f32,
    score: f32,
    charge: f32,
}

impl Standing {
    #[inline(always)]
    fn new(view: &View, left: (u32, u32), along: Real, score: Real, charge: Option<u32>) -> Self {
        let ((lives, bricks), all_lives) = (left, view.rules.starting_lives);
        Standing {
            shares: [ratio(lives, all_lives), flag(lives == 1), ratio(bricks, view.you.bricks.of)],
            along: share(along.0, TRAVEL),
            score: score.0 as f32,
            charge: charge.map_or(0.0, |it| ratio(it.min(FULL_CHARGE), FULL_CHARGE)),
        }
    }

    #[inline(always)]
    fn seen_by(&self, own: &Standing) -> [f32; RIVAL_LEN] {
        const WIDEST_LEAD: f32 = (ALL_LIVES_SCORE / POINT) as f32 * Real::ONE as f32;
        let ([lives, is_last, bricks], lead) =
            (self.shares, (self.score - own.score) / WIDEST_LEAD);
        [lives, is_last, bricks, self.along, lead.clamp(-1.0, 1.0)]
    }
}

/// What everyone is shown of a ball in play.
#[derive(Clone, Copy)]
struct Flight {
    state: [f32; 2],
    /// From the centre.
    at: Point,
    velocity: Point,
    last_touch: Option<Side>,
    /// Where it arrives first, and in how many ticks.
    arrival: Option<(Side, u32)>,
    wait: f32,
    is_fireball: bool,
}

impl Flight {
    #[inline(always)]
    fn of(ball: &BallView) -> Option<Flight> {
        // Clamped, because a view that is read back may hold anything.
        let world =
            |[x, y]: [Real; 2]| Point { x: x.0.clamp(-ARENA, ARENA), y: -y.0.clamp(-ARENA, ARENA) };
        (ball.state != ShownState::Serving).then_some(Flight {
            state: [flag(ball.state == ShownState::Live), flag(ball.state == ShownState::Held)],
            at: world(ball.pos) - Point { x: HALF, y: -HALF },
            velocity: world(ball.vel),
            last_touch: ball.last_touch,
            arrival: ball.arrive_at.zip(ball.arrive_in_ticks),
            wait: ratio(ball.arrive_in_ticks.unwrap_or(0), SIGHT_TICKS),
            is_fireball: ball.fireball == Some(true),
        })
    }

    /// `crossing` is where it will reach this side's line, and `miss` how far that is from the bar.
    #[inline(always)]
    fn seen_by(&self, me: Side, crossing: Option<Real>, miss: i32) -> [f32; BALL_LEN] {
        let (at, velocity) = (me.movement(self.at), me.movement(self.velocity));
        let arrives_at = |places| flag(self.arrival.map(|it| it.0) == Some(me.after(places)));
        [
            self.state[0],
            self.state[1],
            share(at.along, MIDDLE),
            share(at.depth + HALF, ARENA),
            // Only a charged throw is faster.
            share(velocity.along, TOP_SPEED).clamp(-1.0, 1.0),
            share(velocity.depth, TOP_SPEED).clamp(-1.0, 1.0),
            flag(self.last_touch == Some(me)),
            arrives_at(0),
            arrives_at(1),
            arrives_at(2),
            arrives_at(3),
            self.wait,
            flag(crossing.is_some()),
            // A forecast can end a step deep in a corner, just outside the arena.
            share(crossing.unwrap_or_default().0, MIDDLE).clamp(-1.0, 1.0),
            share(miss, ARENA),
        ]
    }
}

struct Common {
    game: [f32; GAME_LEN],
    standings: BySide<Standing>,
    flights: [Option<Flight>; MOST_BALLS],
}

impl Common {
    /// Every seat's view gives the same.
    #[inline(always)]
    fn of(view: &View) -> Common {
        let (you, mut standings) = (&view.you, BySide::default());
        for it in &view.rivals {
            let along = it.paddle_along.unwrap_or_default();
            standings[it.alias] =
                Standing::new(view, (it.lives, it.bricks_left), along, it.score, it.charge);
        }
        let along = if you.out { Real::default() } else { you.paddle.along };
        standings[you.alias] =
            Standing::new(view, (you.lives, you.bricks.left), along, you.score, you.charge);
        let mut flights = [None; MOST_BALLS];
        flights.iter_mut().zip(&view.balls).for_each(|(it, ball)| *it = Flight::of(ball));
        Common { game: game_features(view), standings, flights }
    }

    /// It stops where the layout does. `crossing` says where a ball will reach the seat's line.
    #[inline(always)]
    fn write(&self, you: &You, crossing: impl Fn(BallId) -> Option<Real>, mut buffer: &mut [f32]) {
        let (out, me) = (&mut buffer, you.alias);
        let own = &self.standings[me];
        put(out, self.game);
        put(out, bar_features(you));
        put(out, own.shares);
        put(out, you.bricks.cols.map(flag));
        for places in 1..Side::ALL.len() {
            put(out, self.standings[me.after(places)].seen_by(own));
        }
        let mut soonest: Option<(u32, i32)> = None;
        for (id, flight) in BallId::ALL.into_iter().zip(&self.flights) {
            let Some(flight) = flight else {
                put(out, [0.0; BALL_LEN]);
                continue;
            };
            let crossing = crossing(id);
            let miss = crossing.map_or(0, |it| it.0.saturating_sub(you.paddle.along.0));
            put(out, flight.seen_by(me, crossing, miss));
            if let Some((side, ticks)) = flight.arrival
                && side == me
                && soonest.is_none_or(|(least, _)| ticks < least)
            {
                soonest = Some((ticks, miss));
            }
        }
        if !out.is_empty() {
            let threat = soonest.map_or([0.0; THREAT_LEN], |(ticks, miss)| {
                let ticks = ratio(ticks.min(THREAT_TICKS), THREAT_TICKS);
                [1.0, ticks, share(miss, THREAT_MISS).clamp(-1.0, 1.0)]
            });
            put(out, threat);
            let charge = |places| self.standings[me.after(places)].charge;
            put(out, [charge(0), charge(1), charge(2), charge(3)]);
            for flight in &self.flights {
                put(out, [flag(flight.is_some_and(|it| it.is_fireball))]);
            }
        }
    }
}

#[inline(always)]
fn game_features(view: &View) -> [f32; GAME_LEN] {
    [
        ratio(view.clock.tick, view.clock.of),
        share(view.you.mouth.half.0, MIDDLE),
        share(view.you.paddle.half.0, MIDDLE),
        flag(view.rules.catch_enabled),
        flag(view.rules.far_paddle),
    ]
}

#[inline(always)]
fn bar_features(you: &You) -> [f32; BARS_LEN] {
    let far = you.far_paddle.unwrap_or_default();
    [
        share(you.paddle.along.0, TRAVEL),
        share(you.paddle.vel.0, TOP_SPEED),
        share(far.along.0, TRAVEL),
        share(far.vel.0, TOP_SPEED),
        flag(you.holding.is_some()),
    ]
}

pub fn features(game: &Cabinet, seats: &[Seat], out: &mut [f32]) {
    let (board, forecasts) = (&game.board, game.forecasts());
    let any_view = View::without_balls(game, Side::Red);
    let mut common = Common::of(&any_view);
    for (id, _) in board.each_ball() {
        common.flights[id.index()] = Flight::of(&BallView::new(board, &forecasts, id, Side::Red));
    }
    for (seat, out) in by_seat(seats, out) {
        let side = game.seating[seat];
        let crossing = |id| BallView::new(board, &forecasts, id, side).arrive_along;
        common.write(&You::new(game, side), crossing, out);
    }
}

pub fn view_features(layout: &[Feature], view: &View) -> Vec<f32> {
    let mut features = zeroed(layout);
    let crossing = |id: BallId| view.balls[id.index()].arrive_along;
    Common::of(view).write(&view.you, crossing, &mut features);
    features
}
