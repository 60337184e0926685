//! Messages from a client to the server.

use std::borrow::Cow;

use crate::wire::{Error, Fields};

const CHAT: u8 = 0x81;
const POINTER: u8 = 0x82;
const BUTTON: u8 = 0x83;
const HELD_BUTTONS: u8 = 0x84;
pub const READY: u8 = 0x85;
const DEBUG_DRAWING: u8 = 0x86;
const OMIT_PIXELS: u8 = 0x87;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request<'a> {
    Chat(Cow<'a, str>),
    Ready,
    /// Pointers, buttons and the like, which no game here reads.
    Ignored,
}

/// The requests in a WebSocket message, up to the first that is unknown or cut off.
pub fn requests(bytes: &[u8]) -> impl Iterator<Item = Request<'_>> {
    let mut fields = Fields(bytes);
    std::iter::from_fn(move || read(&mut fields).ok()).fuse()
}

fn read<'a>(fields: &mut Fields<'a>) -> Result<Request<'a>, Error> {
    match fields.u8()? {
        CHAT => return Ok(Request::Chat(String::from_utf8_lossy(fields.short_run()?))),
        READY => return Ok(Request::Ready),
        POINTER => {
            fields.bytes(4)?;
            let has_layer = fields.0.first().is_some_and(|it| !(CHAT..=OMIT_PIXELS).contains(it));
            fields.bytes(has_layer.into())?
        }
        BUTTON => fields.bytes(2)?,
        HELD_BUTTONS => fields.bytes(1)?,
        DEBUG_DRAWING => fields.long_run()?,
        OMIT_PIXELS => &[],
        other => return Err(Error::UnknownType(other)),
    };
    Ok(Request::Ignored)
}

/// A chat message, or `None` for text of over 65,535 bytes.
pub fn chat(text: &str) -> Option<Vec<u8>> {
    let length = u16::try_from(text.len()).ok()?;
    Some([&[CHAT], &length.to_le_bytes()[..], text.as_bytes()].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_are_skipped_and_junk_ends_the_message() {
        let inputs = [POINTER, 1, 0, 2, 0, HELD_BUTTONS, 9, POINTER, 1, 0, 2, 0, 0, READY];
        let others = [BUTTON, 1, 1, DEBUG_DRAWING, 1, 0, 0, 0, READY, OMIT_PIXELS];
        let bytes = [&inputs[..], &others, &chat("é").unwrap(), &[0x42, READY]].concat();
        let read: Vec<_> = requests(&bytes).filter(|it| *it != Request::Ignored).collect();
        assert_eq!(read, [Request::Ready, Request::Chat("é".into())]);
    }
}
