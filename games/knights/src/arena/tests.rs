//! The arena against the original's, and its shortcuts against the plain rules.

use serde_json::{Value, json};

use super::grid::{cells, centre_of};
use super::march::{March, nodes, steps_to_gate};
use super::*;
use crate::config::Tuning;
use crate::rules::Rng;
use crate::tests::vectors::VECTORS;

fn pixels() -> impl Iterator<Item = Point> {
    points_between(Point::ZERO, point(WIDTH - 1, HEIGHT - 1))
}

#[test]
#[ignore = "needs ../shared"]
fn every_layout_has_the_originals_walls() {
    for (tick, layout) in
        (0..).step_by(4).zip(VECTORS.json("map.json")["layouts"].as_array().unwrap())
    {
        let (walls, mut checksum) = (Walls::at(tick), flate2::Crc::new());
        checksum.update(&pixels().map(|at| u8::from(walls.is_wall(at))).collect::<Vec<_>>());
        assert_eq!(layout["crc32"], format!("{:08x}", checksum.sum()));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_march_and_the_pilots_cells_are_the_originals() {
    let (map, walls, march) =
        (VECTORS.json("map.json"), Walls::at(0), March::new(Tuning::default().course()));
    let nodes = nodes(&walls);
    let steps = steps_to_gate(&nodes, 40);
    let column = |of: &dyn Fn(Point) -> Option<i32>| {
        cells().map(|it| of(it).unwrap_or(-1)).collect::<Value>()
    };
    assert_eq!(map["steps"], column(&|cell| steps[cell]));
    assert_eq!(map["nodeX"], column(&|cell| Some(nodes[cell]?.x)));
    assert_eq!(map["nodeY"], column(&|cell| Some(nodes[cell]?.y)));
    assert_eq!(map["controllerOpen"], column(&|cell| Some(walls.fits(centre_of(cell)).into())));
    assert_eq!(map["spawnRows"], march.spawn_points.iter().map(|at| at.y).collect::<Value>());
    assert_eq!(map["spawnDist"], march.spawn_distance);
}

#[test]
#[ignore = "needs ../shared"]
fn each_seed_spawns_where_the_original_does() {
    let march = March::new(Tuning::default().course());
    for case in VECTORS.json("rng.json").as_array().unwrap() {
        let mut rng = Rng::new(case["seed"].as_i64().unwrap());
        let rows: [i32; 16] = std::array::from_fn(|_| rng.pick(&march.spawn_points).y);
        assert_eq!(case["spawnY"], json!(rows));
    }
}

#[test]
fn a_body_fits_exactly_where_none_of_its_pixels_is_wall() {
    let reach = point(BODY, BODY);
    for (tick, at) in (0..).zip(pixels().step_by(7)) {
        let walls = Walls::at(tick);
        let is_free = !points_between(at - reach, at + reach).any(|it| walls.is_wall(it));
        assert_eq!(walls.fits(at), is_free, "{at:?} on tick {tick}");
    }
}

#[test]
fn the_shortcuts_for_rays_agree_with_walking_every_pixel() {
    let (mut rng, anywhere) = (Rng::new(1), pixels().collect::<Vec<_>>());
    let nearby: Vec<_> = points_between(point(-90, -90), point(90, 90)).collect();
    for tick in 0..200_000 {
        let walls = Walls::at(tick);
        let from = walls.snap(rng.pick(&anywhere));
        let to = if tick % 3 == 0 { rng.pick(&anywhere) } else { on_map(from + rng.pick(&nearby)) };
        let steps = from.span(to);
        let mut ray = (1..=steps).map(|step| from + (to - from).map(|part| part * step / steps));
        let wall = ray.find(|&at| walls.is_wall(at));
        assert_eq!(walls.first_wall(from, to), wall, "{from:?} to {to:?} on tick {tick}");
        assert_eq!(walls.is_clear(from, to), wall.is_none(), "{from:?} to {to:?} on tick {tick}");
    }
}
