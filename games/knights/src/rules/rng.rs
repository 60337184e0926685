//! The generator that picks spawn points: xoroshiro128+ with its 2016 constants, seeded and
//! sampled as Nim's standard library does.

#[derive(Clone, Debug)]
pub struct Rng([u64; 2]);

const JUMP: u128 = 0xd86b_048b_86aa_9922_beac_0467_eba5_facb;
/// After this many rejected outputs, the next is taken whatever its bias.
const MOST_REJECTIONS: usize = 21;

impl Rng {
    pub fn new(seed: i64) -> Rng {
        let seed = if seed == 0 { i32::MAX.into() } else { seed };
        let mut walker = Rng([(seed >> 16) as u64, (seed & 0xffff) as u64]);
        let mut jumped = Rng([0, 0]);
        for bit in 0..u128::BITS {
            if JUMP >> bit & 1 == 1 {
                jumped.0 = [jumped.0[0] ^ walker.0[0], jumped.0[1] ^ walker.0[1]];
            }
            walker.next();
        }
        jumped.next();
        jumped
    }

    fn next(&mut self) -> u64 {
        let [a, b] = self.0;
        let mixed = a ^ b;
        self.0 = [a.rotate_left(55) ^ mixed ^ (mixed << 14), mixed.rotate_left(36)];
        a.wrapping_add(b)
    }

    /// A whole number below a small bound, from the output's high bits, which are its best.
    pub fn below(&mut self, bound: usize) -> usize {
        (((self.next() >> 32) * bound as u64) >> 32) as usize
    }

    /// One of at least two choices.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        let last = choices.len() as u64 - 1;
        let limit = u64::MAX - u64::MAX % last;
        let fair = (0..MOST_REJECTIONS).map(|_| self.next()).find(|&output| output <= limit);
        choices[(fair.unwrap_or_else(|| self.next()) % (last + 1)) as usize]
    }
}
