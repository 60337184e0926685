//! The game's own records in a replay.

use std::io::{self, Write};

use cogcade_engine::{
    BySeat, Cue, Decision, Entrant, Events, Halt, Object, Phase, Records, Rules, Seat, Source,
    Tape, text,
};
use serde::Serialize;
use serde_json::json;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter};

use crate::INFO;
use crate::config::{Alias, Role};
use crate::geometry::Point;
use crate::order::{self, Directive, Intent, Order};
use crate::rules::Knights;

/// The longest directive record, in runes. Only a note full of escapes comes near it.
const DIRECTIVE_RUNES: usize = 900;

#[derive(Serialize)]
pub struct DirectiveRecord<'a> {
    k: &'static str,
    wave: u32,
    turn: u32,
    seat: Seat,
    alias: Alias,
    role: Role,
    source: Source,
    latency_ms: u32,
    note: &'a str,
    cogs: [Cog<'a>; 1],
}

#[derive(Serialize)]
struct Cog<'a> {
    id: Alias,
    intent: Intent,
    target: Point,
    say: &'a str,
    face: Option<Point>,
}

impl<'a> DirectiveRecord<'a> {
    pub fn new(seat: Seat, alias: Alias, directive: &'a Directive) -> Self {
        let Directive { wave, turn, decision: Decision { ref order, source, latency_ms } } =
            *directive;
        let Order { ref note, intent, target, face, ref say } = *order;
        let cogs = [Cog { id: alias, intent, target, say, face }];
        let (k, role) = (INFO.order_record, alias.role);
        DirectiveRecord { k, wave, turn, seat, alias, role, source, latency_ms, note, cogs }
    }

    fn into_text(mut self) -> String {
        text::fitted(DIRECTIVE_RUNES, self.note, self.cogs[0].say, |note, say| {
            (self.note, self.cogs[0].say) = (note, say);
            let mut bytes = Vec::new();
            let mut writer = serde_json::Serializer::with_formatter(&mut bytes, UpperCaseEscapes);
            self.serialize(&mut writer).expect("a record has string keys");
            String::from_utf8(bytes).expect("JSON is UTF-8")
        })
    }
}

/// The original escapes control characters in upper case, all but one.
struct UpperCaseEscapes;

impl Formatter for UpperCaseEscapes {
    fn write_char_escape<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        escape: CharEscape,
    ) -> io::Result<()> {
        match escape {
            CharEscape::AsciiControl(byte) if byte != b'\x0b' => write!(out, "\\u{byte:04X}"),
            _ => CompactFormatter.write_char_escape(out, escape),
        }
    }
}

impl Knights {
    /// Returns whether the shout was heard.
    fn shout(&mut self, seat: Seat, text: &str, events: &mut Events) -> bool {
        let at = self.battle.heroes[seat].at;
        let is_playing = self.phase == Phase::Playing;
        let shout = is_playing.then(|| self.roll.shout(seat, text, self.tick, at)).flatten();
        shout.inspect(|&shout| self.announce_shout(shout, events)).is_some()
    }
}

impl Records for Knights {
    fn register_record(&self, seat: Seat, entrant: &Entrant) -> impl Serialize {
        let alias = self.scenario().cast[seat].alias;
        json!({
            "k": "register", "seat": seat, "alias": alias, "role": alias.role,
            "policy": entrant.label, "kind": entrant.kind,
            "baseline": INFO.baselines[entrant.baseline].name,
        })
    }

    fn issue(
        &mut self,
        seat: Seat,
        decision: &Decision<Order>,
        tape: &mut Tape,
        events: &mut Events,
    ) {
        if tape.is_recording() {
            let (alias, directive) = (self.scenario().cast[seat].alias, self.directive(decision));
            tape.chat(seat, &DirectiveRecord::new(seat, alias, &directive).into_text());
        }
        if self.shout(seat, &decision.order.say, events) {
            tape.chat(seat, &decision.order.say);
        }
    }

    fn recorded_order(&self, record: &Object) -> Option<Order> {
        let order = order::read_record(record, self.tuning().gate())?;
        // A note that was cut just after a space keeps that space, which reading would trim.
        let note = text::cut(record.get("note")?.as_str()?, text::NOTE_RUNES);
        Some(Order { note: note.to_owned().into(), ..order })
    }

    fn apply(&mut self, cue: Cue<'_>, events: &mut Events) -> Result<(), String> {
        match cue {
            Cue::Leave(seat) => {
                return Err(format!("seat {seat} is kicked, which is not supported"));
            }
            Cue::Input(seat, mask) => self.buttons[seat].set(mask),
            Cue::Chat(seat, text) if !text.starts_with('{') => _ = self.shout(seat, text, events),
            Cue::Chat(..) | Cue::Plan(_) => {}
        }
        Ok(())
    }

    fn halt_as_original(&mut self, events: &mut Events) {
        self.halt(Halt::WallClock, events);
        if self.phase != Phase::GameOver {
            self.close_wave();
        }
        self.step(BySeat::default(), events);
    }
}
