//! What a seat may not know must not reach it.

use cogcade_engine::{Audience, Compatibility, Events, Orders, Seat, to_json};
use cogcade_testkit::{features, frame};

use super::{install, positions, random_order};
use crate::board::{Board, Cell, Kind};
use crate::rules::{Rng, Sight, World};
use crate::{Generals, INFO};

/// The same game to this seat, with the same standings, but otherwise as different as can be.
fn reshuffled(game: &Generals, seat: Seat, rng: &mut Rng) -> Generals {
    let (world, sight): (_, Sight) = (&game.world, game.world.sight(seat));
    let mut tiles = world.board.tiles().to_vec();
    let hidden: Vec<_> = (sight.grid().all - sight.visible()).iter().map(Cell::index).collect();
    for _ in 0..hidden.len() * 4 {
        let [a, b] = [(); 2].map(|()| hidden[rng.below(hidden.len())]);
        let are_unknown = [a, b].iter().all(|&it| sight.unknown().contains(Cell::new(it)));
        let kinds = [tiles[a].kind, tiles[b].kind];
        if tiles[a].owner.is_some() && tiles[a].owner == tiles[b].owner {
            let moved = rng.below(tiles[a].army as usize + 1) as u32;
            tiles[a].army -= moved;
            tiles[b].army += moved;
        } else if !kinds.contains(&Kind::Crown) && (are_unknown || kinds[0] == kinds[1]) {
            tiles.swap(a, b);
        }
        if tiles[a].kind == Kind::City && tiles[a].owner.is_none() {
            tiles[a].army = rng.below(40) as u32;
        }
    }
    let board = Board::new(sight.grid().clone(), &tiles);
    assert_eq!(board.holdings, world.board.holdings);

    let mut other = game.clone();
    other.world = World::new(world.terms, board, world.realms.map(|it| it.home), world.turn);
    other.world.missions[seat] = world.missions[seat];
    other.world.rota = rng.below(4);
    other.world.ending = world.ending;
    other.world.realms[seat] = world.realms[seat].clone();
    for rival in seat.others() {
        install(&mut other, rival, &random_order(&game.config, rng));
        other.world.realms[rival].fall = world.realms[rival].fall;
        other.world.realms[rival].tally.points = world.realms[rival].tally.points;
        other.last_orders[rival].note = "a secret".into();
    }
    other
}

fn all_that_reaches(game: &Generals, seat: Seat) -> impl PartialEq + use<> {
    let features = features(game, &game.config, seat);
    let baselines = 0..INFO.baselines.len();
    let orders: Vec<_> =
        baselines.map(|baseline| cogcade_testkit::baseline(game, baseline, seat)).collect();
    let next_move = |mut game: Generals| {
        game.world.play_turn(&mut Events::default());
        game.world.realms[seat].last_move
    };
    let move_under = |order| {
        let mut game = game.clone();
        install(&mut game, seat, order);
        next_move(game)
    };
    let moves: Vec<_> = orders.iter().map(move_under).chain([next_move(game.clone())]).collect();
    let texts = (to_json(&game.view(seat)), game.briefing(seat), game.seat_messages(seat));
    let pictures = [Audience::Seat(seat), Audience::Public].map(|audience| frame(game, audience));
    (texts, features, orders, moves, pictures)
}

#[test]
fn what_the_fog_hides_changes_no_view_plan_or_move() {
    let (mut rng, mut changed_boards) = (Rng::new(1), 0);
    for (game, seat) in positions().zip(Seat::ALL.into_iter().cycle()) {
        let other = reshuffled(&game, seat, &mut rng);
        changed_boards += usize::from(other.world.board.tiles() != game.world.board.tiles());
        let is_same = all_that_reaches(&game, seat) == all_that_reaches(&other, seat);
        assert!(is_same, "seat {seat} on turn {}", game.world.turn);
    }
    assert!(changed_boards >= 28, "only {changed_boards} boards had anything to hide");
}
