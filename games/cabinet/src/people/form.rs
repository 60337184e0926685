//! The orders that a person can give now, each with what it does.

use cogcade_engine::{Choice, Form};
use serde_json::json;

use crate::geometry::{ARENA, BALL_HALF, FACE_DEPTH, MIDDLE, Point, Side};
use crate::order::Mode;
use crate::pilot::LEAST_HOLD_TICKS;
use crate::rules::{Board, FULL_CHARGE};
use crate::scene::PIXEL;

pub fn of(board: &Board, side: Side) -> Form {
    let modes = Mode::ALL.into_iter().filter(|&it| it != Mode::Catch || board.physics.can_catch);
    let balls = || board.each_ball().filter(|(_, ball)| ball.is_live());
    let rivals = || side.rivals().into_iter().filter(|&rival| !board.is_out(rival));

    let any = Choice::new("any", "Play whichever ball reaches you first.");
    let targets = balls().map(|(id, _)| {
        Choice::new(id, format!("Play {id} whenever it is coming, even if another comes sooner."))
    });
    let victims = rivals().map(|it| Choice::new(it, format!("Send balls toward {it}'s mouth.")));
    let mut form = Form::default()
        .choices("stance", modes.map(|mode| stance(board, side, mode)))
        .choices("target_ball", [any].into_iter().chain(targets))
        .choices("aim_at", victims);

    for (id, ball) in balls() {
        let reach = Point { x: 3 * BALL_HALF, y: 3 * BALL_HALF };
        form = form.spot(area(ball.at - reach, ball.at + reach), json!({ "target_ball": id }));
    }
    for rival in rivals() {
        let half = MIDDLE - FACE_DEPTH;
        let area = area(rival.world(-half, 0), rival.world(half, FACE_DEPTH));
        form = form.spot(area, json!({ "stance": Mode::Aim, "aim_at": rival }));
    }
    form
}

fn stance(board: &Board, side: Side, mode: Mode) -> Choice {
    let (sentence, uses): (_, &[_]) = match mode {
        Mode::Guard => ("Meet each ball with the middle of your bar. It is the safest.", &[]),
        Mode::Aim => ("Meet each ball off centre, to send it toward a rival.", &["aim_at"]),
        Mode::Camp => (
            "Wait at your post, and leave it only for balls that land near it. More aggression \
             reaches further.",
            &["post", "aggression"],
        ),
        Mode::Chase => ("Dash after every ball, and hit it with the tip of your bar.", &["aim_at"]),
        Mode::Catch => return catch(board, side),
    };
    Choice::new(mode, sentence).uses(uses)
}

fn catch(board: &Board, side: Side) -> Choice {
    let physics = &board.physics;
    let mut sentence = String::from(if physics.has_sure_catch {
        "Catch each ball and throw it at a rival. Your bar cannot move while it holds one."
    } else {
        "Try to catch a ball and throw it at a rival. The grab nearly always comes too late."
    });
    if physics.has_charges() {
        let charge = FULL_CHARGE.min(board.defenders[side].charge + 1);
        sentence += &format!(" The next throw would have {charge} of {FULL_CHARGE} charges.");
    }
    let has_choice_of_hold = physics.longest_hold > LEAST_HOLD_TICKS.cast_unsigned();
    let uses: &[_] = if has_choice_of_hold { &["aim_at", "aggression"] } else { &["aim_at"] };
    Choice::new(Mode::Catch, sentence).uses(uses)
}

/// The pixels of the board that lie between two corners.
fn area(a: Point, b: Point) -> [i32; 4] {
    let span = |a: i32, b: i32| [a.min(b), a.max(b)].map(|it| it.clamp(0, ARENA) / PIXEL);
    let ([left, right], [top, bottom]) = (span(a.x, b.x), span(a.y, b.y));
    [left, top, right - left, bottom - top]
}
