//! One tick of play: the bars move, and then each ball in turn.

use super::board::{Ball, BallId, BallState, Bar, Board, Bricks, Defender, FULL_CHARGE};
use super::command::{Command, DRIVE_STEP, Grip};
use super::contact::{Contact, Obstacle, Sweep};
use super::journal::{Happening, Journal};
use super::rng::Rng;
use crate::geometry::{
    BALL_HALF, BySide, Direction, FACE_DEPTH, NEAR_DEPTH, Side, TRAVEL, WIDEST_LEAN, div_round,
};

/// A longer hold is a fault, whatever the config allows.
const LONGEST_SAFE_HOLD: u32 = 48;
/// More serves than this without a legal draw are a fault.
const MOST_FAILED_SERVES: u32 = 8;
const SERVE_DRAWS: usize = 32;
const SPARE_SERVES: [i32; 8] = [6, 22, 38, 54, 10, 26, 42, 58];
/// A moving bar leans the ball one angle further for each of these speeds that it has reached.
const SPIN_SPEEDS: [i32; 2] = [DRIVE_STEP, 3 * DRIVE_STEP];
/// A ball that passes a bar within this distance is a near miss.
const NEAR_MISS_GAP: i32 = 12_000;

impl Bar {
    pub fn drive(&mut self, level: i32) {
        let along = (self.along + level * DRIVE_STEP).clamp(-TRAVEL, TRAVEL);
        *self = Bar { along, velocity: along - self.along };
    }

    /// The angle at which it returns a ball that strikes it at `along`.
    fn lean(self, half: i32, along: i32) -> i32 {
        let off_centre = (along - self.along).clamp(-half, half);
        let spin = SPIN_SPEEDS.iter().filter(|&&speed| self.velocity.abs() >= speed).count() as i32;
        let lean = div_round(WIDEST_LEAN * off_centre, half) + spin * self.velocity.signum();
        lean.clamp(-WIDEST_LEAN, WIDEST_LEAN)
    }
}

impl Board {
    /// Moves everything for one tick by each side's command byte, leaving [`Board::tick`] to the caller.
    #[inline(always)]
    pub fn play(&mut self, commands: &BySide<u8>, rng: &mut Rng, journal: &mut Journal) {
        for side in Side::ALL {
            let defender = &mut self.defenders[side];
            let byte = if defender.is_out() { Command::NEUTRAL.byte() } else { commands[side] };
            let command = Command::from_byte(byte);
            defender.near.drive(command.near);
            if self.physics.has_far_bar {
                defender.far.drive(command.far);
            }
        }
        for id in BallId::ALL {
            let Some(ball) = self.balls.get_mut(id.index()) else { break };
            if ball.coast.ticks > 0 {
                ball.coast.ticks -= 1;
                ball.at = ball.at + ball.coast.step;
                ball.trail.push(ball.at);
            } else {
                self.play_ball(id, commands, rng, journal);
            }
        }
    }

    #[inline(never)]
    fn play_ball(
        &mut self,
        id: BallId,
        commands: &BySide<u8>,
        rng: &mut Rng,
        journal: &mut Journal,
    ) {
        match &mut self.ball_mut(id).state {
            BallState::Live => self.fly(id, commands, journal),
            BallState::Serving { wait: 0 } => self.serve(id, rng, journal),
            BallState::Serving { wait } => *wait -= 1,
            &mut BallState::Held { by, ticks } => {
                self.carry(id, by, ticks, Command::from_byte(commands[by]), journal)
            }
        }
    }

    fn ball_mut(&mut self, id: BallId) -> &mut Ball {
        &mut self.balls[id.index()]
    }

    /// The ball, for a change that outdates every forecast of it.
    fn divert(&mut self, id: BallId) -> &mut Ball {
        let ball = &mut self.balls[id.index()];
        ball.on_course_since = self.tick + 1;
        ball
    }

    /// Changes something that a cabinet's score depends on.
    fn tally(&mut self, side: Side, change: impl FnOnce(&mut Defender)) {
        change(&mut self.defenders[side]);
        self.defenders[side].rescore(self.physics.starting_lives);
    }

    fn serve(&mut self, id: BallId, rng: &mut Rng, journal: &mut Journal) {
        let draws = (0..SERVE_DRAWS).map(|_| rng.draw(Direction::COUNT as usize) as i32);
        let direction = self.first_legal_serve(draws).unwrap_or_else(|| {
            self.failed_serves += 1;
            self.is_faulty |= self.failed_serves > MOST_FAILED_SERVES;
            self.first_legal_serve(SPARE_SERVES).unwrap_or(Direction::new(SPARE_SERVES[0]))
        });
        let ball = self.divert(id);
        (ball.state, ball.direction) = (BallState::Live, direction);
        journal.note(id, Happening::Serve { direction });
    }

    /// A serve is never nearly square to a side, nor toward a cabinet that is out.
    fn first_legal_serve(&self, indices: impl IntoIterator<Item = i32>) -> Option<Direction> {
        indices.into_iter().map(Direction::new).find(|direction| {
            let heading = direction.vector();
            let faced = match (heading.x.abs() >= heading.y.abs(), heading.x > 0, heading.y > 0) {
                (true, true, _) => Side::Blue,
                (true, false, _) => Side::Yellow,
                (false, _, true) => Side::Red,
                (false, _, false) => Side::Green,
            };
            let is_slanted =
                (2..Direction::QUARTER - 1).contains(&(direction.index() % Direction::QUARTER));
            is_slanted && !self.is_out(faced)
        })
    }

    /// Keeps a held ball on its bar, or lets it go.
    fn carry(
        &mut self,
        id: BallId,
        side: Side,
        ticks: u32,
        command: Command,
        journal: &mut Journal,
    ) {
        if self.is_out(side) {
            self.divert(id).state = BallState::Live;
            return;
        }
        if self.physics.has_sure_catch {
            // Taking the move back here keeps the test out of every other tick.
            let bar = &mut self.defenders[side].near;
            *bar = Bar { along: bar.along - bar.velocity, velocity: 0 };
        }
        let ticks = ticks + 1;
        self.hold(id, side, ticks);
        if ticks >= self.physics.longest_hold || command.grip == Grip::Release {
            let direction = Direction::fan(side, command.near);
            let ball = self.divert(id);
            (ball.state, ball.direction) = (BallState::Live, direction);
            if self.physics.has_charges() {
                let charge = std::mem::take(&mut self.defenders[side].charge);
                let ball = &mut self.balls[id.index()];
                ball.speed = self.physics.throw_speed(charge);
                ball.is_fireball = self.physics.steals_lives && charge == FULL_CHARGE;
            }
            self.defenders[side].holding = None;
            journal.note(id, Happening::Release { side, lean: command.near });
        } else if ticks > LONGEST_SAFE_HOLD {
            self.is_faulty = true;
        }
    }

    fn hold(&mut self, id: BallId, side: Side, ticks: u32) {
        self.defenders[side].holding = Some(id);
        let at = side.world(self.defenders[side].near.along, FACE_DEPTH);
        let ball = self.ball_mut(id);
        (ball.state, ball.at) = (BallState::Held { by: side, ticks }, at);
    }

    /// Moves a live ball, which takes one contact at most.
    fn fly(&mut self, id: BallId, commands: &BySide<u8>, journal: &mut Journal) {
        let contact = self.first_contact(self.ball(id));
        if journal.is_kept() {
            self.note_near_misses(id, contact, journal);
        }
        let mut step = self.ball(id).step();
        if let Some(contact) = contact {
            let ball = self.divert(id);
            ball.at = ball.at + contact.time.share_of(step);
            self.collide(id, contact, Command::from_byte(commands[contact.side]).grip, journal);
            if !self.ball(id).is_live() {
                return;
            }
            step = contact.time.rest().share_of(self.ball(id).step());
        }
        let ball = self.ball_mut(id);
        ball.at = ball.at + step;
        if ball.at.least_depth() < BALL_HALF {
            self.contain(id, journal);
        }
        if self.ball(id).is_live() {
            let coast = self.coast(self.ball(id));
            let ball = self.ball_mut(id);
            ball.coast = coast;
            ball.trail.push(ball.at);
        }
    }

    fn collide(&mut self, id: BallId, contact: Contact, grip: Grip, journal: &mut Journal) {
        let Contact { side, obstacle, .. } = contact;
        let (physics, defender) = (self.physics, self.defenders[side]);
        match obstacle {
            Obstacle::NearBar => {
                self.save(id, side, defender.near, physics.near_half, journal);
                if physics.can_catch && grip == Grip::Catch && defender.holding.is_none() {
                    self.hold(id, side, 0);
                    self.defenders[side].catches += 1;
                    journal.note(id, Happening::Catch { side });
                }
            }
            Obstacle::FarBar => self.save(id, side, defender.far, physics.far_half, journal),
            Obstacle::Brick { row, column, struck } => {
                let ball = self.ball_mut(id);
                ball.direction = ball.direction.flipped(struck);
                self.chip(id, side, row.into(), column.into(), journal);
            }
            Obstacle::Wall => {
                let ball = self.ball_mut(id);
                ball.direction = ball.direction.flipped(side.depth_axis());
            }
            Obstacle::Mouth => self.concede(id, side, journal),
        }
    }

    fn save(&mut self, id: BallId, side: Side, bar: Bar, half: i32, journal: &mut Journal) {
        let ball = &mut self.balls[id.index()];
        ball.direction = Direction::fan(side, bar.lean(half, side.local(ball.at).along));
        ball.speed = self.physics.top_speed.min(ball.speed + self.physics.speed_gain);
        (ball.last_touch, ball.is_fireball) = (Some(side), false);
        journal.note(id, Happening::Save { side, speed: ball.speed, at: ball.at });
        self.tally(side, |it| it.saves += 1);
        if self.physics.has_charges() {
            let charge = &mut self.defenders[side].charge;
            *charge = FULL_CHARGE.min(*charge + 1);
        }
    }

    fn chip(&mut self, id: BallId, side: Side, row: usize, column: usize, journal: &mut Journal) {
        let by = self.ball(id).last_touch;
        self.defenders[side].bricks.remove(row, column);
        if let Some(rival) = by.filter(|&by| by != side) {
            self.tally(rival, |it| it.chips += 1);
        }
        journal.note(id, Happening::Chip { side, by, column, left: self.defenders[side].bricks });
    }

    /// Deals with a ball that has ended its tick in a wall or a mouth.
    fn contain(&mut self, id: BallId, journal: &mut Journal) {
        for side in Side::ALL {
            let at = side.local(self.ball(id).at);
            if at.depth >= BALL_HALF {
                continue;
            }
            if !self.is_in_gap(side, at.along) {
                let ball = self.divert(id);
                ball.at = side.world(at.along, BALL_HALF);
                ball.direction = ball.direction.flipped(side.depth_axis());
            } else if at.depth < 0 {
                return self.concede(id, side, journal);
            }
        }
    }

    fn concede(&mut self, id: BallId, side: Side, journal: &mut Journal) {
        let Ball { last_touch: by, direction, is_fireball, .. } = *self.ball(id);
        let scorer = by.filter(|&by| by != side);
        if let Some(rival) = scorer {
            self.tally(rival, |it| it.knockouts += 1);
        }
        *self.ball_mut(id) = Ball::waiting(&self.physics, self.physics.serve_delay, direction);

        self.tally(side, |it| it.lives -= 1);
        let defender = &mut self.defenders[side];
        (defender.conceded_at, defender.conceded_to) = (Some(self.tick), by);
        let (lives, bricks) = (defender.lives, defender.bricks);
        journal.note(id, Happening::Concede { side, by, lives, bricks });
        if defender.is_out() {
            defender.holding = None;
            defender.bricks = Bricks::default();
        }
        if let Some(thief) = scorer.filter(|_| is_fireball) {
            self.steal(id, thief, side, journal);
        }
        // A mouth may just have been welded, which changes where every ball is bound.
        for ball in &mut self.balls {
            ball.on_course_since = self.tick + 1;
        }
    }

    /// Nobody gets more lives than it started with, or comes back from being out.
    #[cold]
    fn steal(&mut self, id: BallId, side: Side, from: Side, journal: &mut Journal) {
        if (1..self.physics.starting_lives).contains(&self.defenders[side].lives) {
            self.tally(side, |it| (it.lives, it.steals) = (it.lives + 1, it.steals + 1));
            journal.note(id, Happening::Steal { side, from });
        }
    }

    fn note_near_misses(&self, id: BallId, contact: Option<Contact>, journal: &mut Journal) {
        let ball = self.ball(id);
        for side in Side::ALL.into_iter().filter(|&side| !self.is_out(side)) {
            let crossing = Sweep::new(side, ball.at, ball.step()).crossing(NEAR_DEPTH);
            let Some((time, along)) = crossing else { continue };
            let distance = (along - self.defenders[side].near.along).abs();
            let gap = distance - self.physics.near_half - BALL_HALF;
            if contact.is_none_or(|it| time <= it.time) && (1..=NEAR_MISS_GAP).contains(&gap) {
                journal.note(id, Happening::NearMiss { side, gap });
            }
        }
    }
}
