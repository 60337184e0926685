//! A board that is described afresh for each frame, and sent as differences.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use crate::image::Image;
use crate::message::{Frame, Message, Object};

const LAYER: u8 = 0;
const ZOOMABLE_MAP: Message = Message::Layer { layer: LAYER, kind: 0, flags: 1 };

/// A sprite that the scene knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpriteRef {
    pub id: u16,
    pub width: u16,
    pub height: u16,
}

#[derive(Clone, Debug)]
struct Sprite {
    image: Image,
    label: String,
}

/// One map layer. Sprites last from frame to frame; objects are placed anew for each.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    viewport: (u16, u16),
    sent_viewport: (u16, u16),
    sprites: BTreeMap<u16, Sprite>,
    unsent_sprites: Vec<u16>,
    placed: Vec<Object>,
    /// The last finished frame's objects, by id.
    sent: Vec<Object>,
    label_buffer: String,
}

impl Scene {
    pub fn viewport(&mut self, width: u16, height: u16) {
        self.viewport = (width, height);
    }

    /// The viewport's width and height.
    pub fn size(&self) -> [u16; 2] {
        self.viewport.into()
    }

    /// Defines a sprite. `paint` runs only if the id is new or its label has changed, so two looks
    /// with one label need two ids. `format_args!` makes a label without allocating.
    pub fn sprite(
        &mut self,
        id: u16,
        label: impl Display,
        paint: impl FnOnce() -> Image,
    ) -> SpriteRef {
        self.label_buffer.clear();
        write!(self.label_buffer, "{label}").expect("writing to a string cannot fail");
        let (width, height) = match self.sprites.get(&id) {
            Some(known) if known.label == self.label_buffer => known.image.size(),
            _ => self.define(id, paint()),
        };
        SpriteRef { id, width, height }
    }

    fn define(&mut self, id: u16, image: Image) -> (u16, u16) {
        let size = image.size();
        self.sprites.insert(id, Sprite { image, label: self.label_buffer.clone() });
        self.unsent_sprites.push(id);
        size
    }

    /// Places an object by its top-left corner. An id is placed at most once in a frame.
    pub fn place(&mut self, id: u16, sprite: SpriteRef, x: i32, y: i32, z: i16) {
        let narrow = |value: i32| value.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        self.placed.push(Object {
            id,
            x: narrow(x),
            y: narrow(y),
            z,
            layer: LAYER,
            sprite: sprite.id,
        });
    }

    /// Places an object by its centre.
    pub fn centre(&mut self, id: u16, sprite: SpriteRef, x: i32, y: i32, z: i16) {
        self.place(
            id,
            sprite,
            x - i32::from(sprite.width / 2),
            y - i32::from(sprite.height / 2),
            z,
        );
    }

    /// Ends the frame, and encodes how it differs from the one before.
    pub fn finish(&mut self) -> Frame {
        let mut frame = Frame::default();
        if self.viewport != self.sent_viewport {
            self.sent_viewport = self.viewport;
            self.push_layer(&mut frame);
        }
        for id in self.unsent_sprites.drain(..) {
            frame.push(&definition(id, &self.sprites[&id]));
        }
        self.placed.sort_unstable_by_key(|object| object.id);
        debug_assert!(self.placed.is_sorted_by(|a, b| a.id < b.id), "an id was placed twice");
        let mut before = self.sent.iter().peekable();
        for object in &self.placed {
            while let Some(gone) = before.next_if(|old| old.id < object.id) {
                frame.push(&Message::Delete(gone.id));
            }
            if before.next_if(|old| old.id == object.id) != Some(object) {
                frame.push(&Message::Place(*object));
            }
        }
        before.for_each(|gone| frame.push(&Message::Delete(gone.id)));
        std::mem::swap(&mut self.sent, &mut self.placed);
        self.placed.clear();
        frame
    }

    /// The whole of the last finished frame, for a client that is new or has missed some.
    pub fn snapshot(&self) -> Frame {
        let mut frame = Frame::default();
        self.push_layer(&mut frame);
        frame.push(&Message::DeleteAll);
        self.sprites.iter().for_each(|(&id, sprite)| frame.push(&definition(id, sprite)));
        self.sent.iter().for_each(|&object| frame.push(&Message::Place(object)));
        frame
    }

    fn push_layer(&self, frame: &mut Frame) {
        let (width, height) = self.sent_viewport;
        frame.push(&ZOOMABLE_MAP);
        frame.push(&Message::Viewport { layer: LAYER, width: width.max(1), height: height.max(1) });
    }
}

fn definition(id: u16, Sprite { image, label }: &Sprite) -> Message<'_> {
    let (width, height) = image.size();
    Message::Sprite { id, width, height, snappy: &image.snappy, label: label.into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Screen;

    fn draw(scene: &mut Scene, label: &str, objects: &[(u16, i32)]) -> Vec<u8> {
        scene.viewport(10, 10);
        let dot = scene.sprite(1, label, Image::blank);
        objects.iter().for_each(|&(id, x)| scene.place(id, dot, x, 0, 0));
        scene.finish().concat()
    }

    #[test]
    fn differences_add_up_to_the_snapshot() {
        let (mut scene, mut follower) = (Scene::default(), Screen::default());
        let frames: [&[_]; 4] = [&[(5, 1), (2, 1), (9, 1)], &[(5, 2), (7, 0)], &[], &[(1, 1)]];
        for (objects, label) in frames.into_iter().zip(["a", "a", "b", "b"]) {
            follower.apply(&draw(&mut scene, label, objects)).unwrap();
            let mut newcomer = Screen::default();
            newcomer.apply(&scene.snapshot().concat()).unwrap();
            assert_eq!(follower, newcomer);
            assert_eq!(follower.labelled(label).count(), objects.len());
        }
    }

    #[test]
    fn an_unchanged_frame_is_empty() {
        let mut scene = Scene::default();
        draw(&mut scene, "a", &[(1, 1)]);
        assert_eq!(draw(&mut scene, "a", &[(1, 1)]), [0u8; 0]);
    }
}
