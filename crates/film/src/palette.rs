//! One palette for a whole animation, so that still parts of the board do not shimmer.

use cogcade_sprite::Picture;
use color_quant::NeuQuant;

/// The index that no colour has.
pub(crate) const UNCHANGED: u8 = 255;
/// Colours are told apart to this many bits a channel.
const BITS: usize = 6;
const SAMPLE_EVERY: i32 = 2;

pub(crate) struct Palette {
    quantiser: NeuQuant,
    nearest: Vec<u8>,
}

fn coarse(rgb: [u8; 3]) -> usize {
    rgb.iter().fold(0, |key, &value| key << BITS | usize::from(value) >> (8 - BITS))
}

impl Palette {
    pub fn of(samples: &[Picture]) -> Palette {
        let mut counts = vec![([0; 3], 0u32); 1 << (3 * BITS)];
        for &rgb in samples.iter().flat_map(|picture| picture.rgb.as_chunks().0) {
            let (first, count) = &mut counts[coarse(rgb)];
            (*first, *count) = (if *count == 0 { rgb } else { *first }, *count + 1);
        }
        // By the root of its area, or the backdrop would crowd out the small things that matter.
        let weighted = counts
            .into_iter()
            .flat_map(|([r, g, b], count)| [r, g, b, 255].repeat(count.isqrt() as usize));
        let quantiser =
            NeuQuant::new(SAMPLE_EVERY, UNCHANGED.into(), &weighted.collect::<Vec<_>>().repeat(4));
        Palette { quantiser, nearest: vec![UNCHANGED; 1 << (3 * BITS)] }
    }

    pub fn colours(&self) -> Vec<u8> {
        self.quantiser.color_map_rgb()
    }

    pub fn index(&mut self, rgb @ [r, g, b]: [u8; 3]) -> u8 {
        let nearest = &mut self.nearest[coarse(rgb)];
        if *nearest == UNCHANGED {
            *nearest = self.quantiser.index_of(&[r, g, b, 255]) as u8;
        }
        *nearest
    }
}
