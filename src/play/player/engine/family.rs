//! A child process and all that it starts, which end together.
//!
//! The family has a process group of its own, so a terminal's Ctrl-C reaches only this program,
//! which can then tell an interrupted game from a crashed engine.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

/// A child that is killed and reaped on drop, with its descendants.
#[derive(Debug)]
pub(super) struct Family {
    pub child: Child,
    /// Declared last, so that it is dropped after the child is gone.
    _warden: Option<Warden>,
}

impl Family {
    /// Starts `command` with all three of its streams piped.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let warden = if cfg!(unix) { Warden::spawn().ok() } else { None };
        join_group(&mut command, warden.as_ref().map(|warden| warden.0.id()));
        Ok(Self { child: command.spawn()?, _warden: warden })
    }

    /// How the child ended, if it does so soon.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        wait_briefly(&mut self.child)
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        if cfg!(windows) && matches!(self.child.try_wait(), Ok(None)) {
            let tree = ["/T", "/F", "/PID", &self.child.id().to_string()];
            let _ = Command::new("taskkill").args(tree).output();
        }
        kill_and_reap(&mut self.child);
    }
}

/// A shell that leads the family's process group, and kills the group when its input closes.
/// That also happens if this program is killed outright, when no destructor runs.
#[derive(Debug)]
struct Warden(Child);

impl Warden {
    fn spawn() -> io::Result<Self> {
        const SCRIPT: &str = "trap '' HUP INT TERM TSTP TTIN TTOU; read -r line; kill -s KILL 0";
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).env_clear();
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        join_group(&mut shell, None);
        shell.spawn().map(Self)
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        wait_briefly(&mut self.0);
        kill_and_reap(&mut self.0);
    }
}

/// Makes `command` start in the group of `leader`, or in a new one.
#[cfg(unix)]
fn join_group(command: &mut Command, leader: Option<u32>) {
    use std::os::unix::process::CommandExt;
    command.process_group(leader.map_or(0, u32::cast_signed));
}

#[cfg(windows)]
fn join_group(command: &mut Command, _: Option<u32>) {
    use std::os::windows::process::CommandExt;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

#[cfg(not(any(unix, windows)))]
fn join_group(_: &mut Command, _: Option<u32>) {}

fn wait_briefly(child: &mut Child) -> Option<ExitStatus> {
    let started = Instant::now();
    loop {
        match child.try_wait() {
            Ok(None) if started.elapsed() < Duration::from_secs(2) => {
                thread::sleep(Duration::from_millis(2));
            }
            status => return status.ok().flatten(),
        }
    }
}

fn kill_and_reap(child: &mut Child) {
    // Both fail only if the child is gone already.
    let _ = child.kill();
    let _ = child.wait();
}
