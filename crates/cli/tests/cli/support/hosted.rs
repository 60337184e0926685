//! A running `cogcade serve`, and clients for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::{Duration, Instant};

use cogcade_sprite::Screen;
use cogcade_sprite::client::{READY, chat};
use serde_json::{Value, json};
use tungstenite::{HandshakeError, Message, WebSocket};

use super::{Sandbox, parsed};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);
pub const NAMES: [&str; 4] = ["Real-Zero", "Real One", "Réal-Two", "Real-Three"];

/// Ends the process when a test does, however it does.
pub struct Process(pub Child);

impl Process {
    pub fn status(&mut self) -> Option<i32> {
        self.0.wait().unwrap().code()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Hosted {
    pub sandbox: Sandbox,
    pub process: Process,
    pub address: String,
    stderr: BufReader<ChildStderr>,
    log: String,
}

pub fn token(seat: usize) -> String {
    format!("secret-token-{seat}")
}

/// A short episode with no waiting between turns.
pub fn config(game: &str, changes: Value) -> Value {
    let mut config = match game {
        "cabinet" => json!({ "maxTicks": 360 }),
        "generals" => json!({ "maxTurns": 24 }),
        _ => json!({ "maxTicks": 240, "startWaitTicks": 4, "gameOverTicks": 4 }),
    };
    let players = NAMES.map(|name| json!({ "name": name }));
    let common = json!({ "seed": 48151623, "turnSpacingMs": 0, "players": players, "tokens": ([0, 1, 2, 3].map(token)) });
    config
        .as_object_mut()
        .unwrap()
        .extend([common, changes].into_iter().flat_map(cogcade_engine::object));
    config
}

/// The command that the platform would run, with every artifact in the sandbox.
pub fn serve_command(sandbox: &Sandbox, game: &str, config: &Value) -> Command {
    sandbox.write("config.json", config.to_string());
    let mut command = sandbox.command(&format!("serve {game}"));
    for (stem, name) in [
        ("CONFIG", "config.json"),
        ("RESULTS", "out/results.json"),
        ("SAVE_REPLAY", "out/replay"),
        ("EVENTS", "out/events.json"),
        ("METRICS", "out/metrics.json"),
        ("PLAYER_FAILURE", "out/failure.json"),
    ] {
        command
            .env(format!("COGAME_{stem}_URI"), format!("file://{}", sandbox.path(name).display()));
    }
    command.envs([
        ("COGAME_HOST", "127.0.0.1"),
        ("COGAME_PORT", "0"),
        ("COGCADE_GRACE_SECONDS", "0.5"),
    ]);
    command
}

impl Hosted {
    pub fn start(game: &str, changes: Value, variables: &[(&str, &str)]) -> Hosted {
        let sandbox = Sandbox::new();
        let mut command = serve_command(&sandbox, game, &config(game, changes));
        let mut child =
            command.envs(variables.iter().copied()).stderr(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        let mut hosted = Hosted {
            sandbox,
            process: Process(child),
            address: String::new(),
            stderr,
            log: String::new(),
        };
        let line = hosted.await_log("listening on ");
        hosted.address =
            line.split("listening on ").nth(1).unwrap().split([',', '\n']).next().unwrap().into();
        hosted
    }

    /// The next line of the log that has this text.
    pub fn await_log(&mut self, text: &str) -> String {
        loop {
            let mut line = String::new();
            assert!(self.stderr.read_line(&mut line).unwrap() > 0, "no {text:?} in {}", self.log);
            self.log += &line;
            if line.contains(text) {
                return line;
            }
        }
    }

    pub fn player_command(&self, seat: usize) -> Command {
        let mut command = self.sandbox.command("player");
        command.env(
            "COWORLD_PLAYER_WS_URL",
            format!("ws://{}/player?slot={seat}&token={}", self.address, token(seat)),
        );
        command
    }

    pub fn player(&self, seat: usize, variables: &[(&str, &str)]) -> Process {
        Process(self.player_command(seat).envs(variables.iter().copied()).spawn().unwrap())
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).and_then(|()| stream.set_nodelay(true)).unwrap();
        stream
    }

    fn fetch(&self, path: &str) -> (String, Vec<u8>) {
        let (mut stream, mut response) = (self.connect(), Vec::new());
        stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
        stream.read_to_end(&mut response).unwrap();
        let body = response.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4;
        let body = response.split_off(body);
        (String::from_utf8(response).unwrap(), body)
    }

    pub fn headers(&self, path: &str) -> String {
        self.fetch(path).0
    }

    /// The status, and the body.
    pub fn get(&self, path: &str) -> (u16, Vec<u8>) {
        let (head, body) = self.fetch(path);
        (head[9..12].parse().unwrap(), body)
    }

    /// The error is the status that came instead of an upgrade.
    pub fn socket(&self, path: &str) -> Result<Socket, u16> {
        match tungstenite::client(format!("ws://{}{path}", self.address), self.connect()) {
            Ok((socket, _)) => Ok(Socket { socket, screen: Screen::default() }),
            Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => {
                Err(response.status().as_u16())
            }
            Err(other) => panic!("{other}"),
        }
    }

    pub fn seat(&self, seat: usize) -> Result<Socket, u16> {
        self.socket(&format!("/player?slot={seat}&token={}", token(seat)))
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits for a clean exit, and returns the results, which the replay must bear out, and the log.
    pub fn finish(&mut self) -> (Value, String) {
        self.stderr.read_to_string(&mut self.log).unwrap();
        assert_eq!(self.process.status(), Some(0), "{}", self.log);
        let results = parsed(str::from_utf8(&self.sandbox.read("out/results.json")).unwrap());
        assert_eq!(
            self.sandbox.run("replay verify out/replay --json").json()[0]["results"],
            results
        );
        (results, self.log.clone())
    }
}

pub struct Socket {
    pub socket: WebSocket<TcpStream>,
    pub screen: Screen,
}

impl Socket {
    pub fn send(&mut self, message: impl Into<Message>) {
        self.socket.send(message.into()).unwrap();
    }

    pub fn chat(&mut self, text: impl ToString) {
        self.send(chat(&text.to_string()).unwrap());
    }

    /// The next message, which is drawn if it is a frame. `None` once the server has closed.
    pub fn next(&mut self) -> Option<Message> {
        let message = self.socket.read().unwrap();
        if let Message::Binary(frame) = &message {
            self.screen.apply(frame).unwrap();
        }
        (!message.is_close()).then_some(message)
    }

    /// Returns once the server has answered, and so has read all that was sent before.
    pub fn ping(&mut self) {
        self.send(Message::Ping("there?".into()));
        assert!(std::iter::from_fn(|| self.next()).any(|it| it == Message::Pong("there?".into())));
    }

    /// The next chrome that `wanted` accepts.
    #[track_caller]
    pub fn chrome(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        let started = Instant::now();
        loop {
            assert!(started.elapsed() < PATIENCE, "stuck at {:?}", self.screen.chrome());
            self.next().unwrap();
            if let Some(chrome) = self.screen.chrome().map(parsed).filter(&wanted) {
                return chrome;
            }
        }
    }

    /// The next text message, answering frames as a seat should.
    pub fn text(&mut self) -> Option<Value> {
        loop {
            match self.next()? {
                Message::Text(text) => return Some(parsed(&text)),
                _ => self.send(vec![READY]),
            }
        }
    }

    pub fn decision(&mut self) -> Option<Value> {
        std::iter::from_fn(|| self.text()).find(|message| message["type"] == "decision")
    }
}
