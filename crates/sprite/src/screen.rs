//! The client's end of the stream: decoded state, and a picture of it.

use std::collections::BTreeMap;

use crate::image::{Image, MAX_PIXELS};
use crate::message::{CHROME_SPRITE, Message, Object};
use crate::wire::Error;

#[derive(Clone, Debug, PartialEq, Eq)]
struct Sprite {
    image: Image,
    label: String,
}

/// What a client knows after the frames it has been sent. It takes all layers for one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Screen {
    viewport: (u16, u16),
    sprites: BTreeMap<u16, Sprite>,
    objects: BTreeMap<u16, Object>,
}

/// Rows of R, G, B bytes, from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub rgb: Vec<u8>,
}

impl Screen {
    /// Applies one WebSocket message.
    pub fn apply(&mut self, mut bytes: &[u8]) -> Result<(), Error> {
        while !bytes.is_empty() {
            match Message::read(&mut bytes)? {
                Message::Sprite { id, width, height, snappy, label } => {
                    let image = Image { width, height, snappy: snappy.into() };
                    self.sprites.insert(id, Sprite { image, label: label.into_owned() });
                }
                Message::Place(object) => drop(self.objects.insert(object.id, object)),
                Message::Delete(id) => drop(self.objects.remove(&id)),
                Message::DeleteAll => self.objects.clear(),
                Message::Viewport { width, height, .. } => self.viewport = (width, height),
                Message::Layer { .. } => {}
            }
        }
        Ok(())
    }

    /// The latest chrome JSON.
    pub fn chrome(&self) -> Option<&str> {
        self.sprites.get(&CHROME_SPRITE).map(|sprite| sprite.label.as_str())
    }

    /// Every defined sprite's label, placed or not.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.sprites.values().map(|sprite| sprite.label.as_str())
    }

    /// Every object whose sprite is defined, by id, with its label and image.
    pub fn objects(&self) -> impl Iterator<Item = (&Object, &str, &Image)> {
        self.objects.values().filter_map(|object| {
            let sprite = self.sprites.get(&object.sprite)?;
            Some((object, sprite.label.as_str(), &sprite.image))
        })
    }

    pub fn labelled(&self, label: &str) -> impl Iterator<Item = &Object> {
        self.objects().filter(move |(_, it, _)| *it == label).map(|(object, ..)| object)
    }

    /// Draws the objects over black.
    pub fn render(&self) -> Result<Picture, Error> {
        let (width, height) = (usize::from(self.viewport.0), usize::from(self.viewport.1));
        if width * height > MAX_PIXELS {
            return Err(Error::BadPixels);
        }
        let mut picture = Picture { width, height, rgb: vec![0; width * height * 3] };
        let mut objects: Vec<_> = self.objects().collect();
        objects.sort_by_key(|(object, ..)| (object.z, object.y, object.id));
        for (object, _, image) in objects {
            picture.blend(object, image.width.into(), &image.rgba()?);
        }
        Ok(picture)
    }
}

impl Picture {
    fn blend(&mut self, at: &Object, width: usize, rgba: &[u8]) {
        // How many pixels hang over the near edge, and where the rest begin.
        let clip = |start: i16| (usize::from(start.min(0).unsigned_abs()), start.max(0) as usize);
        let ((hidden_columns, left), (hidden_rows, top)) = (clip(at.x), clip(at.y));
        let sources = rgba.chunks(width.max(1) * 4).skip(hidden_rows);
        for (source, target) in sources.zip(self.rgb.chunks_mut(self.width.max(1) * 3).skip(top)) {
            let source = source.as_chunks::<4>().0.iter().skip(hidden_columns);
            for (&[r, g, b, alpha], under) in
                source.zip(target.as_chunks_mut().0.iter_mut().skip(left))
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
