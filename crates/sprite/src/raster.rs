//! The picture of a screen, repainted only where it has changed.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use crate::image::{Image, MAX_PIXELS};
use crate::message::Object;
use crate::screen::Screen;
use crate::wire::Error;

/// Changes are tracked in squares of this many pixels a side.
const TILE: usize = 16;

/// Rows of R, G, B bytes, from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub rgb: Vec<u8>,
}

/// A rectangle of a picture.
#[derive(Clone, Debug)]
pub struct Area {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

#[derive(Default)]
pub struct Raster {
    picture: Picture,
    /// What the picture shows, by id.
    drawn: Vec<(Object, Image)>,
    /// Each sprite's RGBA, and the image that it came from.
    decoded: BTreeMap<u16, (Image, Vec<u8>)>,
}

impl Raster {
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// Brings the picture up to date, and returns the areas that may have changed.
    pub fn update(&mut self, screen: &Screen) -> Result<Vec<Area>, Error> {
        let (width, height) = screen.viewport();
        if width * height > MAX_PIXELS {
            return Err(Error::BadPixels);
        }
        if (width, height) != (self.picture.width, self.picture.height) {
            self.picture = Picture { width, height, rgb: vec![0; width * height * 3] };
            self.drawn.clear();
        }
        let objects: Vec<_> = screen.objects().map(|(it, _, image)| (*it, image.clone())).collect();
        objects.iter().try_for_each(|(object, image)| self.decode(object.sprite, image))?;
        let stale = self.stale_areas(&objects);
        stale.iter().flatten().for_each(|area| self.picture.clear(area));

        let mut from_the_back: Vec<_> = objects.iter().collect();
        from_the_back.sort_unstable_by_key(|(object, _)| (object.z, object.y, object.id));
        for (object, image) in from_the_back {
            let Some(covered) = self.picture.area_of(object, image) else { continue };
            for area in stale[tiles(&covered.rows)].iter().flatten() {
                if let Some(area) = area.within(&covered) {
                    let rgba = &self.decoded[&object.sprite].1;
                    self.picture.blend(&area, object, image.width.into(), rgba);
                }
            }
        }
        self.drawn = objects;
        Ok(stale.concat())
    }

    fn decode(&mut self, sprite: u16, image: &Image) -> Result<(), Error> {
        match self.decoded.entry(sprite) {
            Entry::Occupied(known) if is_same(&known.get().0, image) => {}
            entry => drop(entry.insert_entry((image.clone(), image.rgba()?))),
        }
        Ok(())
    }

    /// For each row of tiles, the runs that an object has entered, left or changed in.
    fn stale_areas(&self, objects: &[(Object, Image)]) -> Vec<Vec<Area>> {
        let Picture { width, height, .. } = self.picture;
        let mut is_stale = vec![vec![false; width.div_ceil(TILE)]; height.div_ceil(TILE)];
        for (these, those) in [(objects, &self.drawn[..]), (&self.drawn[..], objects)] {
            let mut those = those.iter().peekable();
            for (object, image) in these {
                while those.next_if(|(other, _)| other.id < object.id).is_some() {}
                if those.peek().is_none_or(|it| it.0 != *object || !is_same(&it.1, image))
                    && let Some(Area { columns, rows }) = self.picture.area_of(object, image)
                {
                    is_stale[tiles(&rows)].iter_mut().for_each(|it| it[tiles(&columns)].fill(true));
                }
            }
        }
        let runs = |(row, tiles): (usize, &Vec<bool>)| {
            let (rows, mut end) = (row * TILE..height.min((row + 1) * TILE), 0);
            let runs = tiles.chunk_by(|one, next| one == next).filter_map(|run| {
                let start = end;
                end = width.min(start + run.len() * TILE);
                run[0].then(|| Area { columns: start..end, rows: rows.clone() })
            });
            runs.collect()
        };
        is_stale.iter().enumerate().map(runs).collect()
    }
}

/// A sprite that is defined again gets new bytes, so their address tells.
fn is_same(one: &Image, other: &Image) -> bool {
    Arc::ptr_eq(&one.snappy, &other.snappy)
}

fn tiles(pixels: &Range<usize>) -> Range<usize> {
    pixels.start / TILE..pixels.end.div_ceil(TILE)
}

impl Area {
    fn within(&self, other: &Area) -> Option<Area> {
        let shared = |one: &Range<usize>, other: &Range<usize>| {
            Some(one.start.max(other.start)..one.end.min(other.end)).filter(|it| !it.is_empty())
        };
        let columns = shared(&self.columns, &other.columns)?;
        Some(Area { columns, rows: shared(&self.rows, &other.rows)? })
    }
}

impl Picture {
    /// `None` for an object that is wholly outside.
    fn area_of(&self, object: &Object, image: &Image) -> Option<Area> {
        let span = |start: i16, length: u16| {
            start.max(0) as usize..usize::from(length).saturating_add_signed(start.into())
        };
        let area =
            Area { columns: span(object.x, image.width), rows: span(object.y, image.height) };
        area.within(&Area { columns: 0..self.width, rows: 0..self.height })
    }

    fn pixels_mut(&mut self, row: usize, columns: &Range<usize>) -> &mut [[u8; 3]] {
        &mut self.rgb.as_chunks_mut().0[row * self.width..][columns.clone()]
    }

    fn clear(&mut self, Area { columns, rows }: &Area) {
        rows.clone().for_each(|row| self.pixels_mut(row, columns).fill([0; 3]));
    }

    /// `area` lies within the object, whose sprite is `width` pixels wide.
    fn blend(&mut self, area: &Area, object: &Object, width: usize, rgba: &[u8]) {
        let inside = |pixel: usize, start: i16| pixel.wrapping_add_signed(-isize::from(start));
        for row in area.rows.clone() {
            let first = inside(row, object.y) * width + inside(area.columns.start, object.x);
            let source = &rgba.as_chunks::<4>().0[first..];
            for (under, &[r, g, b, alpha]) in
                self.pixels_mut(row, &area.columns).iter_mut().zip(source)
            {
                match alpha {
                    0 => {}
                    255 => *under = [r, g, b],
                    _ => under.iter_mut().zip([r, g, b]).for_each(|(under, over)| {
                        let [under16, over, alpha] = [*under, over, alpha].map(u16::from);
                        *under = ((over * alpha + under16 * (255 - alpha) + 127) / 255) as u8;
                    }),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scene;

    #[test]
    fn objects_are_clipped_and_blended_in_z_order() {
        let mut scene = Scene::default();
        scene.viewport(2, 1);
        let red = scene.sprite(1, "", || Image::from_rgba(2, 1, &[255, 0, 0, 255].repeat(2)));
        let haze = scene.sprite(2, "", || Image::from_rgba(3, 1, &[0, 0, 255, 51].repeat(3)));
        scene.place(1, haze, 0, 0, 5);
        scene.place(2, red, -1, 0, 0);
        let mut screen = Screen::default();
        screen.apply(&scene.finish().concat()).unwrap();
        assert_eq!(screen.render().unwrap().rgb, [204, 0, 51, 0, 0, 51]);
    }
}
