//! The generator behind seating and serves: xorshift128+, seeded through SplitMix64.

const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

#[derive(Clone, Debug)]
pub struct Rng {
    state: [u64; 2],
    pub draws: u32,
}

impl Rng {
    pub fn new(seed: i64) -> Rng {
        // The original discards SplitMix64's first output.
        let output = |nth| mix(seed.cast_unsigned().wrapping_add(GOLDEN_GAMMA.wrapping_mul(nth)));
        Rng { state: [output(2), output(3)], draws: 0 }
    }

    /// Keeps the count of draws, which is hashed.
    pub fn reseed(&mut self, seed: i64) {
        self.state = Rng::new(seed).state;
    }

    pub fn next_u64(&mut self) -> u64 {
        let [a, b] = self.state;
        let u = a ^ (a << 23);
        let c = u ^ b ^ (u >> 17) ^ (b >> 26);
        self.state = [b, c];
        b.wrapping_add(c)
    }

    /// A number below `bound`.
    pub fn draw(&mut self, bound: usize) -> usize {
        self.draws += 1;
        (self.next_u64() % bound as u64) as usize
    }
}

fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ (x >> 31)
}
