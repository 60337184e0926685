//! All that exists only to match the original program.

mod from_view;
mod header;
mod records;

use cogcade_engine::config::{Common, Origin, schema_of};
use cogcade_engine::info::{Certification, Container, DRAW_SEED, EventLog, Original, SeatHabits};
use cogcade_engine::replay::Recorder;
use cogcade_engine::{
    BySeat, Compatibility, Decision, EndRule, Entrant, Events, FromView, Ledger, Object, Orders,
    Repairs, Seat, Value,
};
use serde::Serialize;
use serde_json::json;

use crate::baselines::OUT_STANCE;
use crate::config::Config;
use crate::game_config;
use crate::order::{self, Order, Stance};
use crate::results::Results;
use crate::rules::{Cabinet, Input};
use crate::view::View;

pub const ORIGINAL: Original = Original {
    magic: b"COWLDCAB",
    container: Container::Timed,
    order_record: "stance",
    decision_protocol: "atari-cabinet.player.v2",
    draw_seed: Some(DRAW_SEED),
    certification: Certification {
        config: game_config!(
            r#""rom":"warlords","seed":5140913,"startingLives":9,"maxTicks":1440,"#,
            r#""turnSpacingMs":0,"wallClockBudgetSeconds":180,"lobbyJoinTimeoutTicks":720"#
        ),
        players: [("baseline", "bulwark"); 4],
    },
    baselines: 2,
    seats: SeatHabits::PLAIN,
    event_log: EventLog {
        agent_key: "alias",
        panels: &[
            ("Defence", &["save", "near_miss"]),
            ("Damage", &["chip", "breach", "concede"]),
            ("Orders", &["stance"]),
        ],
    },
};

impl Compatibility for Cabinet {
    const UNLISTED_KEYS: &[&str] = &["numAgents"];
    const FROM_VIEW: Option<FromView<Cabinet>> = Some(from_view::FROM_VIEW);
    const OTHER_KEYS: &[&str] = &["intent"];

    fn config_schema() -> Value {
        Config::schema()
    }

    fn read_config(json: &Object, common: &Common, origin: Origin) -> Result<Config, String> {
        Config::read(json, common, origin)
    }

    fn header(config: &Config, common: &Common) -> String {
        header::write(config, common)
    }

    fn names(common: &Common, origin: Origin) -> BySeat<String> {
        header::names(common, origin)
    }

    fn results_schema() -> Value {
        schema_of::<Results>()
    }

    fn results(&self, ledger: &Ledger, _: Option<EndRule>) -> impl Serialize {
        Results::new(self, ledger)
    }

    fn metrics(&self, turns: u32, _events: usize) -> Value {
        let rule = self.ending.map(|ending| ending.rule);
        let reason = rule.map(|rule| rule.reason());
        json!({ "ticks": self.board.tick, "turns": turns, "reason": reason, "endRule": rule })
    }

    fn register_record(&self, seat: Seat, entrant: &Entrant) -> impl Serialize {
        records::register(seat, self.seating[seat], entrant)
    }

    fn write_order(&self, seat: Seat, decision: &Decision<Order>, recorder: &mut Recorder) {
        recorder.chat(seat, &records::stance(self, seat, decision));
    }

    #[inline]
    fn write_input(input: &Input, previous: &Input, recorder: &mut Recorder) {
        for (seat, &byte) in input.0.iter().filter(|&(seat, &byte)| byte != previous.0[seat]) {
            recorder.control(seat, byte);
        }
    }

    fn idle_order(&self, _seat: Seat) -> Option<Order> {
        Some(OUT_STANCE.into())
    }

    /// A record holds a reply's keys, so the same reader keeps every value in range.
    fn recorded_order(&self, record: &Object) -> Option<Order> {
        let order = order::read(record, &Stance::DEFAULT, &mut Repairs::default()).ok()?;
        Some(Order { bearing: None, ..order })
    }

    #[inline]
    fn read_control(input: &mut Input, seat: Seat, byte: u8) {
        input.0[seat] = byte;
    }

    fn join(&mut self, seat: Seat, _name: &str) -> Result<(), String> {
        let joined = self.lobby.joined;
        if seat.index() != joined as usize {
            return Err(format!("seat {seat} joins out of turn, after {joined} others"));
        }
        self.lobby.joined += 1;
        Ok(())
    }

    fn leave(&mut self, seat: Seat) -> Result<(), String> {
        self.lobby.joined -= u32::from(seat.index() < self.lobby.joined as usize);
        Ok(())
    }

    fn halt(&mut self, rule: EndRule, events: &mut Events) {
        if rule == EndRule::WallClock && self.ending.is_none() {
            self.stop_the_clock(events);
        } else {
            self.end(rule, events);
        }
    }

    /// The original plays its last tick even if the game was already over.
    fn halt_as_original(&mut self, events: &mut Events) {
        self.stop_the_clock(events);
    }

    fn prompt_view(&self, seat: Seat) -> View {
        let mut view = self.view(seat);
        if self.config.version() == 1 {
            view.balls.iter_mut().for_each(|ball| ball.arrive_in_ticks_for_you = None);
        }
        view
    }

    fn strict_refusal(&self, seat: Seat, reply: &Object, _: &Repairs) -> Option<String> {
        order::strict::refusal(reply, &self.board, self.seating[seat])
    }

    fn add_strict_defaults(reply: &mut Object) {
        reply.entry("post").or_insert(0.into());
    }
}
