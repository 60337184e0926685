//! A program's standard error, passed on and kept with the moment at which it was written.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cogcade_engine::text;
use tokio::process::ChildStderr;

/// How much is kept for one attempt: the end, where a crash is explained.
const KEPT_BYTES: usize = 8 * 1024;
/// A line that is longer is passed on in pieces.
const LINE_BYTES: usize = 64 * 1024;

#[derive(Default)]
struct Lines {
    /// Stands before each line that is passed on.
    heading: String,
    unfinished: Vec<u8>,
    kept: String,
}

impl Lines {
    fn add(&mut self, bytes: &[u8]) {
        self.unfinished.extend(bytes);
        match self.unfinished.iter().rposition(|&byte| byte == b'\n') {
            Some(last) => self.pass_on(last + 1),
            None if self.unfinished.len() >= LINE_BYTES => self.finish_line(),
            None => {}
        }
    }

    fn finish_line(&mut self) {
        self.pass_on(self.unfinished.len());
    }

    fn pass_on(&mut self, length: usize) {
        let (bytes, mut shown) = (Vec::from_iter(self.unfinished.drain(..length)), String::new());
        for line in String::from_utf8_lossy(&bytes).lines() {
            shown.extend([&self.heading, &text::printable(line), "\n"]);
            self.kept.extend([line, "\n"]);
        }
        // Nobody may be reading ours, which is no fault of the program's.
        let _ = io::stderr().write_all(shown.as_bytes());
        let excess = self.kept.len().saturating_sub(KEPT_BYTES);
        let start = (excess..).find(|&index| self.kept.is_char_boundary(index));
        self.kept.drain(..start.unwrap_or_default());
    }
}

#[derive(Clone)]
pub(crate) struct ProgramLog(Arc<Shared>);

struct Shared {
    #[cfg(unix)]
    /// A second handle, which never blocks, and reads whatever the runtime believes of the pipe.
    pipe: std::fs::File,
    lines: Mutex<Lines>,
}

impl ProgramLog {
    fn lines(&self) -> MutexGuard<'_, Lines> {
        self.0.lines.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_heading(&self, heading: String) {
        self.lines().heading = heading;
    }

    /// All that was written since the last call.
    pub fn take(&self) -> String {
        self.catch_up();
        let mut lines = self.lines();
        lines.finish_line();
        std::mem::take(&mut lines.kept)
    }

    /// Passes on the last of it, and leaves that to be taken.
    pub fn close(&self) {
        self.catch_up();
        self.lines().finish_line();
    }
}

#[cfg(unix)]
impl ProgramLog {
    /// The most that a pipe holds, in reads. A program that never stops writing is not waited for.
    const MOST_READS: usize = 16;

    /// It starts to follow the pipe, so that the program is never held up by a full one.
    pub fn follow(stderr: ChildStderr, heading: String) -> io::Result<ProgramLog> {
        let watched = tokio::net::unix::pipe::Receiver::from_owned_fd(stderr.into_owned_fd()?)?;
        let pipe = std::os::fd::AsFd::as_fd(&watched).try_clone_to_owned()?.into();
        let lines = Mutex::new(Lines { heading, ..Lines::default() });
        let log = ProgramLog(Arc::new(Shared { pipe, lines }));
        let followed = log.clone();
        tokio::spawn(async move {
            while watched.readable().await.is_ok() {
                match watched.try_io(|| followed.read()) {
                    Ok(1..) => tokio::task::yield_now().await,
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                    Ok(0) | Err(_) => return,
                }
            }
        });
        Ok(log)
    }

    fn read(&self) -> io::Result<usize> {
        let (mut lines, mut bytes) = (self.lines(), [0; 4096]);
        let length = io::Read::read(&mut &self.0.pipe, &mut bytes)?;
        lines.add(&bytes[..length]);
        Ok(length)
    }

    /// What was written before an answer is in the pipe by now, even if the runtime has not noticed.
    fn catch_up(&self) {
        (0..Self::MOST_READS).take_while(|_| matches!(self.read(), Ok(1..))).for_each(drop);
    }
}

#[cfg(not(unix))]
impl ProgramLog {
    pub fn follow(mut stderr: ChildStderr, heading: String) -> io::Result<ProgramLog> {
        let lines = Mutex::new(Lines { heading, ..Lines::default() });
        let log = ProgramLog(Arc::new(Shared { lines }));
        let followed = log.clone();
        tokio::spawn(async move {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) =
                tokio::io::AsyncReadExt::read(&mut stderr, &mut bytes).await
            {
                followed.lines().add(&bytes[..length]);
            }
        });
        Ok(log)
    }

    fn catch_up(&self) {}
}
