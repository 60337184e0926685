//! FNV-1a over whole 64-bit words.

const PRIME: u64 = 1_099_511_628_211;

#[derive(Clone, Copy, Debug)]
pub struct WordHash(u64);

impl Default for WordHash {
    fn default() -> Self {
        WordHash(14_695_981_039_346_656_037)
    }
}

/// A fixed run of words that are each -1, 0 or 1, worked out ahead of time. Such a word treats all
/// but the lowest bit of a hash alike, so the whole run is one multiply and one of two additions.
#[derive(Clone, Copy, Debug)]
pub struct FlagRun {
    factor: u64,
    addend: u64,
    /// Added as well if the hash is odd.
    odd_extra: u64,
}

impl FlagRun {
    pub const fn new(flags: &[i8]) -> FlagRun {
        // The run starts with the multiply of the word that comes before it.
        let (mut factor, mut even, mut odd) = (PRIME, 0, PRIME);
        let mut index = 0;
        while index < flags.len() {
            assert!(flags[index].abs() <= 1);
            let word = flags[index] as u64;
            factor = if flags[index] < 0 { factor.wrapping_neg() } else { factor };
            factor = factor.wrapping_mul(PRIME);
            (even, odd) = ((even ^ word).wrapping_mul(PRIME), (odd ^ word).wrapping_mul(PRIME));
            index += 1;
        }
        FlagRun { factor, addend: even, odd_extra: odd.wrapping_sub(factor).wrapping_sub(even) }
    }
}

impl WordHash {
    #[inline(always)]
    pub fn word(&mut self, value: impl Into<i64>) -> &mut Self {
        self.word_then_zeros::<0>(value)
    }

    /// A word and `N` zeros after it, for the price of the word: a zero only multiplies, and the
    /// chain of multiplies is what bounds verification.
    #[inline(always)]
    pub fn word_then_zeros<const N: u32>(&mut self, value: impl Into<i64>) -> &mut Self {
        self.0 = (self.0 ^ value.into() as u64).wrapping_mul(const { PRIME.wrapping_pow(N + 1) });
        self
    }

    /// A word and a run after it, for little more than the price of the word.
    #[inline(always)]
    pub fn word_then_flags(&mut self, value: impl Into<i64>, run: &FlagRun) -> &mut Self {
        let mixed = self.0 ^ value.into() as u64;
        let addend = run.addend.wrapping_add((mixed & 1) * run.odd_extra);
        self.0 = mixed.wrapping_mul(run.factor).wrapping_add(addend);
        self
    }

    /// The word -1 and `N` zeros after it. Written as a product and a sum, it merges with the
    /// multiply before it.
    #[inline(always)]
    pub fn minus_one_then_zeros<const N: u32>(&mut self) -> &mut Self {
        let factor = const { PRIME.wrapping_pow(N + 1).wrapping_neg() };
        self.0 = self.0.wrapping_mul(factor).wrapping_add(factor);
        self
    }

    #[inline(always)]
    pub fn run(&mut self, run: &ByteRun) -> &mut Self {
        self.0 = self.0.wrapping_mul(run.factor).wrapping_add(run.offsets[self.0 as u8 as usize]);
        self
    }

    #[inline(always)]
    pub fn finish(&self) -> u64 {
        self.0
    }
}

/// Some bytes, a word each, that are hashed again and again, for the price of two words. What a
/// byte adds to the hash depends only on the hash's lowest byte, so all the sums can be tabled.
#[derive(Clone, Debug)]
pub struct ByteRun {
    factor: u64,
    offsets: [u64; 256],
}

impl ByteRun {
    pub fn new(bytes: &[u8]) -> ByteRun {
        let factor = PRIME.wrapping_pow(bytes.len() as u32);
        let offsets = std::array::from_fn(|low| {
            let mut hash = WordHash(low as u64);
            bytes.iter().copied().fold(&mut hash, WordHash::word);
            hash.0.wrapping_sub(factor.wrapping_mul(low as u64))
        });
        ByteRun { factor, offsets }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_flags_equals_single_ones() {
        for value in -2..2 {
            let plain = WordHash::default().word(value).word(1).word(-1).word(0).word(1).finish();
            let run = FlagRun::new(&[1, -1, 0, 1]);
            assert_eq!(WordHash::default().word_then_flags(value, &run).finish(), plain);
        }
    }

    #[test]
    fn folded_zeros_equal_single_ones() {
        let plain = WordHash::default().word(-7).word(0).word(0).finish();
        assert_eq!(WordHash::default().word_then_zeros::<2>(-7).finish(), plain);
    }

    #[test]
    fn folded_constants_equal_single_words() {
        let plain = WordHash::default().word(-1).word(0).word(200).word(7).finish();
        let run = ByteRun::new(&[200, 7]);
        assert_eq!(WordHash::default().minus_one_then_zeros::<1>().run(&run).finish(), plain);
    }
}
