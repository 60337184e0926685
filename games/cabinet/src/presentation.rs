//! What seats and spectators are shown and told.

use cogcade_engine::info::TICKS_PER_SECOND;
use cogcade_engine::{
    Audience, BySeat, Controls, Form, Hand, Ledger, Object, Presentation, Seat, Standing, Timeline,
};
use cogcade_sprite::Scene;

use crate::geometry::{Side, in_cu};
use crate::order::{Mode, Order};
use crate::people::{form, hand, story};
use crate::rules::{Cabinet, POINT};
use crate::scene::{BOARD_PIXELS, PIXEL};

impl Presentation for Cabinet {
    fn pixel_of([x, y]: [f32; 2]) -> [f32; 2] {
        let scale = (crate::geometry::CU / PIXEL) as f32;
        [x * scale, f32::from(BOARD_PIXELS) - y * scale]
    }

    fn draw(&self, audience: Audience, scene: &mut Scene) {
        self.draw_scene(audience, scene);
    }

    fn goal(&self) -> String {
        story::goal(self)
    }

    fn outcome(&self) -> Option<String> {
        story::outcome(self)
    }

    fn fate(&self, seat: Seat) -> Option<String> {
        story::fate(self, self.seating[seat])
    }

    fn placements(&self) -> BySeat<u32> {
        let placements = self.board.placements();
        self.seating.map(|&side| placements[side])
    }

    fn form(&self, seat: Seat) -> Form {
        form::of(&self.board, self.seating[seat])
    }

    fn controls(&self, seat: Seat) -> Option<Controls> {
        Some(hand::controls(&self.board, self.seating[seat]))
    }

    fn hand_action(&self, seat: Seat, hand: &mut Hand) -> Vec<u32> {
        hand::action(&self.board, self.seating[seat], hand)
    }

    fn timeline(&self, plain: Timeline) -> Timeline {
        let countdown = match self.lobby.countdown {
            _ if self.start_tick.is_some() || self.ending.is_some() || !self.has_quorum() => 0,
            0 => self.config.start_wait_ticks.max(0).cast_unsigned(),
            ticks => ticks,
        };
        Timeline {
            ticks_left: self.ticks_left(),
            lobby_seconds: countdown.div_ceil(TICKS_PER_SECOND),
            ..plain
        }
    }

    fn standing(&self, seat: Seat) -> Standing {
        let side = self.seating[seat];
        let it = &self.board.defenders[side];
        let bricks = (self.config.brick_rows > 0).then_some(("bricks", it.bricks.count()));
        let charge = self.board.physics.has_charges().then_some(("charge", it.charge));
        let stats = [("lives", it.lives), ("knockouts", it.knockouts), ("saves", it.saves)];
        Standing {
            place: side.index(),
            alias: side.alias().into(),
            team: side.team(),
            role: "",
            colour: side.colour(),
            alive: !it.is_out(),
            stats: stats
                .into_iter()
                .chain(bricks)
                .chain(charge)
                .map(|(name, count)| (name, count.into()))
                .collect(),
        }
    }

    fn describe(Order { stance, note, .. }: &Order) -> (String, String) {
        let mut summary = stance.mode.name().to_owned();
        summary.extend(stance.target.map(|ball| format!(" {ball}")));
        summary.extend(stance.victim().map(|victim| format!(" at {victim}")));
        if stance.mode == Mode::Camp {
            summary += &format!(" at {:.0}", in_cu(stance.post));
        }
        (summary, note.clone())
    }

    fn lead(&self) -> Vec<i64> {
        Side::ALL.map(|side| self.score(side) / POINT).into()
    }

    fn chrome(&self, ledger: &Ledger, _shown: Option<&Cabinet>) -> Object {
        crate::chrome::of(self, ledger)
    }
}
