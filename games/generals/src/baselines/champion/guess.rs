//! Whole worlds that agree with what one seat knows.

use cogcade_engine::{BySeat, Seat};

use super::style::Style;
use crate::board::{Board, Cell, CellSet, Kind, Tile};
use crate::rules::{Rng, Sight, World};

/// One cell in so many of those unseen in every quarter is taken for a mountain.
const MOUNTAIN_ODDS: usize = 6;
/// In one guess in so many, a rival has seen a cell further than its known land shows.
const SCOUTED_ODDS: usize = 3;
/// The most that a stronghold is given before the large stacks are placed.
const STRONGHOLD_SHARE: u32 = 8;

pub struct Guess {
    pub world: World,
    pub styles: BySeat<Style>,
}

pub fn guess<const N: usize>(sight: Sight<N>, rng: &mut Rng) -> Guess {
    let homes = sight.homes();
    let styles = BySeat::from_fn(|seat| Style::guess(sight, seat, rng));
    let mut draft = Draft::terrain(sight, &homes, rng);
    draft.settle(&homes, &styles, rng);

    let board = Board::new(sight.grid().clone(), &draft.tiles);
    let mut world = World::new(*sight.terms(), board, homes, sight.turn());
    world.remind(sight.seat, sight.known());
    for seat in Seat::ALL {
        world.realms[seat].fall = sight.fall(seat);
    }
    for rival in sight.living_rivals() {
        // Whoever has been near a crown may have seen it.
        let trail = sight.held_by(rival) | (world.board.owned[rival].fit() & sight.visible());
        let reach = sight.grid().around(trail);
        world.remind(
            rival,
            if rng.below(SCOUTED_ODDS) == 0 { sight.grid().around(reach) } else { reach },
        );
    }
    Guess { world, styles }
}

struct Draft<'a, const N: usize> {
    sight: Sight<'a, N>,
    tiles: Vec<Tile>,
    /// Plains out of sight that nobody has been given.
    free: CellSet<N>,
    /// Cities out of sight that nobody has been given.
    free_cities: CellSet<N>,
}

impl<'a, const N: usize> Draft<'a, N> {
    /// What is in sight, and elsewhere the terrain of whichever mirror image has been seen.
    fn terrain(sight: Sight<'a, N>, homes: &BySeat<Cell>, rng: &mut Rng) -> Self {
        let (grid, first) = (sight.grid(), Seat::ALL[0]);
        let mut draft = Draft {
            sight,
            tiles: vec![Tile::default(); grid.area()],
            free: CellSet::EMPTY,
            free_cities: CellSet::EMPTY,
        };
        let quarter = (0..grid.height / 2).flat_map(|y| (0..grid.width / 2).map(move |x| [x, y]));
        for images in quarter.map(|point| grid.mirrors(grid.cell(point), first)) {
            let seen = images.map(|&cell| sight.sighting(cell));
            let kind = match seen.values().flatten().next() {
                _ if images == *homes => Kind::City,
                Some(sighting) => sighting.kind,
                None if rng.below(MOUNTAIN_ODDS) == 0 => Kind::Mountain,
                None => Kind::Plain,
            };
            for (seat, &cell) in images.iter() {
                let army = if kind == Kind::City { sight.terms().city_army } else { 0 };
                let in_sight =
                    seen[seat].and_then(|it| Some(Tile { kind, owner: it.owner, army: it.army? }));
                draft.tiles[cell.index()] = in_sight.unwrap_or(Tile { kind, owner: None, army });
                draft.free.set(cell, in_sight.is_none() && kind == Kind::Plain);
                draft.free_cities.set(cell, in_sight.is_none() && kind == Kind::City);
            }
        }
        for (_, &home) in homes.iter().filter(|&(seat, _)| sight.fall(seat).is_none()) {
            draft.tiles[home.index()].kind = Kind::Crown;
        }
        draft.free_cities = draft.free_cities - homes.0.into_iter().collect();
        draft
    }

    /// Gives each rival the land, cities and army that the standings show and the seat cannot see.
    fn settle(&mut self, homes: &BySeat<Cell>, styles: &BySeat<Style>, rng: &mut Rng) {
        let sight = self.sight;
        let mut estates = BySeat([CellSet::<N>::EMPTY; 4]);
        for (seat, &home) in homes.iter().filter(|(_, home)| !sight.visible().contains(**home)) {
            estates[heir(sight, seat)].set(home, true);
        }
        let mut owed = BySeat([0; 4]);
        for rival in sight.living_rivals() {
            let (held, shown) = (sight.holdings(rival), sight.held_by(rival) & sight.visible());
            let placed = ((shown & sight.strongholds()) | estates[rival]).len();
            for _ in placed..held.cities as usize + 1 {
                let likeliest = (self.free_cities & sight.held_by(rival)).or_else(self.free_cities);
                if let Some(city) = sight.closest(homes[rival], likeliest) {
                    self.free_cities.set(city, false);
                    estates[rival].set(city, true);
                }
            }
            owed[rival] = (held.land as usize).saturating_sub((shown | estates[rival]).len());
        }
        self.spread(&mut estates, owed, rng);
        for rival in sight.living_rivals() {
            self.garrison(rival, homes[rival], estates[rival], styles[rival], rng);
        }
    }

    /// Grows the estates side by side, a ring at a time, over remembered land first.
    fn spread(&mut self, estates: &mut BySeat<CellSet<N>>, mut owed: BySeat<usize>, rng: &mut Rng) {
        let sight = self.sight;
        while !self.free.is_empty() && owed.values().any(|&count| count > 0) {
            for rival in sight.living_rivals() {
                let realm = estates[rival] | (sight.held_by(rival) & sight.visible());
                let ring = (self.free & sight.held_by(rival))
                    .or_else(self.free & sight.grid().beside(realm));
                // Skipping cells at random makes each guess ragged in its own way.
                let chosen =
                    ring.or_else(self.free).iter().filter(|_| rng.below(2) == 0).take(owed[rival]);
                for cell in chosen {
                    self.free.set(cell, false);
                    estates[rival].set(cell, true);
                    owed[rival] -= 1;
                }
            }
        }
    }

    /// Shares a rival's unseen army among its crown, one roaming stack and the rest of its estate.
    fn garrison(
        &mut self,
        rival: Seat,
        home: Cell,
        estate: CellSet<N>,
        style: Style,
        rng: &mut Rng,
    ) {
        let sight = self.sight;
        let shown: u32 =
            (sight.held_by(rival) & sight.visible()).iter().map(|cell| sight.army(cell)).sum();
        let mut left = sight.holdings(rival).army.saturating_sub(shown);
        let mut station = |cell: Cell, wanted: u32, left: &mut u32| {
            let (tile, army) = (&mut self.tiles[cell.index()], wanted.min(*left));
            tile.army = army + if tile.owner.is_some() { tile.army } else { 0 };
            tile.owner = Some(rival);
            *left -= army;
        };
        let crown_is_hidden = estate.contains(home);
        if crown_is_hidden {
            station(home, 1 + style.reserve(), &mut left);
        }
        estate.iter().for_each(|cell| station(cell, 1, &mut left));
        let growths = sight.turn() / sight.terms().growth_period;
        let plain_share = (left / estate.len().max(1) as u32).min(growths / 2) + 1;
        for cell in estate.iter() {
            let most =
                if sight.strongholds().contains(cell) { STRONGHOLD_SHARE } else { plain_share };
            station(cell, rng.below(most as usize + 1) as u32, &mut left);
        }
        if crown_is_hidden {
            station(home, rng.below(left as usize + 1) as u32, &mut left);
        }
        if let Some(roamer) = estate.iter().nth(rng.below(estate.len())) {
            station(roamer, left, &mut left);
        }
    }
}

/// The living seat that holds what was this seat's, unless it has been taken since.
fn heir<const N: usize>(sight: Sight<N>, seat: Seat) -> Seat {
    Seat::ALL.into_iter().fold(seat, |heir, _| sight.fall(heir).map_or(heir, |fall| fall.by))
}
