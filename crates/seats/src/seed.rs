//! Seeds that no seat can guess.

/// A seed from the system. It has 53 bits: the most that every reader of JSON keeps exactly.
pub fn draw_seed() -> i64 {
    (getrandom::u64().expect("the system has a source of randomness") >> (64 - 53)) as i64
}

#[cfg(test)]
mod tests {
    #[test]
    fn seeds_use_all_of_53_bits_and_no_more() {
        assert_eq!((0..100).fold(0, |bits, _| bits | super::draw_seed()), (1 << 53) - 1);
    }
}
