//! What a seat is shown on a turn: cabinet units, with y running up.

mod real;

use arrayvec::ArrayVec;
use cogcade_engine::info::TICKS_PER_SECOND;
use serde::{Deserialize, Serialize};

pub use self::real::Real;
use crate::config::Rom;
use crate::geometry::{
    ARENA, BRICK_COLUMNS, CU, Direction, FAR_DEPTH, NEAR_DEPTH, Point, Side, TRAVEL, in_cu,
};
use crate::order::{Mode, Stance};
use crate::pilot::{Forecasts, bound_for};
use crate::rules::{
    ALL_LIVES_SCORE, Ball, BallId, BallState, Bar, Board, CHIP_SCORE, CROWN_SCORE, Cabinet,
    FULL_CHARGE, KNOCKOUT_SCORE, MOST_BALLS, MOST_LIVES, SAVE_SCORE, in_points,
};

/// A place as players and spectators are told it.
pub fn shown_place(at: Point) -> [f64; 2] {
    [in_cu(at.x), in_cu(ARENA) - in_cu(at.y)]
}

pub fn shown_velocity(ball: &Ball) -> [f64; 2] {
    let scaled = ball.direction.vector().times(ball.speed);
    [scaled.x, -scaled.y].map(|it| f64::from(it) / f64::from(Direction::UNIT * CU))
}

/// Reading one back skips the fields that no feature or baseline uses.
#[derive(Serialize, Deserialize)]
pub struct View {
    pub turn: u32,
    pub of: u32,
    pub clock: Clock,
    pub rom: Rom,
    pub you: You,
    pub balls: ArrayVec<BallView, MOST_BALLS>,
    pub rivals: [Rival; 3],
    neighbours: Neighbours,
    pub rules: RulesView,
    #[serde(skip_deserializing)]
    your_last_stance: Option<LastStance>,
    /// From game version 2, as are the later keys of the other parts that can be left out.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    your_last_note: Option<String>,
    /// The earliest first.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    eliminated: Option<Vec<Elimination>>,
}

#[derive(Serialize)]
struct Elimination {
    alias: Side,
    tick: u32,
    /// Who last touched the ball that took its last life.
    by: Option<Side>,
}

#[derive(Serialize, Deserialize)]
pub struct Clock {
    pub tick: u32,
    pub of: u32,
    left_s: Real,
}

#[derive(Serialize, Deserialize)]
pub struct You {
    pub alias: Side,
    #[serde(skip_deserializing)]
    side: &'static str,
    pub lives: u32,
    pub out: bool,
    pub paddle: Paddle,
    pub far_paddle: Option<Paddle>,
    pub holding: Option<BallId>,
    pub mouth: Mouth,
    pub bricks: Wall,
    pub score: Real,
    /// Only where there are charges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub charge: Option<u32>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Paddle {
    pub along: Real,
    pub vel: Real,
    pub half: Real,
    depth: Real,
    #[serde(skip_serializing_if = "Option::is_none")]
    travel_half: Option<Real>,
}

#[derive(Serialize, Deserialize)]
pub struct Mouth {
    pub half: Real,
    open: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Wall {
    pub left: u32,
    pub of: u32,
    pub cols: [bool; BRICK_COLUMNS],
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ShownState {
    Serving,
    Live,
    Held,
}

impl From<BallState> for ShownState {
    fn from(state: BallState) -> ShownState {
        match state {
            BallState::Serving { .. } => ShownState::Serving,
            BallState::Live => ShownState::Live,
            BallState::Held { .. } => ShownState::Held,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct BallView {
    pub id: BallId,
    pub state: ShownState,
    pub pos: [Real; 2],
    pub vel: [Real; 2],
    pub speed: Real,
    pub deg: Real,
    pub last_touch: Option<Side>,
    pub held_by: Option<Side>,
    /// This and the next are of the first arrival on anyone's line.
    pub arrive_at: Option<Side>,
    pub arrive_in_ticks: Option<u32>,
    /// Of the arrival on the viewer's own line, which may be a later one.
    pub arrive_along: Option<Real>,
    /// In game version 1, a prompt's view lacks this key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrive_in_ticks_for_you: Option<Option<u32>>,
    /// The mouth that it will enter if nothing touches it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound_for: Option<Option<Side>>,
    /// Only where there are fireballs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fireball: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct Rival {
    pub alias: Side,
    #[serde(skip_deserializing)]
    side: &'static str,
    pub lives: u32,
    out: bool,
    pub bricks_left: u32,
    pub paddle_along: Option<Real>,
    pub score: Real,
    /// Only where there are charges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub charge: Option<u32>,
    /// Only where there are bricks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brick_cols: Option<[bool; BRICK_COLUMNS]>,
    /// Only where there is such a bar.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub far_paddle_along: Option<Real>,
}

#[derive(Serialize, Deserialize)]
struct Neighbours {
    plus_along: Side,
    minus_along: Side,
}

#[derive(Serialize, Deserialize)]
pub struct RulesView {
    pub starting_lives: u32,
    ball_count: u8,
    pub brick_rows: u8,
    pub catch_enabled: bool,
    pub far_paddle: bool,
    points: Points,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub single_save: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sure_catch: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub full_charge: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub charge_speed: Option<Real>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steal_lives: Option<bool>,
}

#[derive(Serialize, Deserialize)]
struct Points {
    per_life_kept: Real,
    crown: Real,
    knockout: Real,
    chip: Real,
    save: Real,
}

#[derive(Serialize)]
struct LastStance {
    stance: Mode,
    target_ball: &'static str,
    aim_at: &'static str,
    post: Real,
    lead_ticks: u8,
    aggression: Real,
}

impl View {
    pub fn new(game: &Cabinet, side: Side) -> View {
        let forecasts = game.forecasts();
        let balls =
            game.board.each_ball().map(|(id, _)| BallView::new(&game.board, &forecasts, id, side));
        let mut view = View { balls: balls.collect(), ..View::without_balls(game, side) };
        if game.config.version() > 1 {
            view.add_version_2(game, side);
        }
        view
    }

    fn add_version_2(&mut self, game: &Cabinet, side: Side) {
        let (board, physics) = (&game.board, &game.board.physics);
        for (shown, ball) in self.balls.iter_mut().zip(&board.balls) {
            shown.bound_for = Some(bound_for(board, ball));
        }
        for rival in &mut self.rivals {
            let it = &board.defenders[rival.alias];
            rival.brick_cols = (physics.brick_rows > 0).then(|| it.bricks.columns());
            rival.far_paddle_along =
                (physics.has_far_bar && !it.is_out()).then(|| Real::even_length(it.far.along));
        }
        self.rules.single_save = Some(physics.has_single_save);
        self.rules.sure_catch = Some(physics.has_sure_catch);
        self.rules.steal_lives = Some(physics.steals_lives);
        self.rules.full_charge = physics.has_charges().then_some(FULL_CHARGE);
        self.rules.charge_speed = physics.has_charges().then(|| Real::length(physics.charge_speed));

        let given = game.orders[side].as_ref();
        self.your_last_note = Some(given.map(|it| it.order.note.clone()).unwrap_or_default());
        let eliminations = Side::ALL.into_iter().filter_map(|alias| {
            let it = &board.defenders[alias];
            let tick = it.conceded_at.filter(|_| it.is_out())? - game.start_tick?;
            Some(Elimination { alias, tick, by: it.conceded_to })
        });
        self.eliminated.insert(eliminations.collect()).sort_by_key(|it| it.tick);
    }

    /// The parts of a view are inlined, so that taking features can skip fields that they leave out.
    #[inline(always)]
    pub fn without_balls(game: &Cabinet, side: Side) -> View {
        let config = &game.config;
        let seconds_left = f64::from(game.ticks_left()) / f64::from(TICKS_PER_SECOND);
        let [first, second, third] = side.rivals();
        View {
            turn: game.turn_number(),
            of: config.turns(),
            clock: Clock {
                tick: game.ticks_played(),
                of: config.max_ticks,
                left_s: seconds_left.into(),
            },
            rom: config.rom,
            you: You::new(game, side),
            balls: ArrayVec::new(),
            rivals: [Rival::new(game, first), Rival::new(game, second), Rival::new(game, third)],
            neighbours: Neighbours { plus_along: side.next(), minus_along: side.previous() },
            rules: RulesView {
                starting_lives: config.starting_lives,
                ball_count: config.ball_count,
                brick_rows: config.brick_rows,
                catch_enabled: config.catch_enabled,
                far_paddle: config.far_paddle,
                points: Points {
                    per_life_kept: (in_points(ALL_LIVES_SCORE) / f64::from(config.starting_lives))
                        .into(),
                    crown: Real::score(CROWN_SCORE),
                    knockout: Real::score(KNOCKOUT_SCORE),
                    chip: Real::score(CHIP_SCORE),
                    save: Real::score(SAVE_SCORE),
                },
                single_save: None,
                sure_catch: None,
                full_charge: None,
                charge_speed: None,
                steal_lives: None,
            },
            your_last_stance: game.stance(side).map(LastStance::new),
            your_last_note: None,
            eliminated: None,
        }
    }

    /// Refuses what no board could show.
    pub fn check(&self) -> Result<(), String> {
        let is_seated = self.rivals.each_ref().map(|it| it.alias) == self.you.alias.rivals();
        let lives = self.rivals.iter().map(|it| it.lives).chain([self.you.lives]);
        let are_in_order = self.balls.iter().zip(BallId::ALL).all(|(ball, id)| ball.id == id);
        let is_sound = is_seated && are_in_order && lives.max() <= Some(MOST_LIVES as u32);
        is_sound.then_some(()).ok_or_else(|| "its rivals, lives or balls are impossible".into())
    }
}

impl You {
    #[inline(always)]
    pub fn new(game: &Cabinet, side: Side) -> You {
        let (physics, me) = (&game.board.physics, &game.board.defenders[side]);
        let paddle = |bar: Bar, half, depth, travel: Option<i32>| Paddle {
            along: Real::even_length(bar.along),
            vel: Real::even_length(bar.velocity),
            half: Real::even_length(half),
            depth: Real::even_length(depth),
            travel_half: travel.map(Real::even_length),
        };
        You {
            alias: side,
            side: side.compass(),
            lives: me.lives,
            out: me.is_out(),
            paddle: paddle(me.near, physics.near_half, NEAR_DEPTH, Some(TRAVEL)),
            far_paddle: physics
                .has_far_bar
                .then(|| paddle(me.far, physics.far_half, FAR_DEPTH, None)),
            holding: me.holding,
            mouth: Mouth { half: Real::even_length(physics.mouth_half), open: !me.is_out() },
            bricks: Wall {
                left: me.bricks.count(),
                of: (BRICK_COLUMNS * physics.brick_rows) as u32,
                cols: me.bricks.columns(),
            },
            score: Real::score(game.score(side)),
            charge: physics.has_charges().then_some(me.charge),
        }
    }
}

impl BallView {
    #[inline(always)]
    pub fn new(board: &Board, forecasts: &Forecasts, id: BallId, side: Side) -> BallView {
        let (ball, now) = (board.ball(id), board.tick);
        let (first, own) = (forecasts.of(id).first(now), forecasts.of(id).near(side, now));
        BallView {
            id,
            state: ball.state.into(),
            pos: shown_place(ball.at).map(Real::from),
            vel: shown_velocity(ball).map(Real::from),
            speed: Real::length(ball.speed),
            deg: ball.direction.degrees().into(),
            last_touch: ball.last_touch,
            held_by: ball.holder(),
            arrive_at: first.map(|(side, _)| side),
            arrive_in_ticks: first.map(|(_, arrival)| arrival.tick - now),
            arrive_along: own.map(|it| Real::length(it.along)),
            arrive_in_ticks_for_you: Some(own.map(|it| it.tick - now)),
            bound_for: None,
            fireball: board.physics.steals_lives.then_some(ball.is_fireball),
        }
    }
}

impl Rival {
    #[inline(always)]
    fn new(game: &Cabinet, side: Side) -> Rival {
        let it = &game.board.defenders[side];
        Rival {
            alias: side,
            side: side.compass(),
            lives: it.lives,
            out: it.is_out(),
            bricks_left: it.bricks.count(),
            paddle_along: (!it.is_out()).then(|| Real::even_length(it.near.along)),
            score: Real::score(game.score(side)),
            charge: game.board.physics.has_charges().then_some(it.charge),
            brick_cols: None,
            far_paddle_along: None,
        }
    }
}

impl LastStance {
    fn new(stance: &Stance) -> LastStance {
        LastStance {
            stance: stance.mode,
            target_ball: stance.target_name(),
            aim_at: stance.aim_name(),
            post: Real::length(stance.post),
            lead_ticks: stance.lead_ticks,
            aggression: stance.aggression_share().into(),
        }
    }
}
