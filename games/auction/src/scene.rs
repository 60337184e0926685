//! What people are shown. The engine adds the scoreboard, the feed, the timeline and the end card.

use cogcade::engine::{Audience, BySeat, Presentation, Seat, Standing};
use cogcade::sprite::{Canvas, Colour, Scene};

use crate::order::Order;
use crate::rules::{ALIASES, Auction, TOP_PRIZE};

const TEAMS: BySeat<&str> = BySeat(["red", "blue", "green", "yellow"]);
const COLOURS: BySeat<[u8; 3]> =
    BySeat([[220, 80, 60], [60, 120, 200], [70, 170, 90], [220, 200, 50]]);
const WIDTH: u16 = 320;
const LANE_HEIGHT: u16 = 36;
const MARGIN: i32 = 24;
/// Sprites and objects have ids of the game's choosing. The seats' tokens take those below this.
const SIGN: u16 = 9;

impl Presentation for Auction {
    /// Everything here is public. A game with secrets draws less for a seat or the public.
    fn draw(&self, _: Audience, scene: &mut Scene) {
        scene.viewport(WIDTH, 5 * LANE_HEIGHT);
        let text = if self.lot < self.config.lots {
            format!("LOT {} IS WORTH {}", self.lot + 1, self.prize)
        } else {
            "SOLD OUT".into()
        };
        // A sprite is painted again only when its label changes.
        let paint =
            || Canvas::new(240, 20).text(&text, (2.0, 3.0), 13.0, 1.8, Colour::WHITE).image();
        let sign = scene.sprite(SIGN, &text, paint);
        scene.place(SIGN, sign, MARGIN / 2, 6, 0);

        // Each token runs along its lane as its seat gains points.
        let (track, most_points) = (i32::from(WIDTH) - 2 * MARGIN, self.config.lots * TOP_PRIZE);
        for (id, seat) in (1..).zip(Seat::ALL) {
            let colour = Colour::rgb(COLOURS[seat]);
            let paint = || Canvas::new(28, 28).disc((14.0, 14.0), 13.0, colour).image();
            let token = scene.sprite(id, TEAMS[seat], paint);
            let x = MARGIN + track * self.points[seat] as i32 / most_points as i32;
            scene.centre(id, token, x, (id * LANE_HEIGHT + LANE_HEIGHT / 2).into(), 0);
        }
    }

    fn standing(&self, seat: Seat) -> Standing {
        Standing {
            place: seat.index(),
            alias: ALIASES[seat].into(),
            team: TEAMS[seat],
            role: "",
            colour: COLOURS[seat],
            alive: true,
            stats: vec![("purse", self.purses[seat].into())],
        }
    }

    fn describe(order: &Order) -> (String, String) {
        (format!("bid {}", order.bid), order.note.clone())
    }
}
