//! The client's end of the stream.

use std::collections::BTreeMap;

use crate::image::Image;
use crate::message::{CHROME_SPRITE, Message, Object};
use crate::raster::{Picture, Raster};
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

    pub(crate) fn viewport(&self) -> (usize, usize) {
        (self.viewport.0.into(), self.viewport.1.into())
    }

    /// Draws the objects over black. For one frame after another, a [`Raster`] is quicker.
    pub fn render(&self) -> Result<Picture, Error> {
        let mut raster = Raster::default();
        raster.update(self).map(|_| raster.picture().clone())
    }
}
