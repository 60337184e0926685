//! All that exists only to match the original program.

mod records;

use std::time::Duration;

use cogcade_engine::config::{Common, Origin, keys_in_order, schema_of};
use cogcade_engine::hosting::{Hosting, Pacing};
use cogcade_engine::info::{Certification, Container, EventLog, Original, SeatHabits};
use cogcade_engine::replay::{ChatKind, Record, Recorder};
use cogcade_engine::{
    BySeat, Compatibility, Decision, EndRule, Entrant, Events, Ledger, Object, SEATS, Seat, Source,
    Value, object, text, to_json, to_value,
};
use serde::Serialize;
use serde_json::json;

use crate::config::Config;
use crate::hash::LeftoverTargets;
use crate::order::{self, Order};
use crate::results::{self, Results};
use crate::rules::{Generals, Input, World};
use crate::team::alias;
use crate::{events, game_config};

pub const ORIGINAL: Original = Original {
    magic: b"COWLDGEN",
    container: Container::Framed,
    order_record: "plan",
    decision_protocol: "gen-generals-io.player.v2",
    draw_seed: None,
    certification: Certification {
        config: game_config!(
            r#""seed":42,"turnSpacingMs":0,"wallClockBudgetSeconds":240,"lobbyJoinTimeoutTicks":600"#
        ),
        players: [
            ("sprawl", "sprawl"),
            ("crown", "crown"),
            ("sprawl", "sprawl"),
            ("crown", "crown"),
        ],
    },
    baselines: 2,
    seats: SeatHabits::PLAIN,
    event_log: EventLog {
        agent_key: "seat",
        panels: &[
            ("Land", &["claim", "tilelost", "citytaken"]),
            ("Battles", &["stackclash", "generalspotted", "generalcaptured", "eliminated"]),
            ("Orders", &["plan"]),
        ],
    },
};

const PLAYER_PROTOCOL: &str = "gen-generals-io.player.v1";
const NAME_RUNES: usize = 48;
#[rustfmt::skip]
const HEADER_KEYS: [&str; 30] = [
    "seed", "num_agents", "minPlayers", "teams", "cogsPerTeam", "boardW", "boardH", "mountainPct",
    "cityCount", "cityArmy", "maxTurns", "growthPeriod", "directiveEvery", "scoutArmy",
    "missionMaxSteps", "defendTurns", "attempt1Ms", "retryMs", "turnBudgetMs", "turnSpacingMs",
    "wallClockBudgetSeconds", "episodeTimeoutSeconds", "lobbyJoinTimeoutTicks", "startWaitTicks",
    "gameOverTicks", "fastMode", "showPlayerLabels", "fullyObservable", "maxOutputTokens", "players",
];

impl Compatibility for Generals {
    fn config_schema() -> Value {
        Config::schema()
    }

    fn read_config(json: &Object, common: &Common, origin: Origin) -> Result<Config, String> {
        Config::read(json, common, origin)
    }

    fn header(config: &Config, common: &Common) -> String {
        let mut header = keys_in_order(&HEADER_KEYS);
        header.extend(common.to_object().into_iter().chain(object(to_value(config))));
        header.shift_remove("model");
        to_json(&header)
    }

    fn names(Common { players, .. }: &Common, _: Origin) -> BySeat<String> {
        BySeat::from_fn(|seat| match players.get(seat.index()) {
            Some(player) if players.len() == SEATS && !player.name.is_empty() => {
                text::cut(&player.name, NAME_RUNES).to_owned()
            }
            _ => format!("seat-{seat}"),
        })
    }

    /// Its seats never say that they are ready, and its lobby never waits for ever.
    fn adjust_hosting(hosting: &mut Hosting) {
        hosting.pacing = Pacing::FlatOut;
        hosting.lobby_timeout.get_or_insert(Duration::ZERO);
    }

    fn results_schema() -> Value {
        schema_of::<Results>()
    }

    fn results(&self, ledger: &Ledger, _: Option<EndRule>) -> impl Serialize {
        Results::new(self, ledger)
    }

    fn metrics(&self, _plan_turns: u32, events: usize) -> Value {
        let (reason, ending) = results::ending(&self.world);
        json!({ "turns": self.world.turn, "events": events, "reason": reason, "endRule": ending })
    }

    fn restore_ledger(ledger: &mut Ledger, recorded: &Object) {
        for (seat, account) in ledger.seats.iter_mut() {
            let entry = |key: &str| recorded.get(key).map(|list| &list[seat.index()]);
            let rejected = entry("directivesRejected").and_then(Value::as_i64);
            account.rejected_values = order::clamp(rejected.unwrap_or(0), u32::MAX);
            account.entrant.registered = entry("deadSeats").and_then(Value::as_bool) != Some(true);
        }
        let detail = recorded.get("stopDetail").and_then(Value::as_str);
        ledger.stop_detail = detail.unwrap_or_default().to_owned();
    }

    fn register_record(&self, seat: Seat, entrant: &Entrant) -> impl Serialize {
        records::register(seat, entrant)
    }

    fn write_order(&self, seat: Seat, decision: &Decision<Order>, recorder: &mut Recorder) {
        records::write(self.world.turn, seat, decision, recorder);
    }

    /// Each plan is an order, and the original writes it beside that order's record.
    /// That leaves the raw moves.
    #[inline]
    fn write_input(input: &Input, _: &Input, recorder: &mut Recorder) {
        if input.raw.values().any(Option::is_some) {
            records::write_raw(input.raw, recorder);
        }
    }

    fn recorded_order(&self, record: &Object) -> Option<Order> {
        records::read_chat(record, self.world.terms.rules)
    }

    #[inline]
    fn expire_input(input: &mut Input) {
        *input = Input::default();
    }

    fn read_record(&self, input: &mut Input, record: &Record) -> Result<(), String> {
        match *record {
            Record::Plan(ref text) => records::read_plan(text, &self.world, input)?,
            Record::Chat(_, ref text, ChatKind::Input) if self.world.terms.rules.own_moves => {
                input.raw = records::read_raw(text)?;
            }
            Record::Chat(_, _, ChatKind::Order { seat, source: Source::Own, .. })
                if self.leftovers.is_some() =>
            {
                if let Some(plan) = &mut input.plans[seat] {
                    plan.is_own = true;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn enable_quirk(&mut self) -> Option<&'static str> {
        self.leftovers = Some(LeftoverTargets::default());
        Some("left-over target")
    }

    fn halt(&mut self, rule: EndRule, events: &mut Events) {
        self.world.ending = Some(rule);
        events::close_game(&self.world, events);
    }

    fn seat_messages(&self, seat: Seat) -> Option<(Value, Value)> {
        let World { terms, turn, realms, .. } = &self.world;
        let welcome = json!({
            "type": "welcome", "protocol": PLAYER_PROTOCOL, "slot": seat, "alias": alias(seat),
            "turns": terms.max_turns, "directive_every": terms.directive_every,
        });
        let turn = json!({
            "type": "turn", "turn": turn, "of": terms.max_turns, "you": alias(seat),
            "alive": realms[seat].is_alive(),
        });
        Some((welcome, turn))
    }
}
