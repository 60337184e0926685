//! The container whose records are length-prefixed JSON.

use serde::Deserialize;
use serde_json::json;

use super::bytes::{Bytes, text};
use super::contents::{FORMAT_VERSION, MAX_HEADER_BYTES, Record, Replay};
use crate::info::Info;
use crate::seat::Seat;

const JOIN: u8 = 1;
const PLAN: u8 = 2;
const CHAT: u8 = 3;
const HASH: u8 = 4;
const LEAVE: u8 = 5;

#[derive(Deserialize)]
struct Arrival {
    seat: Seat,
    #[serde(default)]
    name: Box<str>,
}

#[derive(Deserialize)]
struct Dated {
    turn: u32,
}

fn short_run<'a>(bytes: &mut Bytes<'a>) -> Result<&'a [u8], String> {
    let length = u16::from_be_bytes(bytes.array()?);
    bytes.run(length.into())
}

fn long_run<'a>(bytes: &mut Bytes<'a>) -> Result<&'a [u8], String> {
    let length = u32::from_be_bytes(bytes.array()?);
    bytes.run(length as usize)
}

pub(super) fn read(info: &Info, body: &[u8], replay: &mut Replay) -> Result<(), String> {
    let bytes = &mut Bytes(body);
    let format = u16::from_be_bytes(bytes.array()?);
    let names = [short_run(bytes)?, short_run(bytes)?];
    replay.read_header(info, format, names, long_run(bytes)?)?;

    while let Some(kind) = bytes.kind() {
        let (payload, tick) = (long_run(bytes)?, replay.last_tick());
        if payload.len() > MAX_HEADER_BYTES {
            return Err(format!("the replay has a record of over 64 KiB at turn {tick}"));
        }
        replay.check_record_count()?;
        let malformed =
            |error| format!("the replay has a malformed record at turn {tick}: {error}");
        match kind {
            HASH => {
                let fields = &mut Bytes(payload);
                let (turn, hash) =
                    (u32::from_be_bytes(fields.array()?), u32::from_be_bytes(fields.array()?));
                if turn as usize != replay.hashes.len() {
                    return Err(format!("the replay has no hash for turn {}", replay.hashes.len()));
                }
                replay.hashes.push((turn, hash.into()));
            }
            JOIN | LEAVE => {
                let Arrival { seat, name } =
                    serde_json::from_str(&text(payload)).map_err(malformed)?;
                let record =
                    if kind == JOIN { Record::Join(seat, name) } else { Record::Leave(seat) };
                replay.records.push((tick, record));
            }
            PLAN => {
                let plan = text(payload);
                let Dated { turn } = serde_json::from_str(&plan).map_err(malformed)?;
                replay.records.push((turn, Record::Plan(plan)));
            }
            CHAT => replay.add_chat(info, tick, Seat::ALL[0], text(payload)),
            _ => return Err(format!("the replay has a record of unknown type {kind}")),
        }
    }
    Ok(())
}

fn write_long_run(out: &mut Vec<u8>, payload: &[u8]) {
    out.extend((payload.len() as u32).to_be_bytes());
    out.extend(payload);
}

fn write_record(out: &mut Vec<u8>, kind: u8, payload: &[u8]) {
    out.push(kind);
    write_long_run(out, payload);
}

pub(super) fn write_header(out: &mut Vec<u8>, info: &Info, version: &str, config: &str) {
    out.extend(FORMAT_VERSION.to_be_bytes());
    for name in [info.name, version] {
        out.extend((name.len() as u16).to_be_bytes());
        out.extend(name.as_bytes());
    }
    write_long_run(out, config.as_bytes());
}

pub(super) fn write_hash(out: &mut Vec<u8>, tick: u32, hash: u64) {
    write_record(out, HASH, [tick, hash as u32].map(u32::to_be_bytes).as_flattened());
}

pub(super) fn write_join(out: &mut Vec<u8>, seat: Seat, name: &str) {
    let join = json!({ "seat": seat, "name": name, "slot": seat, "token": "" });
    write_record(out, JOIN, join.to_string().as_bytes());
}

pub(super) fn write_leave(out: &mut Vec<u8>, seat: Seat) {
    write_record(out, LEAVE, json!({ "seat": seat }).to_string().as_bytes());
}

pub(super) fn write_plan(out: &mut Vec<u8>, plan: &str) {
    write_record(out, PLAN, plan.as_bytes());
}

pub(super) fn write_chat(out: &mut Vec<u8>, text: &str) {
    write_record(out, CHAT, text.as_bytes());
}
