//! Replays in a browser: [`Viewer`] and the verifier, as plain WebAssembly exports.
//!
//! Bytes cross in one buffer. The page writes an argument at the address that [`reserve`] returns,
//! makes a call, and reads the answer from [`answer_address`] and [`answer_length`]. A call that
//! returns false has left its reason there as text.

#![allow(unsafe_code, reason = "an export needs `no_mangle`")]

#[cfg(feature = "live")]
mod live;

use std::cell::RefCell;

use cogcade_engine::broadcast::Viewer;
use cogcade_engine::{Verdict, replay};
use serde_json::json;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static VIEWER: RefCell<Option<Viewer>> = const { RefCell::new(None) };
}

/// Runs a call on the buffer's contents, and puts its answer or its error in their place.
fn exchange(call: impl FnOnce(&[u8]) -> Result<Vec<u8>, String>) -> bool {
    let outcome = call(&BUFFER.take());
    let succeeded = outcome.is_ok();
    BUFFER.set(outcome.unwrap_or_else(String::into_bytes));
    succeeded
}

fn with_viewer(call: impl FnOnce(&mut Viewer, &[u8]) -> Vec<u8>) -> bool {
    VIEWER.with_borrow_mut(|viewer| {
        exchange(|argument| Ok(call(viewer.as_mut().ok_or("no replay is open")?, argument)))
    })
}

fn report(Verdict { ticks, mismatch, problem, results, .. }: &Verdict) -> Vec<u8> {
    let report =
        json!({ "ticks": ticks, "mismatch": mismatch, "problem": problem, "results": results });
    report.to_string().into_bytes()
}

/// Makes room for an argument, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

#[unsafe(no_mangle)]
pub extern "C" fn answer_address() -> *const u8 {
    BUFFER.with_borrow(Vec::as_ptr)
}

#[unsafe(no_mangle)]
pub extern "C" fn answer_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// The largest file that is worth passing in.
#[unsafe(no_mangle)]
pub extern "C" fn max_replay_bytes() -> usize {
    replay::MAX_REPLAY_BYTES
}

/// Takes a replay, compressed or not, and answers with its verdict as JSON.
#[unsafe(no_mangle)]
pub extern "C" fn verify() -> bool {
    exchange(|file| {
        let raw = replay::inflate(file)?;
        Ok(report(&cogcade_catalog::CATALOG.of_replay(&raw)?.verify(&raw)?))
    })
}

/// Like [`verify`], and puts a new viewer on the replay.
#[unsafe(no_mangle)]
pub extern "C" fn open_replay() -> bool {
    exchange(|file| {
        let (_, playback) = cogcade_catalog::CATALOG.open(file)?;
        let answer = report(&playback.outline().verdict);
        VIEWER.set(Some(Viewer::new(playback)));
        Ok(answer)
    })
}

/// Takes a playback command, and answers with a frame that shows what it did.
#[unsafe(no_mangle)]
pub extern "C" fn command() -> bool {
    with_viewer(|viewer, text| {
        viewer.command(&String::from_utf8_lossy(text));
        viewer.still_frame().concat()
    })
}

/// Answers with the next frame, as Sprite v1.
#[unsafe(no_mangle)]
pub extern "C" fn next_frame() -> bool {
    with_viewer(|viewer, _| viewer.frame().concat())
}
