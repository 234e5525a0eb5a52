//! A conversation with an engine, in which every wait has a deadline and every buffer a limit.

use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, TrySendError};
use std::time::Duration;

use super::command_line::CommandLine;
use super::failure::{Deadline, EngineError};
use super::pipes::Pipes;
use super::process_tree::ProcessTree;
use crate::formats::uci::{Command, OptionDeclaration, Reply};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};
use crate::support::cancel::Cancel;
use crate::support::text::{Line, excerpt, one_line};

/// The most output in answer to one command.
const FLOOD_LINES: usize = 200_000;
const FLOOD_BYTES: usize = 64 << 20;
/// How long an engine has to leave by itself after `quit`.
const QUIT_TIMEOUT: Duration = Duration::from_secs(1);

/// What a process is told once, so that other rules need another process.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EngineRules {
    variant: String,
    /// One variant may have starts of both kinds.
    is_chess960: bool,
}

impl EngineRules {
    pub fn of(position: &AnyPosition) -> Self {
        let is_chess960 = Variant::for_other_engines(position).is_chess960();
        Self { variant: Variant::of(position).name().into(), is_chess960 }
    }
}

/// A running UCI engine. Dropping it ends the process and everything that it started.
#[derive(Debug)]
pub(crate) struct EngineProcess {
    name: String,
    options: Vec<OptionDeclaration>,
    pipes: Pipes,
    tree: ProcessTree,
    /// Lines and bytes since the last command.
    heard: (usize, usize),
    /// After a failure it is not asked to quit, only killed.
    failed: bool,
    /// Whether a relative path means something else to it than to us.
    has_own_folder: bool,
}

impl EngineProcess {
    /// Starts an engine, and reads its name and options.
    pub fn start(command: &CommandLine, deadline: &Deadline) -> Result<Self, EngineError> {
        let cannot_start = |error: std::io::Error| EngineError::Start(error.to_string());
        let mut tree = ProcessTree::spawn(command.to_command()?).map_err(cannot_start)?;
        let pipes = Pipes::attach(tree.child.as_mut()).map_err(cannot_start)?;
        let (name, options) = (one_line(&command.to_string()), Vec::new());
        let has_own_folder = command.folder.is_some();
        let mut engine =
            Self { name, options, pipes, tree, heard: (0, 0), failed: false, has_own_folder };
        engine.send(&Command::Uci)?;
        loop {
            match engine.read_reply("uciok", deadline)? {
                Reply::IdName(name) if !name.is_empty() => engine.name = excerpt(&name),
                Reply::Option(option) => engine.options.push(option),
                Reply::UciOk => return Ok(engine),
                _ => {}
            }
        }
    }

    /// What the engine calls itself, or else its command.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The option of this name, if the engine offers it.
    pub fn option(&self, name: &str) -> Option<&OptionDeclaration> {
        self.options.iter().find(|option| option.is_named(name))
    }

    /// Sets an option, if it is offered and can take the value.
    pub fn set_option(&mut self, name: &str, value: Option<&str>) -> Result<(), EngineError> {
        let option = self.option(name).ok_or_else(|| self.lacks_option(name))?;
        let refused = |reason| EngineError::Unsupported(format!("refuses an option: {reason}"));
        let value = option.accept(value).map_err(refused)?;
        self.send(&Command::SetOption { name: option.name.clone(), value })
    }

    fn lacks_option(&self, name: &str) -> EngineError {
        let names: Vec<_> =
            self.options.iter().take(100).map(|known| excerpt(&known.name)).collect();
        let names = if names.is_empty() { "none".into() } else { names.join(", ") };
        EngineError::Unsupported(format!("has no option '{}'; it offers {names}", excerpt(name)))
    }

    /// Tells a fresh engine the rules of `position`, which `variant_file` may define.
    pub fn set_rules(
        &mut self,
        position: &AnyPosition,
        variant_file: Option<&Path>,
    ) -> Result<(), EngineError> {
        let variant = Variant::of(position);
        let cannot_play = |error| match error {
            EngineError::Unsupported(reason) => {
                EngineError::Unsupported(format!("cannot play {}: it {reason}", variant.name()))
            }
            error => error,
        };
        if !matches!(variant.name(), "chess" | "chess960") {
            self.choose_variant(variant.name(), variant_file).map_err(cannot_play)?;
        }
        if EngineRules::of(position).is_chess960 {
            self.set_option("UCI_Chess960", Some("true")).map_err(cannot_play)?;
        }
        Ok(())
    }

    fn choose_variant(&mut self, variant: &str, file: Option<&Path>) -> Result<(), EngineError> {
        let Some(file) = file.filter(|_| self.option("VariantPath").is_some()) else {
            return self.set_option("UCI_Variant", Some(variant));
        };
        let absolute = std::path::absolute(file).ok().filter(|_| self.has_own_folder);
        self.set_option(
            "VariantPath",
            Some(&absolute.as_deref().unwrap_or(file).to_string_lossy()),
        )?;
        // The file adds choices that the engine has not declared.
        self.send(&Command::SetOption { name: "UCI_Variant".into(), value: Some(variant.into()) })
    }

    /// Waits until the engine has carried out every command so far.
    pub fn synchronise(&mut self, deadline: &Deadline) -> Result<(), EngineError> {
        self.send(&Command::IsReady)?;
        while self.read_reply("readyok", deadline)? != Reply::ReadyOk {}
        Ok(())
    }

    /// Queues a command, and never blocks. An engine that does not take it misses its next deadline.
    pub fn send(&mut self, command: &Command) -> Result<(), EngineError> {
        self.send_line(command.to_string())
    }

    /// The same for a command that is no part of UCI.
    pub fn send_line(&mut self, command: String) -> Result<(), EngineError> {
        log::debug!("{} < {command}", self.tree.child.id());
        self.heard = (0, 0);
        let sent = match self.pipes.input.try_send(command) {
            Ok(()) => Ok(()),
            Err(TrySendError::Full(_)) => Err(EngineError::Deaf),
            Err(TrySendError::Disconnected(_)) => Err(self.crash_report("it closed its input")),
        };
        sent.inspect_err(|_| self.failed = true)
    }

    /// The next line that is a UCI message. `awaited` names the answer, for the error if none comes.
    pub fn read_reply(
        &mut self,
        awaited: &'static str,
        deadline: &Deadline,
    ) -> Result<Reply, EngineError> {
        loop {
            if let Some(reply) = Reply::parse(&self.read_line(awaited, deadline)?) {
                return Ok(reply);
            }
        }
    }

    /// The next line of any kind.
    pub fn read_line(
        &mut self,
        awaited: &'static str,
        deadline: &Deadline,
    ) -> Result<String, EngineError> {
        let line = self.receive(awaited, deadline).and_then(|line| self.tally(line));
        line.inspect_err(|_| self.failed = true)
    }

    fn receive(
        &mut self,
        awaited: &'static str,
        deadline: &Deadline,
    ) -> Result<String, EngineError> {
        loop {
            match self.pipes.output.recv_timeout(deadline.next_wait(awaited)?) {
                Ok(Line::Text(line)) => return Ok(line),
                Ok(Line::TooLong) => return Err(EngineError::Flooded("a line of over 1 MiB")),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(self.crash_report("it closed its output"));
                }
            }
        }
    }

    fn tally(&mut self, line: String) -> Result<String, EngineError> {
        log::debug!("{} > {}", self.tree.child.id(), one_line(&line));
        self.heard = (self.heard.0 + 1, self.heard.1 + line.len());
        match self.heard {
            (lines, _) if lines > FLOOD_LINES => Err(EngineError::Flooded("over 200,000 lines")),
            (_, bytes) if bytes > FLOOD_BYTES => Err(EngineError::Flooded("over 64 MiB")),
            _ => Ok(line),
        }
    }

    fn crash_report(&mut self, symptom: &str) -> EngineError {
        let cause = self.tree.exit_status().map_or(symptom.into(), |status| status.to_string());
        EngineError::Crashed(match self.pipes.stderr_tail.recv_timeout(QUIT_TIMEOUT) {
            Ok(words) if !words.is_empty() => format!("{cause}; it said: {words}"),
            _ => cause,
        })
    }
}

impl Drop for EngineProcess {
    fn drop(&mut self) {
        if !self.failed && self.pipes.input.try_send(Command::Quit.to_string()).is_ok() {
            // Its output closes when it exits.
            let deadline = Deadline::after(QUIT_TIMEOUT, &Cancel::new());
            while let Ok(wait) = deadline.next_wait("exit")
                && self.pipes.output.recv_timeout(wait) != Err(RecvTimeoutError::Disconnected)
            {
            }
        }
    }
}
