//! How the rivals may be playing.
//!
//! The autopilot moves a bar in a way that betrays its lead. So each of a few habits is played
//! through the last moments, and is believed as far as it leaves the bars where they are seen.

use super::past::{Past, Reach};
use crate::baselines::{Glance, Policy, bulwark, spinner};
use crate::geometry::{BySide, CU, Side, Span, in_cu};
use crate::order::{LONGEST_LEAD, Mode, Stance};
use crate::rules::{Board, DRIVE_STEP, FULL_CHARGE, Rng};
use crate::view::{Real, View};

/// A way of choosing stances.
#[derive(Clone, Copy)]
pub enum Habit {
    Scripted(Policy),
    Constant(Stance),
}

const fn leading_by(lead_ticks: u8) -> Habit {
    Habit::Constant(Stance { lead_ticks, aggression: 0, ..Stance::DEFAULT })
}

/// The habits that bars tell apart, and how likely each is thought before looking.
const HABITS: [(Habit, f64); 9] = [
    (leading_by(1), 2.0),
    (leading_by(2), 1.0),
    (leading_by(4), 1.0),
    (leading_by(7), 0.5),
    (leading_by(12), 1.0),
    (leading_by(24), 1.0),
    (leading_by(LONGEST_LEAD), 2.0),
    (Habit::Scripted(bulwark), 2.0),
    (Habit::Scripted(spinner), 1.0),
];

/// The chance that two rivals have the same habit, so that one's bar tells of the other.
const ALIKE: f64 = 0.8;
/// By this turn, cabinets that do not catch have stored a charge between them.
const TURNS_TO_CHARGE: u32 = 3;
/// A view rounds a ball's place to this.
const ROUNDING: i32 = CU / Real::ONE;

impl Habit {
    pub fn stance(self, glance: &Glance) -> Stance {
        match self {
            Habit::Scripted(policy) => policy(glance),
            Habit::Constant(stance) => stance,
        }
    }
}

/// One way in which all that is hidden may be.
pub struct Future {
    pub board: Board,
    pub habits: [(Side, Habit); 3],
    pub rng: Rng,
}

pub struct Guess {
    /// The weight of each habit, for each rival.
    beliefs: [(Side, [f64; HABITS.len()]); 3],
    reaches: [BySide<Reach>; HABITS.len()],
    sees_far_bars: bool,
    /// A cabinet that always catches never keeps a charge.
    are_all_catching: bool,
    /// If so, how many places round from its thrower a ball in flight is bound.
    throws_at: Option<usize>,
}

impl Guess {
    pub fn new(board: &Board, view: &View) -> Guess {
        let (past, rivals) = (Past::before(board), view.you.alias.rivals());
        let last_turn = view.turn.saturating_sub(1);
        let reaches = HABITS.map(|(habit, _)| {
            past.reach(|board, pilot, side| {
                habit.stance(&Glance::new(board, pilot.forecasts(), side, last_turn))
            })
        });
        let priors = HABITS.map(|(_, prior)| prior);
        // How much likelier each habit is made by one rival's bar.
        let evidence = rivals.map(|rival| {
            let along = board.defenders[rival].near.along;
            let fits =
                reaches.map(|it| if board.is_out(rival) { 1.0 } else { fit(&it[rival], along) });
            let mean = fits.iter().zip(priors).map(|(fit, prior)| fit * prior).sum::<f64>()
                / priors.iter().sum::<f64>();
            fits.map(|fit| fit / mean)
        });
        let beliefs = std::array::from_fn(|nth| {
            let weights = std::array::from_fn(|habit| {
                let factors = evidence.iter().enumerate().map(|(other, it)| {
                    if other == nth { it[habit] } else { 1.0 - ALIKE + ALIKE * it[habit] }
                });
                priors[habit] * factors.product::<f64>()
            });
            (rivals[nth], weights)
        });
        let sees_far_bars = view.rivals.iter().any(|it| it.far_paddle_along.is_some());
        let mut standing = rivals.iter().map(|&it| &board.defenders[it]).filter(|it| !it.is_out());
        let are_all_catching = view.turn >= TURNS_TO_CHARGE
            && standing.all(|it| it.charge <= u32::from(it.holding.is_some()));
        let throws_at = view.balls.iter().find_map(|ball| {
            let thrower = ball.last_touch.filter(|it| rivals.contains(it))?;
            let victim = ball.bound_for??;
            (1..Side::ALL.len()).find(|&places| thrower.after(places) == victim)
        });
        Guess { beliefs, reaches, sees_far_bars, are_all_catching, throws_at }
    }

    pub fn future(&self, board: &Board, rng: &mut Rng) -> Future {
        let mut board = board.clone();
        // The rivals share their draws, since a field is often one policy three times.
        let (habit_draw, catch_draw, places) = (share(rng), share(rng), rng.draw(Side::ALL.len()));
        let habits = self.beliefs.map(|(rival, weights)| {
            let nth = pick(&weights, habit_draw);
            if board.physics.has_far_bar && !self.sees_far_bars {
                let Span { low, high } = self.reaches[nth][rival].far;
                let steps = rng.draw(((high - low) / DRIVE_STEP) as usize + 1);
                board.defenders[rival].far.along = low + steps as i32 * DRIVE_STEP;
            }
            let mut habit = HABITS[nth].0;
            // A bar shows its lead but not its victim, so that is drawn. Aiming at none is guarding.
            if let Habit::Constant(stance) = &mut habit {
                let catches = catch_draw < self.chance_of_catching(&board, rival);
                stance.mode = if catches { Mode::Catch } else { Mode::Aim };
                let shown = self.throws_at.filter(|_| catches && self.are_all_catching);
                let places = shown.unwrap_or(places);
                stance.aim_at = (places > 0).then(|| rival.after(places));
            }
            (rival, habit)
        });
        for ball in board.balls.iter_mut().filter(|ball| ball.is_live()) {
            for coordinate in [&mut ball.at.x, &mut ball.at.y] {
                *coordinate += rng.draw(ROUNDING as usize) as i32 - ROUNDING / 2;
            }
        }
        Future { board, habits, rng: Rng::new(rng.next_u64().cast_signed()) }
    }

    fn chance_of_catching(&self, board: &Board, rival: Side) -> f64 {
        match board.defenders[rival].charge {
            _ if !board.physics.has_charges() => 0.0,
            _ if self.are_all_catching => 0.9,
            charge if charge + 1 >= FULL_CHARGE => 0.2,
            _ => 0.05,
        }
    }
}

/// How well a bar's place suits a habit. One that allows few places earns more by being right.
fn fit(reach: &Reach, along: i32) -> f64 {
    /// Any habit can be misjudged, since the past is itself a guess.
    const LEAST_FIT: f64 = 0.01;
    const TOLERANCE_CU: f64 = 0.3;
    let Span { low, high } = reach.near;
    let miss = in_cu((low - along).max(along - high).max(0)) / TOLERANCE_CU;
    LEAST_FIT + 1.0 / (1.0 + in_cu(high - low)) / (1.0 + miss * miss)
}

/// A number from 0 up to 1.
fn share(rng: &mut Rng) -> f64 {
    const STEPS: usize = 1 << 16;
    rng.draw(STEPS) as f64 / STEPS as f64
}

/// The weight in which this share of their sum falls.
fn pick(weights: &[f64], share: f64) -> usize {
    let mut left = share * weights.iter().sum::<f64>();
    let is_reached = |weight: &f64| {
        left -= weight;
        left < 0.0
    };
    weights.iter().position(is_reached).unwrap_or(0)
}
