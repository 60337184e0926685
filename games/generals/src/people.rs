//! The game in words and controls for a person.

use cogcade_engine::form::{Choice, Form};
use cogcade_engine::{Controls, Hand, SEATS, Seat};

use crate::art::CELL_PIXELS;
use crate::board::Holdings;
use crate::order::{CityPolicy, Intent, Step};
use crate::pilot::Captain;
use crate::results;
use crate::rules::{CONQUEST, Fall, Sight, Terms, World};
use crate::team::alias;

/// The pace of play for a person who moves their own armies.
const STEERED_TURNS_PER_SECOND: u32 = 2;

pub fn goal(&Terms { max_turns, rules, .. }: &Terms) -> String {
    if rules.land_points {
        return format!(
            "Every cell that you hold earns a point on each of {max_turns} turns, and the most \
             points win. Take a rival's crown to gain all its land, and do not lose your own."
        );
    }
    format!(
        "Find your rivals' crowns in the fog and take them, and do not lose your own. The last \
         crown standing wins, or else the most land after {max_turns} turns."
    )
}

pub fn fate(world: &World, seat: Seat) -> Option<String> {
    let Fall { turn, by } = world.realms[seat].fall?;
    Some(format!("Lost its crown to {} on turn {turn}", alias(by)))
}

/// Names the count that parted first place from second.
pub fn outcome(world: &World) -> String {
    let (ranks, mut seats) = (results::ranks(world), Seat::ALL);
    seats.sort_by_key(|&seat| ranks[seat]);
    let [first, second] = [seats[0], seats[1]];
    let (winner, rival) = (alias(first), alias(second));
    if world.ending == Some(CONQUEST) {
        let taken = world.realms[first].tally.crowns_taken;
        return format!(
            "{winner} has the last crown standing, and took {taken} of the other {}.",
            SEATS - 1
        );
    }
    let counts = |seat: Seat| {
        let Holdings { land, army, cities } = world.board.holdings[seat];
        [world.realms[seat].tally.points, land, army, cities]
    };
    let merits = [
        "earned the most points by holding land",
        "holds the most land",
        "is level on land and has the larger army",
        "is level on land and army, and has more cities",
    ];
    let mut margins = merits.into_iter().zip(counts(first)).zip(counts(second));
    let Some(((merit, own), other)) = margins.find(|((_, own), other)| own != other) else {
        return format!("Time ran out with {winner} and {rival} level on every count.");
    };
    let despite = if world.realms[first].is_alive() { "" } else { ", though it lost its crown," };
    format!("Time ran out, and {winner}{despite} {merit}: {own} against {rival}'s {other}.")
}

pub fn form(terms: &Terms) -> Form {
    let intents = Intent::ALL.map(|intent| {
        let choice = Choice::new(intent, intent_in_words(intent, terms));
        if intent == Intent::Attack { choice.uses(&["target"]) } else { choice }
    });
    let cities = CityPolicy::ALL.map(|policy| {
        let sentence = match policy {
            CityPolicy::Never => "Leave neutral cities alone.",
            CityPolicy::Cheap => "First take a nearby city if you have over twice its garrison.",
            CityPolicy::Always => "First take a nearby city as soon as you outnumber its garrison.",
        };
        Choice::new(policy, sentence)
    });
    let form = Form::default().choices("intent", intents).choices("cities", cities);
    if terms.rules.own_moves { form } else { form.hide("moves") }
}

pub fn controls(terms: &Terms) -> Option<Controls> {
    terms.rules.own_moves.then(|| Controls {
        help:
            "Click one of your cells, and then its neighbours one after another, or drag, or use \
               the arrow keys. All but one of the army there moves a cell on each turn."
                .into(),
        buttons: Vec::new(),
        cell_pixels: Some(CELL_PIXELS.into()),
        ticks_per_second: Some(STEERED_TURNS_PER_SECOND),
    })
}

/// The first move of a person's path that can be played now. Those before it are dropped.
pub fn next_step(world: &World, seat: Seat, hand: &mut Hand) -> Option<Step> {
    let sight: Sight = world.sight(seat);
    let captain = Captain::new(sight);
    std::iter::from_fn(|| hand.path.pop_front())
        .filter_map(|it| Step::checked(sight.grid(), it.from.map(i64::from), it.to.map(i64::from)))
        .find(|&step| captain.own_move(step, 0).is_some())
}

fn intent_in_words(intent: Intent, terms: &Terms) -> &'static str {
    match intent {
        Intent::Expand => "Your largest army takes the nearest empty land.",
        Intent::Gather => "Your other armies join the largest, one at a time.",
        Intent::Attack => {
            "Your largest army marches on the cell that you click, or else on the nearest rival."
        }
        Intent::Defend if terms.rules.crown_guard => {
            "Your armies walk home to the crown, and rush there when a rival could take it."
        }
        Intent::Defend => {
            "Your largest army walks home while the crown is exposed; otherwise you expand."
        }
        Intent::Scout => "The army nearest to the fog explores it.",
        Intent::Raid => {
            "Your largest army goes for a rival's crown. Until you have seen one, you scout."
        }
    }
}
