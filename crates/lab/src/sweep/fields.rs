//! What can be varied in a game's order, going by its schema.

use cogcade_engine::{Audience, BySeat, Entrant, Options, Seat, Setup, Value};
use cogcade_sprite::Scene;

use super::parameter::{Parameter, Span};

/// The width of a number's range, where its schema leaves an end open.
const OPEN_WIDTH: f64 = 1000.0;
/// The turns on which the baselines' orders are taken as first guesses.
const SAMPLED_TURNS: [usize; 3] = [0, 3, 9];

/// Each key that takes a word, a flag, a number or a point. Free text and lists are left out.
pub(super) fn fields(setup: &dyn Setup) -> Vec<(String, Parameter)> {
    let schema = setup.game().order_schema();
    let properties = schema["properties"].as_object().into_iter().flatten();
    properties.filter_map(|(key, it)| Some((key.clone(), parameter(it, setup)?))).collect()
}

fn has_type(schema: &Value, name: &str) -> bool {
    let types = &schema["type"];
    types == name || types.as_array().is_some_and(|types| types.contains(&name.into()))
}

fn parameter(schema: &Value, setup: &dyn Setup) -> Option<Parameter> {
    let words = words(schema);
    if !words.is_empty() {
        Some(Parameter::Choice(words))
    } else if has_type(schema, "boolean") {
        Some(Parameter::Choice(vec![false.into(), true.into()]))
    } else if let Some(pixels_per_unit) = schema["x-point"].as_f64() {
        let board = board_pixels(setup);
        let axes = [0, 1].map(|axis| match &schema["prefixItems"][axis] {
            bounded if bounded["maximum"].is_number() => span(bounded),
            _ => Span::whole(0.0, f64::from(board[axis]) / pixels_per_unit - 1.0),
        });
        Some(Parameter::Point { axes, may_be_null: has_type(schema, "null") })
    } else {
        let is_number = has_type(schema, "integer") || has_type(schema, "number");
        is_number.then(|| Parameter::Number(span(schema)))
    }
}

/// An enum with comments on its variants is written as alternatives.
fn words(schema: &Value) -> Vec<Value> {
    let list = |key| schema[key].as_array().into_iter().flatten();
    let own = list("enum").chain(schema.get("const")).cloned();
    own.chain(list("oneOf").chain(list("anyOf")).flat_map(words)).collect()
}

fn span(schema: &Value) -> Span {
    let (low, high) = (schema["minimum"].as_f64(), schema["maximum"].as_f64());
    let low = low.unwrap_or(high.unwrap_or(OPEN_WIDTH / 2.0) - OPEN_WIDTH);
    let high = high.unwrap_or(low + OPEN_WIDTH);
    if has_type(schema, "integer") { Span::whole(low, high) } else { Span::fractional(low, high) }
}

fn board_pixels(setup: &dyn Setup) -> [u16; 2] {
    let entrants = BySeat::from_fn(|_| Entrant::scripted(setup.game().info(), 0));
    let mut scene = Scene::default();
    setup.start(0, &entrants, Options::default()).state().draw(Audience::Spectator, &mut scene);
    scene.size()
}

/// What four of each baseline order on a few turns. Points that work are rare among random ones.
pub(super) fn baseline_orders(setup: &dyn Setup, seed: i64) -> Vec<BySeat<Value>> {
    let (info, mut orders) = (setup.game().info(), Vec::new());
    for baseline in 0..info.baselines.len() {
        let entrants = BySeat::from_fn(|_| Entrant::scripted(info, baseline));
        let mut episode = setup.start(seed, &entrants, Options::default());
        let mut turn = 0;
        while !episode.state().is_finished() && SAMPLED_TURNS.iter().any(|&it| it >= turn) {
            let is_turn = episode.state().turn().is_some();
            episode.step();
            if is_turn && SAMPLED_TURNS.contains(&turn) {
                let given = |seat: Seat| episode.state().standing_order(seat).map(|it| it.order);
                orders.push(BySeat::from_fn(|seat| given(seat).unwrap_or_default()));
            }
            turn += usize::from(is_turn);
        }
    }
    orders
}
