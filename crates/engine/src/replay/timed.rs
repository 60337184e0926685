//! The container whose records are stamped in milliseconds.

use super::bytes::{Bytes, text};
use super::contents::{Control, FORMAT_VERSION, Record, Replay};
use crate::info::{Info, TICKS_PER_SECOND};
use crate::seat::Seat;

const HASH: u8 = 1;
const CONTROL: u8 = 2;
const JOIN: u8 = 3;
const LEAVE: u8 = 4;
const CHAT: u8 = 5;
const DEBUG_SPRITE: u8 = 6;

fn string<'a>(bytes: &mut Bytes<'a>) -> Result<&'a [u8], String> {
    let length = u16::from_le_bytes(bytes.array()?);
    bytes.run(length.into())
}

pub(super) fn game_name(body: &[u8]) -> Result<&[u8], String> {
    let bytes = &mut Bytes(body);
    let _format: [u8; 2] = bytes.array()?;
    string(bytes)
}

pub(super) fn read(info: &Info, body: &[u8], replay: &mut Replay) -> Result<(), String> {
    let bytes = &mut Bytes(body);
    let format = u16::from_le_bytes(bytes.array()?);
    let names = [string(bytes)?, string(bytes)?];
    let _written_at: [u8; 8] = bytes.array()?;
    replay.read_header(info, format, names, string(bytes)?)?;

    replay.hashes.reserve(body.len() / 16);
    let mut latest_times = [0; DEBUG_SPRITE as usize + 1];
    // After a fault the originals repeat a hash. Only the result counts from there on.
    let mut ended_at = None;
    while let Some(kind) = bytes.kind() {
        if kind == HASH {
            let (tick, hash) =
                (u32::from_le_bytes(bytes.array()?), u64::from_le_bytes(bytes.array()?));
            if tick > replay.last_tick() && ended_at.is_none() {
                replay.hashes.push((tick, hash));
            } else {
                ended_at.get_or_insert((replay.controls.len(), replay.records.len()));
            }
            continue;
        }
        if !(CONTROL..=DEBUG_SPRITE).contains(&kind) {
            return Err(format!("the replay has a record of unknown type {kind}"));
        }
        replay.check_record_count()?;
        let time = u32::from_le_bytes(bytes.array()?);
        let tick = (u64::from(time) * u64::from(TICKS_PER_SECOND)).div_ceil(1000) as u32;
        if time < std::mem::replace(&mut latest_times[usize::from(kind)], time) {
            return Err(format!("the replay's records run backwards at tick {tick}"));
        }
        let [seat] = bytes.array()?;
        let seat =
            Seat::try_from(u64::from(seat)).map_err(|why| format!("at tick {tick}: {why}"))?;
        match kind {
            CONTROL => replay.controls.push(Control {
                tick,
                seat,
                byte: u8::from_le_bytes(bytes.array()?),
            }),
            JOIN => {
                replay.records.push((tick, Record::Join(seat, text(string(bytes)?))));
                let _slot: [u8; 2] = bytes.array()?;
                let _token = string(bytes)?;
            }
            LEAVE => replay.records.push((tick, Record::Leave(seat))),
            CHAT => replay.add_chat(info, tick, seat, text(string(bytes)?)),
            _ => {
                let length = u32::from_le_bytes(bytes.array()?);
                bytes.run(length as usize)?;
            }
        }
    }
    if let Some((controls, records)) = ended_at {
        replay.controls.truncate(controls);
        replay.records.truncate(records);
    }
    Ok(())
}

fn write_string(out: &mut Vec<u8>, text: &str) {
    let text = &text[..text.floor_char_boundary(u16::MAX.into())];
    out.extend((text.len() as u16).to_le_bytes());
    out.extend(text.as_bytes());
}

fn write_stamp(out: &mut Vec<u8>, kind: u8, tick: u32, seat: Seat) {
    out.push(kind);
    out.extend(((u64::from(tick) * 1000 / u64::from(TICKS_PER_SECOND)) as u32).to_le_bytes());
    out.push(seat.index() as u8);
}

pub(super) fn write_header(out: &mut Vec<u8>, info: &Info, version: &str, config: &str) {
    out.extend(FORMAT_VERSION.to_le_bytes());
    write_string(out, info.name);
    write_string(out, version);
    // The time of writing. Nothing reads it, and with 0 one seed always gives the same bytes.
    out.extend(0u64.to_le_bytes());
    write_string(out, config);
}

pub(super) fn write_hash(out: &mut Vec<u8>, tick: u32, hash: u64) {
    out.push(HASH);
    out.extend(tick.to_le_bytes());
    out.extend(hash.to_le_bytes());
}

pub(super) fn write_control(out: &mut Vec<u8>, tick: u32, seat: Seat, byte: u8) {
    write_stamp(out, CONTROL, tick, seat);
    out.push(byte);
}

pub(super) fn write_join(out: &mut Vec<u8>, tick: u32, seat: Seat, name: &str) {
    write_stamp(out, JOIN, tick, seat);
    write_string(out, name);
    out.extend((seat.index() as i16).to_le_bytes());
    let token = "";
    write_string(out, token);
}

pub(super) fn write_leave(out: &mut Vec<u8>, tick: u32, seat: Seat) {
    write_stamp(out, LEAVE, tick, seat);
}

pub(super) fn write_chat(out: &mut Vec<u8>, tick: u32, seat: Seat, text: &str) {
    write_stamp(out, CHAT, tick, seat);
    write_string(out, text);
}
