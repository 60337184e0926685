//! Direct control. A person walks and attacks, and the pilot aims for them.

use cogcade_engine::{Button, BySeat, Controls, Hand, Seat};

use crate::arena::{WIDTH, on_map};
use crate::config::Role;
use crate::geometry::{Point, point};
use crate::order::{Intent, Task};
use crate::rules::Knights;
use crate::rules::buttons::{ATTACK, Buttons};

const BUTTONS: [Button; 5] = [
    Button { name: "Left", keys: &["ArrowLeft", "KeyA"] },
    Button { name: "Right", keys: &["ArrowRight", "KeyD"] },
    Button { name: "Up", keys: &["ArrowUp", "KeyW"] },
    Button { name: "Down", keys: &["ArrowDown", "KeyS"] },
    Button { name: "Attack", keys: &["Space"] },
];

impl Knights {
    pub(crate) fn hand_controls(&self, seat: Seat) -> Controls {
        let is_knight = self.scenario().cast[seat].role() == Role::Knight;
        let help = format!(
            "Walk with the arrow keys or WASD, or press where you want to go. Your hero turns to \
             the nearest zombie in sight; hold Space to {} whenever the blow can land.",
            if is_knight { "swing" } else { "shoot" },
        );
        Controls { help, buttons: BUTTONS.into(), ..Controls::default() }
    }

    /// A choice for each raw head: horizontal, vertical, turn and attack.
    pub(crate) fn hand_choices(&self, seat: Seat, hand: &Hand) -> Vec<u32> {
        let hero = &self.battle.heroes[seat];
        let target = hand.pointer.map_or(hero.at, |pressed| on_map(pressed.into()));
        let task = Task { intent: Intent::Hold, target, face: Some(point(WIDTH - 1, hero.at.y)) };
        let masks = self.pilot.clone().controls(&self.battle, self.tick, &BySeat([task; 4]));
        let piloted = Buttons::holding(masks[seat]);

        let keys = point(hand.axis("Left", "Right"), hand.axis("Up", "Down"));
        let Point { x, y } = if keys == Point::ZERO { piloted.direction() } else { keys };
        // Only a fresh press attacks, so a held button is let go between attacks. It waits for a
        // blow that can land, since a swing at the air leaves a knight open.
        let is_fresh = self.buttons[seat].held & ATTACK == 0;
        let attacks = hand.holds("Attack") && is_fresh && piloted.held & ATTACK != 0;
        let choice = |sign: i32| [1, 0, 2][(sign + 1) as usize];
        vec![choice(x), choice(y), choice(piloted.turn()), attacks.into()]
    }
}
