//! The player container: it registers a policy for one seat, keeps the seat's socket alive, and
//! answers any decision that it is sent.
//!
//! Some servers play a prompt or a baseline themselves, and others leave everything to the seat. The
//! registration suits both, so the player need not know which it has joined.

mod decider;
mod decision;

use std::time::Duration;

use cogcade_engine::ledger::LABEL_RUNES;
use cogcade_engine::{AnyGame, BySeat, Catalog, Seat, Value, text, to_json};
use cogcade_seats::{Policy, prompt};
use cogcade_sprite::client::{READY, chat};
use futures_util::{SinkExt, StreamExt};
use reqwest::Url;
use serde_json::json;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, interval, sleep, timeout};
use tokio_tungstenite::tungstenite::http::StatusCode;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use self::decider::Decider;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

const DIAL_TIME: Duration = Duration::from_secs(120);
const REDIAL_TIME: Duration = Duration::from_secs(3);
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
const SEND_TIME: Duration = Duration::from_secs(20);
const DIAL_GAPS: (Duration, Duration) = (Duration::from_millis(20), Duration::from_millis(500));
const REDIALS: usize = 6;
/// The original games hold a registration only once the seat is admitted, so it is repeated.
const REGISTRATIONS: usize = 10;
/// Longer than any lobby or turn that the platform allows.
const LONGEST_SILENCE: Duration = Duration::from_secs(720);
const READ_BUFFER_BYTES: usize = 8192;

/// What the seat plays.
#[derive(Clone)]
pub enum PlayerPolicy {
    /// A prompt if that is not blank, else the named or default baseline. The game plays it if it
    /// can. `model` counts only where the player makes the calls.
    Hosted { prompt: String, model: Option<String>, baseline: Option<String> },
    /// The same reply on every turn, by seat.
    Repeated(BySeat<String>),
    /// A program here decides over the socket.
    Program(Vec<String>),
}

impl PlayerPolicy {
    pub fn baseline(name: &str) -> PlayerPolicy {
        PlayerPolicy::Hosted { prompt: String::new(), model: None, baseline: Some(name.into()) }
    }

    /// A policy with its label. `None` for a baseline, which goes by its name, and for a policy that
    /// cannot leave this process.
    pub fn of(policy: Policy) -> Option<(PlayerPolicy, String)> {
        Some(match policy {
            Policy::Prompt { label, text, model } => {
                (PlayerPolicy::Hosted { prompt: text, model, baseline: None }, label)
            }
            Policy::Order { label, order } => {
                (PlayerPolicy::Repeated(BySeat::from_fn(|seat| to_json(order.of(seat)))), label)
            }
            Policy::Program { label, command, .. } => (PlayerPolicy::Program(command), label),
            _ => return None,
        })
    }
}

/// Plays one episode. It is an error only if the game could never be joined.
pub async fn play(
    catalog: Catalog,
    url: &str,
    policy: PlayerPolicy,
    label: Option<&str>,
) -> Result<(), String> {
    let registration = registration(catalog, &policy, label);
    let decider = Decider::new(catalog, slot_in(url), policy)?;
    let ((decisions, asked), (answered, answers)) =
        (watch::channel(String::new()), mpsc::channel(1));
    tokio::select! {
        played = keep_seat(url, &registration, Channels { decisions, answers }) => played,
        () = decider.run(asked, answered) => unreachable!("it runs for as long as its channels are open"),
    }
}

/// Where a socket leaves the latest decision, and picks up what is to be sent.
struct Channels {
    decisions: watch::Sender<String>,
    answers: mpsc::Receiver<String>,
}

async fn keep_seat(url: &str, registration: &[u8], mut channels: Channels) -> Result<(), String> {
    let mut socket = dial(url, DIAL_TIME).await?;
    for redials in 0.. {
        let Some(connected) = socket.take() else { break };
        let Err(why) = converse(connected, registration, &mut channels).await else { break };
        tracing::info!("the socket was lost ({why})");
        if redials == REDIALS {
            break;
        }
        socket = dial(url, REDIAL_TIME).await.unwrap_or(None);
    }
    Ok(())
}

/// Not every game's decisions say which seat they are for.
fn slot_in(url: &str) -> Option<Seat> {
    Url::parse(url).ok()?.query_pairs().find(|(key, _)| key == "slot")?.1.parse().ok()
}

/// True for a baseline that an original server lacks, and would replace with its default.
fn is_ours_alone(catalog: Catalog, baseline: &str) -> bool {
    let is_added = |game: &AnyGame| {
        let (index, original) = (game.info().baseline(baseline), game.info().original.as_ref());
        index.zip(original).is_some_and(|(index, original)| index >= original.baselines)
    };
    catalog.games.iter().any(is_added)
}

/// As ASCII, which is all that the original games pass on. A server that plays prompts reads the
/// `prompt` key, and one that does not reads `kind`.
fn registration(catalog: Catalog, policy: &PlayerPolicy, label: Option<&str>) -> Vec<u8> {
    let label = text::cut(label.unwrap_or_default(), LABEL_RUNES);
    let message = match policy {
        PlayerPolicy::Hosted { prompt, baseline, .. } => {
            let (prompt, baseline) =
                (prompt::clean(prompt), baseline.as_deref().map(|it| text::cut(it, LABEL_RUNES)));
            let kind = match baseline {
                _ if !prompt.is_empty() => "prompt",
                Some(name) if is_ours_alone(catalog, name) => "external",
                _ => "scripted",
            };
            json!({
                "type": "register", "kind": kind, "prompt": prompt, "scripted": baseline,
                "policy": label,
            })
        }
        PlayerPolicy::Repeated(_) | PlayerPolicy::Program(_) => {
            json!({ "type": "register", "kind": "external", "scripted": null, "policy": label })
        }
    };
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ ..0x7F) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let ascii: String = message.to_string().encode_utf16().map(escape).collect();
    chat(&ascii).expect("a cut prompt fits a chat message")
}

/// `None` if the episode is already over. No error holds the URL, which has the token.
async fn dial(url: &str, patience: Duration) -> Result<Option<Socket>, String> {
    let (started, (mut gap, longest_gap)) = (Instant::now(), DIAL_GAPS);
    let config = Some(WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES));
    loop {
        let why = match timeout(HANDSHAKE_TIME, connect_async_with_config(url, config, true)).await
        {
            Ok(Ok((socket, _))) => return Ok(Some(socket)),
            Ok(Err(Error::Http(response))) => match response.status() {
                StatusCode::GONE => return Ok(None),
                StatusCode::FORBIDDEN => return Err("the game refused this slot and token".into()),
                StatusCode::CONFLICT if started.elapsed() >= REDIAL_TIME => {
                    return Err("another player holds this seat".into());
                }
                status => format!("HTTP {status}"),
            },
            Ok(Err(Error::Url(_) | Error::HttpFormat(_))) => {
                return Err("the game's address is not a ws:// or wss:// URL".into());
            }
            Ok(Err(error)) => error.to_string(),
            Err(_) => "no answer".into(),
        };
        if started.elapsed() >= patience {
            return Err(format!("cannot reach the game: {why}"));
        }
        sleep(gap).await;
        gap = (gap * 2).min(longest_gap);
    }
}

/// Returns `Ok` when the game has ended, and an error if the socket is lost before that.
async fn converse<S: AsyncRead + AsyncWrite + Unpin>(
    mut socket: WebSocketStream<S>,
    registration: &[u8],
    channels: &mut Channels,
) -> Result<(), String> {
    let mut seconds = interval(Duration::from_secs(1));
    let (mut registrations, mut last_heard) = (0, Instant::now());
    loop {
        let answer = tokio::select! {
            biased;
            _ = seconds.tick() => {
                if last_heard.elapsed() > LONGEST_SILENCE {
                    return Ok(());
                }
                registrations += 1;
                (registrations <= REGISTRATIONS).then(|| Message::binary(registration.to_vec()))
            }
            Some(answer) = channels.answers.recv() => Some(Message::text(answer)),
            message = socket.next() => {
                last_heard = Instant::now();
                match message.ok_or("it closed")?.map_err(|error| error.to_string())? {
                    Message::Close(frame) if frame.as_ref().is_none_or(|it| it.code == CloseCode::Normal) => {
                        // Sends our half of the closing handshake.
                        let _ = timeout(SEND_TIME, socket.flush()).await;
                        return Ok(());
                    }
                    Message::Text(text) => match serde_json::from_str::<Value>(&text).unwrap_or_default() {
                        message if message["done"] == true || message["type"] == "final" => return Ok(()),
                        message if message["type"] == "decision" => {
                            channels.decisions.send_replace(text.to_string());
                            None
                        }
                        _ => Some(Message::binary(&[READY][..])),
                    },
                    Message::Binary(_) => Some(Message::binary(&[READY][..])),
                    _ => None,
                }
            }
        };
        if let Some(answer) = answer {
            let sent = timeout(SEND_TIME, socket.send(answer)).await;
            sent.or(Err("the game stopped reading"))?.map_err(|error| error.to_string())?;
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{DuplexStream, duplex};
    use tokio::net::TcpSocket;
    use tokio::task::JoinHandle;
    use tokio_tungstenite::tungstenite::protocol::Role;

    use super::*;

    const REGISTRATION: &[u8] = b"a registration";

    /// The game's end of a seat's socket, and the player at the other.
    async fn seated() -> (WebSocketStream<DuplexStream>, JoinHandle<Result<(), String>>) {
        let (near, far) = duplex(64);
        let socket = WebSocketStream::from_raw_socket(far, Role::Client, None).await;
        let mut channels =
            Channels { decisions: watch::Sender::default(), answers: mpsc::channel(1).1 };
        let player = async move { converse(socket, REGISTRATION, &mut channels).await };
        (WebSocketStream::from_raw_socket(near, Role::Server, None).await, tokio::spawn(player))
    }

    #[tokio::test(start_paused = true)]
    async fn it_registers_ten_times_answers_each_message_and_leaves_when_done() {
        let ((mut game, player), started) = (seated().await, Instant::now());
        for second in 0..10 {
            let heard = game.next().await.unwrap().unwrap().into_data();
            assert_eq!((&*heard, started.elapsed().as_secs()), (REGISTRATION, second));
        }
        sleep(Duration::from_secs(5)).await;
        for (message, answer) in [
            (Message::binary(Vec::new()), Message::binary(vec![READY])),
            (Message::text(r#"{"type":"turn"}"#), Message::binary(vec![READY])),
            (Message::Ping("there?".into()), Message::Pong("there?".into())),
        ] {
            game.send(message).await.unwrap();
            assert_eq!(game.next().await.unwrap().unwrap(), answer);
        }
        game.send(r#"{"done":true}"#.into()).await.unwrap();
        assert_eq!((player.await.unwrap(), started.elapsed().as_secs()), (Ok(()), 14));
    }

    #[tokio::test(start_paused = true)]
    async fn a_game_that_is_silent_or_deaf_is_not_waited_for_without_end() {
        let patience = 2 * LONGEST_SILENCE;
        let (silent, player) = seated().await;
        tokio::spawn(silent.count());
        assert_eq!(timeout(patience, player).await.unwrap().unwrap(), Ok(()));
        let (_deaf, player) = seated().await;
        let lost = timeout(patience, player).await.unwrap().unwrap();
        assert_eq!(lost, Err("the game stopped reading".into()));
    }

    #[tokio::test(start_paused = true)]
    async fn it_dials_for_two_minutes_and_never_shows_its_token() {
        let not_listening = TcpSocket::new_v4().unwrap();
        not_listening.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let url = format!("ws://{}/player?token=secret", not_listening.local_addr().unwrap());
        let (policy, started) = (
            PlayerPolicy::Hosted { prompt: String::new(), model: None, baseline: None },
            Instant::now(),
        );
        let why = play(cogcade_catalog::CATALOG, &url, policy, None).await.unwrap_err();
        assert!(why.contains("cannot reach") && !why.contains("secret"), "{why}");
        assert!((120..=130).contains(&started.elapsed().as_secs()));
    }
}
