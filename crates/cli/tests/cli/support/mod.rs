//! Running `cogcade`, and stand-ins for what it talks to.

pub mod hosted;
pub mod strict_league;
pub mod web;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const GAMES: [&str; 3] = ["cabinet", "generals", "knights"];

/// A path inside the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The policy that runs the example bot.
pub fn example_bot() -> String {
    format!("exec:python3 '{}'", project("examples/bots/bot.py").display())
}

/// A folder to run in, which is also the home folder.
pub struct Sandbox(TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The command with these words, and with no key or proxy of the developer's.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cogcade"));
        command.args(words.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command
            .env_clear()
            .env("HOME", self.0.path())
            .env("PATH", std::env::var_os("PATH").unwrap());
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        run(&mut self.command(words))
    }
}

pub fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), out, err }
}

impl Ran {
    /// Standard output, after a success.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}{}", self.out, self.err);
        self.out
    }

    /// Each line of standard output, after a success.
    #[track_caller]
    pub fn json(self) -> Vec<Value> {
        self.ok().lines().map(parsed).collect()
    }

    /// Asserts an exit status, and one line of complaint that names the cause.
    #[track_caller]
    pub fn refused(self, status: i32, cause: &str) {
        assert_eq!((self.status, self.err.lines().count()), (status, 1), "{}", self.err);
        assert!(self.err.contains(cause), "{cause:?} is not in {}", self.err);
    }
}

pub fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("{error}: {json}"))
}
