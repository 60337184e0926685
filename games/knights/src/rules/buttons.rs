//! A hero's raw input.

use crate::geometry::{Point, point};

pub const UP: u8 = 1;
pub const DOWN: u8 = 2;
pub const LEFT: u8 = 4;
pub const RIGHT: u8 = 8;
pub const CLOCKWISE: u8 = 16;
pub const ATTACK: u8 = 32;
pub const COUNTER_CLOCKWISE: u8 = 64;

/// One hero's buttons.
#[derive(Clone, Copy, Debug, Default)]
pub struct Buttons {
    pub held: u8,
    /// Those that went down since the last step, even if they came up again.
    pressed: u8,
}

impl Buttons {
    pub fn holding(held: u8) -> Buttons {
        Buttons { held, pressed: 0 }
    }

    pub fn set(&mut self, mask: u8) {
        *self = Buttons { held: mask, pressed: self.pressed | mask & !self.held };
    }

    /// The buttons for a step, given those of its input. A button that was not held for the last step
    /// has gone down too.
    pub fn sample(&mut self, given: Buttons) -> Buttons {
        let pressed = given.pressed | given.held & !self.held;
        self.held = given.held;
        Buttons { held: given.held, pressed }
    }

    /// -1, 0 or 1 on each axis.
    pub fn direction(self) -> Point {
        let [x, y, _] = self.effect();
        point(x.into(), y.into())
    }

    /// 1 for counter-clockwise, -1 for clockwise.
    pub fn turn(self) -> i32 {
        self.effect()[2].into()
    }

    /// Holding the button does not attack again.
    pub fn attacks(self) -> bool {
        self.pressed & ATTACK != 0
    }

    fn effect(self) -> [i8; 3] {
        EFFECTS[usize::from(self.held | self.pressed)]
    }
}

/// What each mask does to x, y and the aim. Opposite buttons cancel.
static EFFECTS: [[i8; 3]; 256] = {
    const fn balance(mask: usize, negative: u8, positive: u8) -> i8 {
        (mask as u8 & positive != 0) as i8 - (mask as u8 & negative != 0) as i8
    }
    let (mut effects, mut mask) = ([[0; 3]; 256], 0);
    while mask < effects.len() {
        let turn = balance(mask, CLOCKWISE, COUNTER_CLOCKWISE);
        effects[mask] = [balance(mask, LEFT, RIGHT), balance(mask, UP, DOWN), turn];
        mask += 1;
    }
    effects
};

/// The mask that presses one of two opposite buttons, by the sign of `amount`.
pub fn by_sign(amount: i32, negative: u8, positive: u8) -> u8 {
    u8::from(amount < 0) * negative + u8::from(amount > 0) * positive
}
