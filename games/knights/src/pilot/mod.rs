//! The controller that turns a standing order into each tick's buttons.

mod aim;
mod goal;
mod perch;
mod route;
#[cfg(test)]
mod tests;

use cogcade_engine::{BySeat, Seat};

use crate::arena::{Blocker, Walls};
use crate::config::Role;
use crate::geometry::{Point, squared};
use crate::order::Task;
use crate::rules::Battle;
use crate::rules::buttons::{self, DOWN, LEFT, RIGHT, UP};
use aim::Marks;
pub use aim::{ARCHER_SIGHT, KNIGHT_SIGHT};
pub use goal::toward_gate;
use perch::PerchBlockers;
pub use perch::Perches;
use route::Route;

/// A hero this close to its goal stops walking.
pub const ARRIVAL_RADIUS: i32 = 20;
/// A hero that has not moved for this long sets off sideways.
const STALL_TICKS: u32 = 8;

#[derive(Clone, Debug, Default)]
pub struct Pilot {
    legs: BySeat<Legs>,
    eyes: BySeat<Eyes>,
    /// Room for one tick's marks.
    marks: Vec<Marks>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Legs {
    /// At first the map's corner, where no hero can be.
    seen_at: Point,
    still_ticks: u32,
    route: Route,
}

/// What has lately blocked each of a hero's lines of sight.
#[derive(Clone, Debug, Default)]
struct Eyes {
    quarry: Blocker,
    perches: PerchBlockers,
    /// By zombie id, shared between those that are far apart in age.
    marks: [Blocker; 32],
    /// The index of the zombie last aimed at.
    watched: usize,
}

/// One hero's situation on one tick.
struct Outlook<'a> {
    battle: &'a Battle,
    walls: &'a Walls,
    marks: &'a [Marks],
    eyes: &'a mut Eyes,
    seat: Seat,
    at: Point,
}

impl Pilot {
    /// Notes who has moved. It must see every tick on which a wave is being played.
    #[inline]
    pub fn watch(&mut self, battle: &Battle) {
        for (seat, legs) in self.legs.iter_mut() {
            let at = battle.heroes[seat].at;
            legs.still_ticks = (legs.still_ticks + 1) * u32::from(legs.seen_at.is(at));
            legs.seen_at = at;
        }
    }

    pub fn controls(&mut self, battle: &Battle, tick: u32, tasks: &BySeat<Task>) -> BySeat<u8> {
        aim::find_marks(battle, &mut self.marks);
        let (walls, marks) = (&Walls::at(tick), self.marks.as_slice());
        let mut controls = BySeat::default();
        for (seat, task) in tasks.iter() {
            let (at, eyes, legs) =
                (battle.heroes[seat].at, &mut self.eyes[seat], &mut self.legs[seat]);
            let mut outlook = Outlook { battle, walls, marks, eyes, seat, at };
            // Each role gets its own copy of the code, free of the other's branches.
            controls[seat] = match battle.scenario.cast[seat].role() {
                Role::Knight => outlook.buttons(Role::Knight, task, legs),
                Role::Archer => outlook.buttons(Role::Archer, task, legs),
            };
        }
        controls
    }
}

impl Outlook<'_> {
    #[inline(always)]
    fn buttons(&mut self, role: Role, task: &Task, legs: &mut Legs) -> u8 {
        let goal = self.goal(role, task);
        legs.walk(self.at, goal) | self.fight(role, task, goal)
    }
}

impl Legs {
    #[inline(always)]
    fn walk(&mut self, at: Point, goal: Point) -> u8 {
        if at.distance2(goal) <= squared(ARRIVAL_RADIUS) {
            return 0;
        }
        let mut course = self.route.waypoint(at, goal) - at;
        if self.still_ticks >= STALL_TICKS {
            course = course.quarter_turn();
        }
        // An axis is used if it has at least two fifths of the longer one's share.
        let longer = course.span(Point::ZERO);
        let course = course.map(|part| if 5 * part.abs() >= 2 * longer { part } else { 0 });
        buttons::by_sign(course.x, LEFT, RIGHT) | buttons::by_sign(course.y, UP, DOWN)
    }
}
