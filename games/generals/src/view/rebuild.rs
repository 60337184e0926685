//! The way back from a view to a world, in which the seat has the sight that the view came from.

use cogcade_engine::Seat;

use super::{Map, StatedRules, UNKNOWN, VISIBLE, View, symbol};
use crate::board::{Board, CellSet, Grid, Holdings, Kind, MAX_SIDE, Point, Tile};
use crate::config::Config;
use crate::rules::{ARMY_CAP, Fall, Terms, World};
use crate::team::team;

const LEAST_SIDE: usize = 6;
/// The turn that ends in a fault can leave two full armies on one cell.
const MOST_ON_A_CELL: u32 = 2 * ARMY_CAP;

impl Map {
    fn is_well_formed(&self) -> bool {
        let is_side =
            |side: usize| (LEAST_SIDE..=MAX_SIDE).contains(&side) && side.is_multiple_of(2);
        let fits = |rows: &Vec<String>| {
            rows.len() == self.h && rows.iter().all(|row| row.len() == self.w && row.is_ascii())
        };
        is_side(self.w)
            && is_side(self.h)
            && [&self.terrain, &self.owner, &self.sight].into_iter().all(fits)
    }

    fn marked(&self, grid: &Grid, is_wanted: impl Fn(char) -> bool) -> CellSet {
        grid.cells().zip(marks(&self.sight)).filter(|it| is_wanted(it.1)).map(|it| it.0).collect()
    }

    /// Each cell as it was last seen, with no armies.
    fn tiles(&self) -> Vec<Tile> {
        let tile = |(terrain, owner): (char, char)| Tile {
            kind: [Kind::Mountain, Kind::City, Kind::Crown]
                .into_iter()
                .find(|&it| symbol(it) == terrain)
                .unwrap_or_default(),
            owner: Seat::ALL
                .into_iter()
                .find(|&it| team(it).letter() == owner.to_ascii_uppercase()),
            army: 0,
        };
        marks(&self.terrain).zip(marks(&self.owner)).map(tile).collect()
    }
}

fn marks(rows: &[String]) -> impl Iterator<Item = char> {
    rows.iter().flat_map(|row| row.chars())
}

impl View {
    pub fn seat(&self) -> Seat {
        self.you.0
    }

    fn all_armies(&self) -> impl Iterator<Item = (Point, u32)> {
        let listed = self.armies.iter().map(|it| (it.cell, it.army));
        listed.chain(self.smaller_armies.iter().map(|&(x, y, army)| ([x, y], army)))
    }

    /// Refuses what [`View::world`] could not use.
    pub fn check(&self) -> Result<(), String> {
        let Map { w, h, .. } = self.board;
        let fits = |([x, y], army): (Point, u32)| x < w && y < h && army <= MOST_ON_A_CELL;
        let crown = (self.your_general.cell, self.your_general.army);
        if !self.board.is_well_formed() || !self.all_armies().chain([crown]).all(fits) {
            return Err("its maps and armies do not fit its board".into());
        }
        let area = (w * h) as u32;
        if self
            .standing
            .values()
            .any(|it| it.land.max(it.cities) > area || it.army > area * MOST_ON_A_CELL)
        {
            return Err("its standings do not fit its board".into());
        }
        if self.of == 0 || self.growth_every == 0 || self.turn > self.of {
            return Err(
                "`of` and `growth_every` must be at least 1, and `turn` at most `of`".into()
            );
        }
        Ok(())
    }

    /// Only what is in sight stands on its board, though the standings are whole.
    pub fn world(&self) -> World {
        let (seat, grid) = (self.seat(), Grid::new(self.board.w, self.board.h));
        let known = self.board.marked(&grid, |mark| mark != UNKNOWN);
        let visible = self.board.marked(&grid, |mark| mark == VISIBLE);
        let mut tiles = self.board.tiles();
        let remembered = Board::new(grid.clone(), &tiles);
        (known - visible).iter().for_each(|cell| tiles[cell.index()].owner = None);
        self.all_armies().for_each(|(point, army)| tiles[grid.cell(point).index()].army = army);

        let homes = grid.mirrors(grid.cell(self.your_general.cell), seat);
        let mut world = World::new(self.terms(&tiles), Board::new(grid, &tiles), homes, self.turn);
        let memory = &mut world.realms[seat].memory;
        memory.learn(&remembered, known);
        memory.visible = visible;
        for (seat, it) in self.standing.iter() {
            world.board.holdings[seat] =
                Holdings { land: it.land, army: it.army, cities: it.cities };
            world.realms[seat].tally.points = it.points.unwrap_or(0);
            world.realms[seat].fall =
                it.out_turn.zip(it.out_to).map(|(turn, by)| Fall { turn, by: by.0 });
        }
        world
    }

    /// Those that a view does not state are estimated from it, or else taken to be the usual ones.
    fn terms(&self, tiles: &[Tile]) -> Terms {
        let (max_turns, growth_period) = (self.of, self.growth_every);
        let usual = Terms { max_turns, growth_period, ..Config::default().terms() };
        if let Some(StatedRules { new: rules, directive_every, city_army }) = self.rules {
            let (directive_every, city_army) = (directive_every.max(1), city_army.min(ARMY_CAP));
            return Terms { directive_every, city_army, rules, ..usual };
        }
        let garrisons = tiles.iter().filter(|it| it.kind == Kind::City && it.owner.is_none());
        let by_total = self.of.div_ceil(self.of_directives.max(1));
        Terms {
            directive_every: self.turn.checked_div(self.directive_turn).unwrap_or(by_total).max(1),
            city_army: garrisons.map(|it| it.army.min(ARMY_CAP)).fold(usual.city_army, u32::max),
            ..usual
        }
    }
}
