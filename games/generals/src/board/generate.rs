//! Draws a board from a seed: one quarter at random, mirrored, then opened up until it is connected.

use std::collections::BTreeMap;

use cogcade_engine::{BySeat, SEATS, Seat};

use super::grid::chebyshev;
use super::{Board, Cell, CellSet, Frame, Grid, Kind, Point, Tile, sized};
use crate::config::Config;
use crate::rules::Rng;

const MOST_ATTEMPTS: u32 = 20_000;
/// The attempts at which the spacing rules are relaxed.
const RELAXED_FROM: [u32; 2] = [700, 900];
/// For each stage of relaxation, the least distance from a mountain to the crown.
const MOUNTAIN_GAPS: [usize; 3] = [2, 1, 0];
/// Likewise from a city to the crown, and to another city.
const CITY_GAPS: [(usize, usize); 3] = [(3, 2), (2, 1), (1, 1)];
/// The cost of tunnelling through a mountain, where any other cell costs 1.
const TUNNEL_COST: u32 = 1000;
/// The rows and columns of a quarter that are too close to a rival for a hidden crown.
const BORDERLAND: usize = 2;
/// A hidden crown has this many plains beside it, where the terrain allows.
const GATES: usize = 3;
/// The seat whose quarter is drawn.
const FIRST: Seat = Seat::ALL[0];

/// The board, and each seat's crown.
pub fn generate(config: &Config, seed: i64) -> (Board, BySeat<Cell>) {
    let grid = Grid::new(config.board_w as usize, config.board_h as usize);
    let size = [grid.width / 2, grid.height / 2];
    let mut rng = Rng::new(seed);
    let crown = size.map(|side| 1 + rng.below(side - 2));
    let crowns = grid.mirrors(grid.cell(crown), FIRST);
    let mut draft = Draft {
        tiles: vec![Tile::default(); grid.area()],
        grid,
        size,
        rng,
        mountains: CellSet::EMPTY,
    };
    for (seat, cell) in crowns.iter() {
        draft.tiles[cell.index()] = Tile { kind: Kind::Crown, owner: Some(seat), army: 1 };
    }

    let mountain = Tile { kind: Kind::Mountain, ..Tile::default() };
    let quota = size[0] * size[1] * config.mountain_pct as usize / 100;
    draft.scatter(mountain, quota, |point, stage, _| {
        chebyshev(point, crown) >= MOUNTAIN_GAPS[stage]
    });
    let city = Tile { kind: Kind::City, owner: None, army: config.city_army };
    draft.scatter(city, config.city_count as usize / 4, |point, stage, cities| {
        let (from_crown, from_city) = CITY_GAPS[stage];
        chebyshev(point, crown) >= from_crown
            && cities.iter().all(|&other| chebyshev(point, other) >= from_city)
    });
    sized!(draft.grid, N => draft.connect::<N>(crowns[FIRST]));
    let crowns = if config.terms().rules.hidden_crowns { draft.hide(crowns) } else { crowns };
    (Board::new(draft.grid, &draft.tiles), crowns)
}

/// Where a seat's hidden crown can stand: its quarter, less the two rows and columns nearest to the
/// middle of the board.
pub fn crown_sites(grid: &Grid, seat: Seat) -> impl Iterator<Item = Cell> {
    let [width, height] = [grid.width, grid.height].map(|side| (side / 2 - BORDERLAND).max(2));
    let points = (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]));
    points.map(move |point| Frame::of(seat).cell(grid, grid.cell(point)))
}

struct Draft {
    grid: Grid,
    tiles: Vec<Tile>,
    mountains: CellSet,
    /// Of one quarter.
    size: Point,
    rng: Rng,
}

impl Draft {
    fn kind(&self, cell: Cell) -> Kind {
        self.tiles[cell.index()].kind
    }

    fn place_mirrored(&mut self, cell: Cell, tile: Tile) {
        for image in self.grid.mirrors(cell, FIRST).0 {
            self.tiles[image.index()] = tile;
            self.mountains.set(image, tile.kind == Kind::Mountain);
        }
    }

    /// Places up to `quota` tiles on plains. `fits` is given the stage of relaxation and the points
    /// placed so far.
    fn scatter(&mut self, tile: Tile, quota: usize, fits: impl Fn(Point, usize, &[Point]) -> bool) {
        let mut placed = Vec::new();
        for attempt in 1..=MOST_ATTEMPTS {
            if placed.len() == quota {
                break;
            }
            let point = self.size.map(|side| self.rng.below(side));
            let stage = RELAXED_FROM.partition_point(|&from| from <= attempt);
            let cell = self.grid.cell(point);
            if self.kind(cell) == Kind::Plain && fits(point, stage, &placed) {
                self.place_mirrored(cell, tile);
                placed.push(point);
            }
        }
    }

    /// Moves each crown to a site of its own, on the same terrain.
    fn hide(&mut self, mirrored: BySeat<Cell>) -> BySeat<Cell> {
        self.place_mirrored(mirrored[FIRST], Tile::default());
        let is_plain = |cell: &Cell| self.kind(*cell) == Kind::Plain;
        let gates =
            |cell: Cell| self.grid.sides(cell).into_iter().flatten().filter(is_plain).count();
        let plains: Vec<_> = crown_sites(&self.grid, FIRST).filter(is_plain).collect();
        let with_gates =
            |least| plains.iter().copied().filter(|&it| gates(it) >= least).collect::<Vec<_>>();
        let roomy = (1..=GATES).rev().map(with_gates).find(|sites| sites.len() >= SEATS);
        let all_sites = roomy.unwrap_or(plains);
        // Only a tiny or crowded board runs out of sites, and then some crowns do mirror others.
        let mut sites = Vec::new();
        BySeat::from_fn(|seat| {
            if sites.is_empty() {
                sites.clone_from(&all_sites);
            }
            let site = match sites.len() {
                0 => mirrored[FIRST],
                count => sites.swap_remove(self.rng.below(count)),
            };
            let crown = Frame::of(seat).cell(&self.grid, site);
            self.tiles[crown.index()] = Tile { kind: Kind::Crown, owner: Some(seat), army: 1 };
            crown
        })
    }

    /// Levels mountains until every other cell can be reached from `start`.
    fn connect<const N: usize>(&mut self, start: Cell) {
        let mut reached = CellSet::<N>::of(start);
        loop {
            let open = self.grid.all.fit() - self.mountains.fit();
            let mut front = reached;
            while !front.is_empty() {
                front = (self.grid.beside(front) & open) - reached;
                reached |= front;
            }
            let Some(cut_off) = (open - reached).first() else { return };
            self.place_mirrored(self.first_obstacle(reached, cut_off), Tile::default());
        }
    }

    /// The first mountain on the cheapest tunnel from `reached` to `goal`.
    fn first_obstacle<const N: usize>(&self, reached: CellSet<N>, goal: Cell) -> Cell {
        let (grid, mountains) = (&self.grid, self.mountains.fit());
        // Rings of equal cost, cheapest first. Each ring is the source of one dearer by a step, and
        // of one dearer by a mountain.
        let mut rings = Vec::new();
        let mut pending = BTreeMap::from([(0, reached)]);
        let mut touched = reached;
        while let Some((cost, ring)) = pending.pop_first().filter(|(_, ring)| !ring.contains(goal))
        {
            let next = grid.beside(ring) - touched;
            touched |= next;
            for (entry, cells) in [(1, next - mountains), (TUNNEL_COST, next & mountains)] {
                if !cells.is_empty() {
                    *pending.entry(cost + entry).or_insert(CellSet::EMPTY) |= cells;
                }
            }
            rings.push(ring);
        }
        // Only mountains border the reached cells, so the trace's last cell outside them is one.
        let back = |&cell: &Cell| {
            let sides = grid.beside(CellSet::of(cell));
            rings.iter().find_map(|&ring| (ring & sides).first())
        };
        let trace = std::iter::successors(Some(goal), back);
        trace.take_while(|&cell| !reached.contains(cell)).last().unwrap_or(goal)
    }
}
