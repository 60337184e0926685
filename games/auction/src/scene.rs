//! What people are shown. The engine adds the scoreboard, the feed, the timeline and the end card.

use cogcade::engine::{Audience, BySeat, Form, Presentation, Seat, Standing};
use cogcade::sprite::{Canvas, Colour, Scene};

use crate::order::Order;
use crate::rules::{ALIASES, Auction, TOP_PRIZE};

const TEAMS: BySeat<&str> = BySeat(["red", "blue", "green", "yellow"]);
const COLOURS: BySeat<[u8; 3]> =
    BySeat([[220, 80, 60], [60, 120, 200], [70, 170, 90], [220, 200, 50]]);
const WIDTH: u16 = 960;
const LANE_HEIGHT: u16 = 108;
const MARGIN: i32 = 72;
/// Sprites and objects have ids of the game's choosing. The seats' tokens take those below this.
const SIGN: u16 = 9;
const FIRST_TRACK: u16 = 10;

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
            || Canvas::new(860, 60).text(&text, (6.0, 9.0), 39.0, 5.0, Colour::WHITE).image();
        let sign = scene.sprite(SIGN, &text, paint);
        scene.place(SIGN, sign, MARGIN / 2, 24, 0);

        // Each token runs along its lane as its seat gains points.
        let (track, most_points) = (i32::from(WIDTH) - 2 * MARGIN, self.config.lots * TOP_PRIZE);
        for (id, seat) in (1..).zip(Seat::ALL) {
            let colour = Colour::rgb(COLOURS[seat]);
            let paint = || Canvas::new(72, 72).disc((36.0, 36.0), 34.0, colour).image();
            let token = scene.sprite(id, TEAMS[seat], paint);
            let x = MARGIN + track * self.points[seat] as i32 / most_points as i32;
            let y = (id * LANE_HEIGHT + LANE_HEIGHT / 2).into();
            scene.centre(id, token, x, y, 1);
            let paint = || {
                Canvas::new(track as u16, 6).rect((0.0, 0.0), (track as f32, 6.0), colour).image()
            };
            let lane = scene.sprite(FIRST_TRACK + id, "lane", paint);
            scene.centre(FIRST_TRACK + id, lane, (WIDTH / 2).into(), y, 0);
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

    // These too are optional. `Presentation` lists a few more ways to help people.

    fn goal(&self) -> String {
        let lots = self.config.lots;
        format!(
            "Win the most points over {lots} lots, each of which goes to its highest bidder. \
             Every bid is paid, even one that loses, so make your purse last."
        )
    }

    fn outcome(&self) -> Option<String> {
        let how = if self.lot == self.config.lots { "Every lot is sold" } else { "All is spent" };
        let best = self.points.values().max()?;
        Some(format!("{how}, and nobody has more than {best} points."))
    }

    fn form(&self, seat: Seat) -> Form {
        Form::default().range("bid", 0, self.purses[seat].into())
    }
}
