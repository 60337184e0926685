//! The game's own records in a replay.

use std::io::{self, Write};

use cogcade_engine::{Decision, Seat, Source, text};
use serde::Serialize;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter};

use crate::INFO;
use crate::config::{Alias, Role};
use crate::geometry::Point;
use crate::order::{Directive, Intent, Order};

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
        let (k, role) = (INFO.order_record(), alias.role);
        DirectiveRecord { k, wave, turn, seat, alias, role, source, latency_ms, note, cogs }
    }

    pub fn into_text(mut self) -> String {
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
