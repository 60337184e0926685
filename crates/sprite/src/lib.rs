//! Sprite v1, the picture protocol of every game.
//!
//! A game paints [`Image`]s on a [`Canvas`] and places them in a [`Scene`], which encodes each frame
//! as its difference from the last. A [`Screen`] is the other end: it decodes frames and renders
//! them.
//!
//! ```
//! use cogcade_sprite::{Canvas, Colour, Scene, Screen};
//!
//! let mut scene = Scene::default();
//! scene.viewport(8, 8);
//! let dot = scene.sprite(1, "dot", || Canvas::new(2, 2).fill(Colour::WHITE).image());
//! scene.place(100, dot, 3, 3, 0);
//!
//! let mut screen = Screen::default();
//! screen.apply(&scene.finish().concat())?;
//! assert_eq!(screen.labelled("dot").count(), 1);
//! # Ok::<(), cogcade_sprite::Error>(())
//! ```

mod canvas;
pub mod client;
mod font;
mod image;
mod message;
mod raster;
mod scene;
mod screen;
mod wire;

pub use canvas::{Canvas, Colour, Point};
pub use image::Image;
pub use message::{CHROME_SPRITE, Frame, MAX_LABEL_BYTES, MAX_PART_BYTES, Message, Object};
pub use raster::{Area, Picture, Raster};
pub use scene::{Scene, SpriteRef};
pub use screen::Screen;
pub use wire::Error;
