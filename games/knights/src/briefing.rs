//! The rules as a model is told them. Every number comes from the config or the rules' constants.

use cogcade_engine::Seat;
use cogcade_engine::info::TICKS_PER_SECOND;
use cogcade_engine::text::NOTE_RUNES;
use serde_json::json;

use crate::arena::shapes::{GAPS, SPINNER_X, WESTMOST};
use crate::arena::{HEIGHT, INSIDE_X, WALL_X, WIDTH, YARD_X};
use crate::config::{Role, Scenario, Tuning};
use crate::geometry::UNITS_PER_PIXEL;
use crate::pilot::{ARCHER_SIGHT, ARRIVAL_RADIUS, KNIGHT_SIGHT};
use crate::rules::Hero;
use crate::rules::heroes::MAX_SPEED;
use crate::rules::packs::{PACK_SPACING, PACK_SPREAD, assault_size};
use crate::rules::roster::SHOUT_LENGTH;
use crate::view::{pixels_per_second, spawns_per_second};

pub fn write(scenario: &Scenario, seat: Seat) -> String {
    let tuning = &scenario.tuning;
    let mut parts = vec![goal(scenario, seat), arena(scenario), fighters(tuning)];
    parts.extend(tuning.has_packs().then(|| packs(tuning)));
    parts.extend((tuning.zombie_rush_speed > 0).then(|| rush(tuning)));
    parts.extend([orders(tuning), reply(scenario, seat)]);
    parts.join("\n\n")
}

/// A span of ticks, to a hundredth of a second.
fn seconds(ticks: i32) -> String {
    format!("{} s", (f64::from(ticks) * 100.0 / f64::from(TICKS_PER_SECOND)).round() / 100.0)
}

fn goal(scenario: &Scenario, seat: Seat) -> String {
    let Tuning { max_games, max_ticks, round_target, clear_bonus, .. } = scenario.tuning;
    let squad: Vec<_> = seat.others().map(|other| scenario.cast[other].alias.name()).collect();
    format!(
        "You command {alias}, one of four heroes who defend a gate against zombies. The others are \
    {squad}; each has a commander of its own.

GOAL
The episode has {max_games} wave(s) of up to {length} each. A wave ends early, for everyone, as \
    soon as one zombie reaches the gate or any one hero dies. The next wave starts afresh.
The score is shared: each kill is 1 point, each wave that lasts its full time is {clear_bonus} \
    more, and {full} points make a perfect score. Half of that is a win. A wave that ends early \
    also forfeits the kills still to come, so staying alive comes first.",
        alias = scenario.cast[seat].alias,
        squad = squad.join(", "),
        length = seconds(max_ticks),
        full = i64::from(max_games) * i64::from(round_target),
    )
}

fn arena(scenario: &Scenario) -> String {
    let (gate_x, spawn_points) = (scenario.tuning.gate_x, &scenario.march.spawn_points);
    let entry = if scenario.tuning.has_packs() { "in packs" } else { "at a random y" };
    let known = match scenario.tuning.version() {
        1 => "Your view does not list them.".into(),
        _ => format!(
            "The gaps of both walls are centred on y = {GAPS:?}. Your view repeats them under wall, \
             and lists no other obstacle. Heroes block each other, so two that must pass need \
             different x. your_last_directive is your own last note."
        ),
    };
    format!(
        "ARENA
It is {WIDTH} by {HEIGHT} px; x grows east and y south. The gate is the whole line x = {gate_x}. \
    Zombies enter {entry} on x = {spawn_x}. Heroes start each wave on x = {start_x}.
The ground is open west of x = {WESTMOST} and east of x = {WALL_X}. On each of those lines stands a \
    wall with six narrow gaps. Between them are rows of pillars, with spinning blocks at x = \
    {SPINNER_X} and x = {east_spinner}. Obstacles stop bodies, arrows and maces, but not a \
    zombie's bite. {known}",
        spawn_x = spawn_points[0].x,
        start_x = Hero::starting_point(&scenario.tuning, Seat::ALL[0]).x,
        east_spinner = WIDTH - 1 - SPINNER_X,
    )
}

fn fighters(tuning: &Tuning) -> String {
    let Tuning { zombie_hp, zombie_reach, zombie_lunge_px, spawn_cap_alive, .. } = tuning;
    let Tuning { knight_reach, knight_damage, arrow_range, arrow_damage, .. } = tuning;
    let blows = |damage: i32| zombie_hp.unsigned_abs().div_ceil(damage.unsigned_abs());
    format!(
        "FIGHTERS
Zombies have {zombie_hp} hp and walk the shortest way to the gate at {zombie_speed} px/s. One that \
    comes within {zombie_lunge_px} px of a hero lunges: it heads straight for the nearest hero, at \
    the same speed. Within {zombie_reach} px it kills. {first_rate} enter a second at first, \
    rising to {last_rate} after {ramp}, with at most {spawn_cap_alive} alive.
Knights walk at {knight_speed} px/s. A swing does {knight_damage} damage to every zombie in a \
    {arc}-degree wedge that reaches {knight_reach} px ahead, once every {swing_period}. A zombie \
    takes {swings} swing(s).
Archers walk at {archer_speed} px/s. They shoot up to {arrow_range} px, once every {shot_period}. \
    An arrow flies at {arrow_speed} px/s, passes through heroes, and does {arrow_damage} damage to \
    the first zombie it meets. A zombie takes {arrows} arrow(s).
Heroes turn slowly, so zombies that arrive from two sides at once are deadly.",
        zombie_speed = pixels_per_second(tuning.zombie_speed),
        first_rate = spawns_per_second(tuning.spawn_start_per_mille),
        last_rate = spawns_per_second(tuning.spawn_max_per_mille),
        ramp = seconds(tuning.spawn_saturate_ticks),
        knight_speed = pixels_per_second(MAX_SPEED),
        arc = tuning.knight_arc_brads * 2 * 360 / 256,
        swing_period = seconds(tuning.knight_cooldown + tuning.swing_ticks),
        swings = blows(*knight_damage),
        archer_speed = pixels_per_second(MAX_SPEED * tuning.archer_speed_pct / 100),
        shot_period = seconds(tuning.arrow_cooldown),
        arrow_speed = pixels_per_second(tuning.arrow_speed),
        arrows = blows(*arrow_damage),
    )
}

fn packs(tuning: &Tuning) -> String {
    let (period, distance) = (tuning.pack_ticks, tuning.zombie_spawn_x - WALL_X);
    let last = (tuning.max_ticks - 1) / period * period;
    format!(
        "PACKS
Every {every} comes an assault: {first_size} zombies in the first, and {last_size} in the last. It \
    is split unevenly into at most {most} pack(s), each at a different gap of the east wall, chosen \
    at random. A pack enters within {PACK_SPREAD} px of its gap's y, one zombie every {spacing}, \
    and walks straight to the gap in {crossing}.
Each pack is announced {warning} before it enters, in your view's packs, soonest first. gap_y is \
    its gap, size the zombies still to enter, enters_in_ticks the wait ({TICKS_PER_SECOND} ticks \
    are 1 s), and your_walk_ticks the time that you need to walk to its y. Every commander sees \
    the same packs. Only a hero that stands east of the wall can fight a pack before its gap.",
        every = seconds(period),
        first_size = assault_size(tuning, period as u32),
        last_size = assault_size(tuning, last as u32),
        most = tuning.packs_at_once,
        spacing = seconds(PACK_SPACING as i32),
        crossing = seconds(distance * UNITS_PER_PIXEL / tuning.zombie_speed),
        warning = seconds(tuning.pack_warning_ticks),
    )
}

fn rush(tuning: &Tuning) -> String {
    format!(
        "THE RUSH
A zombie that gets through the east wall, to x < {INSIDE_X}, rushes to the gate at {speed} px/s. It \
    no longer lunges, but still kills any hero in its reach. Maces miss it; only arrows hurt it.",
        speed = pixels_per_second(tuning.zombie_rush_speed),
    )
}

fn orders(tuning: &Tuning) -> String {
    let Tuning { role_standoff, screen_standoff, archer_range, .. } = tuning;
    format!(
        "ORDERS
Every {turn} all four commanders give one order at the same moment. You see the intent, note and \
    say of the others' previous orders, and nothing of their present ones. Until the next turn a \
    pilot carries yours out: it walks around obstacles to within {ARRIVAL_RADIUS} px of its goal, \
    turns to the nearest zombie in sight (within {KNIGHT_SIGHT} px for a knight, {ARCHER_SIGHT} px \
    for an archer) and attacks when it can. It never dodges. The leader is the zombie with the \
    shortest walk to the gate (gate_px), and is first in your view's list.
- intercept: go for the leader. A knight closes in. An archer stays put if it has a clear shot, \
    and otherwise heads for a spot {role_standoff} px from the leader on the gate's side.
- focus: go for whichever zombie is nearest to target at each moment. A knight closes in. An \
    archer stays put if it has a clear shot, and otherwise seeks one from {archer_range} px away.
- screen: stand {screen_standoff} px from the leader, on the gate's side.
- hold: stand at target.
- fall_back: walk to target's y, at target's x or x = {YARD_X}, whichever is further west, WITHOUT \
    attacking. To give ground and keep fighting, use hold.
- regroup: walk to the middle of the other three heroes.
With no zombie alive, intercept, focus and screen walk to target.",
        turn = seconds(tuning.turn_ticks),
    )
}

fn reply(scenario: &Scenario, seat: Seat) -> String {
    let alias = scenario.cast[seat].alias;
    let x = if alias.role == Role::Knight { 900 } else { 700 };
    let cog = json!({
        "id": alias, "intent": "hold", "target": [x, 330], "face": [1200, 330], "say": "middle",
    });
    let example = json!({ "note": "I have the middle", "cogs": [cog] });
    format!(
        "REPLY
Answer with one JSON object and nothing else. cogs is a list of exactly one order, your own. It \
    must have id, which is \"{alias}\"; intent, spelt as above; and target, whatever the intent. It \
    may have face, which is where to look while no zombie is in sight, and say, a shout of up to \
    {SHOUT_LENGTH} ASCII characters. target and face are two numbers, [x, y]. Beside cogs you may \
    put a note of up to {NOTE_RUNES} characters. Your squad reads note and say on the next turn. \
    Use no other key. For example:
{example}"
    )
}
