//! The rules as a model is told them. They are the same for every seat.

use cogcade_engine::info::TICKS_PER_SECOND;
use cogcade_engine::text::NOTE_RUNES;

use crate::config::Config;
use crate::geometry::{
    ARENA, BALL_HALF, BRICK_COLUMNS, Direction, FACE_DEPTH, FAR_DEPTH, NEAR_DEPTH, TRAVEL,
    WIDEST_LEAN, brick_column, in_cu,
};
use crate::order::{LONGEST_LEAD, SAY_RUNES, Stance};
use crate::pilot::{LEAST_CAMP_REACH, LEAST_HOLD_TICKS, SIGHT_TICKS};
use crate::rules::{
    ALL_LIVES_SCORE, BallId, CHIP_SCORE, CROWN_SCORE, DRIVE_STEP, FULL_CHARGE, FULL_DRIVE,
    KNOCKOUT_SCORE, SAVE_SCORE, in_points,
};
use crate::view::Real;

/// It names no colour or ball, so that it is valid for every seat on every turn.
const EXAMPLE: &str = r#"{"note":"Two balls are close, so I block","stance":"guard","target_ball":"any","aim_at":"none","post":0,"lead_ticks":12,"aggression":0.8,"say":"your turn"}"#;

pub fn write(config: &Config) -> String {
    let parts = [arena(config), charges(config), scoring(config), turns(config), reply(config)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// A passage that only some configs need.
fn only_if(is_needed: bool, passage: String) -> String {
    if is_needed { passage } else { String::new() }
}

fn arena(config: &Config) -> String {
    let physics = config.physics();
    let far_bar = format!(
        " A second bar, {} long, runs at depth {} and steers itself.",
        in_cu(2 * physics.far_half),
        in_cu(FAR_DEPTH),
    );
    let bricks = format!(
        " Between bar and mouth stand {} bricks, within {} of the middle; each turns one ball back \
         and is gone.",
        BRICK_COLUMNS * physics.brick_rows,
        in_cu(brick_column(BRICK_COLUMNS - 1).high),
    );
    format!(
        "You command one of four cabinets in THE CABINET, a free-for-all of bars and balls.\n\n\
         ARENA\n\
         The arena is a square {side} units wide; x runs right and y up from its bottom left \
         corner. RED defends the south side, BLUE the east, GREEN the north and YELLOW the west. \
         On your own side, depth is the distance into the arena, and along is the distance from \
         the side's middle. Along rises counter-clockwise: from RED toward BLUE, BLUE toward \
         GREEN, GREEN toward YELLOW and YELLOW toward RED.\n\
         Your mouth is the opening within {mouth} of the middle; the rest of the side is wall. \
         Your bar is {bar} long and slides at depth {depth}, as far as {travel} either way, at up \
         to {bar_speed} a tick.{far_bar}{bricks}\n\
         Balls in play: {balls}, each {ball} wide, served from the centre at {serve} a tick. Every \
         return adds {gain}, up to {top}. A bar returns a ball at one of {angles} angles, up to \
         {widest} degrees from straight: the further from the bar's middle it lands, and the \
         faster the bar is moving, the more it leans that way.{one_way}",
        side = in_cu(ARENA),
        mouth = in_cu(physics.mouth_half),
        bar = in_cu(2 * physics.near_half),
        depth = in_cu(NEAR_DEPTH),
        travel = in_cu(TRAVEL),
        bar_speed = in_cu(FULL_DRIVE * DRIVE_STEP),
        far_bar = only_if(physics.has_far_bar, far_bar),
        bricks = only_if(physics.brick_rows > 0, bricks),
        one_way = only_if(
            physics.has_single_save,
            " A ball that is moving away from a side passes through that side's bar.".into(),
        ),
        balls = physics.ball_count,
        ball = in_cu(2 * BALL_HALF),
        serve = in_cu(physics.serve_speed),
        gain = in_cu(physics.speed_gain),
        top = in_cu(physics.top_speed),
        angles = 2 * WIDEST_LEAN + 1,
        widest = Direction::new(2 * WIDEST_LEAN).degrees(),
    )
}

fn charges(config: &Config) -> String {
    let physics = config.physics();
    let fireballs = format!(
        " A throw with all {FULL_CHARGE} is a fireball until a bar touches it: if it takes a rival's \
         life, you win back one that you have lost."
    );
    let charges = format!(
        "CHARGES\n\
         Each save stores one charge, up to {FULL_CHARGE}, and a catch is a save too. A throw spends \
         them all, and leaves at {serve} a tick plus {gain} for each, so up to {top}.{fireballs} \
         The view shows every cabinet's charge.",
        serve = in_cu(physics.serve_speed),
        gain = in_cu(physics.charge_speed),
        top = in_cu(physics.throw_speed(FULL_CHARGE)),
        fireballs = only_if(physics.steals_lives, fireballs),
    );
    only_if(physics.has_charges(), charges)
}

fn scoring(config: &Config) -> String {
    let per_life = Real::from(in_points(ALL_LIVES_SCORE) / f64::from(config.starting_lives));
    format!(
        "WINNING\n\
         Starting lives: {lives}. A ball in your mouth costs one. With none left you are out, and \
         your side becomes solid wall. The game ends when one cabinet is left, or after {ticks} \
         ticks. The winner has the most lives; ties go to more bricks standing, then more saves.\n\
         Points, none of them negative: {per_life} for each life you keep; {crown} for winning; \
         {knockout} for each life taken by a ball that you touched last; {chip} for each rival's \
         brick that such a ball breaks; {save} for each save, which is any touch of your bar.",
        lives = config.starting_lives,
        ticks = config.max_ticks,
        per_life = f64::from(per_life),
        crown = in_points(CROWN_SCORE),
        knockout = in_points(KNOCKOUT_SCORE),
        chip = in_points(CHIP_SCORE),
        save = in_points(SAVE_SCORE),
    )
}

fn turns(config: &Config) -> String {
    let gaps = " A rival's brick_cols is false where its wall has a gap.";
    let later_keys = format!(
        " Its arrive_in_ticks_for_you says when it will cross your line, and bound_for whose mouth \
         it will enter if nothing touches it. eliminated lists who is out, and who put them out.{}",
        only_if(config.brick_rows > 0, gaps.into()),
    );
    format!(
        "TURNS\n\
         Every {turn} ticks ({TICKS_PER_SECOND} make a second) play pauses, and all cabinets pick a \
         stance at once. An autopilot then works your bar by that stance until the next turn. The \
         board is public. Who plays each colour, and what they order, is not, and you cannot \
         message anyone.\n\
         In your view, a ball's arrive_at and arrive_in_ticks say whose bar line it reaches first, \
         and when. Its arrive_along says where it will cross YOUR line, perhaps later, or is null. \
         These forecasts look {SIGHT_TICKS} ticks ahead and ignore bars and bricks. A ball meets a \
         bar {early} units before the line, so a slanted one lands short of arrive_along.\
         {later_keys}",
        turn = config.turn_ticks,
        later_keys = only_if(config.version() > 1, later_keys),
        early = in_cu(FACE_DEPTH - NEAR_DEPTH),
    )
}

fn catch(config: &Config) -> String {
    let [least, most] =
        [1, 2].map(|times| (times * LEAST_HOLD_TICKS).cast_unsigned().min(config.hold_ticks_max));
    let ticks = if least == most {
        format!("{most} ticks")
    } else {
        format!("{least} to {most} ticks (longer with more aggression)")
    };
    if config.sure_catch {
        format!(
            "\n  - catch: guards, grabs any ball that lands on the empty bar, holds it for {ticks} \
             and throws it at aim_at's mouth by the quickest way. THE BAR CANNOT MOVE WHILE IT \
             HOLDS A BALL, so another that arrives soon after is likely to get past."
        )
    } else {
        format!(
            "\n  - catch: guards, and tries to grab the ball, hold it for {ticks} and throw it. The \
             grab nearly always comes too late."
        )
    }
}

fn reply(config: &Config) -> String {
    let memory = " Your next view repeats the note as your_last_note, so it can hold a plan.";
    let balls: Vec<_> =
        BallId::ALL[..config.ball_count.into()].iter().map(|ball| ball.name()).collect();
    format!(
        "YOUR REPLY\n\
         The autopilot plays one ball at a time: target_ball if that is bound for your line, or \
         else the next to reach it. It keeps level with that ball until lead_ticks before the \
         arrival, and then heads for the arrival point. With no ball to play it returns to the \
         middle.\n\
         - stance:\n\
         \x20 - guard: meets the ball with the middle of the bar.\n\
         \x20 - aim: meets it off centre, to send it toward aim_at's mouth. The bar's own motion \
         can spoil the shot.\n\
         \x20 - camp: waits at post, and guards only against a ball that will arrive within \
         {reach} + {travel} x aggression of it.\n\
         \x20 - chase: moves at full speed, follows whichever ball is next to reach ANY line, and \
         hits with the bar's tip: toward lower along if aim_at is the neighbour at that end, and \
         otherwise toward higher along.{catch}\n\
         - target_ball: any, or the id ({balls}) of a ball whose state is live in this view; never \
         one that is serving or held. Naming one can leave you open to another that comes sooner.\n\
         - aim_at: the colour, in capitals, of a rival that is not out; or none, with which aim and \
         chase meet the ball as guard does.\n\
         - post: -{travel} to {travel}. Where camp waits.{far_post}\n\
         - lead_ticks: a whole number from 0 to {LONGEST_LEAD}, by default {lead}. The bar sets off \
         this many ticks before the arrival, and spreads each move over as many. A very low value \
         is late but sharp, a very high one is gentle but early, and both guard better than the \
         default.\n\
         - aggression: 0 to 1, by default {aggression}. It has no effect but those named above.\n\
         - note (up to {NOTE_RUNES} characters) and say (up to {SAY_RUNES}): for spectators only.{memory}\n\
         Give all eight keys on every turn, and no others. Spell keys and words exactly as here, \
         write numbers without quotes, and never use null. Reply with one JSON object and nothing \
         else, like this:\n\
         {EXAMPLE}",
        reach = in_cu(LEAST_CAMP_REACH),
        travel = in_cu(TRAVEL),
        catch = only_if(config.catch_enabled, catch(config)),
        memory = only_if(config.version() > 1, memory.into()),
        balls = balls.join(", "),
        far_post = only_if(config.far_paddle, " An idle second bar waits at half of it.".into()),
        lead = Stance::DEFAULT.lead_ticks,
        aggression = Stance::DEFAULT.aggression_share(),
    )
}
