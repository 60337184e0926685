//! What an episode is started with.

use cogcade_engine::{BySeat, Entrant, Info, Options, PolicyKind, SEATS};

/// Keeps the replay, the analysis and the broadcast's events.
pub const EVERYTHING: Options = Options {
    replay: true,
    published: false,
    analysis: true,
    broadcast: true,
    raw: BySeat([false; SEATS]),
};

/// The baselines with these names.
pub fn scripted(info: &Info, names: [&str; SEATS]) -> BySeat<Entrant> {
    BySeat(names.map(|name| Entrant::scripted(info, info.baseline(name).unwrap())))
}

/// Four seats whose orders the test submits.
pub fn commanders() -> BySeat<Entrant> {
    BySeat::from_fn(|_| Entrant::deciding(PolicyKind::Llm, "test"))
}
