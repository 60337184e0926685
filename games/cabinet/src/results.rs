//! The results document.

use cogcade_engine::{BySeat, EndRule, Ledger, PolicyKind, Reason, Rules};
use schemars::JsonSchema;
use serde::Serialize;

use crate::config::Rom;
use crate::geometry::Side;
use crate::rules::{Cabinet, Defender};

/// The outcome of one episode of THE CABINET. Every array is in seat order.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Results {
    names: BySeat<String>,
    /// The colour that each seat played.
    aliases: BySeat<Side>,
    /// The same as a number: 0 RED, 1 BLUE, 2 GREEN, 3 YELLOW.
    cabinets: BySeat<usize>,
    policy_kinds: BySeat<PolicyKind>,
    scores: BySeat<f64>,
    win: BySeat<bool>,
    placements: BySeat<u32>,
    rom: Rom,
    starting_lives: u32,
    lives_left: BySeat<u32>,
    concedes: BySeat<u32>,
    /// Lives taken from rivals.
    knockouts: BySeat<u32>,
    /// Rivals' bricks broken.
    chips: BySeat<u32>,
    saves: BySeat<u32>,
    catches: BySeat<u32>,
    bricks_left: BySeat<u32>,
    llm_turns: BySeat<u32>,
    fallback_turns: BySeat<u32>,
    /// Counts the lobby and the final hold too.
    final_tick: u32,
    reason: Reason,
    #[schemars(extend("enum" = ["last_standing", "full_time", "wall_clock", "sim_fault", "host_error"]))]
    end_rule: EndRule,
    seed: i64,
}

impl Results {
    pub(crate) fn new(game: &Cabinet, ledger: &Ledger) -> Results {
        let (board, seating) = (&game.board, &game.seating);
        let tally =
            |count: fn(&Defender) -> u32| seating.map(|&side| count(&board.defenders[side]));
        // Only a failure leaves a game without an ending.
        let end_rule = game.ending.map_or(EndRule::HostError, |ending| ending.rule);
        Results {
            names: ledger.seats.map(|account| account.name.clone()),
            aliases: *seating,
            cabinets: seating.map(|side| side.index()),
            policy_kinds: ledger.seats.map(|account| account.entrant.kind),
            scores: game.scores(),
            win: game.wins(),
            placements: seating.map(|&side| game.placement(side)),
            rom: game.config.rom,
            starting_lives: game.config.starting_lives,
            lives_left: tally(|it| it.lives),
            concedes: seating.map(|&side| board.concedes(side)),
            knockouts: tally(|it| it.knockouts),
            chips: tally(|it| it.chips),
            saves: tally(|it| it.saves),
            catches: tally(|it| it.catches),
            bricks_left: tally(|it| it.bricks.count()),
            llm_turns: ledger.seats.map(|account| account.own_turns),
            fallback_turns: ledger.seats.map(|account| account.fallback_turns),
            final_tick: board.tick,
            reason: end_rule.reason(),
            end_rule,
            seed: ledger.seed,
        }
    }
}
