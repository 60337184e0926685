//! A replay reader and writer of the tests' own, so that they can inspect and forge files.

use cogcade_engine::{Object, Seat};

/// The magic, the format version, the game's name and version, and the date.
const PREAMBLE_BYTES: usize = 8 + 2 + (2 + 15) + (2 + 1) + 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Hash(u64),
    Input(Seat, u8),
    Join(Seat, String),
    Leave(Seat),
    Chat(Seat, String),
}

#[derive(Clone)]
pub struct Reel {
    preamble: Vec<u8>,
    pub config: Object,
    /// Each with its tick, in the file's order.
    pub records: Vec<(u32, Record)>,
}

fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    bytes.split_off(..N).unwrap().try_into().unwrap()
}

fn take_text(bytes: &mut &[u8]) -> String {
    let length = u16::from_le_bytes(take(bytes)).into();
    String::from_utf8(bytes.split_off(..length).unwrap().to_vec()).unwrap()
}

fn text(text: &str) -> Vec<u8> {
    [&(text.len() as u16).to_le_bytes(), text.as_bytes()].concat()
}

impl Reel {
    pub fn read(file: &[u8]) -> Reel {
        let (preamble, mut bytes) = file.split_at(PREAMBLE_BYTES);
        let bytes = &mut bytes;
        let (config, mut records) = (serde_json::from_str(&take_text(bytes)).unwrap(), Vec::new());
        while !bytes.is_empty() {
            let ([kind], stamp) = (take(bytes), u32::from_le_bytes(take(bytes)));
            if kind == 1 {
                records.push((stamp, Record::Hash(u64::from_le_bytes(take(bytes)))));
                continue;
            }
            let seat = Seat::ALL[usize::from(take::<1>(bytes)[0])];
            let record = match kind {
                2 => Record::Input(seat, take::<1>(bytes)[0]),
                3 => {
                    let (name, _slot, _token) =
                        (take_text(bytes), take::<2>(bytes), take_text(bytes));
                    Record::Join(seat, name)
                }
                5 => Record::Chat(seat, take_text(bytes)),
                _ => panic!("record type {kind}"),
            };
            records.push(((stamp * 24).div_ceil(1000), record));
        }
        Reel { preamble: preamble.to_vec(), config, records }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut file =
            [self.preamble.clone(), text(&serde_json::to_string(&self.config).unwrap())].concat();
        for (tick, record) in &self.records {
            let timed = |kind: u8, seat: &Seat, body: &[u8]| {
                [&[kind][..], &(tick * 1000 / 24).to_le_bytes(), &[seat.index() as u8], body]
                    .concat()
            };
            file.extend(match record {
                Record::Hash(hash) => [&[1][..], &tick.to_le_bytes(), &hash.to_le_bytes()].concat(),
                Record::Input(seat, mask) => timed(2, seat, &[*mask]),
                Record::Join(seat, name) => {
                    timed(3, seat, &[text(name), vec![0xff; 2], text("")].concat())
                }
                Record::Leave(seat) => timed(4, seat, &[]),
                Record::Chat(seat, chat) => timed(5, seat, &text(chat)),
            });
        }
        file
    }
}
