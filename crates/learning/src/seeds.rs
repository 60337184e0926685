//! The chance that follows from a seed.

/// As many bits as a seed from the system has, so that every reader of JSON keeps them.
const MASK: u64 = (1 << 53) - 1;

/// What a number is drawn for. Each purpose has a stream of its own.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    NextSeed,
    Rotation,
    Opponent(usize),
    Redraw(usize),
}

/// Neighbouring seeds give unrelated numbers, since libraries seed their environments with
/// `seed + i`. Among seeds of 53 bits it is one to one, so two runs of seeds never merge.
pub(crate) fn draw(seed: i64, purpose: Purpose) -> i64 {
    let stream = match purpose {
        Purpose::NextSeed => 1,
        Purpose::Rotation => 2,
        Purpose::Opponent(seat) => 3 + 2 * seat as u64,
        Purpose::Redraw(index) => 4 + 2 * index as u64,
    };
    let seed = seed.cast_unsigned();
    let start = scramble(stream).wrapping_add(scramble(seed >> 53));
    scramble(seed.wrapping_add(start)).cast_signed()
}

/// One of `count` things.
pub(crate) fn pick(seed: i64, purpose: Purpose, count: usize) -> usize {
    draw(seed, purpose) as usize % count
}

fn scramble(number: u64) -> u64 {
    let odd_factors = [0x9E37_79B9_7F4A_7C15, 0xBF58_476D_1CE4_E5B9, 0x94D0_49BB_1331_11EB];
    odd_factors.into_iter().fold(number, |number, factor| {
        let product = number.wrapping_mul(factor) & MASK;
        product ^ product >> 27
    })
}
