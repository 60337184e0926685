//! A policy that looks ahead: it rebuilds the board from its view, and plays out many stances.
//!
//! It is not told its rivals' orders or the coming serves. So it works out from their bars how they
//! may be playing, tries its stances in futures drawn from that, and gives the most futures to the
//! stances that do best.

mod appraisal;
mod past;
mod rivals;

use appraisal::Appraisal;
use rivals::{Future, Guess};

use super::{Glance, rebuild};
use crate::geometry::{CU, Side};
use crate::order::{FULL_AGGRESSION, LONGEST_LEAD, Mode, Stance};
use crate::pilot::Pilot;
use crate::rules::{Board, Journal, Rng};
use crate::view::View;

/// Of a longer turn, no more than this is played out.
const LONGEST_TURN: u32 = 180;
/// A play-out goes on for so long after the turn, since a stance's effects outlast it.
const AFTERMATH_TICKS: u32 = 50;
/// The work of one decision, in ticks of play-out weighted by all that moves. It is a count and not
/// a time, so that every machine gives the same order.
const EFFORT: usize = 90_000;
/// Each round of the search gets the same effort, and keeps two stances in five for the next.
const ROUNDS: usize = 4;
/// What a stance that often goes wrong must gain, over all its futures, to be preferred.
const RISK: f64 = 0.05;
/// A sound stance for any board: what the champion expects to do itself on later turns.
const KEEPER: Stance = Stance { lead_ticks: 1, aggression: 0, ..Stance::DEFAULT };

const SAFEST_LEADS: [u8; 2] = [1, LONGEST_LEAD];
const GUARD_LEADS: [u8; 8] = [1, LONGEST_LEAD, 2, 3, 5, 8, 12, 24];
/// With less lead than these, a ball meets the bar before it has begun to aim.
const AIM_LEADS: [u8; 4] = [LONGEST_LEAD, 4, 9, 20];
const CHASE_LEAD: u8 = 4;
const POSTS_CU: [i32; 3] = [0, -8, 8];

/// What all the play-outs of one decision share.
struct Outlook {
    side: Side,
    turn: u32,
    turn_ticks: u32,
    horizon: u32,
}

pub fn stance(view: &View) -> Stance {
    let (board, side, clock) = (rebuild::board(view), view.you.alias, &view.clock);
    let turn_ticks = (clock.of / view.of.max(1)).clamp(1, LONGEST_TURN);
    let ticks_left = clock.of.saturating_sub(clock.tick);
    let horizon = (turn_ticks + AFTERMATH_TICKS).min(ticks_left);
    let outlook = Outlook { side, turn: view.turn, turn_ticks, horizon };
    let appraisal = Appraisal::new(&board, side, ticks_left - horizon);
    let guess = Guess::new(&board, view);

    let bars = 1 + usize::from(board.physics.has_far_bar);
    let cost = (turn_ticks + AFTERMATH_TICKS) as usize * (1 + board.balls.len()) * bars;
    let play_outs = EFFORT / ROUNDS / cost;
    let rng = &mut Rng::new(view.turn.into());
    let mut merits = candidates(&board, side);
    for _ in 0..ROUNDS {
        for _ in 0..(play_outs / merits.len()).max(1) {
            let future = guess.future(&board, rng);
            for (merit, stance) in &mut merits {
                *merit += appraisal.of(&outlook.play_out(&future, *stance));
            }
        }
        merits.sort_by(|a, b| b.0.total_cmp(&a.0));
        merits.truncate((2 * merits.len()).div_ceil(5));
    }
    merits[0].1
}

/// Legal stances, each with its merit before any play-out. Of equals, the first is taken.
fn candidates(board: &Board, side: Side) -> Vec<(f64, Stance)> {
    let rivals = || side.rivals().into_iter().filter(|&rival| !board.is_out(rival)).map(Some);
    let at_each_rival = |mode, lead_ticks| {
        rivals().map(move |aim_at| Stance { mode, aim_at, lead_ticks, ..KEEPER })
    };
    let mut sound = Vec::from(GUARD_LEADS.map(|lead_ticks| Stance { lead_ticks, ..KEEPER }));
    sound.extend(AIM_LEADS.into_iter().flat_map(|it| at_each_rival(Mode::Aim, it)));
    if board.physics.can_catch && board.physics.has_sure_catch {
        sound.extend(SAFEST_LEADS.into_iter().flat_map(|it| at_each_rival(Mode::Catch, it)));
    }

    let mut risky = Vec::new();
    for (id, _) in board.each_ball().filter(|(_, ball)| ball.is_live()) {
        risky.extend(SAFEST_LEADS.map(|lead_ticks| Stance {
            target: Some(id),
            lead_ticks,
            ..KEEPER
        }));
    }
    risky.extend(at_each_rival(Mode::Chase, CHASE_LEAD));
    let camp = Stance { mode: Mode::Camp, aggression: FULL_AGGRESSION / 3, ..KEEPER };
    risky.extend(POSTS_CU.map(|post| Stance { post: post * CU, ..camp }));
    sound.into_iter().map(|it| (0.0, it)).chain(risky.into_iter().map(|it| (-RISK, it))).collect()
}

impl Outlook {
    /// The board at the horizon, if this stance is taken now.
    fn play_out(&self, future: &Future, stance: Stance) -> Board {
        let (mut board, mut rng) = (future.board.clone(), future.rng.clone());
        let mut pilot = Pilot::new(&board);
        for start in (0..self.horizon).step_by(self.turn_ticks as usize) {
            let turn = self.turn.wrapping_add(start / self.turn_ticks);
            pilot.set_stance(self.side, if start == 0 { stance } else { KEEPER });
            for (rival, habit) in future.habits {
                let glance = Glance::new(&board, pilot.forecasts(), rival, turn);
                pilot.set_stance(rival, habit.stance(&glance));
            }
            for _ in start..self.horizon.min(start + self.turn_ticks) {
                let commands = pilot.commands(&board);
                board.play(&commands, &mut rng, &mut Journal::default());
                board.tick += 1;
                pilot.watch(&board);
            }
        }
        board
    }
}
