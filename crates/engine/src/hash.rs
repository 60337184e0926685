//! FNV-1a over whole 64-bit words.

const PRIME: u64 = 1_099_511_628_211;

#[derive(Clone, Copy, Debug)]
pub struct WordHash(u64);

impl Default for WordHash {
    fn default() -> Self {
        WordHash(14_695_981_039_346_656_037)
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

    /// The same for a count, under 64, that is known only at run time.
    #[inline(always)]
    pub fn word_then_some_zeros(&mut self, value: impl Into<i64>, zeros: usize) -> &mut Self {
        const POWERS: [u64; 64] = {
            let mut powers = [PRIME; 64];
            let mut index = 1;
            while index < powers.len() {
                powers[index] = powers[index - 1].wrapping_mul(PRIME);
                index += 1;
            }
            powers
        };
        self.0 = (self.0 ^ value.into() as u64).wrapping_mul(POWERS[zeros]);
        self
    }

    #[inline(always)]
    pub fn finish(&self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folded_zeros_equal_single_ones() {
        let plain = WordHash::default().word(-7).word(0).word(0).finish();
        assert_eq!(WordHash::default().word_then_zeros::<2>(-7).finish(), plain);
        assert_eq!(WordHash::default().word_then_some_zeros(-7, 2).finish(), plain);
    }
}
