//! Ranks, scores and the results document.

use cogcade_engine::seat::seat_or_none;
use cogcade_engine::{BySeat, EndRule, Ledger, PolicyKind, Reason, Rules, SEATS, Seat};
use schemars::JsonSchema;
use serde::Serialize;

use crate::board::Holdings;
use crate::rules::{ARMY_CAP, CONQUEST, Generals, Realm, World};
use crate::team::alias;

/// An unfinished game reads as one that has run its time.
pub fn ending(world: &World) -> (Reason, EndRule) {
    let ending = world.ending.unwrap_or(EndRule::FullTime);
    (ending.reason(), ending)
}

/// For each seat, the number of seats strictly ahead of it.
pub fn ranks(world: &World) -> BySeat<usize> {
    let merits = BySeat::from_fn(|seat| {
        let Holdings { land, army, cities } = world.board.holdings[seat];
        let Realm { fall, tally, .. } = world.realms[seat];
        let has_conquered = fall.is_none() && world.ending == Some(CONQUEST);
        // Without `landPoints` nobody has any, so those who lasted longest lead.
        (has_conquered, tally.points, fall.map_or(u32::MAX, |fall| fall.turn), land, army, cities)
    });
    merits.map(|merit| merits.values().filter(|other| *other > merit).count())
}

/// Places are worth 1, 2/3, 1/3 and 0, and seats that tie share theirs.
pub fn scores(world: &World) -> BySeat<f64> {
    const LAST: usize = SEATS - 1;
    let ranks = ranks(world);
    ranks.map(|&rank| {
        let tied = ranks.values().filter(|&&other| other == rank).count();
        let worth = |place| (LAST - place) as f64 / LAST as f64;
        (rank..rank + tied).map(worth).sum::<f64>() / tied as f64
    })
}

/// The seat in first place, if it is there alone.
pub fn winner(world: &World) -> Option<Seat> {
    let ranks = ranks(world);
    let mut leaders = Seat::ALL.into_iter().filter(|&seat| ranks[seat] == 0);
    leaders.next().filter(|_| leaders.next().is_none())
}

/// For each seat, the turn on which it fell and the seat that felled it, or -1.
pub fn falls(world: &World) -> (BySeat<i64>, BySeat<i32>) {
    let falls = world.realms.map(|realm| realm.fall);
    (
        falls.map(|fall| fall.map_or(-1, |fall| fall.turn.into())),
        falls.map(|fall| seat_or_none(fall.map(|fall| fall.by))),
    )
}

/// The outcome of a game of gen-generals-io. Arrays are by seat.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Results {
    names: BySeat<String>,
    aliases: BySeat<&'static str>,
    /// 1, 2/3, 1/3 or 0 by place, shared between seats that tie.
    scores: BySeat<f64>,
    win: BySeat<bool>,
    /// The seat that is alone in first place, if there is one.
    winner: Option<usize>,
    reason: Reason,
    #[schemars(extend("enum" = ["conquest", "full_time", "wall_clock", "sim_fault", "host_error"]))]
    end_rule: EndRule,
    /// The number of seats strictly ahead.
    rank: BySeat<usize>,
    /// Only under `landPoints`: the land held, summed over the turns.
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<BySeat<u32>>,
    land: BySeat<u32>,
    army: BySeat<u32>,
    cities: BySeat<u32>,
    generals_captured: BySeat<u32>,
    /// -1 for a seat that still stands.
    eliminated_turn: BySeat<i64>,
    /// -1 for a seat that still stands.
    eliminated_by: BySeat<i32>,
    tiles_taken: BySeat<u32>,
    tiles_lost: BySeat<u32>,
    moves_made: BySeat<u32>,
    /// Moves that an earlier move of the same turn made impossible.
    invalid_moves: BySeat<u32>,
    passes: BySeat<u32>,
    turns_played: u32,
    board_w: u32,
    board_h: u32,
    seed: i64,
    policy_kinds: BySeat<PolicyKind>,
    llm_turns: BySeat<u32>,
    fallback_turns: BySeat<u32>,
    /// Values in accepted replies that had to be repaired.
    directives_rejected: BySeat<u32>,
    /// True for a seat that had not registered when play began.
    dead_seats: BySeat<bool>,
    /// What went wrong, after a fault.
    stop_detail: String,
}

impl Results {
    pub(crate) fn new(game: &Generals, ledger: &Ledger) -> Results {
        let Generals { world, config, .. } = game;
        let (held, accounts) = (&world.board.holdings, &ledger.seats);
        let tallies = world.realms.map(|realm| realm.tally);
        let (reason, end_rule) = ending(world);
        let (eliminated_turn, eliminated_by) = falls(world);
        Results {
            names: accounts.map(|account| account.name.clone()),
            aliases: BySeat::from_fn(alias),
            scores: game.scores(),
            win: game.wins(),
            winner: winner(world).map(Seat::index),
            reason,
            end_rule,
            rank: ranks(world),
            points: world.terms.rules.land_points.then(|| tallies.map(|tally| tally.points)),
            land: held.map(|held| held.land),
            army: held.map(|held| held.army),
            cities: held.map(|held| held.cities),
            generals_captured: tallies.map(|tally| tally.crowns_taken),
            eliminated_turn,
            eliminated_by,
            tiles_taken: tallies.map(|tally| tally.tiles_taken),
            tiles_lost: tallies.map(|tally| tally.tiles_lost),
            moves_made: tallies.map(|tally| tally.moves),
            invalid_moves: tallies.map(|tally| tally.void_moves),
            passes: tallies.map(|tally| tally.passes),
            turns_played: world.turn,
            board_w: config.board_w,
            board_h: config.board_h,
            seed: ledger.seed,
            policy_kinds: accounts.map(|account| account.entrant.kind),
            llm_turns: accounts.map(|account| account.own_turns),
            fallback_turns: accounts.map(|account| account.fallback_turns),
            directives_rejected: accounts.map(|account| account.rejected_values),
            dead_seats: accounts.map(|account| !account.entrant.registered),
            stop_detail: match end_rule {
                EndRule::SimFault if ledger.stop_detail.is_empty() => {
                    format!("a cell holds more than {ARMY_CAP} armies")
                }
                _ => ledger.stop_detail.clone(),
            },
        }
    }
}
