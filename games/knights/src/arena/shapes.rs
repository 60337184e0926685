//! The obstacles of the arena's west half. The east half is their mirror image.

use serde::Serialize;
use serde_json::{Value, json};

use super::{HEIGHT, WIDTH};
use crate::geometry::{Point, point};

/// It serialises as an entry of a replay header's `mapSpec`.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Shape {
    Rect {
        x: i32,
        y: i32,
        w: i32,
        h: i32,
        /// The original draws it as glass, but it blocks everything like any wall.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        window: bool,
    },
    Diamond {
        cx: i32,
        cy: i32,
        r: i32,
    },
    Disc {
        cx: i32,
        cy: i32,
        r: i32,
    },
    #[serde(rename = "diagonal")]
    Bar {
        x0: i32,
        y0: i32,
        x1: i32,
        y1: i32,
        t: i32,
    },
    /// A diamond that turns.
    #[serde(rename = "diamond")]
    Spinner {
        cx: i32,
        cy: i32,
        r: i32,
    },
}

/// The west face of the first row of obstacles.
pub const WESTMOST: i32 = 268;
pub const WALL_THICKNESS: i32 = 18;
pub const SPINNER_X: i32 = 565;
pub const SPINNER_RADIUS: i32 = 30;
/// A spinner shows this many frames in a quarter turn, after which it looks as it did.
pub const SPIN_FRAMES: usize = 16;

/// The cosine of each frame's angle, and of the quarter turn.
const SPIN_COSINES: [i32; SPIN_FRAMES + 1] = [
    65536, 65220, 64277, 62714, 60547, 57798, 54491, 50660, 46341, 41576, 36410, 30893, 25080,
    19024, 12785, 6424, 0,
];

const fn wall(x: i32, y: i32, w: i32, h: i32) -> Shape {
    Shape::Rect { x, y, w, h, window: false }
}

const fn window(x: i32, y: i32, w: i32, h: i32) -> Shape {
    Shape::Rect { x, y, w, h, window: true }
}

const fn diamond(cy: i32) -> Shape {
    Shape::Diamond { cx: 349, cy, r: 28 }
}

const fn disc(cy: i32) -> Shape {
    Shape::Disc { cx: 421, cy, r: 28 }
}

const fn bar(x0: i32, y0: i32, x1: i32, y1: i32) -> Shape {
    Shape::Bar { x0, y0, x1, y1, t: 12 }
}

const fn spinner(cy: i32) -> Shape {
    Shape::Spinner { cx: SPINNER_X, cy, r: SPINNER_RADIUS }
}

pub const SHAPES: [Shape; 35] = [
    wall(WESTMOST, 10, WALL_THICKNESS, 62),
    window(WESTMOST, 108, WALL_THICKNESS, 60),
    wall(WESTMOST, 204, WALL_THICKNESS, 60),
    window(WESTMOST, 300, WALL_THICKNESS, 59),
    wall(WESTMOST, 395, WALL_THICKNESS, 60),
    window(WESTMOST, 491, WALL_THICKNESS, 60),
    wall(WESTMOST, 587, WALL_THICKNESS, 62),
    diamond(90),
    diamond(186),
    diamond(282),
    diamond(376),
    diamond(472),
    diamond(568),
    disc(66),
    disc(258),
    disc(496),
    bar(479, 86, 507, 114),
    bar(507, 114, 479, 142),
    bar(507, 182, 479, 210),
    bar(479, 210, 507, 238),
    wall(479, 276, 28, 12),
    wall(479, 288, 12, 24),
    window(479, 312, 12, 36),
    wall(479, 348, 12, 23),
    wall(479, 371, 28, 12),
    bar(507, 421, 479, 449),
    bar(479, 449, 507, 477),
    bar(479, 517, 507, 545),
    bar(507, 545, 479, 573),
    wall(556, 24, 18, 66),
    spinner(156),
    spinner(252),
    spinner(406),
    spinner(502),
    wall(556, 569, 18, 66),
];

/// The y of the middle of each gap in the first row of obstacles, from north to south.
pub const GAPS: [i32; 6] = {
    let (mut gaps, mut index) = ([0; 6], 0);
    while index < gaps.len() {
        if let (Shape::Rect { y, h, .. }, Shape::Rect { y: next, .. }) =
            (SHAPES[index], SHAPES[index + 1])
        {
            gaps[index] = (y + h + next) / 2;
        }
        index += 1;
    }
    gaps
};

impl Shape {
    /// The north-west and south-east pixels of the smallest box around the shape.
    pub fn corners(self) -> (Point, Point) {
        match self {
            Shape::Rect { x, y, w, h, .. } => (point(x, y), point(x + w - 1, y + h - 1)),
            Shape::Diamond { cx, cy, r }
            | Shape::Disc { cx, cy, r }
            | Shape::Spinner { cx, cy, r } => (point(cx - r, cy - r), point(cx + r, cy + r)),
            Shape::Bar { x0, y0, x1, y1, t } => {
                let rim = point(t / 2, t / 2);
                (point(x0.min(x1), y0.min(y1)) - rim, point(x0.max(x1), y0.max(y1)) + rim)
            }
        }
    }

    /// Every pixel that the shape ever covers.
    pub fn pixels(self) -> impl Iterator<Item = Point> {
        let (first, last) = self.corners();
        super::points_between(first, last).filter(move |&at| match self {
            Shape::Rect { .. } => true,
            Shape::Diamond { cx, cy, r } => (at.x - cx).abs() + (at.y - cy).abs() <= r,
            Shape::Disc { cx, cy, r } => at.distance2(point(cx, cy)) <= r * r,
            Shape::Bar { x0, y0, x1, y1, t } => at.is_near(point(x0, y0), point(x1, y1), t / 2),
            Shape::Spinner { cx, cy, .. } => {
                (0..SPIN_FRAMES).any(|frame| spinner_covers(frame, at - point(cx, cy)))
            }
        })
    }
}

/// The centres of the western spinners.
pub fn spinners() -> impl Iterator<Item = Point> {
    SHAPES.into_iter().filter_map(|shape| match shape {
        Shape::Spinner { cx, cy, .. } => Some(point(cx, cy)),
        _ => None,
    })
}

/// Whether a western spinner, in this frame, covers the pixel at an offset from its centre.
pub fn spinner_covers(frame: usize, offset: Point) -> bool {
    let (cos, sin) = (SPIN_COSINES[frame], SPIN_COSINES[SPIN_FRAMES - frame]);
    let (along, across) = (offset.x * cos + offset.y * sin, offset.y * cos - offset.x * sin);
    along.abs() + across.abs() <= SPINNER_RADIUS * SPIN_COSINES[0]
}

/// The arena as a replay header describes it. Only the size and the obstacles mean anything in this
/// game; the original's reader wants the rest.
pub fn map_spec() -> Value {
    let med_kits = [[WIDTH / 2, HEIGHT / 3], [WIDTH / 2, 2 * HEIGHT / 3]];
    json!({
        "name": "arena", "genSeed": 0, "width": WIDTH, "height": HEIGHT,
        "flagRing": 70, "captureClear": 210, "spawnClearW": 70, "spawnClearH": 130,
        "gunRange": 1050, "symmetry": "mirror", "layout": "sides", "endzone": "column",
        "endzoneRadius": 0, "homeDepth": 700, "medKitSpawns": med_kits,
        "medKitCandidates": med_kits, "trenches": [], "leftObstacles": SHAPES.as_slice(),
    })
}
