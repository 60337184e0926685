//! A second, plain reader of replays, as strict as the original game's.

use cogcade_engine::{Seat, Value};

use super::parse;

#[derive(Debug)]
pub enum Entry {
    Hash { tick: u32 },
    Input { seat: Seat, byte: u8 },
    Join { seat: Seat, name: String, token: String },
    Chat(Value),
}

pub struct Tape {
    pub config: Value,
    /// In file order, each with the offset of its last byte.
    pub entries: Vec<(Entry, usize)>,
}

struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    fn number(&mut self, bytes: usize) -> u64 {
        let little_endian = self.0.split_off(..bytes).unwrap();
        little_endian.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    fn text(&mut self) -> String {
        let length = self.number(2) as usize;
        String::from_utf8(self.0.split_off(..length).unwrap().to_vec()).unwrap()
    }
}

pub fn read(bytes: &[u8]) -> Tape {
    let mut cursor = Cursor(bytes.strip_prefix(b"COWLDCAB").unwrap());
    assert_eq!(
        (cursor.number(2), cursor.text(), cursor.text()),
        (1, "atari-cabinet".into(), "1".into())
    );
    cursor.number(8);
    let mut tape = Tape { config: parse(&cursor.text()), entries: Vec::new() };
    let mut latest = [0; 6];
    while !cursor.0.is_empty() {
        let (kind, time) = (cursor.number(1) as usize, cursor.number(4));
        assert!(time >= latest[kind], "record type {kind} runs backwards");
        latest[kind] = time;
        let entry = if kind == 1 {
            cursor.number(8);
            Entry::Hash { tick: time as u32 }
        } else {
            let seat = Seat::try_from(cursor.number(1)).unwrap();
            match kind {
                2 => Entry::Input { seat, byte: cursor.number(1) as u8 },
                3 => {
                    let (name, slot, token) = (cursor.text(), cursor.number(2), cursor.text());
                    assert_eq!(slot, u64::from(seat));
                    Entry::Join { seat, name, token }
                }
                5 => Entry::Chat(parse(&cursor.text())),
                _ => panic!("record type {kind} is never written"),
            }
        };
        tape.entries.push((entry, bytes.len() - cursor.0.len() - 1));
    }
    tape
}

impl Tape {
    pub fn records<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Value> {
        self.entries.iter().filter_map(move |(entry, _)| match entry {
            Entry::Chat(record) if record["k"] == kind => Some(record),
            _ => None,
        })
    }
}
