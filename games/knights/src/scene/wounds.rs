//! The sparks and stains that hits leave, which only spectators and the public see.

use super::ids::{Depth, object, sprite};
use super::{Look, Stage, colour_of, in_cycle};
use crate::art::effects;

const STAIN_VARIETIES: usize = 6;
const SPARK_TICKS: u32 = 6;

impl Stage<'_> {
    pub(super) fn wounds(&mut self) {
        let chronicle = &self.game.chronicle;
        for (serial, wound) in (0..chronicle.wound_count).rev().zip(chronicle.wounds.iter().rev()) {
            if wound.is_fatal {
                let variety = (serial % STAIN_VARIETIES) as u16;
                let look =
                    Look(sprite::STAIN + variety, "remains", || effects::stain(variety.into()));
                self.put(object::STAIN + in_cycle(serial), wound.at, Depth::Stain, look);
            }
            let age = self.game.tick - wound.tick;
            if age < SPARK_TICKS {
                let id = sprite::SPARK + (wound.by.index() as u32 * SPARK_TICKS + age) as u16;
                let paint = || effects::spark(colour_of(wound.by), age as f32 / SPARK_TICKS as f32);
                self.put(
                    object::SPARK + in_cycle(serial),
                    wound.at,
                    Depth::Spark,
                    Look(id, "hit", paint),
                );
            }
        }
    }
}
