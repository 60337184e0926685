//! A child process that speaks JSON lines.

use std::process::Stdio;
use std::sync::LazyLock;
use std::time::Duration;

use async_trait::async_trait;
use cogcade_engine::reply::MAX_REPLY_BYTES;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use crate::error::RunError;
use crate::external::Link;
use crate::process_group::ProcessGroup;

const QUEUED_LINES: usize = 16;
/// How long a program may take to leave once its input has closed.
const EXIT_TIME: Duration = Duration::from_secs(1);

/// It has a receiver for each program that may still be running.
static RUNNING: LazyLock<watch::Sender<()>> = LazyLock::new(|| watch::Sender::new(()));

/// Resolves once every dropped program has left or been killed. `None` if that is so already.
pub fn programs_ended() -> Option<impl Future> {
    (!RUNNING.is_closed()).then_some(async { timeout(2 * EXIT_TIME, RUNNING.closed()).await })
}

/// Dropping it closes the program's input, and soon after kills whatever is left of the program and
/// of the processes that it started.
pub struct Program {
    input: mpsc::Sender<String>,
    output: mpsc::Receiver<Result<String, String>>,
    /// Why the program's output ended.
    ended: Option<String>,
}

impl Program {
    /// Starts a program, without a shell. Its standard error is ours. It needs a Tokio runtime.
    pub fn start(command: &[String]) -> Result<Program, RunError> {
        let (name, arguments) = command
            .split_first()
            .ok_or_else(|| RunError::BadInput("exec: needs a command".into()))?;
        let mut command = Command::new(name);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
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
        let running = RUNNING.subscribe();
        tokio::spawn(async move {
            supervise(child, group, stdout, read).await;
            drop(running);
        });
        Ok(Program { input, output, ended: None })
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

async fn supervise(
    mut child: Child,
    group: ProcessGroup,
    stdout: ChildStdout,
    lines: mpsc::Sender<Result<String, String>>,
) {
    let mut stdout = BufReader::new(stdout);
    let overflowed = tokio::select! {
        overflowed = read_lines(&mut stdout, &lines) => overflowed,
        () = lines.closed() => false,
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

/// Returns at the end of the output, or with true at a line that is too long.
async fn read_lines(
    stdout: &mut BufReader<ChildStdout>,
    lines: &mpsc::Sender<Result<String, String>>,
) -> bool {
    loop {
        let mut line = Vec::new();
        match stdout.take(MAX_REPLY_BYTES as u64 + 1).read_until(b'\n', &mut line).await {
            Ok(0) | Err(_) => return false,
            Ok(length) if length > MAX_REPLY_BYTES => return true,
            Ok(_) if line.trim_ascii().is_empty() => {}
            Ok(_) => drop(lines.send(Ok(String::from_utf8_lossy(&line).into_owned())).await),
        }
    }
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
}
