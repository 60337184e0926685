//! A policy that looks ahead: it rebuilds the board from its view, and plays out many stances.
//!
//! It does not know its rivals' orders or the coming serves, so it tries each stance in several
//! imagined futures and takes the one that does best over all of them.

use super::{Glance, Policy, bulwark, rebuild, spinner};
use crate::geometry::{CU, Side};
use crate::order::{FULL_AGGRESSION, Mode, Stance};
use crate::pilot::Pilot;
use crate::rules::{Board, Journal, Rng};
use crate::view::View;

/// How rivals are imagined to play, one future for each.
const RIVALS: [Policy; 3] = [bulwark, spinner, keeper];
/// How many stances go on from one future to the next, the last being the choice.
const SHORTLISTS: [usize; RIVALS.len()] = [usize::MAX, 8, 1];
/// How far ahead a future is played. A stance lasts for part of it, and its effects for longer.
const HORIZON_TICKS: u32 = 240;

const LEADS: [u8; 6] = [1, 4, 9, 16, 28, 48];
/// A chaser moves at full speed whatever its lead, so long ones add little.
const LONGEST_CHASE_LEAD: u8 = 9;
const POSTS_CU: [i32; 5] = [0, -6, 6, -12, 12];

// What each thing on a final board is worth.
const OWN_LIFE: i64 = 1000;
const RIVAL_LIFE: i64 = 150;
/// Added for a rival with as many lives as any.
const LEADING_RIVAL_LIFE: i64 = 150;
const OWN_BRICK: i64 = 30;
const RIVAL_BRICK: i64 = 6;
const SAVE: i64 = 2;

/// A sound stance for any board: what the champion expects to do itself on later turns.
fn keeper(_: &Glance) -> Stance {
    Stance { lead_ticks: 2, ..Stance::DEFAULT }
}

/// Where every play-out starts.
struct Outlook<'a> {
    board: &'a Board,
    turn: u32,
    turn_ticks: u32,
    ticks_left: u32,
}

pub fn stance(view: &View) -> Stance {
    let (board, side, clock) = (&rebuild::board(view), view.you.alias, &view.clock);
    let turn_ticks = (clock.of / view.of.max(1)).clamp(1, HORIZON_TICKS);
    let ticks_left = clock.of.saturating_sub(clock.tick);
    let outlook = &Outlook { board, turn: view.turn, turn_ticks, ticks_left };
    let mut merits: Vec<_> =
        candidates(outlook.board, side).into_iter().map(|it| (0, it)).collect();
    for (future, (rival, kept)) in RIVALS.into_iter().zip(SHORTLISTS).enumerate() {
        for (merit, stance) in &mut merits {
            let end = play_out(outlook, side, *stance, rival, Rng::new(future as i64));
            *merit += appraise(outlook.board, &end, side);
        }
        merits.sort_by_key(|&(merit, _)| -merit);
        merits.truncate(kept);
    }
    merits[0].1
}

/// Legal stances, the more careful first, since the first of equals is taken.
fn candidates(board: &Board, side: Side) -> Vec<Stance> {
    let live = board.each_ball().filter(|(_, ball)| ball.is_live()).map(|(id, _)| Some(id));
    let rivals = side.rivals().into_iter().filter(|&rival| !board.is_out(rival)).map(Some);
    let mut stances = Vec::new();
    for target in [None].into_iter().chain(live) {
        for lead_ticks in LEADS {
            let guard = Stance { target, lead_ticks, ..Stance::DEFAULT };
            stances.push(guard);
            stances.extend(rivals.clone().map(|aim_at| Stance {
                mode: Mode::Aim,
                aim_at,
                ..guard
            }));
            if lead_ticks <= LONGEST_CHASE_LEAD {
                stances.extend(rivals.clone().map(|aim_at| Stance {
                    mode: Mode::Chase,
                    aim_at,
                    ..guard
                }));
            }
            if target.is_none() {
                let camp = Stance { mode: Mode::Camp, aggression: FULL_AGGRESSION / 3, ..guard };
                stances.extend(POSTS_CU.map(|post| Stance { post: post * CU, ..camp }));
            }
        }
    }
    stances
}

fn play_out(outlook: &Outlook, side: Side, stance: Stance, rival: Policy, mut rng: Rng) -> Board {
    let mut board = outlook.board.clone();
    let mut pilot = Pilot::new(&board);
    let horizon = HORIZON_TICKS.min(outlook.ticks_left);
    for start in (0..horizon).step_by(outlook.turn_ticks as usize) {
        let turn = outlook.turn.wrapping_add(start / outlook.turn_ticks);
        let glance = |side| Glance::new(&board, pilot.forecasts(), side, turn);
        let mine = if start == 0 { stance } else { keeper(&glance(side)) };
        let theirs = side.rivals().map(|it| (it, rival(&glance(it))));
        for (side, stance) in theirs.into_iter().chain([(side, mine)]) {
            pilot.set_stance(side, stance);
        }
        for _ in start..horizon.min(start + outlook.turn_ticks) {
            let commands = pilot.commands(&board);
            board.play(&commands, &mut rng, &mut Journal::default());
            board.tick += 1;
            pilot.watch(&board);
        }
    }
    board
}

/// How good `end` is for this side, by the order in which cabinets are placed: lives, then bricks,
/// then saves.
fn appraise(start: &Board, end: &Board, side: Side) -> i64 {
    let me = &end.defenders[side];
    let most_lives = side.rivals().map(|it| start.defenders[it].lives).into_iter().max();
    let threat = |rival: Side| {
        let is_leading = Some(start.defenders[rival].lives) == most_lives;
        let life = RIVAL_LIFE + i64::from(is_leading) * LEADING_RIVAL_LIFE;
        let it = &end.defenders[rival];
        life * i64::from(it.lives) + RIVAL_BRICK * i64::from(it.bricks.count())
    };
    OWN_LIFE * i64::from(me.lives)
        + OWN_BRICK * i64::from(me.bricks.count())
        + SAVE * i64::from(me.saves)
        - side.rivals().map(threat).iter().sum::<i64>()
}
