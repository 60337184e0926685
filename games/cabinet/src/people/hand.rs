//! Steering a bar by keys or a pointer.

use cogcade_engine::{Button, Controls, Hand};

use crate::geometry::{ARENA, Axis, Point, Side, div_round};
use crate::pilot::Pilot;
use crate::rules::{Board, Command, DRIVE_STEP, FULL_DRIVE, Grip};
use crate::scene::PIXEL;

const LEFT: Button = Button { name: "Left", keys: &["ArrowLeft", "KeyA"] };
const RIGHT: Button = Button { name: "Right", keys: &["ArrowRight", "KeyD"] };
const UP: Button = Button { name: "Up", keys: &["ArrowUp", "KeyW"] };
const DOWN: Button = Button { name: "Down", keys: &["ArrowDown", "KeyS"] };
const CATCH: Button = Button { name: "Catch", keys: &["Space"] };

/// Nobody can follow three balls at the broadcast's pace.
const CROWDED_TICKS_PER_SECOND: u32 = 16;

/// The buttons that move a side's bar toward the screen's top left, and away from it.
fn arrows(side: Side) -> [Button; 2] {
    if side.depth_axis() == Axis::Y { [LEFT, RIGHT] } else { [UP, DOWN] }
}

pub fn controls(board: &Board, side: Side) -> Controls {
    let (physics, [back, forth]) = (&board.physics, arrows(side));
    let mut buttons = vec![back, forth];
    let mut help = format!(
        "Slide {side}'s bar with the {} and {} arrows, or press on the board where it should go.",
        back.name, forth.name,
    );
    if physics.can_catch {
        buttons.push(CATCH);
        help += " Hold Space to catch a ball, and let go to throw it the way that you are pushing.";
    }
    if physics.has_far_bar {
        help += " Your second bar steers itself.";
    }
    let ticks_per_second = (physics.ball_count > 2).then_some(CROWDED_TICKS_PER_SECOND);
    Controls { help, buttons, ticks_per_second, ..Controls::default() }
}

/// The choices of the raw heads: `near`, `far` and `grip`.
pub fn action(board: &Board, side: Side, hand: &Hand) -> Vec<u32> {
    let far = Command::from_byte(Pilot::new(board).commands(board)[side]).far;
    let grip = if hand.holds(CATCH.name) { Grip::Catch } else { Grip::Release };
    let choice = |drive: i32| (drive.clamp(-FULL_DRIVE, FULL_DRIVE) + FULL_DRIVE).cast_unsigned();
    vec![choice(drive(board, side, hand)), choice(far), grip as u32]
}

fn drive(board: &Board, side: Side, hand: &Hand) -> i32 {
    let (me, [back, forth]) = (&board.defenders[side], arrows(side));
    let on_screen = hand.axis(back.name, forth.name);
    let push = side.movement(Point { x: on_screen, y: on_screen }).along;
    match hand.pointer {
        Some(pixel) if push == 0 => {
            let [x, y] = pixel.map(|it| it.clamp(0, ARENA / PIXEL) * PIXEL);
            div_round(side.local(Point { x, y }).along - me.near.along, DRIVE_STEP)
        }
        // The drive is the lean of a throw.
        _ if me.holding.is_some() => push * FULL_DRIVE,
        // A bar gathers speed, so that a tap moves it only a little.
        _ => push * (1 + (push * me.near.velocity / DRIVE_STEP).max(0)),
    }
}
