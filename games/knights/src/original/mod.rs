//! All that exists only to match the original program.

mod from_view;
pub mod header;
pub mod records;

use cogcade_engine::config::{Common, Origin, schema_of};
use cogcade_engine::info::{Certification, Container, DRAW_SEED, EventLog, Original, SeatHabits};
use cogcade_engine::replay::{Record, Recorder};
use cogcade_engine::{
    BySeat, Compatibility, Decision, EndRule, Entrant, Events, FromView, Ledger, Object, Phase,
    Repairs, Rules, Seat, Value, object, text,
};
use records::DirectiveRecord;
use serde::Serialize;
use serde_json::json;

use crate::config::{Config, stand_in_name};
use crate::order::{self, Order};
use crate::results::Results;
use crate::rules::{Input, Knights};
use crate::view::View;
use crate::{INFO, game_config};

pub const ORIGINAL: Original = Original {
    magic: b"COWLDKAZ",
    container: Container::Timed,
    order_record: "directive",
    decision_protocol: "kaz.player.v2",
    draw_seed: Some(DRAW_SEED),
    certification: Certification {
        config: game_config!(
            r#""maxTicks":600,"turnSpacingMs":0,"wallClockBudgetSeconds":180"#,
            r#""lobbyJoinTimeoutTicks":1440,"startWaitTicks":0,"gameOverTicks":24"#,
            r#""spawnStartPerMille":40,"spawnSaturateTicks":480"#
        ),
        players: [("baseline", "phalanx"); 4],
    },
    baselines: 2,
    seats: SeatHabits { write_their_rules: true, are_spaced: true, get_final: true },
    event_log: EventLog {
        agent_key: "source",
        panels: &[
            ("Fighting", &["swing", "zombie_hit", "zombie_kill"]),
            ("Losses", &["hero_death"]),
            ("Orders", &["directive", "shout"]),
        ],
    },
};

impl Compatibility for Knights {
    const UNLISTED_KEYS: &[&str] = Config::OTHER_NAMES;
    const FROM_VIEW: Option<FromView<Knights>> = Some(from_view::FROM_VIEW);
    const OTHER_KEYS: &[&str] = &["cogs"];

    fn config_schema() -> Value {
        Config::schema()
    }

    fn read_config(json: &Object, common: &Common, origin: Origin) -> Result<Config, String> {
        if origin == Origin::Live {
            return Config::live(json, common);
        }
        header::check_supported(json)?;
        Config::recorded(json, header::original_defaults())
    }

    fn header(config: &Config, common: &Common) -> String {
        header::write(config, common)
    }

    fn names(common: &Common, _: Origin) -> BySeat<String> {
        BySeat::from_fn(|seat| match common.players.get(seat.index()) {
            Some(player) => player.name.clone(),
            None => stand_in_name(seat),
        })
    }

    fn results_schema() -> Value {
        schema_of::<Results>()
    }

    fn results(&self, ledger: &Ledger, _: Option<EndRule>) -> impl Serialize {
        Results::new(self, ledger)
    }

    fn register_record(&self, seat: Seat, entrant: &Entrant) -> impl Serialize {
        let alias = self.scenario().cast[seat].alias;
        json!({
            "k": "register", "seat": seat, "alias": alias, "role": alias.role,
            "policy": entrant.label, "kind": entrant.kind,
            "baseline": INFO.baselines[entrant.baseline].name,
        })
    }

    /// A shout is input, but the original writes it beside the order that it came with.
    fn write_order(&self, seat: Seat, decision: &Decision<Order>, recorder: &mut Recorder) {
        let (alias, directive) = (self.scenario().cast[seat].alias, self.directive(decision));
        recorder.chat(seat, &DirectiveRecord::new(seat, alias, &directive).into_text());
        if self.directives.shouts.iter().any(|&(shouter, _)| shouter == seat) {
            recorder.chat(seat, &decision.order.say);
        }
    }

    #[inline]
    fn write_input(input: &Input, previous: &Input, recorder: &mut Recorder) {
        for (seat, buttons) in input.buttons.iter() {
            if buttons.held != previous.buttons[seat].held {
                recorder.control(seat, buttons.held);
            }
        }
    }

    fn recorded_order(&self, record: &Object) -> Option<Order> {
        let order = order::read_record(record, self.tuning().gate())?;
        // A note that was cut just after a space keeps that space, which reading would trim.
        let note = text::cut(record.get("note")?.as_str()?, text::NOTE_RUNES);
        Some(Order { note: note.to_owned().into(), ..order })
    }

    #[inline]
    fn expire_input(input: &mut Input) {
        *input = Input::holding(input.buttons.map(|buttons| buttons.held));
    }

    #[inline]
    fn read_control(input: &mut Input, seat: Seat, mask: u8) {
        input.buttons[seat].set(mask);
    }

    fn read_record(&self, input: &mut Input, record: &Record) -> Result<(), String> {
        if let Record::Chat(seat, text, _) = record
            && !text.starts_with('{')
        {
            self.add_shout(&mut input.shouts, *seat, text);
        }
        Ok(())
    }

    #[inline]
    fn wants_joins(&self) -> bool {
        self.roster.seated.is_empty()
    }

    fn join(&mut self, seat: Seat, name: &str) -> Result<(), String> {
        self.roster.join(seat, name)
    }

    fn leave(&mut self, seat: Seat) -> Result<(), String> {
        Err(format!("seat {seat} is kicked, which is not supported"))
    }

    fn halt(&mut self, rule: EndRule, events: &mut Events) {
        self.halted = Some(rule);
        // Even between waves, the original logs a deadline as one more wave.
        if rule == EndRule::WallClock || self.waves.is_empty() {
            self.log_wave(rule);
        }
        if self.phase != Phase::GameOver {
            self.announce_phase(events);
        }
        if self.phase == Phase::Playing {
            self.announce_wave_over(rule, events);
        }
    }

    fn halt_as_original(&mut self, events: &mut Events) {
        self.halt(EndRule::WallClock, events);
        if self.phase != Phase::GameOver {
            self.close_wave();
        }
        self.step(&Input::default(), events);
    }

    fn prompt_view(&self, seat: Seat) -> View {
        self.view_of(seat)
    }

    fn strict_refusal(&self, seat: Seat, reply: &Object, _: &Repairs) -> Option<String> {
        order::strict::check(reply, self.scenario().cast[seat].alias).err()
    }

    fn strict_form(order: Value, view: &Value) -> Value {
        let mut order = object(order);
        let note = order.shift_remove("note");
        order.shift_insert(0, "id".into(), view["you"]["id"].clone());
        json!({ "note": note, "cogs": [order] })
    }
}
