//! Taking fields off the front of a replay.

pub(super) struct Bytes<'a>(pub &'a [u8]);

#[cold]
fn cut_off() -> String {
    "the replay is cut off in the middle of a record".into()
}

impl<'a> Bytes<'a> {
    #[inline]
    pub fn run(&mut self, count: usize) -> Result<&'a [u8], String> {
        self.0.split_off(..count).ok_or_else(cut_off)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        let (head, rest) = self.0.split_first_chunk().ok_or_else(cut_off)?;
        self.0 = rest;
        Ok(*head)
    }

    /// The next record's type, or `None` at the end of the file.
    #[inline]
    pub fn kind(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }
}

/// The originals sometimes cut text in the middle of a rune.
pub(super) fn text(bytes: &[u8]) -> Box<str> {
    // The strict check is several times faster than the lossy one.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), Box::from)
}
