//! The chrome keys that every game has.

use cogcade_sprite::MAX_LABEL_BYTES;
use serde::Serialize;
use serde_json::{Value, json};

use super::scoreboard;
use crate::events::{Event, Weight};
use crate::info::Info;
use crate::json::{Object, object, to_json, to_value};
use crate::playback::Outline;
use crate::seat::{BySeat, SEATS, Seat};
use crate::spectator::{Audience, Standing};
use crate::state::State;
use crate::turn::Phase;

/// Where a broadcast stands and how it is moving. Ticks are on the broadcast's axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Transport {
    #[serde(rename = "t")]
    pub tick: u32,
    #[serde(rename = "st")]
    pub first_tick: u32,
    #[serde(rename = "mx")]
    pub last_tick: u32,
    #[serde(rename = "pl")]
    pub playing: bool,
    #[serde(rename = "sp", serialize_with = "whole_if_possible")]
    pub speed: f32,
    #[serde(rename = "lp")]
    pub looping: bool,
    #[serde(rename = "sk")]
    pub skips_lulls: bool,
    #[serde(rename = "ff")]
    pub skipping: bool,
    #[serde(rename = "en")]
    pub has_controls: bool,
    #[serde(rename = "mm", serialize_with = "or_minus_one")]
    pub mismatch: Option<u32>,
    #[serde(rename = "pov", serialize_with = "or_minus_one")]
    pub followed: Option<Seat>,
    /// Seconds until a looping replay restarts.
    #[serde(rename = "hold", skip_serializing_if = "Option::is_none")]
    pub hold_seconds: Option<u32>,
    /// The seats that a live episode is waiting for.
    #[serde(skip)]
    pub awaited: BySeat<bool>,
    /// Tell every audience which they are. In a league that would give away who sits where.
    #[serde(skip)]
    pub names_awaited: bool,
}

/// What a frame says besides the state.
#[derive(Clone, Copy, Default)]
pub(super) struct Extras<'a> {
    pub events: &'a [Event],
    pub story: &'a [Event],
    pub outline: Option<&'a Outline>,
    /// The state in the viewer's previous frame; `None` on a keyframe.
    pub shown: Option<&'a dyn State>,
    /// On a replay's turn, the state a tick later, which holds that turn's orders.
    pub ahead: Option<&'a dyn State>,
    pub eyes: Option<Seat>,
}

fn whole_if_possible<S: serde::Serializer>(speed: &f32, out: S) -> Result<S::Ok, S::Error> {
    if speed.fract() == 0.0 { out.serialize_u32(*speed as u32) } else { out.serialize_f32(*speed) }
}

fn or_minus_one<S: serde::Serializer>(
    value: &Option<impl Serialize>,
    out: S,
) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => value.serialize(out),
        None => out.serialize_i8(-1),
    }
}

impl Transport {
    const LIVE: Transport = Transport {
        tick: 0,
        first_tick: 0,
        last_tick: 0,
        playing: true,
        speed: 1.0,
        looping: false,
        skips_lulls: false,
        skipping: false,
        has_controls: false,
        mismatch: None,
        followed: None,
        hold_seconds: None,
        awaited: BySeat([false; SEATS]),
        names_awaited: false,
    };

    /// For a live episode. `first_tick` is the game's first tick of play, once there has been one.
    pub fn live(state: &dyn State, first_tick: Option<u32>) -> Transport {
        let timeline = state.timeline();
        let tick = state.tick() + timeline.offset;
        let first_tick = first_tick.map_or(tick, |first| first + timeline.offset);
        let last_tick = (first_tick + timeline.play_ticks).max(tick + timeline.ticks_left);
        Transport { tick, first_tick, last_tick, ..Transport::LIVE }
    }
}

fn common(info: &Info, transport: Transport) -> Object {
    let mut chrome = object(to_value(&transport));
    chrome.extend(object(json!({
        "game": info.short_name, "title": info.title, "tps": info.ticks_per_second,
        "pace": info.watch_speed,
        "ph": "lobby", "lob": 0, "mt": 0, "left": 0, "bs": 1,
        "teams": {}, "roster": [], "seats": [], "events": [],
    })));
    chrome
}

pub(super) fn waiting(info: &Info) -> Object {
    common(info, Transport::LIVE)
}

/// The whole chrome, as the label of its sprite.
pub(super) fn write(
    state: &dyn State,
    audience: Audience,
    transport: Transport,
    extras: Extras,
) -> String {
    let mut chrome = restate(state, audience, transport, extras);
    if let Some(outline) = extras.outline {
        add_outline(&mut chrome, state, outline);
    }
    if !extras.story.is_empty() {
        let story = extras.story.iter().filter_map(|event| line(event, state, audience));
        chrome.insert("story".into(), shifted(state, &story.collect::<Vec<_>>()));
    }
    if audience == Audience::Spectator {
        return encode(&mut chrome, state, extras.events);
    }
    let lines = extras.events.iter().filter_map(|event| line(event, state, audience));
    encode(&mut chrome, state, &lines.collect::<Vec<_>>())
}

/// An event without its fields, if it has a caption that the audience may read.
fn line(event: &Event, state: &dyn State, audience: Audience) -> Option<Event> {
    let is_told = |audience| match audience {
        Audience::Spectator => true,
        Audience::Public => event.told == [true; SEATS],
        Audience::Seat(seat) => event.told[state.standing(seat).place],
    };
    (event.caption.is_some() && is_told(audience))
        .then(|| Event { fields: Object::new(), ..event.clone() })
}

/// All the keys that describe the present moment.
fn restate(state: &dyn State, audience: Audience, transport: Transport, extras: Extras) -> Object {
    let Extras { shown, ahead, eyes, .. } = extras;
    let (mut chrome, timeline) = (common(state.info(), transport), state.timeline());
    chrome["ph"] = to_value(&state.phase());
    chrome["lob"] = timeline.lobby_seconds.into();
    chrome["mt"] = timeline.play_ticks.into();
    chrome["left"] = timeline.ticks_left.into();
    chrome.insert("finished".into(), state.is_finished().into());
    let (wave, turn) =
        ahead.and(state.turn()).or(state.last_turn()).map(|it| (it.wave, it.number)).unzip();
    chrome.insert("at".into(), json!({ "tick": state.tick(), "wave": wave, "turn": turn }));
    chrome["seats"] = scoreboard::rows(state, ahead.unwrap_or(state), audience, transport);
    let awaited = transport.awaited.values().filter(|&&is_awaited| is_awaited).count();
    let occasional = [
        ("goal", shown.is_none().then(|| state.goal().into())),
        ("announcement", state.announcement().map(Value::from)),
        ("awaited", (awaited > 0).then(|| awaited.into())),
        ("eyes", eyes.map(|seat| to_value(&seat))),
        ("result", state.ending().map(|rule| scoreboard::result(state, rule))),
    ];
    chrome.extend(occasional.into_iter().filter_map(|(key, value)| Some((key.into(), value?))));
    if audience == Audience::Spectator {
        chrome.extend(state.chrome(shown));
        if chrome["teams"] == json!({}) {
            chrome.extend(plain_roster(state));
        }
    } else {
        chrome.insert("restricted".into(), true.into());
    }
    if state.phase() == Phase::GameOver {
        chrome.entry("over").or_insert_with(|| plain_ending(state));
    }
    chrome
}

/// The least that the platform's own pages need.
fn plain_roster(state: &dyn State) -> Object {
    let (mut teams, mut roster) = (Object::new(), Vec::new());
    for seat in Seat::ALL {
        let Standing { team, alive, .. } = state.standing(seat);
        let (name, lives) = (&state.ledger().seats[seat].name, u8::from(alive));
        teams.insert(team.into(), json!({ "lives": lives, "policies": [name] }));
        roster.push(json!({
            "s": seat, "team": team, "name": name, "pol": name, "alive": alive, "lives": 0,
        }));
    }
    object(json!({ "teams": teams, "roster": roster }))
}

/// It holds only what the scoreboard shows too, so any audience may see it.
fn plain_ending(state: &dyn State) -> Value {
    let Some(rule) = state.ending() else { return json!({ "winner": "", "draw": false }) };
    let (wins, is_contest) = (state.wins(), !state.info().cooperative);
    let winners: Vec<_> = Seat::ALL.into_iter().filter(|&seat| wins[seat]).collect();
    let winner = if let [only] = winners[..] { state.standing(only).team } else { "" };
    let draw = is_contest && winners.len() > 1;
    json!({ "winner": winner, "draw": draw, "endRule": rule, "reason": rule.reason() })
}

/// The events as JSON, on the broadcast's axis.
fn shifted<'a>(state: &dyn State, events: impl IntoIterator<Item = &'a Event>) -> Value {
    let offset = state.timeline().offset;
    let shift = |event: &Event| to_value(&Event { tick: event.tick + offset, ..event.clone() });
    events.into_iter().map(shift).collect()
}

fn add_outline(chrome: &mut Object, state: &dyn State, outline: &Outline) {
    let (Outline { beats, lead, lulls, verdict, .. }, info) = (outline, state.info());
    let offset = state.timeline().offset;
    let row =
        |(tick, values): &(u32, Vec<i64>)| [&[i64::from(tick + offset)], &values[..]].concat();
    let points: Vec<_> = lead.iter().map(row).collect();
    let standings = Seat::ALL.map(|seat| state.standing(seat));
    // Each line's key, and the place of the seat that it belongs to, if there is one.
    let (teams, places): (Vec<_>, Vec<_>) = if info.lead_series.is_empty() {
        standings.iter().map(|it| (it.team, Some(it.place))).unzip()
    } else {
        let owner = |key| standings.iter().find(|it| it.team == key).map(|it| it.place);
        info.lead_series.iter().map(|&key| (key, owner(key))).unzip()
    };
    let lead = json!({ "teams": teams, "pts": points, "places": places, "title": info.lead_title });
    chrome.insert("lead".into(), lead);
    chrome.extend(verdict.problem.as_deref().map(|why| ("problem".into(), why.into())));
    chrome.insert("beats".into(), shifted(state, beats));
    let lulls = lulls.iter().map(|(first, last)| json!([first + offset, last + offset]));
    chrome.insert("lulls".into(), lulls.collect());
}

/// Adds the events, and thins the lists until the whole fits a sprite's label. The lightest events
/// go first.
fn encode(chrome: &mut Object, state: &dyn State, events: &[Event]) -> String {
    let mut kept: Vec<_> = events.iter().collect();
    chrome["events"] = shifted(state, events);
    loop {
        let json = to_json(chrome);
        if json.len() <= MAX_LABEL_BYTES {
            return json;
        }
        match kept.iter().map(|it| it.weight).min().filter(|&it| it < Weight::Beat) {
            Some(lightest) => {
                kept.retain(|it| it.weight > lightest);
                chrome["events"] = shifted(state, kept.iter().copied());
            }
            None if thin_longest_list(chrome) => {}
            None => return json,
        }
    }
}

/// Drops every second entry but the last. False if no list is left to thin.
fn thin_longest_list(chrome: &mut Object) -> bool {
    let lists = chrome.iter_mut().filter_map(|(key, value)| match key.as_str() {
        "lead" => value["pts"].as_array_mut(),
        "beats" | "lulls" | "events" | "story" => value.as_array_mut(),
        _ => None,
    });
    let Some(list) = lists.filter(|list| list.len() > 2).max_by_key(|list| to_json(list).len())
    else {
        return false;
    };
    let last = list.len() - 1;
    let kept = list.drain(..).enumerate().filter(|(index, _)| index % 2 == 0 || *index == last);
    *list = kept.map(|(_, entry)| entry).collect();
    true
}
