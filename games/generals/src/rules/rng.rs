//! The generator that draws boards: PCG32 (XSH-RR 64/32).

pub struct Rng {
    state: u64,
    increment: u64,
}

impl Rng {
    const MULTIPLIER: u64 = 6_364_136_223_846_793_005;

    pub fn new(seed: i64) -> Rng {
        let increment = seed.cast_unsigned() << 1 | 1;
        let mut rng = Rng { state: increment.wrapping_add_signed(seed), increment };
        rng.next();
        rng
    }

    fn next(&mut self) -> u32 {
        let old = self.state;
        self.state = old.wrapping_mul(Self::MULTIPLIER).wrapping_add(self.increment);
        (((old >> 18 ^ old) >> 27) as u32).rotate_right((old >> 59) as u32)
    }

    /// With no choice to make, no number is drawn.
    pub fn below(&mut self, bound: usize) -> usize {
        if bound <= 1 { 0 } else { self.next() as usize % bound }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::vectors::VECTORS;

    #[test]
    #[ignore = "needs ../shared"]
    fn the_generator_matches_the_original() {
        for case in VECTORS.json("rng.json").as_array().unwrap() {
            let seed = case["seed"].as_i64().unwrap();
            let numbers =
                |key: &str| serde_json::from_value::<Vec<usize>>(case[key].clone()).unwrap();
            let mut rng = Rng::new(seed);
            assert_eq!(case["state"], rng.state.to_string());
            assert_eq!(case["increment"], rng.increment.to_string());
            numbers("u32").into_iter().for_each(|output| assert_eq!(rng.next() as usize, output));
            let mut rng = Rng::new(seed);
            let drawn: Vec<_> = numbers("bounds").into_iter().map(|it| rng.below(it)).collect();
            assert_eq!(drawn, numbers("below"));
        }
    }
}
