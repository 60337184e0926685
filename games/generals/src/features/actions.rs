//! Actions as orders and as moves.

use cogcade_engine::spaces::{Head, nearest_choice};
use cogcade_engine::{Events, RawControl, Rules, Seat};

use crate::board::{Cell, Frame, Grid};
use crate::config::Config;
use crate::order::{CityPolicy, Intent, MAX_RESERVE, MAX_SCOUTS, Order, Step};
use crate::pilot::Captain;
use crate::rules::{Generals, Input, RawMove, Sight};

const RESERVES: [u32; 8] = [0, 10, 20, 40, 80, 160, 320, MAX_RESERVE];
const DIRECTIONS: usize = 4;
const PASS: [u32; 2] = [0, 0];

fn head(name: &'static str, choices: u32, meaning: &'static str) -> Head {
    Head { name, choices, meaning }
}

pub fn heads(config: &Config) -> Vec<Head> {
    vec![
        head("intent", Intent::ALL.len() as u32, "expand, gather, attack, defend, scout, raid"),
        head("target_enabled", 2, "1 if x and y name a target"),
        head("x", config.board_w, "the target's column"),
        head("y", config.board_h, "the target's row"),
        head("reserve", RESERVES.len() as u32, "0, 10, 20, 40, 80, 160, 320, 999"),
        head("cities", CityPolicy::ALL.len() as u32, "never, cheap, always"),
        head("scouts", MAX_SCOUTS + 1, "scouting turns in every four"),
    ]
}

/// A cell and a direction are one head, so that its mask can be exact.
pub fn raw_heads(config: &Config) -> Vec<Head> {
    let moves = 1 + DIRECTIONS as u32 * config.board_w * config.board_h;
    let meaning = "0 passes; 1 + 4 * cell + direction moves from a cell, counted row by row, to \
                   the north, west, east or south";
    let heads = [head("move", moves, meaning), head("half", 2, "send all but one, send half")];
    if config.terms().rules.own_moves { heads.into() } else { Vec::new() }
}

pub fn action_order(action: &[u32]) -> Order {
    let &[intent, has_target, x, y, reserve, cities, scouts] = action else {
        panic!("an action has one choice for each head");
    };
    Order {
        intent: Intent::ALL[intent as usize],
        target: (has_target == 1).then_some([x.into(), y.into()]),
        reserve: RESERVES[reserve as usize],
        cities: CityPolicy::ALL[cities as usize],
        scouts,
        moves: Vec::new(),
        note: String::new(),
    }
}

pub fn order_action(grid: &Grid, order: &Order) -> Vec<u32> {
    let [x, y] = order.target.map_or([0, 0], |target| grid.point(grid.clamp(target)));
    let (has_target, reserve) = (order.target.is_some(), nearest_choice(RESERVES, order.reserve));
    let (intent, cities) = (order.intent as u32, order.cities as u32);
    vec![intent, has_target.into(), x as u32, y as u32, reserve, cities, order.scouts]
}

/// Takes an order's target out of the seat's frame, or into it.
pub fn mirrored(grid: &Grid, seat: Seat, mut order: Order) -> Order {
    let mirror = |target| grid.point(Frame::of(seat).cell(grid, grid.clamp(target)));
    order.target = order.target.map(|target| mirror(target).map(|it| it as i64));
    order
}

pub const RAW: RawControl<Generals> = RawControl { steer, input_action, mask };

/// The step that a choice of `move` names, unless it is a pass or leaves the board.
fn chosen_step(grid: &Grid, seat: Seat, choice: usize) -> Option<Step> {
    let (place, frame) = (choice.checked_sub(1)?, Frame::of(seat));
    let from = Cell::new(place / DIRECTIONS);
    let to = grid.sides(from)[place % DIRECTIONS]?;
    Some(Step::between(grid, frame.cell(grid, from), frame.cell(grid, to)))
}

/// The choices of `move` that start from a cell of the board.
fn choices_from(grid: &Grid, seat: Seat, cell: Cell) -> impl Iterator<Item = usize> {
    (1 + DIRECTIONS * Frame::of(seat).cell(grid, cell).index()..).take(DIRECTIONS)
}

/// The raw action that makes a step. It is a pass for none, or for one that is not on the board.
pub fn move_action(game: &Generals, seat: Seat, step: Option<Step>) -> Vec<u32> {
    let grid = &game.world.board.grid;
    let action = |step: Step| {
        let ([from, _], whole) = (step.cells(grid)?, Step { half: false, ..step });
        let is_it = |&choice: &usize| chosen_step(grid, seat, choice) == Some(whole);
        Some([choices_from(grid, seat, from).find(is_it)? as u32, step.half.into()])
    };
    step.and_then(action).unwrap_or(PASS).into()
}

fn steer(game: &Generals, input: &mut Input, seat: Seat, action: &[u32]) {
    let [choice, half] = action.try_into().unwrap_or(PASS);
    let step = chosen_step(&game.world.board.grid, seat, choice as usize);
    let raw = step.map_or(RawMove::Pass, |step| RawMove::Step(Step { half: half == 1, ..step }));
    input.raw[seat] = Some(raw);
}

/// The captain is part of the rules, so his move is known only once it is played.
fn input_action(game: Generals, input: &Input, seat: Seat) -> Vec<u32> {
    let (sight, mut after): (Sight, _) = (game.world.sight(seat), game.clone());
    after.step(input, &mut Events::default());
    let step = after.world.realms[seat].last_move.map(|made| {
        let (army, sent) = (sight.own_army(made.from), made.amount.get());
        let half = nearest_choice([army - 1, army / 2], sent) == 1;
        Step { half, ..Step::between(sight.grid(), made.from, made.to) }
    });
    move_action(&game, seat, step)
}

fn mask(game: &Generals, seat: Seat, allowed: &mut [bool]) {
    let sight: Sight = game.world.sight(seat);
    let (grid, captain) = (sight.grid(), Captain::new(sight));
    allowed[1..=DIRECTIONS * grid.area()].fill(false);
    for choice in sight.stacks().iter().flat_map(|cell| choices_from(grid, seat, cell)) {
        let step = chosen_step(grid, seat, choice);
        allowed[choice] = step.is_some_and(|step| captain.own_move(step, 0).is_some());
    }
}
