//! Players and viewers, well and badly behaved.

use std::sync::Arc;
use std::time::Duration;

use cogcade_engine::{Seat, Value};
use cogcade_server::Hub;
use cogcade_server::hub::{Packet, SeatConnection, ViewerKind};
use cogcade_sprite::Screen;
use cogcade_sprite::client::{READY, chat};
use fastrand::Rng;
use serde_json::json;
use tokio::time::sleep;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Baseline,
    Prompt,
    Program,
    /// It decides for itself, with a model of its own.
    Caller,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Habit {
    Punctual,
    Late,
    TooLate,
    NeverComes,
    Mute,
    Reconnects,
    Floods,
    Stalls,
    NeverReady,
    NeverReads,
    Slow { comes_ms: u64, registers_ms: u64 },
}

impl Role {
    pub fn random(rng: &mut Rng) -> Role {
        [Role::Baseline, Role::Prompt, Role::Prompt, Role::Program][rng.usize(..4)]
    }

    fn registration(self) -> Value {
        match self {
            Role::Baseline => json!({ "type": "register" }),
            Role::Prompt => json!({ "type": "register", "prompt": "win" }),
            Role::Program => json!({ "type": "register", "kind": "external" }),
            Role::Caller => json!({ "type": "register", "kind": "prompt" }),
        }
    }
}

impl Habit {
    pub fn random(rng: &mut Rng) -> Habit {
        use Habit::*;
        let faults =
            [Late, TooLate, NeverComes, Mute, Reconnects, Floods, Stalls, NeverReady, NeverReads];
        faults.get(rng.usize(..2 * faults.len())).copied().unwrap_or(Punctual)
    }
}

fn seconds(range: std::ops::Range<u64>, rng: &mut Rng) -> tokio::time::Sleep {
    sleep(Duration::from_millis(rng.u64(range.start * 1000..range.end * 1000)))
}

pub async fn player(hub: Arc<Hub>, seat: Seat, role: Role, habit: Habit, mut rng: Rng) {
    match habit {
        Habit::NeverComes => return,
        Habit::Late => seconds(1..90, &mut rng).await,
        Habit::Slow { comes_ms, .. } => sleep(Duration::from_millis(comes_ms)).await,
        Habit::TooLate => seconds(185..260, &mut rng).await,
        _ => {}
    }
    while let Ok((connection, mut outgoing)) = hub.sit(seat) {
        if let Habit::Slow { comes_ms, registers_ms } = habit {
            sleep(Duration::from_millis(registers_ms - comes_ms)).await;
        }
        if habit != Habit::Mute {
            connection.binary(&chat(&role.registration().to_string()).unwrap());
        }
        if habit == Habit::NeverReads {
            return std::future::pending().await;
        }
        while let Some(packet) = outgoing.next().await {
            match habit {
                Habit::Reconnects if rng.u8(..100) == 0 => break,
                Habit::Stalls if rng.u8(..100) == 0 => seconds(0..40, &mut rng).await,
                Habit::Floods if rng.u8(..20) == 0 => flood(&connection, &mut rng),
                _ => {}
            }
            match packet {
                Packet::Text(text) if text.starts_with(r#"{"type":"decision""#) => {
                    let decision: Value = serde_json::from_str(&text).unwrap();
                    let example = decision["system"].as_str().unwrap().trim_end().lines().last();
                    seconds(0..3, &mut rng).await;
                    connection.text(
                        &json!({ "type": "action", "id": decision["id"], "action": example })
                            .to_string(),
                    );
                }
                _ if habit == Habit::NeverReady => {}
                _ => connection.binary(&[READY]),
            }
        }
        drop((connection, outgoing));
        seconds(0..20, &mut rng).await;
    }
}

fn flood(connection: &SeatConnection, rng: &mut Rng) {
    for _ in 0..30 {
        let junk: Vec<u8> = (0..rng.usize(..40)).map(|_| rng.u8(0x7E..0x89)).collect();
        connection.binary(&junk);
        connection.text(&String::from_utf8_lossy(&junk));
    }
}

/// Watches, stalls and vanishes. Whatever it is sent must decode.
pub async fn viewer(hub: Arc<Hub>, mut rng: Rng) {
    seconds(0..30, &mut rng).await;
    let (mut outgoing, mut screen) = (hub.admit(ViewerKind::Anyone).unwrap(), Screen::default());
    while let Some(Packet::Binary(frame)) = outgoing.next().await {
        screen.apply(&frame).unwrap();
        match rng.u8(..100) {
            0 => return,
            1 => seconds(0..200, &mut rng).await,
            _ => {}
        }
    }
}
