//! Reading a reply with only a seat's view at hand, as a player of the original server must.

use cogcade_engine::{FromView, Object, Repairs, Value};

use crate::geometry::Side;
use crate::order::{self, Mode, Order, Stance};
use crate::rules::Cabinet;

pub(super) const FROM_VIEW: FromView<Cabinet> = FromView {
    read_order,
    others: |view| {
        entries(&view["rivals"]).filter_map(|it| Some(it["alias"].as_str()?.into())).collect()
    },
    trim_for_prompt,
    // The original sends its own briefing.
    settings: |_, _| Object::new(),
};

fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn trim_for_prompt(view: &mut Value) {
    // Only version 2 repeats the note, and it tells a model as much as a program.
    if view.get("your_last_note").is_some() {
        return;
    }
    let balls = view.get_mut("balls").and_then(Value::as_array_mut).into_iter().flatten();
    for ball in balls.filter_map(Value::as_object_mut) {
        ball.shift_remove("arrive_in_ticks_for_you");
    }
}

fn read_order(view: &Value, reply: &Object, repairs: &mut Repairs) -> Result<Order, String> {
    let side = Side::ALL.into_iter().find(|it| view["you"]["alias"] == it.alias());
    let side = side.ok_or("the view does not say whose it is")?;
    let last = view["your_last_stance"].as_object();
    let last = last.and_then(|it| order::read(it, &Stance::DEFAULT, &mut Repairs::default()).ok());
    let order = order::read(reply, &last.unwrap_or_default().stance, repairs)?;

    let mut stance = order.stance;
    if stance.mode == Mode::Catch && view["rules"]["catch_enabled"] != true {
        stance.mode = Mode::Guard;
    }
    stance.target = stance.target.filter(|ball| {
        entries(&view["balls"]).any(|it| it["id"] == ball.name() && it["state"] == "live")
    });
    let aim_at = order.bearing.map(|bearing| bearing.seen_from(side)).or(stance.aim_at);
    stance.aim_at = aim_at.filter(|rival| {
        entries(&view["rivals"]).any(|it| it["alias"] == rival.alias() && it["out"] == false)
    });
    Ok(Order { stance, bearing: None, ..order })
}
