//! The packs that have been announced, which everybody may see.

use super::ids::{Depth, object, sprite};
use super::{Look, Stage, with_flags};
use crate::arena::WALL_X;
use crate::arena::shapes::GAPS;
use crate::art::effects;
use crate::geometry::point;

impl Stage<'_> {
    /// Marks the lane of each gap's next pack, with its size.
    pub(super) fn warnings(&mut self) {
        let (game, tuning) = (self.game, self.game.tuning());
        for (index, gap) in (0..).zip(GAPS) {
            let Some(pack) = game.coming_packs().iter().find(|pack| pack.gap == gap) else {
                continue;
            };
            let (spawn_x, size) = (tuning.zombie_spawn_x, pack.size);
            let is_near = pack.due <= game.elapsed() + tuning.turn_ticks as u32;
            if is_near {
                let look = Look(sprite::LANE, "lane", || effects::lane(spawn_x - WALL_X));
                self.put(
                    object::LANE + index,
                    point((WALL_X + spawn_x) / 2, gap),
                    Depth::Stain,
                    look,
                );
            }
            let id = sprite::PACK + with_flags(size as u16, [is_near]);
            let look = Look(id, format_args!("pack {size}"), || effects::pack(size, is_near));
            self.put(
                object::PACK + index,
                point(spawn_x + effects::PACK_OFFSET, gap),
                Depth::Tag,
                look,
            );
        }
    }
}
