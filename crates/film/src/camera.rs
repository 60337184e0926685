//! Pictures of one state after another, at a chosen size.

use std::ops::Range;

use cogcade_engine::{Audience, Playback, State};
use cogcade_sprite::{Area, Picture, Raster, Scene, Screen};

/// It follows one episode, and is quickest when little has changed since its last picture.
pub struct Camera {
    scene: Scene,
    screen: Screen,
    raster: Raster,
    width: usize,
    shrunk: Picture,
}

impl Camera {
    /// A board is never enlarged, so `width` may be more than is used.
    pub fn new(width: usize) -> Camera {
        let (scene, screen, raster, shrunk) = Default::default();
        Camera { scene, screen, raster, shrunk, width: width.max(1) }
    }

    pub(crate) fn shoot_tick(
        &mut self,
        playback: &mut dyn Playback,
        tick: u32,
    ) -> Result<&Picture, String> {
        playback.seek(tick);
        self.shoot(playback.state())
    }

    pub fn shoot(&mut self, state: &dyn State) -> Result<&Picture, String> {
        state.draw(Audience::Spectator, &mut self.scene);
        let applied = self.screen.apply(&self.scene.finish().concat());
        let changed = applied.and_then(|()| self.raster.update(&self.screen));
        let changed = changed.map_err(|error| error.to_string())?;
        let (whole, width) = (self.raster.picture(), self.width);
        if whole.width <= width {
            return Ok(whole);
        }
        let height = (whole.height * width / whole.width).max(1);
        if self.shrunk.height != height {
            self.shrunk = Picture { width, height, rgb: vec![0; width * height * 3] };
        }
        changed.iter().for_each(|area| shrink(whole, area, &mut self.shrunk));
        Ok(&self.shrunk)
    }
}

/// Makes each small pixel that touches an area the mean of the large ones that it covers.
fn shrink(large: &Picture, area: &Area, small: &mut Picture) {
    let columns = spans(&area.columns, large.width, small.width);
    let (Some(first), Some(last)) = (columns.first(), columns.last()) else { return };
    let (left, right) = (first.1.start, last.1.end);
    let mut sums = vec![0u32; (right - left) * 3];
    for (y, rows) in spans(&area.rows, large.height, small.height) {
        sums.fill(0);
        for row in rows.clone() {
            let values = &large.rgb[(row * large.width + left) * 3..];
            sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += u32::from(value));
        }
        for (x, span) in &columns {
            let covered = &sums.as_chunks::<3>().0[span.start - left..span.end - left];
            let total = covered.iter().fold([0; 3], |all, it| [0, 1, 2].map(|at| all[at] + it[at]));
            let count = (covered.len() * rows.len()) as u32;
            small.rgb.as_chunks_mut().0[y * small.width + x] = total.map(|it| (it / count) as u8);
        }
    }
}

/// Along one axis, each small pixel that touches `pixels`, with the large ones that it covers.
fn spans(pixels: &Range<usize>, large: usize, small: usize) -> Vec<(usize, Range<usize>)> {
    let holder = |pixel: usize| ((pixel + 1) * small - 1) / large;
    let touching = holder(pixels.start)..=holder(pixels.end - 1);
    touching.map(|index| (index, index * large / small..(index + 1) * large / small)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_averages() {
        let rgb = [[0, 0, 0], [100, 0, 8], [9, 9, 9], [9, 9, 9]].repeat(2).concat();
        let mut small = Picture { width: 2, height: 1, rgb: vec![0; 6] };
        let touching_both = Area { columns: 1..3, rows: 1..2 };
        shrink(&Picture { width: 4, height: 2, rgb }, &touching_both, &mut small);
        assert_eq!(small.rgb, [50, 0, 4, 9, 9, 9]);
    }
}
