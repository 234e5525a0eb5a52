//! A child process and all that it starts, which end together.
//!
//! They have a process group of their own, so a terminal's Ctrl-C reaches only this program, which
//! can then tell an interrupted game from a crashed engine.

use std::io;
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

/// A child that is killed and reaped on drop, with its descendants.
#[derive(Debug)]
pub(super) struct ProcessTree {
    pub child: Box<dyn ChildWrapper>,
    watchdog: Option<Box<dyn ChildWrapper>>,
}

impl ProcessTree {
    /// Starts `command` with all three of its streams piped.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = spawn_in_group(command)?;
        let watchdog = if cfg!(unix) { spawn_watchdog(child.id()).ok() } else { None };
        Ok(Self { child, watchdog })
    }

    /// How the child ended, if it does so soon.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        let started = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if started.elapsed() < Duration::from_secs(2) => {
                    thread::sleep(Duration::from_millis(2));
                }
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        for process in [&mut self.child].into_iter().chain(&mut self.watchdog) {
            // Both fail only if it is gone already.
            let _ = process.start_kill();
            let _ = process.wait();
        }
    }
}

fn spawn_in_group(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command
            .wrap(process_wrap::std::CreationFlags(CREATE_NEW_PROCESS_GROUP))
            .wrap(process_wrap::std::JobObject);
    }
    command.spawn()
}

/// A shell that kills the group when its input closes. That is for when this program is killed
/// outright, and no destructor runs.
fn spawn_watchdog(group: u32) -> io::Result<Box<dyn ChildWrapper>> {
    let script = format!("trap '' HUP INT TERM; read -r line; kill -s KILL -- -{group}");
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &script]).env_clear();
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    spawn_in_group(shell)
}
