//! Shortest routes over what a seat knows, a whole ring of cells at a time.

use std::hint::select_unpredictable;

use crate::board::{Cell, CellSet, Frame, Grid};
use crate::rules::Sight;

/// What a raid pays on top for a cell beside a rival that could stop it.
const RAID_TOLL: usize = 8;

/// The first few cells of a route, each stored as its index plus one, the next one lowest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Route(u128);

impl Route {
    #[inline(always)]
    fn push_front(&mut self, cell: Cell) {
        self.0 = self.0 << u16::BITS | (cell.index() + 1) as u128;
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub fn first_step(self) -> Route {
        Route((self.0 as u16).into())
    }

    #[inline(always)]
    pub fn pop_front(&mut self) -> Option<Cell> {
        let next = usize::from(self.0 as u16).checked_sub(1)?;
        self.0 >>= u16::BITS;
        Some(Cell::new(next))
    }
}

/// A search outwards from one cell. A known cell costs 1 to enter and an unknown one 2.
pub struct Flood<'a, const N: usize> {
    grid: &'a Grid,
    frame: Frame,
    source: Cell,
    known: CellSet<N>,
    /// Cells that can be entered and have not been touched.
    open: CellSet<N>,
    /// The cells at the present distance.
    ring: CellSet<N>,
    /// Unknown cells, which join the next ring.
    late: CellSet<N>,
    /// The side from which each cell was first touched, as two bits: north, west, east or south.
    /// That is the order of their indices, so a tie goes to the lowest. They are the frame's sides.
    side_bits: [CellSet<N>; 2],
}

impl<'a, const N: usize> Flood<'a, N> {
    #[inline(always)]
    pub fn new(sight: &Sight<'a, N>, source: Cell) -> Self {
        let (grid, ring) = (sight.grid(), CellSet::of(source));
        let open = grid.all.fit() - sight.mountains() - ring;
        let (late, side_bits) = (CellSet::EMPTY, [CellSet::EMPTY; 2]);
        Flood {
            grid,
            frame: sight.frame(),
            source,
            known: sight.known(),
            open,
            ring,
            late,
            side_bits,
        }
    }

    #[inline(always)]
    fn is_spent(&self) -> bool {
        (self.ring | self.late).is_empty()
    }

    #[inline(always)]
    fn widen(&mut self) {
        let sides = self.frame.sides(self.grid.flanked(self.ring));
        let touched = sides.on_any_side() & self.open;
        self.open = self.open - touched;
        let not_north = touched - sides.north;
        self.side_bits[0] |= not_north - (sides.east - sides.west);
        self.side_bits[1] |= not_north - sides.west;
        self.ring = (touched & self.known) | self.late;
        self.late = touched - self.known;
    }

    /// The cells at distance 0, 1, 2 and so on.
    pub fn rings(mut self) -> impl Iterator<Item = CellSet<N>> {
        std::iter::from_fn(move || {
            let ring = (!self.is_spent()).then_some(self.ring)?;
            self.widen();
            Some(ring)
        })
    }

    /// The goals at the least distance, if that is at most `limit`. The source is never one.
    #[inline(always)]
    pub fn nearest_within(&mut self, goals: CellSet<N>, limit: usize) -> CellSet<N> {
        if !(goals & self.open).is_empty() {
            for _ in 0..limit {
                self.widen();
                if !(self.ring & goals).is_empty() || self.is_spent() {
                    return self.ring & goals;
                }
            }
        }
        CellSet::EMPTY
    }

    /// Like [`Flood::nearest_within`] with no limit, where the `tolled` cells cost [`RAID_TOLL`] more.
    pub fn nearest_with_tolls(&mut self, goals: CellSet<N>, tolled: CellSet<N>) -> CellSet<N> {
        let mut waiting = [CellSet::EMPTY; RAID_TOLL];
        let (mut slot, mut unsettled) = (0, CellSet::EMPTY);
        while !self.is_spent() || !unsettled.is_empty() {
            self.widen();
            let released = std::mem::replace(&mut waiting[slot], self.ring & tolled);
            unsettled = (unsettled | waiting[slot]) - released;
            self.ring = (self.ring - tolled) | released;
            slot = (slot + 1) % RAID_TOLL;
            if !(self.ring & goals).is_empty() {
                break;
            }
        }
        self.ring & goals
    }

    /// The route to a cell that has been reached.
    #[inline(always)]
    pub fn route_to(&self, goal: Cell) -> Route {
        let [east, south] = self.frame.strides(self.grid);
        let (mut route, mut cell) = (Route::default(), goal);
        while cell != self.source {
            route.push_front(cell);
            let [low, high] = self.side_bits.each_ref().map(|bits| bits.contains(cell));
            let offset = select_unpredictable(
                high,
                select_unpredictable(low, south, east),
                select_unpredictable(low, -east, -south),
            );
            cell = Cell::new(cell.index().wrapping_add_signed(offset));
        }
        route
    }
}

/// The stacks with the shortest way to an unknown cell. One search back from the fog serves them all.
#[inline(always)]
pub fn stacks_nearest_the_fog<const N: usize>(sight: &Sight<N>, stacks: CellSet<N>) -> CellSet<N> {
    let mut ring = sight.unknown();
    let mut open = sight.known() - sight.mountains();
    while !ring.is_empty() && (ring & stacks).is_empty() {
        ring = sight.grid().flanked(ring).on_any_side() & open;
        open = open - ring;
    }
    ring & stacks
}
