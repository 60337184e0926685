//! The turns of a replay, as episodes that can be played out.

use cogcade_engine::{
    AnyGame, BySeat, Copying, Entrant, Episode, Options, Playback, PolicyKind, StandingOrder, Turn,
    Value,
};

use crate::error::Error;

pub(super) struct Position {
    pub tick: u32,
    pub turn: Turn,
    /// Every seat still owes its order.
    pub episode: Box<dyn Episode>,
    pub given: BySeat<Option<StandingOrder>>,
}

pub(super) fn deciding() -> Entrant {
    Entrant::deciding(PolicyKind::External, "")
}

pub(super) fn positions(playback: &dyn Playback) -> Result<Vec<Position>, Error> {
    let (mut playhead, mut positions) = (playback.duplicate(), Vec::new());
    let mut orders = playback.orders().into_iter().peekable();
    for &(tick, turn) in &playback.outline().turns {
        playhead.seek(tick);
        let fork = playhead.fork(&BySeat::from_fn(|_| deciding()), Options::default());
        let episode = fork.map_err(Error::BadInput)?.duplicate(Copying::WithoutRecording);
        let mut given = BySeat::<Option<StandingOrder>>::default();
        while let Some(order) = orders.next_if(|it| it.tick <= tick) {
            // One game records an order for a seat that is out.
            given[order.seat] = episode.owes(order.seat).then_some(order.given);
        }
        positions.push(Position { tick, turn, episode, given });
    }
    Ok(positions)
}

/// Tells the keys of an order that steer the pilot from its free text.
pub(super) struct Substance {
    text_keys: Vec<String>,
}

impl Substance {
    pub fn of(game: AnyGame) -> Substance {
        let schema = game.order_schema();
        let properties = schema["properties"].as_object().into_iter().flatten();
        let texts =
            properties.filter(|(_, it)| it["type"] == "string" && it["maxLength"].is_number());
        Substance { text_keys: texts.map(|(key, _)| key.clone()).collect() }
    }

    pub fn only(&self, order: &Value) -> Value {
        let mut order = order.clone();
        if let Some(keys) = order.as_object_mut() {
            keys.retain(|key, _| !self.text_keys.contains(key));
        }
        order
    }
}
