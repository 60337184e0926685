//! A stand-in for the originals' servers as they are today: the seat decides, and nothing is repaired.
//!
//! Its rules for an order are its own, so that they check those of the games.

use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::time::Duration;

use cogcade_engine::{BySeat, Entrant, Episode, Options, PolicyKind, Seat, Setup, State};
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use super::hosted::Process;
use super::parsed;

pub struct League {
    pub episode: Box<dyn Episode>,
    pub registrations: Vec<Value>,
    /// The failure's `kind`, if the episode ended unscored.
    pub unscored: Option<&'static str>,
}

struct Seated {
    seat: Seat,
    socket: WebSocket<TcpStream>,
    registration: Value,
    process: Process,
}

/// Plays an episode with a run of `player` in each of these seats, and the default baseline in the rest.
pub fn host(setup: &dyn Setup, seed: i64, seats: &[usize], player: &mut Command) -> League {
    let is_knights = setup.game().info().short_name == "knights";
    let mut seated: Vec<_> = seats.iter().map(|&it| admit(Seat::ALL[it], player)).collect();
    let mut entrants = BySeat::from_fn(|_| Entrant::scripted(setup.game().info(), 0));
    for Seated { seat, registration, .. } in &seated {
        entrants[*seat] = if is_knights && registration["kind"] == "scripted" {
            Entrant::scripted(setup.game().info(), usize::from(registration["scripted"] == "stand"))
        } else {
            Entrant::deciding(PolicyKind::External, "player")
        };
    }
    let (mut episode, mut unscored) = (setup.start(seed, &entrants, Options::default()), None);
    episode.advance();
    while !episode.state().is_finished() && unscored.is_none() {
        for Seated { seat, socket, .. } in &mut seated {
            if episode.owes(*seat) {
                let ask = if is_knights { ask_hero } else { ask_cabinet };
                match ask(socket, episode.state(), *seat) {
                    Ok(order) => drop(episode.submit(*seat, &order.to_string(), 0).unwrap()),
                    Err(kind) => unscored = unscored.or(Some(kind)),
                }
            }
        }
        episode.advance();
    }
    for Seated { socket, process, .. } in &mut seated {
        if is_knights {
            let status = if unscored.is_some() { "unscored" } else { "complete" };
            socket.send(json!({ "type": "final", "status": status }).to_string().into()).unwrap();
        } else {
            socket.close(None).unwrap();
        }
        assert_eq!(process.status(), Some(0));
    }
    let registrations = seated.into_iter().map(|it| it.registration).collect();
    League { episode, registrations, unscored }
}

fn admit(seat: Seat, player: &mut Command) -> Seated {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("ws://{}/player?slot={seat}&token=t", listener.local_addr().unwrap());
    let process = Process(player.env("COWORLD_PLAYER_WS_URL", url).spawn().unwrap());
    let stream = listener.accept().unwrap().0;
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.set_nodelay(true).unwrap();
    let mut socket = tungstenite::accept(stream).unwrap();
    let chat = socket.read().unwrap().into_data();
    assert_eq!(chat[0], 0x81);
    Seated { seat, socket, registration: serde_json::from_slice(&chat[3..]).unwrap(), process }
}

fn exchange(socket: &mut WebSocket<TcpStream>, decision: &Value) -> Value {
    socket.send(Message::binary(Vec::new())).unwrap();
    socket.send(decision.to_string().into()).unwrap();
    loop {
        if let Message::Text(text) = socket.read().unwrap() {
            return parsed(&text);
        }
    }
}

fn ask_cabinet(
    socket: &mut WebSocket<TcpStream>,
    state: &dyn State,
    seat: Seat,
) -> Result<Value, &'static str> {
    let (turn, view) = (state.turn().unwrap().number, parsed(&state.decision_view(seat)));
    let decision = json!({
        "type": "decision", "protocol": "atari-cabinet.player.v2", "turn": turn,
        "deadline_ms": 16000, "system": format!("The league's own words.\n{}", state.briefing(seat)),
        "view": view,
    });
    let mut answer = exchange(socket, &decision);
    assert_eq!(answer["turn"], turn);
    if answer["type"] == "orders_failed" {
        let is_inconclusive = answer["kind"] == "episode_inconclusive";
        return Err(if is_inconclusive { "episode_inconclusive" } else { "player_error" });
    }
    assert!(answer["type"] == "orders" && is_stance(&answer["action"], &view), "{answer}");
    Ok(answer["action"].take())
}

pub fn is_stance(order: &Value, view: &Value) -> bool {
    let any =
        |list: &str, test: &dyn Fn(&Value) -> bool| view[list].as_array().unwrap().iter().any(test);
    let is_valid = |(key, value): (&String, &Value)| match key.as_str() {
        "stance" => {
            ["guard", "aim", "camp", "chase"].iter().any(|it| value == it)
                || value == "catch" && view["rules"]["catch_enabled"] == true
        }
        "target_ball" => {
            value == "any" || any("balls", &|it| it["id"] == *value && it["state"] == "live")
        }
        "aim_at" => {
            value == "none" || any("rivals", &|it| it["alias"] == *value && it["out"] == false)
        }
        "post" => value.as_f64().is_some_and(|it| it.abs() <= 43.0),
        "lead_ticks" => value.as_u64().is_some_and(|it| it <= 48),
        "aggression" => value.as_f64().is_some_and(|it| (0.0..=1.0).contains(&it)),
        "note" | "say" => value.is_string(),
        _ => false,
    };
    order.as_object().is_some_and(|it| it.contains_key("stance") && it.iter().all(is_valid))
}

fn ask_hero(
    socket: &mut WebSocket<TcpStream>,
    state: &dyn State,
    seat: Seat,
) -> Result<Value, &'static str> {
    let (turn, view) = (state.turn().unwrap(), parsed(&state.decision_view(seat)));
    let id = 100_000 * turn.wave.unwrap() + 10 * turn.number;
    let decision = json!({
        "type": "decision", "protocol": "kaz.player.v2", "id": id, "slot": seat, "timeout_ms": 15000,
        "prompt_configuration": { "promptVariant": "canonical", "promptSeed": 0 }, "view": view,
    });
    let mut answer = exchange(socket, &decision);
    assert!(
        answer["type"] == "action" && answer["protocol"] == "kaz.player.v2" && answer["id"] == id
    );
    if answer["source"] == "fallback" {
        return Err(match answer["cause"].as_str().unwrap() {
            "no_credentials" | "throttled" | "transport_error" | "timeout" => {
                "episode_inconclusive"
            }
            "parse_error" => "player_error",
            unknown => panic!("the cause {unknown} is unknown"),
        });
    }
    assert!(answer["source"] == "llm" && is_directive(&answer["action"], &view), "{answer}");
    Ok(answer["action"].take())
}

pub fn is_directive(order: &Value, view: &Value) -> bool {
    let has_only = |it: &Value, keys: &[&str]| {
        it.as_object().is_some_and(|it| it.keys().all(|key| keys.contains(&key.as_str())))
    };
    let is_point = |it: &Value| {
        it.as_array().is_some_and(|it| it.len() == 2 && it.iter().all(Value::is_number))
    };
    let is_text = |it: &Value| it.is_null() || it.is_string();
    let (cog, intents) =
        (&order["cogs"][0], ["intercept", "hold", "screen", "focus", "fall_back", "regroup"]);
    has_only(order, &["cogs", "note"])
        && order["cogs"].as_array().is_some_and(|it| it.len() == 1)
        && has_only(cog, &["id", "intent", "target", "face", "say"])
        && cog["id"] == view["you"]["id"]
        && intents.iter().any(|it| cog["intent"] == *it)
        && is_point(&cog["target"])
        && (cog["face"].is_null() || is_point(&cog["face"]))
        && is_text(&cog["say"])
        && is_text(&order["note"])
}
