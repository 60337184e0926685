//! Messages from the server to a client.

use std::borrow::Cow;

use crate::wire::{Error, Fields};

/// The sprite that is never drawn, whose label is the broadcast's chrome.
pub const CHROME_SPRITE: u16 = 4090;
pub const MAX_LABEL_BYTES: usize = u16::MAX as usize;
/// Python's WebSocket client hangs up on a message of over 1 MiB.
pub const MAX_PART_BYTES: usize = 900_000;

/// One transparent pixel, as raw Snappy.
const BLANK_PIXEL: &[u8] = &[4, 0x0C, 0, 0, 0, 0];

/// A placed sprite. `x` and `y` are its top-left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Object {
    pub id: u16,
    pub x: i16,
    pub y: i16,
    pub z: i16,
    pub layer: u8,
    pub sprite: u16,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message<'a> {
    Sprite { id: u16, width: u16, height: u16, snappy: &'a [u8], label: Cow<'a, str> },
    Place(Object),
    Delete(u16),
    DeleteAll,
    Viewport { layer: u8, width: u16, height: u16 },
    Layer { layer: u8, kind: u8, flags: u8 },
}

impl<'a> Message<'a> {
    pub fn chrome(json: &'a str) -> Message<'a> {
        let label = json.into();
        Message::Sprite { id: CHROME_SPRITE, width: 1, height: 1, snappy: BLANK_PIXEL, label }
    }

    /// Takes the first message off `bytes`.
    pub fn read(bytes: &mut &'a [u8]) -> Result<Message<'a>, Error> {
        let mut fields = Fields(bytes);
        let message = match fields.u8()? {
            1 => Message::Sprite {
                id: fields.u16()?,
                width: fields.u16()?,
                height: fields.u16()?,
                snappy: fields.long_run()?,
                label: String::from_utf8_lossy(fields.short_run()?),
            },
            2 => Message::Place(Object {
                id: fields.u16()?,
                x: fields.i16()?,
                y: fields.i16()?,
                z: fields.i16()?,
                layer: fields.u8()?,
                sprite: fields.u16()?,
            }),
            3 => Message::Delete(fields.u16()?),
            4 => Message::DeleteAll,
            5 => Message::Viewport {
                layer: fields.u8()?,
                width: fields.u16()?,
                height: fields.u16()?,
            },
            6 => Message::Layer { layer: fields.u8()?, kind: fields.u8()?, flags: fields.u8()? },
            other => return Err(Error::UnknownType(other)),
        };
        *bytes = fields.0;
        Ok(message)
    }

    /// Appends the message. A label over the limit is cut on a rune boundary.
    pub fn write(&self, out: &mut Vec<u8>) {
        match *self {
            Message::Sprite { id, width, height, snappy, ref label } => {
                let label = &label[..label.floor_char_boundary(MAX_LABEL_BYTES)];
                out.push(1);
                out.extend([id, width, height].map(u16::to_le_bytes).as_flattened());
                out.extend((snappy.len() as u32).to_le_bytes());
                out.extend(snappy);
                out.extend((label.len() as u16).to_le_bytes());
                out.extend(label.as_bytes());
            }
            Message::Place(Object { id, x, y, z, layer, sprite }) => {
                out.push(2);
                out.extend(id.to_le_bytes());
                out.extend([x, y, z].map(i16::to_le_bytes).as_flattened());
                out.push(layer);
                out.extend(sprite.to_le_bytes());
            }
            Message::Delete(id) => {
                out.push(3);
                out.extend(id.to_le_bytes());
            }
            Message::DeleteAll => out.push(4),
            Message::Viewport { layer, width, height } => {
                out.extend([5, layer]);
                out.extend([width, height].map(u16::to_le_bytes).as_flattened());
            }
            Message::Layer { layer, kind, flags } => out.extend([6, layer, kind, flags]),
        }
    }
}

/// One frame's messages, split into parts that each fit a WebSocket message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    full_parts: Vec<Vec<u8>>,
    last_part: Vec<u8>,
}

impl Frame {
    pub fn push(&mut self, message: &Message) {
        let start = self.last_part.len();
        message.write(&mut self.last_part);
        if start > 0 && self.last_part.len() > MAX_PART_BYTES {
            let overflow = self.last_part.split_off(start);
            self.full_parts.push(std::mem::replace(&mut self.last_part, overflow));
        }
    }

    /// At least one part: clients count messages, so a frame with no change is an empty one.
    pub fn into_parts(mut self) -> Vec<Vec<u8>> {
        self.full_parts.push(self.last_part);
        self.full_parts
    }

    /// The whole frame, for a reader with no limit on size.
    pub fn concat(self) -> Vec<u8> {
        self.into_parts().concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_has_the_documented_bytes() {
        let bytes = [2, 0x64, 0, 0xFB, 0xFF, 0x14, 0, 0, 0, 0, 2, 0];
        let place = Message::Place(Object { id: 100, x: -5, y: 20, z: 0, layer: 0, sprite: 2 });
        let mut written = Vec::new();
        place.write(&mut written);
        assert_eq!(written, bytes);
        assert_eq!(Message::read(&mut &bytes[..]), Ok(place));
        assert_eq!(Message::read(&mut &bytes[..11]), Err(Error::CutOff));
    }

    #[test]
    fn chrome_has_the_documented_bytes() {
        let mut written = Vec::new();
        Message::chrome("{}").write(&mut written);
        assert_eq!(written, b"\x01\xFA\x0F\x01\0\x01\0\x06\0\0\0\x04\x0C\0\0\0\0\x02\0{}");
    }

    #[test]
    fn a_large_frame_splits_between_messages() {
        let snappy = &vec![0; 400_000];
        let mut frame = Frame::default();
        for id in 0..5 {
            frame.push(&Message::Sprite { id, width: 1, height: 1, snappy, label: "".into() });
        }
        let sizes: Vec<_> = frame.into_parts().iter().map(Vec::len).collect();
        assert_eq!(sizes, [800_026, 800_026, 400_013]);
    }
}
