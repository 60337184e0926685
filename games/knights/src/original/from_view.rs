//! Playing a prompt with only a seat's view at hand, as a player of the original server must.

use cogcade_engine::info::TICKS_PER_SECOND;
use cogcade_engine::{FromView, Object, Repairs, Seat, Value, object};
use serde::Deserialize;
use serde_json::json;

use crate::order::{self, Order};
use crate::rules::Knights;
use crate::view::View;

pub(super) const FROM_VIEW: FromView<Knights> = FromView {
    read_order,
    others: |view| {
        let squad = View::deserialize(view).into_iter().flat_map(|view| view.squad);
        squad.map(|ally| ally.id.name().to_owned()).collect()
    },
    trim_for_prompt: |view| {
        if let Some(you) = view.get_mut("you").and_then(Value::as_object_mut) {
            you.retain(|key, _| key != "choke_post" && key != "panic_px");
        }
    },
    settings: |seat, view| settings(seat, view).unwrap_or_default(),
};

fn read_order(view: &Value, reply: &Object, repairs: &mut Repairs) -> Result<Order, String> {
    let view = View::deserialize(view).map_err(|why| format!("not a view: {why}"))?;
    order::read(reply, view.you.id, view.gate.centre, repairs)
}

fn settings(seat: Seat, json: &Value) -> Option<Object> {
    let view = View::deserialize(json).ok()?;
    let mut roles: Vec<_> = view.squad.iter().map(|ally| ally.role).collect();
    roles.insert(seat.index(), view.you.role);
    let seconds = u64::from(view.clock.played_s) + u64::from(view.clock.left_s);
    let max_ticks = seconds * u64::from(TICKS_PER_SECOND);
    let mut settings = object(json!({
        "roles": roles,
        "maxGames": view.of,
        "maxTicks": max_ticks,
        "roundTarget": json["score"]["round_target"],
        "clearBonus": json["score"]["clear_bonus"],
    }));
    // The first zombies that a seat sees have only just entered, and so are unhurt.
    let toughest = view.zombies.iter().map(|zombie| zombie.hp).max();
    settings.extend(toughest.map(|hp| ("zombieHp".into(), hp.into())));
    Some(settings)
}
