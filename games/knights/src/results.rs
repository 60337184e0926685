//! Scores and the results document.

use cogcade_engine::{BySeat, EndRule, Ledger, Reason, Rules};
use schemars::JsonSchema;
use serde::Serialize;

use crate::config::{Role, stand_in_name};
use crate::rules::Knights;

/// The team wins with at least this many thousandths of a full score.
pub const WINNING_PER_MILLE: i64 = 500;
const END_RULES: [&str; 5] = ["full_time", "breach", "casualty", "wall_clock", "host_error"];

/// How an episode went. Arrays of four are by seat, and the others by wave.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("required" = ["names", "scores", "win", "role", "reason", "endRule"]))]
pub struct Results {
    names: BySeat<String>,
    /// The team's score, plus a sliver for the seat's share of the kills.
    scores: BySeat<f64>,
    win: BySeat<bool>,
    role: BySeat<Role>,
    alias: BySeat<&'static str>,
    kills: BySeat<u32>,
    hits: BySeat<u32>,
    /// Swings and arrows.
    shots: BySeat<u32>,
    llm_turns: BySeat<u32>,
    fallback_turns: BySeat<u32>,
    team_score: f64,
    team_kills: u32,
    waves_cleared: u32,
    #[schemars(length(min = 1, max = 4))]
    wave_ticks: Vec<u32>,
    #[schemars(length(min = 1, max = 4), extend("items" = { "type": "string", "enum": END_RULES }))]
    wave_end_rules: Vec<EndRule>,
    #[schemars(length(min = 1, max = 4))]
    wave_kills: Vec<u32>,
    /// The shortest walk to the gate that any zombie had left.
    #[schemars(length(min = 1, max = 4))]
    closest_call_px: Vec<i32>,
    reason: Reason,
    #[schemars(extend("enum" = END_RULES))]
    end_rule: EndRule,
    games: usize,
    final_tick: u32,
    seed: i64,
}

impl Results {
    pub(crate) fn new(game: &Knights, ledger: &Ledger) -> Results {
        let (cast, tallies, waves) = (&game.scenario().cast, &game.battle.tallies, &game.waves);
        Results {
            names: BySeat::from_fn(|seat| match game.roster.last_member(seat) {
                Some(member) => member.name().into(),
                None => stand_in_name(seat),
            }),
            scores: game.seat_scores(),
            win: game.wins(),
            role: cast.map(|part| part.role()),
            alias: cast.map(|part| part.alias.name()),
            kills: tallies.map(|tally| tally.kills),
            hits: tallies.map(|tally| tally.hits),
            shots: tallies.map(|tally| tally.shots),
            llm_turns: ledger.seats.map(|account| account.own_turns),
            fallback_turns: ledger.seats.map(|account| account.fallback_turns),
            team_score: game.team_score(),
            team_kills: game.battle.team_kills(),
            waves_cleared: game.waves_cleared(),
            wave_ticks: waves.iter().map(|wave| wave.ticks).collect(),
            wave_end_rules: waves.iter().map(|wave| wave.end_rule).collect(),
            wave_kills: waves.iter().map(|wave| wave.kills).collect(),
            closest_call_px: waves.iter().map(|wave| wave.closest_call).collect(),
            reason: game.reason(),
            end_rule: game.end_rule(),
            games: waves.len(),
            final_tick: game.tick,
            seed: ledger.seed,
        }
    }
}

impl Knights {
    pub(crate) fn score_per_mille(&self) -> i64 {
        self.tuning().score_per_mille(self.battle.team_kills(), self.waves_cleared())
    }

    pub(crate) fn team_score(&self) -> f64 {
        self.score_per_mille() as f64 / 1000.0
    }

    pub(crate) fn seat_scores(&self) -> BySeat<f64> {
        let (shared, all_kills) = (self.team_score(), f64::from(self.battle.team_kills().max(1)));
        let credit = f64::from(self.tuning().credit_epsilon_per_mille) / 1000.0;
        self.battle.tallies.map(|tally| shared + credit * f64::from(tally.kills) / all_kills)
    }

    pub(crate) fn is_won(&self) -> bool {
        self.score_per_mille() >= WINNING_PER_MILLE && self.halted != Some(EndRule::HostError)
    }

    pub(crate) fn reason(&self) -> Reason {
        self.end_rule().reason()
    }

    pub(crate) fn end_rule(&self) -> EndRule {
        self.halted.or(self.waves.last().map(|wave| wave.end_rule)).unwrap_or(EndRule::FullTime)
    }
}
