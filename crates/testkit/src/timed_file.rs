//! A second reader and writer of the timed container, so that tests can inspect and forge files. It
//! shares no code with the engine's, and is as strict as the original games'.

use cogcade_engine::{Info, Object, Seat, Value};

const HASH: u8 = 1;
const INPUT: u8 = 2;
const JOIN: u8 = 3;
const LEAVE: u8 = 4;
const CHAT: u8 = 5;

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Hash(u64),
    Input(Seat, u8),
    Join(Seat, String),
    Leave(Seat),
    Chat(Seat, String),
}

#[derive(Clone)]
pub struct TimedFile {
    /// All that comes before the config.
    preamble: Vec<u8>,
    pub config: Object,
    /// Each with its tick, in the file's order.
    pub records: Vec<(u32, Record)>,
    /// The slot and token of each join that was read.
    pub credentials: Vec<(i16, String)>,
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

impl TimedFile {
    pub fn read(info: &Info, whole: &[u8]) -> TimedFile {
        let bytes = &mut whole.strip_prefix(info.magic()).unwrap();
        assert_eq!(u16::from_le_bytes(take(bytes)), 1, "the format");
        assert_eq!([take_text(bytes), take_text(bytes)], [info.name, "1"]);
        let _written_at: [u8; 8] = take(bytes);
        let preamble = whole[..whole.len() - bytes.len()].to_vec();
        let config = serde_json::from_str(&take_text(bytes)).unwrap();
        let mut file = TimedFile { preamble, config, records: Vec::new(), credentials: Vec::new() };

        let mut latest = [0; CHAT as usize + 1];
        while !bytes.is_empty() {
            let ([kind], stamp) = (take(bytes), u32::from_le_bytes(take(bytes)));
            let previous = std::mem::replace(&mut latest[usize::from(kind)], stamp);
            assert!(stamp >= previous, "record type {kind} runs backwards");
            if kind == HASH {
                file.records.push((stamp, Record::Hash(u64::from_le_bytes(take(bytes)))));
                continue;
            }
            let seat = Seat::ALL[usize::from(take::<1>(bytes)[0])];
            let record = match kind {
                INPUT => Record::Input(seat, take::<1>(bytes)[0]),
                JOIN => {
                    let name = take_text(bytes);
                    file.credentials.push((i16::from_le_bytes(take(bytes)), take_text(bytes)));
                    Record::Join(seat, name)
                }
                CHAT => Record::Chat(seat, take_text(bytes)),
                _ => panic!("record type {kind} is never written"),
            };
            file.records.push(((stamp * 24).div_ceil(1000), record));
        }
        file
    }

    /// The JSON records whose `k` is this.
    pub fn records_of(&self, kind: &str) -> impl Iterator<Item = Value> {
        let json = self.records.iter().filter_map(|(_, record)| match record {
            Record::Chat(_, text) if text.starts_with('{') => Some(crate::parse(text)),
            _ => None,
        });
        json.filter(move |record| record["k"] == kind)
    }

    /// A copy in which the hash of this tick is wrong.
    pub fn with_wrong_hash(&self, tick: u32) -> TimedFile {
        let mut file = self.clone();
        let hash = file.records.iter_mut().find_map(|record| match record {
            (at, Record::Hash(hash)) if *at == tick => Some(hash),
            _ => None,
        });
        *hash.unwrap() ^= 1;
        file
    }

    /// A copy with some bits flipped in the first input from a tick on, and that input's tick.
    pub fn with_wrong_input(&self, from: u32, bits: u8) -> (TimedFile, u32) {
        let mut file = self.clone();
        let input = file.records.iter_mut().find_map(|record| match record {
            (at, Record::Input(_, byte)) if *at >= from => Some((*at, byte)),
            _ => None,
        });
        let (tick, byte) = input.unwrap();
        *byte ^= bits;
        (file, tick)
    }

    /// The file, with no slot or token in any join.
    pub fn bytes(&self) -> Vec<u8> {
        let mut file =
            [self.preamble.clone(), text(&serde_json::to_string(&self.config).unwrap())].concat();
        for (tick, record) in &self.records {
            let timed = |kind: u8, seat: &Seat, body: &[u8]| {
                [&[kind][..], &(tick * 1000 / 24).to_le_bytes(), &[seat.index() as u8], body]
                    .concat()
            };
            file.extend(match record {
                Record::Hash(hash) => {
                    [&[HASH][..], &tick.to_le_bytes(), &hash.to_le_bytes()].concat()
                }
                Record::Input(seat, mask) => timed(INPUT, seat, &[*mask]),
                Record::Join(seat, name) => {
                    timed(JOIN, seat, &[text(name), vec![0xff; 2], text("")].concat())
                }
                Record::Leave(seat) => timed(LEAVE, seat, &[]),
                Record::Chat(seat, chat) => timed(CHAT, seat, &text(chat)),
            });
        }
        file
    }
}
