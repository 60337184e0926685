//! Reading little-endian fields from a message.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("a Sprite v1 message is cut off")]
    CutOff,
    #[error("{0:#04x} is not a Sprite v1 message type")]
    UnknownType(u8),
    #[error("a sprite's pixels do not fit its size, or its size is over the limit")]
    BadPixels,
}

pub(crate) struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..count).ok_or(Error::CutOff)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (head, rest) = self.0.split_first_chunk().ok_or(Error::CutOff)?;
        self.0 = rest;
        Ok(*head)
    }

    pub fn u8(&mut self) -> Result<u8, Error> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Error> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn i16(&mut self) -> Result<i16, Error> {
        self.array().map(i16::from_le_bytes)
    }

    /// Bytes that follow their own 16-bit length.
    pub fn short_run(&mut self) -> Result<&'a [u8], Error> {
        let count = self.u16()?;
        self.bytes(count.into())
    }

    /// Bytes that follow their own 32-bit length.
    pub fn long_run(&mut self) -> Result<&'a [u8], Error> {
        let count = self.array().map(u32::from_le_bytes)?;
        self.bytes(count as usize)
    }
}
