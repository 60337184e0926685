//! Ending a program together with every process that it has started.

use std::io;

use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};

/// A group whose leader is a shell that waits for a line or the end of its input, and then kills
/// the group. Its input closes however this process ends, so no signal handler is needed, and
/// Python's stay as they are.
pub(crate) struct ProcessGroup {
    /// `None` on a system with no process groups or no shell.
    leader: Option<Child>,
}

impl ProcessGroup {
    /// Makes a group, which the command will join when it is spawned.
    #[cfg(unix)]
    pub fn around(command: &mut Command) -> io::Result<ProcessGroup> {
        use std::process::Stdio;

        // The trap keeps the leader alive when a program signals its own group.
        const SCRIPT: &str = "trap '' HUP INT QUIT TERM TTIN TTOU; read line; kill -s KILL 0";
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).env_clear().process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let leader = match shell.spawn() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            spawned => Some(spawned?),
        };
        if let Some(id) = leader.as_ref().and_then(Child::id) {
            command.process_group(id.cast_signed());
        }
        Ok(ProcessGroup { leader })
    }

    #[cfg(not(unix))]
    pub fn around(_: &mut Command) -> io::Result<ProcessGroup> {
        Ok(ProcessGroup { leader: None })
    }

    /// Returns once the group has been killed. Dropping it kills it too.
    pub async fn kill(self) {
        let Some(mut leader) = self.leader else { return };
        // Closing the pipe would not do if a forked copy of this process still held it. Either step
        // fails only if the leader is dead already.
        if let Some(input) = &mut leader.stdin {
            let _ = input.write_all(b"\n").await;
        }
        let _ = leader.wait().await;
    }
}
