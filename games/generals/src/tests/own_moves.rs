//! Moves that a seat lists in an order, or makes turn by turn.

use cogcade_engine::replay::Record;
use cogcade_engine::{Compatibility, Events, Rules, Seat, Value, object, reply, to_value};
use cogcade_testkit::{EVERYTHING, commanders, parse};
use serde_json::json;

use super::{BLUE, GAME, RED, new_game, next_red_move, staged_skirmish, variant};
use crate::Generals;
use crate::board::Kind::{Crown, Mountain, Plain};
use crate::order::{Intent, MAX_MOVES, Order, Plan, Step};
use crate::rules::{Input, RawMove, Rng, Sight};

const fn step(from: [u8; 2], to: [u8; 2]) -> Step {
    Step { from, to, half: false }
}

/// A random intent and reserve, with a random walk of the main stack.
pub fn wandering(game: &Generals, seat: Seat, rng: &mut Rng) -> Order {
    let sight: Sight = game.world.sight(seat);
    let (grid, mut at, mut moves) = (sight.grid(), sight.main_stack(), Vec::new());
    for _ in 0..rng.below(10) {
        if let Some(next) = grid.sides(at)[rng.below(4)] {
            moves.push(Step { half: rng.below(4) == 0, ..Step::between(grid, at, next) });
            at = next;
        }
    }
    let intent = Intent::ALL[rng.below(Intent::ALL.len())];
    Order { moves, ..Plan { intent, reserve: rng.below(8) as u32, ..Plan::FIRST }.order(grid) }
}

#[test]
fn listed_moves_are_played_one_a_turn_and_then_the_captain_takes_over() {
    let mut world = staged_skirmish(&[([0, 0], Crown, Some(RED), 21), ([1, 1], Mountain, None, 0)]);
    world.install(RED, Plan { reserve: 5, ..Plan::attack(world.board.grid.cell([7, 0])) });
    world.realms[RED].own_moves.waiting.extend([
        step([0, 0], [0, 1]),
        step([0, 1], [1, 1]),
        step([7, 0], [6, 0]),
        step([0, 1], [0, 3]),
        step([0, 1], [255, 1]),
        Step { half: true, ..step([0, 1], [0, 2]) },
    ]);
    let played = [(); 3].map(|()| next_red_move(&mut world).unwrap());
    assert_eq!(played, [([0, 0], [0, 1], 15), ([0, 1], [0, 2], 7), ([0, 1], [0, 0], 7)]);
    let own = &world.realms[RED].own_moves;
    assert_eq!((own.played, own.skipped), (2, 4));
}

#[test]
fn only_under_defend_does_a_rescue_come_before_the_list() {
    let first_move = |intent| {
        let mut world =
            staged_skirmish(&[([0, 1], Plain, Some(RED), 30), ([1, 1], Plain, Some(BLUE), 20)]);
        world.install(RED, Plan::only(intent));
        world.realms[RED].own_moves.waiting.push_back(step([0, 1], [0, 2]));
        next_red_move(&mut world).unwrap().1
    };
    assert_eq!([Intent::Defend, Intent::Expand].map(first_move), [[0, 0], [0, 2]]);
}

fn read(id: &str, reply: Value) -> Result<(Value, usize), String> {
    let reading = reply::read(&new_game(variant(id)), RED, &reply.to_string())?;
    Ok((to_value(&reading.order)["moves"].take(), reading.repairs.lines.len()))
}

#[test]
fn whatever_a_list_of_moves_needs_interpreting_is_a_repair() {
    let (plain, half) = (
        json!({ "from": [1, 1], "to": [2, 1] }),
        json!({ "from": [1, 1], "to": [2, 1], "half": true }),
    );
    for (given, kept, repairs) in [
        (json!([plain, half]), json!([plain, half]), 0),
        (json!([{ "from": [1, 1], "to": [2, 1], "half": false }]), json!([plain]), 0),
        (json!([]), Value::Null, 0),
        (Value::Null, Value::Null, 0),
        (plain.clone(), json!([plain]), 1),
        (
            json!([[[1, 1], [2, 1]], { "From": "1,1", "TO": [2, 1], "half": "true" }]),
            json!([plain, half]),
            1,
        ),
        (
            json!([{ "from": [1, 1], "to": [3, 1] }, { "from": [15, 0], "to": [16, 0] }, 7, plain]),
            json!([plain]),
            1,
        ),
        (json!("east"), Value::Null, 1),
        (json!(vec![&plain; 500]), json!(vec![&plain; MAX_MOVES]), 1),
    ] {
        assert_eq!(read("skirmish", json!({ "moves": given })), Ok((kept, repairs)), "{given}");
    }
    assert_eq!(read("ffa", json!({ "intent": "raid", "moves": [plain] })), Ok((Value::Null, 1)));
    assert!(read("ffa", json!({ "moves": [plain] })).is_err());
}

#[test]
fn a_list_is_recorded_and_lasts_for_one_plan() {
    let setup = GAME.configure(&object(json!({ "ownMoves": true, "mountainPct": 0 }))).unwrap();
    let mut episode = setup.start(1, &commanders(), EVERYTHING);
    let home = parse(&episode.state().view(RED))["your_general"]["cell"].take();
    let [x, y] = [0, 1].map(|axis| home[axis].as_u64().unwrap() as u8);
    let there_and_back = [step([x, y], [x + 1, y]), step([x + 1, y], [x, y])];
    let list = json!({ "reserve": 0, "moves": there_and_back.repeat(10) });
    let told = [json!({ "reserve": 999 }), list.clone(), json!({})].map(|order| {
        episode.submit(RED, &order.to_string(), 0).unwrap();
        episode.step();
        episode.advance();
        parse(&episode.state().view(RED))["how_it_went"].to_string()
    });
    assert!(told[1].contains("8 played, 0 impossible, 12 not reached"), "{told:?}");
    assert!(!told[2].contains("moves"), "{told:?}");
    episode.stop_for_deadline();
    let playback = GAME.open(episode.replay().unwrap()).unwrap();
    assert_eq!(playback.outline().verdict.problem, None);
    assert!(playback.orders().iter().any(|it| it.given.order["moves"] == list["moves"]));
}

#[test]
fn a_raw_move_replaces_the_captains_for_one_turn_and_only_in_version_2() {
    let text = r#"{"k":"input","moves":[{"step":{"from":[0,0],"to":[0,1]}},"pass",null,null]}"#;
    let record = Record::Chat(RED, text.into(), cogcade_engine::replay::ChatKind::Input);
    let (mut game, mut input) = (new_game(variant("skirmish")), Input::default());
    new_game(variant("ffa")).read_record(&mut input, &record).unwrap();
    assert_eq!(input.raw[RED], None);
    game.read_record(&mut input, &record).unwrap();
    assert_eq!(input.raw[BLUE], Some(RawMove::Pass));

    game.world = staged_skirmish(&[([0, 0], Crown, Some(RED), 9), ([7, 0], Crown, Some(BLUE), 9)]);
    game.world.install(BLUE, Plan::FIRST);
    let mut movers = |input: &Input| {
        game.step(input, &mut Events::default());
        [RED, BLUE].map(|seat| game.world.realms[seat].last_move.map(|it| it.to.index()))
    };
    assert_eq!(movers(&input), [Some(8), None]);
    assert!(movers(&Input::default()).iter().all(Option::is_some));
}
