//! The pilot's shortcuts against the plain rules, on configs that no recorded game has.

use std::sync::Arc;

use cogcade_engine::Value;
use cogcade_engine::config::Origin;
use serde_json::json;

use super::*;
use crate::arena::{HEIGHT, WIDTH, on_map, points_between};
use crate::config::Scenario;
use crate::geometry::{Heading, point};
use crate::rules::{Rng, Zombie, in_wedge};

fn scenario(config: Value) -> Arc<Scenario> {
    cogcade_testkit::config::<crate::Knights>(config, Origin::Replay).unwrap().0.scenario
}

fn floor(walls: &Walls) -> Vec<Point> {
    points_between(Point::ZERO, point(WIDTH, HEIGHT)).filter(|&at| walls.fits(at)).collect()
}

#[test]
fn marks_in_floats_are_the_marks_in_integers() {
    let (floor, mut rng, mut marks) = (floor(&Walls::at(0)), Rng::new(1), Vec::new());
    let speeds = [1, 7, 255, 384, 2047, 8191, 999_999];
    for (arrow_speed, zombie_speed) in speeds.into_iter().flat_map(|a| speeds.map(|z| (a, z))) {
        let scenario = scenario(json!({ "arrowSpeed": arrow_speed, "zombieSpeed": zombie_speed }));
        let mut battle = Battle::new(scenario.clone());
        battle.heroes.iter_mut().for_each(|(_, hero)| hero.at = rng.pick(&floor));
        battle.horde.zombies.extend((0..64).map(|id| Zombie::new(&scenario, id, rng.pick(&floor))));
        battle.horde.survey(&battle.hero_points());
        aim::find_marks(&battle, &mut marks);

        for (zombie, marks) in battle.horde.zombies.iter().zip(&marks) {
            let onward = zombie.bearings.onward;
            let length = i64::from(onward.distance2(Point::ZERO).isqrt().max(1));
            for (seat, hero) in battle.heroes.iter() {
                let ticks = i64::from(hero.at.distance2(zombie.at).isqrt()) * 256 / arrow_speed;
                let ahead = |part| (i64::from(part) * zombie_speed * ticks / length / 256) as i32;
                assert_eq!(marks.of(seat), on_map(zombie.at + onward.map(ahead)));
            }
        }
    }
}

#[test]
fn a_remembered_perch_is_the_one_that_a_search_finds() {
    let (mut rng, mut blockers) = (Rng::new(1), PerchBlockers::default());
    let floor = floor(&Walls::extremes()[1]);
    for (range, gate_x) in [(460, 40), (90, 300), (1100, 40)] {
        let scenario = scenario(json!({ "archerRange": range, "gateX": gate_x }));
        for zombie in (0..1000).map(|_| rng.pick(&floor)) {
            let gateward = Heading::of(scenario.tuning.gate() - zombie);
            let perches =
                perch::TURNS.map(|turn| on_map(zombie + gateward.turned(turn).offset(range)));
            for walls in (0..64).step_by(4).map(Walls::at) {
                let serves =
                    |at: &Point| walls.fits(*at) && walls.first_wall(*at, zombie).is_none();
                let found = scenario.perches.find(&scenario.tuning, &walls, zombie, &mut blockers);
                assert_eq!(found, perches.into_iter().find(serves).unwrap_or(zombie));
            }
        }
    }
}

#[test]
fn no_wedge_reaches_further_than_its_bound() {
    for (reach, arc) in [(1, 1), (52, 32), (20, 50), (3, 63), (60, 9)] {
        let scenario = scenario(json!({ "knightReach": reach, "knightArcBrads": arc }));
        let offsets = points_between(point(-130, -130), point(130, 130));
        for offset in offsets.filter(|it| it.distance2(Point::ZERO) > scenario.wedge_reach2) {
            assert!(!(0..64).any(|aim| in_wedge(&scenario.tuning, Heading(aim), offset)));
        }
    }
}
