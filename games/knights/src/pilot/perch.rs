//! Where an archer goes to get a line of fire.
//!
//! The search tries up to sixteen long rays, and depends on nothing but the zombie's pixel and the
//! spinners. Zombies keep to the same paths, so what it learns about a pixel is kept for all the
//! episodes of a config.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering};

use crate::arena::grid::{CELL, Grid, cell_of};
use crate::arena::{Blocker, Walls};
use crate::config::Tuning;
use crate::geometry::{Heading, Point};

/// How far from the gate's side of the zombie each perch lies, in order of preference.
pub(super) const TURNS: [i32; 16] =
    [0, -16, 16, -32, 32, -48, 48, -64, 64, -80, 80, -96, 96, -112, 112, -128];

/// A pixel's note is 0 at first. Later it is the index of the first perch that the spinners ever
/// allow, with one of these flags.
const SOMETIMES: u8 = 0x40;
const ALWAYS: u8 = 0x80;

type Notes = [AtomicU8; (CELL * CELL) as usize];

#[derive(Default)]
pub struct Perches(OnceLock<Grid<OnceLock<Box<Notes>>>>);

/// What has lately blocked the view from each perch.
#[derive(Clone, Debug, Default)]
pub struct PerchBlockers([Blocker; TURNS.len()]);

impl Perches {
    /// A distant place with a line of fire to a zombie, or else the zombie's own.
    #[inline]
    pub fn find(
        &self,
        tuning: &Tuning,
        walls: &Walls,
        zombie: Point,
        blockers: &mut PerchBlockers,
    ) -> Point {
        let gateward = Heading::of(tuning.gate() - zombie);
        let perch = |index: usize| match TURNS.get(index) {
            Some(&turn) => zombie + gateward.turned(turn).offset(tuning.archer_range),
            None => zombie,
        };
        let mut serves = |walls: &Walls, index: usize| {
            let (at, blocker) = (perch(index), blockers.0.get_mut(index));
            blocker.is_none_or(|blocker| walls.fits(at) && walls.is_clear_of(blocker, at, zombie))
        };

        let slot = self.note(zombie);
        let mut note = slot.load(Ordering::Relaxed);
        if note == 0 {
            let [leanest, fullest] = Walls::extremes();
            let first =
                (0..TURNS.len()).find(|&index| serves(&leanest, index)).unwrap_or(TURNS.len());
            note = first as u8 | if serves(&fullest, first) { ALWAYS } else { SOMETIMES };
            slot.store(note, Ordering::Relaxed);
        }
        let mut index = usize::from(note % SOMETIMES);
        while note & ALWAYS == 0 && !serves(walls, index) {
            index += 1;
        }
        perch(index)
    }

    #[inline]
    fn note(&self, zombie: Point) -> &AtomicU8 {
        let (cells, cell) =
            (self.0.get_or_init(|| Grid::from_fn(|_| OnceLock::new())), cell_of(zombie));
        let notes = cells[cell].get_or_init(|| Box::new(std::array::from_fn(|_| AtomicU8::new(0))));
        let within = zombie - cell.map(|index| index * CELL);
        &notes[(within.y * CELL + within.x) as usize]
    }
}
