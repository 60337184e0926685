//! A child process that speaks JSON lines.

use std::pin::pin;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use async_trait::async_trait;
use cogcade_engine::Value;
use cogcade_engine::reply::MAX_REPLY_BYTES;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use crate::error::RunError;
use crate::external::Link;
use crate::process_group::ProcessGroup;
use crate::program_log::ProgramLog;
use crate::program_seat::end_waiting_programs;

const QUEUED_LINES: usize = 16;
/// How long a program may take to leave once its input has closed.
const EXIT_TIME: Duration = Duration::from_secs(1);
/// How long the output of a program that has crashed is still read.
const LAST_LINES_TIME: Duration = Duration::from_millis(100);

/// It has a receiver for each program that may still be running.
static RUNNING: LazyLock<watch::Sender<()>> = LazyLock::new(|| watch::Sender::new(()));

/// Ends the programs that wait for another episode, and resolves once they and every dropped program
/// have left or been killed. `None` if that is so already.
pub fn programs_ended() -> Option<impl Future> {
    end_waiting_programs();
    (!RUNNING.is_closed()).then_some(async { timeout(2 * EXIT_TIME, RUNNING.closed()).await })
}

/// Dropping it closes the program's input, and soon after kills whatever is left of the program and
/// of the processes that it started.
pub struct Program {
    input: mpsc::Sender<String>,
    output: mpsc::Receiver<Result<String, String>>,
    /// Why the program's output ended.
    ended: Option<String>,
    /// `None` if its standard error is ours.
    log: Option<ProgramLog>,
    /// Its first line has declared that it plays many episodes.
    plays_many: Arc<AtomicBool>,
    episode: u64,
    /// Those that it was last sent.
    rules: Option<String>,
}

impl Program {
    /// Starts a program, without a shell. Its standard error is ours. It needs a Tokio runtime.
    pub fn start(command: &[String]) -> Result<Program, RunError> {
        Program::spawn(command, None)
    }

    /// Its standard error is kept, and passed on with a heading before each line.
    pub(crate) fn start_with_log(command: &[String], heading: String) -> Result<Program, RunError> {
        Program::spawn(command, Some(heading))
    }

    fn spawn(command: &[String], log_heading: Option<String>) -> Result<Program, RunError> {
        let (name, arguments) = command
            .split_first()
            .ok_or_else(|| RunError::BadInput("exec: needs a command".into()))?;
        let mut command = Command::new(name);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        command.stderr(if log_heading.is_some() { Stdio::piped() } else { Stdio::inherit() });
        // A Python program that forgets to flush would otherwise time out on every turn.
        command.env("PYTHONUNBUFFERED", "1");
        let cannot_start =
            |error| RunError::BrokenPolicy(format!("cannot start {name:?}: {error}"));
        let group = ProcessGroup::around(&mut command).map_err(cannot_start)?;
        let mut child = command.spawn().map_err(cannot_start)?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (input, to_write) = mpsc::channel(QUEUED_LINES);
        let (read, output) = mpsc::channel(QUEUED_LINES);
        tokio::spawn(write_lines(stdin, to_write));
        let log = child.stderr.take().zip(log_heading);
        let log = log.map(|(stderr, heading)| ProgramLog::follow(stderr, heading));
        let (log, plays_many) =
            (log.transpose().map_err(cannot_start)?, Arc::<AtomicBool>::default());
        let reader =
            Reader { stdout: BufReader::new(stdout), lines: read, plays_many: plays_many.clone() };
        let (running, last_words) = (RUNNING.subscribe(), log.clone());
        tokio::spawn(async move {
            supervise(child, group, reader).await;
            last_words.inspect(ProgramLog::close);
            drop(running);
        });
        Ok(Program { input, output, ended: None, log, plays_many, episode: 1, rules: None })
    }

    pub(crate) fn plays_many_episodes(&self) -> bool {
        self.plays_many.load(Ordering::Relaxed)
    }

    pub(crate) fn in_next_episode(self) -> Program {
        // What it wrote after its last answer belongs to the last episode.
        self.take_log();
        Program { episode: self.episode + 1, ..self }
    }

    pub(crate) fn head_log_with(&self, heading: String) {
        if let Some(log) = &self.log {
            log.set_heading(heading);
        }
    }

    pub(crate) fn take_log(&self) -> String {
        self.log.as_ref().map(ProgramLog::take).unwrap_or_default()
    }

    fn note(&mut self, line: Option<Result<String, String>>) -> Result<String, String> {
        let line = line.unwrap_or_else(|| Err("the program has ended".into()));
        line.map_err(|why| self.ended.get_or_insert(why).clone())
    }
}

async fn write_lines(mut stdin: ChildStdin, mut lines: mpsc::Receiver<String>) {
    while let Some(line) = lines.recv().await {
        // A broken pipe is reported from the reading side, with the exit status.
        let _ = stdin.write_all((line + "\n").as_bytes()).await;
    }
}

async fn supervise(mut child: Child, group: ProcessGroup, mut reader: Reader) {
    let lines = reader.lines.clone();
    let mut reading = pin!(reader.run());
    let overflowed = tokio::select! {
        overflowed = &mut reading => overflowed,
        () = lines.closed() => false,
        // A process that it started may hold its output open.
        () = crashed(&mut child) => timeout(LAST_LINES_TIME, reading).await.unwrap_or(false),
    };
    let why = match timeout(EXIT_TIME, child.wait()).await {
        _ if overflowed => format!("the program wrote a line of over {MAX_REPLY_BYTES} bytes"),
        Ok(Ok(status)) => format!("the program has ended ({status})"),
        _ => "the program has closed its output".into(),
    };
    group.kill().await;
    drop(child);
    let _ = lines.send(Err(why)).await;
}

/// A launcher may end well, and leave the playing to a process that it started.
async fn crashed(child: &mut Child) {
    if child.wait().await.is_ok_and(|status| status.success()) {
        std::future::pending().await
    }
}

struct Reader {
    stdout: BufReader<ChildStdout>,
    lines: mpsc::Sender<Result<String, String>>,
    plays_many: Arc<AtomicBool>,
}

impl Reader {
    /// Returns at the end of the output, or with true at a line that is too long.
    async fn run(&mut self) -> bool {
        let mut is_first = true;
        loop {
            let mut line = Vec::new();
            let mut stdout = (&mut self.stdout).take(MAX_REPLY_BYTES as u64 + 1);
            match stdout.read_until(b'\n', &mut line).await {
                Ok(0) | Err(_) => return false,
                Ok(length) if length > MAX_REPLY_BYTES => return true,
                Ok(_) if line.trim_ascii().is_empty() => {}
                Ok(_) if std::mem::take(&mut is_first) && declares_many_episodes(&line) => {
                    self.plays_many.store(true, Ordering::Relaxed);
                }
                Ok(_) => {
                    drop(self.lines.send(Ok(String::from_utf8_lossy(&line).into_owned())).await)
                }
            }
        }
    }
}

fn declares_many_episodes(line: &[u8]) -> bool {
    let message: Value = serde_json::from_slice(line).unwrap_or_default();
    message["type"] == "hello" && message["many_episodes"] == true
}

#[async_trait]
impl Link for Program {
    fn send(&mut self, decision: String) -> Result<(), String> {
        for _ in 0..self.output.len() {
            let stale = self.output.try_recv().ok();
            self.note(stale)?;
        }
        if let Some(why) = &self.ended {
            return Err(why.clone());
        }
        self.input.try_send(decision).map_err(|_| "the program is not reading its input".into())
    }

    async fn receive(&mut self) -> Result<String, String> {
        let line = self.output.recv().await;
        self.note(line)
    }

    fn episode(&self) -> u64 {
        self.episode
    }

    fn needs_rules(&mut self, briefing: &str) -> bool {
        let are_new = self.rules.as_deref() != Some(briefing);
        if are_new {
            self.rules = Some(briefing.to_owned());
        }
        are_new || !self.plays_many_episodes()
    }
}
