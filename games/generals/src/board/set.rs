//! Sets of cells, as bitboards.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use super::{Cell, MAX_SIDE};

const WORD_BITS: usize = u64::BITS as usize;
/// The words that the largest board needs.
pub const ALL_WORDS: usize = MAX_SIDE * MAX_SIDE / WORD_BITS;

/// A bit for each cell, by index. Sets are stored at full size, and hot code works on copies of
/// only the `N` words that its board uses: see [`sized`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellSet<const N: usize = ALL_WORDS>([u64; N]);

/// Evaluates an expression with the constant `$words` set to a size that holds the grid.
macro_rules! sized {
    ($grid:expr, $words:ident => $body:expr) => {
        match $grid.area().div_ceil(u64::BITS as usize) {
            ..=2 => $crate::board::sized!(@with 2, $words => $body),
            3 => $crate::board::sized!(@with 3, $words => $body),
            4 => $crate::board::sized!(@with 4, $words => $body),
            5..=8 => $crate::board::sized!(@with 8, $words => $body),
            _ => $crate::board::sized!(@with $crate::board::ALL_WORDS, $words => $body),
        }
    };
    (@with $size:expr, $words:ident => $body:expr) => {{
        const $words: usize = $size;
        $body
    }};
}
pub(crate) use sized;

impl<const N: usize> CellSet<N> {
    pub const EMPTY: Self = CellSet([0; N]);

    #[inline(always)]
    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        let mut set = Self::EMPTY;
        for index in 0..N {
            set.0[index] = word(index);
        }
        set
    }

    #[inline(always)]
    pub fn of(cell: Cell) -> Self {
        Self::of_if(cell, true)
    }

    #[inline(always)]
    pub fn of_if(cell: Cell, member: bool) -> Self {
        let (word, bit) = (cell.index() / WORD_BITS, cell.index() % WORD_BITS);
        Self::from_words(|index| u64::from(member & (index == word)) << bit)
    }

    /// The first `M` words.
    #[inline(always)]
    pub fn fit<const M: usize>(&self) -> CellSet<M> {
        CellSet::from_words(|index| self.0[index])
    }

    /// Overwrites the first `M` words.
    #[inline(always)]
    pub fn assign<const M: usize>(&mut self, cells: CellSet<M>) {
        self.0[..M].copy_from_slice(&cells.0);
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.index() / WORD_BITS] >> (cell.index() % WORD_BITS) & 1 == 1
    }

    #[inline(always)]
    pub fn set(&mut self, cell: Cell, member: bool) {
        let (word, bit) = (&mut self.0[cell.index() / WORD_BITS], cell.index() % WORD_BITS);
        *word = *word & !(1 << bit) | u64::from(member) << bit;
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The member of lowest index.
    #[inline(always)]
    pub fn first(&self) -> Option<Cell> {
        // Every word is looked at, as an early exit would be mispredicted.
        let lowest = (0..N).rev().fold(0, |above, index| {
            let here = index * WORD_BITS + self.0[index].trailing_zeros() as usize;
            std::hint::select_unpredictable(self.0[index] == 0, above, here)
        });
        (!self.is_empty()).then(|| Cell::new(lowest))
    }

    /// The member with the least key; of equals, the first.
    #[inline(always)]
    pub fn least_by(self, key: impl Fn(Cell) -> u32) -> Option<Cell> {
        self.least_ranked(|cell| (key(cell), cell))
    }

    /// Ranks each member as a key and a cell, and gives the cell of the least rank.
    #[inline(always)]
    pub fn least_ranked(self, rank: impl Fn(Cell) -> (u32, Cell)) -> Option<Cell> {
        // Both in one integer, whose minimum has no branches to mispredict.
        let pack = |(key, cell): (u32, Cell)| u64::from(key) << u16::BITS | cell.index() as u64;
        let packed = self.iter().map(rank).map(pack);
        let least = packed.fold(u64::MAX, u64::min);
        (least != u64::MAX).then(|| Cell::new(usize::from(least as u16)))
    }

    /// Removes the member of lowest index, without a branch for each word.
    #[inline(always)]
    fn pop_first(&mut self) -> Option<Cell> {
        let first = self.first()?;
        let mut borrow = 1;
        for word in &mut self.0 {
            (*word, borrow) = (*word & word.wrapping_sub(borrow), borrow & u64::from(*word == 0));
        }
        Some(first)
    }

    /// These cells if there are any, and otherwise the others.
    #[inline(always)]
    pub fn or_else(self, others: Self) -> Self {
        let mask = u64::from(self.is_empty()).wrapping_neg();
        Self::from_words(|index| self.0[index] | others.0[index] & mask)
    }

    /// The members, by rising index.
    #[inline(always)]
    pub fn iter(self) -> Members<N> {
        Members { set: self, word: 0 }
    }

    /// The bits, 64 cells to a word.
    #[inline(always)]
    pub fn words(&self) -> &[u64; N] {
        &self.0
    }

    /// Adds from 1 to 63 to every index.
    #[inline(always)]
    pub fn raised(&self, by: usize) -> Self {
        let carry =
            |index: usize| if index > 0 { self.0[index - 1] >> (WORD_BITS - by) } else { 0 };
        Self::from_words(|index| self.0[index] << by | carry(index))
    }

    /// Takes from 1 to 63 off every index.
    #[inline(always)]
    pub fn lowered(&self, by: usize) -> Self {
        let carry = |index: usize| self.0.get(index + 1).map_or(0, |next| next << (WORD_BITS - by));
        Self::from_words(|index| self.0[index] >> by | carry(index))
    }
}

pub struct Members<const N: usize> {
    set: CellSet<N>,
    word: usize,
}

impl<const N: usize> Iterator for Members<N> {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        // It reads every word for each member, which pays only on a small board.
        if N <= 3 {
            return self.set.pop_first();
        }
        loop {
            let bits = self.set.0.get_mut(self.word)?;
            if *bits != 0 {
                let bit = bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                return Some(Cell::new(self.word * WORD_BITS + bit));
            }
            self.word += 1;
        }
    }
}

impl<const N: usize> FromIterator<Cell> for CellSet<N> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::EMPTY;
        cells.into_iter().for_each(|cell| set.set(cell, true));
        set
    }
}

impl<const N: usize> BitAnd for CellSet<N> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::from_words(|index| self.0[index] & other.0[index])
    }
}

impl<const N: usize> BitOr for CellSet<N> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::from_words(|index| self.0[index] | other.0[index])
    }
}

impl<const N: usize> BitOrAssign for CellSet<N> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const N: usize> Sub for CellSet<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::from_words(|index| self.0[index] & !other.0[index])
    }
}
