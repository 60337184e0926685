//! Pixels, held compressed as they are sent.

use std::sync::Arc;

use crate::wire::Error;

/// The most pixels in a decoded sprite or a viewport.
pub(crate) const MAX_PIXELS: usize = 4096 * 4096;

/// A sprite's picture. Clones share their bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub(crate) width: u16,
    pub(crate) height: u16,
    pub(crate) snappy: Arc<[u8]>,
}

impl Image {
    /// From rows of R, G, B, A bytes, not premultiplied.
    ///
    /// # Panics
    ///
    /// If `rgba` is not `width * height * 4` bytes long.
    pub fn from_rgba(width: u16, height: u16, rgba: &[u8]) -> Image {
        assert_eq!(rgba.len(), usize::from(width) * usize::from(height) * 4);
        let snappy = snap::raw::Encoder::new().compress_vec(rgba).expect("a sprite is under 4 GB");
        Image { width, height, snappy: snappy.into() }
    }

    /// One transparent pixel, for a sprite that exists for its label.
    pub fn blank() -> Image {
        Image::from_rgba(1, 1, &[0; 4])
    }

    pub fn size(&self) -> (u16, u16) {
        (self.width, self.height)
    }

    pub fn rgba(&self) -> Result<Vec<u8>, Error> {
        let pixels = usize::from(self.width) * usize::from(self.height);
        if pixels > MAX_PIXELS || snap::raw::decompress_len(&self.snappy) != Ok(pixels * 4) {
            return Err(Error::BadPixels);
        }
        snap::raw::Decoder::new().decompress_vec(&self.snappy).map_err(|_| Error::BadPixels)
    }
}
