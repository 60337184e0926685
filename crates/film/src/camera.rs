//! Rendering a replay's ticks at a chosen size.

use std::ops::Range;

use cogcade_engine::{Audience, Playback};
use cogcade_sprite::{Picture, Scene, Screen};

pub(crate) struct Camera {
    playback: Box<dyn Playback>,
    scene: Scene,
    screen: Screen,
    width: usize,
}

impl Camera {
    pub fn new(playback: Box<dyn Playback>, width: usize) -> Camera {
        Camera { playback, scene: Scene::default(), screen: Screen::default(), width: width.max(1) }
    }

    pub fn shoot(&mut self, tick: u32) -> Result<Picture, String> {
        self.playback.seek(tick);
        self.playback.state().draw(Audience::Spectator, &mut self.scene);
        let rendered =
            self.screen.apply(&self.scene.finish().concat()).and_then(|()| self.screen.render());
        let picture = rendered.map_err(|error| error.to_string())?;
        Ok(if self.width < picture.width { shrink(&picture, self.width) } else { picture })
    }
}

/// Each new pixel is the mean of those that it covers.
fn shrink(picture: &Picture, width: usize) -> Picture {
    let height = (picture.height * width / picture.width).max(1);
    let spans = |from: usize, to: usize| {
        (0..to).map(move |index| index * from / to..(index + 1) * from / to)
    };
    let columns: Vec<Range<usize>> = spans(picture.width, width).collect();
    let (row_bytes, mut rgb) = (picture.width * 3, Vec::with_capacity(width * height * 3));
    let mut column_sums = vec![0u32; row_bytes];
    for rows in spans(picture.height, height) {
        column_sums.fill(0);
        for row in picture.rgb[rows.start * row_bytes..rows.end * row_bytes].chunks(row_bytes) {
            column_sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += u32::from(value));
        }
        for span in &columns {
            let covered = &column_sums.as_chunks::<3>().0[span.clone()];
            let area = (covered.len() * rows.len()) as u32;
            rgb.extend(
                [0, 1, 2].map(|channel| {
                    (covered.iter().map(|it| it[channel]).sum::<u32>() / area) as u8
                }),
            );
        }
    }
    Picture { width, height, rgb }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_averages() {
        let rgb = [[0, 0, 0], [100, 0, 8], [9, 9, 9], [9, 9, 9]].repeat(2).concat();
        assert_eq!(shrink(&Picture { width: 4, height: 2, rgb }, 2).rgb, [50, 0, 4, 9, 9, 9]);
    }
}
