//! What a game shows, as values that can be compared.

use cogcade_engine::{Audience, Orders, Presentation, Seat, State};
use cogcade_sprite::{Scene, Screen};

/// A game, with or without its type.
pub trait Drawn {
    fn draw_on(&self, audience: Audience, scene: &mut Scene);
}

impl<G: Presentation> Drawn for G {
    fn draw_on(&self, audience: Audience, scene: &mut Scene) {
        self.draw(audience, scene);
    }
}

impl Drawn for dyn State + '_ {
    fn draw_on(&self, audience: Audience, scene: &mut Scene) {
        self.draw(audience, scene);
    }
}

/// The bytes that a viewer gets on joining now.
pub fn frame(game: &(impl Drawn + ?Sized), audience: Audience) -> Vec<u8> {
    let mut scene = Scene::default();
    game.draw_on(audience, &mut scene);
    scene.finish().concat()
}

/// What that viewer then sees.
pub fn screen(game: &(impl Drawn + ?Sized), audience: Audience) -> Screen {
    let mut screen = Screen::default();
    screen.apply(&frame(game, audience)).unwrap();
    screen
}

/// A seat's features. One that the game fails to write is NaN.
pub fn features<G: Orders>(game: &G, config: &G::Config, seat: Seat) -> Vec<f32> {
    let learning = G::LEARNING.unwrap();
    let mut out = vec![f32::NAN; (learning.spaces)(config).feature_count()];
    (learning.features)(game, &[seat], &mut out);
    out
}
