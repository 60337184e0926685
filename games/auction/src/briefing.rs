//! The rules as a model is told them. Take every number from the config, so that it is never stale.

use cogcade::engine::Seat;

use crate::config::Config;
use crate::rules::{ALIASES, TOP_PRIZE};

/// The last line must be a valid reply on every turn: the conformance suite submits it.
pub fn write(&Config { lots, purse }: &Config, seat: Seat) -> String {
    let alias = ALIASES[seat];
    format!(
        "You are {alias}, one of four bidders who each start with {purse}. {lots} lots are sold in \
turn, each worth 1 to {TOP_PRIZE} points. All four bid at once. Every bid is paid, and each highest \
bid takes the points. The most points win, and money is worth nothing at the end.

Reply with one JSON object and nothing else. `bid` is a whole number from 0 to your `purse`.
{{\"bid\":0,\"note\":\"saving for a better lot\"}}"
    )
}
