//! A `decision` message from any kind of server, and the answers that its sender takes.

use std::time::Duration;

use cogcade_engine::{AnyGame, Catalog, Cause, Seat, Turn, Value, Wording};
use cogcade_seats::FailedAttempt;
use serde::Deserialize;
use serde_json::json;

/// Part of a turn's time is kept for the answer's journey: a tenth, but no more than this.
const LONGEST_MARGIN: Duration = Duration::from_millis(500);
const IDS_IN_A_WAVE: u32 = 100_000;
const IDS_IN_A_TURN: u32 = 10;

/// Each original sends only some of the keys.
#[derive(Deserialize)]
pub(super) struct Decision {
    #[serde(default)]
    protocol: String,
    game: Option<String>,
    id: Option<u32>,
    turn: Option<u32>,
    pub slot: Option<Seat>,
    deadline_ms: Option<u32>,
    timeout_ms: Option<u32>,
    pub system: Option<String>,
    #[serde(default)]
    prompt_configuration: Value,
    pub view: Value,
}

impl Decision {
    pub fn game(&self, catalog: Catalog) -> Option<AnyGame> {
        let speaks_it = |game: &&AnyGame| game.info().decision_protocol() == self.protocol;
        match &self.game {
            Some(name) => catalog.by_name(name).ok(),
            None => catalog.games.iter().find(speaks_it).copied(),
        }
    }

    /// Only cogcade's servers name their game, and only they repair a reply or ask for another.
    pub fn takes_raw_replies(&self) -> bool {
        self.game.is_some()
    }

    pub fn turn(&self) -> Turn {
        let id = self.id.unwrap_or(0);
        Turn {
            wave: Some(id / IDS_IN_A_WAVE).filter(|&wave| wave > 0),
            number: self.turn.unwrap_or(id % IDS_IN_A_WAVE / IDS_IN_A_TURN),
        }
    }

    /// The default, if the server asks for one that is unknown here.
    pub fn wording(&self) -> Wording {
        Wording::deserialize(&self.prompt_configuration).unwrap_or_default()
    }

    /// How long the policy may take. `usual` stands in for a limit that is not given.
    pub fn time_to_think(&self, usual: Duration) -> Duration {
        let millis = self.timeout_ms.or(self.deadline_ms).filter(|&it| it > 0);
        let limit = millis.map_or(usual, |it| Duration::from_millis(it.into()));
        limit - LONGEST_MARGIN.min(limit / 10)
    }

    pub fn answer(&self, action: Value) -> String {
        match self.id {
            Some(id) => json!({
                "type": "action", "protocol": self.protocol, "id": id, "source": "llm",
                "action": action,
            }),
            None => json!({ "type": "orders", "turn": self.turn, "action": action }),
        }
        .to_string()
    }

    /// Says that no order will come, in words that the server knows.
    pub fn give_up(&self, FailedAttempt { cause, detail, .. }: &FailedAttempt) -> String {
        let known_cause = match cause {
            _ if self.takes_raw_replies() => *cause,
            Cause::Timeout | Cause::NoCredentials | Cause::Throttled => *cause,
            Cause::SpendLimit => Cause::Throttled,
            Cause::ParseError | Cause::Disconnected => Cause::ParseError,
            _ => Cause::TransportError,
        };
        let is_own_fault = known_cause == Cause::ParseError;
        let kind = if is_own_fault { "player_error" } else { "episode_inconclusive" };
        match self.id {
            Some(id) => json!({
                "type": "action", "protocol": self.protocol, "id": id, "source": "fallback",
                "cause": known_cause, "detail": detail,
            }),
            None => json!({ "type": "orders_failed", "turn": self.turn, "kind": kind, "reason": detail }),
        }
        .to_string()
    }
}
