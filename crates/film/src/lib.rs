//! Pictures and animations of a replay, as a spectator sees its board, with no browser.

mod camera;
mod palette;

use std::borrow::Cow;
use std::ops::RangeInclusive;

pub use camera::Camera;
use cogcade_engine::Playback;
use palette::{Palette, UNCHANGED};

/// An animation plays faster rather than have more frames than this, unless it is given a speed.
const USUAL_FRAMES: u32 = 300;
pub const MAX_FRAMES: u32 = 5000;
const FRAMES_PER_SECOND: u32 = 12;
/// In hundredths of a second.
const FRAME_DELAY: u16 = 8;
const LAST_FRAME_DELAY: u16 = 150;
const PALETTE_SAMPLES: usize = 6;

/// A PNG of one tick. `width` is as for a [`Camera`].
pub fn png(mut playback: Box<dyn Playback>, tick: u32, width: usize) -> Result<Vec<u8>, String> {
    let mut camera = Camera::new(width);
    let picture = camera.shoot_tick(&mut *playback, tick)?;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.width as u32, picture.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let written =
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&picture.rgb));
    written.map_err(|error| error.to_string())?;
    Ok(file)
}

/// A looping GIF of some ticks, at a multiple of the broadcast's speed. `progress` is told the
/// frames done and their total.
pub fn gif(
    mut playback: Box<dyn Playback>,
    ticks: RangeInclusive<u32>,
    speed: Option<u32>,
    width: usize,
    mut progress: impl FnMut(usize, usize),
) -> Result<Vec<u8>, String> {
    let (first, last) = ticks.into_inner();
    let ticks_per_frame = (playback.state().info().ticks_per_second / FRAMES_PER_SECOND).max(1);
    let speed =
        speed.unwrap_or_else(|| (last - first).div_ceil(ticks_per_frame * USUAL_FRAMES)).max(1);
    let stride = ticks_per_frame.saturating_mul(speed);
    if (last - first) / stride > MAX_FRAMES {
        return Err(format!(
            "that is over the limit of {MAX_FRAMES} frames; raise the speed or take fewer ticks"
        ));
    }
    let shots: Vec<_> = (first..last).step_by(stride as usize).chain([last]).collect();

    let mut camera = Camera::new(width);
    let sampled = shots.iter().rev().step_by(shots.len().div_ceil(PALETTE_SAMPLES));
    let samples = sampled
        .map(|&tick| camera.shoot_tick(&mut *playback, tick).cloned())
        .collect::<Result<Vec<_>, _>>()?;
    let mut palette = Palette::of(&samples);
    let (width, height) = (samples[0].width as u16, samples[0].height as u16);

    let failed = |error: gif::EncodingError| error.to_string();
    let mut encoder =
        gif::Encoder::new(Vec::new(), width, height, &palette.colours()).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    let mut shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
    for (done, &tick) in shots.iter().enumerate() {
        let picture = camera.shoot_tick(&mut *playback, tick)?;
        // Pixels that stay the same are left transparent, which is what keeps the file small.
        let changes = picture.rgb.as_chunks().0.iter().zip(&mut shown).map(|(&rgb, shown)| {
            let index = palette.index(rgb);
            if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
        });
        let delay = if tick == last { LAST_FRAME_DELAY } else { FRAME_DELAY };
        let (buffer, transparent) = (Cow::Owned(changes.collect()), Some(UNCHANGED));
        let frame =
            gif::Frame { width, height, delay, buffer, transparent, ..gif::Frame::default() };
        encoder.write_frame(&frame).map_err(failed)?;
        progress(done + 1, shots.len());
    }
    encoder.into_inner().map_err(|error| error.to_string())
}
