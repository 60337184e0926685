//! What each audience is shown.

use cogcade_engine::form::Form;
use cogcade_engine::{
    Audience, BySeat, Controls, Hand, Ledger, Object, Presentation, Seat, Standing, Timeline,
};
use cogcade_sprite::{Scene, SpriteRef};

use crate::art::{self, CELL_PIXELS, Numerals};
use crate::board::{Cell, Grid, Kind, Tile};
use crate::order::{Intent, MAX_MOVES, Order};
use crate::pilot::Move;
use crate::rules::{Generals, Sight, Sighting, World};
use crate::team::team;
use crate::{chrome, people, results};

/// The armies at which an owned cell's tint deepens.
const TINT_STEPS: [u32; 4] = [2, 6, 21, 61];

/// Clients cache objects from this id on, at the lowest depth, as the background.
const FIRST_BAND_OBJECT: u16 = 40;
const FIRST_MARKER_OBJECT: u16 = 100;
const FIRST_CELL_OBJECT: u16 = 200;
/// Room for each of a cell's layers, and for the digits of the largest army.
const OBJECTS_PER_CELL: u16 = 16;
/// These lie beyond the cells of the largest board.
const FIRST_RULER_OBJECT: u16 = 17_000;
const FIRST_PATH_OBJECT: u16 = 17_100;

/// What is drawn on a cell, from the bottom up.
#[derive(Clone, Copy)]
enum Layer {
    Tint,
    Border,
    Piece,
    Fog,
    Target,
    Ruler,
    March,
    Digits,
}

/// Each family of sprites has a hundred ids.
#[derive(Clone, Copy)]
enum Family {
    Band = 1,
    Tint,
    Border,
    Mountain,
    City,
    Crown,
    Fog,
    Target,
    March,
    Digit,
    Ruler,
    Path,
}

impl Family {
    fn id(self, member: usize) -> u16 {
        self as u16 * 100 + member as u16
    }
}

struct Painter<'a> {
    scene: &'a mut Scene,
    grid: &'a Grid,
}

impl Painter<'_> {
    fn corner(&self, cell: Cell) -> [i32; 2] {
        self.grid.point(cell).map(|units| units as i32 * i32::from(CELL_PIXELS))
    }

    fn object(cell: Cell, layer: Layer) -> u16 {
        FIRST_CELL_OBJECT + cell.index() as u16 * OBJECTS_PER_CELL + layer as u16
    }

    fn put(&mut self, cell: Cell, layer: Layer, sprite: SpriteRef) {
        let [x, y] = self.corner(cell);
        self.scene.place(Self::object(cell, layer), sprite, x, y, layer as i16);
    }

    /// Draws the whole board as `look` sees it.
    fn board(&mut self, look: impl Fn(Cell) -> Option<Sighting>) {
        let Grid { width, height, .. } = *self.grid;
        self.scene.viewport(width as u16 * CELL_PIXELS, height as u16 * CELL_PIXELS);
        for row in 0..height {
            let label = format_args!("board-band-{row}");
            let band = self.scene.sprite(Family::Band.id(row), label, || art::floor(width, row));
            let top = row as i32 * i32::from(CELL_PIXELS);
            self.scene.place(FIRST_BAND_OBJECT + row as u16, band, 0, top, i16::MIN);
        }
        self.rulers();
        for cell in self.grid.cells() {
            let Some(seen) = look(cell) else {
                let fog = self.scene.sprite(Family::Fog.id(0), "fog-unknown", art::fog);
                self.put(cell, Layer::Fog, fog);
                continue;
            };
            if let Some(owner) = seen.owner {
                let is_kin = |side: Option<Cell>| {
                    side.and_then(&look).is_some_and(|it| it.owner == seen.owner)
                };
                self.land(
                    cell,
                    owner,
                    seen.army.unwrap_or(0),
                    self.grid.sides(cell).map(|it| !is_kin(it)),
                );
            }
            self.piece(cell, seen);
            match seen.army {
                Some(0) if seen.owner.is_none() && seen.kind != Kind::City => {}
                Some(army) => self.number(cell, army, seen.kind),
                None => {
                    let haze = self.scene.sprite(Family::Fog.id(1), "fog-remembered", art::haze);
                    self.put(cell, Layer::Fog, haze);
                }
            }
        }
    }

    /// Numbers the top row and the left column, inside their cells, so that a point of the picture
    /// still gives its cell by one division.
    fn rulers(&mut self) {
        let (near, far) = (art::RULER_INSET, i32::from(CELL_PIXELS) - art::RULER_INSET);
        let columns = (0..self.grid.width).map(|x| (x, [x, 0], far));
        let rows = (0..self.grid.height).map(|y| (y, [0, y], near));
        for (object, (number, point, inset)) in (FIRST_RULER_OBJECT..).zip(columns.chain(rows)) {
            let label = format_args!("ruler-{number}");
            let sprite = self.scene.sprite(Family::Ruler.id(number), label, || art::ruler(number));
            let [x, y] = self.corner(self.grid.cell(point));
            self.scene.centre(object, sprite, x + inset, y + art::RULER_DROP, Layer::Ruler as i16);
        }
    }

    fn land(&mut self, cell: Cell, owner: Seat, army: u32, open_sides: [bool; 4]) {
        let (key, level) = (team(owner).key, TINT_STEPS.partition_point(|&step| step <= army));
        let id = Family::Tint.id(owner.index() * art::TINT_LEVELS + level);
        let tint =
            self.scene.sprite(id, format_args!("tint-{key}-{level}"), || art::tint(owner, level));
        self.put(cell, Layer::Tint, tint);
        if open_sides.contains(&true) {
            let id =
                open_sides.iter().fold(owner.index(), |id, &is_open| id * 2 + usize::from(is_open));
            let paint = || art::border(owner, open_sides);
            let border =
                self.scene.sprite(Family::Border.id(id), format_args!("border-{key}"), paint);
            self.put(cell, Layer::Border, border);
        }
    }

    fn piece(&mut self, cell: Cell, Sighting { kind, owner, .. }: Sighting) {
        let scene = &mut *self.scene;
        let sprite = match (kind, owner) {
            (Kind::Mountain, _) => {
                let [x, y] = self.grid.point(cell);
                let shape = (x + 2 * y) % art::MOUNTAIN_SHAPES;
                scene.sprite(Family::Mountain.id(shape), "mountain", || art::mountain(shape))
            }
            (Kind::City, None) => {
                scene.sprite(Family::City.id(0), "city-neutral", || art::city(None))
            }
            (Kind::City, Some(seat)) => {
                let label = format_args!("city-owned-{}", team(seat).key);
                scene.sprite(Family::City.id(1 + seat.index()), label, || art::city(owner))
            }
            (Kind::Crown, Some(seat)) => {
                let label = format_args!("crown-{}", team(seat).key);
                scene.sprite(Family::Crown.id(seat.index()), label, || art::crown(seat))
            }
            (Kind::Plain | Kind::Crown, _) => return,
        };
        self.put(cell, Layer::Piece, sprite);
    }

    /// The units keep their object, then the tens, and so on.
    fn number(&mut self, cell: Cell, army: u32, kind: Kind) {
        let places = army.max(1).ilog10() + 1;
        let numerals = Numerals::fitting(army, kind);
        let ([left, top], middle) = (self.corner(cell), i32::from(CELL_PIXELS / 2));
        let units_x = left + middle + numerals.advance() * (places as i32 - 1) / 2;
        let y = top + if kind == Kind::Plain { middle } else { art::PLINTH_MIDDLE };
        for place in 0..places {
            let digit = army / 10_u32.pow(place) % 10;
            let id = Family::Digit.id(numerals as usize * 10 + digit as usize);
            let sprite = self
                .scene
                .sprite(id, format_args!("digit-{digit}"), || art::digit(digit, numerals));
            let x = units_x - numerals.advance() * place as i32;
            let object = Self::object(cell, Layer::Digits) + place as u16;
            self.scene.centre(object, sprite, x, y, Layer::Digits as i16);
        }
    }

    /// Marks the cell that a seat is attacking, the move that it has just made, and those it has listed.
    fn intentions(&mut self, world: &World, seat: Seat) {
        let (realm, key) = (&world.realms[seat], team(seat).key);
        if !realm.is_alive() || world.ending.is_some() {
            return;
        }
        let object = FIRST_MARKER_OBJECT + 2 * seat.index() as u16;
        if let Some(target) = realm.plan.target.filter(|_| realm.plan.intent == Intent::Attack) {
            let id = Family::Target.id(seat.index());
            let sprite = self.scene.sprite(id, format_args!("target-{key}"), || art::target(seat));
            let [x, y] = self.corner(target);
            self.scene.place(object, sprite, x, y, Layer::Target as i16);
        }
        if let Some(Move { from, to, .. }) = realm.last_move {
            self.arrow(object + 1, seat, [from, to], false);
        }
        // The next plan replaces whatever has not been played by then.
        let every = world.terms.directive_every;
        let due =
            realm.own_moves.waiting.iter().take(((every - world.turn % every) % every) as usize);
        let first_object = FIRST_PATH_OBJECT + (seat.index() * MAX_MOVES) as u16;
        for (object, cells) in (first_object..).zip(due.filter_map(|it| it.cells(self.grid))) {
            self.arrow(object, seat, cells, true);
        }
    }

    fn arrow(&mut self, object: u16, seat: Seat, [from, to]: [Cell; 2], is_to_come: bool) {
        let side = self.grid.sides(from).iter().position(|&it| it == Some(to)).unwrap_or(0);
        let (family, name) =
            if is_to_come { (Family::Path, "path") } else { (Family::March, "march") };
        let id = family.id(seat.index() * art::HEADINGS.len() + side);
        let paint = || if is_to_come { art::path(seat, side) } else { art::march(seat, side) };
        let sprite = self.scene.sprite(id, format_args!("{name}-{}", team(seat).key), paint);
        let (from, to) = (self.corner(from), self.corner(to));
        let [x, y] = [0, 1].map(|axis| (from[axis] + to[axis] + i32::from(CELL_PIXELS)) / 2);
        self.scene.centre(object, sprite, x, y, Layer::March as i16);
    }
}

impl Presentation for Generals {
    fn pixel_of(cell: [f32; 2]) -> [f32; 2] {
        cell.map(|index| (index + 0.5) * f32::from(CELL_PIXELS))
    }

    fn draw(&self, audience: Audience, scene: &mut Scene) {
        let world = &self.world;
        let mut painter = Painter { scene, grid: &world.board.grid };
        match audience {
            Audience::Public => painter.board(|_| None),
            Audience::Seat(seat) => {
                let sight: Sight = world.sight(seat);
                painter.board(|cell| sight.sighting(cell));
                painter.intentions(world, seat);
            }
            Audience::Spectator => {
                painter.board(|cell| {
                    let Tile { kind, owner, army } = world.board[cell];
                    Some(Sighting { kind, owner, army: Some(army) })
                });
                Seat::ALL.into_iter().for_each(|seat| painter.intentions(world, seat));
            }
        }
    }

    fn timeline(&self, plain: Timeline) -> Timeline {
        Timeline { offset: self.config.start_wait_ticks, ..plain }
    }

    fn standing(&self, seat: Seat) -> Standing {
        let (team, held) = (team(seat), self.world.board.holdings[seat]);
        let points = self.world.realms[seat].tally.points;
        let points = self.world.terms.rules.land_points.then_some(("points", points));
        let counts = [("land", held.land), ("army", held.army), ("cities", held.cities)];
        Standing {
            place: seat.index(),
            alias: team.alias.into(),
            team: team.key,
            role: "",
            colour: team.colour,
            alive: self.world.realms[seat].is_alive(),
            stats: points.into_iter().chain(counts).map(|(name, it)| (name, it.into())).collect(),
        }
    }

    fn goal(&self) -> String {
        people::goal(&self.world.terms)
    }

    fn outcome(&self) -> Option<String> {
        Some(people::outcome(&self.world))
    }

    fn fate(&self, seat: Seat) -> Option<String> {
        people::fate(&self.world, seat)
    }

    fn placements(&self) -> BySeat<u32> {
        results::ranks(&self.world).map(|&rank| rank as u32 + 1)
    }

    fn form(&self, _: Seat) -> Form {
        people::form(&self.world.terms)
    }

    fn controls(&self, _: Seat) -> Option<Controls> {
        people::controls(&self.world.terms)
    }

    fn hand_action(&self, seat: Seat, hand: &mut Hand) -> Vec<u32> {
        crate::features::move_action(self, seat, people::next_step(&self.world, seat, hand))
    }

    fn describe(order: &Order) -> (String, String) {
        (order.summary(), order.note.clone())
    }

    fn lead(&self) -> Vec<i64> {
        self.world.board.holdings.values().map(|held| held.land.into()).collect()
    }

    fn chrome(&self, ledger: &Ledger, shown: Option<&Generals>) -> Object {
        chrome::of(self, ledger, shown)
    }
}
