//! The hash of a turn: 32-bit FNV-1a over little-endian words.

use cogcade_engine::seat::seat_or_none;
use cogcade_engine::{BySeat, Seat};

use crate::board::{Cell, Kind, Point, Tile};
use crate::order::Step;
use crate::rules::{Realm, World};

const BASIS: u32 = 2_166_136_261;
const PRIME: u32 = 16_777_619;
/// What a word whose upper bytes are zero multiplies by.
const WORD_FACTOR: u32 = PRIME.wrapping_pow(4);
/// Odd numbers form a group of order 2³¹, so this power is the inverse.
const WORD_DIVISOR: u32 = WORD_FACTOR.wrapping_pow(u32::MAX >> 1);
const KINDS: usize = 4;
/// Neutral, then the seats.
const OWNERS: usize = 5;

const fn fnv(mut hash: u32, word: u32) -> u32 {
    let (bytes, mut index) = (word.to_le_bytes(), 0);
    while index < bytes.len() {
        hash = (hash ^ bytes[index] as u32).wrapping_mul(PRIME);
        index += 1;
    }
    hash
}

/// A fixed run of bytes only multiplies the upper part of a hash, and turns its low byte into a
/// term that can be tabled. These are the terms for each owner and kind, which cut a cell's chain
/// of up to nine multiplications to one look-up.
static CELL_TERMS: [[u32; 256]; OWNERS * KINDS] = {
    let mut terms = [[0; 256]; OWNERS * KINDS];
    let mut index = 0;
    while index < OWNERS * KINDS * 256 {
        let (class, low) = (index / 256, (index % 256) as u32);
        let (kind, owner) = ((class % KINDS) as u32, ((class / KINDS) as u32).wrapping_sub(1));
        terms[class][low as usize] = fnv(fnv(low.wrapping_mul(WORD_FACTOR), kind), owner);
        index += 1;
    }
    terms
};
const CELL_FACTOR: u32 = WORD_FACTOR.wrapping_pow(3);
const LOW_BYTE: u32 = 0xFF;

/// The hash so far, divided by [`WORD_FACTOR`]: the last word's multiplications are still owed, so
/// that they can merge with the next ones.
struct Hasher(u32);

impl Hasher {
    fn finish(&self) -> u32 {
        self.0.wrapping_mul(WORD_FACTOR)
    }

    /// Adds a word to a settled hash.
    #[inline(always)]
    fn after(hash: u32, word: u32) -> Hasher {
        if word <= LOW_BYTE {
            Hasher(hash ^ word)
        } else {
            std::hint::cold_path();
            Hasher(fnv(hash, word).wrapping_mul(WORD_DIVISOR))
        }
    }

    #[inline(always)]
    fn words<const COUNT: usize>(&mut self, words: [u32; COUNT]) {
        words.into_iter().for_each(|word| *self = Hasher::after(self.finish(), word));
    }

    /// The low byte is kept apart, so that the next look-up need not wait for the multiplication.
    fn tiles(&mut self, tiles: &[Tile]) {
        let split = |hash: u32| (hash & !LOW_BYTE, hash as u8);
        let (mut upper, mut low) = split(self.0);
        for &Tile { kind, owner, army } in tiles {
            let class = owner.map_or(0, |seat| seat.index() + 1) * KINDS + kind as usize;
            let term = CELL_TERMS[class][usize::from(low)];
            let hash = upper.wrapping_mul(CELL_FACTOR).wrapping_add(term);
            (upper, low) = match u8::try_from(army) {
                Ok(army) => (hash & !LOW_BYTE, term as u8 ^ army),
                Err(_) => split(Hasher::after(hash, army).0),
            };
        }
        self.0 = upper | u32::from(low);
    }
}

/// A running digest of the cells that a seat knows, so that a hash need not visit them. It counts
/// every crown as the city that it may become.
#[derive(Clone, Copy, Debug, Default)]
pub struct KnownDigest {
    count: u32,
    digest: u32,
}

impl KnownDigest {
    #[inline(always)]
    fn term(cell: Cell, kind: u32) -> u32 {
        cell.index() as u32 * 31 + kind
    }

    #[inline(always)]
    pub fn add(&mut self, cell: Cell, kind: Kind) {
        self.count += 1;
        self.digest ^= KnownDigest::term(cell, (kind as u32).min(Kind::City as u32));
    }

    fn words(realm: &Realm, world: &World) -> [u32; 2] {
        let KnownDigest { count, mut digest } = realm.memory.digest;
        for &Realm { home, .. } in world.realms.values() {
            let crowned = KnownDigest::term(home, Kind::City as u32)
                ^ KnownDigest::term(home, Kind::Crown as u32);
            digest ^= crowned * u32::from(realm.memory.crowns.contains(home));
        }
        [count, digest]
    }
}

/// A fault of the original's live game: when a model's plan has no target, the coordinates of the
/// plan before are hashed in place of zeros. We never write such hashes, but can verify them.
#[derive(Clone, Debug, Default)]
pub struct LeftoverTargets {
    /// What was hashed for each seat's previous plan.
    previous: BySeat<Point>,
    from_model: BySeat<bool>,
}

impl LeftoverTargets {
    /// To be called just before a seat's plan is replaced.
    pub fn replace_plan(&mut self, world: &World, seat: Seat, is_from_model: bool) {
        self.previous[seat] = hashed_target(world, seat, Some(self));
        self.from_model[seat] = is_from_model;
    }
}

#[inline]
fn hashed_target(world: &World, seat: Seat, leftovers: Option<&LeftoverTargets>) -> Point {
    match (world.realms[seat].plan.target, leftovers) {
        (Some(cell), _) => world.board.grid.point(cell),
        (None, Some(leftovers)) if leftovers.from_model[seat] => leftovers.previous[seat],
        (None, _) => [0, 0],
    }
}

pub fn of(world: &World, leftovers: Option<&LeftoverTargets>) -> u32 {
    let mut hasher = Hasher::after(BASIS, world.turn);
    hasher.tiles(world.board.tiles());
    for (seat, realm @ Realm { fall, tally, .. }) in world.realms.iter() {
        let held = world.board.holdings[seat];
        hasher.words([
            realm.is_alive().into(),
            fall.map_or(u32::MAX, |fall| fall.turn),
            seat_or_none(fall.map(|fall| fall.by)).cast_unsigned(),
            held.land,
            held.army,
            held.cities,
            tally.crowns_taken,
            tally.tiles_taken,
            tally.tiles_lost,
            tally.moves,
            tally.void_moves,
            tally.passes,
        ]);
    }
    world.realms.values().for_each(|realm| hasher.words(KnownDigest::words(realm, world)));
    for (seat, Realm { plan, .. }) in world.realms.iter() {
        let [x, y] = hashed_target(world, seat, leftovers);
        let garrison = plan.reserve * 8 + plan.cities as u32;
        let has_target = plan.target.is_some().into();
        hasher.words([plan.intent as u32, has_target, x as u32, y as u32, garrison, plan.scouts]);
    }
    if world.terms.rules.any() {
        hash_version_2(world, &mut hasher);
    }
    hasher.finish()
}

#[cold]
fn hash_version_2(world: &World, hasher: &mut Hasher) {
    hasher.words([world.rota as u32]);
    for Realm { tally, own_moves, .. } in world.realms.values() {
        hasher.words([tally.points, own_moves.waiting.len() as u32]);
        for &Step { from, to, half } in &own_moves.waiting {
            hasher.words([u32::from_le_bytes([from[0], from[1], to[0], to[1]]), half.into()]);
        }
    }
}
